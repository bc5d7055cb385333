// How the heap's blocks and size classes are described. Private to src/heap.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>

#include "base/sanitizers.h"
#include "heap/cards.h"
#include "heap/heap.h"

namespace fathom {

inline constexpr size_t kMarkWordsPerBlock = Heap::kBlockSize / Heap::kCellAlignment / 64;
inline constexpr size_t kCardsPerBlock = Heap::kBlockSize / kCardSize;

// Past 256, each size is the largest that fits a block some whole number of times.
inline constexpr uint16_t kCellSizes[] = {0,   16,  32,  48,  64,   80,   96,   112,  128,  144,  160,  176,  192,
                                          208, 224, 240, 256, 288,  320,  352,  384,  432,  480,  512,  576,  640,
                                          704, 768, 848, 960, 1024, 1088, 1168, 1248, 1360, 1488, 1632, 1808, 2048};

// Larger cells lie in runs of blocks.
struct RunShape {
    size_t block_count;
    size_t cell_count;

    constexpr size_t cell_size() const {
        return block_count * Heap::kBlockSize / cell_count / Heap::kCellAlignment * Heap::kCellAlignment;
    }

    // The shortest that wastes at most an eighth.
    static constexpr RunShape for_cells_of(size_t bytes) {
        for (size_t count = 1;; ++count) {
            const size_t length = round_up(count * bytes, Heap::kBlockSize);
            if (length <= count * (bytes + bytes / 8)) return {length / Heap::kBlockSize, count};
        }
    }
};

// From this size, whole blocks waste little enough, and each cell has a run of its own.
inline constexpr size_t kLargestSharedCell = 8 * Heap::kBlockSize;

struct RunClass {
    uint32_t cell_size;
    uint16_t block_count;
    uint16_t cell_count;
};

inline constexpr auto kRunClasses = [] {
    std::array<RunClass, Heap::kRunClassCount> classes{};
    size_t size = *std::rbegin(kCellSizes);
    for (RunClass& each : classes) {
        const RunShape shape = RunShape::for_cells_of(size + Heap::kCellAlignment);
        size = shape.cell_size();
        each = {static_cast<uint32_t>(size), static_cast<uint16_t>(shape.block_count),
                static_cast<uint16_t>(shape.cell_count)};
    }
    return classes;
}();
static_assert(kRunClasses.back().cell_size == kLargestSharedCell);

// AddressSanitizer sees an overrun only if poisoned bytes follow each object. Then every cell comes the slow way.
#ifdef FATHOM_ASAN
inline constexpr size_t kRedZone = Heap::kCellAlignment;
#else
inline constexpr size_t kRedZone = 0;
#endif

inline void poison_slack(const char* cell, size_t bytes, size_t size) {
    const size_t used = round_up(bytes, sizeof(uint64_t));
    poison(cell + used, size - used);
}

// True in the build that tests for missing roots.
bool collects_always();

struct Heap::Block {
    enum class State : uint8_t { Free, Small, RunStart, RunRest };
    static constexpr uint8_t kSingleCell = UINT8_MAX;

    // Of a run.
    size_t cell_count() const { return size_class == kSingleCell ? 1 : kRunClasses[size_class].cell_count; }
    size_t run_cell_size() const {
        return size_class == kSingleCell ? span * kBlockSize : kRunClasses[size_class].cell_size;
    }

    State state;
    bool is_dirty;        // its pages are resident, and may hold anything
    bool is_hollow : 1;   // a run whose cell has been moved out: it has no pages, and is not charged
    bool has_runway : 1;  // see allocate_with_runway()
    uint8_t size_class;
    // Every cell that starts below this offset is allocated: it survived, or was handed out since. In a run it counts
    // cells.
    uint16_t passed;
    uint16_t survivors;  // cells, at the last collection
    // In the first block of a run or a free span, its length. In the rest of a run, the way back.
    uint32_t span;
    uint32_t next;  // in the list of its size class, or of free spans
};

inline char* Heap::address_of(uint32_t block_index) const { return base_ + block_index * kBlockSize; }

inline uint32_t Heap::start_of(uint32_t block_index) const {
    return block_index - (blocks_[block_index].state == Block::State::RunRest ? blocks_[block_index].span : 0);
}

}  // namespace fathom
