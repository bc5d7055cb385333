// Making and comparing ints, and the four operations with signs.
#include <utility>

#include "runtime/numbers/integers.h"
#include "runtime/numbers/magnitude.h"
#include "runtime/protocols/protocols.h"

namespace fathom {

Integer IntegerBuilder::finish_short(size_t size, bool is_negative) const {
    return from_limbs(vm_, {data(), size}, is_negative);
}

Integer IntegerBuilder::from_limbs(Vm& vm, Limbs limbs, bool is_negative) {
    limbs = without_leading_zeros(limbs);
    if (limbs.size() <= 1) {
        const __int128 magnitude = limbs.empty() ? 0 : limbs[0];
        return integers::from(vm, is_negative ? -magnitude : magnitude);
    }
    const IntegerBuilder result(vm, limbs.size());
    LimbArithmetic(vm).copy(result.data(), limbs);
    return result.seal(limbs.size(), is_negative);
}

Value make_big_int(Vm& vm, __int128 number) {
    if (number >= Value::kSmallestSmallInt && number <= Value::kLargestSmallInt) {
        return Value::small_int(static_cast<int64_t>(number));
    }
    const auto bits = static_cast<unsigned __int128>(number);
    const unsigned __int128 magnitude = number < 0 ? -bits : bits;
    auto* big = vm.make<BigInt>(2 * sizeof(Limb));
    big->limbs()[0] = static_cast<Limb>(magnitude);
    big->limbs()[1] = static_cast<Limb>(magnitude >> kLimbBits);
    const int64_t size = big->limbs()[1] != 0 ? 2 : 1;
    big->signed_size = number < 0 ? -size : size;
    return big;
}

Integer exact_int(Vm& vm, Value value) {
    if (is_exact_int(value)) return {value};
    if (value.is_bool()) return value.as_bool() ? integers::kOne : integers::kZero;
    const BigInt& big = value.as<BigInt>();
    if (big.size() > 1) return IntegerBuilder::from_limbs(vm, {big.limbs(), big.size()}, big.is_negative());
    return big.size() == 0 ? integers::kZero : integers::from(vm, __int128{big.limbs()[0]} * big.signed_size);
}

int sign_of(Integer number) {
    if (integers::is_negative(number)) return -1;
    return integers::is_zero(number) ? 0 : 1;
}

int compare_integers(Integer left, Integer right) {
    const Magnitude first(left);
    const Magnitude second(right);
    if (first.is_negative() != second.is_negative()) return first.is_negative() ? -1 : 1;
    return first.is_negative() ? compare_limbs(second.limbs(), first.limbs())
                               : compare_limbs(first.limbs(), second.limbs());
}

int64_t hash_integer(Integer number) {
    const Magnitude magnitude(number);
    const auto residue = static_cast<int64_t>(
        magnitude.size() <= 1 ? magnitude[0] % kHashModulus
                              : mpn_mod_1(magnitude.limbs().data(), gmp_size(magnitude.size()), kHashModulus));
    if (!magnitude.is_negative()) return residue;
    return residue == 1 ? -2 : -residue;
}

namespace integers {
namespace {

Integer add_signed(Vm& vm, Integer left, Integer right, bool negates_right) {
    const Magnitude first(left);
    const Magnitude second(right);
    const bool second_is_negative = second.is_negative() != negates_right;
    const bool signs_agree = first.is_negative() == second_is_negative;
    Limbs larger = first.limbs();
    Limbs smaller = second.limbs();
    const bool swaps = signs_agree ? larger.size() < smaller.size() : compare_limbs(larger, smaller) < 0;
    if (swaps) std::swap(larger, smaller);

    const IntegerBuilder result(vm, larger.size() + 1);
    const LimbArithmetic arithmetic(vm);
    result[larger.size()] = signs_agree ? arithmetic.add(result.data(), larger, smaller)
                                        : arithmetic.subtract(result.data(), larger, smaller);
    return result.finish(swaps ? second_is_negative : first.is_negative());
}

// Rounds toward zero.
Division divide_truncating(Vm& vm, Integer dividend, Integer divisor) {
    const Magnitude top(dividend);
    const Magnitude bottom(divisor);
    if (top.size() < bottom.size()) return {kZero, dividend};
    const IntegerBuilder quotient(vm, top.size() - bottom.size() + 1);
    const IntegerBuilder remainder(vm, bottom.size());
    LimbArithmetic(vm).divide(quotient.data(), remainder.data(), top.limbs(), bottom.limbs());
    return {quotient.finish(top.is_negative() != bottom.is_negative()), remainder.finish(top.is_negative())};
}

bool needs_flooring(Integer remainder, Integer divisor) {
    return !is_zero(remainder) && is_negative(remainder) != is_negative(divisor);
}

bool are_small(Integer left, Integer right) { return left.value.is_small_int() && right.value.is_small_int(); }

}  // namespace

bool to_int64(Integer number, int64_t& result) {
    const Magnitude magnitude(number);
    const Limb largest = Limb{INT64_MAX} + (magnitude.is_negative() ? 1 : 0);
    if (magnitude.size() > 1 || magnitude[0] > largest) return false;
    result = static_cast<int64_t>(magnitude.is_negative() ? 0 - magnitude[0] : magnitude[0]);
    return true;
}

int compare(Vm& vm, Integer left, Integer right) {
    vm.poll_bytes(std::min(Magnitude(left).size(), Magnitude(right).size()) * sizeof(Limb));
    return compare_integers(left, right);
}

Integer negate(Vm& vm, Integer number) {
    if (number.value.is_small_int()) return {make_int(vm, -number.value.as_small_int())};
    const Magnitude magnitude(number);
    return IntegerBuilder::from_limbs(vm, magnitude.limbs(), !magnitude.is_negative());
}

Integer add(Vm& vm, Integer left, Integer right) {
    if (are_small(left, right)) return {make_int(vm, left.value.as_small_int() + right.value.as_small_int())};
    return add_signed(vm, left, right, false);
}

Integer subtract(Vm& vm, Integer left, Integer right) {
    if (are_small(left, right)) return {make_int(vm, left.value.as_small_int() - right.value.as_small_int())};
    return add_signed(vm, left, right, true);
}

Integer multiply(Vm& vm, Integer left, Integer right) {
    if (are_small(left, right)) return from(vm, __int128{left.value.as_small_int()} * right.value.as_small_int());
    if (is_zero(left) || is_zero(right)) return kZero;
    if (left.value == kOne.value) return right;
    if (right.value == kOne.value) return left;
    const Magnitude first(left);
    const Magnitude second(right);
    const IntegerBuilder product(vm, first.size() + second.size());
    LimbArithmetic(vm).multiply(product.data(), first.limbs(), second.limbs());
    return product.finish(first.is_negative() != second.is_negative());
}

Division divide(Vm& vm, Integer dividend, Integer divisor) {
    if (divisor.value == kOne.value) return {dividend, kZero};
    const Division truncated = divide_truncating(vm, dividend, divisor);
    if (!needs_flooring(truncated.remainder, divisor)) return truncated;
    return {subtract(vm, truncated.quotient, kOne), add(vm, truncated.remainder, divisor)};
}

Integer modulo(Vm& vm, Integer dividend, Integer divisor) {
    const Magnitude top(dividend);
    const Magnitude bottom(divisor);
    Integer remainder;
    if (bottom.size() == 1) {
        const __int128 rest = LimbArithmetic(vm).remainder(top.limbs(), bottom[0]);
        remainder = from(vm, top.is_negative() ? -rest : rest);
    } else {
        remainder = divide_truncating(vm, dividend, divisor).remainder;
    }
    return needs_flooring(remainder, divisor) ? add(vm, remainder, divisor) : remainder;
}

Integer round_to_multiple(Vm& vm, Integer number, Integer unit) {
    const auto [quotient, remainder] = divide(vm, number, unit);
    const Integer below = subtract(vm, number, remainder);
    const int from_middle = compare(vm, add(vm, remainder, remainder), unit);
    return from_middle > 0 || (from_middle == 0 && is_odd(quotient)) ? add(vm, below, unit) : below;
}

}  // namespace integers
}  // namespace fathom
