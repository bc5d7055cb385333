// TypeVar, ParamSpec and TypeVarTuple.
#include <algorithm>

#include "builtins/types/type_arguments.h"
#include "builtins/typing/typing.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/list.h"
#include "runtime/protocols/iteration.h"
#include "runtime/text/str.h"

namespace fathom {

// It is only ever a receiver, which has been checked against its class.
template <>
struct Parameter<TypeVariable&> {
    static TypeVariable& get(const NativeCall& /*call*/, Value word) { return word.as<TypeVariable>(); }
};

namespace {

// ---- What the three share

Result<TypeVariable*> variable_new(Vm& vm, Type& type, Str& name, Value bound, bool is_covariant, bool is_contravariant,
                                   bool infers_variance, Value default_value) {
    if (is_covariant && is_contravariant) return vm.raise(ValueError, "Bivariant types are not supported.");
    if (infers_variance && (is_covariant || is_contravariant))
        return vm.raise(ValueError, "Variance cannot be specified with infer_variance.");
    auto* variable = vm.make<TypeVariable>(type);
    variable->name = &name;
    variable->bound.value = bound.is_none() ? Value() : bound;
    variable->default_value.value = default_value ? default_value : no_default(vm);
    variable->is_covariant = is_covariant;
    variable->is_contravariant = is_contravariant;
    variable->infers_variance = infers_variance;
    TRY(set_attribute(vm, variable, vm.name("__module__"), calling_module(vm)));
    return variable;
}

Str* variable_repr(Vm& vm, TypeVariable& self) {
    if (self.infers_variance) return self.name;
    return format_text(vm, "{}{}", self.is_covariant ? '+' : self.is_contravariant ? '-' : '~', self.name);
}

Str* variable_reduce(Vm& /*vm*/, TypeVariable& self) { return self.name; }

Result<Value> get_bound(Vm& vm, TypeVariable& self) { return TRY(self.bound.get(vm)).or_none(); }

Result<Value> get_default(Vm& vm, TypeVariable& self) {
    const Value value = TRY(self.default_value.get(vm));
    return value ? value : no_default(vm);
}

bool has_default(Vm& vm, TypeVariable& self) {
    const LazyValue& given = self.default_value;
    return given.function || (given.value && given.value != no_default(vm));
}

template <LazyValue TypeVariable::*Part>
Value get_evaluator(Vm& vm, TypeVariable& self) {
    return (self.*Part).evaluator(vm);
}

Status refuse_subclass(Vm& vm, Value self, Value /*bases*/) {
    return vm.raise(TypeError, "Cannot subclass an instance of {}", vm.type_of(self).name);
}

template <FixedText Name>
Result<Value> substitute_by(Vm& vm, TypeVariable& self, Value argument) {
    return call(vm, TRY(from_typing(vm, Name.characters)), &self, argument);
}

template <FixedText Name>
Result<Value> prepare_by(Vm& vm, TypeVariable& self, Value alias, Value arguments) {
    return call(vm, TRY(from_typing(vm, Name.characters)), &self, alias, arguments);
}

constexpr Definition kShared[] = {
    method<"__repr__(self, /)", variable_repr>(),
    method<"__reduce__(self, /)", variable_reduce>(),
    method<"__mro_entries__(self, bases, /)", refuse_subclass>(),
    method<"has_default(self, /)", has_default>(),
    member<"__name__", &TypeVariable::name>(),
    member<"__covariant__", &TypeVariable::is_covariant>(),
    member<"__contravariant__", &TypeVariable::is_contravariant>(),
    member<"__infer_variance__", &TypeVariable::infers_variance>(),
    property<"__bound__", get_bound>(),
    property<"__default__", get_default>(),
    property<"evaluate_default", get_evaluator<&TypeVariable::default_value>>(),
};

constexpr Definition kJoining[] = {
    method<"__or__(self, value, /)", join_checked>(),
    method<"__ror__(self, value, /)", join_checked_reflected>(),
};

// Instances take attributes, but show no `__dict__`. One that syntax made has the module of its class.
void finish_class(Vm& vm, Type& type) {
    set_type_attribute(vm, type, vm.name("__module__"), &vm.name("typing"));
    set_type_attribute(vm, type, vm.name("__dict__"), {});
}

// ---- TypeVar

Result<TypeVariable*> type_var_new(Vm& vm, Type& type, Str& name, Values constraints, Value bound, Value default_value,
                                   bool is_covariant, bool is_contravariant, bool infers_variance) {
    TypeVariable* variable =
        TRY(variable_new(vm, type, name, bound, is_covariant, is_contravariant, infers_variance, default_value));
    if (!bound.is_none()) variable->bound.value = TRY(check_type(vm, bound, "Bound must be a type."));
    if (constraints.empty()) return variable;
    if (constraints.size() == 1) return vm.raise(TypeError, "A single constraint is not allowed");
    if (!bound.is_none()) return vm.raise(TypeError, "Constraints cannot be combined with bound=...");
    variable->constraints.value = Tuple::create(vm, constraints);
    return variable;
}

Result<Value> get_constraints(Vm& vm, TypeVariable& self) {
    const Value constraints = TRY(self.constraints.get(vm));
    return constraints ? constraints : vm.empty_tuple;
}

// Adds the default, if the arguments end just before this parameter.
Result<Value> prepare_type_var(Vm& vm, TypeVariable& self, Value alias, Value arguments) {
    const Tuple& parameters = *TRY(to_tuple(vm, TRY(get_attribute(vm, alias, vm.name("__parameters__")))));
    vm.poll_bytes(parameters.values().size_bytes());
    const auto index = static_cast<size_t>(std::ranges::find(parameters, Value(&self)) - parameters.begin());
    if (index == parameters.size()) return vm.raise(ValueError, "sequence.index(x): x not in sequence");
    const size_t count = TRY(length_of(vm, arguments));
    if (index < count) return arguments;
    if (index == count && has_default(vm, self))
        return binary_operation(vm, BinaryOperator::Add, arguments, Tuple::of(vm, TRY(get_default(vm, self))));
    return vm.raise(TypeError, "Too few arguments for {}; actual {}, expected at least {}", TRY(to_str(vm, alias)),
                    count, index + 1);
}

constexpr Definition kOfTypeVar[] = {
    constructor<"__new__(cls, /, name, *constraints, bound=None, default=?, covariant=False, contravariant=False, "
                "infer_variance=False)",
                type_var_new>(),
    method<"__typing_subst__(self, arg, /)", substitute_by<"_typevar_subst">>(),
    method<"__typing_prepare_subst__(self, alias, args, /)", prepare_type_var>(),
    property<"__constraints__", get_constraints>(),
    property<"evaluate_bound", get_evaluator<&TypeVariable::bound>>(),
    property<"evaluate_constraints", get_evaluator<&TypeVariable::constraints>>(),
};

// ---- ParamSpec, with `P.args` and `P.kwargs`

template <const ClassSpec& Class>
struct Component : Object {
    static constexpr const ClassSpec& kClass = Class;

    Slot origin;

    void trace(Tracer& trace) const { trace(origin); }
};

template <const ClassSpec& Class>
Component<Class>* component_new(Vm& vm, Type& type, Value origin) {
    auto* component = vm.make<Component<Class>>(type);
    component->origin = origin;
    return component;
}

template <const ClassSpec& Class>
Component<Class>* get_component(Vm& vm, TypeVariable& self) {
    return component_new<Class>(vm, vm.type(Class), &self);
}

template <const ClassSpec& Class>
Result<Str*> component_repr(Vm& vm, Component<Class>& self) {
    const Value origin = self.origin;
    const bool is_named = vm.type_of(origin).native == &kParamSpecClass;
    const Str* shown = is_named ? origin.as<TypeVariable>().name.get() : TRY(repr(vm, origin));
    return format_text(vm, "{}.{}", shown, self.type().native == &kParamSpecArgsClass ? "args" : "kwargs");
}

template <const ClassSpec& Class>
Result<Value> component_equals(Vm& vm, Component<Class>& self, Value value) {
    const auto* other = value.try_as<Component<Class>>();
    return other != nullptr ? compare(vm, Comparison::Equal, self.origin, other->origin) : Value::not_implemented();
}

template <const ClassSpec& Class>
constexpr Definition kOfComponent[] = {
    constructor<"__new__(cls, /, origin)", component_new<Class>>(),
    method<"__repr__(self, /)", component_repr<Class>>(),
    method<"__eq__(self, value, /)", component_equals<Class>>(),
    method<"__mro_entries__(self, bases, /)", refuse_subclass>(),
    member<"__origin__", &Component<Class>::origin>(),
};

constexpr Definition kPlainConstructor = constructor<
    "__new__(cls, /, name, *, bound=None, covariant=False, contravariant=False, infer_variance=False, default=?)",
    variable_new>();

constexpr Definition kOfParamSpec[] = {
    kPlainConstructor,
    method<"__typing_subst__(self, arg, /)", substitute_by<"_paramspec_subst">>(),
    method<"__typing_prepare_subst__(self, alias, args, /)", prepare_by<"_paramspec_prepare_subst">>(),
    property<"args", get_component<kParamSpecArgsClass>>(),
    property<"kwargs", get_component<kParamSpecKwargsClass>>(),
};

// ---- TypeVarTuple

Status refuse_substitution(Vm& vm, TypeVariable& /*self*/, Value /*argument*/) {
    return vm.raise(TypeError, "Substitution of bare TypeVarTuple is not supported");
}

constexpr Definition kOfTypeVarTuple[] = {
    kPlainConstructor,
    method<"__iter__(self, /)", iterate_unpacked>(),
    method<"__typing_subst__(self, arg, /)", refuse_substitution>(),
    method<"__typing_prepare_subst__(self, alias, args, /)", prepare_by<"_typevartuple_prepare_subst">>(),
};

constexpr auto kTypeVarDefinitions = join_definitions(kOfTypeVar, kShared, kJoining);
constexpr auto kParamSpecDefinitions = join_definitions(kOfParamSpec, kShared, kJoining);
constexpr auto kTypeVarTupleDefinitions = join_definitions(kOfTypeVarTuple, kShared);

constexpr ClassSpec describe_variable(std::string_view name, std::span<const Definition> definitions) {
    return describe_class<TypeVariable>(name, definitions, kHasDict | kWeakReferable, {.finish = finish_class});
}

template <const ClassSpec& Class>
constexpr ClassSpec describe_component(std::string_view name) {
    return describe_class<Component<Class>>(name, kOfComponent<Class>, kWeakReferable);
}

}  // namespace

constinit const ClassSpec kTypeVarClass = describe_variable("typing.TypeVar", kTypeVarDefinitions);
constinit const ClassSpec kParamSpecClass = describe_variable("typing.ParamSpec", kParamSpecDefinitions);
constinit const ClassSpec kTypeVarTupleClass = describe_variable("typing.TypeVarTuple", kTypeVarTupleDefinitions);
constinit const ClassSpec kParamSpecArgsClass = describe_component<kParamSpecArgsClass>("typing.ParamSpecArgs");
constinit const ClassSpec kParamSpecKwargsClass = describe_component<kParamSpecKwargsClass>("typing.ParamSpecKwargs");

Value make_type_parameter(Vm& vm, Construction construction, Values parts) {
    const ClassSpec& spec = construction == Construction::ParamSpec      ? kParamSpecClass
                            : construction == Construction::TypeVarTuple ? kTypeVarTupleClass
                                                                         : kTypeVarClass;
    auto* variable = vm.make<TypeVariable>(vm.type(spec));
    variable->name = &parts[0].as<Str>();
    variable->infers_variance = true;
    LazyValue& limit = construction == Construction::ConstrainedTypeVar ? variable->constraints : variable->bound;
    if (!parts[1].is_none()) limit.function = parts[1];
    if (!parts[2].is_none()) variable->default_value.function = parts[2];
    return variable;
}

}  // namespace fathom
