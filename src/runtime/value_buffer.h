// Room for a known number of values, such as the arguments of a call being put together. A few fit on the native stack,
// and more go in the heap.
#pragma once

#include "runtime/vm.h"

namespace fathom {

class ValueBuffer {
public:
    ValueBuffer(Vm& vm, size_t capacity) : slots_(inline_) {
        if (capacity <= kInlineCapacity) return;
        vm.poll_bytes(capacity * sizeof(Value));
        slots_ = SlotArray::create(vm, capacity)->slots();
    }
    ValueBuffer(const ValueBuffer&) = delete;
    ValueBuffer& operator=(const ValueBuffer&) = delete;

    void append(Value value) { slots_[size_++] = value; }
    void append_all(Values values) {
        for (const Value value : values) append(value);
    }
    Values values() const { return {static_cast<const Value*>(slots_), size_}; }

private:
    static constexpr size_t kInlineCapacity = 6;

    Slot* slots_;
    size_t size_ = 0;
    Slot inline_[kInlineCapacity];
};

}  // namespace fathom
