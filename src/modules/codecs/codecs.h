// The native codecs that only the `_codecs` module needs. Null errors are "strict". Unless `is_final`, a decoder stops
// before input that more bytes could complete.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/codecs/transcoding.h"

namespace fathom {

// Marked text begins with a byte order mark, and is little-endian unless that says otherwise.
enum class ByteOrder : int8_t { Little = -1, Marked = 0, Big = 1 };

// UTF-16 and UTF-32, by the size of a unit in bytes. A mark that the decoder finds sets `order`.
Result<Bytes*> encode_wide(Vm& vm, Str& text, Str* errors, size_t unit_size, ByteOrder order);
Result<Decoded> decode_wide(Vm& vm, std::string_view bytes, Str* errors, bool is_final, size_t unit_size,
                            ByteOrder& order);

Result<Bytes*> encode_utf7(Vm& vm, Str& text, Str* errors);
Result<Decoded> decode_utf7(Vm& vm, std::string_view bytes, Str* errors, bool is_final);

// A mapping of None is Latin-1.
Result<Bytes*> encode_by_map(Vm& vm, Str& text, Str* errors, Value mapping);
Result<Str*> decode_by_map(Vm& vm, std::string_view bytes, Str* errors, Value mapping);
// The mapping that encodes what `table` decodes.
Result<Value> invert_decoding_table(Vm& vm, Str& table);

// The escapes of string literals, of raw string literals, and of bytes literals.
Result<Bytes*> encode_unicode_escapes(Vm& vm, Str& text, Str* errors);
Result<Decoded> decode_unicode_escapes(Vm& vm, std::string_view bytes, Str* errors, bool is_final);
Result<Bytes*> encode_raw_escapes(Vm& vm, Str& text, Str* errors);
Result<Decoded> decode_raw_escapes(Vm& vm, std::string_view bytes, Str* errors, bool is_final);
Bytes* encode_byte_escapes(Vm& vm, std::string_view bytes);
Result<Bytes*> decode_byte_escapes(Vm& vm, std::string_view bytes, Str* errors);

}  // namespace fathom
