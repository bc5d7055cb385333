// The `math` module: its functions of floats. Errors are told from the results, never from errno.
// https://docs.python.org/3.11/library/math.html
#include "modules/math/math_module.h"

#include <algorithm>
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

// What an infinite result from a finite argument means.
enum class Infinity : uint8_t { IsPole, IsOverflow };

template <Unary Function, Infinity Meaning = Infinity::IsPole>
Result<double> checked(Vm& vm, double number) {
    const double result = Function(number);
    if (std::isfinite(result)) [[likely]] {
        return result;
    }
    if (std::isnan(result) ? std::isnan(number) : std::isinf(number)) return result;
    return std::isinf(result) && Meaning == Infinity::IsOverflow ? raise_range_error(vm) : raise_domain_error(vm);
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
Result<double> logarithm(Vm& vm, Value number) {
    if (!number.is<BigInt>() || integers::bit_length(exact_int(vm, number)) < DBL_MAX_EXP) {
        return checked<Logarithm>(
            vm, number.is<BigInt>() ? TRY(integer_to_double(vm, exact_int(vm, number))) : TRY(to_double(vm, number)));
    }
    int64_t exponent = 0;
    const double fraction = integers::split_exponent(vm, exact_int(vm, number), exponent);
    if (fraction < 0) return raise_domain_error(vm);
    if (exponent == DBL_MAX_EXP) return Logarithm(std::ldexp(fraction, DBL_MAX_EXP));
    return Logarithm(fraction) + Logarithm(2) * static_cast<double>(exponent);
}

Result<Value> logarithm_to_base(Vm& vm, Values arguments) {
    if (arguments.empty() || arguments.size() > 2) return vm.raise(TypeError, "math.log requires 1 to 2 arguments");
    const double natural = TRY(logarithm<std::log>(vm, arguments[0]));
    if (arguments.size() == 1) return make_float(vm, natural);
    return float_operation(vm, BinaryOperator::TrueDivide, natural, TRY(logarithm<std::log>(vm, arguments[1])));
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

Result<bool> is_close(Vm& vm, double first, double second, Value relative, double absolute) {
    const double distance = first == second ? 0 : std::fabs(first - second);
    return is_within_tolerance(vm, distance, std::fmax(std::fabs(first), std::fabs(second)),
                               TRY(relative_tolerance(vm, relative)), absolute);
}

constexpr Definition kFunctions[] = {
    function<"acos(x, /)", checked<std::acos>>(),
    function<"acosh(x, /)", checked<std::acosh>>(),
    function<"asin(x, /)", checked<std::asin>>(),
    function<"asinh(x, /)", unchecked<std::asinh>>(),
    function<"atan(x, /)", unchecked<std::atan>>(),
    function<"atan2(y, x, /)", checked_pair<std::atan2>>(),
    function<"atanh(x, /)", checked<std::atanh>>(),
    function<"cbrt(x, /)", unchecked<std::cbrt>>(),
    function<"ceil(x, /)", round_to_integer<std::ceil, "__ceil__">>(),
    function<"copysign(x, y, /)", checked_pair<std::copysign>>(),
    function<"cos(x, /)", checked<std::cos>>(),
    function<"cosh(x, /)", checked<std::cosh, Infinity::IsOverflow>>(),
    function<"degrees(x, /)", unchecked<to_degrees>>(),
    function<"erf(x, /)", unchecked<std::erf>>(),
    function<"erfc(x, /)", unchecked<std::erfc>>(),
    function<"exp(x, /)", checked<std::exp, Infinity::IsOverflow>>(),
    function<"exp2(x, /)", checked<std::exp2, Infinity::IsOverflow>>(),
    function<"expm1(x, /)", checked<std::expm1, Infinity::IsOverflow>>(),
    function<"fabs(x, /)", unchecked<std::fabs>>(),
    function<"floor(x, /)", round_to_integer<std::floor, "__floor__">>(),
    function<"fmod(x, y, /)", checked_pair<std::fmod>>(),
    function<"frexp(x, /)", fraction_and_exponent>(),
    function<"gamma(x, /)", checked<gamma, Infinity::IsOverflow>>(),
    function<"isclose(a, b, *, rel_tol=?, abs_tol=0.0)", is_close>(),
    function<"isfinite(x, /)", is_finite>(),
    function<"isinf(x, /)", is_infinite>(),
    function<"isnan(x, /)", is_not_a_number>(),
    function<"ldexp(x, i, /)", scale_by_power_of_two>(),
    function<"lgamma(x, /)", checked<log_gamma, Infinity::IsOverflow>>(),
    function<"log(*args)", logarithm_to_base>(),
    function<"log10(x, /)", logarithm<std::log10>>(),
    function<"log1p(x, /)", checked<std::log1p>>(),
    function<"log2(x, /)", logarithm<std::log2>>(),
    function<"modf(x, /)", fraction_and_whole>(),
    function<"nextafter(x, y, /)", checked_pair<std::nextafter>>(),
    function<"pow(x, y, /)", power>(),
    function<"radians(x, /)", unchecked<to_radians>>(),
    function<"remainder(x, y, /)", checked_pair<std::remainder>>(),
    function<"sin(x, /)", checked<std::sin>>(),
    function<"sinh(x, /)", checked<std::sinh, Infinity::IsOverflow>>(),
    function<"sqrt(x, /)", checked<std::sqrt>>(),
    function<"tan(x, /)", checked<std::tan>>(),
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
    math::add_integer_functions(vm, module);
    math::add_accumulating_functions(vm, module);
    math::add_constants(vm, module);
    return {};
}

}  // namespace fathom
