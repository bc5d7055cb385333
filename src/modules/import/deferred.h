// Imports that a library module makes at its top but seldom needs. The build turns those that cmake/library_modules.txt
// names into a call of _imp.defer_import().
#pragma once

#include "runtime/object.h"

namespace fathom {

// A stand-in for the calling module's global `binding`. The first use of an attribute imports `name`, and puts what
// `import name` would have bound in the stand-in's place.
Result<Value> defer_import(Vm& vm, Str& name, Str& binding);

}  // namespace fathom
