// What all native codecs share: the loop that encodes, the state of a decoder, and the codecs that every program needs.
#pragma once

#include <string_view>

#include "base/function_ref.h"
#include "runtime/codecs/error_handlers.h"
#include "runtime/objects/bytes_builder.h"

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
    // Outputs a character for each call of `next(size_t& position, char32_t& character)`, until that returns false.
    template <class Next>
    void emit_while(Next next) {
        uint32_t block[256];
        size_t count = 0;
        size_t at = position;
        do {
            uint32_t bits = 0;
            count = 0;
            for (char32_t character = 0; count < std::size(block) && next(at, character); bits |= character) {
                block[count++] = character;
            }
            vm_.poll(count / 8);
            output.append({block, count, sizeof(uint32_t)}, bits);
        } while (count == std::size(block));
        position = at;
    }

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
