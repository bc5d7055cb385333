// int, bool, float and complex: their layouts, and the conversions that all native code needs.
#pragma once

#include <cstdint>
#include <string_view>

#include "bytecode/operators.h"
#include "runtime/object.h"
#include "runtime/vm.h"

namespace fathom {

// An int that does not fit a Value, or an instance of a subclass of int, which may be of any size.
struct BigInt : Object {
    static constexpr Kind kKind = Kind::BigInt;
    using KindOwner = BigInt;
    static const ClassSpec kClass;  // int

    // The number of limbs, negated for a negative number. The last limb is not zero.
    int64_t signed_size;

    bool is_negative() const { return signed_size < 0; }
    size_t size() const { return static_cast<size_t>(signed_size < 0 ? -signed_size : signed_size); }
    uint64_t* limbs() { return reinterpret_cast<uint64_t*>(this + 1); }
    const uint64_t* limbs() const { return reinterpret_cast<const uint64_t*>(this + 1); }
};

extern const ClassSpec kBoolClass;

// A float that does not fit a Value, or an instance of a subclass of float.
struct BoxedFloat : Object {
    static constexpr Kind kKind = Kind::Float;
    using KindOwner = BoxedFloat;
    static const ClassSpec kClass;  // float

    double number;
};

struct Complex : Object {
    static const ClassSpec kClass;

    double real;
    double imaginary;
};

// A Value that is exactly an int: small, or else a BigInt that is too large to be small.
struct Integer {
    Value value;
};
template <>
inline constexpr bool kHasSpareWord<Integer> = true;

// These two accept subclasses, and so bool.
inline bool is_int(Value value) { return value.is_small_int() || value.is_bool() || value.is<BigInt>(); }
inline bool is_float(Value value) { return value.is_immediate_float() || value.is<BoxedFloat>(); }
inline bool is_exact_int(Value value) { return value.is_small_int() || value.is_exactly<BigInt>(); }
inline bool is_exact_float(Value value) { return value.is_immediate_float() || value.is_exactly<BoxedFloat>(); }

Value make_big_int(Vm& vm, __int128 number);
inline Value make_int(Vm& vm, int64_t number) {
    return Value::fits_small_int(number) ? Value::small_int(number) : make_big_int(vm, number);
}
inline Value make_unsigned_int(Vm& vm, uint64_t number) {
    return number <= Value::kLargestSmallInt ? Value::small_int(number) : make_big_int(vm, number);
}

Value box_float(Vm& vm, double number);
inline Value make_float(Vm& vm, double number) {
    const Value immediate = Value::immediate_float(number);
    return immediate ? immediate : box_float(vm, number);
}
// For a value that is_float().
inline double float_value(Value value) {
    return value.is_immediate_float() ? value.as_immediate_float() : value.as<BoxedFloat>().number;
}
Value make_complex(Vm& vm, double real, double imaginary);

// ---- Conversions, which may call __index__ or __float__

bool has_index(Vm& vm, Value value);
// operator.index(), made exact.
Result<Integer> to_integer(Vm& vm, Value value);
// Raises `overflow` if the number does not fit: OverflowError in general, IndexError for a subscript.
Result<int64_t> to_int64_slowly(Vm& vm, Value value, ExceptionId overflow);
inline Result<int64_t> to_int64(Vm& vm, Value value, ExceptionId overflow = OverflowError) {
    return value.is_small_int() ? Result<int64_t>(value.as_small_int()) : to_int64_slowly(vm, value, overflow);
}
// Saturates instead.
Result<int64_t> to_clamped_int64(Vm& vm, Value value);
// Raises "must be real number, not str".
Result<double> to_double_slowly(Vm& vm, Value value);
inline Result<double> to_double(Vm& vm, Value value) {
    return value.is_immediate_float() ? Result<double>(value.as_immediate_float()) : to_double_slowly(vm, value);
}

// ---- Exact numbers. These run no Python code.

// For a value that is_int().
Integer exact_int(Vm& vm, Value value);
// -1, 0 or 1.
int sign_of(Integer number);
int compare_integers(Integer left, Integer right);
int64_t hash_integer(Integer number);
// For a number that is not NaN, which hashes by identity.
int64_t hash_double(double number);
// Every operator but MatrixMultiply. DivMod gives a tuple, and TrueDivide or a negative power a float.
Result<Value> integer_operation(Vm& vm, BinaryOperator operation, Integer left, Integer right);
// The arithmetic operators; NotImplemented for the others.
Result<Value> float_operation(Vm& vm, BinaryOperator operation, double left, double right);
// Raises OverflowError.
Result<double> integer_to_double(Vm& vm, Integer number);
// Truncates. Raises for NaN and the infinities.
Result<Value> double_to_integer(Vm& vm, double number);

// Whether a conversion raises past Vm::max_int_digits.
enum class DigitLimit : bool { Kept, Waived };

// As int(text, base) for ASCII text, or the empty Value if it is not a number.
Result<Value> parse_integer(Vm& vm, std::string_view text, int base, DigitLimit limit = DigitLimit::Kept);
// The digits in base 2, 8, 10 or 16, after a minus if negative, with no prefix.
Result<Str*> integer_to_str(Vm& vm, Integer number, int base = 10, DigitLimit limit = DigitLimit::Kept);
// As float(text) for ASCII text without spaces or underscores. False if it is not a number.
bool parse_double(std::string_view text, double& number);
// repr(number)
Str* double_to_str(Vm& vm, double number);

}  // namespace fathom
