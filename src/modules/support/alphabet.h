// Bytes to and from digits of four, five or six bits, as in Base16, Base32 and Base64.
//
// Eight digits hold as many bytes as one digit has bits, and fit a word, so all three work on groups of eight.
#pragma once

#include <cstdint>
#include <cstring>
#include <numeric>
#include <string_view>

#include "modules/support/pieces.h"

namespace fathom {

inline constexpr uint8_t kNoDigit = UINT8_MAX;

template <size_t Bits>
class Alphabet {
public:
    consteval explicit Alphabet(std::string_view digits) {
        for (uint8_t& value : values_) value = kNoDigit;
        for (size_t value = 0; value < digits.size(); ++value) {
            values_[static_cast<uint8_t>(digits[value])] = static_cast<uint8_t>(value);
        }
        for (size_t pair = 0; pair < kPairCount; ++pair) {
            pairs_[pair][0] = digits[pair >> Bits];
            pairs_[pair][1] = digits[pair % digits.size()];
        }
    }

    static constexpr size_t digits_for(size_t bytes) { return (bytes * 8 + Bits - 1) / Bits; }
    static constexpr size_t bytes_for(size_t digits) { return digits * Bits / 8; }
    // With the padding, up to a count of digits that holds whole bytes.
    static constexpr size_t padded_digits_for(size_t bytes) {
        constexpr size_t kUnit = 8 / std::gcd(size_t{8}, Bits);
        return (digits_for(bytes) + kUnit - 1) / kUnit * kUnit;
    }

    uint8_t value_of(char digit) const { return values_[static_cast<uint8_t>(digit)]; }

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

    void write_padded(Budget& budget, std::string_view bytes, uint8_t* digits) const {
        write(budget, bytes, digits);
        std::fill(digits + digits_for(bytes.size()), digits + padded_digits_for(bytes.size()), '=');
    }

    // Reads groups of eight while they are valid, and says how many digits it took. It does not poll.
    size_t read_groups(std::string_view digits, uint8_t* bytes) const {
        size_t taken = 0;
        for (uint64_t word = 0; taken + 8 <= digits.size() && read_group(digits.data() + taken, 8, word); taken += 8) {
            // Two stores that overlap, so as not to pass the end.
            const uint32_t first = __builtin_bswap32(static_cast<uint32_t>(word >> (8 * Bits - 32)));
            const uint32_t last = __builtin_bswap32(static_cast<uint32_t>(word));
            std::memcpy(bytes, &first, 4);
            std::memcpy(bytes + Bits - 4, &last, 4);
            bytes += Bits;
        }
        return taken;
    }

    // False if there is anything but digits.
    bool read(Budget& budget, std::string_view digits, uint8_t* bytes) const {
        while (digits.size() >= 8) {
            const size_t taken = read_groups(digits.substr(0, kPieceSize), bytes);
            if (taken == 0) return false;
            budget.poll_bytes(taken);
            digits.remove_prefix(taken);
            bytes += bytes_for(taken);
        }
        uint64_t word = 0;
        if (!read_group(digits.data(), digits.size(), word)) return false;
        for (size_t index = 0; index < bytes_for(digits.size()); ++index) {
            bytes[index] = static_cast<uint8_t>(word >> (digits.size() * Bits - 8 * (index + 1)));
        }
        return true;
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

    [[gnu::always_inline]] bool read_group(const char* digits, size_t count, uint64_t& word) const {
        // What is no digit counts as -1, which makes the whole negative.
        int64_t whole = 0;
#pragma GCC unroll 8
        for (size_t index = 0; index < count; ++index) {
            whole |= int64_t{static_cast<int8_t>(value_of(digits[index]))} << Bits * (count - 1 - index);
        }
        word = static_cast<uint64_t>(whole);
        return whole >= 0;
    }

    uint8_t values_[256] = {};
    char pairs_[kPairCount][2] = {};
};

inline constexpr Alphabet<6> kBase64("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/");

}  // namespace fathom
