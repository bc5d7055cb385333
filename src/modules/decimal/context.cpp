// Contexts: their settings, and which one is current.
#include "modules/decimal/decimal.h"
#include "runtime/errors/exception.h"

namespace fathom::decimal {
namespace {

using Settings = Context::Settings;

// ---- Settings

Result<int64_t> setting_between(Vm& vm, Value value, int64_t least, int64_t greatest, const char* complaint) {
    if (!is_int(value)) return vm.raise(TypeError, "an integer is required");
    const int64_t number = TRY(to_machine_integer(vm, value));
    if (number < least || number > greatest) return vm.raise(ValueError, "{}", complaint);
    return number;
}

Status set_precision(Vm& vm, Settings& settings, Value value) {
    settings.rules.precision =
        TRY(setting_between(vm, value, 1, kLargestSetting, "valid range for prec is [1, MAX_PREC]"));
    return {};
}

Status set_least_exponent(Vm& vm, Settings& settings, Value value) {
    settings.rules.least_exponent =
        TRY(setting_between(vm, value, -kLargestSetting, 0, "valid range for Emin is [MIN_EMIN, 0]"));
    return {};
}

Status set_greatest_exponent(Vm& vm, Settings& settings, Value value) {
    settings.rules.greatest_exponent =
        TRY(setting_between(vm, value, 0, kLargestSetting, "valid range for Emax is [0, MAX_EMAX]"));
    return {};
}

Status set_capitals(Vm& vm, Settings& settings, Value value) {
    settings.has_capitals = TRY(setting_between(vm, value, 0, 1, "valid values for capitals are 0 or 1")) != 0;
    return {};
}

Status set_clamp(Vm& vm, Settings& settings, Value value) {
    settings.rules.clamps = TRY(setting_between(vm, value, 0, 1, "valid values for clamp are 0 or 1")) != 0;
    return {};
}

Status set_rounding(Vm& vm, Settings& settings, Value value) {
    settings.rules.rounding = TRY(to_rounding(vm, value));
    return {};
}

template <Conditions Settings::*Which>
Status set_bits(Vm& vm, Settings& settings, Value bits) {
    settings.*Which = static_cast<Conditions>(TRY(to_int64(vm, bits)));
    return {};
}

template <Conditions Settings::*Which, bool TakesList>
Status set_signals(Vm& vm, Settings& settings, Value value) {
    return set_bits<Which>(vm, settings, TRY(call_support(vm, "bits_of", value, Value::boolean(TakesList))));
}

template <auto Set>
Status assign(Vm& vm, Context& self, Value value) {
    return value ? Set(vm, self.settings, value) : vm.raise(AttributeError, "context attributes cannot be deleted");
}

// Changes those that are given.
Status configure(Vm& vm, Context& self, Value precision, Value rounding, Value least_exponent, Value greatest_exponent,
                 Value capitals, Value clamp, Value flags, Value traps) {
    const struct {
        Value value;
        Status (*set)(Vm&, Settings&, Value) = nullptr;
    } changes[] = {{precision, set_precision},
                   {rounding, set_rounding},
                   {least_exponent, set_least_exponent},
                   {greatest_exponent, set_greatest_exponent},
                   {capitals, set_capitals},
                   {clamp, set_clamp},
                   {traps, set_signals<&Settings::traps, true>},
                   {flags, set_signals<&Settings::flags, true>}};
    for (const auto& [value, set] : changes) {
        if (!value.is_none()) TRY(set(vm, self.settings, value));
    }
    return {};
}

template <auto Which>
int64_t get_rule(Vm& /*vm*/, Context& self) {
    return self.settings.rules.*Which;
}

template <auto Which>
int64_t get_setting(Vm& /*vm*/, Context& self) {
    return self.settings.*Which;
}

template <Conditions Settings::*Which>
void clear_signals(Vm& /*vm*/, Context& self) {
    self.settings.*Which = 0;
}

Str* get_rounding(Vm& vm, Context& self) {
    return &intern(vm, kRoundingNames[static_cast<size_t>(self.settings.rules.rounding)]);
}
Result<Value> get_flags(Vm& vm, Context& self) { return call_support(vm, "SignalDict", &self, &vm.name("_flag_bits")); }
Result<Value> get_traps(Vm& vm, Context& self) { return call_support(vm, "SignalDict", &self, &vm.name("_trap_bits")); }
int64_t tiny_exponent(Vm& /*vm*/, Context& self) {
    return self.settings.rules.least_exponent - self.settings.rules.precision + 1;
}
int64_t top_exponent(Vm& /*vm*/, Context& self) {
    return self.settings.rules.greatest_exponent - self.settings.rules.precision + 1;
}

Context* create_context(Vm& vm, Type& type, Values /*positional*/, Keywords /*keywords*/) {
    auto* context = vm.make<Context>(type);
    context->settings = vm.state<State>().default_context->settings;
    return context;
}

Context* copy_context(Vm& vm, Context& self) { return make_context(vm, self.settings); }
Result<Value> describe(Vm& vm, Context& self) { return call_support(vm, "describe", &self); }
Result<Value> reduce(Vm& vm, Context& self) { return call_support(vm, "reduce", &self); }

void finish_context(Vm& vm, Type& type) { add_definitions(vm, type, context_operations()); }

constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, /, *args, **kwargs)", create_context>(),
    method<"__init__(self, /, prec=None, rounding=None, Emin=None, Emax=None, capitals=None, clamp=None, flags=None, "
           "traps=None)",
           configure>(),
    property<"prec", get_rule<&Rules::precision>, assign<set_precision>>(),
    property<"Emin", get_rule<&Rules::least_exponent>, assign<set_least_exponent>>(),
    property<"Emax", get_rule<&Rules::greatest_exponent>, assign<set_greatest_exponent>>(),
    property<"clamp", get_rule<&Rules::clamps>, assign<set_clamp>>(),
    property<"capitals", get_setting<&Settings::has_capitals>, assign<set_capitals>>(),
    property<"rounding", get_rounding, assign<set_rounding>>(),
    property<"flags", get_flags, assign<set_signals<&Settings::flags, false>>>(),
    property<"traps", get_traps, assign<set_signals<&Settings::traps, false>>>(),
    property<"_flag_bits", get_setting<&Settings::flags>, assign<set_bits<&Settings::flags>>>(),
    property<"_trap_bits", get_setting<&Settings::traps>, assign<set_bits<&Settings::traps>>>(),
    method<"clear_flags(self, /)", clear_signals<&Settings::flags>>(),
    method<"clear_traps(self, /)", clear_signals<&Settings::traps>>(),
    method<"Etiny(self, /)", tiny_exponent>(),
    method<"Etop(self, /)", top_exponent>(),
    method<"copy(self, /)", copy_context>(),
    method<"__copy__(self, /)", copy_context>(),
    method<"__repr__(self, /)", describe>(),
    method<"__reduce__(self, /)", reduce>(),
};

// The parameters of one of IEEE 754's interchange formats.
Result<Context*> interchange_context(Vm& vm, int64_t bits) {
    if (bits <= 0 || bits > kMostInterchangeBits || bits % 32 != 0) {
        return vm.raise(ValueError, "argument must be a multiple of 32, with a maximum of {}", kMostInterchangeBits);
    }
    const int64_t greatest = int64_t{3} << (bits / 16 + 3);
    return make_context(vm, {{bits / 32 * 9 - 2, 1 - greatest, greatest, Rounding::HalfEven, true}, 0, 0, true});
}

// ---- The current context

Context* copy_without_flags(Vm& vm, Context& context) {
    Context* copy = copy_context(vm, context);
    copy->settings.flags = 0;
    return copy;
}

Status set_context(Vm& vm, Value given) {
    if (!given.is<Context>()) return vm.raise(TypeError, "argument must be a context");
    auto& state = vm.state<State>();
    Context* context = &given.as<Context>();
    if (context == state.default_context || context == state.basic_context || context == state.extended_context) {
        context = copy_without_flags(vm, *context);
    }
    state.current = nullptr;
    TRY(call_method(vm, state.variable, vm.name("set"), context));
    state.current = context;
    state.owner = thread_context(vm);
    return {};
}

struct ContextManager : Object {
    Field<Context> inner;
    Field<Context> outer;

    void trace(Tracer& trace) const { trace(inner, outer); }
};

Result<Value> local_context(Vm& vm, Value given, Value precision, Value rounding, Value least_exponent,
                            Value greatest_exponent, Value capitals, Value clamp, Value flags, Value traps) {
    auto* manager = vm.make<ContextManager>(vm.type(kContextManagerClass));
    manager->outer = TRY(current_context(vm));
    manager->inner = copy_context(vm, *TRY(given_or_current_context(vm, given)));
    TRY(configure(vm, *manager->inner, precision, rounding, least_exponent, greatest_exponent, capitals, clamp, flags,
                  traps));
    return manager;
}

Result<Value> enter(Vm& vm, ContextManager& self) {
    TRY(set_context(vm, self.inner));
    return self.inner.value();
}

Status leave(Vm& vm, ContextManager& self, Values /*exception*/) { return set_context(vm, self.outer); }

constexpr Definition kManagerDefinitions[] = {
    method<"__enter__(self, /)", enter>(),
    method<"__exit__(self, /, *args)", leave>(),
};

constexpr Definition kFunctions[] = {
    function<"IEEEContext(bits, /)", interchange_context>(),
    function<"getcontext()", current_context>(),
    function<"setcontext(c, /)", set_context>(),
    function<"localcontext(ctx=None, prec=None, rounding=None, Emin=None, Emax=None, capitals=None, clamp=None, "
             "flags=None, traps=None)",
             local_context>(),
};

}  // namespace

constinit const ClassSpec Context::kClass =
    describe_class<Context>("decimal.Context", kDefinitions, kSubclassable, {.finish = finish_context});
constinit const ClassSpec kContextManagerClass =
    describe_class<ContextManager>("decimal.ContextManager", kManagerDefinitions);

std::span<const Definition> context_functions() { return kFunctions; }

Context* make_context(Vm& vm, const Settings& settings) {
    auto* context = vm.make<Context>();
    context->settings = settings;
    return context;
}

Result<Context*> look_up_context(Vm& vm) {
    auto& state = vm.state<State>();
    const Value found = TRY(call_method(vm, state.variable, vm.name("get"), Value::none()));
    if (found.is<Context>()) {
        state.current = &found.as<Context>();
        state.owner = thread_context(vm);
    } else {
        TRY(set_context(vm, state.default_context));
    }
    return state.current.get();
}

Result<Context*> given_or_current_context(Vm& vm, Value given) {
    if (given.is_none()) return current_context(vm);
    if (!given.is<Context>()) return vm.raise(TypeError, "optional argument must be a context");
    return &given.as<Context>();
}

Result<Rounding> to_rounding(Vm& vm, Value name) {
    for (size_t index = 0; name.is<Str>() && index < std::size(kRoundingNames); ++index) {
        if (name.as<Str>().equals(kRoundingNames[index])) return static_cast<Rounding>(index);
    }
    return vm.raise(TypeError,
                    "valid values for rounding are:\n  [ROUND_CEILING, ROUND_FLOOR, ROUND_UP, ROUND_DOWN,\n"
                    "   ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_HALF_EVEN,\n   ROUND_05UP]");
}

Raised raise_conditions(Vm& vm, Conditions trapped) {
    const Value error = TRY(call_support(vm, "exception_for", Value::small_int(trapped)));
    return error.is<ExceptionObject>() ? vm.raise(error.as<ExceptionObject>()) : vm.raise(ArithmeticError);
}

}  // namespace fathom::decimal
