// The class `type`.
#include "builtins/documentation/documentation.h"
#include "builtins/objects/annotations.h"
#include "builtins/objects/names.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/frozen_dict.h"
#include "runtime/guard/test_guard.h"
#include "runtime/hooks.h"
#include "runtime/protocols/attributes.h"
#include "runtime/protocols/calls.h"
#include "runtime/protocols/iteration.h"
#include "runtime/types/hierarchy.h"

namespace fathom {
namespace {

Result<Value> type_new(Vm& vm, Type& metaclass, Values arguments, Keywords keywords) {
    if (arguments.size() != 3) {
        if (&metaclass == vm.internals().type_type) return vm.raise(TypeError, "type() takes 1 or 3 arguments");
        return vm.raise(TypeError, "type.__new__() takes exactly 3 arguments ({} given)", arguments.size());
    }
    const bool are_right[] = {arguments[0].is<Str>(), arguments[1].is<Tuple>(),
                              entries_of_any_dict(arguments[2]) != nullptr};
    for (size_t index = 0; index < 3; ++index) {
        static constexpr std::string_view kExpected[] = {"str", "tuple", "dict or frozendict"};
        if (are_right[index]) continue;
        return vm.raise(TypeError, "type.__new__() argument {} must be {}, not {}", index + 1, kExpected[index],
                        vm.type_of(arguments[index]));
    }
    auto& bases = arguments[1].as<Tuple>();
    for (const Value base : bases) {
        if (!base.is<Type>() && TRY(find_attribute(vm, base, vm.name("__mro_entries__")))) {
            return vm.raise(TypeError, "type() doesn't support MRO entry resolution; use types.new_class()");
        }
    }
    Type& winner = *TRY(most_derived_metaclass(vm, metaclass, bases));
    if (&winner != &metaclass && !has_type_default(vm, winner, Special::New)) {
        const Value passed[] = {&winner, arguments[0], arguments[1], arguments[2]};
        return call_with(vm, TRY(get_attribute(vm, &winner, name_of(vm, Special::New))), passed, keywords);
    }
    return create_class(vm, winner, arguments[0].as<Str>(), bases, *entries_of_any_dict(arguments[2]), keywords);
}

Status type_init(Vm& vm, Type& /*self*/, Values arguments, Keywords keywords) {
    if (arguments.size() == 1 && !keywords.empty())
        return vm.raise(TypeError, "type.__init__() takes no keyword arguments");
    if (arguments.size() != 1 && arguments.size() != 3)
        return vm.raise(TypeError, "type.__init__() takes 1 or 3 arguments");
    return {};
}

Result<Value> type_call(Vm& vm, Type& self, Values positional, Keywords keywords) {
    const ArgumentBuffer values(vm, 1 + positional.size() + keywords.size());
    values[0] = &self;
    copy_slots(values.data() + 1, positional.data(), positional.size());
    copy_slots(values.data() + 1 + positional.size(), keywords.values, keywords.size());
    return instantiate(vm, values.data(), 1 + positional.size(),
                       keywords.empty() ? nullptr : Tuple::create(vm, keywords.names));
}

Str* type_repr(Vm& vm, Type& self) { return format_text(vm, "<class '{}'>", full_type_name(vm, self)); }

Result<Value> type_get(Vm& vm, Type& self, Value name) {
    return type_get_attribute(vm, self, *TRY(attribute_name(vm, name)));
}

Status type_set(Vm& vm, Type& self, Value name, Value value) {
    return type_set_attribute(vm, self, *TRY(attribute_name(vm, name)), value);
}

Status type_delete(Vm& vm, Type& self, Value name) { return type_set(vm, self, name, {}); }

Result<bool> type_instance_check(Vm& vm, Type& self, Value instance) {
    return default_is_instance(vm, instance, &self);
}

Result<bool> type_subclass_check(Vm& vm, Type& self, Value derived) { return default_is_subclass(vm, derived, &self); }

Dict* type_prepare(Vm& vm, Type& /*metaclass*/, Values /*arguments*/, Keywords /*keywords*/) {
    return Dict::create(vm);
}

Result<List*> type_dir(Vm& vm, Type& self) {
    Dict* names = Dict::create(vm);
    TRY(add_class_names(vm, *names, &self));
    return to_list(vm, names);
}

Result<Value> type_or(Vm& vm, Value self, Value other) { return make_union(vm, self, other); }

Result<Value> type_reflected_or(Vm& vm, Value self, Value other) { return make_union(vm, other, self); }

// These attributes can also be reached through their descriptors, past type.__setattr__.
Status check_settable(Vm& vm, const Type& type, std::string_view name, Value value) {
    if (!type.has(kMutableClass))
        return vm.raise(TypeError, "cannot set '{}' attribute of immutable type '{}'", name, type);
    if (!value) return vm.raise(TypeError, "cannot delete '{}' attribute of type '{}'", name, type);
    return {};
}

template <FixedText Name, auto Member>
Status set_text(Vm& vm, Type& self, Value value) {
    TRY(check_settable(vm, self, Name.view(), value));
    if (!value.is<Str>()) {
        return vm.raise(TypeError, "can only assign string to {}.{}, not '{}'", self, Name.view(), vm.type_of(value));
    }
    if constexpr (Member == &Type::name) TRY(check_class_name(vm, value.as<Str>()));
    self.*Member = &value.as<Str>();
    return {};
}

template <FixedText Name>
Status set_entry(Vm& vm, Type& self, Value value) {
    TRY(check_settable(vm, self, Name.view(), value));
    set_type_attribute(vm, self, intern(vm, Name.view()), value);
    return {};
}

// The line would be one of another file.
Status set_module(Vm& vm, Type& self, Value value) {
    TRY(set_entry<"__module__">(vm, self, value));
    if (self.dict->get(vm.name("__firstlineno__"))) set_type_attribute(vm, self, vm.name("__firstlineno__"), {});
    return {};
}

Status set_bases(Vm& vm, Type& self, Value value) {
    TRY(check_settable(vm, self, "__bases__", value));
    if (!value.is<Tuple>())
        return vm.raise(TypeError, "can only assign tuple to {}.__bases__, not {}", self, vm.type_of(value));
    if (value.as<Tuple>().empty())
        return vm.raise(TypeError, "can only assign non-empty tuple to {}.__bases__, not ()", self);
    return replace_bases(vm, self, value.as<Tuple>());
}

Result<Value> get_module(Vm& vm, Type& self) {
    if (self.is_native) {
        const size_t dot = self.native->name.rfind('.');
        return &intern(vm, dot == std::string_view::npos ? "builtins" : self.native->name.substr(0, dot));
    }
    const Value module = self.dict->get(vm.name("__module__"));
    return module ? Result<Value>(module) : vm.raise(AttributeError, "__module__");
}

Result<Value> get_docstring(Vm& vm, Type& self) {
    // In a native class the entry may be a descriptor for its instances.
    const Value docstring = self.dict->get(vm.name("__doc__"));
    if (!docstring || (self.is_native && !docstring.is<Str>())) return docstring_of(vm, self);
    return bind_descriptor(vm, docstring, {}, &self);
}

Value get_order(Vm& /*vm*/, Type& self) { return self.mro->empty() ? Value::none() : Value(self.mro.get()); }

Value get_dict(Vm& vm, Type& self) { return make_mapping_proxy(vm, self.dict); }

Result<Value> get_abstract_methods(Vm& vm, Type& self) {
    const Value names = self.is_native ? Value() : self.dict->get(vm.name("__abstractmethods__"));
    return names ? Result<Value>(names) : vm.raise(AttributeError, "__abstractmethods__");
}

Status set_abstract_methods(Vm& vm, Type& self, Value names) {
    TRY(check_settable(vm, self, "__abstractmethods__", &self));
    if (!names) TRY(get_abstract_methods(vm, self));
    const bool is_abstract = names && TRY(is_true(vm, names));
    set_type_attribute(vm, self, vm.name("__abstractmethods__"), names);
    self.is_abstract = is_abstract;
    return {};
}

Value get_type_parameters(Vm& vm, Type& self) {
    const Value parameters = self.is_native ? Value() : self.dict->get(vm.name("__type_params__"));
    return parameters ? parameters : vm.empty_tuple;
}

// The bits of CPython's flags that the library reads.
size_t get_flags(Vm& /*vm*/, Type& self) {
    const auto bit = [](bool is_set, int position) { return is_set ? size_t{1} << position : 0; };
    const Kind kind = self.native->kind;
    const bool holds_objects = !self.is_native ||
                               (self.native->trace != nullptr && kind != Kind::Str && kind != Kind::ByteArray &&
                                kind != Kind::Range && kind != Kind::Code) ||
                               kind == Kind::Tuple;
    return bit(holds_objects, 14) | bit(self.has(kMatchesSequence), 5) | bit(self.has(kMatchesMapping), 6) |
           bit(!self.has(kMutableClass), 8) | bit(!self.is_native, 9) | bit(self.has(kSubclassable), 10) |
           bit(true, 12) | bit(self.is_abstract, 20);
}

// An int reports its size in CPython's terms: a header, and digits of 30 bits.
size_t get_basic_size(Vm& /*vm*/, Type& self) { return self.native->kind == Kind::BigInt ? 24 : self.layout_size; }

size_t get_item_size(Vm& /*vm*/, Type& self) {
    if (self.native->kind == Kind::BigInt) return 4;
    return self.has(kVariableSize) && self.native->kind != Kind::Str ? sizeof(Value) : 0;
}

int get_dict_offset(Vm& /*vm*/, Type& self) { return self.has(kHasDict) ? -1 : 0; }

int get_weak_reference_offset(Vm& /*vm*/, Type& self) { return self.has(kWeakReferable) ? 1 : 0; }

Value get_text_signature(Vm& vm, Type& self) { return text_signature_of(vm, self); }

List* visible_subclasses(Vm& vm, Type& self) {
    List* visible = List::create(vm);
    for (const Value each : subclasses_of(vm, self)->values()) {
        if (!is_subclass_veiled(vm, self, each.as<Type>())) visible->append(vm, each);
    }
    return visible;
}

constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, /, *args, **kwargs)", type_new>(),
    method<"__init__(self, /, *args, **kwargs)", type_init>(),
    method<"__call__(self, /, *args, **kwargs)", type_call>(),
    method<"__repr__(self, /)", type_repr>(),
    method<"__getattribute__(self, name, /)", type_get>(),
    method<"__setattr__(self, name, value, /)", type_set>(),
    method<"__delattr__(self, name, /)", type_delete>(),
    method<"__instancecheck__(self, instance, /)", type_instance_check>(),
    method<"__subclasscheck__(self, subclass, /)", type_subclass_check>(),
    method<"__subclasses__(self, /)", visible_subclasses>(),
    method<"__dir__(self, /)", type_dir>(),
    method<"__or__(self, value, /)", type_or>(),
    method<"__ror__(self, value, /)", type_reflected_or>(),
    method<"mro(self, /)", linearize>(),
    class_method<"__prepare__(cls, /, *args, **kwargs)", type_prepare>(),
    property<"__name__", binder::read_member<&Type::name>, set_text<"__name__", &Type::name>>(),
    property<"__qualname__", binder::read_member<&Type::qualified_name>,
             set_text<"__qualname__", &Type::qualified_name>>(),
    property<"__bases__", binder::read_member<&Type::bases>, set_bases>(),
    property<"__module__", get_module, set_module>(),
    property<"__doc__", get_docstring, set_entry<"__doc__">>(),
    property<"__abstractmethods__", get_abstract_methods, set_abstract_methods>(),
    property<"__annotations__", get_class_annotations, set_class_annotations>(),
    property<"__annotate__", get_class_annotate, set_class_annotate>(),
    property<"__type_params__", get_type_parameters, set_entry<"__type_params__">>(),
    property<"__dict__", get_dict>(),
    property<"__flags__", get_flags>(),
    property<"__basicsize__", get_basic_size>(),
    property<"__itemsize__", get_item_size>(),
    property<"__dictoffset__", get_dict_offset>(),
    property<"__weakrefoffset__", get_weak_reference_offset>(),
    property<"__text_signature__", get_text_signature>(),
    member<"__base__", &Type::base>(),
    property<"__mro__", get_order>(),
};

}  // namespace

constinit const ClassSpec Type::kClass = describe_class<Type>("type", kDefinitions, kSubclassable | kWeakReferable);

}  // namespace fathom
