// "Did you mean": the known name that is nearest to a misspelt one.
#pragma once

#include "runtime/object.h"

namespace fathom {

// Null if none is near enough. Candidates that are not strings are passed over.
Str* nearest_name(Vm& vm, Str& name, Values candidates);

}  // namespace fathom
