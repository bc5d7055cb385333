// The digits of a decimal number: an integer that is not negative. Up to 38 digits lie in two words and need no
// allocation, which covers the default precision. Longer ones are ints.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "runtime/numbers/numbers.h"

namespace fathom::decimal {

using Wide = unsigned __int128;

inline constexpr int64_t kShortDigits = 38;
inline constexpr auto kPowersOfTen = [] {
    std::array<Wide, kShortDigits + 1> powers{1};
    for (size_t index = 1; index < powers.size(); ++index) powers[index] = powers[index - 1] * 10;
    return powers;
}();
inline constexpr Wide kShortLimit = kPowersOfTen[kShortDigits];

struct Coefficient {
    Wide bits = 0;
    Value big = {};  // set, in place of the bits, if and only if the number is kShortLimit or more

    bool is_zero() const { return bits == 0 && !big; }
    bool is_one_word() const { return bits >> 64 == 0 && !big; }
};

inline constexpr Coefficient kUnit{1};

struct Quotient {
    Coefficient whole;
    Coefficient rest;
};

Integer as_integer(Vm& vm, const Coefficient& number);
Coefficient coefficient_of(Vm& vm, Integer number);  // of its magnitude

// What the inline functions below do when a number is long.
namespace long_form {
int64_t count_digits(Vm& vm, Integer number);
Coefficient power_of_ten(Vm& vm, int64_t count);
int compare(Vm& vm, const Coefficient& left, const Coefficient& right);
Coefficient sum(Vm& vm, const Coefficient& left, const Coefficient& right);
Coefficient difference(Vm& vm, const Coefficient& left, const Coefficient& right);
Coefficient product(Vm& vm, const Coefficient& left, const Coefficient& right);
Quotient quotient(Vm& vm, const Coefficient& left, const Coefficient& right);
}  // namespace long_form

// Zero has one digit.
inline int64_t count_digits(Vm& vm, const Coefficient& number) {
    if (number.big) [[unlikely]] {
        return long_form::count_digits(vm, {number.big});
    }
    const Wide bits = number.bits | 1;
    const auto high = static_cast<uint64_t>(bits >> 64);
    const int width = high != 0 ? 128 - std::countl_zero(high) : 64 - std::countl_zero(static_cast<uint64_t>(bits));
    const int least = width * 1233 >> 12;  // times log10(2)
    return least + (bits >= kPowersOfTen[least] ? 1 : 0);
}

// The caller checks a count that the program chose against the memory limit.
inline Coefficient power_of_ten(Vm& vm, int64_t count) {
    return count < kShortDigits ? Coefficient{kPowersOfTen[count]} : long_form::power_of_ten(vm, count);
}

inline int compare(Vm& vm, const Coefficient& left, const Coefficient& right) {
    if (left.big || right.big) return long_form::compare(vm, left, right);
    return (left.bits > right.bits ? 1 : 0) - (left.bits < right.bits ? 1 : 0);
}

inline Coefficient sum(Vm& vm, const Coefficient& left, const Coefficient& right) {
    const Wide bits = left.bits + right.bits;
    return left.big || right.big || bits >= kShortLimit ? long_form::sum(vm, left, right) : Coefficient{bits};
}

// `left` must not be the smaller.
inline Coefficient difference(Vm& vm, const Coefficient& left, const Coefficient& right) {
    return left.big ? long_form::difference(vm, left, right) : Coefficient{left.bits - right.bits};
}

inline Coefficient product(Vm& vm, const Coefficient& left, const Coefficient& right) {
    Wide bits = 0;
    const bool is_long =
        left.big || right.big || __builtin_mul_overflow(left.bits, right.bits, &bits) || bits >= kShortLimit;
    return is_long ? long_form::product(vm, left, right) : Coefficient{bits};
}

inline Quotient quotient(Vm& vm, const Coefficient& left, const Coefficient& right) {
    if (left.big || right.big) return long_form::quotient(vm, left, right);
    const Wide whole = left.is_one_word() && right.is_one_word()
                           ? static_cast<uint64_t>(left.bits) / static_cast<uint64_t>(right.bits)
                           : left.bits / right.bits;
    return {{whole}, {left.bits - whole * right.bits}};
}

// number * 10**count
inline Coefficient scaled(Vm& vm, const Coefficient& number, int64_t count) {
    return count == 0 || number.is_zero() ? number : product(vm, number, power_of_ten(vm, count));
}

// left * right / divisor, which must be short.
Quotient quotient_of_product(Wide left, Wide right, Wide divisor);
// The quotient of left * 10**count and right.
Quotient scaled_quotient(Vm& vm, const Coefficient& left, int64_t count, const Coefficient& right);
// Removes up to `most` trailing zeros from a number that is not zero, and says how many.
int64_t remove_zeros(Vm& vm, Coefficient& number, int64_t most);
bool is_odd(const Coefficient& number);

}  // namespace fathom::decimal
