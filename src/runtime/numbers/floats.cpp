// The operators of float and complex, and their hash.
#include "runtime/numbers/floats.h"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cmath>
#include <limits>

#include "runtime/containers/tuple.h"
#include "runtime/errors/exception.h"
#include "runtime/protocols/protocols.h"
#include "runtime/text/str.h"
#include "runtime/types/type.h"

namespace fathom {
namespace {

// std::fmod() works bit by bit, so whole numbers, which are common, are divided as integers.
double truncated_remainder(double dividend, double divisor) {
    constexpr double kLimit = 0x1p62;
    if (std::fabs(dividend) < kLimit && std::fabs(divisor) < kLimit) {
        const auto top = static_cast<int64_t>(dividend);
        const auto bottom = static_cast<int64_t>(divisor);
        if (static_cast<double>(top) == dividend && static_cast<double>(bottom) == divisor && bottom != 0) {
            return std::copysign(static_cast<double>(top % bottom), dividend);
        }
    }
    return std::fmod(dividend, divisor);
}

Result<Value> float_power(Vm& vm, double base, double exponent) {
    const double result = std::pow(base, exponent);
    if (std::isnormal(result) || !std::isfinite(base) || !std::isfinite(exponent)) return make_float(vm, result);
    if (base == 0 && exponent < 0) return vm.raise(ZeroDivisionError, "zero to a negative power");
    if (std::isnan(result)) return complex_operation(vm, BinaryOperator::Power, {base}, {exponent});
    if (std::isfinite(result)) return make_float(vm, result);
    const Value error = TRY(call(vm, &vm.type(OverflowError), Value::small_int(ERANGE),
                                 Str::from_ascii(vm, "Numerical result out of range")));
    return vm.raise(error.as<ExceptionObject>());
}

bool is_lost(ComplexNumber number) { return std::isnan(number.real) && std::isnan(number.imaginary); }
bool is_infinite(ComplexNumber number) { return std::isinf(number.real) || std::isinf(number.imaginary); }
bool is_finite(ComplexNumber number) { return std::isfinite(number.real) && std::isfinite(number.imaginary); }

// Where an infinite number points: each part is one or zero, with its own sign.
ComplexNumber direction_of(ComplexNumber number) {
    const auto unit = [](double part) { return std::copysign(std::isinf(part) ? 1.0 : 0.0, part); };
    return {unit(number.real), unit(number.imaginary)};
}

ComplexNumber scaled(ComplexNumber number, double factor) { return {factor * number.real, factor * number.imaginary}; }
ComplexNumber conjugate_of(ComplexNumber number) { return {number.real, -number.imaginary}; }

// Smith's method, which scales by the larger part of the divisor so that no intermediate overflows.
ComplexNumber plain_quotient(ComplexNumber dividend, ComplexNumber divisor) {
    const auto [a, b] = dividend;
    const auto [c, d] = divisor;
    if (std::fabs(c) >= std::fabs(d)) {
        const double slope = d / c;
        const double scale = c + d * slope;
        return {(a + b * slope) / scale, (b - a * slope) / scale};
    }
    const double slope = c / d;
    const double scale = c * slope + d;
    return {(a * slope + b) / scale, (b * slope - a) / scale};
}

// The same without an imaginary part, whose zero would change the signs of zeros.
ComplexNumber divide_real(double dividend, ComplexNumber divisor) {
    const auto [c, d] = divisor;
    const bool is_flat = std::fabs(c) >= std::fabs(d);
    const double slope = is_flat ? d / c : c / d;
    const double scale = is_flat ? c + d * slope : c * slope + d;
    const ComplexNumber quotient = is_flat ? ComplexNumber{dividend / scale, -dividend * slope / scale}
                                           : ComplexNumber{dividend * slope / scale, -dividend / scale};
    if (!is_lost(quotient) || !std::isfinite(dividend) || !is_infinite(divisor)) return quotient;
    return scaled(scaled(conjugate_of(direction_of(divisor)), dividend), 0.0);
}

bool is_zero(ComplexNumber number) { return number.real == 0 && number.imaginary == 0; }

ComplexNumber repeated_product(ComplexNumber base, unsigned count) {
    ComplexNumber product{1};
    for (; count != 0; count >>= 1) {
        if ((count & 1) != 0) product = multiply_complex(product, base);
        base = multiply_complex(base, base);
    }
    return product;
}

// False if the angle is infinite.
bool polar_power(ComplexNumber base, ComplexNumber exponent, ComplexNumber& result) {
    const double radius = std::hypot(base.real, base.imaginary);
    const double angle = std::atan2(base.imaginary, base.real);
    double new_radius = std::pow(radius, exponent.real);
    double new_angle = angle * exponent.real;
    if (exponent.imaginary != 0) {
        new_radius *= std::exp(-angle * exponent.imaginary);
        new_angle += exponent.imaginary * std::log(radius);
    }
    result = {new_radius * std::cos(new_angle), new_radius * std::sin(new_angle)};
    return !std::isinf(new_angle);
}

Result<Value> complex_power(Vm& vm, ComplexNumber base, ComplexNumber exponent) {
    // Up to here whole powers are products, which keeps those of Gaussian integers exact.
    constexpr double kLargestRepeatedProduct = 100;
    const auto divides_by_zero = [&] { return vm.raise(ZeroDivisionError, "zero to a negative or complex power"); };
    ComplexNumber result;
    if (exponent.imaginary == 0 && std::fabs(exponent.real) <= kLargestRepeatedProduct &&
        exponent.real == std::floor(exponent.real)) {
        result = repeated_product(base, static_cast<unsigned>(std::fabs(exponent.real)));
        if (exponent.real < 0 && is_zero(result)) return divides_by_zero();
        if (exponent.real < 0) result = divide_complex({1}, result);
    } else if (!is_zero(base)) {
        if (!polar_power(base, exponent, result)) return divides_by_zero();
    } else if (exponent.imaginary != 0 || exponent.real < 0) {
        return divides_by_zero();
    }
    if (std::isinf(result.real) || std::isinf(result.imaginary)) {
        return vm.raise(OverflowError, "complex exponentiation");
    }
    return make_complex(vm, result);
}

}  // namespace

Value box_float(Vm& vm, double number) {
    auto* boxed = vm.make<BoxedFloat>();
    boxed->number = number;
    return boxed;
}

Value make_complex(Vm& vm, double real, double imaginary) {
    auto* number = vm.make<Complex>();
    number->real = real;
    number->imaginary = imaginary;
    return number;
}

floats::Decomposition floats::decompose(double number) {
    int exponent = 0;
    const double fraction = std::frexp(number, &exponent);
    return {static_cast<int64_t>(fraction * 0x1p53), exponent - std::numeric_limits<double>::digits};
}

double floats::compose(int64_t mantissa, int64_t exponent) {
    using Traits = std::numeric_limits<double>;
    constexpr int64_t kSmallestExponent = Traits::min_exponent - Traits::digits;
    const auto bits = static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(mantissa)));
    const int64_t excess = std::max(bits - Traits::digits, kSmallestExponent - exponent);
    if (excess > bits) return 0;
    if (excess > 0) {
        mantissa = (mantissa + (int64_t{1} << (excess - 1)) - 1 + (mantissa >> excess & 1)) >> excess;
        exponent += excess;
    }
    return std::ldexp(static_cast<double>(mantissa),
                      static_cast<int>(std::min<int64_t>(exponent, Traits::max_exponent)));
}

int64_t hash_double(double number) {
    constexpr int64_t kInfinityHash = 314159;
    constexpr int kModulusBits = 61;
    if (std::isinf(number)) return number > 0 ? kInfinityHash : -kInfinityHash;
    // Modulo 2**61 - 1, a power of two is a rotation.
    const auto [mantissa, exponent] = floats::decompose(std::fabs(number));
    const int rotation = (exponent % kModulusBits + kModulusBits) % kModulusBits;
    const auto bits = static_cast<uint64_t>(mantissa);
    const auto residue = static_cast<int64_t>((bits << rotation & kHashModulus) | bits >> (kModulusBits - rotation));
    if (number >= 0) return residue;
    return residue == 1 ? -2 : -residue;
}

double floor_remainder(double dividend, double divisor) {
    const double remainder = truncated_remainder(dividend, divisor);
    if (remainder == 0) return std::copysign(0.0, divisor);
    return (remainder < 0) != (divisor < 0) ? remainder + divisor : remainder;
}

// Taken from the exact remainder, so that the two agree even where the plain quotient rounds up to a whole number.
double floor_quotient(double dividend, double divisor) {
    const double remainder = truncated_remainder(dividend, divisor);
    const bool signs_differ = remainder != 0 && (remainder < 0) != (divisor < 0);
    const double nearly_whole = (dividend - remainder) / divisor - (signs_differ ? 1 : 0);
    if (nearly_whole == 0) return std::copysign(0.0, dividend / divisor);
    const double whole = std::floor(nearly_whole);
    return nearly_whole - whole > 0.5 ? whole + 1 : whole;
}

Result<Value> float_operation(Vm& vm, BinaryOperator operation, double left, double right) {
    switch (operation) {
        case BinaryOperator::Add: return make_float(vm, left + right);
        case BinaryOperator::Subtract: return make_float(vm, left - right);
        case BinaryOperator::Multiply: return make_float(vm, left * right);
        case BinaryOperator::TrueDivide:
            if (right == 0) return vm.raise(ZeroDivisionError, "division by zero");
            return make_float(vm, left / right);
        case BinaryOperator::FloorDivide:
            if (right == 0) return vm.raise(ZeroDivisionError, "division by zero");
            return make_float(vm, floor_quotient(left, right));
        case BinaryOperator::Modulo:
            if (right == 0) return vm.raise(ZeroDivisionError, "division by zero");
            return make_float(vm, floor_remainder(left, right));
        case BinaryOperator::DivMod:
            if (right == 0) return vm.raise(ZeroDivisionError, "division by zero");
            return Tuple::of(vm, make_float(vm, floor_quotient(left, right)),
                             make_float(vm, floor_remainder(left, right)));
        case BinaryOperator::Power: return float_power(vm, left, right);
        default: return Value::not_implemented();
    }
}

ComplexNumber recover_product(ComplexNumber left, ComplexNumber right) {
    const auto [a, b] = left;
    const auto [c, d] = right;
    const bool overflows = is_infinite({a * c, b * d}) || is_infinite({a * d, b * c});
    if (!is_infinite(left) && !is_infinite(right) && !overflows) return plain_product(left, right);
    const auto tamed = [](ComplexNumber number) {
        const auto unless_nan = [](double part) { return std::isnan(part) ? std::copysign(0.0, part) : part; };
        return is_infinite(number) ? direction_of(number)
                                   : ComplexNumber{unless_nan(number.real), unless_nan(number.imaginary)};
    };
    return scaled(plain_product(tamed(left), tamed(right)), HUGE_VAL);
}

ComplexNumber divide_complex(ComplexNumber dividend, ComplexNumber divisor) {
    const ComplexNumber quotient = plain_quotient(dividend, divisor);
    if (!is_lost(quotient)) return quotient;
    if (is_infinite(dividend) && is_finite(divisor)) {
        return scaled(plain_product(direction_of(dividend), conjugate_of(divisor)), HUGE_VAL);
    }
    if (!is_finite(dividend) || !is_infinite(divisor)) return quotient;
    return scaled(plain_product(dividend, conjugate_of(direction_of(divisor))), 0.0);
}

Result<Value> mixed_operation(Vm& vm, BinaryOperator operation, ComplexNumber number, double real, bool is_real_first) {
    switch (operation) {
        case BinaryOperator::Add: return make_complex(vm, number.real + real, number.imaginary);
        case BinaryOperator::Subtract:
            if (is_real_first) return make_complex(vm, real - number.real, -number.imaginary);
            return make_complex(vm, number.real - real, number.imaginary);
        case BinaryOperator::Multiply: return make_complex(vm, scaled(number, real));
        case BinaryOperator::TrueDivide:
            if (is_real_first ? is_zero(number) : real == 0) return vm.raise(ZeroDivisionError, "division by zero");
            if (is_real_first) return make_complex(vm, divide_real(real, number));
            return make_complex(vm, number.real / real, number.imaginary / real);
        default:
            if (is_real_first) return complex_operation_slowly(vm, operation, {real}, number);
            return complex_operation_slowly(vm, operation, number, {real});
    }
}

bool complex_magnitude(ComplexNumber number, double& magnitude) {
    magnitude = std::hypot(number.real, number.imaginary);
    return !std::isinf(magnitude) || std::isinf(number.real) || std::isinf(number.imaginary);
}

Result<Value> complex_operation_slowly(Vm& vm, BinaryOperator operation, ComplexNumber left, ComplexNumber right) {
    switch (operation) {
        case BinaryOperator::TrueDivide:
            if (is_zero(right)) return vm.raise(ZeroDivisionError, "division by zero");
            return make_complex(vm, divide_complex(left, right));
        case BinaryOperator::Power: return complex_power(vm, left, right);
        default: return Value::not_implemented();
    }
}

}  // namespace fathom
