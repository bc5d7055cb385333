// The built-in functions that work on numbers.
// https://docs.python.org/3.15/library/functions.html
#include <cmath>

#include "builtins/formatting/format_spec.h"
#include "builtins/functions/functions.h"
#include "builtins/numbers/number_classes.h"
#include "builtins/numbers/number_format.h"
#include "runtime/numbers/integers.h"
#include "runtime/numbers/short_numerals.h"

namespace fathom {
namespace {

Result<Value> builtin_abs(Vm& vm, Value number) {
    if (number.is_small_int()) return make_int(vm, std::abs(number.as_small_int()));
    if (number.is_immediate_float()) return make_float(vm, std::fabs(number.as_immediate_float()));
    return unary_operation(vm, UnaryOperator::Absolute, number);
}

template <char Type>
Result<Str*> with_prefix(Vm& vm, Integer number) {
    StrBuilder output(vm);
    TRY(append_formatted_integer(vm, output, number, {.alternate = true, .type = Type}));
    return output.finish();
}

// Programs count and test bits through this.
Result<Str*> builtin_bin(Vm& vm, Integer number) {
    if (!number.value.is_small_int() || number.value.as_small_int() < 0) return with_prefix<'b'>(vm, number);
    const auto bits = static_cast<uint64_t>(number.value.as_small_int());
    const size_t count = std::bit_width(bits | 1);
    Str* text = Str::allocate(vm, 2 + std::max<size_t>(count, 8), 0x7F);
    char* const characters = text->units<char>();
    characters[0] = '0';
    characters[1] = 'b';
    write_short_binary(characters + 2, bits);
    text->length = 2 + count;
    return text;
}

Result<Value> builtin_divmod(Vm& vm, Value dividend, Value divisor) {
    return binary_operation(vm, BinaryOperator::DivMod, dividend, divisor);
}

Result<Value> builtin_pow(Vm& vm, Value base, Value exponent, Value modulus) {
    if (modulus.is_none()) return binary_operation(vm, BinaryOperator::Power, base, exponent);
    if (is_exact_int(base) && is_exact_int(exponent) && is_exact_int(modulus)) {
        return TRY(integers::modular_power(vm, {base}, {exponent}, {modulus})).value;
    }
    return ternary_power(vm, base, exponent, modulus);
}

Result<Value> builtin_round(Vm& vm, Value number, Value digits) {
    if (is_exact_float(number)) return round_float(vm, float_value(number), digits);
    const Value method = TRY(find_special(vm, number, vm.name("__round__")));
    if (!method) return vm.raise(TypeError, "type {} doesn't define __round__ method", vm.type_of(number));
    return digits.is_none() ? call(vm, method) : call(vm, method, digits);
}

constexpr Definition kFunctions[] = {
    function<"abs(number, /)", builtin_abs>(),
    function<"bin(integer, /)", builtin_bin>(),
    function<"divmod(x, y, /)", builtin_divmod>(),
    function<"hex(integer, /)", with_prefix<'x'>>(),
    function<"oct(integer, /)", with_prefix<'o'>>(),
    function<"pow(base, exp, mod=None)", builtin_pow>(),
    function<"round(number, ndigits=None)", builtin_round>(),
};

}  // namespace

Status add_number_builtins(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    for (const ClassSpec* spec : {&kBoolClass, &BigInt::kClass, &BoxedFloat::kClass, &Complex::kClass}) {
        module.add_class(vm, *spec);
    }
    return {};
}

}  // namespace fathom
