// slice and range, and the index arithmetic that all sequences share.
#pragma once

#include <cstdint>

#include "runtime/object.h"

namespace fathom {

// Which items a slice selects: `count` of them, from `start`, `step` apart.
struct Selection {
    int64_t start;
    int64_t step;
    size_t count;

    size_t operator[](size_t index) const { return static_cast<size_t>(start + static_cast<int64_t>(index) * step); }
};

// A slice's numbers, saturated, before any length is known.
struct SliceBounds {
    int64_t start;
    int64_t stop;
    int64_t step;

    // Pass the length as it is now: unpacking may have run code that resized the sequence.
    Selection select(size_t length) const;
};

struct Slice : Object {
    static constexpr Kind kKind = Kind::Slice;
    using KindOwner = Slice;
    static const ClassSpec kClass;

    Slot start;
    Slot stop;
    Slot step;

    Result<SliceBounds> unpack(Vm& vm) const;

    void trace(Tracer& trace) const { trace(start, stop, step); }

    static Slice* create(Vm& vm, Value start, Value stop, Value step);
};

// Where a bound of a slice without a step falls in a sequence.
constexpr size_t clamp_index(int64_t index, size_t length) {
    const auto size = static_cast<int64_t>(length);
    if (index < 0) return static_cast<size_t>(index < -size ? 0 : index + size);
    return static_cast<size_t>(index > size ? size : index);
}

// Where a subscript falls. It is out of range if the result is not below `length`.
constexpr size_t wrap_index(int64_t index, size_t length) {
    return static_cast<size_t>(index) + (index < 0 ? length : 0);
}

struct Range : Object {
    static constexpr Kind kKind = Kind::Range;
    using KindOwner = Range;
    static const ClassSpec kClass;

    // Exact ints.
    Slot start;
    Slot stop;
    Slot step;
    Slot length;

    // If so, every item is a small int too.
    bool is_small() const { return (start.word() & stop.word() & step.word() & length.word() & 1) != 0; }

    void trace(Tracer& trace) const { trace(start, stop, step, length); }
};

}  // namespace fathom
