// The `_decimal` module, and the methods of Decimal that need no context.
#include "runtime/binding/module.h"

#include "modules/decimal/decimal.h"
#include "runtime/containers/dict.h"

namespace fathom {
namespace decimal {
namespace {

template <Form Which>
bool has_form(Vm& /*vm*/, Decimal& self) {
    return self.form == Which;
}

bool is_nan(Vm& /*vm*/, Decimal& self) { return self.is_nan(); }
bool is_signed(Vm& /*vm*/, Decimal& self) { return self.is_negative; }
bool is_zero(Vm& /*vm*/, Decimal& self) { return self.is_finite() && self.number().coefficient.is_zero(); }
bool is_not_zero(Vm& vm, Decimal& self) { return !is_zero(vm, self); }
bool is_canonical(Vm& /*vm*/, Decimal& /*self*/) { return true; }
int64_t adjusted(Vm& vm, Decimal& self) { return self.is_finite() ? adjusted_exponent(vm, self.number()) : 0; }

Decimal* with_sign(Vm& vm, const Decimal& self, bool is_negative) {
    return make_decimal(vm, {self.number().coefficient, self.exponent, is_negative}, self.form);
}

Decimal* copy_absolute(Vm& vm, Decimal& self) { return with_sign(vm, self, false); }
Decimal* copy_negated(Vm& vm, Decimal& self) { return with_sign(vm, self, !self.is_negative); }
Decimal* imaginary_part(Vm& vm, Decimal& /*self*/) { return make_decimal(vm, {}); }
Decimal* itself(Vm& /*vm*/, Decimal& self) { return &self; }
Decimal* deep_copy(Vm& /*vm*/, Decimal& self, Value /*memo*/) { return &self; }

void finish_decimal(Vm& vm, Type& type) {
    add_definitions(vm, type, conversion_methods());
    add_definitions(vm, type, decimal_operations());
}

constexpr Definition kDefinitions[] = {
    method<"is_finite(self, /)", has_form<Form::Finite>>(),
    method<"is_infinite(self, /)", has_form<Form::Infinite>>(),
    method<"is_qnan(self, /)", has_form<Form::QuietNan>>(),
    method<"is_snan(self, /)", has_form<Form::SignallingNan>>(),
    method<"is_nan(self, /)", is_nan>(),
    method<"is_signed(self, /)", is_signed>(),
    method<"is_zero(self, /)", is_zero>(),
    method<"is_canonical(self, /)", is_canonical>(),
    method<"__bool__(self, /)", is_not_zero>(),
    method<"adjusted(self, /)", adjusted>(),
    method<"copy_abs(self, /)", copy_absolute>(),
    method<"copy_negate(self, /)", copy_negated>(),
    method<"canonical(self, /)", itself>(),
    method<"conjugate(self, /)", itself>(),
    method<"__copy__(self, /)", itself>(),
    method<"__deepcopy__(self, memo, /)", deep_copy>(),
    property<"real", itself>(),
    property<"imag", imaginary_part>(),
};

Status create_state(Vm& vm, State& state) {
    const Value support = TRY(import_module(vm, "_fathom_decimal"));
    const Value numbers = TRY(import_module(vm, "numbers"));
    TRY(call_method(vm, TRY(get_attribute(vm, numbers, vm.name("Number"))), vm.name("register"), &vm.type<Decimal>()));
    state.rational_class = TRY(get_attribute(vm, numbers, vm.name("Rational")));
    state.variable = TRY(
        call_method(vm, TRY(import_module(vm, "_contextvars")), vm.name("ContextVar"), &vm.name("current_context")));

    const auto preset = [&](int64_t precision, Rounding rounding, Conditions traps) {
        return make_context(vm, {{precision, -999'999, 999'999, rounding, false}, 0, traps, true});
    };
    const Conditions errors = kAnyInvalidOperation | kDivisionByZero | kOverflow;
    state.default_context = preset(28, Rounding::HalfEven, errors);
    state.basic_context = preset(9, Rounding::HalfUp, errors | kUnderflow | kClamped);
    state.extended_context = preset(9, Rounding::HalfEven, 0);
    state.support = support;
    return {};
}

}  // namespace

constinit const ClassSpec Decimal::kClass =
    describe_class<Decimal>("decimal.Decimal", kDefinitions, kSubclassable, {.finish = finish_decimal});
constinit const ClassSpec State::kClass = describe_class<State>("decimal_state");

}  // namespace decimal

Status initialize_decimal(Vm& vm, Module& module) {
    using namespace decimal;  // NOLINT(google-build-using-namespace)
    auto& state = vm.state<State>();
    if (!state.support) TRY(create_state(vm, state));
    TRY(module.dict().update(vm, TRY(get_attribute(vm, state.support, vm.name("EXPORTS")))));
    module.add_class(vm, Decimal::kClass);
    module.add_class(vm, Context::kClass);
    module.add_functions(vm, context_functions());
    module.add(vm, "DefaultContext", state.default_context);
    module.add(vm, "BasicContext", state.basic_context);
    module.add(vm, "ExtendedContext", state.extended_context);
    for (const std::string_view name : kRoundingNames) module.add(vm, name, &intern(vm, name));
    module.add(vm, "IEEE_CONTEXT_MAX_BITS", Value::small_int(kMostInterchangeBits));
    module.add(vm, "MAX_PREC", Value::small_int(kLargestSetting));
    module.add(vm, "MAX_EMAX", Value::small_int(kLargestSetting));
    module.add(vm, "MIN_EMIN", Value::small_int(-kLargestSetting));
    module.add(vm, "MIN_ETINY", Value::small_int(1 - 2 * kLargestSetting));
    return {};
}

}  // namespace fathom
