// Rounding, and the operations. Each finds an exact result, or enough digits of it, and rounds once.
#include "modules/decimal/arithmetic.h"

#include <algorithm>

#include "runtime/numbers/integers.h"

namespace fathom::decimal {
namespace {

// What is dropped, against half a unit of the last digit that is kept.
enum class Dropped : uint8_t { Nothing, LessThanHalf, Half, MoreThanHalf };

bool rounds_away(Vm& vm, const Number& kept, Dropped dropped, Rounding rounding) {
    switch (rounding) {
        case Rounding::Up: return true;
        case Rounding::Down: return false;
        case Rounding::Ceiling: return !kept.is_negative;
        case Rounding::Floor: return kept.is_negative;
        case Rounding::HalfUp: return dropped >= Dropped::Half;
        case Rounding::HalfDown: return dropped > Dropped::Half;
        case Rounding::HalfEven: return dropped == Dropped::Half ? is_odd(kept.coefficient) : dropped > Dropped::Half;
        case Rounding::ZeroOrFiveUp: return quotient(vm, kept.coefficient, {5}).rest.is_zero();
    }
    return false;
}

// For a number that is not zero.
Conditions drop_digits(Vm& vm, Number& number, int64_t count, Rounding rounding, bool has_more) {
    Dropped dropped = Dropped::LessThanHalf;
    if (count >= kShortDigits && count > count_digits(vm, number.coefficient)) {
        number.coefficient = {};
    } else {
        const Coefficient unit = power_of_ten(vm, count);
        const auto [whole, rest] = quotient(vm, number.coefficient, unit);
        number.coefficient = whole;
        const int side = compare(vm, sum(vm, rest, rest), unit);
        if (side >= 0) dropped = side > 0 || has_more ? Dropped::MoreThanHalf : Dropped::Half;
        if (rest.is_zero() && !has_more) dropped = Dropped::Nothing;
    }
    number.exponent += count;
    if (dropped == Dropped::Nothing) return kRounded;
    if (rounds_away(vm, number, dropped, rounding)) number.coefficient = sum(vm, number.coefficient, kUnit);
    return kRounded | kInexact;
}

bool fits_memory(const Vm& vm, int64_t digits) {
    return digits <= 0 || static_cast<size_t>(digits / 2) < vm.limits().memory;
}

bool is_ordinary(const Rules& rules, const Number& number, int64_t digits) {
    const int64_t adjusted = number.exponent + digits - 1;
    return adjusted >= rules.least_exponent && adjusted <= rules.greatest_exponent &&
           (!rules.clamps || number.exponent + rules.precision - 1 <= rules.greatest_exponent);
}

[[gnu::always_inline]] inline bool finish(Calculation& calculation, Number& number, bool has_more = false) {
    const Rules& rules = calculation.rules;
    const int64_t digits = count_digits(calculation.vm, number.coefficient);
    if (!is_ordinary(rules, number, digits)) return false;
    if (digits <= rules.precision) return true;
    calculation.conditions |= shorten(calculation.vm, number, rules.precision, rules.rounding, has_more);
    return is_ordinary(rules, number, rules.precision);
}

int compare_magnitudes(Vm& vm, const Number& left, const Number& right) {
    const int64_t gap = left.exponent - right.exponent;
    if (gap == 0) return compare(vm, left.coefficient, right.coefficient);
    const int64_t lead = adjusted_exponent(vm, left) - adjusted_exponent(vm, right);
    if (lead != 0) return lead > 0 ? 1 : -1;
    return gap > 0 ? compare(vm, scaled(vm, left.coefficient, gap), right.coefficient)
                   : compare(vm, left.coefficient, scaled(vm, right.coefficient, -gap));
}

[[gnu::always_inline]] inline bool add_aligned(Calculation& calculation, Number& number, const Coefficient& other,
                                               bool is_other_negative) {
    Vm& vm = calculation.vm;
    if (number.is_negative == is_other_negative) {
        number.coefficient = sum(vm, number.coefficient, other);
    } else if (const int side = compare(vm, number.coefficient, other); side >= 0) {
        number.coefficient = difference(vm, number.coefficient, other);
        if (side == 0) number.is_negative = calculation.rules.rounding == Rounding::Floor;
    } else {
        number.coefficient = difference(vm, other, number.coefficient);
        number.is_negative = is_other_negative;
    }
    return finish(calculation, number);
}

// An addend that lies wholly below the digits that rounding looks at only has to be there. So it moves up, and a sum
// never costs more than the precision asks.
bool add_distant(Calculation& calculation, Number& number, Number low) {
    Vm& vm = calculation.vm;
    if (number.exponent < low.exponent) std::swap(number, low);
    if (!number.coefficient.is_zero()) {
        const int64_t floor =
            std::min(number.exponent, adjusted_exponent(vm, number) - calculation.rules.precision - 1) - 1;
        if (adjusted_exponent(vm, low) < floor) {
            low.exponent = floor;
            if (!low.coefficient.is_zero()) low.coefficient = kUnit;
        }
        if (!fits_memory(vm, number.exponent - low.exponent)) return false;
    }
    rescale(vm, number, low.exponent, Rounding::Down);
    return add_aligned(calculation, number, low.coefficient, low.is_negative);
}

bool add_signed(Calculation& calculation, Number& number, const Number& other, bool is_other_negative) {
    Vm& vm = calculation.vm;
    const int64_t gap = number.exponent - other.exponent;
    if (std::abs(gap) > kShortDigits) {
        return add_distant(calculation, number, {other.coefficient, other.exponent, is_other_negative});
    }
    if (gap < 0) return add_aligned(calculation, number, scaled(vm, other.coefficient, -gap), is_other_negative);
    if (gap > 0) number.coefficient = scaled(vm, number.coefficient, gap);
    number.exponent = other.exponent;
    return add_aligned(calculation, number, other.coefficient, is_other_negative);
}

// The whole quotient, and the remainder at the lesser exponent.
bool divide_exactly(Calculation& calculation, const Number& number, const Number& other, Quotient& result) {
    Vm& vm = calculation.vm;
    const int64_t gap = number.exponent - other.exponent;
    const int64_t lead = adjusted_exponent(vm, number) - adjusted_exponent(vm, other);
    if (other.coefficient.is_zero() || lead > calculation.rules.precision || !fits_memory(vm, gap)) return false;
    if (gap >= 0) {
        result = scaled_quotient(vm, number.coefficient, gap, other.coefficient);
    } else if (lead < 0) {
        result = {{}, number.coefficient};
    } else {
        result = quotient(vm, number.coefficient, scaled(vm, other.coefficient, -gap));
    }
    return count_digits(vm, result.whole) <= calculation.rules.precision;
}

// False unless the number is whole, and below 10**18 in size.
bool to_small_integer(Vm& vm, Number number, int64_t& result) {
    if (adjusted_exponent(vm, number) >= 18 || (rescale(vm, number, 0, Rounding::Down) & kInexact) != 0) return false;
    result = static_cast<int64_t>(number.coefficient.bits) * (number.is_negative ? -1 : 1);
    return true;
}

bool choose(Calculation& calculation, Number& number, const Number& other, int side) {
    if (side < 0) number = other;
    return side != 0 && finish(calculation, number);
}

}  // namespace

int compare(Vm& vm, const Number& left, const Number& right) {
    const auto sign_of = [](const Number& number) {
        return number.coefficient.is_zero() ? 0 : number.is_negative ? -1 : 1;
    };
    const int sign = sign_of(left);
    if (sign != sign_of(right) || sign == 0) return sign - sign_of(right);
    return sign * compare_magnitudes(vm, left, right);
}

Conditions rescale(Vm& vm, Number& number, int64_t exponent, Rounding rounding) {
    const int64_t excess = exponent - number.exponent;
    if (excess > 0 && !number.coefficient.is_zero()) return drop_digits(vm, number, excess, rounding, false);
    number.coefficient = scaled(vm, number.coefficient, -excess);
    number.exponent = exponent;
    return 0;
}

Conditions shorten(Vm& vm, Number& number, int64_t digits, Rounding rounding, bool has_more) {
    const int64_t excess = count_digits(vm, number.coefficient) - digits;
    if (excess <= 0) return 0;
    const Conditions conditions = drop_digits(vm, number, excess, rounding, has_more);
    if (count_digits(vm, number.coefficient) > digits)
        drop_digits(vm, number, 1, Rounding::Down, false);  // 999 became 1000
    return conditions;
}

bool add(Calculation& calculation, Number& number, const Number& other) {
    return add_signed(calculation, number, other, other.is_negative);
}

bool subtract(Calculation& calculation, Number& number, const Number& other) {
    return add_signed(calculation, number, other, !other.is_negative);
}

bool multiply(Calculation& calculation, Number& number, const Number& other) {
    Vm& vm = calculation.vm;
    number.exponent += other.exponent;
    number.is_negative = number.is_negative != other.is_negative;
    const int64_t precision = calculation.rules.precision;
    if (!number.coefficient.big && !other.coefficient.big && precision + 2 <= kShortDigits) {
        // Of a long product, only the digits that rounding looks at are kept, which are short.
        const int64_t digits = count_digits(vm, number.coefficient) + count_digits(vm, other.coefficient);
        if (const int64_t excess = digits - kShortDigits;
            excess > 0 && number.coefficient.bits != 0 && other.coefficient.bits != 0) {
            const Quotient parts =
                quotient_of_product(number.coefficient.bits, other.coefficient.bits, kPowersOfTen[excess]);
            number.coefficient.bits = parts.whole.bits;
            number.exponent += excess;
            return finish(calculation, number, !parts.rest.is_zero());
        }
    }
    number.coefficient = product(vm, number.coefficient, other.coefficient);
    return finish(calculation, number);
}

bool divide(Calculation& calculation, Number& number, const Number& other) {
    Vm& vm = calculation.vm;
    if (other.coefficient.is_zero()) return false;
    number.exponent -= other.exponent;
    number.is_negative = number.is_negative != other.is_negative;
    if (number.coefficient.is_zero()) return finish(calculation, number);

    // So many zeros give a digit more than the precision. A quotient that ends at all does so within `enough`.
    const int64_t divisor_digits = count_digits(vm, other.coefficient);
    const int64_t needed =
        std::max<int64_t>(0, calculation.rules.precision + 1 + divisor_digits - count_digits(vm, number.coefficient));
    const int64_t enough = divisor_digits * 4;
    int64_t zeros = needed > 2 * enough + kShortDigits ? enough : needed;
    Quotient result = scaled_quotient(vm, number.coefficient, zeros, other.coefficient);
    if (zeros != needed && !result.rest.is_zero()) {
        if (!fits_memory(vm, needed)) return false;
        zeros = needed;
        result = scaled_quotient(vm, number.coefficient, zeros, other.coefficient);
    }
    number.coefficient = result.whole;
    number.exponent -= zeros;
    if (result.rest.is_zero()) number.exponent += remove_zeros(vm, number.coefficient, zeros);
    return finish(calculation, number, !result.rest.is_zero());
}

bool divide_whole(Calculation& calculation, Number& number, const Number& other) {
    Quotient result;
    if (!divide_exactly(calculation, number, other, result)) return false;
    number = {result.whole, 0, number.is_negative != other.is_negative};
    return finish(calculation, number);
}

bool remainder(Calculation& calculation, Number& number, const Number& other) {
    Quotient result;
    if (!divide_exactly(calculation, number, other, result)) return false;
    number = {result.rest, std::min(number.exponent, other.exponent), number.is_negative};
    return finish(calculation, number);
}

// For a whole exponent. As in CPython, the squarings keep only a few extra digits, so the last digit is not always
// the correctly rounded one.
bool power(Calculation& calculation, Number& number, const Number& other) {
    Vm& vm = calculation.vm;
    int64_t times = 0;
    if (!to_small_integer(vm, other, times)) return false;
    if (number.coefficient.is_zero()) {
        number = {{}, 0, number.is_negative && times % 2 != 0};
        return times > 0;
    }
    if (times == 0) {
        number = {kUnit};
        return true;
    }
    const bool is_unit = compare_magnitudes(vm, number, {kUnit}) == 0;
    if (is_unit && number.exponent != 0) return false;

    Calculation work{vm, calculation.rules};
    work.rules.precision += adjusted_exponent(vm, other) + (times < 0 ? 4 : 3);
    work.rules.rounding = Rounding::HalfEven;
    work.rules.clamps = false;
    if (times < 0) {
        const Number divisor = number;
        number = {kUnit};
        if (!divide(work, number, divisor)) return false;
    }
    const Number base = number;
    const auto count = static_cast<uint64_t>(times < 0 ? -times : times);
    for (uint64_t bit = std::bit_floor(count) / 2; bit != 0; bit /= 2) {
        if (!multiply(work, number, Number(number)) || ((count & bit) != 0 && !multiply(work, number, base)))
            return false;
    }
    calculation.conditions |= work.conditions;
    return finish(calculation, number);
}

bool quantize(Calculation& calculation, Number& number, const Number& other) {
    Vm& vm = calculation.vm;
    const Rules& rules = calculation.rules;
    const int64_t zeros = number.exponent - other.exponent;
    if (zeros > rules.precision || !fits_memory(vm, zeros)) return false;
    calculation.conditions |= rescale(vm, number, other.exponent, rules.rounding);
    const int64_t digits = count_digits(vm, number.coefficient);
    return digits <= rules.precision && is_ordinary(rules, number, digits);
}

bool scale(Calculation& calculation, Number& number, const Number& other) {
    int64_t count = 0;
    if (other.exponent != 0 || !to_small_integer(calculation.vm, other, count)) return false;
    number.exponent += count;
    return std::abs(count) <= calculation.rules.greatest_exponent && finish(calculation, number);
}

bool order(Calculation& calculation, Number& number, const Number& other) {
    const int side = compare(calculation.vm, number, other);
    number = {side != 0 ? kUnit : Coefficient{}, 0, side < 0};
    return true;
}

bool maximum(Calculation& calculation, Number& number, const Number& other) {
    return choose(calculation, number, other, compare(calculation.vm, number, other));
}

bool minimum(Calculation& calculation, Number& number, const Number& other) {
    return choose(calculation, number, other, -compare(calculation.vm, number, other));
}

bool copy_sign(Calculation& /*calculation*/, Number& number, const Number& other) {
    number.is_negative = other.is_negative;
    return true;
}

bool apply_rules(Calculation& calculation, Number& number, const Number& /*other*/) {
    return finish(calculation, number);
}

bool plus(Calculation& calculation, Number& number, const Number& other) {
    if (number.coefficient.is_zero() && calculation.rules.rounding != Rounding::Floor) number.is_negative = false;
    return apply_rules(calculation, number, other);
}

bool minus(Calculation& calculation, Number& number, const Number& other) {
    number.is_negative = !number.is_negative;
    return plus(calculation, number, other);
}

bool absolute(Calculation& calculation, Number& number, const Number& other) {
    number.is_negative = false;
    return apply_rules(calculation, number, other);
}

bool normalize(Calculation& calculation, Number& number, const Number& other) {
    if (!apply_rules(calculation, number, other)) return false;
    number.exponent = number.coefficient.is_zero()
                          ? 0
                          : number.exponent + remove_zeros(calculation.vm, number.coefficient, INT64_MAX);
    return apply_rules(calculation, number, other);
}

bool square_root(Calculation& calculation, Number& number, const Number& /*other*/) {
    Vm& vm = calculation.vm;
    if (number.is_negative) return false;
    const auto root_of = [&](const Coefficient& square) {
        return coefficient_of(vm, integers::square_root(vm, as_integer(vm, square)));
    };
    const Coefficient square = scaled(vm, number.coefficient, number.exponent & 1);
    number = {root_of(square), number.exponent >> 1};
    // Appending pairs of zeros never makes a perfect square of what was not one.
    const bool is_exact = compare(vm, product(vm, number.coefficient, number.coefficient), square) == 0;
    const int64_t missing = calculation.rules.precision + 1 - count_digits(vm, number.coefficient);
    if (!is_exact && missing > 0) {
        if (!fits_memory(vm, 2 * missing)) return false;
        number = {root_of(scaled(vm, square, 2 * missing)), number.exponent - missing};
    }
    calculation.rules.rounding = Rounding::HalfEven;
    return finish(calculation, number, !is_exact);
}

bool round_to_whole(Calculation& calculation, Number& number, const Number& /*other*/) {
    if (number.exponent < 0) calculation.conditions |= rescale(calculation.vm, number, 0, calculation.rules.rounding);
    return true;
}

bool round_to_whole_quietly(Calculation& calculation, Number& number, const Number& other) {
    round_to_whole(calculation, number, other);
    calculation.conditions = 0;
    return true;
}

}  // namespace fathom::decimal
