// Moving a deque's items about in its ring, and walking them.

#include <algorithm>

#include "modules/collections/deque.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/tuple.h"

namespace fathom {

std::array<Values, 2> Deque::runs() const {
    if (length == 0) return {};
    const Value* slots = ring->slots();
    const size_t count = std::min(length, capacity() - head);
    return {Values(slots + head, count), Values(slots, length - count)};
}

void Deque::append_all(Vm& vm, Values items) {
    if (items.empty()) return;
    vm.poll_bytes(items.size_bytes());
    if (length + items.size() > capacity()) grow(vm, length + items.size());
    const size_t begin = position_of(length);
    const size_t count = std::min(items.size(), capacity() - begin);
    copy_slots(ring->slots() + begin, items.data(), count);
    copy_slots(ring->slots(), items.data() + count, items.size() - count);
    length += items.size();
    ++version;
}

void Deque::grow(Vm& vm, size_t needed) {
    constexpr size_t kLeastCapacity = 8;
    const size_t old_capacity = capacity();
    const size_t new_capacity = SlotArray::size_for_growth(vm, needed, std::max(2 * old_capacity, kLeastCapacity));
    SlotArray* const larger = ring != nullptr ? ring->enlarge(vm, new_capacity) : nullptr;
    if (larger == nullptr) return relocate(vm, new_capacity);
    ring = larger;
    if (head + length <= old_capacity) return;
    // The items up to the old end move to the new end.
    const size_t added = new_capacity - old_capacity;
    copy_slots(larger->slots() + head + added, larger->slots() + head, old_capacity - head);
    std::fill_n(larger->slots() + head, std::min(added, old_capacity - head), Value());
    head += added;
}

void Deque::relocate(Vm& vm, size_t new_capacity) {
    SlotArray& fresh = *SlotArray::create(vm, new_capacity);
    const auto [first, second] = runs();
    copy_slots(fresh.slots(), first.data(), first.size());
    copy_slots(fresh.slots() + first.size(), second.data(), second.size());
    ring = &fresh;
    head = 0;
}

void Deque::clear() {
    ring = nullptr;
    length = 0;
    ++version;
}

void Deque::rotate(Vm& vm, size_t count) {
    constexpr size_t kShortestRun = 16;
    ++version;
    size_t remaining = std::min(count, length - count);
    const bool is_rightward = remaining == count;
    vm.poll(remaining / 4);
    if (remaining == 0) return;
    Slot* const slots = ring->slots();
    const size_t end = capacity();
    const auto moved = [&](size_t position, size_t distance) {
        const size_t sum = position + (is_rightward ? end - distance : distance);
        return sum - (sum >= end ? end : 0);
    };
    size_t from = is_rightward ? position_of(length - 1) : head;
    size_t to = is_rightward ? moved(head, 1) : position_of(length);
    head = moved(head, remaining);
    // A run must fit the gap between the two ends, and may not go round the ring.
    const size_t gap = end - length;
    const auto room_at = [&](size_t position) { return is_rightward ? position + 1 : end - position; };
    while (remaining >= kShortestRun && gap >= kShortestRun) {
        const size_t size = std::min({remaining, gap, room_at(from), room_at(to)});
        const size_t behind = is_rightward ? size - 1 : 0;
        Slot* const source = slots + from - behind;
        copy_slots(slots + to - behind, source, size);
        std::fill_n(source, size, Value());
        remaining -= size;
        from = moved(from, size);
        to = moved(to, size);
    }
    for (; remaining != 0; --remaining, from = moved(from, 1), to = moved(to, 1)) {
        const Value item = slots[from];
        slots[from] = Value();
        slots[to] = item;
    }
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
