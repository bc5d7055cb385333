// Between a program's values and the wire format. An instance of a subclass of a built-in type counts as its contents.
#pragma once

#include "runtime/object.h"
#include "sessions/wire_format.h"

namespace fathom {

// Raises ValueError if the value contains itself, is too deep, or takes the writer's weight past `limit`. It runs the
// `__repr__` of what is not plain data.
Status write_plain_value(Vm& vm, Value value, WireWriter& writer, size_t limit);

// The next value, or empty at the end of a group. It runs no Python code. The message must be well formed.
Result<Value> read_plain_value(Vm& vm, WireReader& reader);

}  // namespace fathom
