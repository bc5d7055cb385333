// The classes int and bool.
// https://docs.python.org/3.15/library/stdtypes.html#additional-methods-on-integer-types
#include <algorithm>

#include "builtins/formatting/format_spec.h"
#include "builtins/numbers/number_classes.h"
#include "builtins/numbers/number_format.h"
#include "builtins/numbers/numerals.h"
#include "runtime/containers/tuple.h"
#include "runtime/hooks.h"
#include "runtime/numbers/conversions.h"
#include "runtime/numbers/integers.h"
#include "runtime/numbers/magnitude.h"
#include "runtime/numbers/scanning.h"
#include "runtime/numbers/short_numerals.h"
#include "runtime/text/bytes.h"

namespace fathom {
namespace {

// ---- Construction

Raised refuse_source(Vm& vm, Value source) {
    return vm.raise(TypeError, "int() argument must be a string, a bytes-like object or a real number, not '{}'",
                    vm.type_of(source));
}

Result<Value> parse_literal(Vm& vm, Value source, int base) {
    constexpr size_t kLongestQuote = 200;
    const bool is_str = source.is<Str>();
    std::string_view text;
    if (!read_numeral(vm, source, text)) return refuse_source(vm, source);
    if (const Value number = TRY(parse_integer(vm, text, base))) return number;
    Str& quoted = *TRY(repr(vm, is_str ? source : Bytes::create(vm, text.substr(0, kLongestQuote))));
    return vm.raise(ValueError, "invalid literal for int() with base {}: {}", base,
                    substring(vm, quoted, 0, std::min(quoted.size(), kLongestQuote)));
}

[[gnu::noinline]] Result<Value> convert_to_int(Vm& vm, Value source) {
    if (is_exact_int(source)) return source;
    if (source.is_exactly<Str>()) return parse_literal(vm, source, 10);
    if (is_exact_float(source)) return double_to_integer(vm, float_value(source));
    if (source.is_bool()) return exact_int(vm, source).value;
    if (const Value method = vm.type_of(source).special(Special::Int)) {
        const Value result = TRY(call_unbound(vm, method, source));
        return TRY(accept_integer_result(vm, source, "__int__", result)).value;
    }
    if (has_index(vm, source)) return TRY(to_integer(vm, source)).value;
    return parse_literal(vm, source, 10);
}

Result<Value> convert_with_base(Vm& vm, Value source, Value base_argument) {
    if (!source) return vm.raise(TypeError, "int() missing string argument");
    const int64_t base = TRY(to_clamped_int64(vm, base_argument));
    if (base < 0 || base == 1 || base > kLargestBase) {
        return vm.raise(ValueError, "int() base must be >= 2 and <= 36, or 0");
    }
    if (!source.is<Str>() && !source.is<Bytes>() && !source.is<ByteArray>()) {
        return vm.raise(TypeError, "int() can't convert non-string with explicit base");
    }
    return parse_literal(vm, source, static_cast<int>(base));
}

Result<Value> int_new(Vm& vm, Type& type, Value source, Value base) {
    Value number = Value::small_int(0);
    if (base) {
        number = TRY(convert_with_base(vm, source, base));
    } else if (source) {
        number = TRY(convert_to_int(vm, source));
    }
    if (type.is_native) return number;
    const Magnitude magnitude({number});
    auto* instance = vm.make<BigInt>(type, magnitude.size() * sizeof(Limb));
    instance->signed_size = static_cast<int64_t>(magnitude.size()) * (magnitude.is_negative() ? -1 : 1);
    LimbArithmetic(vm).copy(instance->limbs(), magnitude.limbs());
    return instance;
}

Result<Value> call_int(Vm& vm, Type& /*type*/, Value source) {
    std::string_view text;
    if (source.is_exactly<Str>() && source.as<Str>().is_ascii) {
        text = source.as<Str>().latin1();
    } else if (source.is_exactly<Bytes>()) {
        text = source.as<Bytes>().view();
    }
    if (text.size() == 1 && text[0] >= '0' && text[0] <= '9') return Value::small_int(text[0] - '0');
    const bool is_line = text.ends_with('\n');
    if (is_line) text.remove_suffix(1);
    const Value number = read_short_decimal(text);
    if (!number) return convert_to_int(vm, source);
    if (is_line) vm.poll();
    return number;
}

// ---- Operators

template <BinaryOperator Operation, bool IsReflected>
Result<Value> int_operator(Vm& vm, Integer self, Value other) {
    if (!is_int(other)) return Value::not_implemented();
    const Integer operand = exact_int(vm, other);
    return integer_operation(vm, Operation, IsReflected ? operand : self, IsReflected ? self : operand);
}

template <bool IsReflected>
Result<Value> int_power(Vm& vm, Integer self, Value other, Value modulus) {
    if (modulus.is_none()) return int_operator<BinaryOperator::Power, IsReflected>(vm, self, other);
    if (!is_int(other) || !is_int(modulus)) return Value::not_implemented();
    const Integer operand = exact_int(vm, other);
    const Integer base = IsReflected ? operand : self;
    return TRY(integers::modular_power(vm, base, IsReflected ? self : operand, exact_int(vm, modulus))).value;
}

template <Comparison TheComparison>
Value int_compare(Vm& vm, Integer self, Value other) {
    if (!is_int(other)) return Value::not_implemented();
    return Value::boolean(holds(TheComparison, integers::compare(vm, self, exact_int(vm, other)), 0));
}

// ---- Methods

Integer int_itself(Vm& /*vm*/, Integer self) { return self; }
Integer int_zero(Vm& /*vm*/, Value /*self*/) { return integers::kZero; }
Integer int_one(Vm& /*vm*/, Value /*self*/) { return integers::kOne; }
bool int_bool(Vm& /*vm*/, Integer self) { return !integers::is_zero(self); }
bool int_is_integer(Vm& /*vm*/, Value /*self*/) { return true; }
size_t int_bit_length(Vm& /*vm*/, Integer self) { return integers::bit_length(self); }
Result<Str*> int_repr(Vm& vm, Integer self) { return integer_to_str(vm, self); }
Tuple* int_new_arguments(Vm& vm, Integer self) { return Tuple::of(vm, self.value); }
Tuple* int_as_integer_ratio(Vm& vm, Integer self) { return Tuple::of(vm, self.value, integers::kOne.value); }

int64_t int_hash(Vm& vm, Integer self) {
    vm.poll(Magnitude(self).size() / 4);
    return hash_integer(self);
}

// What CPython reports: a header, and digits of 30 bits.
size_t int_size(Vm& /*vm*/, Integer self) {
    return 24 + 4 * std::max<size_t>((integers::bit_length(self) + 29) / 30, 1);
}

Result<Str*> int_format(Vm& vm, Value self, Str& specification) {
    if (specification.empty()) return to_str(vm, self);
    const FormatSpec spec = TRY(parse_format_spec(vm, specification, vm.type_of(self)));
    TRY(check_integer_format_type(vm, spec, vm.type_of(self)));
    StrBuilder output(vm);
    TRY(append_formatted_integer(vm, output, exact_int(vm, self), spec));
    return output.finish();
}

Result<Integer> int_round(Vm& vm, Integer self, Value digits) {
    if (digits.is_none()) return self;
    const Integer places = integers::negate(vm, TRY(to_integer(vm, digits)));
    if (sign_of(places) <= 0) return self;
    if (compare_integers(places, {Value::small_int(integers::bit_length(self))}) > 0) return integers::kZero;
    return integers::round_to_multiple(vm, self, TRY(integers::power(vm, {Value::small_int(10)}, places)));
}

Result<bool> is_little_endian(Vm& vm, const Str& byte_order) {
    if (byte_order.equals("little")) return true;
    if (byte_order.equals("big")) return false;
    return vm.raise(ValueError, "byteorder must be either 'little' or 'big'");
}

Result<Bytes*> int_to_bytes(Vm& vm, Integer self, int64_t length, Str& byte_order, Value signedness) {
    if (length < 0) return vm.raise(ValueError, "length cannot be negative");
    const bool is_signed = TRY(is_true(vm, signedness));
    const bool is_little = TRY(is_little_endian(vm, byte_order));
    TRY(vm.check_size(length));
    if (integers::is_negative(self) && !is_signed) {
        return vm.raise(OverflowError, "can't convert negative int to unsigned");
    }
    Bytes* bytes = Bytes::allocate(vm, length);
    const bool has_room = length != 0 || integers::is_zero(self);
    if (has_room && integers::to_bytes(vm, self, {bytes->data(), bytes->size()}, is_little, is_signed)) return bytes;
    return vm.raise(OverflowError, "int too big to convert");
}

// As bytes(source), which may not be a count or a string here.
Result<Value> bytes_from(Vm& vm, Value source) {
    if (source.is_exactly<Bytes>()) return source;
    const bool converts_itself = static_cast<bool>(find_in_type(vm, vm.type_of(source), vm.name("__bytes__")));
    if (!converts_itself && !has_buffer(source)) {
        if (source.is<Str>() || !is_iterable(vm, source)) {
            return vm.raise(TypeError, "cannot convert '{}' object to bytes", vm.type_of(source));
        }
        source = TRY(get_iterator(vm, source));
    }
    return call(vm, &vm.type<Bytes>(), source);
}

Result<Value> int_from_bytes(Vm& vm, Type& type, Value source, Str& byte_order, bool is_signed) {
    const bool is_little = TRY(is_little_endian(vm, byte_order));
    const Value bytes = TRY(bytes_from(vm, source));
    const Value number = integers::from_bytes(vm, bytes.as<Bytes>().view(), is_little, is_signed).value;
    return &type == &vm.type<BigInt>() ? number : call(vm, &type, number);
}

constexpr Definition kIntDefinitions[] = {
    constructor<"__new__(cls, x=?, /, base=?)", int_new>(),
    FATHOM_OPERATOR_METHODS("add", Add, int_operator),
    FATHOM_OPERATOR_METHODS("sub", Subtract, int_operator),
    FATHOM_OPERATOR_METHODS("mul", Multiply, int_operator),
    FATHOM_OPERATOR_METHODS("truediv", TrueDivide, int_operator),
    FATHOM_OPERATOR_METHODS("floordiv", FloorDivide, int_operator),
    FATHOM_OPERATOR_METHODS("mod", Modulo, int_operator),
    FATHOM_OPERATOR_METHODS("divmod", DivMod, int_operator),
    FATHOM_OPERATOR_METHODS("lshift", ShiftLeft, int_operator),
    FATHOM_OPERATOR_METHODS("rshift", ShiftRight, int_operator),
    FATHOM_OPERATOR_METHODS("and", BitAnd, int_operator),
    FATHOM_OPERATOR_METHODS("or", BitOr, int_operator),
    FATHOM_OPERATOR_METHODS("xor", BitXor, int_operator),
    method<"__pow__(self, value, mod=None, /)", int_power<false>>(),
    method<"__rpow__(self, value, mod=None, /)", int_power<true>>(),
    FATHOM_COMPARISON_METHODS(int_compare),
    method<"__neg__(self, /)", integers::negate>(),
    method<"__pos__(self, /)", int_itself>(),
    method<"__abs__(self, /)", integers::absolute>(),
    method<"__invert__(self, /)", integers::invert>(),
    method<"__bool__(self, /)", int_bool>(),
    method<"__int__(self, /)", int_itself>(),
    method<"__index__(self, /)", int_itself>(),
    method<"__float__(self, /)", integer_to_double>(),
    method<"__trunc__(self, /)", int_itself>(),
    method<"__floor__(self, /)", int_itself>(),
    method<"__ceil__(self, /)", int_itself>(),
    method<"__round__(self, ndigits=None, /)", int_round>(),
    method<"__hash__(self, /)", int_hash>(),
    method<"__repr__(self, /)", int_repr>(),
    method<"__format__(self, format_spec, /)", int_format>(),
    method<"__getnewargs__(self, /)", int_new_arguments>(),
    method<"__sizeof__(self, /)", int_size>(),
    method<"as_integer_ratio(self, /)", int_as_integer_ratio>(),
    method<"bit_count(self, /)", integers::bit_count>(),
    method<"bit_length(self, /)", int_bit_length>(),
    method<"conjugate(self, /)", int_itself>(),
    method<"is_integer(self, /)", int_is_integer>(),
    method<"to_bytes(self, /, length=1, byteorder='big', *, signed=False)", int_to_bytes>(),
    class_method<"from_bytes(cls, /, bytes, byteorder='big', *, signed=False)", int_from_bytes>(),
    property<"real", int_itself>(),
    property<"imag", int_zero>(),
    property<"numerator", int_itself>(),
    property<"denominator", int_one>(),
};

// ---- bool

bool bool_new(Vm& /*vm*/, Type& /*type*/, bool truth) { return truth; }
Str* bool_repr(Vm& vm, Value self) { return self.as_bool() ? &vm.name("True") : &vm.name("False"); }

template <BinaryOperator Operation, bool IsReflected>
Result<Value> bool_operator(Vm& vm, Integer self, Value other) {
    const Value result = TRY(int_operator<Operation, IsReflected>(vm, self, other));
    return other.is_bool() ? Value::boolean(result.as_small_int() != 0) : result;
}

Result<Integer> bool_invert(Vm& vm, Integer self) {
    TRY(warn(vm, DeprecationWarning,
             vm.name("Bitwise inversion '~' on bool is deprecated and will be removed in Python 3.16. This returns the "
                     "bitwise inversion of the underlying int object and is usually not what you expect from negating "
                     "a bool. Use the 'not' operator for boolean negation or ~int(x) if you really want the bitwise "
                     "inversion of the underlying int.")));
    return integers::invert(vm, self);
}

constexpr Definition kBoolDefinitions[] = {
    constructor<"__new__(cls, object=False, /)", bool_new>(), method<"__repr__(self, /)", bool_repr>(),
    FATHOM_OPERATOR_METHODS("and", BitAnd, bool_operator),    FATHOM_OPERATOR_METHODS("or", BitOr, bool_operator),
    FATHOM_OPERATOR_METHODS("xor", BitXor, bool_operator),    method<"__invert__(self, /)", bool_invert>(),
};

}  // namespace

constinit const ClassSpec BigInt::kClass = describe_class<BigInt>(
    "int", kIntDefinitions, kSubclassable | kVariableSize | kMatchesSelf, {.direct_entry = direct_entry<call_int>});
constinit const ClassSpec kBoolClass = describe_class<BigInt>("bool", kBoolDefinitions, 0, {.base = &BigInt::kClass});

}  // namespace fathom
