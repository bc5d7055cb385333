// https://docs.python.org/3.15/library/functools.html#functools.partial

#include <algorithm>
#include "builtins/containers/containers.h"
#include "builtins/containers/reprs.h"
#include "modules/functools/functools.h"
#include "runtime/binding/binding.h"
#include "runtime/protocols/calls.h"
#include "runtime/types/inheritance.h"

namespace fathom {
namespace {

struct Partial : Object {
    Slot function;
    Field<Tuple> arguments;
    Field<Dict> keywords;
    size_t placeholder_count;

    void trace(Tracer& trace) const { trace(function, arguments, keywords); }
};

// Puts the stored arguments in a buffer that has room for both runs. The given ones fill their placeholders, and then
// follow them.
Values join_into(Vm& vm, const ArgumentBuffer& buffer, const Partial& stored, Values given) {
    const Values first = stored.arguments->values();
    vm.poll_bytes(first.size_bytes() + given.size_bytes());
    Slot* end = std::copy(first.begin(), first.end(), buffer.data());
    for (size_t index = 0; stored.placeholder_count != 0 && index < first.size() && !given.empty(); ++index) {
        if (!first[index].is<Placeholder>()) continue;
        buffer.data()[index] = given.front();
        given = given.subspan(1);
    }
    std::copy(given.begin(), given.end(), end);
    return {static_cast<const Value*>(buffer.data()), first.size() + given.size()};
}

Status check_last_argument(Vm& vm, Values arguments) {
    if (arguments.empty() || !arguments.back().is<Placeholder>()) return {};
    return vm.raise(TypeError, "trailing Placeholders are not allowed");
}

void store_arguments(Partial& self, Tuple& arguments) {
    const auto is_placeholder = [](Value value) { return value.is<Placeholder>(); };
    self.placeholder_count = static_cast<size_t>(std::ranges::count_if(arguments.values(), is_placeholder));
    self.arguments = &arguments;
}

// A partial that wrapping need not keep, because it is called in the usual way and has no attributes.
Partial* as_plain_partial(Vm& vm, Value function) {
    const Type& type = vm.type_of(function);
    if (type.native != &kPartialClass) return nullptr;
    if (!inherits(type, vm.type(kPartialClass), Special::Call)) return nullptr;
    return attribute_dict(vm, *function.as_object())->empty() ? &function.as<Partial>() : nullptr;
}

Result<Partial*> partial_new(Vm& vm, Type& type, Value function, Values arguments, Keywords keywords) {
    if (!is_callable(vm, function)) return vm.raise(TypeError, "the first argument must be callable");
    TRY(check_last_argument(vm, arguments));
    for (size_t index = 0; index < keywords.size(); ++index) {
        vm.poll();
        if (keywords.values[index].is<Placeholder>()) {
            return vm.raise(TypeError, "Placeholder cannot be passed as a keyword argument");
        }
    }
    const Partial* inner = as_plain_partial(vm, function);
    const ArgumentBuffer buffer(vm, inner != nullptr ? inner->arguments->size() + arguments.size() : 0);
    Tuple& all = *Tuple::create(vm, inner != nullptr ? join_into(vm, buffer, *inner, arguments) : arguments);
    vm.poll(all.size() / 8);
    const Value callable = inner != nullptr ? Value(inner->function) : function;
    Dict* named = inner != nullptr ? inner->keywords->copy(vm) : Dict::create(vm);
    TRY(update_dict(vm, *named, Value(), keywords));

    auto* self = vm.make<Partial>(type);
    self->function = callable;
    self->keywords = named;
    store_arguments(*self, all);
    return self;
}

Result<Value> partial_call(Vm& vm, Partial& self, Values arguments, Keywords keywords) {
    if (arguments.size() < self.placeholder_count) {
        return vm.raise(TypeError, "missing positional arguments in 'partial' call; expected at least {}, got {}",
                        self.placeholder_count, arguments.size());
    }
    const ArgumentBuffer buffer(vm, self.arguments->size() + arguments.size());
    const Values all = join_into(vm, buffer, self, arguments);
    if (self.keywords->empty()) return call_with(vm, self.function, all, keywords);
    Dict* merged = keywords.empty() ? self.keywords.get() : self.keywords->copy(vm);
    TRY(update_dict(vm, *merged, Value(), keywords));
    return call_with(vm, self.function, all, merged);
}

Result<Str*> partial_repr(Vm& vm, Partial& self) {
    const ReprGuard guard(vm, self);
    if (guard.is_reentered()) return &vm.name("...");
    StrBuilder text(vm);
    const Dict& keywords = *self.keywords;
    TRY(append_reprs(vm, text, *prepend(vm, self.function, self.arguments->values())));
    TRY(append_keyword_reprs(vm, text, keywords));
    Str* module = TRY(to_str(vm, TRY(get_attribute(vm, &self.type(), vm.name("__module__")))));
    Str* name = TRY(to_str(vm, TRY(get_attribute(vm, &self.type(), vm.name("__qualname__")))));
    return format_text(vm, "{}.{}({})", module, name, text.finish());
}

Tuple* partial_reduce(Vm& vm, Partial& self) {
    Dict* attributes = attribute_dict(vm, self);
    Tuple* state =
        Tuple::of(vm, self.function, self.arguments, self.keywords, attributes->empty() ? Value::none() : attributes);
    return Tuple::of(vm, &self.type(), Tuple::of(vm, self.function), state);
}

Status partial_set_state(Vm& vm, Partial& self, Value state) {
    const Values parts = state.is<Tuple>() ? state.as<Tuple>().values() : Values();
    const auto is_dict_or_none = [](Value value) { return value.is_none() || value.is<Dict>(); };
    if (parts.size() != 4 || !is_callable(vm, parts[0]) || !parts[1].is<Tuple>() || !is_dict_or_none(parts[2]) ||
        !is_dict_or_none(parts[3])) {
        return vm.raise(TypeError, "invalid partial state");
    }
    Tuple& arguments = *TRY(to_tuple(vm, parts[1]));
    TRY(check_last_argument(vm, arguments.values()));
    vm.poll(arguments.size() / 8);
    Dict* keywords = parts[2].is_none() ? Dict::create(vm) : &parts[2].as<Dict>();
    self.keywords = keywords->is_derived() ? keywords->copy(vm) : keywords;
    self.function = parts[0];
    store_arguments(self, arguments);
    return default_set_attribute(vm, &self, vm.name("__dict__"), parts[3].is_none() ? Dict::create(vm) : parts[3]);
}

constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, func, /, *args, **keywords)", partial_new>(),
    method<"__call__(self, /, *args, **keywords)", partial_call>(),
    method<"__get__(self, instance, owner=None, /)", bind_as_method>(),
    method<"__repr__(self, /)", partial_repr>(),
    method<"__reduce__(self, /)", partial_reduce>(),
    method<"__setstate__(self, state, /)", partial_set_state>(),
    member<"func", &Partial::function>(),
    member<"args", &Partial::arguments>(),
    member<"keywords", &Partial::keywords>(),
    generic_alias_method(),
};

Result<Value> placeholder_new(Vm& vm, Type& /*type*/, Values arguments, Keywords keywords) {
    if (!arguments.empty() || !keywords.empty()) return vm.raise(TypeError, "PlaceholderType takes no arguments");
    return &vm.state<Placeholder>();
}

Str* placeholder_name(Vm& vm, Value /*self*/) { return &vm.name("Placeholder"); }

constexpr Definition kPlaceholderDefinitions[] = {
    constructor<"__new__(cls, /, *args, **kwargs)", placeholder_new>(),
    method<"__repr__(self, /)", placeholder_name>(),
    method<"__reduce__(self, /)", placeholder_name>(),
};

}  // namespace

constinit const ClassSpec Placeholder::kClass =
    describe_class<Placeholder>("functools._PlaceholderType", kPlaceholderDefinitions);

constinit const ClassSpec kPartialClass =
    describe_class<Partial>("functools.partial", kDefinitions, kSubclassable | kHasDict | kWeakReferable);

}  // namespace fathom
