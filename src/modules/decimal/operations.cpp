// The operations, as operators, as methods of Decimal and as methods of Context. All three come to evaluate().
#include <algorithm>

#include "modules/decimal/decimal.h"
#include "modules/decimal/rare_operations.h"
#include "runtime/numbers/integers.h"
#include "runtime/numbers/magnitude.h"
#include "runtime/protocols/iteration.h"

namespace fathom::decimal {
namespace {

bool is_operand(Value value) { return value.is<Decimal>() || is_int(value); }

// False unless the value is a finite Decimal or an int. Field by field: a copy of a whole Number that has just been
// written in parts stalls the processor.
[[gnu::always_inline]] inline bool read_finite(Vm& vm, Value value, Number& number) {
    if (value.is_small_int()) {
        number.coefficient.bits = magnitude_of(value.as_small_int());
        number.is_negative = value.as_small_int() < 0;
        return true;
    }
    if (const Decimal* given = value.try_as<Decimal>()) {
        number.coefficient.bits = Wide{given->high_bits} << 64 | given->low_bits;
        number.coefficient.big = given->big;
        number.exponent = given->exponent;
        number.is_negative = given->is_negative;
        return given->is_finite();
    }
    if (!is_int(value)) return false;
    const Integer exact = exact_int(vm, value);
    const Coefficient coefficient = coefficient_of(vm, exact);
    number.coefficient.bits = coefficient.bits;
    number.coefficient.big = coefficient.big;
    number.is_negative = integers::is_negative(exact);
    return true;
}

// A sum, difference or product of one-word numbers that needs no rounding, worked out in registers; or null.
template <char Symbol>
[[gnu::always_inline]] inline Decimal* calculate_in_words(Vm& vm, const Rules& rules, Value left, Value right) {
    constexpr int64_t kWidestGap = 18;
    Number first;
    Number second;
    if (!read_finite(vm, left, first) || !read_finite(vm, right, second)) return nullptr;
    if (!first.coefficient.is_one_word() || !second.coefficient.is_one_word()) return nullptr;
    Wide& bits = first.coefficient.bits;
    if constexpr (Symbol == '*') {
        bits = Wide{static_cast<uint64_t>(bits)} * static_cast<uint64_t>(second.coefficient.bits);
        first.exponent += second.exponent;
        first.is_negative = first.is_negative != second.is_negative;
    } else {
        if (std::abs(first.exponent - second.exponent) > kWidestGap) return nullptr;
        const int64_t exponent = std::min(first.exponent, second.exponent);
        const auto aligned = [exponent](const Number& number) {
            const auto size = static_cast<__int128>(Wide{static_cast<uint64_t>(number.coefficient.bits)} *
                                                    static_cast<uint64_t>(kPowersOfTen[number.exponent - exponent]));
            return number.is_negative ? -size : size;
        };
        const __int128 total = Symbol == '+' ? aligned(first) + aligned(second) : aligned(first) - aligned(second);
        if (total == 0) return nullptr;  // its sign has rules of its own
        bits = static_cast<Wide>(total < 0 ? -total : total);
        first.exponent = exponent;
        first.is_negative = total < 0;
    }
    const bool fits = bits < kPowersOfTen[std::min(rules.precision, kShortDigits)] && !rules.clamps &&
                      first.exponent >= rules.least_exponent &&
                      first.exponent + kShortDigits <= rules.greatest_exponent;
    return fits ? make_decimal(vm, first) : nullptr;
}

// Has the method of this name of a context of `_pydecimal` do the work. Empty operands are left out.
[[gnu::cold]] Result<Value> delegate(Vm& vm, std::string_view name, Context& context, Rounding rounding,
                                     std::initializer_list<Value> operands) {
    List* texts = List::create(vm);
    for (const Value operand : operands) {
        if (!operand) continue;
        if (!is_operand(operand)) return raise_not_convertible(vm, operand);
        texts->append(vm, TRY(to_scientific(vm, *TRY(convert_to_decimal(vm, operand, context, true)), true)));
    }
    Context* rules = make_context(vm, context.settings);
    rules->settings.rules.rounding = rounding;
    Slot outcome[2];
    TRY(unpack(vm, TRY(call_support(vm, "calculate", &vm.type<Decimal>(), rules, &intern(vm, name), texts)), outcome));
    TRY(signal(vm, context, static_cast<Conditions>(TRY(to_int64(vm, outcome[1])))));
    return Value(outcome[0]);
}

// `right` is empty for an operation on one number.
Result<Value> evaluate(Vm& vm, std::string_view name, Operation operation, Context& context, Rounding rounding,
                       Value left, Value right) {
    Number number;
    Number other;
    if (operation != nullptr && read_finite(vm, left, number) && (!right || read_finite(vm, right, other))) [[likely]] {
        Calculation calculation{vm, context.settings.rules};
        calculation.rules.rounding = rounding;
        if (operation(calculation, number, other)) [[likely]] {
            TRY(signal(vm, context, calculation.conditions));
            return make_decimal(vm, number);
        }
    }
    return delegate(vm, name, context, rounding, {left, right});
}

Result<Value> evaluate(Vm& vm, std::string_view name, Operation operation, Context& context, Value left,
                       Value right = {}) {
    return evaluate(vm, name, operation, context, context.settings.rules.rounding, left, right);
}

Result<Value> evaluate(Vm& vm, std::string_view name, Query query, Context& context, Value left, Value right = {}) {
    Number number;
    Number other;
    if (read_finite(vm, left, number) && (!right || read_finite(vm, right, other))) {
        if (const Value answer = TRY(query(vm, context.settings, number, other))) return answer;
    }
    return delegate(vm, name, context, context.settings.rules.rounding, {left, right});
}

// GCC cannot evaluate string_view::find() on a template argument under UBSan.
consteval size_t length_of_name(std::string_view signature) {
    size_t length = 0;
    while (length < signature.size() && signature[length] != '(') ++length;
    return length;
}

// The bodies for one operation. `Text` is the name of a method of Context, or a signature that begins with it.
// `Quick` is an Operation or a Query.
template <FixedText Text, auto Quick = Operation{}>
struct Bodies {
    static constexpr std::string_view kName = Text.view().substr(0, length_of_name(Text.view()));
    static constexpr char kSymbol = kName == "add" ? '+' : kName == "subtract" ? '-' : kName == "multiply" ? '*' : 0;

    static Result<Value> in_context_unary(Vm& vm, Context& self, Value operand) {
        return evaluate(vm, kName, Quick, self, operand);
    }
    static Result<Value> in_context(Vm& vm, Context& self, Value left, Value right) {
        if constexpr (kSymbol != 0) {
            if (Decimal* result = calculate_in_words<kSymbol>(vm, self.settings.rules, left, right)) return result;
        }
        return evaluate(vm, kName, Quick, self, left, right);
    }
    static Result<Value> binary(Vm& vm, Value self, Value other, Value context) {
        return in_context(vm, *TRY(given_or_current_context(vm, context)), self, other);
    }
    static Result<Value> unary(Vm& vm, Value self, Value context) { return binary(vm, self, {}, context); }
    static Result<Value> binary_rounded(Vm& vm, Value self, Value other, Value rounding, Value given_context) {
        Context& context = *TRY(given_or_current_context(vm, given_context));
        const Rounding mode = rounding.is_none() ? context.settings.rules.rounding : TRY(to_rounding(vm, rounding));
        return evaluate(vm, kName, Quick, context, mode, self, other);
    }
    static Result<Value> unary_rounded(Vm& vm, Value self, Value rounding, Value context) {
        return binary_rounded(vm, self, {}, rounding, context);
    }
    static Result<Value> prefix(Vm& vm, Value self) { return unary(vm, self, Value::none()); }
    static Result<Value> forward(Vm& vm, Value self, Value other) {
        if (!is_operand(other)) return Value::not_implemented();
        return in_context(vm, *TRY(current_context(vm)), self, other);
    }
    static Result<Value> reflected(Vm& vm, Value self, Value other) {
        if (!is_operand(other)) return Value::not_implemented();
        return in_context(vm, *TRY(current_context(vm)), other, self);
    }
};

using Add = Bodies<"add", add>;
using Subtract = Bodies<"subtract", subtract>;
using Multiply = Bodies<"multiply", multiply>;
using Divide = Bodies<"divide", divide>;
using DivideWhole = Bodies<"divide_int", divide_whole>;
using Remainder = Bodies<"remainder", remainder>;
using Quantize = Bodies<"quantize", quantize>;

// ---- Operations of other shapes

Result<Value> divide_with_remainder(Vm& vm, Context& context, Value left, Value right) {
    Number whole;
    Number divisor;
    if (read_finite(vm, left, whole) && read_finite(vm, right, divisor)) {
        Number rest = whole;
        Calculation calculation{vm, context.settings.rules};
        if (divide_whole(calculation, whole, divisor) && remainder(calculation, rest, divisor)) {
            TRY(signal(vm, context, calculation.conditions));
            return Tuple::of(vm, make_decimal(vm, whole), make_decimal(vm, rest));
        }
    }
    return evaluate(vm, "divmod", Operation{}, context, left, right);
}

Result<Value> divmod_forward(Vm& vm, Value left, Value right) {
    if (!is_operand(left) || !is_operand(right)) return Value::not_implemented();
    return divide_with_remainder(vm, *TRY(current_context(vm)), left, right);
}

Result<Value> divmod_reflected(Vm& vm, Value self, Value other) { return divmod_forward(vm, other, self); }

Result<Value> power_in_context(Vm& vm, Context& context, Value base, Value exponent, Value modulus) {
    if (modulus.is_none()) return evaluate(vm, "power", power, context, base, exponent);
    return delegate(vm, "power", context, context.settings.rules.rounding, {base, exponent, modulus});
}

Result<Value> power_forward(Vm& vm, Value base, Value exponent, Value modulus) {
    if (!is_operand(base) || !is_operand(exponent) || !(modulus.is_none() || is_operand(modulus))) {
        return Value::not_implemented();
    }
    return power_in_context(vm, *TRY(current_context(vm)), base, exponent, modulus);
}

Result<Value> power_reflected(Vm& vm, Value self, Value base, Value modulus) {
    return power_forward(vm, base, self, modulus);
}

Result<Value> fuse_in_context(Vm& vm, Context& context, Value left, Value right, Value addend) {
    Number numbers[3];
    Calculation calculation{vm, context.settings.rules};
    if (read_finite(vm, left, numbers[0]) && read_finite(vm, right, numbers[1]) &&
        read_finite(vm, addend, numbers[2]) && multiply_and_add(calculation, numbers[0], numbers[1], numbers[2])) {
        TRY(signal(vm, context, calculation.conditions));
        return make_decimal(vm, numbers[0]);
    }
    return delegate(vm, "fma", context, context.settings.rules.rounding, {left, right, addend});
}

Result<Value> fuse(Vm& vm, Value self, Value other, Value addend, Value context) {
    return fuse_in_context(vm, *TRY(given_or_current_context(vm, context)), self, other, addend);
}

Result<Value> round_decimal(Vm& vm, Decimal& self, Value places) {
    if (!places) return TRY(round_to_int(vm, self, Rounding::HalfEven)).value;
    if (!is_int(places)) return vm.raise(TypeError, "optional arg must be an integer");
    const int64_t count = std::clamp(TRY(to_machine_integer(vm, places)), -3 * kLargestSetting, 2 * kLargestSetting);
    return Quantize::forward(vm, &self, make_decimal(vm, {kUnit, -count}));
}

Result<Value> create_rounded(Vm& vm, Context& self, Value value) {
    return evaluate(vm, "create_decimal", apply_rules, self, TRY(convert_to_decimal(vm, value, self, true)));
}

Result<Value> create_from_float(Vm& vm, Context& self, Value value) {
    return create_rounded(vm, self, TRY(decimal_of_real(vm, value)));
}

Result<Value> canonical_in_context(Vm& vm, Context& /*self*/, Value value) {
    return value.is<Decimal>() ? Result<Value>(value) : vm.raise(TypeError, "argument must be a Decimal");
}

Result<bool> is_canonical_in_context(Vm& vm, Context& self, Value value) {
    return static_cast<bool>(TRY(canonical_in_context(vm, self, value)));
}

Decimal* radix(Vm& vm, Value /*self*/) { return make_decimal(vm, {{10}}); }

// ---- The tables

template <FixedText Signature, auto Quick = Operation{}>
consteval Definition unary() {
    return method<Signature, Bodies<Signature, Quick>::unary>();
}

template <FixedText Signature, auto Quick = Operation{}>
consteval Definition binary() {
    return method<Signature, Bodies<Signature, Quick>::binary>();
}

template <FixedText Signature, auto Quick = Operation{}>
consteval Definition unary_rounded() {
    return method<Signature, Bodies<Signature, Quick>::unary_rounded>();
}

template <FixedText Signature, auto Quick = Operation{}>
consteval Definition context_unary() {
    return method<Signature, Bodies<Signature, Quick>::in_context_unary>();
}

template <FixedText Signature, auto Quick = Operation{}>
consteval Definition context_binary() {
    return method<Signature, Bodies<Signature, Quick>::in_context>();
}

constexpr Definition kDecimalOperations[] = {
    method<"__add__(self, value, /)", Add::forward>(),
    method<"__radd__(self, value, /)", Add::reflected>(),
    method<"__sub__(self, value, /)", Subtract::forward>(),
    method<"__rsub__(self, value, /)", Subtract::reflected>(),
    method<"__mul__(self, value, /)", Multiply::forward>(),
    method<"__rmul__(self, value, /)", Multiply::reflected>(),
    method<"__truediv__(self, value, /)", Divide::forward>(),
    method<"__rtruediv__(self, value, /)", Divide::reflected>(),
    method<"__floordiv__(self, value, /)", DivideWhole::forward>(),
    method<"__rfloordiv__(self, value, /)", DivideWhole::reflected>(),
    method<"__mod__(self, value, /)", Remainder::forward>(),
    method<"__rmod__(self, value, /)", Remainder::reflected>(),
    method<"__divmod__(self, value, /)", divmod_forward>(),
    method<"__rdivmod__(self, value, /)", divmod_reflected>(),
    method<"__pow__(self, value, mod=None, /)", power_forward>(),
    method<"__rpow__(self, value, mod=None, /)", power_reflected>(),
    method<"__pos__(self, /)", Bodies<"plus", plus>::prefix>(),
    method<"__neg__(self, /)", Bodies<"minus", minus>::prefix>(),
    method<"__abs__(self, /)", Bodies<"abs", absolute>::prefix>(),
    method<"__round__(self, ndigits=?, /)", round_decimal>(),
    method<"quantize(self, /, exp, rounding=None, context=None)", Quantize::binary_rounded>(),
    method<"fma(self, /, other, third, context=None)", fuse>(),
    method<"radix(self, /)", radix>(),
    unary_rounded<"to_integral(self, /, rounding=None, context=None)", round_to_whole_quietly>(),
    unary_rounded<"to_integral_value(self, /, rounding=None, context=None)", round_to_whole_quietly>(),
    unary_rounded<"to_integral_exact(self, /, rounding=None, context=None)", round_to_whole>(),
    unary<"normalize(self, /, context=None)", normalize>(),
    unary<"sqrt(self, /, context=None)", square_root>(),
    unary<"exp(self, /, context=None)">(),
    unary<"is_normal(self, /, context=None)", is_normal>(),
    unary<"is_subnormal(self, /, context=None)", is_subnormal>(),
    unary<"ln(self, /, context=None)">(),
    unary<"log10(self, /, context=None)">(),
    unary<"logb(self, /, context=None)", leading_exponent>(),
    unary<"logical_invert(self, /, context=None)", invert_digits>(),
    unary<"next_minus(self, /, context=None)", next_below>(),
    unary<"next_plus(self, /, context=None)", next_above>(),
    unary<"number_class(self, /, context=None)", name_class>(),
    unary<"to_eng_string(self, /, context=None)", spell_engineering>(),
    binary<"compare(self, /, other, context=None)", order>(),
    binary<"max(self, /, other, context=None)", maximum>(),
    binary<"min(self, /, other, context=None)", minimum>(),
    binary<"scaleb(self, /, other, context=None)", scale>(),
    binary<"copy_sign(self, /, other, context=None)", copy_sign>(),
    binary<"compare_signal(self, /, other, context=None)", order>(),
    binary<"compare_total(self, /, other, context=None)", order_totally>(),
    binary<"compare_total_mag(self, /, other, context=None)", order_magnitudes_totally>(),
    binary<"logical_and(self, /, other, context=None)", digits_and>(),
    binary<"logical_or(self, /, other, context=None)", digits_or>(),
    binary<"logical_xor(self, /, other, context=None)", digits_xor>(),
    binary<"max_mag(self, /, other, context=None)", greater_magnitude>(),
    binary<"min_mag(self, /, other, context=None)", lesser_magnitude>(),
    binary<"next_toward(self, /, other, context=None)", next_toward>(),
    binary<"remainder_near(self, /, other, context=None)", nearest_remainder>(),
    binary<"rotate(self, /, other, context=None)", rotate_digits>(),
    binary<"same_quantum(self, /, other, context=None)", has_same_exponent>(),
    binary<"shift(self, /, other, context=None)", shift_digits>(),
};

constexpr Definition kContextOperations[] = {
    method<"create_decimal(self, num=0, /)", create_rounded>(),
    method<"create_decimal_from_float(self, f, /)", create_from_float>(),
    method<"divmod(self, x, y, /)", divide_with_remainder>(),
    method<"power(self, /, a, b, modulo=None)", power_in_context>(),
    method<"fma(self, x, y, z, /)", fuse_in_context>(),
    method<"canonical(self, x, /)", canonical_in_context>(),
    method<"is_canonical(self, x, /)", is_canonical_in_context>(),
    method<"radix(self, /)", radix>(),
    context_unary<"plus(self, x, /)", plus>(),
    context_unary<"minus(self, x, /)", minus>(),
    context_unary<"abs(self, x, /)", absolute>(),
    context_unary<"_apply(self, x, /)", apply_rules>(),
    context_unary<"to_integral(self, x, /)", round_to_whole_quietly>(),
    context_unary<"to_integral_value(self, x, /)", round_to_whole_quietly>(),
    context_unary<"to_integral_exact(self, x, /)", round_to_whole>(),
    context_unary<"normalize(self, x, /)", normalize>(),
    context_unary<"sqrt(self, x, /)", square_root>(),
    context_unary<"exp(self, x, /)">(),
    context_unary<"is_normal(self, x, /)", is_normal>(),
    context_unary<"is_subnormal(self, x, /)", is_subnormal>(),
    context_unary<"ln(self, x, /)">(),
    context_unary<"log10(self, x, /)">(),
    context_unary<"logb(self, x, /)", leading_exponent>(),
    context_unary<"logical_invert(self, x, /)", invert_digits>(),
    context_unary<"next_minus(self, x, /)", next_below>(),
    context_unary<"next_plus(self, x, /)", next_above>(),
    context_unary<"number_class(self, x, /)", name_class>(),
    context_unary<"to_eng_string(self, x, /)", spell_engineering>(),
    context_unary<"copy_abs(self, x, /)", copy_magnitude>(),
    context_unary<"copy_decimal(self, x, /)", copy_number>(),
    context_unary<"copy_negate(self, x, /)", copy_negated>(),
    context_unary<"is_finite(self, x, /)", always<true>>(),
    context_unary<"is_infinite(self, x, /)", always<false>>(),
    context_unary<"is_nan(self, x, /)", always<false>>(),
    context_unary<"is_qnan(self, x, /)", always<false>>(),
    context_unary<"is_signed(self, x, /)", is_signed>(),
    context_unary<"is_snan(self, x, /)", always<false>>(),
    context_unary<"is_zero(self, x, /)", is_zero>(),
    context_unary<"to_sci_string(self, x, /)", spell_scientific>(),
    context_binary<"add(self, x, y, /)", add>(),
    context_binary<"subtract(self, x, y, /)", subtract>(),
    context_binary<"multiply(self, x, y, /)", multiply>(),
    context_binary<"divide(self, x, y, /)", divide>(),
    context_binary<"divide_int(self, x, y, /)", divide_whole>(),
    context_binary<"remainder(self, x, y, /)", remainder>(),
    context_binary<"quantize(self, x, y, /)", quantize>(),
    context_binary<"compare(self, x, y, /)", order>(),
    context_binary<"max(self, x, y, /)", maximum>(),
    context_binary<"min(self, x, y, /)", minimum>(),
    context_binary<"scaleb(self, x, y, /)", scale>(),
    context_binary<"copy_sign(self, x, y, /)", copy_sign>(),
    context_binary<"compare_signal(self, x, y, /)", order>(),
    context_binary<"compare_total(self, x, y, /)", order_totally>(),
    context_binary<"compare_total_mag(self, x, y, /)", order_magnitudes_totally>(),
    context_binary<"logical_and(self, x, y, /)", digits_and>(),
    context_binary<"logical_or(self, x, y, /)", digits_or>(),
    context_binary<"logical_xor(self, x, y, /)", digits_xor>(),
    context_binary<"max_mag(self, x, y, /)", greater_magnitude>(),
    context_binary<"min_mag(self, x, y, /)", lesser_magnitude>(),
    context_binary<"next_toward(self, x, y, /)", next_toward>(),
    context_binary<"remainder_near(self, x, y, /)", nearest_remainder>(),
    context_binary<"rotate(self, x, y, /)", rotate_digits>(),
    context_binary<"same_quantum(self, x, y, /)", has_same_exponent>(),
    context_binary<"shift(self, x, y, /)", shift_digits>(),
};

}  // namespace

std::span<const Definition> context_operations() { return kContextOperations; }
std::span<const Definition> decimal_operations() { return kDecimalOperations; }

}  // namespace fathom::decimal
