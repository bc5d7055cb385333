// Hexadecimal digits, for the modules that read and write encodings.
#pragma once

#include <string_view>

#include "modules/support/pieces.h"

namespace fathom {

inline constexpr char kLowerHexDigits[] = "0123456789abcdef";
inline constexpr char kUpperHexDigits[] = "0123456789ABCDEF";

// -1 for any other character.
constexpr int hex_digit_value(char32_t character) {
    if (character - '0' < 10) return static_cast<int>(character - '0');
    return (character | 0x20) - 'a' < 6 ? static_cast<int>((character | 0x20) - 'a') + 10 : -1;
}

// Two digits for each byte.
inline void write_hex(Budget& budget, std::string_view bytes, char* digits) {
    in_pieces(budget, bytes.size(), [&](size_t begin, size_t size) {
        for (const char byte : bytes.substr(begin, size)) {
            *digits++ = kLowerHexDigits[byte >> 4 & 15];
            *digits++ = kLowerHexDigits[byte & 15];
        }
    });
}

}  // namespace fathom
