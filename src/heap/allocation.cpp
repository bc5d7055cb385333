// The slow half of allocation: finding more free cells, and making cells larger.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <iterator>
#include <type_traits>
#include <utility>

#include "base/sanitizers.h"
#include "heap/block.h"
#include "heap/heap.h"

namespace fathom {
namespace {

// By size, in units of the alignment.
constexpr auto kSizeClasses = [] {
    std::array<uint8_t, *std::rbegin(kCellSizes) / Heap::kCellAlignment + 1> classes{};
    for (size_t units = 1; units < classes.size(); ++units) {
        classes[units] = classes[units - 1] + (kCellSizes[classes[units - 1]] < units * Heap::kCellAlignment ? 1 : 0);
    }
    return classes;
}();

size_t size_class_for(size_t bytes) { return kSizeClasses[(bytes + Heap::kCellAlignment - 1) / Heap::kCellAlignment]; }

const RunClass& run_class_for(size_t bytes) {
    return *std::ranges::lower_bound(kRunClasses, bytes, {}, &RunClass::cell_size);
}

size_t blocks_for(size_t bytes) { return (bytes + Heap::kBlockSize - 1) / Heap::kBlockSize; }

// For each size class, the mark bits at which its cells start.
constexpr auto kCellStarts = [] {
    std::array<std::array<uint64_t, kMarkWordsPerBlock>, std::size(kCellSizes)> starts{};
    for (size_t size_class = 1; size_class < starts.size(); ++size_class) {
        const size_t units = kCellSizes[size_class] / Heap::kCellAlignment;
        for (size_t bit = 0; bit + units <= kMarkWordsPerBlock * 64; bit += units) {
            starts[size_class][bit / 64] |= uint64_t{1} << (bit % 64);
        }
    }
    return starts;
}();

// Calls `use` with the size, as a constant for the commonest ones, so that clearing a cell takes no loop.
template <class Use>
[[gnu::always_inline]] inline void with_known_size(size_t size, const Use& use) {
    switch (size) {
        case 16: return use(std::integral_constant<size_t, 16>());
        case 32: return use(std::integral_constant<size_t, 32>());
        case 48: return use(std::integral_constant<size_t, 48>());
        case 64: return use(std::integral_constant<size_t, 64>());
        case 80: return use(std::integral_constant<size_t, 80>());
        default: return use(size);
    }
}

[[gnu::always_inline]] inline void zero_cell(char* cell, size_t size) {
#pragma GCC unroll 5
    for (size_t offset = 0; offset != size; offset += Heap::kCellAlignment) {
        std::memset(cell + offset, 0, Heap::kCellAlignment);
        asm("");  // keeps the compiler from making the loop a call
    }
}

constexpr size_t kMostOrdinaryBlocks = (size_t{16} << 20) / Heap::kBlockSize;

// A cell that grows counts as a new one would, since whether it can stay where it is depends on its neighbours.
void count_steps_for_cell(Budget& budget, size_t block_count) {
    constexpr size_t kStepsPerBlock = 64;
    if (block_count > kMostOrdinaryBlocks) budget.poll(block_count * kStepsPerBlock);
}

}  // namespace

bool Heap::is_collection_forced() const {
    // Loading the library, which counts no steps, or a long test would take minutes at this pace.
    constexpr size_t kMostForcedCollections = 10'000;
    return collects_always() && budget_.is_counting() && collection_count_ < kMostForcedCollections;
}

bool Heap::is_collection_due() const { return pacer_.is_due() || is_collection_forced(); }

void Heap::collect_if_due() {
    if (is_collection_forced()) {
        owner_.collect(Collection::Full);
    } else if (pacer_.is_due()) {
        owner_.collect(pacer_.next_collection());
    }
}

void Heap::begin_burst(size_t most_bytes) {
    if (pacer_.has_had_burst()) owner_.collect(pacer_.next_collection());
    pacer_.begin_burst(most_bytes);
}

void* Heap::allocate_slowly(size_t bytes, bool zeroed) {
    collect_if_due();
    if (bytes > kCellSizes[kSizeClassCount - 1] - kRedZone) return allocate_in_run(bytes, zeroed);
    const size_t size_class = size_class_for(bytes + kRedZone);
    while (free_cells_[size_class] == nullptr) refill(size_class);
    auto* cell = static_cast<char*>(pop(free_cells_[size_class]));
    if (zeroed && kCellSizes[size_class] > kLargestQuickSize) std::memset(cell, 0, kCellSizes[size_class]);
    poison_slack(cell, bytes, kCellSizes[size_class]);
    return cell;
}

// It may have to be called again.
void Heap::refill(size_t size_class) {
    uint32_t& first = size_classes_[size_class].first_block;
    if (first == kNoBlock && !budget_.has_room_for(kBlockSize)) make_room();
    if (first == kNoBlock) {
        const uint32_t index = take_blocks(1);
        Block& block = blocks_[index];
        block.state = Block::State::Small;
        block.size_class = static_cast<uint8_t>(size_class);
        block.passed = block.survivors = 0;
        block.next = std::exchange(first, index);
    }
    link_free_cells(first);
    if (blocks_[first].passed == kBlockSize) first = blocks_[first].next;
}

// A page's worth, so that a program that needs few cells of a size touches little memory.
void Heap::link_free_cells(uint32_t block_index) {
    constexpr size_t kBytesPerWord = 64 * kCellAlignment;
    constexpr size_t kBatchBytes = 4 * kBytesPerWord;
    Block& block = blocks_[block_index];
    const size_t size = kCellSizes[block.size_class];
    const uint64_t* marks = marks_ + block_index * kMarkWordsPerBlock;
    const uint64_t* starts = kCellStarts[block.size_class].data();
    const size_t begin = block.passed;
    const bool takes_one = kRedZone != 0 || collects_always();
    const size_t end = std::min(begin + (takes_one ? size : kBatchBytes), kBlockSize);
    const uint64_t wanted = takes_one ? uint64_t{1} << (begin / kCellAlignment % 64) : ~uint64_t{0};
    FreeCell** link = &free_cells_[block.size_class];
    block.is_dirty = true;
    block.passed = static_cast<uint16_t>(end);
    // The larger cells are handed out by allocate_slowly(), which zeroes the rest of each if that is wanted.
    const size_t zeroed_size = size <= kLargestQuickSize ? size : sizeof(FreeCell);
    if (block.survivors == 0 && !takes_one && zeroed_size == size) {
        // The cells that start in the batch, all at once.
        const auto cell_from = [&](size_t offset) {
            return address_of(block_index) +
                   static_cast<size_t>((static_cast<uint32_t>(offset + size - 1) / static_cast<uint32_t>(size))) * size;
        };
        char* const first = cell_from(begin);
        char* const last = cell_from(std::min(end, kBlockSize + 1 - size));
        if (first >= last) return;
        std::memset(first, 0, static_cast<size_t>(last - first));
#pragma GCC unroll 4
        for (char* cell = first; cell < last; cell += size) link = &(*link = reinterpret_cast<FreeCell*>(cell))->next;
        return pacer_.count_allocation(static_cast<size_t>(last - first));
    }
    size_t count = 0;
    with_known_size(
        zeroed_size, [&](auto known_size) __attribute__((always_inline)) {
            for (size_t word = begin / kBytesPerWord; word * kBytesPerWord < (takes_one ? begin + 1 : end); ++word) {
                char* const memory = address_of(block_index) + word * kBytesPerWord;
                for (uint64_t bits = starts[word] & ~marks[word] & wanted; bits != 0; bits &= bits - 1, ++count) {
                    char* cell = memory + static_cast<size_t>(std::countr_zero(bits)) * kCellAlignment;
                    unpoison(cell, size);
                    zero_cell(cell, known_size);
                    link = &(*link = reinterpret_cast<FreeCell*>(cell))->next;
                }
            }
        });
    pacer_.count_allocation(count * size);
}

void* Heap::allocate_in_run(size_t bytes, bool zeroed) {
    if (bytes > kLargestSharedCell - kRedZone) return allocate_alone(bytes, zeroed);
    const RunClass& shape = run_class_for(bytes + kRedZone);
    if (shape.cell_count == 1) return allocate_alone(bytes, zeroed);
    const auto size_class = static_cast<uint8_t>(&shape - kRunClasses.data());
    uint32_t& first = run_classes_[size_class].first_block;
    for (;;) {
        if (first == kNoBlock && !budget_.has_room_for(shape.block_count * kBlockSize)) make_room();
        if (first == kNoBlock) {
            const uint32_t index = take_blocks(shape.block_count);
            form_run(index, shape.block_count, size_class);
            for (Block& block : std::span(blocks_ + index, shape.block_count)) block.is_dirty = true;
            blocks_[index].next = std::exchange(first, index);
        }
        Block& run = blocks_[first];
        char* const cell = address_of(first) + run.passed * size_t{shape.cell_size};
        if (++run.passed == shape.cell_count) first = run.next;
        if (is_marked(cell)) continue;
        unpoison(cell, shape.cell_size);
        std::memset(cell, 0, zeroed ? shape.cell_size : sizeof(FreeCell));
        poison_slack(cell, bytes, shape.cell_size);
        pacer_.count_run_allocation(shape.cell_size);
        return cell;
    }
}

void* Heap::allocate_alone(size_t bytes, bool zeroed) {
    if (bytes > budget_.limits().memory) budget_.stop(Stop::Memory);
    const size_t count = blocks_for(bytes);
    if (!budget_.has_room_for(count * kBlockSize)) {
        make_room();
        if (!budget_.has_room_for(count * kBlockSize)) budget_.stop(Stop::Memory);
    }
    return form_single_cell(take_blocks(count), bytes, zeroed);
}

void* Heap::allocate_with_runway(const void* old_cell, size_t bytes) {
    const size_t limit = budget_.limits().memory;
    if (bytes <= std::max(limit / 8, kLargestSharedCell) || bytes > limit / 2 ||
        blocks_[offset_of(old_cell) / kBlockSize].has_runway) {
        return nullptr;
    }
    const size_t count = blocks_for(bytes);
    if (!budget_.has_room_for(count * kBlockSize)) make_room();
    const uint32_t first = budget_.has_room_for(count * kBlockSize) ? take_blocks_with_runway(count) : kNoBlock;
    return first != kNoBlock ? form_single_cell(first, bytes, false) : nullptr;
}

void* Heap::form_single_cell(uint32_t first, size_t bytes, bool zeroed) {
    const size_t count = blocks_for(bytes);
    form_run(first, count, Block::kSingleCell);
    unpoison(address_of(first), count * kBlockSize);
    *reinterpret_cast<uint64_t*>(address_of(first)) = 0;  // should the run end here, the cell reads as empty
    count_steps_for_cell(budget_, count);
    prepare_blocks(first, count, zeroed);
    poison_slack(address_of(first), bytes, count * kBlockSize);
    return address_of(first);
}

void Heap::form_run(uint32_t first, size_t count, uint8_t size_class) {
    for (uint32_t index = 1; index < count; ++index) {
        blocks_[first + index].state = Block::State::RunRest;
        blocks_[first + index].span = index;
    }
    Block& run = blocks_[first];
    run.state = Block::State::RunStart;
    run.size_class = size_class;
    run.passed = size_class == Block::kSingleCell ? 1 : 0;
    run.span = static_cast<uint32_t>(count);
}

// The kernel takes up to a second to supply a gigabyte, and whoever fills the cell does not poll meanwhile. So the
// pages of a huge cell are fetched here.
void Heap::prepare_blocks(uint32_t first, size_t count, bool zeroed) {
    constexpr size_t kBlocksPerClockCheck = 64;
    const bool is_huge = count > kMostOrdinaryBlocks;
    pacer_.count_run_allocation(count * kBlockSize);
    for (uint32_t index = 0; index < count; ++index) {
        char* const memory = address_of(first + index);
        if (std::exchange(blocks_[first + index].is_dirty, true)) {
            if (zeroed) std::memset(memory, 0, kBlockSize);
        } else if (is_huge) {
            for (size_t offset = 0; offset < kBlockSize; offset += Region::kSmallestPage) memory[offset] = 0;
        }
        if (is_huge && index % kBlocksPerClockCheck == 0) budget_.check_time();
    }
}

size_t Heap::size_for_growth(size_t needed, size_t wanted) const {
    constexpr size_t kLeastSpare = 32;
    if (needed > budget_.limits().memory) return needed;
    const bool is_scarce = saturating_add(budget_.memory_used(), wanted) > budget_.limits().memory / 4;
    const size_t size = std::max(needed, is_scarce ? std::min(wanted, needed + needed / 12 + kLeastSpare) : wanted);
    if (size <= kLargestQuickSize || kRedZone != 0) return size;
    if (size <= *std::rbegin(kCellSizes)) return kCellSizes[size_class_for(size)];
    return size <= kLargestSharedCell ? run_class_for(size).cell_size : blocks_for(size) * kBlockSize;
}

bool Heap::extend(void* cell, size_t bytes) {
    const auto first = static_cast<uint32_t>(offset_of(cell) / kBlockSize);
    const Block& run = blocks_[first];
    if (run.state != Block::State::RunStart || run.size_class != Block::kSingleCell || first < sealed_count_ ||
        bytes <= kLargestSharedCell || bytes > budget_.limits().memory) {
        return false;
    }
    const size_t old_bytes = cell_size(cell);
    const uint32_t end = first + run.span;
    const size_t added = blocks_for(bytes) - std::min<size_t>(blocks_for(bytes), run.span);
    if (!budget_.has_room_for(added * kBlockSize)) make_room();
    if (!budget_.has_room_for(added * kBlockSize) || !take_blocks_at(end, added)) return false;
    budget_.charge(added * kBlockSize);
    form_run(first, run.span + added, Block::kSingleCell);
    unpoison(cell, run.span * kBlockSize);
    std::memset(address_of(first) + old_bytes, 0, (end - first) * kBlockSize - old_bytes);
    prepare_blocks(end, added, true);
    poison_slack(address_of(first), bytes, run.span * kBlockSize);
    count_steps_for_cell(budget_, blocks_for(bytes));
    return true;
}

void* Heap::enlarge(void* cell, size_t bytes) {
    if (bytes <= kLargestSharedCell || bytes > budget_.limits().memory) return nullptr;
    if (extend(cell, bytes)) return cell;
    const auto first = static_cast<uint32_t>(offset_of(cell) / kBlockSize);
    const size_t old_bytes = cell_size(cell);
    const size_t count = blocks_for(bytes);
    if (old_bytes <= kLargestSharedCell || first < sealed_count_ || budget_.has_room_for(count * kBlockSize))
        return nullptr;
    make_room();
    if (budget_.has_room_for(count * kBlockSize)) return nullptr;

    count_steps_for_cell(budget_, count);
    const uint32_t old_count = blocks_[first].span;
    const uint32_t target = take_blocks(count, old_count);
    blocks_[first].is_hollow = true;
    free_block_count_ += old_count;
    form_run(target, count, Block::kSingleCell);
    unpoison(cell, old_count * kBlockSize);
    unpoison(address_of(target), count * kBlockSize);
    constexpr size_t kPiece = Region::kHugePage;
    for (size_t offset = 0; offset < old_bytes; offset += kPiece) {
        std::memcpy(address_of(target) + offset, address_of(first) + offset, std::min(kPiece, old_bytes - offset));
        Region::discard(address_of(first) + offset, std::min(kPiece, old_count * kBlockSize - offset));
    }
    for (Block& block : std::span(blocks_ + target, count)) block.is_dirty = true;
    std::memset(address_of(target) + old_bytes, 0, count * kBlockSize - old_bytes);
    poison_slack(address_of(target), bytes, count * kBlockSize);
    pacer_.count_run_allocation(count * kBlockSize);
    return address_of(target);
}

void Heap::make_room() {
    owner_.collect(Collection::Full);
    // With so little left, the program would do nothing but collect.
    const size_t least = budget_.limits().memory / 64;
    if (!budget_.has_room_for(least - std::min(least, free_cell_bytes_))) budget_.stop(Stop::Memory);
}

size_t Heap::cell_size(const void* cell) const {
    const Block& block = blocks_[start_of(static_cast<uint32_t>(offset_of(cell) / kBlockSize))];
    const size_t size = block.state == Block::State::Small ? kCellSizes[block.size_class] : block.run_cell_size();
#ifdef FATHOM_ASAN
    if (const void* slack = __asan_region_is_poisoned(const_cast<void*>(cell), size)) {
        return offset_of(slack) - offset_of(cell);
    }
#endif
    return size;
}

}  // namespace fathom
