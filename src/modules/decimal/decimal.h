// The objects of the `_decimal` module.
//
// What programs do often is native. An operation that arithmetic.h declines, or does not have, goes through
// lib/internal/_fathom_decimal.py to the library's `_pydecimal`, so the rules for unusual numbers are written only
// there.
#pragma once

#include <string_view>

#include "modules/decimal/arithmetic.h"
#include "runtime/binding/binding.h"
#include "runtime/hooks.h"
#include "runtime/text/str.h"

namespace fathom::decimal {

enum class Form : uint8_t { Finite, Infinite, QuietNan, SignallingNan };

struct Decimal : Object {
    static const ClassSpec kClass;

    Slot big;
    uint64_t low_bits;
    uint64_t high_bits;
    int64_t exponent;
    bool is_negative;
    Form form;

    // The coefficient of a NaN is its payload.
    Number number() const { return {{Wide{high_bits} << 64 | low_bits, big}, exponent, is_negative}; }
    bool is_finite() const { return form == Form::Finite; }
    bool is_nan() const { return form >= Form::QuietNan; }
    void trace(Tracer& trace) const { trace(big); }
};

struct Context : Object {
    static const ClassSpec kClass;

    struct Settings {
        Rules rules;
        Conditions flags;
        Conditions traps;
        bool has_capitals;
    };
    Settings settings;
};

struct State : Object {
    static const ClassSpec kClass;

    Slot support;   // the module _fathom_decimal
    Slot variable;  // the ContextVar that holds the current context
    Slot rational_class;
    Field<Context> default_context;
    Field<Context> basic_context;
    Field<Context> extended_context;
    // The variable's value, while `owner` is the running contextvars.Context.
    Field<Context> current;
    Slot owner;

    void trace(Tracer& trace) const {
        trace(support, variable, rational_class, default_context, basic_context, extended_context, current, owner);
    }
};

inline constexpr int64_t kMostInterchangeBits = 512;
inline constexpr std::string_view kRoundingNames[] = {"ROUND_UP",        "ROUND_DOWN",    "ROUND_CEILING",
                                                      "ROUND_FLOOR",     "ROUND_HALF_UP", "ROUND_HALF_DOWN",
                                                      "ROUND_HALF_EVEN", "ROUND_05UP"};

[[gnu::always_inline]] inline Decimal* make_decimal(Vm& vm, Type& type, const Number& number,
                                                    Form form = Form::Finite) {
    auto* made = vm.make<Decimal>(type);
    made->big = number.coefficient.big;
    made->low_bits = static_cast<uint64_t>(number.coefficient.bits);
    made->high_bits = static_cast<uint64_t>(number.coefficient.bits >> 64);
    made->exponent = number.exponent;
    made->is_negative = number.is_negative;
    made->form = form;
    return made;
}
[[gnu::always_inline]] inline Decimal* make_decimal(Vm& vm, const Number& number, Form form = Form::Finite) {
    return make_decimal(vm, vm.type<Decimal>(), number, form);
}

// Calls a function of lib/internal/_fathom_decimal.py.
template <class... Parts>
Result<Value> call_support(Vm& vm, Literal name, const Parts&... parts) {
    return call_method(vm, vm.state<State>().support, vm.name(name), parts...);
}

// ---- context.cpp

extern const ClassSpec kContextManagerClass;
std::span<const Definition> context_functions();

Context* make_context(Vm& vm, const Context::Settings& settings);
Result<Context*> look_up_context(Vm& vm);
inline Result<Context*> current_context(Vm& vm) {
    const State& state = vm.state<State>();
    return state.current != nullptr && state.owner == thread_context(vm) ? state.current.get() : look_up_context(vm);
}
// For an argument that may be None.
Result<Context*> given_or_current_context(Vm& vm, Value given);
Result<Rounding> to_rounding(Vm& vm, Value name);
Raised raise_conditions(Vm& vm, Conditions trapped);

// Sets the flags, and raises if a trap is set.
inline Status signal(Vm& vm, Context& context, Conditions conditions) {
    context.settings.flags |= conditions;
    const Conditions trapped = conditions & context.settings.traps;
    return trapped == 0 ? Status() : raise_conditions(vm, trapped);
}

// ---- conversions.cpp

// Both for a value that is_int().
Result<int64_t> to_machine_integer(Vm& vm, Value integer);
Number number_of_int(Vm& vm, Value integer);
Decimal* decimal_of_float(Vm& vm, double number);
// Decimal(value), exactly. With `is_strict`, text may have no spaces or underscores, but any exponent.
Result<Decimal*> convert_to_decimal(Vm& vm, Value value, Context& context, bool is_strict);
Result<Decimal*> decimal_of_real(Vm& vm, Value value);
Raised raise_not_convertible(Vm& vm, Value value);
Result<Integer> round_to_int(Vm& vm, Decimal& self, Rounding rounding);
std::span<const Definition> conversion_methods();

// ---- text.cpp

// Null if the text is not a number. An exponent that is far out of range is cut down, and stays out of range.
Result<Decimal*> parse_decimal(Vm& vm, const Str& text, bool is_strict);
Result<Str*> digits_of(Vm& vm, const Coefficient& coefficient);
Result<Str*> to_scientific(Vm& vm, const Decimal& self, bool has_capitals);
Result<Str*> format_decimal(Vm& vm, Decimal& self, Value specification, Value conventions);

// ---- operations.cpp

std::span<const Definition> context_operations();
std::span<const Definition> decimal_operations();

}  // namespace fathom::decimal
