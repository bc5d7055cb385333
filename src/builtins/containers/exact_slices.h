// Index arithmetic on ints of any size, for slice.indices() and for ranges, which may be longer than any sequence.
#pragma once

#include "runtime/containers/slice.h"
#include "runtime/numbers/integers.h"
#include "runtime/numbers/numbers.h"

namespace fathom {

// These take and give exact ints.
template <BinaryOperator Operation>
Result<Value> calculate(Vm& vm, Value left, Value right) {
    return integer_operation(vm, Operation, Integer{left}, Integer{right});
}
inline bool is_negative_int(Value number) { return sign_of(Integer{number}) < 0; }
inline bool is_lower_int(Vm& vm, Value left, Value right) {
    return integers::compare(vm, Integer{left}, Integer{right}) < 0;
}

struct ExactBounds {
    Value start;
    Value stop;
    Value step;
};

// slice.indices(length)
Result<ExactBounds> exact_bounds(Vm& vm, const Slice& slice, Value length);

}  // namespace fathom
