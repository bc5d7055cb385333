// The checks on what `__int__`, `__index__`, `__float__` and `__complex__` return, for the constructors of numbers.
#pragma once

#include <string_view>

#include "runtime/numbers/floats.h"
#include "runtime/numbers/numbers.h"

namespace fathom {

Result<Integer> accept_integer_result(Vm& vm, Value receiver, std::string_view method, Value result);
// `method` is the `__float__` of the value's class.
Result<double> call_float_method(Vm& vm, Value method, Value value);
// A Complex, or empty if the value's class has no `__complex__`.
Result<Value> call_complex_method(Vm& vm, Value value);
// For an argument that may be any number.
Result<ComplexNumber> to_complex(Vm& vm, Value value);

}  // namespace fathom
