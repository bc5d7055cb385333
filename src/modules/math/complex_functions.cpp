// Finite arguments follow Kahan's "Branch Cuts for Complex Elementary Functions", rounding where CPython does. For
// infinities and NaN the C library has the values, those of Annex G of the C standard. Where a later edition of that
// has changed one, Python keeps C99's.
#include "modules/math/complex_functions.h"

#include <cfloat>
#include <cmath>
#include <complex>
#include <numbers>

namespace fathom::cmath {
namespace {

using std::numbers::e;
using std::numbers::ln2;
using std::numbers::pi;
using Standard = std::complex<double>;

// Past this, a sum of two parts may overflow.
constexpr double kLarge = DBL_MAX / 4;
constexpr double kLogOfLarge = 708.3964185322641;
constexpr ComplexNumber kUndefined{NAN, NAN};

bool has_part_above(ComplexNumber z, double bound) {
    return std::fabs(z.real) > bound || std::fabs(z.imaginary) > bound;
}
bool is_subnormal(ComplexNumber z) { return std::fabs(z.real) < DBL_MIN && std::fabs(z.imaginary) < DBL_MIN; }

ComplexNumber special_value(Standard (*function)(const Standard&), ComplexNumber z) {
    // A NaN's sign means nothing, and must not choose the sign of a result.
    const auto clean = [](double part) { return std::isnan(part) ? std::fabs(part) : part; };
    const Standard result = function({clean(z.real), clean(z.imaginary)});
    return {clean(result.real()), clean(result.imag())};
}

double log_of_half_magnitude(ComplexNumber z) { return std::log(std::hypot(z.real / 2, z.imaginary / 2)); }
// What the inverse functions tend to: log(abs(2z)).
double log_of_twice_magnitude(ComplexNumber z) { return log_of_half_magnitude(z) + 2 * ln2; }

// cos(y) * of_real(x) + i sin(y) * of_imaginary(x), for functions that grow like exp(abs(x)). They may overflow when
// the products do not, so a factor of e is then taken out and put back.
ComplexNumber rotate_growth(ComplexNumber z, double (*of_real)(double), double (*of_imaginary)(double), bool is_large) {
    const double x = is_large ? z.real - std::copysign(1.0, z.real) : z.real;
    const double factor = is_large ? e : 1;
    return {std::cos(z.imaginary) * of_real(x) * factor, std::sin(z.imaginary) * of_imaginary(x) * factor};
}

double log_of_magnitude(ComplexNumber z) {
    if (has_part_above(z, kLarge)) return log_of_half_magnitude(z) + ln2;
    if (is_subnormal(z)) {
        return std::log(std::hypot(std::ldexp(z.real, DBL_MANT_DIG), std::ldexp(z.imaginary, DBL_MANT_DIG))) -
               DBL_MANT_DIG * ln2;
    }
    const double magnitude = std::hypot(z.real, z.imaginary);
    if (magnitude < 0.71 || magnitude > 1.73) return std::log(magnitude);
    // Near the unit circle the logarithm would cancel most digits.
    const double larger = std::fmax(std::fabs(z.real), std::fabs(z.imaginary));
    const double smaller = std::fmin(std::fabs(z.real), std::fabs(z.imaginary));
    return std::log1p((larger - 1) * (larger + 1) + smaller * smaller) / 2;
}

}  // namespace

ComplexNumber square_root(ComplexNumber z) {
    if (!is_finite(z)) return special_value(std::sqrt<double>, z);
    if (z.real == 0 && z.imaginary == 0) return {0, z.imaginary};
    // The larger part is sqrt((abs(x) + abs(z)) / 2). Scaling by an odd power of two does the halving too.
    const int scale = is_subnormal(z) ? DBL_MANT_DIG : -3;
    const double x = std::ldexp(std::fabs(z.real), scale);
    const double larger = std::ldexp(std::sqrt(x + std::hypot(x, std::ldexp(z.imaginary, scale))), -(scale + 1) / 2);
    const double smaller = std::fabs(z.imaginary) / (2 * larger);
    if (z.real >= 0) return {larger, std::copysign(smaller, z.imaginary)};
    return {smaller, std::copysign(larger, z.imaginary)};
}

ComplexNumber exponential(ComplexNumber z) {
    if (z.real == -HUGE_VAL && !std::isfinite(z.imaginary)) return {0, 0};
    if (!is_finite(z)) return special_value(std::exp<double>, z);
    return rotate_growth(z, std::exp, std::exp, z.real > kLogOfLarge);
}

ComplexNumber logarithm(ComplexNumber z) {
    if (!is_finite(z)) return special_value(std::log<double>, z);
    return {log_of_magnitude(z), std::atan2(z.imaginary, z.real)};
}

ComplexNumber hyperbolic_cosine(ComplexNumber z) {
    if (std::isnan(z.real) && z.imaginary == 0) return {NAN, 0};
    if (!is_finite(z)) return special_value(std::cosh<double>, z);
    return rotate_growth(z, std::cosh, std::sinh, std::fabs(z.real) > kLogOfLarge);
}

ComplexNumber hyperbolic_sine(ComplexNumber z) {
    if (z.real == 0 && !std::isfinite(z.imaginary)) return {0, NAN};
    if (!is_finite(z)) return special_value(std::sinh<double>, z);
    return rotate_growth(z, std::sinh, std::cosh, std::fabs(z.real) > kLogOfLarge);
}

ComplexNumber hyperbolic_tangent(ComplexNumber z) {
    const auto [x, y] = z;
    if (!std::isfinite(y) && x == 0) return {x, NAN};
    if (!std::isfinite(y)) return std::isinf(x) ? ComplexNumber{std::copysign(1.0, x), 0} : kUndefined;
    if (!is_finite(z)) return special_value(std::tanh<double>, z);
    if (std::fabs(x) > kLogOfLarge) {
        return {std::copysign(1.0, x), 4 * std::sin(y) * std::cos(y) * std::exp(-2 * std::fabs(x))};
    }
    const double hyperbolic = std::tanh(x);
    const double circular = std::tan(y);
    const double secant = 1 / std::cosh(x);
    const double product = hyperbolic * circular;
    const double denominator = 1 + product * product;
    return {hyperbolic * (1 + circular * circular) / denominator, circular / denominator * secant * secant};
}

ComplexNumber inverse_cosine(ComplexNumber z) {
    const auto [x, y] = z;
    if (std::isinf(x) && std::isnan(y)) return {NAN, HUGE_VAL};
    if (!is_finite(z)) return special_value(std::acos<double>, z);
    if (has_part_above(z, kLarge)) return {std::atan2(std::fabs(y), x), -std::copysign(log_of_twice_magnitude(z), y)};
    const ComplexNumber minus = square_root({1 - x, -y});
    const ComplexNumber plus = square_root({1 + x, y});
    return {2 * std::atan2(minus.real, plus.real),
            std::asinh(plus.real * minus.imaginary - plus.imaginary * minus.real)};
}

ComplexNumber inverse_hyperbolic_cosine(ComplexNumber z) {
    const auto [x, y] = z;
    if (x == 0 && std::isnan(y)) return {NAN, pi / 2};
    if (!is_finite(z)) return special_value(std::acosh<double>, z);
    if (has_part_above(z, kLarge)) return {log_of_twice_magnitude(z), std::atan2(y, x)};
    const ComplexNumber minus = square_root({x - 1, y});
    const ComplexNumber plus = square_root({x + 1, y});
    return {std::asinh(minus.real * plus.real + minus.imaginary * plus.imaginary),
            2 * std::atan2(minus.imaginary, plus.real)};
}

ComplexNumber inverse_hyperbolic_sine(ComplexNumber z) {
    const auto [x, y] = z;
    if (!is_finite(z)) return special_value(std::asinh<double>, z);
    if (has_part_above(z, kLarge)) return {std::copysign(log_of_twice_magnitude(z), x), std::atan2(y, std::fabs(x))};
    const ComplexNumber minus = square_root({1 + y, -x});
    const ComplexNumber plus = square_root({1 - y, x});
    return {std::asinh(minus.real * plus.imaginary - plus.real * minus.imaginary),
            std::atan2(y, minus.real * plus.real - minus.imaginary * plus.imaginary)};
}

ComplexNumber inverse_hyperbolic_tangent(ComplexNumber z) {
    if (!is_finite(z)) return special_value(std::atanh<double>, z);
    // The function is odd, so the right half plane is enough.
    const double sign = z.real < 0 ? -1 : 1;
    const double x = sign * z.real;
    const double y = sign * z.imaginary;
    ComplexNumber result;
    if (has_part_above(z, std::sqrt(kLarge))) {
        const double half_magnitude = std::hypot(x / 2, y / 2);
        result = {x / 4 / half_magnitude / half_magnitude, std::copysign(pi / 2, y)};
    } else if (x == 1 && std::fabs(y) < std::sqrt(DBL_MIN)) {
        result = {-std::log(std::sqrt(std::fabs(y)) / std::sqrt(2.0)), std::copysign(pi / 4, y)};
    } else {
        result = {std::log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4,
                  -std::atan2(-2 * y, (1 - x) * (1 + x) - y * y) / 2};
    }
    return {sign * result.real, sign * result.imaginary};
}

}  // namespace fathom::cmath
