// Total orders, neighbours, operations on digits, and questions about a number.
#include "modules/decimal/rare_operations.h"

#include <cstdlib>
#include <functional>
#include <optional>

namespace fathom::decimal {
namespace {

using Settings = Context::Settings;

Number magnitude_of(const Number& number) { return {number.coefficient, number.exponent, false}; }

bool choose_by_magnitude(Calculation& calculation, Number& number, const Number& other, int wanted) {
    const int side = compare(calculation.vm, magnitude_of(number), magnitude_of(other));
    if (side == 0) return wanted > 0 ? maximum(calculation, number, other) : minimum(calculation, number, other);
    if ((side > 0) != (wanted > 0)) number = other;
    return apply_rules(calculation, number, other);
}

// Whether the precision is short, and the number needs no rounding to it.
bool fits_short_precision(const Calculation& calculation, const Number& number) {
    const int64_t precision = calculation.rules.precision;
    return precision < kShortDigits && !number.coefficient.big && number.coefficient.bits < kPowersOfTen[precision];
}

bool step(Calculation& calculation, Number& number, bool is_upward) {
    if (number.coefficient.is_zero() || !fits_short_precision(calculation, number)) return false;
    if (!apply_rules(calculation, number, number)) return false;
    const int64_t precision = calculation.rules.precision;
    const int64_t padding = precision - count_digits(calculation.vm, number.coefficient);
    Wide& bits = number.coefficient.bits;
    bits *= kPowersOfTen[padding];
    number.exponent -= padding;
    bits = is_upward != number.is_negative ? bits + 1 : bits - 1;
    if (bits == kPowersOfTen[precision]) {
        bits = kPowersOfTen[precision - 1];
        ++number.exponent;
    } else if (bits < kPowersOfTen[precision - 1]) {
        bits = kPowersOfTen[precision] - 1;
        --number.exponent;
    }
    return apply_rules(calculation, number, number);
}

bool move_digits(Calculation& calculation, Number& number, const Number& distance, bool wraps) {
    const int64_t precision = calculation.rules.precision;
    if (!fits_short_precision(calculation, number) || distance.exponent != 0 || distance.coefficient.big ||
        distance.coefficient.bits > static_cast<Wide>(precision)) {
        return false;
    }
    const auto count = static_cast<int64_t>(distance.coefficient.bits);
    // Moving right is moving left by the rest of the precision, and keeping the other part.
    const int64_t leftward = distance.is_negative ? precision - count : count;
    const Quotient parts = quotient(calculation.vm, number.coefficient, {kPowersOfTen[precision - leftward]});
    number.coefficient.bits = (wraps || distance.is_negative ? parts.whole.bits : 0) +
                              (wraps || !distance.is_negative ? parts.rest.bits * kPowersOfTen[leftward] : 0);
    return true;
}

// The digits of a one-word number that has only zeros and ones, as bits.
std::optional<uint64_t> digits_as_bits(const Number& number) {
    if (number.is_negative || number.exponent != 0 || !number.coefficient.is_one_word()) return {};
    uint64_t bits = 0;
    int place = 0;
    for (auto rest = static_cast<uint64_t>(number.coefficient.bits); rest != 0; rest /= 10, ++place) {
        if (rest % 10 > 1) return {};
        bits |= rest % 10 << place;
    }
    return bits;
}

template <class Combine>
bool combine_digits(const Calculation& calculation, Number& number, const Number& other, Combine combine) {
    const std::optional<uint64_t> left = digits_as_bits(number);
    const std::optional<uint64_t> right = digits_as_bits(other);
    if (!left || !right || calculation.rules.precision > kShortDigits) return false;
    number.coefficient.bits = 0;
    uint64_t bits = combine(*left, *right) & ((uint64_t{1} << calculation.rules.precision) - 1);
    for (; bits != 0; bits &= bits - 1) number.coefficient.bits += kPowersOfTen[std::countr_zero(bits)];
    return true;
}

bool is_below_normal(Vm& vm, const Settings& settings, const Number& number) {
    return adjusted_exponent(vm, number) < settings.rules.least_exponent;
}

}  // namespace

bool order_totally(Calculation& calculation, Number& number, const Number& other) {
    int side = number.is_negative != other.is_negative
                   ? 1
                   : compare(calculation.vm, magnitude_of(number), magnitude_of(other));
    if (side == 0 && number.exponent != other.exponent) side = number.exponent > other.exponent ? 1 : -1;
    number = {side != 0 ? kUnit : Coefficient{}, 0, side != 0 && (side < 0) != number.is_negative};
    return true;
}

bool order_magnitudes_totally(Calculation& calculation, Number& number, const Number& other) {
    number.is_negative = false;
    return order_totally(calculation, number, magnitude_of(other));
}

bool greater_magnitude(Calculation& calculation, Number& number, const Number& other) {
    return choose_by_magnitude(calculation, number, other, 1);
}

bool lesser_magnitude(Calculation& calculation, Number& number, const Number& other) {
    return choose_by_magnitude(calculation, number, other, -1);
}

// It declines unless each step is exact.
bool nearest_remainder(Calculation& calculation, Number& number, const Number& other) {
    Vm& vm = calculation.vm;
    Number whole = number;
    if (!divide_whole(calculation, whole, other) || !remainder(calculation, number, other)) return false;
    const Number doubled{sum(vm, number.coefficient, number.coefficient), number.exponent};
    const int side = compare(vm, doubled, magnitude_of(other));
    if (side > 0 || (side == 0 && is_odd(whole.coefficient))) {
        if (count_digits(vm, sum(vm, whole.coefficient, kUnit)) > calculation.rules.precision) return false;
        if (!subtract(calculation, number, {other.coefficient, other.exponent, number.is_negative})) return false;
    }
    return calculation.conditions == 0;
}

bool next_toward(Calculation& calculation, Number& number, const Number& other) {
    const int side = compare(calculation.vm, number, other);
    return side == 0 ? copy_sign(calculation, number, other) : step(calculation, number, side < 0);
}

bool next_above(Calculation& calculation, Number& number, const Number& /*other*/) {
    return step(calculation, number, true);
}

bool next_below(Calculation& calculation, Number& number, const Number& /*other*/) {
    return step(calculation, number, false);
}

bool shift_digits(Calculation& calculation, Number& number, const Number& other) {
    return move_digits(calculation, number, other, false);
}

bool rotate_digits(Calculation& calculation, Number& number, const Number& other) {
    return move_digits(calculation, number, other, true);
}

bool digits_and(Calculation& calculation, Number& number, const Number& other) {
    return combine_digits(calculation, number, other, std::bit_and());
}

bool digits_or(Calculation& calculation, Number& number, const Number& other) {
    return combine_digits(calculation, number, other, std::bit_or());
}

bool digits_xor(Calculation& calculation, Number& number, const Number& other) {
    return combine_digits(calculation, number, other, std::bit_xor());
}

bool invert_digits(Calculation& calculation, Number& number, const Number& /*other*/) {
    return combine_digits(calculation, number, {}, [](uint64_t bits, uint64_t /*zero*/) { return ~bits; });
}

bool multiply_and_add(Calculation& calculation, Number& number, const Number& factor, const Number& addend) {
    number = {product(calculation.vm, number.coefficient, factor.coefficient), number.exponent + factor.exponent,
              number.is_negative != factor.is_negative};
    return std::abs(number.exponent) <= calculation.rules.greatest_exponent && add(calculation, number, addend);
}

bool leading_exponent(Calculation& calculation, Number& number, const Number& other) {
    if (number.coefficient.is_zero()) return false;
    const int64_t exponent = adjusted_exponent(calculation.vm, number);
    number = {{static_cast<Wide>(std::abs(exponent))}, 0, exponent < 0};
    return apply_rules(calculation, number, other);
}

bool copy_number(Calculation& /*calculation*/, Number& /*number*/, const Number& /*other*/) { return true; }

bool copy_magnitude(Calculation& calculation, Number& number, const Number& /*other*/) {
    return copy_sign(calculation, number, {});
}

bool copy_negated(Calculation& calculation, Number& number, const Number& /*other*/) {
    return copy_sign(calculation, number, {.is_negative = !number.is_negative});
}

Result<Value> is_zero(Vm& /*vm*/, const Settings& /*settings*/, const Number& number, const Number& /*other*/) {
    return Value::boolean(number.coefficient.is_zero());
}

Result<Value> is_signed(Vm& /*vm*/, const Settings& /*settings*/, const Number& number, const Number& /*other*/) {
    return Value::boolean(number.is_negative);
}

Result<Value> is_normal(Vm& vm, const Settings& settings, const Number& number, const Number& /*other*/) {
    return Value::boolean(!number.coefficient.is_zero() && !is_below_normal(vm, settings, number));
}

Result<Value> is_subnormal(Vm& vm, const Settings& settings, const Number& number, const Number& /*other*/) {
    return Value::boolean(!number.coefficient.is_zero() && is_below_normal(vm, settings, number));
}

Result<Value> has_same_exponent(Vm& /*vm*/, const Settings& /*settings*/, const Number& number, const Number& other) {
    return Value::boolean(number.exponent == other.exponent);
}

Result<Value> name_class(Vm& vm, const Settings& settings, const Number& number, const Number& /*other*/) {
    if (number.coefficient.is_zero() || is_below_normal(vm, settings, number)) return Value();
    return Value(number.is_negative ? &vm.name("-Normal") : &vm.name("+Normal"));
}

Result<Value> spell_scientific(Vm& vm, const Settings& settings, const Number& number, const Number& /*other*/) {
    return Value(TRY(to_scientific(vm, *make_decimal(vm, number), settings.has_capitals)));
}

// The two notations differ only where an exponent is written.
Result<Value> spell_engineering(Vm& vm, const Settings& settings, const Number& number, const Number& other) {
    constexpr int64_t kLeastPlainExponent = -6;
    if (number.exponent > 0 || adjusted_exponent(vm, number) < kLeastPlainExponent) return Value();
    return spell_scientific(vm, settings, number, other);
}

}  // namespace fathom::decimal
