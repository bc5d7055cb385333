// What bytes and bytearray share with each other, and in part with memoryview, but not with str.
#pragma once

#include <string_view>

#include "builtins/text/text.h"

namespace fathom {

// The result of `value.__bytes__()`, or null if there is no such method.
Result<Bytes*> call_bytes_method(Vm& vm, Value value);

// What `bytes(source, encoding, errors)` or `bytearray(...)` holds, `__bytes__` apart. `source` may be empty. The
// result may be the source's own memory.
Result<std::string_view> initial_bytes(Vm& vm, Kind kind, Value source, Str* encoding, Str* errors);
// The items of an iterable, each an integer from 0 to 255.
// `refusal` is the message, with a place for the class, if it cannot be iterated.
Result<std::string_view> collect_bytes(Vm& vm, Kind kind, Value iterable, std::string_view refusal);

// `separator` may be empty. Groups are counted from the right, or from the left if `group_size` is negative.
Result<Str*> to_hexadecimal(Vm& vm, std::string_view bytes, Value separator, int64_t group_size);

// With those of add_text_methods().
void add_bytes_methods(Vm& vm, Type& type);
// bytes(count). Null if `source` only looked like a count: its __index__ raised TypeError.
Result<Bytes*> zero_bytes(Vm& vm, Kind kind, Value source);

}  // namespace fathom
