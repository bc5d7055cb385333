// Bytes to and from hexadecimal digits.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/unicode_properties.h"
#include "runtime/objects/lanes.h"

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
    constexpr size_t kBlock = 256;
    const auto digit = [](uint8_t value) -> uint8_t { return value + (value < 10 ? '0' : 'a' - 10); };
    for (uint16_t pairs[kBlock]; !bytes.empty();) {
        const size_t count = std::min(bytes.size(), kBlock);
        lanes::generate(pairs, count, [bytes, digit](size_t index) {
            const auto byte = static_cast<uint8_t>(bytes[index]);
            return digit(byte >> 4) | digit(byte & 15) << 8;
        });
        std::memcpy(digits, pairs, 2 * count);
        digits += 2 * count;
        bytes.remove_prefix(count);
    }
}

}  // namespace fathom
