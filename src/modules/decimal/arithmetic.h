// Decimal arithmetic on finite numbers whose results are of ordinary size.
// https://speleotrove.com/decimal/decarith.html
//
// An operation replaces its first operand with the result. It returns false for what it leaves to the library's
// `_pydecimal`: an invalid operation, a division by zero, and any result that overflows, is subnormal or is clamped.
#pragma once

#include "modules/decimal/coefficient.h"

namespace fathom::decimal {

inline constexpr int64_t kLargestSetting = 999'999'999'999'999'999;

struct Number {
    Coefficient coefficient = {};
    int64_t exponent = 0;
    bool is_negative = false;
};

enum class Rounding : uint8_t { Up, Down, Ceiling, Floor, HalfUp, HalfDown, HalfEven, ZeroOrFiveUp };

// The bits that lib/internal/_fathom_decimal.py gives the same conditions.
using Conditions = uint32_t;
inline constexpr Conditions kInvalidOperation = 1 << 0;
inline constexpr Conditions kConversionSyntax = 1 << 1;
inline constexpr Conditions kAnyInvalidOperation = (1 << 5) - 1;
inline constexpr Conditions kFloatOperation = 1 << 5;
inline constexpr Conditions kDivisionByZero = 1 << 6;
inline constexpr Conditions kOverflow = 1 << 7;
inline constexpr Conditions kUnderflow = 1 << 8;
inline constexpr Conditions kInexact = 1 << 10;
inline constexpr Conditions kRounded = 1 << 11;
inline constexpr Conditions kClamped = 1 << 12;

struct Rules {
    int64_t precision;
    int64_t least_exponent;
    int64_t greatest_exponent;
    Rounding rounding;
    bool clamps;
};

// One operation: its rules, and what happened in it.
struct Calculation {
    Vm& vm;
    Rules rules;
    Conditions conditions = 0;
};

using Operation = bool (*)(Calculation&, Number& number, const Number& other);

// The exponent of the first digit.
inline int64_t adjusted_exponent(Vm& vm, const Number& number) {
    return number.exponent + count_digits(vm, number.coefficient) - 1;
}
// Negative, zero or positive.
int compare(Vm& vm, const Number& left, const Number& right);
// Rounds, or appends zeros, so that the number has this exponent. Returns the conditions.
Conditions rescale(Vm& vm, Number& number, int64_t exponent, Rounding rounding);
// Rounds to at most so many digits. `has_more` says that the true value is a little further from zero.
Conditions shorten(Vm& vm, Number& number, int64_t digits, Rounding rounding, bool has_more = false);

bool add(Calculation& calculation, Number& number, const Number& other);
bool subtract(Calculation& calculation, Number& number, const Number& other);
bool multiply(Calculation& calculation, Number& number, const Number& other);
bool divide(Calculation& calculation, Number& number, const Number& other);
bool divide_whole(Calculation& calculation, Number& number, const Number& other);
bool remainder(Calculation& calculation, Number& number, const Number& other);
bool power(Calculation& calculation, Number& number, const Number& other);
bool quantize(Calculation& calculation, Number& number, const Number& other);
bool scale(Calculation& calculation, Number& number, const Number& other);
bool order(Calculation& calculation, Number& number, const Number& other);
bool maximum(Calculation& calculation, Number& number, const Number& other);
bool minimum(Calculation& calculation, Number& number, const Number& other);
bool copy_sign(Calculation& calculation, Number& number, const Number& other);

// These ignore their second operand.
bool apply_rules(Calculation& calculation, Number& number, const Number& other);
bool plus(Calculation& calculation, Number& number, const Number& other);
bool minus(Calculation& calculation, Number& number, const Number& other);
bool absolute(Calculation& calculation, Number& number, const Number& other);
bool normalize(Calculation& calculation, Number& number, const Number& other);
bool square_root(Calculation& calculation, Number& number, const Number& other);
bool round_to_whole(Calculation& calculation, Number& number, const Number& other);
bool round_to_whole_quietly(Calculation& calculation, Number& number, const Number& other);

}  // namespace fathom::decimal
