// How the heap's blocks and size classes are described. Private to src/heap.
#pragma once

#include <cstddef>
#include <cstdint>

#include "heap/cards.h"
#include "heap/heap.h"

namespace fathom {

inline constexpr size_t kMarkWordsPerBlock = Heap::kBlockSize / Heap::kCellAlignment / 64;
inline constexpr size_t kCardsPerBlock = Heap::kBlockSize / kCardSize;

// Past 1024, each size is the largest that fits a block some whole number of times.
inline constexpr uint16_t kCellSizes[] = {0,    16,   32,   48,   64,   80,   96,   112,  128,  144,  160,  176,
                                          192,  208,  224,  240,  256,  320,  384,  448,  512,  640,  768,  896,
                                          1024, 1168, 1360, 1632, 1808, 2048, 2336, 2720, 3264, 4096, 5456, 8192};

// True in the build that tests for missing roots.
bool collects_always();

struct Heap::Block {
    enum class State : uint8_t { Free, Small, LargeStart, LargeRest };

    State state;
    bool is_dirty;  // its pages are resident, and may hold anything
    uint8_t size_class;
    // Every cell that starts below this offset is allocated: it survived, or was handed out since.
    uint16_t passed;
    uint16_t survivors;  // cells, at the last collection
    // In the first block of a large cell or a free span, its length. In the rest of a large cell, the way back.
    uint32_t span;
    uint32_t next;  // in the list of its size class, or of free spans
};

inline char* Heap::address_of(uint32_t block_index) const { return base_ + block_index * kBlockSize; }

}  // namespace fathom
