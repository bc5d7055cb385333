// Merging by rotations, for a list so long that there is no room for an entry for each item.

#include <algorithm>

#include "runtime/sorting/ordering.h"
#include "runtime/sorting/sorting.h"

namespace fathom::sorting {
namespace {

void rotate(Slot* column, size_t begin, size_t middle, size_t end) {
    Value* const values = column;
    std::rotate(values + begin, values + middle, values + end);
    record_stores(values + begin, (end - begin) * sizeof(Value));
}

}  // namespace

Status merge_in_place(Vm& vm, Columns columns, size_t begin, size_t middle, size_t end) {
    vm.guard_stack();
    const Slot* const keys = columns.keys;
    if (begin == middle || middle == end || !TRY(precedes(vm, keys[middle], keys[middle - 1]))) return {};
    // The longer run is halved, and the other is cut where that pivot belongs.
    const bool halves_left = middle - begin > end - middle;
    const size_t pivot = halves_left ? (begin + middle) / 2 : (middle + end) / 2;
    size_t low = halves_left ? middle : begin;
    for (size_t high = halves_left ? end : middle; low < high;) {
        const size_t probe = (low + high) / 2;
        const bool is_before =
            halves_left ? TRY(precedes(vm, keys[probe], keys[pivot])) : !TRY(precedes(vm, keys[pivot], keys[probe]));
        (is_before ? low : high) = probe + (is_before ? 1 : 0);
    }
    const size_t left_cut = halves_left ? pivot : low;
    const size_t right_cut = halves_left ? low : pivot + 1;
    vm.poll(1 + (right_cut - left_cut) / 8);
    rotate(columns.items, left_cut, middle, right_cut);
    if (columns.keys != columns.items) rotate(columns.keys, left_cut, middle, right_cut);
    // The pivot is now in its place, and belongs to neither part.
    const size_t joint = left_cut + (right_cut - middle);
    TRY(merge_in_place(vm, columns, begin, left_cut, halves_left ? joint : joint - 1));
    return merge_in_place(vm, columns, halves_left ? joint + 1 : joint, right_cut, end);
}

}  // namespace fathom::sorting
