// Powers, modular powers and square roots of ints.
#include <bit>
#include <cmath>

#include "runtime/execution/interruption.h"
#include "runtime/numbers/gmp_integer.h"
#include "runtime/numbers/integers.h"

namespace fathom::integers {
namespace {

// In products of two limbs: about as much as a modular power of 4096 bits.
constexpr size_t kLongestModularPower = 20'000'000;

// Barrett's reduction, which replaces the division by two multiplications.
class HalfWordModulus {
public:
    explicit HalfWordModulus(uint64_t modulus) : modulus_(modulus), reciprocal_(UINT64_MAX / modulus) {}

    uint64_t operator()(uint64_t left, uint64_t right) const {
        const uint64_t product = left * right;
        const auto quotient = static_cast<uint64_t>(static_cast<unsigned __int128>(product) * reciprocal_ >> kLimbBits);
        const uint64_t rest = product - quotient * modulus_;
        return rest >= modulus_ ? rest - modulus_ : rest;
    }

private:
    uint64_t modulus_;
    uint64_t reciprocal_;
};

// The squarings do not wait for the other products, so the processor overlaps them.
template <class Multiply>
uint64_t word_power(uint64_t base, uint64_t exponent, const Multiply& multiply_residues) {
    uint64_t result = 1;
    for (; exponent != 0; exponent >>= 1) {
        result = multiply_residues(result, (exponent & 1) != 0 ? base : 1);
        base = multiply_residues(base, base);
    }
    return result;
}

uint64_t word_modular_power(uint64_t base, uint64_t exponent, uint64_t modulus) {
    if (modulus <= UINT32_MAX) return word_power(base, exponent, HalfWordModulus(modulus));
    return word_power(base, exponent, [modulus](uint64_t left, uint64_t right) {
        return static_cast<uint64_t>(static_cast<unsigned __int128>(left) * right % modulus);
    });
}

// Takes the exponent a few bits at a time, with a poll in each product.
Result<Integer> long_modular_power(Vm& vm, Integer base, Integer exponent, Integer modulus) {
    constexpr size_t kWidestWindow = 4;
    const size_t window = bit_length(exponent) > kLimbBits ? kWidestWindow : 1;
    const size_t table_size = size_t{1} << window;
    const auto multiply_residues = [&](Integer left, Integer right) {
        vm.poll();
        return modulo(vm, multiply(vm, left, right), modulus);
    };
    Integer table[1 << kWidestWindow] = {kOne};
    for (size_t index = 1; index < table_size; ++index) table[index] = multiply_residues(table[index - 1], base);

    const Magnitude bits(exponent);
    Integer result = kOne;
    Interruption interruption(vm);
    for (size_t position = round_up(bit_length(exponent), window); position != 0; position -= window) {
        if (interruption.should_stop()) return Raised{};
        for (size_t turn = 0; turn < window; ++turn) result = multiply_residues(result, result);
        result = multiply_residues(result, table[bits.bits_at(position - window) % table_size]);
    }
    return result;
}

// For 0 <= base < modulus, 1 < modulus and 0 <= exponent.
Result<Integer> reduced_modular_power(Vm& vm, Integer base, Integer exponent, Integer modulus) {
    const size_t size = Magnitude(modulus).size();
    if (size == 1 && exponent.value.is_small_int()) {
        return from(vm, word_modular_power(Magnitude(base)[0], Magnitude(exponent)[0], Magnitude(modulus)[0]));
    }
    const size_t products = bit_length(exponent) + 1;
    if (saturating_multiply(products, saturating_multiply(size + 2, size + 2)) > kLongestModularPower) {
        return long_modular_power(vm, base, exponent, modulus);
    }
    LimbArithmetic(vm).prepare_call(size + 2, size + 2, products);
    return compute_with_gmp(vm, size, [&](mpz_ptr result) {
        mpz_powm(result, GmpOperand(base), GmpOperand(exponent), GmpOperand(modulus));
    });
}

template <class Square>
Integer power_by(Vm& vm, Integer base, uint64_t exponent, const Square& square) {
    if (exponent == 0) return kOne;
    if (is_zero(base)) return kZero;
    // Factors of two become one shift at the end, which pays only for a large result.
    const size_t twos = bit_length(base) * exponent > 2 * kLimbBits ? trailing_zero_bits(vm, base) : 0;
    base = shift_right(vm, base, twos);
    Integer result = base;
    for (uint64_t bit = std::bit_floor(exponent) >> 1; bit != 0; bit >>= 1) {
        result = square(result);
        if ((exponent & bit) != 0) result = multiply(vm, result, base);
    }
    return shift_left(vm, result, twos * exponent);
}

// Zero once a signal handler has raised.
Integer square_interruptibly(Vm& vm, Integer number, Interruption& interruption) {
    if (number.value.is_small_int()) return multiply(vm, number, number);
    const Magnitude factor(number);
    const IntegerBuilder product(vm, 2 * factor.size());
    LimbArithmetic(vm, interruption).multiply(product.data(), factor.limbs(), factor.limbs());
    return interruption.status().raised() ? kZero : product.finish();
}

}  // namespace

Integer power(Vm& vm, Integer base, uint64_t exponent) {
    return power_by(vm, base, exponent, [&](Integer number) { return multiply(vm, number, number); });
}

Result<Integer> power(Vm& vm, Integer base, Integer exponent) {
    if (is_zero(exponent)) return kOne;
    const size_t base_bits = bit_length(base);
    if (base_bits <= 1) return is_odd(exponent) ? base : absolute(vm, base);
    if (!exponent.value.is_small_int()) return vm.raise_memory_error();
    const auto count = static_cast<uint64_t>(exponent.value.as_small_int());
    TRY(vm.check_size(saturating_multiply(base_bits - 1, count) / 8));
    Interruption interruption(vm);
    const Integer result =
        power_by(vm, base, count, [&](Integer number) { return square_interruptibly(vm, number, interruption); });
    TRY(interruption.status());
    return result;
}

Result<Integer> modular_power(Vm& vm, Integer base, Integer exponent, Integer modulus) {
    if (is_zero(modulus)) return vm.raise(ValueError, "pow() 3rd argument cannot be 0");
    const Integer positive_modulus = absolute(vm, modulus);
    if (positive_modulus.value == kOne.value) return kZero;
    base = modulo(vm, base, positive_modulus);
    if (is_negative(exponent)) {
        base = modular_inverse(vm, base, positive_modulus);
        if (!base.value) return vm.raise(ValueError, "base is not invertible for the given modulus");
    }
    const Integer result = TRY(reduced_modular_power(vm, base, absolute(vm, exponent), positive_modulus));
    return is_negative(modulus) && !is_zero(result) ? add(vm, result, modulus) : result;
}

Integer square_root(Vm& vm, Integer number) {
    if (number.value.is_small_int()) {
        const int64_t square = number.value.as_small_int();
        auto root = static_cast<int64_t>(std::sqrt(static_cast<double>(square)));
        // Rounding the number to a double can only push its root up to the next integer.
        if (root * root > square) --root;
        return {Value::small_int(root)};
    }
    const Magnitude magnitude(number);
    if (magnitude.size() <= 2 * LimbArithmetic::kPiece) {
        const IntegerBuilder root(vm, (magnitude.size() + 1) / 2);
        LimbArithmetic(vm).prepare_call(magnitude.size(), magnitude.size());
        mpn_sqrtrem(root.data(), nullptr, magnitude.limbs().data(), gmp_size(magnitude.size()));
        return root.finish();
    }
    // The root of the leading half has over half of the bits right, so one step of Newton's is at most one too large.
    vm.guard_stack();
    const size_t missing = bit_length(number) / 4 - 1;
    const Integer guess = shift_left(vm, square_root(vm, shift_right(vm, number, 2 * missing)), missing);
    const Integer root = shift_right(vm, add(vm, guess, divide(vm, number, guess).quotient), 1);
    return compare(vm, multiply(vm, root, root), number) > 0 ? subtract(vm, root, kOne) : root;
}

}  // namespace fathom::integers
