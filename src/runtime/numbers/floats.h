// Arithmetic on floats and complex numbers, where Python's rules differ from the machine's.
#pragma once

#include <cstdint>

#include "runtime/numbers/numbers.h"

namespace fathom {

struct ComplexNumber {
    double real = 0;
    double imaginary = 0;
};

inline ComplexNumber complex_value(const Complex& number) { return {number.real, number.imaginary}; }
inline Value make_complex(Vm& vm, ComplexNumber number) { return make_complex(vm, number.real, number.imaginary); }

inline ComplexNumber multiply_complex(ComplexNumber left, ComplexNumber right) {
    return {left.real * right.real - left.imaginary * right.imaginary,
            left.real * right.imaginary + left.imaginary * right.real};
}

Result<Value> complex_operation_slowly(Vm& vm, BinaryOperator operation, ComplexNumber left, ComplexNumber right);
// The arithmetic operators that complex numbers have; NotImplemented for the others. Passing the numbers to a call
// costs more than adding or multiplying them.
[[gnu::always_inline]] inline Result<Value> complex_operation(Vm& vm, BinaryOperator operation, ComplexNumber left,
                                                              ComplexNumber right) {
    switch (operation) {
        case BinaryOperator::Add: return make_complex(vm, left.real + right.real, left.imaginary + right.imaginary);
        case BinaryOperator::Subtract:
            return make_complex(vm, left.real - right.real, left.imaginary - right.imaginary);
        case BinaryOperator::Multiply: return make_complex(vm, multiply_complex(left, right));
        default: return complex_operation_slowly(vm, operation, left, right);
    }
}
// The divisor must not be zero.
ComplexNumber divide_complex(ComplexNumber dividend, ComplexNumber divisor);
// False if the result overflows.
bool complex_magnitude(ComplexNumber number, double& magnitude);

namespace floats {

// mantissa * 2**exponent, where the mantissa has 53 bits unless the number is zero.
struct Decomposition {
    int64_t mantissa;
    int exponent;
};
// For a finite number.
Decomposition decompose(double number);
// The double nearest to mantissa * 2**exponent, or infinity, for 0 <= mantissa < 2**62. A caller that has dropped bits
// keeps at least 55, and sets the lowest if it dropped any ones.
double compose(int64_t mantissa, int64_t exponent);

}  // namespace floats
}  // namespace fathom
