// Lists. Native code also uses a List wherever it needs a growable array of Values.
//
// The items are a window into `storage`, so removing the first item costs no copy. Slots outside the window are empty.
// Any call into Python may resize a list: read its size and items again afterwards.
#pragma once

#include "runtime/object.h"
#include "runtime/vm.h"

namespace fathom {

struct List : Object {
    static constexpr Kind kKind = Kind::List;
    using KindOwner = List;
    static const ClassSpec kClass;

    static constexpr size_t kSparestShare = 4;
    static constexpr size_t kFreeSlots = 64;

    size_t length;
    Slot* items;  // null while there is no storage
    Field<SlotArray> storage;

    size_t size() const { return length; }
    bool empty() const { return length == 0; }
    Slot& operator[](size_t index) const { return items[index]; }
    Values values() const { return {static_cast<const Value*>(items), length}; }

    bool has_spare_slot() const { return storage != nullptr && items + length != storage->slots() + storage->size; }
    void append(Vm& vm, Value item) {
        if (!has_spare_slot()) [[unlikely]] {
            reserve(vm, length + 1);
        }
        items[length++] = item;
    }
    // The list must not be empty.
    Value pop() {
        const Value last = items[--length];
        items[length] = Value();
        return last;
    }
    // Makes room for `total` items. Growth is amortised.
    void reserve(Vm& vm, size_t total);
    void insert(Vm& vm, size_t index, Value item);
    // Removes the items [begin, end).
    void erase(Vm& vm, size_t begin, size_t end);
    void clear();
    bool is_worth_trimming() const { return storage != nullptr && storage->size > length * kSparestShare + kFreeSlots; }
    // Moves to smaller storage if most of the present one is unused, and there is room for both.
    void trim(Vm& vm) {
        if (is_worth_trimming()) [[unlikely]] {
            if (vm.has_room_for(4 * length * sizeof(Value))) relocate(vm, 0, length / 2);
        }
    }
    // Moves to new storage, with so many spare slots before and after the items.
    void relocate(Vm& vm, size_t room_before, size_t room_after);
    // Replaces the items [begin, end). The replacement must not lie in this list's storage.
    void replace(Vm& vm, size_t begin, size_t end, Values replacement);
    // The values may be this list's own.
    void append_all(Vm& vm, Values more);
    Status extend(Vm& vm, Value iterable);

    void trace(Tracer& trace) const { trace(storage); }

    static List* create(Vm& vm) { return vm.make<List>(); }
    static List* create(Vm& vm, Values items);
    // An empty one, with room for some items, but not for none.
    [[gnu::always_inline]] static List* with_room(Vm& vm, size_t count) {
        SlotArray* room = create_storage(vm, count);
        List* list = create(vm);
        list->storage.initialize(room);
        list->items = room->slots();
        return list;
    }
    // With `length` empty slots, to be filled before a program sees it.
    static List* allocate(Vm& vm, size_t length);

private:
    [[gnu::always_inline]] static SlotArray* create_storage(Vm& vm, size_t count) {
        // Cells are multiples of two slots, so an even capacity is free.
        const size_t capacity = saturating_add(count, 1) & ~size_t{1};
        if (capacity > Heap::kLargestQuickSize / sizeof(Slot)) return SlotArray::create(vm, capacity);
        auto* room = vm.make<SlotArray>(capacity * sizeof(Slot));
        room->size = capacity;
        return room;
    }
};

// list(iterable)
Result<List*> to_list(Vm& vm, Value iterable);
// list.sort(); `key` may be empty or None.
Status sort_list(Vm& vm, List& list, Value key, bool reverse);

}  // namespace fathom
