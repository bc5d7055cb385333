// The gamma function and its logarithm, by Lanczos's approximation with 13 terms.
//
// The C library's results differ from CPython's in the last digit, and programs print that digit. So this uses the same
// approximation as CPython, and rounds in the same places.
#include <cmath>
#include <iterator>
#include <numbers>

#include "modules/math/math_module.h"

namespace fathom::math {
namespace {

using std::numbers::pi;

constexpr double kLanczosG = 6.024680040776729583740234375;
// Below this, gamma(x) is 1/x to full precision.
constexpr double kTiny = 1e-20;

struct Term {
    double numerator;
    double denominator;
};

// In rising powers. The denominator is x(x + 1)...(x + 11).
constexpr Term kLanczosTerms[] = {
    {23531376880.41075968857200767445163675473, 0},         {42919803642.64909876895789904700198885093, 39916800},
    {35711959237.35566804944018545154716670596, 120543840}, {17921034426.03720969991975575445893111267, 150917976},
    {6039542586.35202800506429164430729792107, 105258076},  {1439720407.311721673663223072794912393972, 45995730},
    {248874557.8620541565114603864132294232163, 13339535},  {31426415.58540019438061423162831820536287, 2637558},
    {2876370.628935372441225409051620849613599, 357423},    {186056.2653952234950402949897160456992822, 32670},
    {8071.672002365816210638002902272250613822, 1925},      {210.8242777515793458725097339207133627117, 66},
    {2.506628274631000270164908177133837338626, 1},
};

// For a large argument it works in powers of 1/x, which cannot overflow.
double lanczos_sum(double x) {
    constexpr size_t kCount = std::size(kLanczosTerms);
    const bool is_small = x < 5;
    const auto step = [&](double sum, double coefficient) { return (is_small ? sum * x : sum / x) + coefficient; };
    Term sum{0, 0};
    for (size_t index = 0; index < kCount; ++index) {
        const Term& term = kLanczosTerms[is_small ? kCount - 1 - index : index];
        sum = {step(sum.numerator, term.numerator), step(sum.denominator, term.denominator)};
    }
    return sum.numerator / sum.denominator;
}

// sin(pi * x) for x >= 0. It removes whole quarter turns first, which is exact.
double sine_of_half_turns(double x) {
    x = std::fmod(x, 2);
    const double quarters = std::round(2 * x);
    const double angle = pi * (x - quarters / 2);
    const double sine = std::fmod(quarters, 2) == 0 ? std::sin(angle) : std::cos(angle);
    return quarters == 2 || quarters == 3 ? -sine : sine;
}

bool is_pole(double x) { return x <= 0 && x == std::floor(x); }

}  // namespace

double gamma(double number) {
    constexpr double kLargestExact = 23;
    constexpr double kBeyondRange = 200;
    constexpr double kLargestSinglePower = 140;
    if (std::isnan(number) || is_pole(number)) return NAN;
    const double x = std::fabs(number);
    if (x > kBeyondRange) return number > 0 ? HUGE_VAL : std::copysign(0.0, -sine_of_half_turns(x));
    if (x < kTiny) return 1 / number;
    if (x <= kLargestExact && x == std::floor(x)) {
        double factorial = 1;
        for (int factor = 2; factor < x; ++factor) factorial *= factor;
        return factorial;
    }

    constexpr double kOffset = kLanczosG - 0.5;
    const double base = x + kOffset;
    // The power magnifies the rounding error of that sum, so it is undone to first order.
    const double error = base - std::fmax(x, kOffset) - std::fmin(x, kOffset);
    const double correction = error * kLanczosG / base;
    const int factors = x < kLargestSinglePower ? 1 : 2;
    const double power = std::pow(base, (x - 0.5) / factors);

    const bool reflects = number < 0;
    double result =
        reflects ? -pi / sine_of_half_turns(x) / x * std::exp(base) / lanczos_sum(x) : lanczos_sum(x) / std::exp(base);
    result += (reflects ? -correction : correction) * result;
    for (int turn = 0; turn < factors; ++turn) result = reflects ? result / power : result * power;
    return result;
}

double log_gamma(double number) {
    const double x = std::fabs(number);
    if (!std::isfinite(x)) return x;
    if (is_pole(number)) return NAN;
    if (number == 1 || number == 2) return 0;
    if (x < kTiny) return -std::log(x);
    const double logarithm = std::log(lanczos_sum(x)) - kLanczosG + (x - 0.5) * (std::log(x + kLanczosG - 0.5) - 1);
    if (number > 0) return logarithm;
    return std::log(pi) - std::log(std::fabs(sine_of_half_turns(x))) - std::log(x) - logarithm;
}

}  // namespace fathom::math
