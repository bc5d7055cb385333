// How `copy` and `pickle` take apart an object that says nothing about it itself.
#pragma once

#include <cstdint>

#include "runtime/object.h"

namespace fathom {

Result<Value> object_reduce(Vm& vm, Value self);
Result<Value> object_reduce_with_protocol(Vm& vm, Value self, int64_t protocol);
Result<Value> object_get_state(Vm& vm, Value self);

}  // namespace fathom
