// Cuts linear work on many bytes into pieces, for code that cannot poll by itself.
#pragma once

#include <algorithm>
#include <cstddef>

#include "base/budget.h"

namespace fathom {

inline constexpr size_t kPieceSize = size_t{1} << 16;

// Calls `work(begin, size)` for consecutive pieces of [0, total).
template <class Work>
void in_pieces(Budget& budget, size_t total, const Work& work) {
    for (size_t begin = 0; begin < total; begin += kPieceSize) {
        const size_t size = std::min(kPieceSize, total - begin);
        budget.poll(size / 16);
        work(begin, size);
    }
}

}  // namespace fathom
