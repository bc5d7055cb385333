// Marking: finds every object that can be reached from those that it is given. Private to the collector.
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

// Objects to trace grow from the bottom of one region, and unfinished parts of long arrays from its top. Long arrays
// are taken a piece at a time, so that the worklist stays short.
struct Marker {
    static constexpr size_t kPiece = 256;

    Vm& vm;
    Object** objects_begin;
    Object** objects;
    Values* arrays_end;
    Values* arrays;
    size_t traced_count = 0;

    FATHOM_UNSANITIZED void mark(const Object* object) {
        if (object != nullptr && vm.heap.mark(object)) *objects++ = const_cast<Object*>(object);
    }
    FATHOM_UNSANITIZED void mark(Value value) {
        if (value.is_object()) mark(value.as_object());
    }
    FATHOM_UNSANITIZED void mark_all(const Value* values, size_t count) {
        if (count > kPiece) {
            *--arrays = Values(values + kPiece, count - kPiece);
            count = kPiece;
        }
        for (size_t index = 0; index < count; ++index) mark(values[index]);
    }
    FATHOM_UNSANITIZED void mark_conservatively(const void* begin, const void* end) {
        for (const auto* word = static_cast<const uintptr_t*>(begin); word < end; ++word) {
            mark(static_cast<Object*>(vm.heap.find_cell(*word)));
        }
    }

    void trace(Object& object);
    void trace_changed_objects();
    void drain();
    void mark_frames(const Execution& execution);
};

}  // namespace fathom
