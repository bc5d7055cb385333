// Prepares the text that int(), float() and complex() are given for their parsers, which see only ASCII.
#pragma once

#include <string_view>

#include "runtime/numbers/numbers.h"

namespace fathom {

// Every decimal digit and space becomes its ASCII form, and anything else beyond ASCII a '?'.
std::string_view numeral_to_ascii(Vm& vm, const Str& text);
// The same for a str, or else the bytes of a buffer. False if `source` gives neither.
bool read_numeral(Vm& vm, Value source, std::string_view& text);
// False if an underscore is not between two digits.
bool remove_underscores(Vm& vm, std::string_view& text);

// float.hex() and float.fromhex()
Str* double_to_hexadecimal(Vm& vm, double number);
Result<double> hexadecimal_to_double(Vm& vm, std::string_view text);

}  // namespace fathom
