// types.GenericAlias: what `list[int]` is.
// https://docs.python.org/3.15/library/stdtypes.html#types-genericalias
#include <algorithm>

#include "builtins/containers/containers.h"
#include "builtins/types/type_arguments.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/hooks.h"

namespace fathom {
namespace {

// Every other attribute is the origin's.
constexpr std::string_view kOwnAttributes[] = {
    "__class__",      "__origin__",      "__args__",      "__unpacked__",
    "__parameters__", "__mro_entries__", "__reduce_ex__", "__typing_unpacked_tuple_args__",
    "__reduce__",
};
// These would make the alias pass for its origin.
constexpr std::string_view kWithheldAttributes[] = {"__bases__", "__copy__", "__deepcopy__"};

GenericAlias* create(Vm& vm, Type& type, Value origin, Value arguments) {
    Tuple* packed = arguments.is<Tuple>() ? &arguments.as<Tuple>() : Tuple::of(vm, arguments);
    auto* alias = vm.make<GenericAlias>(type);
    alias->origin = origin;
    alias->arguments = packed;
    return alias;
}

GenericAlias* vary(Vm& vm, const GenericAlias& alias, Tuple* arguments, bool is_unpacked) {
    GenericAlias* variant = create(vm, vm.type<GenericAlias>(), alias.origin, arguments);
    variant->is_unpacked = is_unpacked;
    return variant;
}

// The parameters of a callable are a list of types.
Status append_argument(Vm& vm, StrBuilder& text, Value argument) {
    if (!argument.is_exactly<List>()) return append_type_argument(vm, text, argument);
    const auto& items = argument.as<List>();
    text.append('[');
    for (size_t index = 0, size = items.size(); index < size; ++index) {
        if (index >= items.size()) return vm.raise(IndexError, "list index out of range");
        if (index != 0) text.append(", ");
        TRY(append_type_argument(vm, text, items[index]));
    }
    text.append(']');
    return {};
}

Result<Str*> alias_repr(Vm& vm, GenericAlias& self) {
    StrBuilder text(vm);
    if (self.is_unpacked) text.append('*');
    TRY(append_type_argument(vm, text, self.origin));
    text.append(self.arguments->empty() ? "[()" : "[");
    for (size_t index = 0; index < self.arguments->size(); ++index) {
        if (index != 0) text.append(", ");
        TRY(append_argument(vm, text, (*self.arguments)[index]));
    }
    text.append(']');
    return text.finish();
}

Result<Hash> alias_hash(Vm& vm, GenericAlias& self) {
    const Hash origin = TRY(hash_of(vm, self.origin));
    return origin ^ TRY(hash_of(vm, self.arguments));
}

Result<Value> equals(Vm& vm, GenericAlias& self, Value value) {
    const auto* other = value.try_as<GenericAlias>();
    if (other == nullptr) return Value::not_implemented();
    return Value::boolean(self.is_unpacked == other->is_unpacked &&
                          TRY(same_or_equal(vm, self.origin, other->origin)) &&
                          TRY(same_or_equal(vm, self.arguments, other->arguments)));
}

Result<Value> instantiate(Vm& vm, GenericAlias& self, Values positional, Keywords keywords) {
    const Value instance = TRY(call_with(vm, self.origin, positional, keywords));
    if (set_attribute(vm, instance, vm.name("__orig_class__"), &self).raised() && !vm.catch_pending(AttributeError) &&
        !vm.catch_pending(TypeError)) {
        return Raised{};
    }
    return instance;
}

Result<Value> get_alias_attribute(Vm& vm, GenericAlias& self, Str& name) {
    const auto is_name = [&](std::string_view each) { return name.equals(each); };
    if (std::ranges::any_of(kOwnAttributes, is_name) || std::ranges::any_of(kWithheldAttributes, is_name))
        return default_get_attribute(vm, &self, intern(vm, name));
    return get_attribute(vm, self.origin, intern(vm, name));
}

Result<Value> list_attributes(Vm& vm, GenericAlias& self) {
    const Value dir = vm.builtins->get(vm.name("dir"));
    List* names = dir ? TRY(to_list(vm, TRY(call(vm, dir, self.origin)))) : List::create(vm);
    for (const std::string_view own : kOwnAttributes) {
        if (!TRY(contains(vm, names, &intern(vm, own)))) names->append(vm, &intern(vm, own));
    }
    return names;
}

Result<Value> subscript(Vm& vm, GenericAlias& self, Value item) {
    return vary(vm, self, TRY(substitute_arguments(vm, self, item)), self.is_unpacked);
}

// `*alias` yields the alias once, marked as unpacked.
struct AliasIterator : Object {
    static const ClassSpec kClass;

    Field<GenericAlias> alias;  // null once it has been yielded

    void trace(Tracer& trace) const { trace(alias); }
};

AliasIterator* iterate_alias(Vm& vm, GenericAlias& self) {
    auto* iterator = vm.make<AliasIterator>();
    iterator->alias = &self;
    return iterator;
}

Result<Value> next_alias(Vm& vm, AliasIterator& self) {
    GenericAlias* alias = self.alias;
    self.alias = nullptr;
    return alias != nullptr ? vary(vm, *alias, alias->arguments, true) : Value();
}

Result<Tuple*> reduce_iterator(Vm& vm, AliasIterator& self) {
    const Value iter = TRY(builtin_named(vm, "iter"));
    return Tuple::of(vm, iter, Tuple::of(vm, self.alias != nullptr ? self.alias.value() : vm.empty_tuple));
}

constexpr Definition kIteratorDefinitions[] = {
    iter_self_method(),
    next_method<next_alias>(),
    method<"__reduce__(self, /)", reduce_iterator>(),
};
constinit const ClassSpec AliasIterator::kClass =
    describe_class<AliasIterator>("generic_alias_iterator", kIteratorDefinitions);

Tuple* mro_entries(Vm& vm, GenericAlias& self, Value /*bases*/) { return Tuple::of(vm, self.origin); }

Status refuse_instance_check(Vm& vm, GenericAlias& /*self*/, Value /*instance*/) {
    return vm.raise(TypeError, "isinstance() argument 2 cannot be a parameterized generic");
}

Status refuse_subclass_check(Vm& vm, GenericAlias& /*self*/, Value /*subclass*/) {
    return vm.raise(TypeError, "issubclass() argument 2 cannot be a parameterized generic");
}

Result<Value> reduce(Vm& vm, GenericAlias& self) {
    if (!self.is_unpacked) return Tuple::of(vm, &self.type(), Tuple::of(vm, self.origin, self.arguments));
    return Tuple::of(vm, TRY(builtin_named(vm, "next")),
                     Tuple::of(vm, iterate_alias(vm, *vary(vm, self, self.arguments, false))));
}

Value unpacked_tuple_arguments(Vm& vm, GenericAlias& self) {
    return self.is_unpacked && self.origin == &vm.type<Tuple>() ? self.arguments.value() : Value::none();
}

constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, origin, args, /)", create>(),
    method<"__repr__(self, /)", alias_repr>(),
    method<"__hash__(self, /)", alias_hash>(),
    method<"__eq__(self, value, /)", equals>(),
    method<"__call__(self, /, *args, **kwargs)", instantiate>(),
    method<"__getattribute__(self, name, /)", get_alias_attribute>(),
    method<"__dir__(self, /)", list_attributes>(),
    method<"__getitem__(self, key, /)", subscript>(),
    method<"__iter__(self, /)", iterate_alias>(),
    method<"__or__(self, value, /)", make_union>(),
    method<"__ror__(self, value, /)", make_reflected_union>(),
    method<"__mro_entries__(self, bases, /)", mro_entries>(),
    method<"__instancecheck__(self, instance, /)", refuse_instance_check>(),
    method<"__subclasscheck__(self, subclass, /)", refuse_subclass_check>(),
    method<"__reduce__(self, /)", reduce>(),
    member<"__origin__", &GenericAlias::origin>(),
    member<"__args__", &Parameterized::arguments>(),
    member<"__unpacked__", &GenericAlias::is_unpacked>(),
    property<"__parameters__", parameters_of>(),
    property<"__typing_unpacked_tuple_args__", unpacked_tuple_arguments>(),
};

}  // namespace

constinit const ClassSpec GenericAlias::kClass =
    describe_class<GenericAlias>("types.GenericAlias", kDefinitions, kSubclassable | kWeakReferable);

Result<Value> make_generic_alias(Vm& vm, Value origin, Value arguments) {
    return create(vm, vm.type<GenericAlias>(), origin, arguments);
}

}  // namespace fathom
