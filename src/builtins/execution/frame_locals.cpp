// The class `FrameLocalsProxy`, which reads and writes the variables of a frame.
#include "builtins/execution/frame_locals.h"

#include "interpreter/frame_variables.h"
#include "runtime/binding/binding.h"
#include "runtime/code/code.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/guard/test_guard.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

struct Proxy : Object {
    static constexpr const ClassSpec& kClass = kFrameLocalsProxyClass;

    Field<FrameObject> frame;

    void trace(Tracer& trace) const { trace(frame); }
};

// In place of a frame that is veiled, it gets one that has no variables.
Proxy* create(Vm& vm, FrameObject& frame) {
    auto* proxy = vm.make<Proxy>();
    proxy->frame =
        are_variables_veiled(vm, *frame.code) ? FrameObject::create_ended(vm, *frame.code, 0, nullptr) : &frame;
    return proxy;
}

Result<Proxy*> proxy_new(Vm& vm, Type& /*type*/, Values arguments, Keywords keywords) {
    if (arguments.size() != 1)
        return vm.raise(TypeError, "FrameLocalsProxy expected 1 argument, got {}", arguments.size());
    if (!arguments[0].is<FrameObject>()) return vm.raise(TypeError, "expect frame, not {}", vm.type_of(arguments[0]));
    if (!keywords.empty()) return vm.raise(TypeError, "FrameLocalsProxy takes no keyword arguments");
    return create(vm, arguments[0].as<FrameObject>());
}

// Empty if there is none.
Result<Value> look_up(Vm& vm, Proxy& self, Value key) {
    const FrameVariables variables(vm, *self.frame);
    const size_t variable = TRY(variables.find(key, true));
    if (variable != FrameVariables::kMissing) return variables.get(variable);
    return self.frame->extra_locals != nullptr ? self.frame->extra_locals->get(vm, key) : Value();
}

Result<Value> proxy_get_item(Vm& vm, Proxy& self, Value key) {
    if (const Value value = TRY(look_up(vm, self, key))) return value;
    return vm.raise(KeyError, "local variable '{}' is not defined", TRY(repr(vm, key)));
}

Result<Value> proxy_get(Vm& vm, Proxy& self, Value key, Value fallback) {
    const Value value = TRY(look_up(vm, self, key));
    return value ? value : fallback;
}

Result<bool> proxy_contains(Vm& vm, Proxy& self, Value key) { return static_cast<bool>(TRY(look_up(vm, self, key))); }

Status proxy_set_item(Vm& vm, Proxy& self, Value key, Value value) {
    FrameObject& frame = *self.frame;
    const FrameVariables variables(vm, frame);
    if (const size_t variable = TRY(variables.find(key, false)); variable != FrameVariables::kMissing) {
        variables.set(variable, value);
        return {};
    }
    if (frame.extra_locals == nullptr) frame.extra_locals = Dict::create(vm);
    return frame.extra_locals->set(vm, key, value);
}

Result<Value> proxy_pop(Vm& vm, Proxy& self, Value key, Value fallback) {
    FrameObject& frame = *self.frame;
    if (TRY(FrameVariables(vm, frame).find(key, false)) != FrameVariables::kMissing) {
        return vm.raise(ValueError, "cannot remove local variables from FrameLocalsProxy");
    }
    if (const Value removed = frame.extra_locals != nullptr ? TRY(frame.extra_locals->remove(vm, key)) : Value()) {
        return removed;
    }
    return fallback ? Result<Value>(fallback) : vm.raise_with(KeyError, key);
}

Status proxy_delete_item(Vm& vm, Proxy& self, Value key) {
    TRY(proxy_pop(vm, self, key, {}));
    return {};
}

Result<Value> proxy_set_default(Vm& vm, Proxy& self, Value key, Value fallback) {
    if (const Value value = TRY(look_up(vm, self, key))) return value;
    TRY(proxy_set_item(vm, self, key, fallback));
    return fallback;
}

Result<Dict*> proxy_copy(Vm& vm, Proxy& self) {
    Dict* copy = Dict::create(vm);
    TRY(FrameVariables(vm, *self.frame).copy_to(*copy));
    return copy;
}

Result<List*> list_entries(Vm& vm, Proxy& self, FunctionRef<Value(const DictEntry&)> describe) {
    const Dict* copy = TRY(proxy_copy(vm, self));
    List* list = List::create(vm);
    for (size_t position = 0; const DictEntry* entry = copy->next(position);) {
        vm.poll();
        list->append(vm, describe(*entry));
    }
    return list;
}

Result<List*> proxy_keys(Vm& vm, Proxy& self) {
    return list_entries(vm, self, [](const DictEntry& entry) -> Value { return entry.key; });
}

Result<List*> proxy_values(Vm& vm, Proxy& self) {
    return list_entries(vm, self, [](const DictEntry& entry) -> Value { return entry.value; });
}

Result<List*> proxy_items(Vm& vm, Proxy& self) {
    return list_entries(vm, self,
                        [&](const DictEntry& entry) -> Value { return Tuple::of(vm, entry.key, entry.value); });
}

Result<Value> proxy_iter(Vm& vm, Proxy& self) { return get_iterator(vm, TRY(proxy_keys(vm, self))); }

Result<List*> proxy_reversed(Vm& vm, Proxy& self) {
    List* keys = TRY(proxy_keys(vm, self));
    TRY(call_method(vm, keys, vm.name("reverse")));
    return keys;
}

Result<size_t> proxy_length(Vm& vm, Proxy& self) { return TRY(proxy_copy(vm, self))->size(); }

Result<Str*> proxy_repr(Vm& vm, Proxy& self) {
    const ReprGuard guard(vm, self);
    return guard.is_reentered() ? &vm.name("{...}") : repr(vm, TRY(proxy_copy(vm, self)));
}

template <Comparison Operator>
Result<Value> proxy_compare(Vm& vm, Proxy& self, Value other) {
    if (other.is<Proxy>()) {
        return Value::boolean((self.frame.get() == other.as<Proxy>().frame.get()) == (Operator == Comparison::Equal));
    }
    return other.is<Dict>() ? compare(vm, Operator, TRY(proxy_copy(vm, self)), other) : Value::not_implemented();
}

bool is_mergeable(Value other) { return other.is<Dict>() || other.is<Proxy>(); }

Result<Dict*> merge(Vm& vm, std::initializer_list<Value> mappings) {
    Dict* merged = Dict::create(vm);
    for (const Value mapping : mappings) TRY(merged->update_from_mapping(vm, mapping));
    return merged;
}

template <bool IsReflected>
Result<Value> proxy_or(Vm& vm, Proxy& self, Value other) {
    if (!is_mergeable(other)) return Value::not_implemented();
    return TRY(IsReflected ? merge(vm, {other, &self}) : merge(vm, {&self, other}));
}

Status proxy_update(Vm& vm, Proxy& self, Value other) {
    if (!is_mergeable(other)) return vm.raise(TypeError, "update() argument must be dict or another FrameLocalsProxy");
    const Dict* copy = TRY(merge(vm, {other}));
    for (size_t position = 0; const DictEntry* entry = copy->next(position);) {
        TRY(proxy_set_item(vm, self, entry->key, entry->value));
        vm.poll();
    }
    return {};
}

Result<Value> proxy_or_in_place(Vm& vm, Proxy& self, Value other) {
    if (!is_mergeable(other)) return Value::not_implemented();
    TRY(proxy_update(vm, self, other));
    return &self;
}

constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, /, *args, **kwargs)", proxy_new>(),
    method<"__repr__(self, /)", proxy_repr>(),
    method<"__eq__(self, value, /)", proxy_compare<Comparison::Equal>>(),
    method<"__ne__(self, value, /)", proxy_compare<Comparison::NotEqual>>(),
    method<"__len__(self, /)", proxy_length>(),
    method<"__iter__(self, /)", proxy_iter>(),
    method<"__reversed__(self, /)", proxy_reversed>(),
    method<"__contains__(self, key, /)", proxy_contains>(),
    method<"__getitem__(self, key, /)", proxy_get_item>(),
    method<"__setitem__(self, key, value, /)", proxy_set_item>(),
    method<"__delitem__(self, key, /)", proxy_delete_item>(),
    method<"__or__(self, value, /)", proxy_or<false>>(),
    method<"__ror__(self, value, /)", proxy_or<true>>(),
    method<"__ior__(self, value, /)", proxy_or_in_place>(),
    method<"keys(self, /)", proxy_keys>(),
    method<"values(self, /)", proxy_values>(),
    method<"items(self, /)", proxy_items>(),
    method<"copy(self, /)", proxy_copy>(),
    method<"get(self, key, default=None, /)", proxy_get>(),
    method<"pop(self, key, default=?, /)", proxy_pop>(),
    method<"setdefault(self, key, default=None, /)", proxy_set_default>(),
    method<"update(self, other, /)", proxy_update>(),
};

}  // namespace

constinit const ClassSpec kFrameLocalsProxyClass =
    describe_class<Proxy>("FrameLocalsProxy", kDefinitions, kMatchesMapping);

Value locals_of_frame(Vm& vm, FrameObject& frame) {
    if ((frame.code->flags & kOptimized) != 0) return create(vm, frame);
    const FrameVariables variables(vm, frame);
    if (are_variables_veiled(vm, *frame.code) || !variables.own_namespace()) return Dict::create(vm);
    return variables.has_comprehension_variables() ? create(vm, frame) : variables.own_namespace();
}

}  // namespace fathom
