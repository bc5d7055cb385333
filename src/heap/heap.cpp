// The heap's part in a collection: which cells exist, and which blocks the marks have set free.
#include "heap/heap.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>
#include <utility>

#include "base/sanitizers.h"
#include "heap/block.h"

namespace fathom {
namespace {

// The offsets of a block's marked cells, from `begin` to before `end`, which is past it.
template <class Visit>
void for_each_mark(const uint64_t* marks, size_t begin, size_t end, const Visit& visit) {
    const size_t first = begin / Heap::kCellAlignment;
    const size_t last = end / Heap::kCellAlignment - 1;
    for (size_t word = first / 64; word <= last / 64; ++word) {
        uint64_t bits = marks[word];
        if (word == first / 64) bits &= UINT64_MAX << first % 64;
        if (word == last / 64) bits &= UINT64_MAX >> (63 - last % 64);
        for (; bits != 0; bits &= bits - 1) {
            visit((word * 64 + static_cast<size_t>(std::countr_zero(bits))) * Heap::kCellAlignment);
        }
    }
}

template <class Visit>
void for_each_mark(const uint64_t* marks, const Visit& visit) {
    for_each_mark(marks, 0, Heap::kBlockSize, visit);
}

uint64_t eight_cards(const uint8_t* first) {
    uint64_t cards = 0;
    std::memcpy(&cards, first, sizeof cards);
    return cards;
}

// The offsets at which each stretch of a block's marked cards begins and ends.
template <class Visit>
void for_each_stretch(const uint8_t* cards, const Visit& visit) {
    static_assert(kCardsPerBlock == 64 && std::endian::native == std::endian::little);
    uint64_t bits = 0;
    for (size_t card = 0; card < kCardsPerBlock; card += 8) {
        // The product has the low bit of each byte in its top byte.
        bits |= eight_cards(cards + card) * 0x0102040810204080 >> 56 << card;
    }
    while (bits != 0) {
        const uint64_t carried = bits + (bits & -bits);
        visit(std::countr_zero(bits) * kCardSize, std::countr_zero(carried) * kCardSize);
        bits &= carried;
    }
}

}  // namespace

bool collects_always() {
#ifdef FATHOM_COLLECT_ALWAYS
    return true;
#else
    return false;
#endif
}

void Heap::begin_collection(Collection collection) {
    std::ranges::fill(free_cells_, nullptr);
    collection_ = collection;
    if (collection == Collection::Young) return;
    std::swap(marks_, previous_marks_);
    spoiled_spare_count_ = std::max(spoiled_spare_count_, block_count_);
    std::memset(marks_, 0, block_count_ * kMarkWordsPerBlock * sizeof(uint64_t));
}

void Heap::abandon_collection() {
    if (std::exchange(collection_, Collection::Young) == Collection::Full) std::swap(marks_, previous_marks_);
    // Some cells may now look old that have not been traced.
    pacer_.demand_full_collection();
}

void Heap::promote(const void* cell) {
    if (mark(cell)) record_stores(cell, cell_size(cell));
}

void* Heap::find_cell(uintptr_t address) const {
    const size_t offset = address - reinterpret_cast<uintptr_t>(base_);
    if (offset >= block_count_ * kBlockSize) return nullptr;
    const uint32_t index = start_of(static_cast<uint32_t>(offset / kBlockSize));
    const Block& block = blocks_[index];
    if (block.state == Block::State::Free) return nullptr;
    const uint64_t* old_marks = collection_ == Collection::Full ? previous_marks_ : marks_;
    if (block.state == Block::State::RunStart) {
        const size_t number = (offset - index * kBlockSize) / block.run_cell_size();
        char* const cell = address_of(index) + number * block.run_cell_size();
        if (number >= block.cell_count()) return nullptr;
        return number < block.passed || test_bit(old_marks, offset_of(cell) / kCellAlignment) ? cell : nullptr;
    }
    const uint32_t size = kCellSizes[block.size_class];
    const size_t start = static_cast<uint32_t>(offset % kBlockSize) / size * size_t{size};
    // Past the last cell of a block there may be a little room that belongs to none.
    if (start + size > kBlockSize) return nullptr;
    const bool exists =
        start < block.passed || test_bit(old_marks + index * kMarkWordsPerBlock, start / kCellAlignment);
    return exists ? address_of(index) + start : nullptr;
}

uint8_t* Heap::cards_of(uint32_t block_index) const { return cards_ + card_of(address_of(block_index)); }

bool Heap::has_marked_cards(uint32_t block_index) const {
    const uint8_t* const cards = cards_of(block_index);
    uint64_t any = 0;
#pragma GCC unroll 8
    for (size_t card = 0; card < kCardsPerBlock; card += 8) any |= eight_cards(cards + card);
    return any != 0;
}

void Heap::visit_changes_in_block(uint32_t index, ChangeVisitor visit) const {
    const size_t size = kCellSizes[blocks_[index].size_class];
    const uint64_t* marks = marks_ + index * kMarkWordsPerBlock;
    size_t visited = 0;
    for_each_stretch(cards_of(index), [&](size_t begin, size_t end) {
        // A cell that starts before the stretch may reach into it.
        const size_t first = std::max(visited, begin - std::min(begin, size - kCellAlignment));
        for_each_mark(marks, first, visited = end, [&](size_t offset) { visit(address_of(index) + offset, {}); });
    });
}

// Only those in this block of the run.
void Heap::visit_changes_in_run(uint32_t index, ChangeVisitor visit) const {
    const Block& run = blocks_[start_of(index)];
    const size_t size = run.run_cell_size();
    char* const first = address_of(start_of(index));
    for_each_stretch(cards_of(index), [&](size_t begin, size_t end) {
        for (char* cell = first; cell != first + run.cell_count() * size; cell += size) {
            const char* const from = std::max(cell, address_of(index) + begin);
            const char* const to = std::min(cell + size, address_of(index) + end);
            if (from < to && is_marked(cell))
                visit(cell, {reinterpret_cast<const uintptr_t*>(from), reinterpret_cast<const uintptr_t*>(to)});
        }
    });
}

void Heap::for_each_changed_cell(ChangeVisitor visit) const {
    for (uint32_t index = 0; index < block_count_; ++index) {
        if (blocks_[index].state == Block::State::Small && has_marked_cards(index))
            visit_changes_in_block(index, visit);
    }
    for (uint32_t index = 0; index < block_count_; ++index) {
        const Block::State state = blocks_[index].state;
        if (state != Block::State::Free && state != Block::State::Small && has_marked_cards(index))
            visit_changes_in_run(index, visit);
    }
}

void Heap::for_each_marked_cell(FunctionRef<void(void*)> visit) const {
    for (uint32_t index = 0; index < block_count_; ++index) {
        for_each_mark(marks_ + index * kMarkWordsPerBlock, [&](size_t offset) { visit(address_of(index) + offset); });
    }
}

void Heap::for_each_unmarked_cell(FunctionRef<bool(void*)> visit) const {
    for (uint32_t index = sealed_count_; index < block_count_; ++index) {
        const Block& block = blocks_[index];
        const bool is_small = block.state == Block::State::Small;
        if (!is_small && block.state != Block::State::RunStart) continue;
        if (block.passed == 0 && collection_ == Collection::Young) continue;
        const size_t size = is_small ? kCellSizes[block.size_class] : block.run_cell_size();
        char* cell = address_of(index);
        for (size_t count = is_small ? kBlockSize / size : block.cell_count(); count != 0; --count, cell += size) {
            if (!is_marked(cell) && find_cell(reinterpret_cast<uintptr_t>(cell)) != nullptr && !visit(cell)) return;
        }
    }
}

void Heap::prepare_visits() {
    std::memset(previous_marks_, 0, std::exchange(spoiled_spare_count_, 0) * kMarkWordsPerBlock * sizeof(uint64_t));
}

// This and sweep_block() return the bytes that are alive.
size_t Heap::sweep_run(uint32_t index) {
    Block& run = blocks_[index];
    const size_t size = run.run_cell_size();
    size_t count = 0;
    for (size_t number = 0; number < run.cell_count(); ++number) {
        const char* const cell = address_of(index) + number * size;
        if (is_marked(cell)) {
            ++count;
        } else {
            poison(cell, size);
        }
    }
    run.passed = 0;
    if (count == 0) {
        free_blocks(index, run.span);
    } else if (count < run.cell_count()) {
        run.next = std::exchange(run_classes_[run.size_class].first_block, index);
        free_cell_bytes_ += (run.cell_count() - count) * size;
    }
    return run.is_hollow ? 0 : count * size;
}

size_t Heap::sweep_block(uint32_t index, Crowding most_crowding) {
    Block& block = blocks_[index];
    const uint64_t* marks = marks_ + index * kMarkWordsPerBlock;
    size_t count = block.survivors;
    if (block.passed != 0 || collection_ == Collection::Full) {
        count = 0;
        for (const uint64_t bits : std::span(marks, kMarkWordsPerBlock)) {
            if (bits != 0) count += static_cast<size_t>(std::popcount(bits));
        }
    }
    if (count == 0) {
        free_blocks(index, 1);
        return 0;
    }

    const size_t size = kCellSizes[block.size_class];
#ifdef FATHOM_ASAN
    uint64_t died[kMarkWordsPerBlock];
    std::memcpy(died, collection_ == Collection::Full ? previous_marks_ + index * kMarkWordsPerBlock : marks,
                sizeof died);
    for (size_t bit = 0; bit * kCellAlignment < std::min<size_t>(block.passed, kBlockSize + 1 - size);
         bit += size / kCellAlignment) {
        died[bit / 64] |= uint64_t{1} << (bit % 64);
    }
    for (size_t word = 0; word < kMarkWordsPerBlock; ++word) died[word] &= ~marks[word];
    for_each_mark(died, [&](size_t offset) { poison(address_of(index) + offset, size); });
#endif
    if (block.passed != 0) pacer_.count_revisits(block.survivors * size);
    block.passed = 0;
    block.survivors = static_cast<uint16_t>(count);
    // A nearly full block is not worth a visit. Young cells among many old ones make the collector look at those too,
    // so such a block waits until its room is needed.
    const size_t free_bytes = kBlockSize - count * size;
    if (free_bytes < std::max(kBlockSize / 8, size)) return count * size;
    const Crowding crowding = count * size > kBlockSize / 2   ? kDense
                              : count * size > kBlockSize / 8 ? kCrowded
                                                              : kSparse;
    free_bytes_by_crowding_[crowding] += free_bytes;
    if (crowding <= most_crowding) {
        block.next = std::exchange(size_classes_[block.size_class].first_block, index);
        free_cell_bytes_ += free_bytes;
    }
    return count * size;
}

void Heap::forget_free_cells() {
    std::ranges::fill(free_cells_, nullptr);
    std::ranges::fill(size_classes_, SizeClass{});
    std::ranges::fill(run_classes_, SizeClass{});
    first_free_span_ = kNoBlock;
}

void Heap::end_collection(size_t root_bytes) {
    forget_free_cells();
    constexpr size_t kHarmlessWaste = size_t{2} << 20;
    const size_t most_waste = std::min(std::max(kHarmlessWaste, pacer_.live_bytes() / 8), budget_.limits().memory / 64);
    const size_t dense_waste = free_bytes_by_crowding_[kDense];
    Crowding most_crowding = free_bytes_by_crowding_[kCrowded] + dense_waste > most_waste ? kCrowded : kSparse;
    if (collection_ == Collection::Full || dense_waste > most_waste) most_crowding = kDense;
    std::ranges::fill(free_bytes_by_crowding_, 0);
    size_t live_bytes = free_cell_bytes_ = 0;
    // Backward, so that each list starts at its lowest address.
    for (uint32_t index = block_count_; index-- > 0;) {
        if (has_marked_cards(index)) std::memset(cards_of(index), 0, kCardsPerBlock);
        if (index < sealed_count_) continue;
        if (blocks_[index].state == Block::State::Small) live_bytes += sweep_block(index, most_crowding);
        if (blocks_[index].state == Block::State::RunStart) live_bytes += sweep_run(index);
    }
    ++collection_count_;
    pacer_.count_collection(std::exchange(collection_, Collection::Young), live_bytes, root_bytes);
    // Free blocks are not charged, so only a fraction of the limit may stay resident.
    link_free_blocks(std::min(pacer_.useful_slack(), budget_.limits().memory / 8));
}

}  // namespace fathom
