// The heap's part in a collection: which cells exist, and which blocks the marks have set free.
#include "heap/heap.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "base/sanitizers.h"
#include "heap/block.h"

namespace fathom {
namespace {

// The offsets of a block's marked cells.
template <class Visit>
void for_each_mark(const uint64_t* marks, const Visit& visit) {
    for (size_t word = 0; word < kMarkWordsPerBlock; ++word) {
        for (uint64_t bits = marks[word]; bits != 0; bits &= bits - 1) {
            visit((word * 64 + static_cast<size_t>(std::countr_zero(bits))) * Heap::kCellAlignment);
        }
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

void Heap::begin_collection() {
    std::ranges::fill(runs_, Run{});
    std::swap(marks_, previous_marks_);
    std::memset(marks_, 0, block_count_ * kMarkWordsPerBlock * sizeof(uint64_t));
}

void Heap::abandon_collection() { std::swap(marks_, previous_marks_); }

void* Heap::find_cell(uintptr_t address) const {
    const size_t offset = address - reinterpret_cast<uintptr_t>(base_);
    if (offset >= block_count_ * kBlockSize) return nullptr;
    const auto index = static_cast<uint32_t>(offset / kBlockSize);
    const Block& block = blocks_[index];
    switch (block.state) {
        case Block::State::Free: return nullptr;
        case Block::State::LargeStart: return address_of(index);
        case Block::State::LargeRest: return address_of(index - block.span);
        case Block::State::Small: break;
    }
    const uint32_t size = kCellSizes[block.size_class];
    const size_t start = static_cast<uint32_t>(offset % kBlockSize) / size * size_t{size};
    const bool exists =
        start < block.passed || test_bit(previous_marks_ + index * kMarkWordsPerBlock, start / kCellAlignment);
    return exists ? address_of(index) + start : nullptr;
}

void Heap::for_each_survivor(FunctionRef<void(void*)> visit) const {
    for (uint32_t index = 0; index < block_count_; ++index) {
        for_each_mark(marks_ + index * kMarkWordsPerBlock, [&](size_t offset) { visit(address_of(index) + offset); });
    }
}

// Returns the bytes that are alive in the block, or in the large cell that it starts.
size_t Heap::sweep_block(uint32_t index) {
    Block& block = blocks_[index];
    const uint64_t* marks = marks_ + index * kMarkWordsPerBlock;
    size_t count = 0;
    for (size_t word = 0; word < kMarkWordsPerBlock; ++word) count += static_cast<size_t>(std::popcount(marks[word]));
    const size_t span = block.state == Block::State::Small ? 1 : block.span;
    if (count == 0) {
        for (size_t part = 0; part < span; ++part) blocks_[index + part].state = Block::State::Free;
        budget_.refund(span * kBlockSize);
        poison(address_of(index), span * kBlockSize);
        return 0;
    }
    if (block.state == Block::State::LargeStart) return span * kBlockSize;

    const size_t size = kCellSizes[block.size_class];
#ifdef FATHOM_ASAN
    uint64_t died[kMarkWordsPerBlock];
    std::memcpy(died, previous_marks_ + index * kMarkWordsPerBlock, sizeof died);
    for (size_t bit = 0; bit < block.passed / kCellAlignment; bit += size / kCellAlignment) {
        died[bit / 64] |= uint64_t{1} << (bit % 64);
    }
    for (size_t word = 0; word < kMarkWordsPerBlock; ++word) died[word] &= ~marks[word];
    for_each_mark(died, [&](size_t offset) { poison(address_of(index) + offset, size); });
#endif
    block.passed = 0;
    // A nearly full block is not worth a visit.
    const size_t free_bytes = (kBlockSize / size - count) * size;
    if (free_bytes >= kBlockSize / 16) {
        block.next = std::exchange(size_classes_[block.size_class].first_block, index);
        free_cell_bytes_ += free_bytes;
    }
    return count * size;
}

void Heap::end_collection(size_t other_live_bytes) {
    std::ranges::fill(size_classes_, SizeClass{});
    live_bytes_ = free_cell_bytes_ = allocated_bytes_ = 0;
    // Backward, so that each list starts at its lowest address.
    for (uint32_t index = block_count_; index-- > sealed_count_;) {
        const Block::State state = blocks_[index].state;
        if (state == Block::State::Small || state == Block::State::LargeStart) live_bytes_ += sweep_block(index);
    }
    ++collection_count_;
    allowance_ = std::max(kLeastAllowance, live_bytes_ + other_live_bytes);
    // Free blocks are not charged, so only a fraction of the limit may stay resident.
    link_free_blocks(std::min(2 * allowance_, budget_.limits().memory / 8));
}

// Joins free blocks into spans, in order of address, and gives the pages past the first `kept_bytes` to the system.
void Heap::link_free_blocks(size_t kept_bytes) {
    constexpr uint32_t kBlocksPerGranule = Region::kGranule / kBlockSize;
    size_t kept_blocks = kept_bytes / kBlockSize;
    shortest_missing_span_ = SIZE_MAX;
    uint32_t* link = &first_free_span_;
    for (uint32_t first = sealed_count_; first < block_count_; ++first) {
        uint32_t end = first;
        while (end < block_count_ && blocks_[end].state == Block::State::Free) ++end;
        if (end == first) continue;
        blocks_[first].span = end - first;
        *link = first;
        link = &blocks_[first].next;

        const size_t kept_here = std::min<size_t>(kept_blocks, end - first);
        kept_blocks -= kept_here;
        const auto discard_begin = static_cast<uint32_t>(round_up(first + kept_here, kBlocksPerGranule));
        const uint32_t discard_end = end / kBlocksPerGranule * kBlocksPerGranule;
        bool is_dirty = false;
        for (uint32_t index = discard_begin; index < discard_end; ++index) {
            is_dirty |= std::exchange(blocks_[index].is_dirty, false);
        }
        if (is_dirty) Region::discard(address_of(discard_begin), (discard_end - discard_begin) * kBlockSize);
        first = end;
    }
    *link = kNoBlock;
}

}  // namespace fathom
