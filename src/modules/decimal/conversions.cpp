// Decimals to and from Python's other numbers, and their comparisons and hashes, which agree with those of the others.
#include <cmath>

#include "modules/decimal/decimal.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/errors/exception.h"
#include "runtime/numbers/integers.h"
#include "runtime/numbers/magnitude.h"

namespace fathom::decimal {
namespace {

// ---- From other values

Result<Str*> tuple_to_text(Vm& vm, Tuple& parts) {
    if (parts.size() != 3) return vm.raise(ValueError, "argument must be a sequence of length 3");
    const auto is_digit = [&](Value value, int64_t most) {
        const Value exact = is_int(value) ? exact_int(vm, value).value : Value::none();
        return exact.is_small_int() && exact.as_small_int() >= 0 && exact.as_small_int() <= most;
    };
    if (!is_digit(parts[0], 1)) return vm.raise(ValueError, "sign must be an integer with the value 0 or 1");
    const Str* code = parts[2].try_as<Str>();
    if (code != nullptr && !code->equals("F") && !code->equals("n") && !code->equals("N")) {
        return vm.raise(ValueError, "string argument in the third position must be 'F', 'n' or 'N'");
    }
    if (code == nullptr && !is_int(parts[2])) return vm.raise(ValueError, "exponent must be an integer");
    const int64_t exponent = code == nullptr ? TRY(to_machine_integer(vm, parts[2])) : 0;

    const auto refuse_digits = [&] { return vm.raise(ValueError, "coefficient must be a tuple of digits"); };
    if (!parts[1].is<Tuple>() && !parts[1].is<List>()) return refuse_digits();
    const Tuple& digits = *TRY(to_tuple(vm, parts[1]));
    Str& numeral = *Str::allocate(vm, digits.size() + 1, 0x7F);
    char* next = numeral.units<char>();
    *next++ = '0';
    for (const Value digit : digits) {
        vm.poll();
        if (!is_digit(digit, 9)) return refuse_digits();
        *next++ = static_cast<char>('0' + exact_int(vm, digit).value.as_small_int());
    }
    const char* sign = integers::is_zero(exact_int(vm, parts[0])) ? "" : "-";
    if (code == nullptr) return format_text(vm, "{}{}E{}", sign, numeral, exponent);
    if (code->equals("F")) return format_text(vm, "{}Inf", sign);
    return format_text(vm, "{}{}{}", sign, code->equals("n") ? "NaN" : "sNaN", numeral);
}

bool is_representable(Vm& vm, const Number& number) {
    return number.exponent > -2 * kLargestSetting && adjusted_exponent(vm, number) <= kLargestSetting;
}

Result<Decimal*> create_decimal(Vm& vm, Type& type, Value value, Value given_context) {
    Context& context = *TRY(given_or_current_context(vm, given_context));
    Decimal* made = TRY(convert_to_decimal(vm, value, context, false));
    return &made->type() == &type && (made != value.as_object() || type.is_native)
               ? made
               : make_decimal(vm, type, made->number(), made->form);
}

Result<Value> from_float(Vm& vm, Type& type, Value value) {
    Decimal* made = TRY(decimal_of_real(vm, value));
    return &type == &made->type() ? Result<Value>(made) : call(vm, &type, made);
}

Result<Value> from_number(Vm& vm, Type& type, Value value) {
    if (is_int(value) || is_float(value)) return from_float(vm, type, value);
    if (!value.is<Decimal>()) return raise_not_convertible(vm, value);
    return type.is_native && &vm.type_of(value) == &type ? Result<Value>(value) : call(vm, &type, value);
}

// ---- To other values

Status require_finite(Vm& vm, const Decimal& self, const char* goal) {
    if (self.is_nan()) return vm.raise(ValueError, "cannot convert NaN to {}", goal);
    if (!self.is_finite()) return vm.raise(OverflowError, "cannot convert Infinity to {}", goal);
    return {};
}

Integer signed_integer(Vm& vm, const Coefficient& coefficient, bool is_negative) {
    const Integer magnitude = as_integer(vm, coefficient);
    return is_negative ? integers::negate(vm, magnitude) : magnitude;
}

template <Rounding Mode>
Result<Integer> to_int(Vm& vm, Decimal& self) {
    return round_to_int(vm, self, Mode);
}

Result<double> to_float(Vm& vm, Decimal& self) {
    constexpr int64_t kLargestExactPower = 22;
    if (self.form == Form::SignallingNan) return vm.raise(ValueError, "cannot convert signaling NaN to float");
    const Coefficient coefficient = self.number().coefficient;
    double result = 0;
    if (!self.is_finite()) {
        result = self.is_nan() ? NAN : HUGE_VAL;
    } else if (coefficient.is_one_word() && self.low_bits >> 53 == 0 && std::abs(self.exponent) <= kLargestExactPower) {
        // Both are exact, so the one operation rounds correctly.
        const auto digits = static_cast<double>(self.low_bits);
        const auto unit = static_cast<double>(kPowersOfTen[std::abs(self.exponent)]);
        result = self.exponent < 0 ? digits / unit : digits * unit;
    } else {
        parse_double(TRY(to_scientific(vm, self, false))->latin1(), result);
    }
    return std::copysign(result, self.is_negative ? -1.0 : 1.0);
}

Result<Value> to_complex_number(Vm& vm, Decimal& self) { return make_complex(vm, TRY(to_float(vm, self)), 0); }

Result<Tuple*> to_ratio(Vm& vm, Decimal& self) {
    TRY(require_finite(vm, self, "integer ratio"));
    const Coefficient coefficient = self.number().coefficient;
    if (self.exponent >= 0 || coefficient.is_zero()) {
        return Tuple::of(vm, TRY(round_to_int(vm, self, Rounding::Down)).value, integers::kOne.value);
    }
    TRY(vm.check_size(static_cast<size_t>(-self.exponent / 2)));
    const Integer above = signed_integer(vm, coefficient, self.is_negative);
    const Integer below = as_integer(vm, power_of_ten(vm, -self.exponent));
    const Integer common = integers::greatest_common_divisor(vm, above, below);
    return Tuple::of(vm, integers::divide(vm, above, common).quotient.value,
                     integers::divide(vm, below, common).quotient.value);
}

Result<Value> to_named_tuple(Vm& vm, Decimal& self) {
    const Coefficient coefficient = self.number().coefficient;
    const std::string_view text =
        self.is_nan() && coefficient.is_zero() ? "" : TRY(digits_of(vm, coefficient))->latin1();
    Tuple* digits = Tuple::allocate(vm, text.size());
    vm.poll(text.size());
    for (size_t index = 0; index < text.size(); ++index) digits->slots()[index] = Value::small_int(text[index] - '0');
    const Value exponent = self.is_finite() ? make_int(vm, self.exponent)
                                            : Str::from_character(vm, " FnN"[static_cast<size_t>(self.form)]);
    return call_support(vm, "DecimalTuple", Value::small_int(self.is_negative ? 1 : 0), digits, exponent);
}

Result<Str*> to_text(Vm& vm, Decimal& self) {
    return to_scientific(vm, self, TRY(current_context(vm))->settings.has_capitals);
}

Result<Str*> to_repr(Vm& vm, Decimal& self) { return format_text(vm, "Decimal('{}')", TRY(to_text(vm, self))); }

Result<Tuple*> reduce(Vm& vm, Decimal& self) {
    return Tuple::of(vm, &self.type(), Tuple::of(vm, TRY(to_text(vm, self))));
}

// ---- Hashes and comparisons

constexpr uint64_t multiply_residues(uint64_t left, uint64_t right) {
    const Wide whole = Wide{left} * right;
    const uint64_t folded = static_cast<uint64_t>(whole >> 61) + (static_cast<uint64_t>(whole) & kHashModulus);
    return folded >= kHashModulus ? folded - kHashModulus : folded;
}

constexpr uint64_t residue_power(uint64_t base, uint64_t exponent) {
    uint64_t result = 1;
    for (; exponent != 0; exponent /= 2, base = multiply_residues(base, base)) {
        if (exponent % 2 != 0) result = multiply_residues(result, base);
    }
    return result;
}

Result<Hash> hash_decimal(Vm& vm, Decimal& self) {
    constexpr uint64_t kOneTenth = residue_power(10, kHashModulus - 2);
    if (self.form == Form::SignallingNan) return vm.raise(TypeError, "Cannot hash a signaling NaN value");
    if (self.is_nan()) return identity_hash(vm, &self);
    if (!self.is_finite()) return hash_double(self.is_negative ? -HUGE_VAL : HUGE_VAL);
    const auto digits = static_cast<uint64_t>(TRY(hash_of(vm, as_integer(vm, self.number().coefficient).value)));
    const auto residue = static_cast<Hash>(
        multiply_residues(digits, residue_power(self.exponent < 0 ? kOneTenth : 10, magnitude_of(self.exponent))));
    return !self.is_negative ? residue : residue == 1 ? -2 : -residue;
}

Value outcome(Comparison comparison, int side) {
    switch (comparison) {
        case Comparison::Less: return Value::boolean(side < 0);
        case Comparison::LessEqual: return Value::boolean(side <= 0);
        case Comparison::Equal: return Value::boolean(side == 0);
        case Comparison::NotEqual: return Value::boolean(side != 0);
        case Comparison::Greater: return Value::boolean(side > 0);
        default: return Value::boolean(side >= 0);
    }
}

// Makes a Decimal of `other`, or returns null. For a fraction it multiplies `own` by the denominator.
Result<Decimal*> to_comparable(Vm& vm, Context& context, bool is_equality, Value other, Number& own) {
    if (other.is<Decimal>()) return &other.as<Decimal>();
    if (is_int(other)) return make_decimal(vm, number_of_int(vm, other));
    const Complex* complex = is_equality ? other.try_as<Complex>() : nullptr;
    if (is_float(other) || (complex != nullptr && complex->imaginary == 0)) {
        context.settings.flags |= kFloatOperation;
        if (!is_equality) TRY(signal(vm, context, kFloatOperation));
        return decimal_of_float(vm, complex != nullptr ? complex->real : float_value(other));
    }
    if (!TRY(is_instance(vm, other, vm.state<State>().rational_class))) return nullptr;
    const Integer above = TRY(to_integer(vm, TRY(get_attribute(vm, other, vm.name("numerator")))));
    const Integer below = TRY(to_integer(vm, TRY(get_attribute(vm, other, vm.name("denominator")))));
    own.coefficient = product(vm, own.coefficient, coefficient_of(vm, below));
    return make_decimal(vm, number_of_int(vm, above.value));
}

Result<Value> compare_with_any(Vm& vm, Comparison comparison, Decimal& self, Value other) {
    Context& context = *TRY(current_context(vm));
    const bool is_equality = comparison == Comparison::Equal || comparison == Comparison::NotEqual;
    Number own = self.number();
    const Decimal* right = TRY(to_comparable(vm, context, is_equality, other, own));
    if (right == nullptr) return Value::not_implemented();
    if (self.is_nan() || right->is_nan()) {
        const bool is_signalling = self.form == Form::SignallingNan || right->form == Form::SignallingNan;
        if (is_signalling || !is_equality) TRY(signal(vm, context, kInvalidOperation));
        return Value::boolean(comparison == Comparison::NotEqual);
    }
    const auto infinity_of = [](const Decimal& each) { return each.is_finite() ? 0 : each.is_negative ? -1 : 1; };
    return outcome(comparison, self.is_finite() && right->is_finite() ? compare(vm, own, right->number())
                                                                      : infinity_of(self) - infinity_of(*right));
}

template <Comparison Which>
Result<Value> compare_with(Vm& vm, Decimal& self, Value other) {
    if (self.is_finite() && other.is_small_int())
        return outcome(Which, compare(vm, self.number(), number_of_int(vm, other)));
    const Decimal* right = other.try_as<Decimal>();
    if (self.is_finite() && right != nullptr && right->is_finite()) {
        return outcome(Which, compare(vm, self.number(), right->number()));
    }
    return compare_with_any(vm, Which, self, other);
}

constexpr Definition kMethods[] = {
    constructor<"__new__(cls, /, value=0, context=None)", create_decimal>(),
    class_method<"from_float(cls, f, /)", from_float>(),
    class_method<"from_number(cls, number, /)", from_number>(),
    method<"__int__(self, /)", to_int<Rounding::Down>>(),
    method<"__trunc__(self, /)", to_int<Rounding::Down>>(),
    method<"__floor__(self, /)", to_int<Rounding::Floor>>(),
    method<"__ceil__(self, /)", to_int<Rounding::Ceiling>>(),
    method<"__float__(self, /)", to_float>(),
    method<"__complex__(self, /)", to_complex_number>(),
    method<"as_integer_ratio(self, /)", to_ratio>(),
    method<"as_tuple(self, /)", to_named_tuple>(),
    method<"__str__(self, /)", to_text>(),
    method<"__repr__(self, /)", to_repr>(),
    method<"__format__(self, format_spec, override=?, /)", format_decimal>(),
    method<"__reduce__(self, /)", reduce>(),
    method<"__hash__(self, /)", hash_decimal>(),
    FATHOM_COMPARISON_METHODS(compare_with),
};

}  // namespace

std::span<const Definition> conversion_methods() { return kMethods; }

Result<int64_t> to_machine_integer(Vm& vm, Value integer) {
    int64_t number = 0;
    if (integers::to_int64(exact_int(vm, integer), number)) return number;
    return vm.raise(OverflowError, "Python int too large to convert to C ssize_t");
}

Number number_of_int(Vm& vm, Value integer) {
    if (integer.is_small_int()) return {{magnitude_of(integer.as_small_int())}, 0, integer.as_small_int() < 0};
    const Integer exact = exact_int(vm, integer);
    return {coefficient_of(vm, exact), 0, integers::is_negative(exact)};
}

Decimal* decimal_of_float(Vm& vm, double number) {
    if (std::isnan(number)) return make_decimal(vm, {}, Form::QuietNan);
    Number result{.is_negative = std::signbit(number)};
    if (std::isinf(number)) return make_decimal(vm, result, Form::Infinite);
    if (number == std::trunc(number)) {
        result.coefficient = coefficient_of(vm, integers::from_double(vm, number));
        return make_decimal(vm, result);
    }
    // odd / 2**places is odd * 5**places / 10**places.
    int twos = 0;
    const auto bits = static_cast<uint64_t>(std::ldexp(std::frexp(std::fabs(number), &twos), 53));
    const int places = 53 - twos - std::countr_zero(bits);
    const Integer fives = integers::power(vm, {Value::small_int(5)}, static_cast<uint64_t>(places));
    result.coefficient = product(vm, {bits >> std::countr_zero(bits)}, coefficient_of(vm, fives));
    result.exponent = -places;
    return make_decimal(vm, result);
}

Result<Decimal*> decimal_of_real(Vm& vm, Value value) {
    if (is_int(value)) return make_decimal(vm, number_of_int(vm, value));
    if (is_float(value)) return decimal_of_float(vm, float_value(value));
    return vm.raise(TypeError, "argument must be int or float");
}

Result<Decimal*> convert_to_decimal(Vm& vm, Value value, Context& context, bool is_strict) {
    if (value.is<Decimal>()) return &value.as<Decimal>();
    if (is_float(value)) TRY(signal(vm, context, kFloatOperation));
    if (is_float(value) || is_int(value)) return decimal_of_real(vm, value);
    if (value.is<Tuple>() || value.is<List>()) value = TRY(tuple_to_text(vm, *TRY(to_tuple(vm, value))));
    if (!value.is<Str>()) return raise_not_convertible(vm, value);
    Decimal* made = TRY(parse_decimal(vm, value.as<Str>(), is_strict));
    if (made != nullptr && (is_strict || is_representable(vm, made->number()))) return made;
    TRY(signal(vm, context, made == nullptr ? kConversionSyntax : kInvalidOperation));
    return make_decimal(vm, {}, Form::QuietNan);
}

Raised raise_not_convertible(Vm& vm, Value value) {
    return vm.raise(TypeError, "conversion from {} to Decimal is not supported", vm.type_of(value));
}

Result<Integer> round_to_int(Vm& vm, Decimal& self, Rounding rounding) {
    TRY(require_finite(vm, self, "integer"));
    Number number = self.number();
    if (number.exponent > 0 && !number.coefficient.is_zero())
        TRY(vm.check_size(static_cast<size_t>(number.exponent / 2)));
    rescale(vm, number, 0, rounding);
    return signed_integer(vm, number.coefficient, number.is_negative);
}

}  // namespace fathom::decimal
