// What all native codecs share: the loop that encodes, the state of a decoder, and the codecs that every program needs.
#pragma once

#include <string_view>

#include "base/function_ref.h"
#include "runtime/codecs/error_handlers.h"
#include "runtime/text/bytes_builder.h"

namespace fathom {

struct EncodingRules {
    std::string_view name;
    std::string_view reason;  // why a character is refused
    // A handler's bytes must be whole units. With units of one byte, a run of refused characters is one error.
    size_t unit_size = 1;
    char32_t largest_in_replacement = 0x10FFFF;
};

// Appends one character's encoding to the output, or returns false.
using EncodeCharacter = FunctionRef<Result<bool>(char32_t)>;
// Appends the encodings of as many of the first characters as are easy, perhaps none, and returns how many.
using EncodeRun = FunctionRef<size_t(Units)>;

// The size if there is none.
size_t find_surrogate(Units units);

Status encode_characters(Vm& vm, BytesBuilder& output, Str& text, Str* errors, const EncodingRules& rules,
                         EncodeCharacter encode, EncodeRun encode_run);

// For an encoding that cannot fail. `write(char* target, char32_t character)` returns the end of what it wrote, which
// is at most kLongestEscape long.
template <class Write>
Bytes* encode_each(Vm& vm, Units text, const Write write) {
    constexpr size_t kBlockSize = 256;
    BytesBuilder output(vm);
    output.reserve(text.size);
    for (size_t begin = 0; begin < text.size; begin += kBlockSize) {
        char block[kBlockSize * kLongestEscape];
        char* end = block;
        text.part(begin, std::min(begin + kBlockSize, text.size)).visit([&](auto units) {
            vm.poll(units.size() / 8);
            char* cursor = block;
#pragma GCC unroll 4
            for (const char32_t character : units) cursor = write(cursor, character);
            end = cursor;
        });
        output.append({block, end});
    }
    return output.finish();
}

// Characters up to `largest` stand for themselves, and the rest become hexadecimal escapes.
Bytes* encode_with_escapes(Vm& vm, Units text, char32_t largest);

struct Decoded {
    Str* text;
    size_t consumed;
};

// A handler may replace the input and move to any position in it: after fail(), read both again.
class Decoder {
public:
    Decoder(Vm& vm, std::string_view encoding, std::string_view bytes, Str* errors)
        : input(bytes), output(vm), vm_(vm), given_size_(bytes.size()), errors_(vm, encoding, errors) {}

    // It polls.
    bool has_more() {
        vm_.poll();
        return position < input.size();
    }
    size_t remaining() const { return input.size() - position; }
    char32_t peek(size_t ahead = 0) const { return static_cast<uint8_t>(input[position + ahead]); }
    // Outputs a character that took `size` bytes of the input.
    void emit(char32_t character, size_t size) {
        output.append(character);
        position += size;
    }
    // Copies the ASCII that comes next, and says whether there was any.
    bool copy_ascii();

    // Reports input[begin:end] to the error handler, and does as it says.
    Status fail(size_t begin, size_t end, std::string_view reason);
    Status fail(size_t size, std::string_view reason) { return fail(position, position + size, reason); }
    Decoded finish() { return {output.finish(), remaining() == 0 ? given_size_ : position}; }

    std::string_view input;
    size_t position = 0;
    StrBuilder output;

private:
    Vm& vm_;
    size_t given_size_;
    CodecErrors errors_;
};

// Null errors are "strict".
Result<Bytes*> encode_ascii(Vm& vm, Str& text, Str* errors);
Result<Bytes*> encode_latin1(Vm& vm, Str& text, Str* errors);
Result<Bytes*> encode_utf8(Vm& vm, Str& text, Str* errors);
Result<Str*> decode_ascii(Vm& vm, std::string_view bytes, Str* errors);
// Unless `is_final`, it stops before a sequence that more input could complete.
Result<Decoded> decode_utf8(Vm& vm, std::string_view bytes, Str* errors, bool is_final = true);

}  // namespace fathom
