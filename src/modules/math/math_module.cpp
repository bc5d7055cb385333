// The `math` module: its functions of floats. Errors are told from the results, never from errno.
// https://docs.python.org/3.15/library/math.html
#include "modules/math/math_module.h"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <climits>
#include <cmath>
#include <numbers>

#include "runtime/containers/tuple.h"
#include "runtime/numbers/integers.h"

namespace fathom {
namespace math {
namespace {

using std::numbers::pi;
using Unary = double (*)(double);
using Binary = double (*)(double, double);

[[gnu::cold]] Raised raise_outside(Vm& vm, std::string_view domain, double number) {
    return vm.raise(ValueError, "expected {}, got {}", domain, double_to_str(vm, number));
}

// `Domain` describes the arguments that have a result, and an infinite result from a finite one is a pole.
template <Unary Function, FixedText Domain>
Result<double> checked(Vm& vm, double number) {
    const double result = Function(number);
    if (std::isfinite(result)) [[likely]] {
        return result;
    }
    if (std::isnan(result) ? std::isnan(number) : std::isinf(number)) return result;
    return raise_outside(vm, Domain.view(), number);
}

// For a function that can overflow. Only the two gamma functions also have arguments without a result.
template <Unary Function>
Result<double> growing(Vm& vm, double number) {
    const double result = Function(number);
    if (std::isfinite(result)) [[likely]] {
        return result;
    }
    if (std::isnan(result) ? std::isnan(number) : std::isinf(number)) return result;
    return std::isinf(result) ? raise_range_error(vm) : raise_outside(vm, "a noninteger or positive integer", number);
}

// For a function that cannot overflow.
template <Binary Function>
Result<double> checked_pair(Vm& vm, double first, double second) {
    const double result = Function(first, second);
    if (std::isnan(result) && !std::isnan(first) && !std::isnan(second)) return raise_domain_error(vm);
    return result;
}

Result<double> power(Vm& vm, double base, double exponent) {
    const double result = std::pow(base, exponent);
    if (std::isfinite(result) || !std::isfinite(base) || !std::isfinite(exponent)) return result;
    return std::isnan(result) || base == 0 ? raise_domain_error(vm) : raise_range_error(vm);
}

// An int may be far too large for a float, and still has a logarithm.
template <Unary Logarithm>
Result<double> integer_logarithm(Vm& vm, Integer number) {
    if (integers::is_negative(number) || integers::is_zero(number))
        return vm.raise(ValueError, "expected a positive input");
    if (number.value.is_small_int()) return Logarithm(static_cast<double>(number.value.as_small_int()));
    int64_t exponent = 0;
    const double fraction = integers::split_exponent(vm, number, exponent);
    if (exponent <= DBL_MAX_EXP) return Logarithm(std::ldexp(fraction, static_cast<int>(exponent)));
    return std::fma(Logarithm(2), static_cast<double>(exponent), Logarithm(fraction));
}

template <Unary Logarithm>
Result<double> logarithm(Vm& vm, Value number) {
    if (number.is_small_int()) return integer_logarithm<Logarithm>(vm, {number});
    if (is_int(number)) return integer_logarithm<Logarithm>(vm, exact_int(vm, number));
    const Result<double> converted = to_double(vm, number);
    if (!converted.raised()) return checked<Logarithm, "a positive input">(vm, converted.value());
    if (!has_index(vm, number) || !vm.catch_pending(OverflowError)) return Raised{};
    return integer_logarithm<Logarithm>(vm, TRY(to_integer(vm, number)));
}

Result<Value> logarithm_to_base(Vm& vm, Value number, Value base) {
    const double natural = TRY(logarithm<std::log>(vm, number));
    if (!base) return make_float(vm, natural);
    return float_operation(vm, BinaryOperator::TrueDivide, natural, TRY(logarithm<std::log>(vm, base)));
}

Result<double> fused_multiply_add(Vm& vm, double first, double second, double addend) {
    const double result = std::fma(first, second, addend);
    if (std::isnan(result) && !std::isnan(first) && !std::isnan(second) && !std::isnan(addend)) {
        return vm.raise(ValueError, "invalid operation in fma");
    }
    if (std::isinf(result) && std::isfinite(first) && std::isfinite(second) && std::isfinite(addend)) {
        return vm.raise(OverflowError, "overflow in fma");
    }
    return result;
}

// A float's place among all floats, in order. Both zeros have place 0.
int64_t rank_of(double number) {
    const auto magnitude = std::bit_cast<int64_t>(std::fabs(number));
    return std::signbit(number) ? -magnitude : magnitude;
}

Result<double> step_toward(Vm& vm, double start, double goal, Value steps) {
    if (steps.is_none()) return std::nextafter(start, goal);
    const Integer count = TRY(to_integer(vm, steps));
    if (integers::is_negative(count)) return vm.raise(ValueError, "steps must be a non-negative integer");
    if (integers::is_zero(count) || std::isnan(start)) return start;
    const __int128 gap = __int128{rank_of(goal)} - rank_of(start);
    const Integer distance{make_unsigned_int(vm, static_cast<uint64_t>(gap < 0 ? -gap : gap))};
    if (std::isnan(goal) || compare_integers(count, distance) >= 0) return goal;
    const __int128 taken = count.value.is_small_int() ? static_cast<uint64_t>(count.value.as_small_int())
                                                      : count.value.as<BigInt>().limbs()[0];
    const auto rank = static_cast<int64_t>(rank_of(start) + (gap < 0 ? -taken : taken));
    return std::copysign(std::bit_cast<double>(std::abs(rank)), rank == 0 ? start : static_cast<double>(rank));
}

template <Unary Round, FixedText Method>
Result<Value> round_to_integer(Vm& vm, Value number) {
    if (number.is_small_int()) return number;
    if (!is_exact_float(number)) {
        if (const Value method = TRY(find_special(vm, number, vm.name(Method.characters)))) return call(vm, method);
    }
    return double_to_integer(vm, Round(TRY(to_double(vm, number))));
}

Result<Value> truncate(Vm& vm, Value number) {
    if (is_exact_float(number)) return double_to_integer(vm, float_value(number));
    if (const Value method = TRY(find_special(vm, number, vm.name("__trunc__")))) return call(vm, method);
    return vm.raise(TypeError, "type {} doesn't define __trunc__ method", vm.type_of(number));
}

Tuple* fraction_and_exponent(Vm& vm, double number) {
    int exponent = 0;
    const double fraction = std::isfinite(number) ? std::frexp(number, &exponent) : number;
    return Tuple::of(vm, make_float(vm, fraction), Value::small_int(exponent));
}

Result<double> scale_by_power_of_two(Vm& vm, double number, Value exponent) {
    if (!is_int(exponent)) return vm.raise(TypeError, "Expected an int as second argument to ldexp.");
    const int64_t clamped = std::clamp<int64_t>(TRY(to_clamped_int64(vm, exponent)), INT_MIN, INT_MAX);
    const double result = std::ldexp(number, static_cast<int>(clamped));
    if (std::isinf(result) && !std::isinf(number)) return raise_range_error(vm);
    return result;
}

Tuple* fraction_and_whole(Vm& vm, double number) {
    double whole = 0;
    const double fraction = std::modf(number, &whole);
    return Tuple::of(vm, make_float(vm, fraction), make_float(vm, whole));
}

double unit_in_last_place(double number) {
    number = std::fabs(number);
    if (!std::isfinite(number)) return number;
    return number == DBL_MAX ? number - std::nextafter(number, 0.0) : std::nextafter(number, HUGE_VAL) - number;
}

double to_degrees(double angle) { return angle * (180 / pi); }
double to_radians(double angle) { return angle * (pi / 180); }

template <Unary Function>
double unchecked(Vm& /*vm*/, double number) {
    return Function(number);
}

bool is_finite(Vm& /*vm*/, double number) { return std::isfinite(number); }
bool is_infinite(Vm& /*vm*/, double number) { return std::isinf(number); }
bool is_not_a_number(Vm& /*vm*/, double number) { return std::isnan(number); }
bool is_normal(Vm& /*vm*/, double number) { return std::isnormal(number); }
bool is_subnormal(Vm& /*vm*/, double number) { return std::fpclassify(number) == FP_SUBNORMAL; }
bool has_sign_bit(Vm& /*vm*/, double number) { return std::signbit(number); }

Result<bool> is_close(Vm& vm, double first, double second, Value relative, double absolute) {
    const double distance = first == second ? 0 : std::fabs(first - second);
    return is_within_tolerance(vm, distance, std::fmax(std::fabs(first), std::fabs(second)),
                               TRY(relative_tolerance(vm, relative)), absolute);
}

constexpr Definition kFunctions[] = {
    function<"acos(x, /)", checked<std::acos, "a number in range from -1 up to 1">>(),
    function<"acosh(x, /)", checked<std::acosh, "argument value not less than 1">>(),
    function<"asin(x, /)", checked<std::asin, "a number in range from -1 up to 1">>(),
    function<"asinh(x, /)", unchecked<std::asinh>>(),
    function<"atan(x, /)", unchecked<std::atan>>(),
    function<"atan2(y, x, /)", checked_pair<std::atan2>>(),
    function<"atanh(x, /)", checked<std::atanh, "a number between -1 and 1">>(),
    function<"cbrt(x, /)", unchecked<std::cbrt>>(),
    function<"ceil(x, /)", round_to_integer<std::ceil, "__ceil__">>(),
    function<"copysign(x, y, /)", checked_pair<std::copysign>>(),
    function<"cos(x, /)", checked<std::cos, "a finite input">>(),
    function<"cosh(x, /)", growing<std::cosh>>(),
    function<"degrees(x, /)", unchecked<to_degrees>>(),
    function<"erf(x, /)", unchecked<std::erf>>(),
    function<"erfc(x, /)", unchecked<std::erfc>>(),
    function<"exp(x, /)", growing<std::exp>>(),
    function<"exp2(x, /)", growing<std::exp2>>(),
    function<"expm1(x, /)", growing<std::expm1>>(),
    function<"fabs(x, /)", unchecked<std::fabs>>(),
    function<"floor(x, /)", round_to_integer<std::floor, "__floor__">>(),
    function<"fma(x, y, z, /)", fused_multiply_add>(),
    function<"fmax(x, y, /)", checked_pair<std::fmax>>(),
    function<"fmin(x, y, /)", checked_pair<std::fmin>>(),
    function<"fmod(x, y, /)", checked_pair<std::fmod>>(),
    function<"frexp(x, /)", fraction_and_exponent>(),
    function<"gamma(x, /)", growing<gamma>>(),
    function<"isclose(a, b, *, rel_tol=?, abs_tol=0.0)", is_close>(),
    function<"isfinite(x, /)", is_finite>(),
    function<"isinf(x, /)", is_infinite>(),
    function<"isnan(x, /)", is_not_a_number>(),
    function<"isnormal(x, /)", is_normal>(),
    function<"issubnormal(x, /)", is_subnormal>(),
    function<"ldexp(x, i, /)", scale_by_power_of_two>(),
    function<"lgamma(x, /)", growing<log_gamma>>(),
    function<"log(x, base=?, /)", logarithm_to_base>(),
    function<"log10(x, /)", logarithm<std::log10>>(),
    function<"log1p(x, /)", checked<std::log1p, "argument value > -1">>(),
    function<"log2(x, /)", logarithm<std::log2>>(),
    function<"modf(x, /)", fraction_and_whole>(),
    function<"nextafter(x, y, /, *, steps=None)", step_toward>(),
    function<"pow(x, y, /)", power>(),
    function<"radians(x, /)", unchecked<to_radians>>(),
    function<"remainder(x, y, /)", checked_pair<std::remainder>>(),
    function<"signbit(x, /)", has_sign_bit>(),
    function<"sin(x, /)", checked<std::sin, "a finite input">>(),
    function<"sinh(x, /)", growing<std::sinh>>(),
    function<"sqrt(x, /)", checked<std::sqrt, "a nonnegative input">>(),
    function<"tan(x, /)", checked<std::tan, "a finite input">>(),
    function<"tanh(x, /)", unchecked<std::tanh>>(),
    function<"trunc(x, /)", truncate>(),
    function<"ulp(x, /)", unchecked<unit_in_last_place>>(),
};

}  // namespace

Result<double> relative_tolerance(Vm& vm, Value argument) {
    constexpr double kDefault = 1e-9;
    return argument ? to_double(vm, argument) : kDefault;
}

Result<bool> is_within_tolerance(Vm& vm, double distance, double magnitude, double relative, double absolute) {
    if (relative < 0 || absolute < 0) return vm.raise(ValueError, "tolerances must be non-negative");
    if (distance == 0) return true;
    return !std::isinf(magnitude) && (distance <= relative * magnitude || distance <= absolute);
}

void add_constants(Vm& vm, Module& module) {
    module.add(vm, "pi", make_float(vm, pi));
    module.add(vm, "e", make_float(vm, std::numbers::e));
    module.add(vm, "tau", make_float(vm, 2 * pi));
    module.add(vm, "inf", make_float(vm, HUGE_VAL));
    module.add(vm, "nan", make_float(vm, NAN));
}

}  // namespace math

Status initialize_math(Vm& vm, Module& module) {
    module.add_functions(vm, math::kFunctions);
    math::add_accumulating_functions(vm, module);
    math::add_constants(vm, module);
    return math::add_integer_functions(vm, module);
}

}  // namespace fathom
