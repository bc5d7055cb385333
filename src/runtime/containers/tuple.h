// Tuples. The items follow the struct. Where it costs little or no memory, a word after them keeps the hash.
#pragma once

#include "runtime/object.h"
#include "runtime/vm.h"

namespace fathom {

struct Tuple : Object {
    static constexpr Kind kKind = Kind::Tuple;
    using KindOwner = Tuple;
    static const ClassSpec kClass;

    size_t length;

    size_t size() const { return length; }
    bool empty() const { return length == 0; }
    Slot* slots() { return reinterpret_cast<Slot*>(this + 1); }
    const Value* begin() const { return reinterpret_cast<const Value*>(this + 1); }
    const Value* end() const { return begin() + length; }
    Values values() const { return {begin(), length}; }
    Value operator[](size_t index) const { return begin()[index]; }

    void trace(Tracer& trace) const { trace.visit_all(begin(), length); }

    // Cells are multiples of two words.
    static constexpr bool keeps_hash(size_t length) { return length % 2 != 0 || length >= 16; }
    static constexpr size_t bytes_for(size_t length) { return (length + (keeps_hash(length) ? 1 : 0)) * sizeof(Value); }
    // To be filled before a program sees it. Call Vm::check_size() first if the program chose the length.
    static Tuple* allocate(Vm& vm, size_t length) {
        if (length == 0) return vm.empty_tuple;
        auto* tuple = vm.make<Tuple>(bytes_for(length));
        tuple->length = length;
        return tuple;
    }
    static Tuple* create(Vm& vm, Values items) {
        Tuple* tuple = allocate(vm, items.size());
        for (size_t index = 0; index < items.size(); ++index) tuple->slots()[index].initialize(items[index]);
        return tuple;
    }
    template <class... Items>
    static Tuple* of(Vm& vm, const Items&... items) {
        const Value values[] = {Value(items)...};
        return create(vm, values);
    }
};

// tuple(iterable)
Result<Tuple*> to_tuple(Vm& vm, Value iterable);
// CPython's hash of a tuple of these items. It guards the stack, and polls.
Result<int64_t> hash_items(Vm& vm, Values items);
Result<int64_t> hash_tuple(Vm& vm, Tuple& tuple);
// hash_items() without the last step, which mixes in the length: the hash of a slice.
Result<int64_t> hash_without_length(Vm& vm, Values items);

}  // namespace fathom
