// The class float.
// https://docs.python.org/3.15/library/stdtypes.html#additional-methods-on-float
#include <bit>
#include <charconv>
#include <cmath>

#include "builtins/formatting/format_spec.h"
#include "builtins/numbers/number_classes.h"
#include "builtins/numbers/number_format.h"
#include "builtins/numbers/numerals.h"
#include "runtime/containers/tuple.h"
#include "runtime/numbers/conversions.h"
#include "runtime/numbers/floats.h"
#include "runtime/numbers/integers.h"
#include "runtime/numbers/magnitude.h"
#include "runtime/numbers/scanning.h"
#include "runtime/text/bytes.h"

namespace fathom {
namespace {

// ---- Construction

Result<double> parse_literal(Vm& vm, Value source) {
    std::string_view text;
    if (!read_numeral(vm, source, text)) {
        return vm.raise(TypeError, "float() argument must be a string or a real number, not '{}'", vm.type_of(source));
    }
    double number = 0;
    if (remove_underscores(vm, text) && parse_double(without_spaces(vm, text), number)) return number;
    return vm.raise(ValueError, "could not convert string to float: {}", TRY(repr(vm, source)));
}

Result<Value> float_new(Vm& vm, Type& type, Value source) {
    if (type.is_native && is_exact_float(source)) return source;
    double number = 0;
    if (!TRY(convert_to_float(vm, source, number))) number = TRY(parse_literal(vm, source));
    if (type.is_native) return make_float(vm, number);
    auto* instance = vm.make<BoxedFloat>(type);
    instance->number = number;
    return instance;
}

Result<Value> float_from_hexadecimal(Vm& vm, Type& type, Value text) {
    if (!text.is<Str>()) return vm.raise(TypeError, "bad argument type for built-in operation");
    const Value number = make_float(vm, TRY(hexadecimal_to_double(vm, to_utf8(vm, text.as<Str>()))));
    return type.is_native ? number : call(vm, &type, number);
}

Result<Value> float_from_number(Vm& vm, Type& type, Value number) {
    if (!is_exact_float(number)) number = make_float(vm, TRY(to_double(vm, number)));
    return type.is_native ? number : call(vm, &type, number);
}

// ---- Operators

Result<Value> operate(Vm& vm, BinaryOperator operation, bool is_reflected, double self, Value other) {
    if (!is_float(other) && !is_int(other)) return Value::not_implemented();
    const double operand = is_float(other) ? float_value(other) : TRY(integer_to_double(vm, exact_int(vm, other)));
    return float_operation(vm, operation, is_reflected ? operand : self, is_reflected ? self : operand);
}

template <BinaryOperator Operation, bool IsReflected>
Result<Value> float_operator(Vm& vm, double self, Value other) {
    return operate(vm, Operation, IsReflected, self, other);
}

template <bool IsReflected>
Result<Value> float_power(Vm& vm, double self, Value other, Value modulus) {
    if (modulus.is_none()) return operate(vm, BinaryOperator::Power, IsReflected, self, other);
    return vm.raise(TypeError, "pow() 3rd argument not allowed unless all arguments are integers");
}

template <Comparison TheComparison>
Value float_compare(Vm& vm, double self, Value other) {
    if (is_float(other)) return Value::boolean(holds(TheComparison, self, float_value(other)));
    if (!is_int(other)) return Value::not_implemented();
    if (std::isnan(self)) return Value::boolean(TheComparison == Comparison::NotEqual);
    return Value::boolean(holds(TheComparison, 0, integers::compare(vm, exact_int(vm, other), self)));
}

// ---- Rounding. Both of these round the exact value, ties to even, and then take the nearest float.

double round_to_decimals(double number, int64_t decimals) {
    constexpr int64_t kMostUsefulDecimals = 323;
    constexpr int64_t kLargestExactPowerOfTen = 22;
    if (decimals > kMostUsefulDecimals || std::fabs(number) >= 0x1p52) return number;
    if (decimals <= kLargestExactPowerOfTen) {
        // Rounding a product never takes it across a half that is itself a float, so only a tie can mislead.
        double scale = 1;
        for (int64_t count = 0; count < decimals; ++count) scale *= 10;
        const double scaled = number * scale;
        const double whole = std::rint(scaled);
        if (std::fabs(scaled) < 0x1p51 && std::fabs(scaled - whole) != 0.5) return whole / scale;
    }
    char text[kMostUsefulDecimals + 32];
    const auto written =
        std::to_chars(text, std::end(text), number, std::chars_format::fixed, static_cast<int>(decimals));
    parse_double({text, written.ptr}, number);
    return number;
}

Result<double> round_to_power_of_ten(Vm& vm, double number, uint64_t zeros) {
    constexpr uint64_t kMostWholeDigits = 309;
    if (zeros >= kMostWholeDigits) return std::copysign(0.0, number);
    // Counted in halves, where an odd half stands for any fraction, so that it breaks a tie.
    Integer halves = integers::shift_left(vm, integers::from_double(vm, std::fabs(number)), 1);
    if (number != std::trunc(number)) halves = integers::add(vm, halves, integers::kOne);
    const Integer unit = integers::shift_left(vm, integers::power(vm, {Value::small_int(10)}, zeros), 1);
    halves = integers::round_to_multiple(vm, halves, unit);
    int64_t exponent = 0;
    const double fraction = integers::is_zero(halves) ? 0 : integers::split_exponent(vm, halves, exponent);
    const double magnitude = std::ldexp(fraction, static_cast<int>(exponent - 1));
    if (std::isinf(magnitude)) return vm.raise(OverflowError, "rounded value too large to represent");
    return std::copysign(magnitude, number);
}

// ---- Methods

Value float_itself(Vm& vm, Value self) { return is_exact_float(self) ? self : make_float(vm, float_value(self)); }
double float_zero(Vm& /*vm*/, Value /*self*/) { return 0; }
double float_negate(Vm& /*vm*/, double self) { return -self; }
double float_absolute(Vm& /*vm*/, double self) { return std::fabs(self); }
bool float_bool(Vm& /*vm*/, double self) { return self != 0; }
bool float_is_integer(Vm& /*vm*/, double self) { return std::isfinite(self) && self == std::floor(self); }
Result<Value> float_floor(Vm& vm, double self) { return double_to_integer(vm, std::floor(self)); }
Result<Value> float_ceiling(Vm& vm, double self) { return double_to_integer(vm, std::ceil(self)); }
Tuple* float_new_arguments(Vm& vm, double self) { return Tuple::of(vm, make_float(vm, self)); }

int64_t float_hash(Vm& vm, Value self) {
    return std::isnan(float_value(self)) ? identity_hash(vm, self) : hash_double(float_value(self));
}

Result<Tuple*> float_as_integer_ratio(Vm& vm, double self) {
    if (std::isinf(self)) return vm.raise(OverflowError, "cannot convert Infinity to integer ratio");
    if (std::isnan(self)) return vm.raise(ValueError, "cannot convert NaN to integer ratio");
    if (self == std::floor(self)) return Tuple::of(vm, integers::from_double(vm, self).value, integers::kOne.value);
    const auto [mantissa, exponent] = floats::decompose(self);
    const int twos = std::countr_zero(magnitude_of(mantissa));
    return Tuple::of(vm, Value::small_int(mantissa >> twos),
                     integers::shift_left(vm, integers::kOne, -exponent - twos).value);
}

Result<Str*> float_format(Vm& vm, Value self, Str& specification) {
    if (specification.empty()) return to_str(vm, self);
    const FormatSpec spec = TRY(parse_format_spec(vm, specification, vm.type_of(self)));
    TRY(check_float_format_type(vm, spec, vm.type_of(self)));
    StrBuilder output(vm);
    TRY(append_formatted_double(vm, output, float_value(self), spec));
    return output.finish();
}

Result<Str*> float_storage_format(Vm& vm, Type& /*type*/, Str& c_type) {
    static_assert(std::endian::native == std::endian::little);
    if (c_type.equals("double") || c_type.equals("float")) return &vm.name("IEEE, little-endian");
    return vm.raise(ValueError, "__getformat__() argument 1 must be 'double' or 'float'");
}

constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, x=0, /)", float_new>(),
    FATHOM_OPERATOR_METHODS("add", Add, float_operator),
    FATHOM_OPERATOR_METHODS("sub", Subtract, float_operator),
    FATHOM_OPERATOR_METHODS("mul", Multiply, float_operator),
    FATHOM_OPERATOR_METHODS("truediv", TrueDivide, float_operator),
    FATHOM_OPERATOR_METHODS("floordiv", FloorDivide, float_operator),
    FATHOM_OPERATOR_METHODS("mod", Modulo, float_operator),
    FATHOM_OPERATOR_METHODS("divmod", DivMod, float_operator),
    method<"__pow__(self, value, mod=None, /)", float_power<false>>(),
    method<"__rpow__(self, value, mod=None, /)", float_power<true>>(),
    FATHOM_COMPARISON_METHODS(float_compare),
    method<"__neg__(self, /)", float_negate>(),
    method<"__pos__(self, /)", float_itself>(),
    method<"__abs__(self, /)", float_absolute>(),
    method<"__bool__(self, /)", float_bool>(),
    method<"__int__(self, /)", double_to_integer>(),
    method<"__float__(self, /)", float_itself>(),
    method<"__trunc__(self, /)", double_to_integer>(),
    method<"__floor__(self, /)", float_floor>(),
    method<"__ceil__(self, /)", float_ceiling>(),
    method<"__round__(self, ndigits=None, /)", round_float>(),
    method<"__hash__(self, /)", float_hash>(),
    method<"__repr__(self, /)", double_to_str>(),
    method<"__format__(self, format_spec, /)", float_format>(),
    method<"__getnewargs__(self, /)", float_new_arguments>(),
    class_method<"__getformat__(cls, typestr, /)", float_storage_format>(),
    method<"as_integer_ratio(self, /)", float_as_integer_ratio>(),
    method<"conjugate(self, /)", float_itself>(),
    method<"is_integer(self, /)", float_is_integer>(),
    method<"hex(self, /)", double_to_hexadecimal>(),
    class_method<"from_number(cls, number, /)", float_from_number>(),
    class_method<"fromhex(cls, string, /)", float_from_hexadecimal>(),
    property<"real", float_itself>(),
    property<"imag", float_zero>(),
};

}  // namespace

Result<bool> convert_to_float(Vm& vm, Value value, double& number) {
    const Value method = vm.type_of(value).special(Special::Float);
    if (!method && !has_index(vm, value)) return false;
    // Unlike an argument, an instance of a subclass is asked for its `__float__`.
    const bool is_derived_float = method && is_float(value) && !is_exact_float(value);
    number = TRY(is_derived_float ? call_float_method(vm, method, value) : to_double(vm, value));
    return true;
}

Result<Value> round_float(Vm& vm, double number, Value digits) {
    if (digits.is_absent_or_none()) return double_to_integer(vm, std::rint(number));
    const int64_t decimals = TRY(to_clamped_int64(vm, digits));
    if (!std::isfinite(number)) return make_float(vm, number);
    if (decimals >= 0) return make_float(vm, round_to_decimals(number, decimals));
    return make_float(vm, TRY(round_to_power_of_ten(vm, number, magnitude_of(decimals))));
}

constinit const ClassSpec BoxedFloat::kClass = describe_class<BoxedFloat>(
    "float", kDefinitions, kSubclassable | kMatchesSelf, {.direct_entry = direct_entry<float_new>});

}  // namespace fathom
