// The special methods. Each Type keeps them resolved in an array, so a protocol costs one load and no lookup.
#pragma once

#include <cstddef>
#include <cstdint>

// The comparisons are in the order of Comparison. The binary operators come three times (plain, reflected, in place),
// in the order of BinaryOperator, and the unary ones in the order of UnaryOperator.
// clang-format off
#define FATHOM_SPECIALS(X)                                                                                             \
    X(Less, lt) X(LessEqual, le) X(Equal, eq) X(NotEqual, ne) X(Greater, gt) X(GreaterEqual, ge)                       \
    X(Add, add) X(Subtract, sub) X(Multiply, mul) X(MatrixMultiply, matmul) X(TrueDivide, truediv)                     \
    X(FloorDivide, floordiv) X(Modulo, mod) X(Power, pow) X(ShiftLeft, lshift) X(ShiftRight, rshift) X(BitAnd, and)    \
    X(BitOr, or) X(BitXor, xor) X(DivMod, divmod)                                                                      \
    X(ReflectedAdd, radd) X(ReflectedSubtract, rsub) X(ReflectedMultiply, rmul) X(ReflectedMatrixMultiply, rmatmul)    \
    X(ReflectedTrueDivide, rtruediv) X(ReflectedFloorDivide, rfloordiv) X(ReflectedModulo, rmod)                       \
    X(ReflectedPower, rpow) X(ReflectedShiftLeft, rlshift) X(ReflectedShiftRight, rrshift) X(ReflectedBitAnd, rand)    \
    X(ReflectedBitOr, ror) X(ReflectedBitXor, rxor) X(ReflectedDivMod, rdivmod)                                        \
    X(InPlaceAdd, iadd) X(InPlaceSubtract, isub) X(InPlaceMultiply, imul) X(InPlaceMatrixMultiply, imatmul)            \
    X(InPlaceTrueDivide, itruediv) X(InPlaceFloorDivide, ifloordiv) X(InPlaceModulo, imod) X(InPlacePower, ipow)       \
    X(InPlaceShiftLeft, ilshift) X(InPlaceShiftRight, irshift) X(InPlaceBitAnd, iand) X(InPlaceBitOr, ior)             \
    X(InPlaceBitXor, ixor)                                                                                             \
    X(Negate, neg) X(Positive, pos) X(Invert, invert) X(Absolute, abs)                                                 \
    X(Bool, bool) X(Index, index) X(Int, int) X(Float, float) X(Hash, hash) X(Repr, repr) X(Str, str)                  \
    X(Format, format) X(Length, len) X(GetItem, getitem) X(SetItem, setitem) X(DeleteItem, delitem)                    \
    X(Contains, contains) X(Missing, missing) X(Iter, iter) X(Next, next) X(Call, call) X(New, new) X(Init, init)      \
    X(Finalize, del) X(GetAttribute, getattribute) X(GetMissingAttribute, getattr) X(SetAttribute, setattr)            \
    X(DeleteAttribute, delattr) X(Get, get) X(Set, set) X(Delete, delete) X(InstanceCheck, instancecheck)              \
    X(SubclassCheck, subclasscheck) X(Class, class) X(Buffer, buffer)
// clang-format on

namespace fathom {

#define FATHOM_AS_ENUMERATOR(name, spelling) name,
enum class Special : uint8_t { FATHOM_SPECIALS(FATHOM_AS_ENUMERATOR) Count };
#undef FATHOM_AS_ENUMERATOR

inline constexpr size_t kSpecialCount = static_cast<size_t>(Special::Count);

// special_at(Special::ReflectedAdd, BinaryOperator::Modulo) is Special::ReflectedModulo.
template <class Operator>
constexpr Special special_at(Special first, Operator offset) {
    return static_cast<Special>(static_cast<int>(first) + static_cast<int>(offset));
}

}  // namespace fathom
