// Arithmetic on floats and complex numbers, where Python's rules differ from the machine's.
#pragma once

#include <cmath>
#include <cstdint>

#include "runtime/numbers/numbers.h"

namespace fathom {

struct ComplexNumber {
    double real = 0;
    double imaginary = 0;
};

inline ComplexNumber complex_value(const Complex& number) { return {number.real, number.imaginary}; }
inline Value make_complex(Vm& vm, ComplexNumber number) { return make_complex(vm, number.real, number.imaginary); }

inline ComplexNumber plain_product(ComplexNumber left, ComplexNumber right) {
    return {left.real * right.real - left.imaginary * right.imaginary,
            left.real * right.imaginary + left.imaginary * right.real};
}
// For a product of which both parts came out as NaN, though it may be infinite. The rules are those of C's Annex G.
[[gnu::cold]] ComplexNumber recover_product(ComplexNumber left, ComplexNumber right);
inline ComplexNumber multiply_complex(ComplexNumber left, ComplexNumber right) {
    const ComplexNumber product = plain_product(left, right);
    return std::isnan(product.real) && std::isnan(product.imaginary) ? recover_product(left, right) : product;
}

// With a real operand, which has no imaginary part, not even a zero.
Result<Value> mixed_operation(Vm& vm, BinaryOperator operation, ComplexNumber number, double real, bool is_real_first);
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

// IEEE 754's binary16. What is too large for it becomes an infinity.
double from_half(uint16_t bits);
uint16_t to_half(double number);

}  // namespace floats

// `%` and `//`, for a divisor that is not zero.
double floor_remainder(double dividend, double divisor);
double floor_quotient(double dividend, double divisor);

}  // namespace fathom
