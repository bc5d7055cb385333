// The ASCII digits of every base, and numbers and escapes in hexadecimal.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace fathom {

inline constexpr int kLargestBase = 36;
inline constexpr char kLowerHexDigits[] = "0123456789abcdef";
inline constexpr char kUpperHexDigits[] = "0123456789ABCDEF";

// A table, since digits and letters alternate too wildly for branches.
template <int8_t Base, int8_t Otherwise>
inline constexpr auto kDigitValues = [] {
    std::array<int8_t, 256> values{};
    values.fill(Otherwise);
    for (int8_t digit = 0; digit < 10; ++digit) values['0' + digit] = digit;
    for (int8_t digit = 10; digit < Base; ++digit) values['a' + digit - 10] = values['A' + digit - 10] = digit;
    return values;
}();

// kLargestBase for a character that is no digit in any base.
constexpr int digit_value(char character) {
    return kDigitValues<kLargestBase, kLargestBase>[static_cast<uint8_t>(character)];
}

// -1 for any other character.
constexpr int hex_digit_value(char32_t character) { return character <= 0xFF ? kDigitValues<16, -1>[character] : -1; }

// The last `count` digits of the number. Returns the end of what it wrote.
constexpr char* write_hex_number(char* target, uint64_t number, size_t count, const char* digits = kLowerHexDigits) {
#pragma GCC unroll 8
    for (size_t place = count; place-- != 0; number >>= 4) target[place] = digits[number & 15];
    return target + count;
}

inline constexpr size_t kLongestEscape = 10;

// The shortest of \xhh, \uhhhh and \Uhhhhhhhh. Returns the end of what it wrote.
constexpr char* write_hexadecimal_escape(char* target, char32_t character) {
    target[0] = '\\';
    target[1] = character <= 0xFF ? 'x' : character <= 0xFFFF ? 'u' : 'U';
    if (character <= 0xFF) return write_hex_number(target + 2, character, 2);
    return character <= 0xFFFF ? write_hex_number(target + 2, character, 4)
                               : write_hex_number(target + 2, character, 8);
}

}  // namespace fathom
