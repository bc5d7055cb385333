// The operations that programs seldom use, for finite numbers. Like those of arithmetic.h, they may decline.
// https://speleotrove.com/decimal/damisc.html
#pragma once

#include "modules/decimal/decimal.h"

namespace fathom::decimal {

bool order_totally(Calculation& calculation, Number& number, const Number& other);
bool order_magnitudes_totally(Calculation& calculation, Number& number, const Number& other);
bool greater_magnitude(Calculation& calculation, Number& number, const Number& other);
bool lesser_magnitude(Calculation& calculation, Number& number, const Number& other);
bool nearest_remainder(Calculation& calculation, Number& number, const Number& other);
bool next_toward(Calculation& calculation, Number& number, const Number& other);
bool shift_digits(Calculation& calculation, Number& number, const Number& other);
bool rotate_digits(Calculation& calculation, Number& number, const Number& other);
bool digits_and(Calculation& calculation, Number& number, const Number& other);
bool digits_or(Calculation& calculation, Number& number, const Number& other);
bool digits_xor(Calculation& calculation, Number& number, const Number& other);
bool multiply_and_add(Calculation& calculation, Number& number, const Number& factor, const Number& addend);

// These ignore their second operand.
bool invert_digits(Calculation& calculation, Number& number, const Number& other);
bool next_above(Calculation& calculation, Number& number, const Number& other);
bool next_below(Calculation& calculation, Number& number, const Number& other);
bool leading_exponent(Calculation& calculation, Number& number, const Number& other);
bool copy_number(Calculation& calculation, Number& number, const Number& other);
bool copy_magnitude(Calculation& calculation, Number& number, const Number& other);
bool copy_negated(Calculation& calculation, Number& number, const Number& other);

// An operation whose result is not a number. It declines with the empty Value.
using Query = Result<Value> (*)(Vm&, const Context::Settings&, const Number& number, const Number& other);

template <bool Answer>
Result<Value> always(Vm& /*vm*/, const Context::Settings& /*settings*/, const Number& /*number*/,
                     const Number& /*other*/) {
    return Value::boolean(Answer);
}
Result<Value> is_zero(Vm& vm, const Context::Settings& settings, const Number& number, const Number& other);
Result<Value> is_signed(Vm& vm, const Context::Settings& settings, const Number& number, const Number& other);
Result<Value> is_normal(Vm& vm, const Context::Settings& settings, const Number& number, const Number& other);
Result<Value> is_subnormal(Vm& vm, const Context::Settings& settings, const Number& number, const Number& other);
Result<Value> has_same_exponent(Vm& vm, const Context::Settings& settings, const Number& number, const Number& other);
Result<Value> name_class(Vm& vm, const Context::Settings& settings, const Number& number, const Number& other);
Result<Value> spell_scientific(Vm& vm, const Context::Settings& settings, const Number& number, const Number& other);
Result<Value> spell_engineering(Vm& vm, const Context::Settings& settings, const Number& number, const Number& other);

}  // namespace fathom::decimal
