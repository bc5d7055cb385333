// What the parts of the `binascii` module share.
#pragma once

#include <bitset>
#include <string_view>

#include "modules/support/alphabet.h"
#include "modules/support/module_error.h"
#include "runtime/binding/module.h"
#include "runtime/text/bytes.h"

namespace fathom::binascii {

using EncodingError = ModuleError<"binascii", "Error", ValueError>;

// What a decoder takes: bytes, or a str that is ASCII.
Result<std::string_view> ascii_of(Vm& vm, Value data);

// The characters that a decoder passes over, from an argument that may be empty.
class Ignored {
public:
    static Result<Ignored> from(Vm& vm, Value characters);
    static Ignored everything();
    bool has(char character) const { return members_[static_cast<uint8_t>(character)]; }

private:
    std::bitset<256> members_;
};

// The digits that the argument `alphabet` gives, or the usual ones if it is empty.
Result<std::string_view> digits_to_write(Vm& vm, Value alphabet, std::string_view usual);
Result<std::string_view> digits_to_read(Vm& vm, Value alphabet, std::string_view usual, std::string_view function);
// Puts each of `digits` in place of the one with the same value.
void respell(Vm& vm, std::span<uint8_t> text, const DigitValues& values, std::string_view digits);

// The argument `wrapcol`, rounded to whole groups, of which a line has at least one. Zero: no limit.
Result<size_t> line_width(Vm& vm, Integer columns, size_t group_size);
// With a newline between lines, and `ending` after the last.
Bytes* wrap(Vm& vm, std::string_view text, size_t width, std::string_view ending = {});

void add_base32_and_base64(Vm& vm, Module& module);
void add_base85(Vm& vm, Module& module);

Result<Bytes*> decode_quoted_printable(Vm& vm, Value data, bool is_header);
Result<Bytes*> encode_quoted_printable(Vm& vm, Value data, bool quotes_tabs, bool is_text, bool is_header);

}  // namespace fathom::binascii
