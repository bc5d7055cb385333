// typing.TypeAliasType: what the `type` statement makes.
#include "builtins/types/type_arguments.h"
#include "builtins/typing/typing.h"
#include "runtime/binding/binding.h"
#include "runtime/code/code.h"
#include "runtime/hooks.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

Status check_type_parameters(Vm& vm, const Tuple& parameters) {
    bool has_seen_default = false;
    for (const Value parameter : parameters) {
        vm.poll();
        const ClassSpec* spec = vm.type_of(parameter).native;
        if (spec != &kTypeVarClass && spec != &kParamSpecClass && spec != &kTypeVarTupleClass)
            return vm.raise(TypeError, "Expected a type param, got {}", TRY(repr(vm, parameter)));
        const Value given = TRY(parameter.as<TypeVariable>().default_value.get(vm));
        const bool has_default = given && given != no_default(vm);
        if (has_seen_default && !has_default)
            return vm.raise(TypeError, "non-default type parameter '{}' follows default type parameter",
                            TRY(repr(vm, parameter)));
        has_seen_default = has_default;
    }
    return {};
}

Result<TypeAlias*> alias_new(Vm& vm, Type& type, Str& name, Value value, Value parameters, Value qualified_name) {
    if (!parameters) parameters = vm.empty_tuple;
    if (!parameters.is<Tuple>()) return vm.raise(TypeError, "type_params must be a tuple");
    TRY(check_type_parameters(vm, parameters.as<Tuple>()));
    if (!qualified_name.is_none() && !qualified_name.is<Str>()) return vm.raise(TypeError, "qualname must be a string");
    auto* alias = vm.make<TypeAlias>(type);
    alias->name = &name;
    alias->qualified_name = qualified_name.is_none() ? &name : &qualified_name.as<Str>();
    alias->type_parameters = &parameters.as<Tuple>();
    alias->value.value = value;
    alias->module = calling_module(vm);
    return alias;
}

Str* alias_repr(Vm& /*vm*/, TypeAlias& self) { return self.qualified_name; }

Str* alias_reduce(Vm& /*vm*/, TypeAlias& self) { return self.name; }

Result<Value> subscript(Vm& vm, TypeAlias& self, Value arguments) {
    if (self.type_parameters->empty()) return vm.raise(TypeError, "Only generic type aliases are subscriptable");
    return make_generic_alias(vm, &self, arguments);
}

Result<Value> get_value(Vm& vm, TypeAlias& self) { return self.value.get(vm); }

Value get_evaluator(Vm& vm, TypeAlias& self) { return self.value.evaluator(vm); }

Result<Tuple*> get_parameters(Vm& vm, TypeAlias& self) { return as_subscript(vm, *self.type_parameters); }

Value get_module(Vm& /*vm*/, TypeAlias& self) {
    return (self.module || !self.value.function ? self.module : self.value.function.as<Function>().module).or_none();
}

constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, /, name, value, *, type_params=?, qualname=None)", alias_new>(),
    method<"__repr__(self, /)", alias_repr>(),
    method<"__reduce__(self, /)", alias_reduce>(),
    method<"__getitem__(self, key, /)", subscript>(),
    method<"__iter__(self, /)", iterate_unpacked>(),
    method<"__or__(self, value, /)", make_union>(),
    method<"__ror__(self, value, /)", make_reflected_union>(),
    member<"__name__", &TypeAlias::name>(),
    member<"__qualname__", &TypeAlias::qualified_name>(),
    property<"__type_params__", binder::read_member<&TypeAlias::type_parameters>>(),
    property<"__parameters__", get_parameters>(),
    property<"__value__", get_value>(),
    property<"evaluate_value", get_evaluator>(),
    property<"__module__", get_module, binder::write_member<&TypeAlias::module>>(),
};

}  // namespace

constinit const ClassSpec TypeAlias::kClass = describe_class<TypeAlias>("typing.TypeAliasType", kDefinitions);

Value make_type_alias(Vm& vm, Values parts) {
    auto* alias = vm.make<TypeAlias>();
    alias->type_parameters = &parts[0].as<Tuple>();
    alias->name = &parts[1].as<Str>();
    alias->qualified_name = parts[2].as<Function>().code->qualified_name;
    alias->value.function = parts[2];
    return alias;
}

}  // namespace fathom
