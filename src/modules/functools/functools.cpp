// The module `_functools`, with reduce() and cmp_to_key(): https://docs.python.org/3.15/library/functools.html

#include "modules/functools/functools.h"

#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/protocols/calls.h"
#include "runtime/protocols/iteration.h"

namespace fathom {
namespace {

Result<Value> reduce(Vm& vm, Value function, Value iterable, Value total) {
    const Result<Iteration> started = iterate(vm, iterable);
    if (started.raised()) {
        return vm.catch_pending(TypeError) ? vm.raise(TypeError, "reduce() arg 2 must support iteration") : Raised{};
    }
    Iteration items = started.value();
    while (const Value item = TRY(items.next(vm))) total = total ? TRY(call(vm, function, total, item)) : item;
    if (!total) return vm.raise(TypeError, "reduce() of empty iterable with no initial value");
    return total;
}

// Without an object it is the key function, and with one a key.
struct KeyWrapper : Object {
    static const ClassSpec kClass;

    Slot comparator;
    Slot object;

    void trace(Tracer& trace) const { trace(comparator, object); }
};

KeyWrapper* cmp_to_key(Vm& vm, Value comparator) {
    auto* wrapper = vm.make<KeyWrapper>();
    wrapper->comparator = comparator;
    return wrapper;
}

KeyWrapper* key_call(Vm& vm, KeyWrapper& self, Value object) {
    KeyWrapper* key = cmp_to_key(vm, self.comparator);
    key->object = object;
    return key;
}

template <Comparison Which>
Result<Value> key_compare(Vm& vm, KeyWrapper& self, Value other) {
    if (!other.is<KeyWrapper>()) return vm.raise(TypeError, "other argument must be K instance");
    if (!self.object || !other.as<KeyWrapper>().object) return vm.raise(AttributeError, "object");
    const Value sign = TRY(call(vm, self.comparator, self.object, other.as<KeyWrapper>().object));
    if (sign.is_small_int()) return Value::boolean(holds<int64_t>(Which, sign.as_small_int(), 0));
    return compare(vm, Which, sign, Value::small_int(0));
}

constexpr Definition kKeyDefinitions[] = {
    method<"__call__(self, /, obj)", key_call>(),
    FATHOM_COMPARISON_METHODS(key_compare),
    mutable_member<"obj", &KeyWrapper::object>(),
};

constinit const ClassSpec KeyWrapper::kClass = describe_class<KeyWrapper>("functools.KeyWrapper", kKeyDefinitions);

constexpr Definition kFunctions[] = {
    function<"reduce(function, iterable, /, initial=?)", reduce>(),
    function<"cmp_to_key(mycmp)", cmp_to_key>(),
};

}  // namespace

Value bind_as_method(Vm& vm, Value self, Value instance, Value /*owner*/) {
    return instance.is_none() ? self : BoundMethod::create(vm, self, instance);
}

Status initialize_functools(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    module.add_class(vm, kPartialClass);
    module.add_class(vm, Placeholder::kClass);
    module.add(vm, "Placeholder", &vm.state<Placeholder>());
    module.add_class(vm, kCacheWrapperClass);
    return {};
}

}  // namespace fathom
