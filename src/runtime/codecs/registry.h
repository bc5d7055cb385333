// The codec registry. The `encodings` package, which fills it, is imported when a codec is first looked up.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/text/str.h"

namespace fathom {

Status register_codec_search(Vm& vm, Value search_function);
void unregister_codec_search(Vm& vm, Value search_function);

// A codecs.CodecInfo, or any other tuple of four.
Result<Tuple*> lookup_codec(Vm& vm, Str& encoding);
// The same, but it refuses a codec that is not between text and bytes, and recommends any `alternative`.
Result<Tuple*> lookup_text_codec(Vm& vm, Str& encoding, std::string_view alternative);

// Indexes into a codec's tuple.
enum class CodecDirection : uint8_t { Encode, Decode };
// `errors` may be null.
Result<Value> apply_codec(Vm& vm, Tuple& codec, CodecDirection direction, Value input, Str& encoding, Str* errors);

// With one underscore for each run of punctuation within the name. `target` is as long as `name`.
std::string_view normalize_encoding(std::string_view name, char* target, bool lowers);

// The encodings that the runtime knows without the registry.
enum class KnownEncoding : uint8_t { Other, Ascii, Latin1, Utf8, Utf16Little, Utf16Big, Utf32Little, Utf32Big };
KnownEncoding recognize_encoding(std::string_view name);

}  // namespace fathom
