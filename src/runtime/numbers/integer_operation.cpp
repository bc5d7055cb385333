// The operators of int. Operands that fit 127 bits are handled in registers, so hashing with a 64-bit modulus or mask
// costs one small allocation at most, and never reaches the general code.
#include <bit>

#include "runtime/containers/tuple.h"
#include "runtime/numbers/integers.h"
#include "runtime/numbers/magnitude.h"

namespace fathom {
namespace {

using Wide = __int128;
using UnsignedWide = unsigned __int128;
constexpr int kWideBits = 127;

// False if the number does not fit.
[[gnu::always_inline]] inline bool widen(Integer number, Wide& result) {
    if (number.value.is_small_int()) {
        result = number.value.as_small_int();
        return true;
    }
    const BigInt& big = number.value.as<BigInt>();
    if (big.size() > 2) return false;
    const Limb high = big.size() == 2 ? big.limbs()[1] : 0;
    if (high > INT64_MAX) return false;
    result = Wide{high} << kLimbBits | big.limbs()[0];
    if (big.is_negative()) result = -result;
    return true;
}

bool fits_word(Wide number) { return number == static_cast<int64_t>(number); }

int wide_bit_length(Wide number) {
    const auto magnitude = static_cast<UnsignedWide>(number < 0 ? -number : number);
    const auto high = static_cast<Limb>(magnitude >> kLimbBits);
    return high != 0 ? 128 - std::countl_zero(high) : 64 - std::countl_zero(static_cast<Limb>(magnitude));
}

struct WideDivision {
    Wide quotient;
    Wide remainder;
};

[[gnu::always_inline]] inline WideDivision divide_wide(Wide dividend, Wide divisor) {
    Wide quotient = 0;
    if ((dividend | divisor) >> kLimbBits == 0) {
        quotient = static_cast<Limb>(dividend) / static_cast<Limb>(divisor);
    } else {
        quotient = dividend / divisor;
    }
    const Wide remainder = dividend - quotient * divisor;
    if (remainder != 0 && (remainder < 0) != (divisor < 0)) return {quotient - 1, remainder + divisor};
    return {quotient, remainder};
}

// False if the result is not an int that fits, or is an error.
[[gnu::always_inline]] inline bool operate_wide(BinaryOperator operation, Wide left, Wide right, Wide& result) {
    switch (operation) {
        case BinaryOperator::Add: return !__builtin_add_overflow(left, right, &result);
        case BinaryOperator::Subtract: return !__builtin_sub_overflow(left, right, &result);
        case BinaryOperator::Multiply:
            if (fits_word(left) && fits_word(right)) {
                result = Wide{static_cast<int64_t>(left)} * static_cast<int64_t>(right);
                return true;
            }
            if (wide_bit_length(left) + wide_bit_length(right) > kWideBits) return false;
            result = left * right;
            return true;
        case BinaryOperator::FloorDivide:
        case BinaryOperator::Modulo: {
            if (right == 0) return false;
            if (operation == BinaryOperator::Modulo && (left | right) >= 0) {
                result = static_cast<Wide>(static_cast<UnsignedWide>(left) % static_cast<UnsignedWide>(right));
                return true;
            }
            const WideDivision division = divide_wide(left, right);
            result = operation == BinaryOperator::Modulo ? division.remainder : division.quotient;
            return true;
        }
        case BinaryOperator::ShiftLeft:
            if (right < 0 || right > kWideBits - wide_bit_length(left)) return false;
            result = static_cast<Wide>(static_cast<UnsignedWide>(left) << static_cast<int>(right));
            return true;
        case BinaryOperator::ShiftRight:
            if (right < 0) return false;
            result = left >> (right < kWideBits ? static_cast<int>(right) : kWideBits);
            return true;
        case BinaryOperator::BitAnd: result = left & right; return true;
        case BinaryOperator::BitOr: result = left | right; return true;
        case BinaryOperator::BitXor: result = left ^ right; return true;
        default: return false;
    }
}

Result<Value> shift(Vm& vm, BinaryOperator operation, Integer number, Integer distance) {
    // CPython's boundary between a result that memory cannot hold and one whose size cannot even be stored.
    constexpr Wide kUncountableBits = Wide{30} << 61;
    if (integers::is_negative(distance)) return vm.raise(ValueError, "negative shift count");
    const size_t count = distance.value.is_small_int() ? distance.value.as_small_int() : SIZE_MAX;
    if (operation == BinaryOperator::ShiftRight) return integers::shift_right(vm, number, count).value;
    if (integers::is_zero(number)) return number.value;
    if (Wide bits = 0; !widen(distance, bits) || bits >= kUncountableBits) {
        return vm.raise(OverflowError, "too many digits in integer");
    }
    TRY(vm.check_size(count / 8));
    return integers::shift_left(vm, number, count).value;
}

Result<Value> divide(Vm& vm, BinaryOperator operation, Integer left, Integer right) {
    if (integers::is_zero(right)) return vm.raise(ZeroDivisionError, "division by zero");
    if (operation == BinaryOperator::TrueDivide) return make_float(vm, TRY(integers::true_divide(vm, left, right)));
    if (operation == BinaryOperator::Modulo) return integers::modulo(vm, left, right).value;
    if (operation == BinaryOperator::FloorDivide) return integers::divide(vm, left, right).quotient.value;
    if (left.value.is_small_int() && right.value.is_small_int()) {
        const auto [quotient, remainder] = divide_wide(left.value.as_small_int(), right.value.as_small_int());
        return Tuple::of(vm, integers::from(vm, quotient).value, integers::from(vm, remainder).value);
    }
    const auto [quotient, remainder] = integers::divide(vm, left, right);
    return Tuple::of(vm, quotient.value, remainder.value);
}

Result<Value> power(Vm& vm, Integer base, Integer exponent) {
    if (!integers::is_negative(exponent)) return TRY(integers::power(vm, base, exponent)).value;
    const double real_base = TRY(integer_to_double(vm, base));
    return float_operation(vm, BinaryOperator::Power, real_base, TRY(integer_to_double(vm, exponent)));
}

[[gnu::noinline]] Result<Value> operate_generally(Vm& vm, BinaryOperator operation, Integer left, Integer right) {
    switch (operation) {
        case BinaryOperator::Add: return integers::add(vm, left, right).value;
        case BinaryOperator::Subtract: return integers::subtract(vm, left, right).value;
        case BinaryOperator::Multiply: return integers::multiply(vm, left, right).value;
        case BinaryOperator::TrueDivide:
        case BinaryOperator::FloorDivide:
        case BinaryOperator::Modulo:
        case BinaryOperator::DivMod: return divide(vm, operation, left, right);
        case BinaryOperator::Power: return power(vm, left, right);
        case BinaryOperator::ShiftLeft:
        case BinaryOperator::ShiftRight: return shift(vm, operation, left, right);
        case BinaryOperator::BitAnd:
        case BinaryOperator::BitOr:
        case BinaryOperator::BitXor: return integers::combine_bits(vm, operation, left, right).value;
        case BinaryOperator::MatrixMultiply: break;
    }
    return Value::not_implemented();
}

}  // namespace

Value wide_integer_operation(Vm& vm, BinaryOperator operation, Integer left, Integer right) {
    Wide first = 0;
    Wide second = 0;
    Wide result = 0;
    if (widen(left, first) && widen(right, second) && operate_wide(operation, first, second, result)) {
        return integers::from(vm, result).value;
    }
    return {};
}

Result<Value> integer_operation(Vm& vm, BinaryOperator operation, Integer left, Integer right) {
    const Value result = wide_integer_operation(vm, operation, left, right);
    return result ? Result<Value>(result) : operate_generally(vm, operation, left, right);
}

}  // namespace fathom
