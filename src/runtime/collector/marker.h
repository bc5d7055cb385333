// Marking: finds every object that can be reached from those that it is given.
//
// A program can nest a list ten million deep, so marking never recurses. It drains a worklist. It runs no Python code
// and allocates no objects.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/vm.h"

// Marking reads whole stacks, redzones included. It checks nothing for the sanitizers, and is what their build does
// most.
#define FATHOM_UNSANITIZED __attribute__((no_sanitize("address", "undefined")))

namespace fathom {

// The worklist has objects to trace, and unfinished parts of long arrays, which are taken a piece at a time so that it
// stays short. It is not charged, so its size is bounded: what does not fit is found again by finish().
struct Marker {
    static constexpr size_t kPiece = 256;
    static constexpr size_t kShortestLong = 16;

    explicit Marker(Vm& owner);
    Marker(const Marker&) = delete;
    Marker& operator=(const Marker&) = delete;
    ~Marker();

    Vm& vm;
    Heap::Marks marks{};
    Object** objects_begin;
    Object** objects;
    Object** objects_end;
    Values* arrays_begin;  // these grow downward
    Values* arrays;
    Values* arrays_end;
    size_t traced_count = 0;
    bool has_overflowed = false;

    FATHOM_UNSANITIZED void push(const Object* object) {
        if (objects == objects_end) [[unlikely]] {
            return push_past_end(object);
        }
        *objects++ = const_cast<Object*>(object);
    }
    FATHOM_UNSANITIZED void mark(const Object* object) {
        if (object != nullptr && marks.mark(object)) push(object);
    }
    FATHOM_UNSANITIZED void mark(Value value) {
        if (value.is_object()) mark(value.as_object());
    }
    FATHOM_UNSANITIZED void mark_all(const Value* values, size_t count) {
        if (count >= kShortestLong) return mark_long_array(values, count);
        for (size_t index = 0; index < count; ++index) mark(values[index]);
    }
    FATHOM_UNSANITIZED void mark_conservatively(const void* begin, const void* end) {
        for (const auto* word = static_cast<const uintptr_t*>(begin); word < end; ++word) {
            mark(static_cast<Object*>(vm.heap.find_cell(*word)));
        }
    }

    // Starts the heap's collection, whose marks this sets.
    void begin(Collection collection);
    void mark_long_array(const Value* values, size_t count);
    void trace(Object& object);
    void trace_changed_objects();
    void push_past_end(const Object* object);
    void drain();
    // Drains until everything that can be reached is marked.
    void finish();
    void mark_frames(const Execution& execution);
};

// Reserves the worklist, unless that has been done.
void prepare_mark_stack(Vm& vm);
// Where the young objects are found that only old ones refer to. Of a long array it gives only some words, which may
// be any words at all.
void for_each_changed_object(Vm& vm, FunctionRef<void(Object*)> visit_whole, FunctionRef<void(uintptr_t)> visit_word);

}  // namespace fathom
