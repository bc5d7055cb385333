// What the classes of numbers share with each other and with the built-in functions.
#pragma once

#include "runtime/binding/binding.h"

namespace fathom {

// float(value), for anything but text. False, with nothing raised, if the value is not a real number.
Result<bool> convert_to_float(Vm& vm, Value value, double& number);
// round(number, digits), where `digits` may be empty or None.
Result<Value> round_float(Vm& vm, double number, Value digits);

}  // namespace fathom

// An operator's method and its reflection, from one `template <BinaryOperator, bool IsReflected> body`.
#define FATHOM_OPERATOR_METHODS(name, operation, body)                                \
    method<"__" name "__(self, value, /)", body<BinaryOperator::operation, false>>(), \
        method<"__r" name "__(self, value, /)", body<BinaryOperator::operation, true>>()
