// How a list is sorted.
//
// What moves is not the items but small entries, each with the position of its key and a 64-bit rank. Ranks are built
// so that a smaller rank means a smaller key, and only entries of equal rank need their keys compared. Numbers, short
// strings and tuples of small ints are ranked so finely that no key is ever compared. Keys of other classes all get the
// same rank, and are then compared in the sequence in which CPython compares them: programs can see that sequence, and
// with NaNs or sets among the keys it decides the result.
#pragma once

#include <cstdint>
#include <span>

#include "runtime/text/units.h"
#include "runtime/vm.h"

namespace fathom::sorting {

struct Entry {
    uint64_t rank;
    size_t position;
};

using Entries = std::span<Entry>;

struct Ranking {
    bool is_exact = false;  // keys of equal rank are equal
    bool is_total = false;  // comparing keys runs no Python code, and is consistent: any stable sort will do
    int bits = 0;           // that the ranks use
};

// Fills in one entry for each key, in the same order.
Ranking rank_keys(Vm& vm, Values keys, Entries entries);

// Stable and adaptive. `keys` break ties of rank, unless there are none. If a comparison raises, the entries are left
// in some order, none lost.
Status merge_sort(Vm& vm, Entries entries, Values keys);

// Stable, by rank alone.
void radix_sort(Vm& vm, Entries entries, int bits);

// Items, and their keys if those are not the items themselves.
struct Columns {
    Slot* items;
    Slot* keys;
};

// Merges the sorted [begin, middle) and [middle, end), stably and with no memory to spare. No item is ever missing.
Status merge_in_place(Vm& vm, Columns columns, size_t begin, size_t middle, size_t end);

inline Entries allocate_entries(Vm& vm, size_t count) {
    return {create_unfilled_buffer(vm, count * sizeof(Entry))->data<Entry>(), count};
}

}  // namespace fathom::sorting
