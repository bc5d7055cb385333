// The operators of the language, shared by the compiler and the object protocols.
#pragma once

#include <cstdint>

namespace fathom {

// In the order of the binary opcodes. DivMod has no opcode.
enum class BinaryOperator : uint8_t {
    Add,
    Subtract,
    Multiply,
    MatrixMultiply,
    TrueDivide,
    FloorDivide,
    Modulo,
    Power,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    DivMod,
};
inline constexpr int kBinaryOperatorCount = 14;

enum class UnaryOperator : uint8_t { Negate, Positive, Invert, Absolute };

// In the order of the branch opcodes.
enum class Comparison : uint8_t { Less, LessEqual, Equal, NotEqual, Greater, GreaterEqual };

template <class T>
constexpr bool holds(Comparison comparison, const T& left, const T& right) {
    switch (comparison) {
        case Comparison::Less: return left < right;
        case Comparison::LessEqual: return left <= right;
        case Comparison::Equal: return left == right;
        case Comparison::NotEqual: return left != right;
        case Comparison::Greater: return left > right;
        case Comparison::GreaterEqual: return left >= right;
    }
    return false;
}

constexpr bool is_equality(Comparison comparison) {
    return comparison == Comparison::Equal || comparison == Comparison::NotEqual;
}

}  // namespace fathom
