// Imports a module by its absolute name.
#pragma once

#include "runtime/binding/module.h"
#include "runtime/text/str.h"

namespace fathom {

// From sys.modules, or else found and run, after its parents.
Result<Value> import_absolute(Vm& vm, Str& name);
// An attribute of what should be a module, or empty. A plain module makes no AttributeError on the way.
Result<Value> find_module_attribute(Vm& vm, Value module, Str& name);

}  // namespace fathom
