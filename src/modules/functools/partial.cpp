// https://docs.python.org/3.11/library/functools.html#functools.partial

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

    void trace(Tracer& trace) const { trace(function, arguments, keywords); }
};

// Puts both runs in a buffer that has room for them.
Values join_into(Vm& vm, const ArgumentBuffer& buffer, Values first, Values second) {
    vm.poll_bytes(first.size_bytes() + second.size_bytes());
    std::copy(second.begin(), second.end(), std::copy(first.begin(), first.end(), buffer.data()));
    return {static_cast<const Value*>(buffer.data()), first.size() + second.size()};
}

// A partial that wrapping need not keep, because it is called in the usual way and has no attributes.
Partial* as_plain_partial(Vm& vm, Value function) {
    const Type& type = vm.type_of(function);
    if (type.native != &kPartialClass) return nullptr;
    if (!inherits(type, vm.type(kPartialClass), Special::Call)) return nullptr;
    return attribute_dict(vm, *function.as_object())->empty() ? &function.as<Partial>() : nullptr;
}

Result<Partial*> partial_new(Vm& vm, Type& type, Values arguments, Keywords keywords) {
    if (arguments.empty()) return vm.raise(TypeError, "type 'partial' takes at least one argument");
    if (!is_callable(vm, arguments[0])) return vm.raise(TypeError, "the first argument must be callable");
    const Partial* inner = as_plain_partial(vm, arguments[0]);
    const Values earlier = inner != nullptr ? inner->arguments->values() : Values();
    const ArgumentBuffer buffer(vm, earlier.size() + arguments.size());
    const Values all = join_into(vm, buffer, earlier, arguments.subspan(1));

    auto* self = vm.make<Partial>(type);
    self->function = inner != nullptr ? Value(inner->function) : arguments[0];
    self->arguments = Tuple::create(vm, all);
    self->keywords = inner != nullptr ? inner->keywords->copy(vm) : Dict::create(vm);
    TRY(update_dict(vm, *self->keywords, Value(), keywords));
    return self;
}

Result<Value> partial_call(Vm& vm, Partial& self, Values arguments, Keywords keywords) {
    const ArgumentBuffer buffer(vm, self.arguments->size() + arguments.size());
    const Values all = join_into(vm, buffer, self.arguments->values(), arguments);
    if (self.keywords->empty()) return call_with(vm, self.function, all, keywords);
    Dict* merged = keywords.empty() ? self.keywords.get() : self.keywords->copy(vm);
    TRY(update_dict(vm, *merged, Value(), keywords));
    return call_with(vm, self.function, all, merged);
}

Result<Str*> partial_repr(Vm& vm, Partial& self) {
    const ReprGuard guard(vm, self);
    if (guard.is_reentered()) return &vm.name("...");
    StrBuilder text(vm);
    TRY(append_reprs(vm, text, *prepend(vm, self.function, self.arguments->values())));
    TRY(append_keyword_reprs(vm, text, *self.keywords));
    return format_text(vm, "{}({})", self.type(), text.finish());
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
    Tuple* arguments = TRY(to_tuple(vm, parts[1]));
    Dict* keywords = parts[2].is_none() ? Dict::create(vm) : &parts[2].as<Dict>();
    self.keywords = keywords->is_derived() ? keywords->copy(vm) : keywords;
    self.function = parts[0];
    self.arguments = arguments;
    return default_set_attribute(vm, &self, vm.name("__dict__"), parts[3].is_none() ? Dict::create(vm) : parts[3]);
}

constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, /, *args, **keywords)", partial_new>(),
    method<"__call__(self, /, *args, **keywords)", partial_call>(),
    method<"__repr__(self, /)", partial_repr>(),
    method<"__reduce__(self, /)", partial_reduce>(),
    method<"__setstate__(self, state, /)", partial_set_state>(),
    member<"func", &Partial::function>(),
    member<"args", &Partial::arguments>(),
    member<"keywords", &Partial::keywords>(),
    generic_alias_method(),
};

}  // namespace

constinit const ClassSpec kPartialClass =
    describe_class<Partial>("functools.partial", kDefinitions, kSubclassable | kHasDict | kWeakReferable);

}  // namespace fathom
