// Numerals that fit a word, read and written eight digits at a time. Their lengths are unpredictable, so a loop
// over the digits would be slow.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "runtime/text/units.h"

namespace fathom {
namespace eight_digits {

// In a word of these, each byte is the value of a digit, and the low byte is the most significant.
inline constexpr uint64_t kZeros = 0x3030303030303030;
inline constexpr uint64_t kBound = 100'000'000;

// From one to eight characters, after leading zeros.
inline uint64_t load(const uint8_t* characters, size_t count) {
    return (load_short(characters, count) ^ kZeros) << 8 * (8 - count);
}

// Not zero if a byte is above nine.
inline uint64_t faults_of(uint64_t digits) { return ((digits + 0x7676767676767676) | digits) & 0x8080808080808080; }

// Each product joins neighbours: into pairs, then fours, then all eight.
inline uint64_t join(uint64_t digits) {
    const uint64_t pairs = (digits * (10 << 8 | 1) >> 8) & 0x00FF00FF00FF00FF;
    const uint64_t fours = (pairs * (100 << 16 | 1) >> 16) & 0x0000FFFF0000FFFF;
    return fours * (uint64_t{10'000} << 32 | 1) >> 32;
}

// The way back, for a number below kBound. The products divide every part at once, by 100 and then by 10.
inline uint64_t split(uint64_t number) {
    const uint64_t fours = number / 10'000 | number % 10'000 << 32;
    const uint64_t hundreds = (fours * 5243 >> 19) & 0x0000007F0000007F;
    const uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = (pairs * 103 >> 10) & 0x000F000F000F000F;
    return tens | (pairs - 10 * tens) << 8;
}

inline char* write_all(char* target, uint64_t number) {
    const uint64_t characters = split(number) | kZeros;
    std::memcpy(target, &characters, sizeof characters);
    return target + sizeof characters;
}

// Without leading zeros, though it still stores eight bytes.
inline char* write_first(char* target, uint64_t number) {
    const uint64_t digits = split(number);
    const int zero_count = std::countr_zero(digits | uint64_t{1} << 56) / 8;
    const uint64_t characters = (digits | kZeros) >> 8 * zero_count;
    std::memcpy(target, &characters, sizeof characters);
    return target + sizeof characters - zero_count;
}

}  // namespace eight_digits

// What programs mostly read: perhaps a minus, and a few digits. Empty for anything else.
[[gnu::always_inline]] inline Value read_short_decimal(std::string_view text) {
    constexpr size_t kMostDigits = 18;
    if (text.empty()) return {};
    const size_t sign_size = text[0] == '-' ? 1 : 0;
    const size_t count = text.size() - sign_size;
    if (count - 1 >= kMostDigits) return {};
    const uint8_t* const first = Units(text).data + sign_size;
    uint64_t faults = 0;
    uint64_t number = 0;
    const auto add = [&](uint64_t digits) {
        faults |= eight_digits::faults_of(digits);
        number = number * eight_digits::kBound + eight_digits::join(digits);
    };
    const auto eight_at = [first](size_t position) {
        return load_unaligned<uint64_t>(first + position) ^ eight_digits::kZeros;
    };
    if (count < 8) {
        add(eight_digits::load(first, count));
    } else {
        // In two shifts, since there may be no odd digits at all.
        add(eight_at(0) << 8 << 8 * (7 - count % 8));
        if (count >= 16) add(eight_at(count - 16));
        add(eight_at(count - 8));
    }
    return faults == 0 ? Value::small_int((number ^ -sign_size) + sign_size) : Value();
}

inline constexpr size_t kLongestShortDecimal = 20;

// Returns the end of the numeral. It stores nine bytes at least.
inline char* write_short_decimal(char* target, int64_t number) {
    using eight_digits::kBound;
    *target = '-';
    target += number < 0 ? 1 : 0;
    const uint64_t magnitude = number < 0 ? -static_cast<uint64_t>(number) : static_cast<uint64_t>(number);
    if (magnitude < kBound) return eight_digits::write_first(target, magnitude);
    const uint64_t high = magnitude / kBound;
    target = high < kBound ? eight_digits::write_first(target, high)
                           : eight_digits::write_all(eight_digits::write_first(target, high / kBound), high % kBound);
    return eight_digits::write_all(target, magnitude % kBound);
}

// Eight characters. The product has a copy of the byte every nine bits, which puts each bit at the top of a byte.
inline uint64_t binary_digits_of(uint64_t byte) {
    return (byte * 0x8040201008040201 >> 7 & 0x0101010101010101) | eight_digits::kZeros;
}

// Returns the end of the numeral. It stores eight bytes at least.
inline char* write_short_binary(char* target, uint64_t number) {
    const int count = 64 - std::countl_zero(number | 1);
    const auto write_group = [&](int place, uint64_t bits) {
        const uint64_t characters = binary_digits_of(bits & 0xFF);
        std::memcpy(target + place, &characters, sizeof characters);
    };
    write_group(0, number << (64 - count) >> 56);
    for (int place = count - 8; place > 0; place -= 8, number >>= 8) write_group(place, number);
    return target + count;
}

}  // namespace fathom
