// Greatest common divisors and modular inverses.
//
// Numbers that are too large for one call into GMP are reduced by the "half GCD" method: the first steps of Euclid's
// algorithm depend only on the leading bits, so they are found recursively from those, and applied all at once as a
// matrix. Any matrix with determinant 1 or -1 keeps the divisor, so a step guessed wrongly costs only time.
#include <bit>
#include <utility>

#include "runtime/numbers/gmp_integer.h"
#include "runtime/numbers/integers.h"

namespace fathom::integers {
namespace {

constexpr size_t kLargestForGmp = 3000;  // limbs
constexpr size_t kProductsPerDivisor = 16;
// Leading parts shorter than this are not worth a matrix of their own.
constexpr size_t kFewestLeadingBits = 32;
constexpr size_t kSmallIntBits = 62;

uint64_t word_divisor(uint64_t left, uint64_t right) {
    if (left < right) std::swap(left, right);
    if (right == 0) return left;
    // Subtraction is slow to close a wide gap.
    if (left >> 8 > right) left %= right;
    if (left == 0) return right;
    const int twos = std::countr_zero(left | right);
    // Odd numbers without their last bit, so that the difference has a sign, and no branch is needed.
    auto first = static_cast<int64_t>(left >> std::countr_zero(left) >> 1);
    auto second = static_cast<int64_t>(right >> std::countr_zero(right) >> 1);
    while (const int64_t difference = first - second) {
        second += difference & difference >> 63;
        first = std::abs(difference) >> 1 >> std::countr_zero(static_cast<uint64_t>(difference));
    }
    return (2 * static_cast<uint64_t>(first) + 1) << twos;
}

// A number that equals `first * A + second * B`, where A and B are the numbers that a reduction started from.
struct Combination {
    Integer number;
    Integer first;
    Integer second;
};

struct Reduction {
    Combination larger;
    Combination smaller;
};

Reduction start_reduction(Integer larger, Integer smaller) { return {{larger, kOne, kZero}, {smaller, kZero, kOne}}; }

// For a caller that needs no factors. They stay zero, and cost nothing.
Reduction start_untracked(Integer larger, Integer smaller) { return {{larger, kZero, kZero}, {smaller, kZero, kZero}}; }

// The magnitude of `larger_factor * larger + smaller_factor * smaller`.
Combination combine(Vm& vm, const Reduction& pair, Integer larger_factor, Integer smaller_factor) {
    const auto mix = [&](Integer Combination::*part) {
        return add(vm, multiply(vm, larger_factor, pair.larger.*part),
                   multiply(vm, smaller_factor, pair.smaller.*part));
    };
    const Combination sum{mix(&Combination::number), mix(&Combination::first), mix(&Combination::second)};
    if (!is_negative(sum.number)) return sum;
    return {negate(vm, sum.number), negate(vm, sum.first), negate(vm, sum.second)};
}

void take_euclid_step(Vm& vm, Reduction& pair) {
    vm.poll();
    const Integer quotient = divide(vm, pair.larger.number, pair.smaller.number).quotient;
    pair = {pair.smaller, combine(vm, pair, kOne, negate(vm, quotient))};
}

Reduction halve_small(int64_t larger, int64_t smaller) {
    int64_t rows[2][3] = {{larger, 1, 0}, {smaller, 0, 1}};
    const int64_t target = int64_t{1} << (std::bit_width(static_cast<uint64_t>(larger)) / 2 + 1);
    while (rows[1][0] >= target) {
        const int64_t quotient = rows[0][0] / rows[1][0];
        for (int column = 0; column < 3; ++column) rows[0][column] -= quotient * rows[1][column];
        std::swap(rows[0], rows[1]);
    }
    const auto combination = [](const int64_t* row) {
        return Combination{{Value::small_int(row[0])}, {Value::small_int(row[1])}, {Value::small_int(row[2])}};
    };
    return {combination(rows[0]), combination(rows[1])};
}

// Goes on until the smaller number has about half the bits that the larger has now.
void halve(Vm& vm, Reduction& pair) {
    vm.guard_stack();
    const size_t half = bit_length(pair.larger.number) / 2;
    while (bit_length(pair.smaller.number) > half) {
        const size_t size = bit_length(pair.larger.number);
        const size_t leading = std::min(2 * (size - half), half);
        if (leading >= kFewestLeadingBits && bit_length(pair.smaller.number) > size - leading / 2) {
            Reduction steps = start_reduction(shift_right(vm, pair.larger.number, size - leading),
                                              shift_right(vm, pair.smaller.number, size - leading));
            if (leading <= kSmallIntBits) {
                steps =
                    halve_small(steps.larger.number.value.as_small_int(), steps.smaller.number.value.as_small_int());
            } else {
                halve(vm, steps);
            }
            Reduction next{combine(vm, pair, steps.larger.first, steps.larger.second),
                           combine(vm, pair, steps.smaller.first, steps.smaller.second)};
            if (compare(vm, next.larger.number, next.smaller.number) < 0) std::swap(next.larger, next.smaller);
            if (compare(vm, next.smaller.number, pair.smaller.number) < 0) pair = next;
        }
        if (bit_length(pair.smaller.number) > half) take_euclid_step(vm, pair);
    }
}

// Leaves the divisor in `larger`, or else two numbers that have at most `limbs` limbs.
void reduce(Vm& vm, Reduction& pair, size_t limbs) {
    while (!is_zero(pair.smaller.number) && Magnitude(pair.larger.number).size() > limbs) {
        halve(vm, pair);
        if (!is_zero(pair.smaller.number)) take_euclid_step(vm, pair);
    }
}

}  // namespace

Integer greatest_common_divisor(Vm& vm, Integer left, Integer right) {
    if (left.value.is_small_int() && right.value.is_small_int()) {
        return {make_unsigned_int(
            vm, word_divisor(magnitude_of(left.value.as_small_int()), magnitude_of(right.value.as_small_int())))};
    }
    if (compare_limbs(Magnitude(left).limbs(), Magnitude(right).limbs()) < 0) std::swap(left, right);
    if (is_zero(right)) return absolute(vm, left);
    const Magnitude larger(left);
    const Magnitude smaller(right);
    if (smaller.size() == 1) {
        const Limb rest = larger.size() == 1 ? larger[0] : LimbArithmetic(vm).remainder(larger.limbs(), smaller[0]);
        return {make_unsigned_int(vm, word_divisor(rest, smaller[0]))};
    }
    if (larger.size() <= kLargestForGmp) {
        LimbArithmetic(vm).prepare_call(larger.size(), smaller.size(), kProductsPerDivisor);
        return compute_with_gmp(vm, smaller.size(),
                                [&](mpz_ptr result) { mpz_gcd(result, GmpOperand(left), GmpOperand(right)); });
    }
    vm.guard_stack();
    Reduction pair = start_untracked(absolute(vm, left), absolute(vm, right));
    reduce(vm, pair, kLargestForGmp);
    return greatest_common_divisor(vm, pair.larger.number, pair.smaller.number);
}

Integer modular_inverse(Vm& vm, Integer number, Integer modulus) {
    const size_t size = Magnitude(modulus).size();
    if (size <= kLargestForGmp) {
        LimbArithmetic(vm).prepare_call(size, size, kProductsPerDivisor);
        const Integer inverse = compute_with_gmp(vm, size, [&](mpz_ptr result) {
            if (mpz_invert(result, GmpOperand(number), GmpOperand(modulus)) == 0) mpz_set_ui(result, 0);
        });
        return is_zero(inverse) ? Integer{} : inverse;
    }
    Reduction pair = start_untracked(modulus, number);
    pair.smaller.second = kOne;
    reduce(vm, pair, 0);
    return pair.larger.number.value == kOne.value ? modulo(vm, pair.larger.second, modulus) : Integer{};
}

}  // namespace fathom::integers
