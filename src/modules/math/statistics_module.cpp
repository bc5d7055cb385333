// The `_statistics` module: the quantiles of the normal distribution, by Wichura's algorithm AS 241 (Applied Statistics
// 37, 1988).
#include <cmath>

#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"

namespace fathom {
namespace {

// Coefficients in falling powers.
using Polynomial = double[8];

struct Rational {
    Polynomial numerator;
    Polynomial denominator;
};

constexpr Rational kCentre{
    {2.5090809287301226727e+3, 3.3430575583588128105e+4, 6.7265770927008700853e+4, 4.5921953931549871457e+4,
     1.3731693765509461125e+4, 1.9715909503065514427e+3, 1.3314166789178437745e+2, 3.3871328727963666080e+0},
    {5.2264952788528545610e+3, 2.8729085735721942674e+4, 3.9307895800092710610e+4, 2.1213794301586595867e+4,
     5.3941960214247511077e+3, 6.8718700749205790830e+2, 4.2313330701600911252e+1, 1}};
constexpr Rational kNearTail{
    {7.74545014278341407640e-4, 2.27238449892691845833e-2, 2.41780725177450611770e-1, 1.27045825245236838258e+0,
     3.64784832476320460504e+0, 5.76949722146069140550e+0, 4.63033784615654529590e+0, 1.42343711074968357734e+0},
    {1.05075007164441684324e-9, 5.47593808499534494600e-4, 1.51986665636164571966e-2, 1.48103976427480074590e-1,
     6.89767334985100004550e-1, 1.67638483018380384940e+0, 2.05319162663775882187e+0, 1}};
constexpr Rational kFarTail{
    {2.01033439929228813265e-7, 2.71155556874348757815e-5, 1.24266094738807843860e-3, 2.65321895265761230930e-2,
     2.96560571828504891230e-1, 1.78482653991729133580e+0, 5.46378491116411436990e+0, 6.65790464350110377720e+0},
    {2.04426310338993978564e-15, 1.42151175831644588870e-7, 1.84631831751005468180e-5, 7.86869131145613259100e-4,
     1.48753612908506148525e-2, 1.36929880922735805310e-1, 5.99832206555887937690e-1, 1}};

double evaluate(const Polynomial& polynomial, double x) {
    double sum = 0;
    for (const double coefficient : polynomial) sum = sum * x + coefficient;
    return sum;
}

double evaluate(const Rational& rational, double x, double factor) {
    return evaluate(rational.numerator, x) * factor / evaluate(rational.denominator, x);
}

double standard_quantile(double probability) {
    const double offset = probability - 0.5;
    if (std::fabs(offset) <= 0.425) return evaluate(kCentre, 0.180625 - offset * offset, offset);
    const double depth = std::sqrt(-std::log(offset < 0 ? probability : 1 - probability));
    const double sign = std::copysign(1.0, offset);
    return depth <= 5 ? evaluate(kNearTail, depth - 1.6, sign) : evaluate(kFarTail, depth - 5, sign);
}

Result<double> normal_quantile(Vm& vm, double probability, double mean, double deviation) {
    if (probability <= 0 || probability >= 1) {
        return vm.raise(ValueError, "inv_cdf undefined for these parameters");
    }
    return mean + standard_quantile(probability) * deviation;
}

constexpr Definition kFunctions[] = {function<"_normal_dist_inv_cdf(p, mu, sigma, /)", normal_quantile>()};

}  // namespace

Status initialize_statistics(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    return {};
}

}  // namespace fathom
