// The parts of the `math` module, and what it shares with `cmath`.
#pragma once

#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"

namespace fathom::math {

// `integer`, and its functions
Status add_integer_functions(Vm& vm, Module& module);
// dist, fsum, hypot, prod, sumprod
void add_accumulating_functions(Vm& vm, Module& module);
// e, inf, nan, pi, tau
void add_constants(Vm& vm, Module& module);

inline Raised raise_domain_error(Vm& vm) { return vm.raise(ValueError, "math domain error"); }
inline Raised raise_range_error(Vm& vm) { return vm.raise(OverflowError, "math range error"); }

// The rule of isclose(), given the distance of two numbers (zero if equal) and the larger of their magnitudes.
Result<bool> is_within_tolerance(Vm& vm, double distance, double magnitude, double relative, double absolute);
// Its optional `rel_tol`.
Result<double> relative_tolerance(Vm& vm, Value argument);

// These give infinity for an overflow, and NaN at a pole.
double gamma(double number);
double log_gamma(double number);

}  // namespace fathom::math
