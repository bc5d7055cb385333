// The steps of the operator protocols. The interpreter runs a special method that is written in Python without leaving
// its loop, and comes back here if the method declines.
#pragma once

#include "bytecode/operators.h"
#include "runtime/object.h"

namespace fathom {

// The left operand's method, if it is what `left OP right` tries first; otherwise empty.
Value first_binary_method(Vm& vm, BinaryOperator operation, bool is_in_place, Value left, Value right);
// The rest of the operation, once that method has returned NotImplemented.
Result<Value> finish_binary_operation(Vm& vm, BinaryOperator operation, bool is_in_place, Value left, Value right);

Value first_comparison_method(Vm& vm, Comparison comparison, Value left, Value right);
Result<Value> finish_comparison(Vm& vm, Comparison comparison, Value left, Value right);

// What `__len__` returned, as a length.
Result<size_t> checked_length(Vm& vm, Value returned);

}  // namespace fathom
