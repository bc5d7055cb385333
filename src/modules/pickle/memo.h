// What a pickler has written so far: a table from objects, by identity, to their indexes. It keeps them alive.
#pragma once

#include "runtime/object.h"

namespace fathom::pickle {

struct PicklerMemo {
    Field<SlotArray> table;  // an object, then its index; at most half of the pairs are used
    size_t count;

    // The index, as a small int, or empty.
    Value find(Value object) const { return table != nullptr ? Value(locate(object)[1]) : Value(); }
    void set(Vm& vm, Value object, Value index);
    // The first pair at or after `position`, which moves past it; or null.
    const Slot* next(size_t& position) const;

    void trace(Tracer& trace) const { trace(table); }

private:
    // The object's pair, or else the empty one where it belongs.
    Slot* locate(Value object) const {
        const size_t mask = table->size - 2;
        // Distances within the heap are the same in every run, though addresses are not.
        size_t position = (object.word() - table.value().word()) * 0x9E3779B97F4A7C15 >> 30 & mask;
        while ((*table)[position] && (*table)[position] != object) position = (position + 2) & mask;
        return table->slots() + position;
    }
};

}  // namespace fathom::pickle
