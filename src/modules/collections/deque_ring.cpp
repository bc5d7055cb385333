// Moving a deque's items about in its ring, and walking them.

#include <algorithm>

#include "modules/collections/deque.h"
#include "runtime/binding.h"
#include "runtime/objects/tuple.h"

namespace fathom {

void Deque::relocate(Vm& vm, size_t new_capacity) {
    SlotArray& fresh = *SlotArray::create(vm, new_capacity);
    for (size_t index = 0; index < length; ++index) fresh[index] = (*this)[index];
    ring = &fresh;
    head = 0;
}

void Deque::clear() {
    ring = nullptr;
    length = 0;
    ++version;
}

void Deque::rotate(Vm& vm, size_t count) {
    const size_t rest = length - count;
    vm.poll(std::min(count, rest) / 4);
    for (size_t moved = 0; moved < std::min(count, rest); ++moved) {
        if (count <= rest) {
            push_front(vm, pop_back());
        } else {
            push_back(vm, pop_front());
        }
    }
    ++version;
}

void Deque::insert(Vm& vm, size_t index, Value item) {
    vm.poll(std::min(index, length - index) / 4);
    if (index < length / 2) {
        push_front(vm, item);
        for (size_t at = 0; at < index; ++at) (*this)[at] = (*this)[at + 1];
    } else {
        push_back(vm, item);
        for (size_t at = length - 1; at > index; --at) (*this)[at] = (*this)[at - 1];
    }
    (*this)[index] = item;
}

void Deque::erase(Vm& vm, size_t index) {
    vm.poll(std::min(index, length - index) / 4);
    if (index < length / 2) {
        for (size_t at = index; at > 0; --at) (*this)[at] = (*this)[at - 1];
        pop_front();
    } else {
        for (size_t at = index; at + 1 < length; ++at) (*this)[at] = (*this)[at + 1];
        pop_back();
    }
    trim(vm);
}

Raised raise_deque_mutated(Vm& vm, ExceptionId id) { return vm.raise(id, "deque mutated during iteration"); }

namespace {

struct DequeIterator : Object {
    Field<Deque> deque;
    size_t version;
    size_t remaining;

    void trace(Tracer& trace) const { trace(deque); }
};

DequeIterator* iterator_new(Vm& vm, Type& type, Deque& deque, int64_t skipped) {
    auto* self = vm.make<DequeIterator>(type);
    self->deque = &deque;
    self->version = deque.version;
    self->remaining = deque.size() - std::min(static_cast<size_t>(std::max<int64_t>(skipped, 0)), deque.size());
    return self;
}

template <bool IsReversed>
Result<Value> iterator_next(Vm& vm, DequeIterator& self) {
    const Deque& deque = *self.deque;
    if (deque.version != self.version && !(IsReversed && self.remaining == 0)) {
        self.remaining = 0;
        return raise_deque_mutated(vm);
    }
    if (self.remaining == 0) return Value();
    --self.remaining;
    return deque[IsReversed ? self.remaining : deque.size() - 1 - self.remaining];
}

size_t iterator_remaining(Vm& /*vm*/, DequeIterator& self) { return self.remaining; }

Tuple* iterator_reduce(Vm& vm, DequeIterator& self) {
    return Tuple::of(vm, &self.type(),
                     Tuple::of(vm, self.deque, Value::small_int(self.deque->size() - self.remaining)));
}

template <bool IsReversed>
constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, deque, index=0, /)", iterator_new>(),
    iter_self_method(),
    next_method<iterator_next<IsReversed>>(),
    method<"__length_hint__(self, /)", iterator_remaining>(),
    method<"__reduce__(self, /)", iterator_reduce>(),
};

}  // namespace

constinit const ClassSpec kDequeIteratorClass =
    describe_class<DequeIterator>("_collections._deque_iterator", kDefinitions<false>);
constinit const ClassSpec kDequeReverseIteratorClass =
    describe_class<DequeIterator>("_collections._deque_reverse_iterator", kDefinitions<true>);

Value create_deque_iterator(Vm& vm, const ClassSpec& spec, Deque& deque) {
    return iterator_new(vm, vm.type(spec), deque, 0);
}

}  // namespace fathom
