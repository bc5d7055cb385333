// See simple_namespace.h.
// https://docs.python.org/3.15/library/types.html#types.SimpleNamespace
#include "builtins/types/simple_namespace.h"

#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/tuple.h"
#include "runtime/text/str_builder.h"

namespace fathom {
namespace {

struct SimpleNamespace : Object {
    static const ClassSpec kClass;
};

Status add_entries(Vm& vm, SimpleNamespace& self, Value source) {
    Dict& entries = *Dict::create(vm);
    TRY(entries.update(vm, source));
    for (size_t position = 0; const DictEntry* entry = entries.next(position);) {
        vm.poll();
        if (!entry->key.is<Str>()) return vm.raise(TypeError, "keywords must be strings");
    }
    return attribute_dict(vm, self)->update(vm, &entries);
}

Status initialize(Vm& vm, SimpleNamespace& self, Values positional, Keywords keywords) {
    if (positional.size() > 1)
        return vm.raise(TypeError, "{} expected at most 1 argument, got {}", self.type().name, positional.size());
    if (!positional.empty()) TRY(add_entries(vm, self, positional[0]));
    // Without a subclass's descriptors in the way, the attributes can stay out of a dict.
    Dict* attributes = &self.type() == &vm.type<SimpleNamespace>() ? nullptr : attribute_dict(vm, self);
    for (size_t index = 0; index < keywords.size(); ++index) {
        vm.poll();
        Str& name = intern(vm, keywords.names[index].as<Str>());
        if (attributes == nullptr && !name.empty() && name[0] == '_') attributes = attribute_dict(vm, self);
        if (attributes != nullptr) {
            attributes->set(vm, name, keywords.values[index]);
        } else {
            TRY(default_set_attribute(vm, &self, name, keywords.values[index]));
        }
    }
    return {};
}

Result<Str*> namespace_repr(Vm& vm, SimpleNamespace& self) {
    Str& name = &self.type() == &vm.type<SimpleNamespace>() ? vm.name("namespace") : *self.type().name;
    const ReprGuard guard(vm, self);
    if (guard.is_reentered()) return format_text(vm, "{}(...)", name);
    StrBuilder text(vm);
    const Dict& attributes = *attribute_dict(vm, self)->copy(vm);
    for (size_t position = 0; const DictEntry* entry = attributes.next(position);) {
        vm.poll();
        if (!entry->key.is<Str>() || entry->key.as<Str>().empty()) continue;
        if (text.size() != 0) text.append(", ");
        text.append(entry->key.as<Str>());
        text.append('=');
        text.append(*TRY(repr(vm, entry->value)));
    }
    return format_text(vm, "{}({})", name, text.finish());
}

Result<Value> equals(Vm& vm, SimpleNamespace& self, Value other) {
    if (!other.is<SimpleNamespace>()) return Value::not_implemented();
    return compare(vm, Comparison::Equal, attribute_dict(vm, self), attribute_dict(vm, *other.as_object()));
}

Tuple* reduce(Vm& vm, SimpleNamespace& self) {
    return Tuple::of(vm, &self.type(), vm.empty_tuple, attribute_dict(vm, self));
}

Result<Value> replace(Vm& vm, SimpleNamespace& self, Values positional, Keywords changes) {
    if (!positional.empty()) return vm.raise(TypeError, "__replace__() takes no positional arguments");
    const Value made = TRY(call(vm, &self.type()));
    if (!made.is<SimpleNamespace>()) {
        return vm.raise(TypeError, "expect types.SimpleNamespace type, but {}() returned '{}' object",
                        full_type_name(vm, self.type()), full_type_name(vm, vm.type_of(made)));
    }
    auto& copy = made.as<SimpleNamespace>();
    TRY(attribute_dict(vm, copy)->update(vm, attribute_dict(vm, self)));
    TRY(initialize(vm, copy, {}, changes));
    return made;
}

constexpr Definition kDefinitions[] = {
    blank_constructor(),
    method<"__init__(self, /, *args, **kwargs)", initialize>(),
    method<"__repr__(self, /)", namespace_repr>(),
    method<"__eq__(self, value, /)", equals>(),
    method<"__reduce__(self, /)", reduce>(),
    method<"__replace__(self, /, *args, **changes)", replace>(),
};
constinit const ClassSpec SimpleNamespace::kClass =
    describe_class<SimpleNamespace>("types.SimpleNamespace", kDefinitions, kSubclassable | kHasDict);

}  // namespace

Object* make_simple_namespace(Vm& vm) { return vm.make<SimpleNamespace>(); }

}  // namespace fathom
