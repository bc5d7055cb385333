// Between a program's values and the wire format. An instance of a subclass of a built-in type counts as its contents.
#pragma once

#include "runtime/object.h"
#include "sessions/wire_format.h"

namespace fathom {

// Raises ValueError if the value contains itself, is too deep, or takes the writer's weight past `limit`. It runs the
// `__repr__` of what is not plain data.
Status write_plain_value(Vm& vm, Value value, WireWriter& writer, size_t limit);
// The value of a run, and then its display or null. One that is too large goes as that display. The checksum is of the
// message up to the display.
Status write_last_value(Vm& vm, Value value, bool is_displayed, WireWriter& writer, size_t limit, uint32_t& checksum);

// A message may be from a dump. One that no caller can have sent ends the session.
[[noreturn]] void refuse_message(Vm& vm);
Result<Value> read_whole_value(Vm& vm, WireReader& reader);
template <class T>
Result<T*> read_value_of(Vm& vm, WireReader& reader) {
    const Value value = TRY(read_whole_value(vm, reader));
    if (!value.is_exactly<T>()) refuse_message(vm);
    return &value.as<T>();
}

}  // namespace fathom
