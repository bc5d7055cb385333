// The class complex.
// https://docs.python.org/3.15/library/functions.html#complex
#include <cmath>

#include "builtins/formatting/format_spec.h"
#include "builtins/numbers/number_classes.h"
#include "builtins/numbers/number_format.h"
#include "builtins/numbers/numerals.h"
#include "runtime/containers/tuple.h"
#include "runtime/hooks.h"
#include "runtime/numbers/conversions.h"
#include "runtime/numbers/floats.h"
#include "runtime/numbers/integers.h"
#include "runtime/numbers/scanning.h"

namespace fathom {
namespace {

// ---- Construction

// All of `text`: a number and a "j", where the number may be a bare sign or nothing.
bool parse_imaginary(std::string_view text, double& number) {
    if (!text.ends_with('j') && !text.ends_with('J')) return false;
    text.remove_suffix(1);
    if (parse_double(text, number)) return true;
    number = take_sign(text) ? -1 : 1;
    return text.empty();
}

bool parse_parts(std::string_view text, ComplexNumber& number) {
    if (parse_imaginary(text, number.imaginary)) return true;
    number.imaginary = 0;
    if (!take_double(text, number.real)) return false;
    return text.empty() || ((text[0] == '+' || text[0] == '-') && parse_imaginary(text, number.imaginary));
}

Result<ComplexNumber> parse_literal(Vm& vm, Str& source) {
    std::string_view text = numeral_to_ascii(vm, source);
    if (!remove_underscores(vm, text)) {
        return vm.raise(ValueError, "could not convert string to complex: {}", TRY(repr(vm, &source)));
    }
    text = without_spaces(vm, text);
    if (text.starts_with('(') && text.ends_with(')')) text = without_spaces(vm, text.substr(1, text.size() - 2));
    ComplexNumber number;
    if (parse_parts(text, number)) return number;
    return vm.raise(ValueError, "complex() arg is a malformed string");
}

bool is_real(Vm& vm, Value value) { return vm.type_of(value).special(Special::Float) || has_index(vm, value); }

Result<ComplexNumber> convert_part(Vm& vm, Value value) {
    if (value.is<Complex>()) return complex_value(value.as<Complex>());
    ComplexNumber number;
    TRY(convert_to_float(vm, value, number.real));
    return number;
}

// complex(source)
Result<ComplexNumber> convert_whole(Vm& vm, Value source) {
    if (source.is<Str>()) return parse_literal(vm, source.as<Str>());
    if (const Value converted = TRY(call_complex_method(vm, source))) return convert_part(vm, converted);
    if (is_real(vm, source)) return to_complex(vm, source);
    return vm.raise(TypeError, "complex() argument must be a string or a number, not {}",
                    qualified_type_name(vm, source));
}

Str& describe_unreal(Vm& vm, std::string_view parameter, Value value) {
    return *format_text(vm, "complex() argument '{}' must be a real number, not {}", parameter,
                        qualified_type_name(vm, value));
}

// real + imaginary * 1j, without adding zeros that would lose the sign of a part. `imaginary` may be empty.
Result<ComplexNumber> combine_parts(Vm& vm, Value real, Value imaginary) {
    const Value converted = TRY(call_complex_method(vm, real));
    if (!converted && !is_real(vm, real)) return vm.raise(TypeError, "{}", describe_unreal(vm, "real", real));
    if (imaginary && !imaginary.is<Complex>() && !is_real(vm, imaginary)) {
        return vm.raise(TypeError, "{}", describe_unreal(vm, "imag", imaginary));
    }
    if (converted && !is_real(vm, real)) TRY(warn(vm, DeprecationWarning, describe_unreal(vm, "real", real)));
    const ComplexNumber first = TRY(convert_part(vm, converted ? converted : real));
    if (!imaginary) return first;
    if (imaginary.is<Complex>()) TRY(warn(vm, DeprecationWarning, describe_unreal(vm, "imag", imaginary)));
    const ComplexNumber second = TRY(convert_part(vm, imaginary));
    return ComplexNumber{imaginary.is<Complex>() ? first.real - second.imaginary : first.real,
                         converted ? second.real + first.imaginary : second.real};
}

Value create_instance(Vm& vm, Type& type, ComplexNumber number) {
    auto* instance = vm.make<Complex>(type);
    instance->real = number.real;
    instance->imaginary = number.imaginary;
    return instance;
}

Result<Value> complex_from_parts(Vm& vm, Type& type, Value real, Value imaginary) {
    return create_instance(vm, type, TRY(combine_parts(vm, real, imaginary)));
}

Result<Value> complex_from_whole(Vm& vm, Type& type, Value source) {
    if (type.is_native && &vm.type_of(source) == &type) return source;
    return create_instance(vm, type, TRY(convert_whole(vm, source)));
}

constexpr Definition kFromWhole = constructor<"__new__(cls, source, /)", complex_from_whole>();
constexpr Definition kFromParts = constructor<"__new__(cls, /, real=0, imag=?)", complex_from_parts>();

// A lone argument means one thing by position, and another by name.
consteval Definition complex_constructor() {
    Definition definition = kFromParts;
    definition.entry = [](Vm& vm, NativeFunction& callee, const Value* values, size_t count, Tuple* keyword_names) {
        constexpr NativeEntry kWhole = kFromWhole.entry;
        constexpr NativeEntry kParts = kFromParts.entry;
        if (count == 2 && keyword_names == nullptr) return kWhole(vm, callee, values, count, keyword_names);
        return kParts(vm, callee, values, count, keyword_names);
    };
    return definition;
}

Result<Value> complex_from_number(Vm& vm, Type& type, Value number) {
    if (&vm.type_of(number) != &vm.type<Complex>()) number = make_complex(vm, TRY(to_complex(vm, number)));
    return type.is_native ? number : call(vm, &type, number);
}

// ---- Operators

[[gnu::always_inline]] inline Result<Value> operate(Vm& vm, BinaryOperator operation, bool is_reflected,
                                                    ComplexNumber self, Value other) {
    if (other.is<Complex>()) {
        const ComplexNumber operand = complex_value(other.as<Complex>());
        return complex_operation(vm, operation, is_reflected ? operand : self, is_reflected ? self : operand);
    }
    if (!is_float(other) && !is_int(other)) return Value::not_implemented();
    const double real = is_float(other) ? float_value(other) : TRY(integer_to_double(vm, exact_int(vm, other)));
    return mixed_operation(vm, operation, self, real, is_reflected);
}

template <BinaryOperator Operation, bool IsReflected>
Result<Value> complex_operator(Vm& vm, Complex& self, Value other) {
    return operate(vm, Operation, IsReflected, complex_value(self), other);
}

template <bool IsReflected>
Result<Value> complex_power(Vm& vm, Complex& self, Value other, Value modulus) {
    if (!modulus.is_none() && (other.is<Complex>() || is_float(other) || is_int(other))) {
        if (is_int(other)) TRY(integer_to_double(vm, exact_int(vm, other)));
        return vm.raise(ValueError, "complex modulo");
    }
    return complex_operator<BinaryOperator::Power, IsReflected>(vm, self, other);
}

template <Comparison TheComparison>
Value complex_compare(Vm& vm, Complex& self, Value other) {
    if (!is_equality(TheComparison)) return Value::not_implemented();
    bool is_equal = false;
    if (const Complex* operand = other.try_as<Complex>()) {
        is_equal = self.real == operand->real && self.imaginary == operand->imaginary;
    } else if (is_float(other)) {
        is_equal = self.imaginary == 0 && self.real == float_value(other);
    } else if (is_int(other)) {
        is_equal = self.imaginary == 0 && !std::isnan(self.real) &&
                   integers::compare(vm, exact_int(vm, other), self.real) == 0;
    } else {
        return Value::not_implemented();
    }
    return Value::boolean(is_equal == (TheComparison == Comparison::Equal));
}

// ---- Methods

Value complex_itself(Vm& vm, Complex& self) {
    return self.type().is_native ? &self : make_complex(vm, complex_value(self));
}
Value complex_negate(Vm& vm, Complex& self) { return make_complex(vm, -self.real, -self.imaginary); }
Value complex_conjugate(Vm& vm, Complex& self) { return make_complex(vm, self.real, -self.imaginary); }
bool complex_bool(Vm& /*vm*/, Complex& self) { return self.real != 0 || self.imaginary != 0; }

Tuple* complex_new_arguments(Vm& vm, Complex& self) {
    return Tuple::of(vm, make_float(vm, self.real), make_float(vm, self.imaginary));
}

Result<double> complex_absolute(Vm& vm, Complex& self) {
    double magnitude = 0;
    if (complex_magnitude(complex_value(self), magnitude)) return magnitude;
    return vm.raise(OverflowError, "absolute value too large");
}

int64_t complex_hash(Vm& vm, Complex& self) {
    constexpr uint64_t kImaginaryFactor = 1000003;
    const auto hash_part = [&](double part) {
        return static_cast<uint64_t>(std::isnan(part) ? identity_hash(vm, &self) : hash_double(part));
    };
    const auto hash = static_cast<int64_t>(hash_part(self.real) + kImaginaryFactor * hash_part(self.imaginary));
    return hash == -1 ? -2 : hash;
}

Result<Str*> formatted(Vm& vm, const Complex& self, const FormatSpec& spec) {
    StrBuilder output(vm);
    TRY(append_formatted_complex(vm, output, self.real, self.imaginary, spec));
    return output.finish();
}

Result<Str*> complex_repr(Vm& vm, Complex& self) { return formatted(vm, self, {}); }

Result<Str*> complex_format(Vm& vm, Complex& self, Str& specification) {
    if (specification.empty()) return to_str(vm, &self);
    return formatted(vm, self, TRY(parse_format_spec(vm, specification, self.type())));
}

constexpr Definition kDefinitions[] = {
    complex_constructor(),
    FATHOM_OPERATOR_METHODS("add", Add, complex_operator),
    FATHOM_OPERATOR_METHODS("sub", Subtract, complex_operator),
    FATHOM_OPERATOR_METHODS("mul", Multiply, complex_operator),
    FATHOM_OPERATOR_METHODS("truediv", TrueDivide, complex_operator),
    method<"__pow__(self, value, mod=None, /)", complex_power<false>>(),
    method<"__rpow__(self, value, mod=None, /)", complex_power<true>>(),
    FATHOM_COMPARISON_METHODS(complex_compare),
    method<"__neg__(self, /)", complex_negate>(),
    method<"__pos__(self, /)", complex_itself>(),
    method<"__abs__(self, /)", complex_absolute>(),
    method<"__bool__(self, /)", complex_bool>(),
    method<"__complex__(self, /)", complex_itself>(),
    method<"__hash__(self, /)", complex_hash>(),
    method<"__repr__(self, /)", complex_repr>(),
    method<"__format__(self, format_spec, /)", complex_format>(),
    method<"__getnewargs__(self, /)", complex_new_arguments>(),
    method<"conjugate(self, /)", complex_conjugate>(),
    class_method<"from_number(cls, number, /)", complex_from_number>(),
    member<"real", &Complex::real>(),
    member<"imag", &Complex::imaginary>(),
};

}  // namespace

constinit const ClassSpec Complex::kClass = describe_class<Complex>("complex", kDefinitions, kSubclassable);

}  // namespace fathom
