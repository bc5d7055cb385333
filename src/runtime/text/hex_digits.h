// Whole runs of bytes to hexadecimal digits.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/digits.h"
#include "runtime/text/lanes.h"

namespace fathom {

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
    for (const char byte : bytes) digits = write_hex_number(digits, static_cast<uint8_t>(byte), 2);
}

}  // namespace fathom
