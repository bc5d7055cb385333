// The elementary functions of a complex number. They never fail: an overflow or a pole gives an infinite part, and an
// argument outside the domain gives NaN.
#pragma once

#include <cmath>

#include "runtime/numbers/floats.h"

namespace fathom::cmath {

inline bool is_finite(ComplexNumber z) { return std::isfinite(z.real) && std::isfinite(z.imaginary); }

ComplexNumber square_root(ComplexNumber z);
ComplexNumber exponential(ComplexNumber z);
ComplexNumber logarithm(ComplexNumber z);
ComplexNumber hyperbolic_cosine(ComplexNumber z);
ComplexNumber hyperbolic_sine(ComplexNumber z);
ComplexNumber hyperbolic_tangent(ComplexNumber z);
ComplexNumber inverse_cosine(ComplexNumber z);
ComplexNumber inverse_hyperbolic_cosine(ComplexNumber z);
ComplexNumber inverse_hyperbolic_sine(ComplexNumber z);
ComplexNumber inverse_hyperbolic_tangent(ComplexNumber z);

}  // namespace fathom::cmath
