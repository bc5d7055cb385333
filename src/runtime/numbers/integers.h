// Arithmetic on exact ints of any size, for native code. Everything here polls, and runs no Python code. Only what can
// make a result far larger than its operands can raise, and then it is MemoryError.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "runtime/numbers/numbers.h"

namespace fathom {

// The part of integer_operation() for operands and a result that fit 128 bits, which counts no steps. Otherwise empty.
Value wide_integer_operation(Vm& vm, BinaryOperator operation, Integer left, Integer right);

}  // namespace fathom

namespace fathom::integers {

inline constexpr Integer kZero{Value::small_int(0)};
inline constexpr Integer kOne{Value::small_int(1)};

inline Integer from(Vm& vm, __int128 number) {
    const bool fits = number >= Value::kSmallestSmallInt && number <= Value::kLargestSmallInt;
    return {fits ? Value::small_int(static_cast<int64_t>(number)) : make_big_int(vm, number)};
}
inline bool is_zero(Integer number) { return number.value == kZero.value; }
inline bool is_negative(Integer number) {
    return number.value.is_small_int() ? number.value.as_small_int() < 0 : number.value.as<BigInt>().is_negative();
}
inline bool is_odd(Integer number) {
    return number.value.is_small_int() ? (number.value.as_small_int() & 1) != 0
                                       : (number.value.as<BigInt>().limbs()[0] & 1) != 0;
}
// False if the number does not fit.
bool to_int64(Integer number, int64_t& result);
// compare_integers(), counting steps.
int compare(Vm& vm, Integer left, Integer right);
// Negative, zero or positive, exactly. `right` must not be NaN.
int compare(Vm& vm, Integer left, double right);

// ---- arithmetic.cpp

Integer negate(Vm& vm, Integer number);
inline Integer absolute(Vm& vm, Integer number) { return is_negative(number) ? negate(vm, number) : number; }
Integer add(Vm& vm, Integer left, Integer right);
Integer subtract(Vm& vm, Integer left, Integer right);
Integer multiply(Vm& vm, Integer left, Integer right);

struct Division {
    Integer quotient;
    Integer remainder;
};
// The divisor must not be zero. These round down, as Python does.
Division divide(Vm& vm, Integer dividend, Integer divisor);
Integer modulo(Vm& vm, Integer dividend, Integer divisor);
// The multiple of a positive `unit` that is nearest to the number; in a tie, the even multiple.
Integer round_to_multiple(Vm& vm, Integer number, Integer unit);

// ---- bits.cpp

// Of the magnitude.
size_t bit_length(Integer number);
size_t bit_count(Vm& vm, Integer number);
// The number must not be zero.
size_t trailing_zero_bits(Vm& vm, Integer number);

Integer invert(Vm& vm, Integer number);
// BitAnd, BitOr or BitXor.
Integer combine_bits(Vm& vm, BinaryOperator operation, Integer left, Integer right);
// Call Vm::check_size() first if the program chose the count.
Integer shift_left(Vm& vm, Integer number, size_t count);
Integer shift_right(Vm& vm, Integer number, size_t count);

// As int.from_bytes() and int.to_bytes(). The latter is false if the number does not fit.
Integer from_bytes(Vm& vm, std::string_view bytes, bool is_little_endian, bool is_signed);
bool to_bytes(Vm& vm, Integer number, std::span<uint8_t> bytes, bool is_little_endian, bool is_signed);

// ---- powers.cpp

// The exponent must not be negative.
Result<Integer> power(Vm& vm, Integer base, Integer exponent);
// For an exponent that is bounded by the size of something that exists.
Integer power(Vm& vm, Integer base, uint64_t exponent);
// pow(base, exponent, modulus), with its ValueErrors.
Result<Integer> modular_power(Vm& vm, Integer base, Integer exponent, Integer modulus);
// Rounded down. The number must not be negative.
Integer square_root(Vm& vm, Integer number);

// ---- divisors.cpp

Integer greatest_common_divisor(Vm& vm, Integer left, Integer right);
// For 0 <= number < modulus. Its value is empty if there is none.
Integer modular_inverse(Vm& vm, Integer number, Integer modulus);

// ---- conversions.cpp

// The number as `fraction * 2**exponent`, correctly rounded, with 0.5 <= abs(fraction) < 1. It must not be zero.
double split_exponent(Vm& vm, Integer number, int64_t& exponent);
// Correctly rounded. The divisor must not be zero. Raises OverflowError.
Result<double> true_divide(Vm& vm, Integer dividend, Integer divisor);
// Truncates a finite number.
Integer from_double(Vm& vm, double number);

}  // namespace fathom::integers
