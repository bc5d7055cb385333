// Changes to where a dict's entries lie, for the Python classes that remove and move keys.
#pragma once

#include "runtime/containers/dict.h"

namespace fathom {

// As Dict::insert_new(), but before all other entries. It takes amortised constant time.
void insert_first(Vm& vm, Dict& dict, DictEntry entry, Hash hash);

// With so many keys left.
inline bool has_large_gaps(const Dict& dict, size_t length) {
    constexpr size_t kHarmlessGaps = 1024;
    return dict.table != nullptr && dict.table->used - dict.table->first_live > 8 * length + kHarmlessGaps;
}
// Closes the gaps between the entries if they have become most of a large table, since walks skip them without polling.
void close_large_gaps(Vm& vm, Dict& dict);

}  // namespace fathom
