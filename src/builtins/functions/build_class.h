// What the `class` statement calls.
#pragma once

#include "runtime/object.h"

namespace fathom {

// __build_class__(body, name, *bases, **keywords)
Result<Value> build_class(Vm& vm, Values arguments, Value metaclass, Keywords keywords);

}  // namespace fathom
