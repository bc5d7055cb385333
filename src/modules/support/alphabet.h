// Bytes to and from digits of five or six bits, as in Base32 and Base64.
//
// Eight digits hold as many bytes as one digit has bits, and fit a word, so both work on groups of eight.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "modules/support/pieces.h"

namespace fathom {

inline constexpr uint8_t kNoDigit = UINT8_MAX;

// What each character is worth.
class DigitValues {
public:
    constexpr explicit DigitValues(std::string_view digits) {
        for (uint8_t& value : values_) value = kNoDigit;
        for (size_t value = 0; value < digits.size(); ++value) {
            values_[static_cast<uint8_t>(digits[value])] = static_cast<uint8_t>(value);
        }
    }

    uint8_t value_of(char digit) const { return values_[static_cast<uint8_t>(digit)]; }
    // What is no digit counts as -1, which makes a sum of digits negative.
    int64_t signed_value_of(char digit) const { return static_cast<int8_t>(value_of(digit)); }
    void forget(char digit) { values_[static_cast<uint8_t>(digit)] = kNoDigit; }

    // Reads groups of eight while they are valid, and says how many digits it took. It does not poll.
    template <size_t Bits>
    size_t read_groups(std::string_view digits, uint8_t* bytes) const {
        size_t taken = 0;
        for (; taken + 8 <= digits.size(); taken += 8, bytes += Bits) {
            int64_t word = 0;
#pragma GCC unroll 8
            for (size_t index = 0; index < 8; ++index)
                word |= signed_value_of(digits[taken + index]) << Bits * (7 - index);
            if (word < 0) break;
            // Two stores that overlap, so as not to pass the end.
            const uint32_t first = __builtin_bswap32(static_cast<uint32_t>(word >> (8 * Bits - 32)));
            const uint32_t last = __builtin_bswap32(static_cast<uint32_t>(word));
            std::memcpy(bytes, &first, 4);
            std::memcpy(bytes + Bits - 4, &last, 4);
        }
        return taken;
    }

private:
    uint8_t values_[256] = {};
};

template <size_t Bits>
class Alphabet : public DigitValues {
public:
    consteval explicit Alphabet(std::string_view digits) : DigitValues(digits) {
        for (size_t pair = 0; pair < kPairCount; ++pair) {
            pairs_[pair][0] = digits[pair >> Bits];
            pairs_[pair][1] = digits[pair % digits.size()];
        }
    }

    static constexpr size_t digits_for(size_t bytes) { return (bytes * 8 + Bits - 1) / Bits; }

    void write(Budget& budget, std::string_view bytes, uint8_t* digits) const {
        const size_t groups = bytes.size() < 8 ? 0 : (bytes.size() - 8) / Bits + 1;  // each reads a whole word
        in_pieces(budget, groups, [&](size_t begin, size_t count) {
            const char* source = bytes.data() + begin * Bits;
            for (uint8_t* target = digits + begin * 8; count != 0; --count, source += Bits, target += 8) {
                write_group(source, target);
            }
        });
        bytes.remove_prefix(groups * Bits);
        char last_bytes[16] = {};
        uint8_t last_digits[16];
        bytes.copy(last_bytes, 8);
        write_group(last_bytes, last_digits);
        write_group(last_bytes + Bits, last_digits + 8);
        std::copy_n(last_digits, digits_for(bytes.size()), digits + groups * 8);
    }

private:
    static constexpr size_t kPairCount = size_t{1} << 2 * Bits;

    void write_group(const char* bytes, uint8_t* digits) const {
        uint64_t word = 0;
        std::memcpy(&word, bytes, 8);
        word = __builtin_bswap64(word);
#pragma GCC unroll 4
        for (size_t pair = 0; pair < 4; ++pair) {
            std::memcpy(digits + 2 * pair, pairs_[(word >> (64 - 2 * Bits * (pair + 1))) % kPairCount], 2);
        }
    }

    char pairs_[kPairCount][2] = {};
};

inline constexpr std::string_view kBase64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
inline constexpr Alphabet<6> kBase64(kBase64Digits);

}  // namespace fathom
