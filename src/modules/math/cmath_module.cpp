// The `cmath` module: arguments, errors, and the functions that are rotations of others.
// https://docs.python.org/3.15/library/cmath.html
#include <cmath>
#include <numbers>

#include "modules/math/complex_functions.h"
#include "modules/math/math_module.h"
#include "runtime/containers/tuple.h"
#include "runtime/numbers/conversions.h"

namespace fathom {
namespace cmath {
namespace {

using Function = ComplexNumber (*)(ComplexNumber);
using Failure = Raised (*)(Vm&);

bool is_infinite(ComplexNumber z) { return std::isinf(z.real) || std::isinf(z.imaginary); }
bool is_not_a_number(ComplexNumber z) { return std::isnan(z.real) || std::isnan(z.imaginary); }

// -i * f(iz), which makes a circular function of an odd hyperbolic one.
template <Function Hyperbolic>
ComplexNumber circular(ComplexNumber z) {
    const ComplexNumber result = Hyperbolic({-z.imaginary, z.real});
    return {result.imaginary, -result.real};
}

ComplexNumber cosine(ComplexNumber z) { return hyperbolic_cosine({-z.imaginary, z.real}); }

ComplexNumber common_logarithm(ComplexNumber z) {
    const ComplexNumber natural = logarithm(z);
    return {natural.real / std::numbers::ln10, natural.imaginary / std::numbers::ln10};
}

// `raise_for_infinity` says what an infinite result from a finite argument means.
Result<Value> apply(Vm& vm, Value argument, Function function, Failure raise_for_infinity) {
    const ComplexNumber z = TRY(to_complex(vm, argument));
    const ComplexNumber result = function(z);
    if (is_infinite(result) && is_finite(z)) return raise_for_infinity(vm);
    if (is_not_a_number(result) && !is_not_a_number(z)) return math::raise_domain_error(vm);
    return make_complex(vm, result);
}

template <Function TheFunction, Failure RaiseForInfinity = math::raise_range_error>
Result<Value> checked(Vm& vm, Value argument) {
    return apply(vm, argument, TheFunction, RaiseForInfinity);
}

Result<Value> logarithm_to_base(Vm& vm, Value argument, Value base_argument) {
    if (!base_argument) return checked<logarithm, math::raise_domain_error>(vm, argument);
    const ComplexNumber natural = logarithm(TRY(to_complex(vm, argument)));
    const ComplexNumber base = TRY(to_complex(vm, base_argument));
    if (base.imaginary == 0 && (base.real == 0 || base.real == 1)) return math::raise_domain_error(vm);
    return make_complex(vm, divide_complex(natural, logarithm(base)));
}

Result<double> phase(Vm& vm, Value argument) {
    const ComplexNumber z = TRY(to_complex(vm, argument));
    return std::atan2(z.imaginary, z.real);
}

Result<Tuple*> to_polar(Vm& vm, Value argument) {
    const ComplexNumber z = TRY(to_complex(vm, argument));
    double radius = 0;
    if (!complex_magnitude(z, radius)) return math::raise_range_error(vm);
    return Tuple::of(vm, make_float(vm, radius), make_float(vm, std::atan2(z.imaginary, z.real)));
}

Result<Value> from_polar(Vm& vm, double radius, double angle) {
    if (!std::isfinite(angle)) {
        if (radius == 0) return make_complex(vm, 0, 0);
        if (std::isinf(angle) && !std::isnan(radius)) return math::raise_domain_error(vm);
        return make_complex(vm, std::isinf(radius) ? HUGE_VAL : NAN, NAN);
    }
    if (angle == 0) return make_complex(vm, radius, std::isnan(radius) ? 0 : std::copysign(1.0, radius) * angle);
    return make_complex(vm, radius * std::cos(angle), radius * std::sin(angle));
}

template <bool (*Test)(ComplexNumber)>
Result<bool> classify(Vm& vm, Value argument) {
    return Test(TRY(to_complex(vm, argument)));
}

Result<bool> is_close(Vm& vm, Value first_argument, Value second_argument, Value relative, double absolute) {
    const ComplexNumber first = TRY(to_complex(vm, first_argument));
    const ComplexNumber second = TRY(to_complex(vm, second_argument));
    const bool are_equal = first.real == second.real && first.imaginary == second.imaginary;
    const double distance = are_equal ? 0 : std::hypot(first.real - second.real, first.imaginary - second.imaginary);
    const double magnitude =
        std::fmax(std::hypot(first.real, first.imaginary), std::hypot(second.real, second.imaginary));
    return math::is_within_tolerance(vm, distance, magnitude, TRY(math::relative_tolerance(vm, relative)), absolute);
}

constexpr Definition kFunctions[] = {
    function<"acos(z, /)", checked<inverse_cosine>>(),
    function<"acosh(z, /)", checked<inverse_hyperbolic_cosine>>(),
    function<"asin(z, /)", checked<circular<inverse_hyperbolic_sine>>>(),
    function<"asinh(z, /)", checked<inverse_hyperbolic_sine>>(),
    function<"atan(z, /)", checked<circular<inverse_hyperbolic_tangent>, math::raise_domain_error>>(),
    function<"atanh(z, /)", checked<inverse_hyperbolic_tangent, math::raise_domain_error>>(),
    function<"cos(z, /)", checked<cosine>>(),
    function<"cosh(z, /)", checked<hyperbolic_cosine>>(),
    function<"exp(z, /)", checked<exponential>>(),
    function<"isclose(a, b, *, rel_tol=?, abs_tol=0.0)", is_close>(),
    function<"isfinite(z, /)", classify<is_finite>>(),
    function<"isinf(z, /)", classify<is_infinite>>(),
    function<"isnan(z, /)", classify<is_not_a_number>>(),
    function<"log(z, base=?, /)", logarithm_to_base>(),
    function<"log10(z, /)", checked<common_logarithm, math::raise_domain_error>>(),
    function<"phase(z, /)", phase>(),
    function<"polar(z, /)", to_polar>(),
    function<"rect(r, phi, /)", from_polar>(),
    function<"sin(z, /)", checked<circular<hyperbolic_sine>>>(),
    function<"sinh(z, /)", checked<hyperbolic_sine>>(),
    function<"sqrt(z, /)", checked<square_root>>(),
    function<"tan(z, /)", checked<circular<hyperbolic_tangent>>>(),
    function<"tanh(z, /)", checked<hyperbolic_tangent>>(),
};

}  // namespace
}  // namespace cmath

Status initialize_cmath(Vm& vm, Module& module) {
    module.add_functions(vm, cmath::kFunctions);
    math::add_constants(vm, module);
    module.add(vm, "infj", make_complex(vm, 0, HUGE_VAL));
    module.add(vm, "nanj", make_complex(vm, 0, NAN));
    return {};
}

}  // namespace fathom
