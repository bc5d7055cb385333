// sum(): https://docs.python.org/3.15/library/functions.html#sum
#pragma once

#include "runtime/object.h"

namespace fathom {

Result<Value> builtin_sum(Vm& vm, Value iterable, Value total);

}  // namespace fathom
