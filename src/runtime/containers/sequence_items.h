// What iterating over each built-in sequence gives at an index, which must be below its size.
#pragma once

#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"

namespace fathom {

inline Value item_at(Vm& /*vm*/, const List& list, size_t index) { return list[index]; }
inline Value item_at(Vm& /*vm*/, const Tuple& tuple, size_t index) { return tuple[index]; }
inline Value item_at(Vm& vm, const Str& text, size_t index) { return Str::from_character(vm, text[index]); }
inline Value item_at(Vm& /*vm*/, const Bytes& bytes, size_t index) { return Value::small_int(bytes.data()[index]); }
inline Value item_at(Vm& /*vm*/, const ByteArray& bytes, size_t index) { return Value::small_int(bytes.data()[index]); }

}  // namespace fathom
