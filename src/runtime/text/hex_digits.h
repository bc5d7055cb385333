// Bytes to and from hexadecimal digits.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/unicode_properties.h"
#include "runtime/text/lanes.h"

namespace fathom {

inline constexpr char kLowerHexDigits[] = "0123456789abcdef";
inline constexpr char kUpperHexDigits[] = "0123456789ABCDEF";

// A table, since digits and letters alternate too wildly for branches.
inline constexpr auto kHexDigitValues = [] {
    std::array<int8_t, 256> values{};
    for (char32_t byte = 0; byte < values.size(); ++byte)
        values[byte] = static_cast<int8_t>(unicode::hexadecimal_value(byte));
    return values;
}();

// -1 for any other character.
constexpr int hex_digit_value(char32_t character) { return character <= 0xFF ? kHexDigitValues[character] : -1; }

// Two digits for each byte. It does not poll.
inline void write_hex_digits(std::string_view bytes, char* digits) {
    using SignedLanes [[gnu::vector_size(lanes::kBytes)]] = int8_t;
    const auto to_digits = [](SignedLanes values) -> SignedLanes {
        return values + '0' + ((values > 9) & ('a' - '0' - 10));
    };
    for (; bytes.size() >= lanes::kBytes; bytes.remove_prefix(lanes::kBytes), digits += 2 * lanes::kBytes) {
        const auto some = lanes::load(reinterpret_cast<const uint8_t*>(bytes.data()));
        const auto high = to_digits(std::bit_cast<SignedLanes>(some >> 4));
        const auto low = to_digits(std::bit_cast<SignedLanes>(some & 15));
        const SignedLanes pairs[] = {
            __builtin_shufflevector(high, low, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23),
            __builtin_shufflevector(high, low, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31)};
        std::memcpy(digits, pairs, sizeof pairs);
    }
    for (const char byte : bytes) {
        *digits++ = kLowerHexDigits[byte >> 4 & 15];
        *digits++ = kLowerHexDigits[byte & 15];
    }
}

}  // namespace fathom
