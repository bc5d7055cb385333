// Iterators for objects that have none of their own: forwards or backwards by subscript, and by repeated calls.

#include <algorithm>

#include "builtins/containers/containers.h"
#include "builtins/iterators/iterators.h"
#include "runtime/binding/binding.h"
#include "runtime/protocols/iteration.h"

namespace fathom {
namespace {

[[gnu::noinline]] Result<Value> subscript_or_end(Vm& vm, SequenceIterator& self) {
    const Result<Value> item = get_item(vm, self.sequence, make_int(vm, self.position));
    if (!item.raised() || !(vm.catch_pending(IndexError) || vm.catch_pending(StopIteration))) return item;
    self.sequence = Value();
    return Value();
}

template <class Sequence>
[[gnu::always_inline]] inline bool is_within(Value sequence, size_t position) {
    return sequence.is_exactly<Sequence>() && position < sequence.as<Sequence>().size();
}

// The item at the iterator's position. At the end, the iterator lets go of the sequence.
[[gnu::always_inline]] inline Result<Value> current_item(Vm& vm, SequenceIterator& self) {
    const Value sequence = self.sequence;
    const auto position = static_cast<size_t>(self.position);
    if (is_within<Str>(sequence, position)) return item_at(vm, sequence.as<Str>(), position);
    if (is_within<Tuple>(sequence, position)) return item_at(vm, sequence.as<Tuple>(), position);
    if (is_within<Bytes>(sequence, position)) return item_at(vm, sequence.as<Bytes>(), position);
    if (is_within<ByteArray>(sequence, position)) return item_at(vm, sequence.as<ByteArray>(), position);
    return subscript_or_end(vm, self);
}

// ---- Forwards

Result<Value> sequence_next(Vm& vm, SequenceIterator& self) {
    if (!self.sequence) return Value();
    if (self.position == INT64_MAX) return vm.raise(OverflowError, "iter index too large");
    const Value item = TRY(current_item(vm, self));
    if (self.position < INT64_MAX) ++self.position;
    return item;
}

Result<Value> sequence_remaining(Vm& vm, SequenceIterator& self) {
    if (!self.sequence) return Value::small_int(0);
    if (!vm.type_of(self.sequence).special(Special::Length)) return Value::not_implemented();
    const auto length = static_cast<int64_t>(TRY(length_of(vm, self.sequence)));
    return make_int(vm, std::max<int64_t>(length - self.position, 0));
}

Result<Value> sequence_reduce(Vm& vm, SequenceIterator& self) {
    const Value iter = TRY(builtin_named(vm, "iter"));
    if (!self.sequence) return Tuple::of(vm, iter, Tuple::of(vm, vm.empty_tuple));
    return Tuple::of(vm, iter, Tuple::of(vm, self.sequence), make_int(vm, self.position));
}

void sequence_set_state(Vm& /*vm*/, SequenceIterator& self, int64_t position) {
    self.position = std::max<int64_t>(position, 0);
}

constexpr Definition kSequenceDefinitions[] = {
    iter_self_method(),
    next_method<sequence_next>(),
    method<"__length_hint__(self, /)", sequence_remaining>(),
    method<"__reduce__(self, /)", sequence_reduce>(),
    method<"__setstate__(self, state, /)", sequence_set_state>(),
};

// ---- Backwards

Result<Value> reversed_new(Vm& vm, Type& type, Value sequence) {
    Type& sequence_type = vm.type_of(sequence);
    const Value method = find_in_type(vm, sequence_type, vm.name("__reversed__"));
    if (method && !method.is_none()) return call_unbound(vm, method, sequence);
    if (method || !sequence_type.special(Special::GetItem) || sequence.is<Dict>()) {
        return vm.raise(TypeError, "'{}' object is not reversible", sequence_type);
    }
    auto* self = vm.make<SequenceIterator>(type);
    self->position = static_cast<int64_t>(TRY(length_of(vm, sequence))) - 1;
    self->sequence = sequence;
    return self;
}

Result<Value> reversed_next(Vm& vm, SequenceIterator& self) {
    if (self.position < 0) self.sequence = Value();
    if (!self.sequence) return Value();
    const Result<Value> item = current_item(vm, self);
    self.position = item.raised() ? -1 : self.position - 1;
    return item;
}

Result<int64_t> reversed_remaining(Vm& vm, SequenceIterator& self) {
    if (!self.sequence) return 0;
    const auto length = static_cast<int64_t>(TRY(length_of(vm, self.sequence)));
    return self.position < length ? std::max<int64_t>(self.position + 1, 0) : 0;
}

Tuple* reversed_reduce(Vm& vm, SequenceIterator& self) {
    if (!self.sequence) return Tuple::of(vm, &self.type(), Tuple::of(vm, vm.empty_tuple));
    return Tuple::of(vm, &self.type(), Tuple::of(vm, self.sequence), make_int(vm, self.position));
}

Status reversed_set_state(Vm& vm, SequenceIterator& self, int64_t position) {
    if (!self.sequence) return {};
    self.position = std::clamp<int64_t>(position, -1, static_cast<int64_t>(TRY(length_of(vm, self.sequence))) - 1);
    return {};
}

constexpr Definition kReversedDefinitions[] = {
    constructor<"__new__(cls, sequence, /)", reversed_new>(),
    iter_self_method(),
    next_method<reversed_next>(),
    method<"__length_hint__(self, /)", reversed_remaining>(),
    method<"__reduce__(self, /)", reversed_reduce>(),
    method<"__setstate__(self, state, /)", reversed_set_state>(),
};

// ---- By calls

struct CallableIterator : Object {
    static const ClassSpec kClass;

    Slot callable;  // empty once exhausted
    Slot sentinel;

    void trace(Tracer& trace) const { trace(callable, sentinel); }
};

Result<Value> callable_next(Vm& vm, CallableIterator& self) {
    if (!self.callable) return Value();
    const Result<Value> called = call(vm, self.callable);
    const Value item = called.raised() && vm.catch_pending(StopIteration) ? Value() : TRY(called);
    // The call may have exhausted this very iterator.
    if (item && self.callable && !TRY(same_or_equal(vm, self.sentinel, item))) return item;
    self.callable = self.sentinel = Value();
    return Value();
}

Result<Value> callable_reduce(Vm& vm, CallableIterator& self) {
    const Value iter = TRY(builtin_named(vm, "iter"));
    if (!self.callable) return Tuple::of(vm, iter, Tuple::of(vm, vm.empty_tuple));
    return Tuple::of(vm, iter, Tuple::of(vm, self.callable, self.sentinel));
}

constexpr Definition kCallableDefinitions[] = {
    iter_self_method(),
    next_method<callable_next>(),
    method<"__reduce__(self, /)", callable_reduce>(),
};

constinit const ClassSpec CallableIterator::kClass =
    describe_class<CallableIterator>("callable_iterator", kCallableDefinitions);

}  // namespace

constinit const ClassSpec SequenceIterator::kClass = describe_class<SequenceIterator>("iterator", kSequenceDefinitions);
constinit const ClassSpec kReversedClass =
    describe_class<SequenceIterator>("reversed", kReversedDefinitions, kSubclassable);

Value create_callable_iterator(Vm& vm, Value callable, Value sentinel) {
    auto* iterator = vm.make<CallableIterator>();
    iterator->callable = callable;
    iterator->sentinel = sentinel;
    return iterator;
}

}  // namespace fathom
