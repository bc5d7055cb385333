// A deque's items lie in a ring. Slots outside the items are empty.
#pragma once

#include <array>

#include "runtime/vm.h"

namespace fathom {

struct Deque : Object {
    static const ClassSpec kClass;

    static constexpr size_t kSparestShare = 8;
    static constexpr size_t kFreeSlots = 256;

    Field<SlotArray> ring;  // null until the first item
    size_t head;
    size_t length;
    size_t limit;  // if it is bounded
    // Advances whenever items are added, removed or moved, so that a walk can tell.
    size_t version;
    bool is_bounded;

    size_t size() const { return length; }
    size_t capacity() const { return ring != nullptr ? ring->size : 0; }
    // Where an item lies in the ring. The index may be as large as the capacity.
    size_t position_of(size_t index) const { return head + index - (head + index >= ring->size ? ring->size : 0); }
    Slot& operator[](size_t index) const { return (*ring)[position_of(index)]; }

    // These two ignore the limit.
    void push_back(Vm& vm, Value item) {
        make_room(vm);
        (*this)[length++] = item;
    }
    void push_front(Vm& vm, Value item) {
        make_room(vm);
        head = (head == 0 ? ring->size : head) - 1;
        ++length;
        (*this)[0] = item;
    }
    // For these two the deque must not be empty.
    Value pop_back() { return take(--length); }
    Value pop_front() {
        const Value item = take(0);
        head = position_of(1);
        --length;
        return item;
    }

    // Moves to a smaller ring if most of the present one is unused, and there is room for both.
    void trim(Vm& vm) {
        if (capacity() > length * kSparestShare + kFreeSlots) [[unlikely]] {
            if (vm.has_room_for(8 * length * sizeof(Value))) relocate(vm, std::max<size_t>(2 * length, 8));
        }
    }
    void clear();
    // Ignores the limit.
    void append_all(Vm& vm, Values items);
    // The items, as the run up to the end of the ring, and the rest.
    std::array<Values, 2> runs() const;
    // Moves the last `count` items to the front; count <= length.
    void rotate(Vm& vm, size_t count);
    void insert(Vm& vm, size_t index, Value item);
    void erase(Vm& vm, size_t index);

    void trace(Tracer& trace) const { trace(ring); }

private:
    void make_room(Vm& vm) {
        if (length == capacity()) [[unlikely]] {
            grow(vm, length + 1);
        }
        ++version;
    }
    Value take(size_t index) {
        Slot& slot = (*this)[index];
        const Value item = slot;
        slot = Value();
        ++version;
        return item;
    }
    void grow(Vm& vm, size_t needed);
    void relocate(Vm& vm, size_t new_capacity);
};

extern const ClassSpec kDequeIteratorClass;
extern const ClassSpec kDequeReverseIteratorClass;

Value create_deque_iterator(Vm& vm, const ClassSpec& spec, Deque& deque);
Raised raise_deque_mutated(Vm& vm, ExceptionId id = RuntimeError);

}  // namespace fathom
