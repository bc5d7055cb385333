// The heap's address space: which blocks are free, and which of those still have their pages.
#include <algorithm>
#include <span>
#include <utility>

#include "heap/block.h"
#include "heap/heap.h"

namespace fathom {
namespace {

constexpr size_t kHugePage = Region::kHugePage;
// An empty program stays below this, and so does not pay for zeroing a huge page. The heap starts this far below one.
constexpr size_t kHugePagesFrom = size_t{1} << 20;
constexpr size_t kMarkBytesPerBlock = kMarkWordsPerBlock * sizeof(uint64_t);
// The tables become accessible for 4 GiB of heap at a time. For most limits that is all at once, which is cheap to
// fork.
constexpr size_t kBlocksPerTableStep = (size_t{4} << 30) / Heap::kBlockSize;

// How much of the heap is accessible while it has this size. Large steps, so that huge pages can fill them.
size_t committed_for(size_t bytes) {
    constexpr size_t kSkew = kHugePage - kHugePagesFrom;
    return bytes == 0 ? 0 : round_up(bytes + kSkew, 4 * kHugePage) - kSkew;
}

}  // namespace

void Heap::initialize() {
    static_assert(std::size(kCellSizes) == kSizeClassCount);
    static_assert(kUpperHalfBit == Region::kRandomBit);
    // Address space is free, and plenty of it keeps a large cell from failing on fragmentation. The address must
    // repeat: it decides which stale words on a native stack look like references, and so when finalizers run.
    constexpr size_t kLeastReservation = (size_t{16} << 20) + kHugePage;
    if (!cells_.reserve(saturating_multiply(budget_.limits().memory, 4), kLeastReservation,
                        Region::Placement::Repeatable)) {
        budget_.stop_for_refused_memory();
    }
    base_ = cells_.begin() + -(reinterpret_cast<uintptr_t>(cells_.begin()) + kHugePagesFrom) % kHugePage;
    block_capacity_ = static_cast<uint32_t>(static_cast<size_t>(cells_.end() - base_) / kBlockSize);
    const size_t entry_count = round_up(block_capacity_, Region::kGranule / sizeof(Block));
    const size_t mark_bytes = entry_count * kMarkBytesPerBlock;
    const size_t table_bytes = kCardCount + 2 * mark_bytes + entry_count * sizeof(Block);
    if (!tables_.reserve(table_bytes, table_bytes) || !tables_.commit_lazily(tables_.begin(), kCardCount)) {
        budget_.stop_for_refused_memory();
    }
    running_cards = cards_ = reinterpret_cast<uint8_t*>(tables_.begin());
    marks_ = reinterpret_cast<uint64_t*>(cards_ + kCardCount);
    previous_marks_ = reinterpret_cast<uint64_t*>(cards_ + kCardCount + mark_bytes);
    blocks_ = reinterpret_cast<Block*>(cards_ + kCardCount + 2 * mark_bytes);
}

void Heap::enter() { interrupted_cards_ = std::exchange(running_cards, cards_); }

void Heap::leave() { running_cards = interrupted_cards_; }

void Heap::seal() {
    link_free_blocks(0);
    for (uint32_t index = sealed_count_; index < block_count_; ++index) {
        if (blocks_[index].state != Block::State::Free && !blocks_[start_of(index)].is_hollow)
            budget_.refund(kBlockSize);
    }
    sealed_count_ = block_count_;
    forget_free_cells();
    free_cell_bytes_ = free_block_count_ = 0;
    pacer_.restart();
    Region::avoid_huge_pages(base_, round_up(block_count_ * kBlockSize, Region::kGranule) + kHugePage);
}

// The caller has paid for some of them already.
uint32_t Heap::take_blocks(size_t count, size_t paid_count) {
    budget_.charge((count - paid_count) * kBlockSize);
    uint32_t first = find_blocks(count);
    if (first == kNoBlock) {
        owner_.collect(Collection::Full);
        first = find_blocks(count);
    }
    if (first != kNoBlock) return first;
    budget_.refund((count - paid_count) * kBlockSize);
    budget_.stop_for_refused_memory();
}

// There must be room for them.
uint32_t Heap::take_blocks_with_runway(size_t count) {
    const size_t length = budget_.limits().memory / kBlockSize;
    const uint32_t first = find_blocks(length);
    if (first == kNoBlock) return kNoBlock;
    budget_.charge(count * kBlockSize);
    blocks_[first].has_runway = true;

    const auto runway = static_cast<uint32_t>(first + count);
    blocks_[runway].span = static_cast<uint32_t>(length - count);
    blocks_[runway].next = kNoBlock;
    uint32_t* link = &first_free_span_;
    while (*link != kNoBlock) link = &blocks_[*link].next;
    *link = runway;
    free_block_count_ += length - count;
    shortest_missing_span_ = SIZE_MAX;
    return first;
}

uint32_t Heap::find_blocks(size_t count) {
    if (count < shortest_missing_span_) {
        for (uint32_t* link = &first_free_span_; *link != kNoBlock; link = &blocks_[*link].next) {
            const uint32_t first = *link;
            if (blocks_[first].span < count) continue;
            if (blocks_[first].span > count && first != 0 && blocks_[start_of(first - 1)].has_runway) {
                free_block_count_ -= count;
                return first + (blocks_[first].span -= static_cast<uint32_t>(count));
            }
            take_from_span(*link, count);
            return first;
        }
        shortest_missing_span_ = count;
    }
    return add_blocks(count) ? block_count_ - static_cast<uint32_t>(count) : kNoBlock;
}

// `first` follows a block that is in use. The caller charges for them.
bool Heap::take_blocks_at(uint32_t first, size_t count) {
    if (first == block_count_ || count == 0) return add_blocks(count);
    if (blocks_[first].state != Block::State::Free) return false;
    const size_t found = std::min<size_t>(count, blocks_[first].span);
    if (found < count && (first + found != block_count_ || !add_blocks(count - found))) return false;
    uint32_t* link = &first_free_span_;
    while (*link != first) link = &blocks_[*link].next;
    take_from_span(*link, found);
    return true;
}

void Heap::take_from_span(uint32_t& link, size_t count) {
    const Block span = blocks_[link];
    free_block_count_ -= count;
    if (span.span == count) {
        link = span.next;
        return;
    }
    link += static_cast<uint32_t>(count);
    blocks_[link].span = span.span - static_cast<uint32_t>(count);
    blocks_[link].next = span.next;
}

bool Heap::add_blocks(size_t count) {
    const size_t committed = committed_for(block_count_ * kBlockSize);
    const size_t needed = committed_for((block_count_ + count) * kBlockSize);
    if (needed > committed) {
        if (needed > block_capacity_ * kBlockSize || !commit_tables(needed / kBlockSize) ||
            !cells_.commit(base_ + committed, needed - committed)) {
            return false;
        }
        mind_huge_pages();
        const size_t from = std::max(committed, kHugePagesFrom);
        (has_huge_pages_ ? Region::prefer_huge_pages : Region::avoid_huge_pages)(base_ + from, needed - from);
    }
    block_count_ += static_cast<uint32_t>(count);
    return true;
}

bool Heap::commit_tables(size_t block_count) {
    if (block_count <= described_count_) return true;
    const size_t count = std::min(round_up(block_count, kBlocksPerTableStep),
                                  round_up(block_capacity_, Region::kGranule / sizeof(Block)));
    const auto commit = [&](void* table, size_t entry_size) {
        return tables_.commit_lazily(static_cast<char*>(table) + described_count_ * entry_size,
                                     (count - described_count_) * entry_size);
    };
    if (!commit(marks_, kMarkBytesPerBlock) || !commit(previous_marks_, kMarkBytesPerBlock) ||
        !commit(blocks_, sizeof(Block))) {
        return false;
    }
    described_count_ = static_cast<uint32_t>(count);
    return true;
}

void Heap::free_blocks(uint32_t first, size_t count) {
    for (Block& block : std::span(blocks_ + first, count)) block.state = Block::State::Free;
    poison(address_of(first), count * kBlockSize);
    blocks_[first].has_runway = false;
    if (blocks_[first].is_hollow) {
        blocks_[first].is_hollow = false;
        return;
    }
    budget_.refund(count * kBlockSize);
    free_block_count_ += count;
}

// A huge page makes free blocks resident along with their neighbours. That is harmless until they would not fit.
void Heap::mind_huge_pages() {
    const size_t limit = budget_.limits().memory;
    const size_t free_bytes = free_block_count_ * kBlockSize;
    if (!has_huge_pages_ || free_bytes <= limit / 8 || budget_.has_room_for(free_bytes - limit / 8)) return;
    has_huge_pages_ = false;
    Region::avoid_huge_pages(base_, committed_for(block_count_ * kBlockSize));
    for (Block& block : std::span(blocks_, block_count_).subspan(sealed_count_)) block.is_dirty = true;
}

// Joins free blocks into spans, in order of address, and gives the pages past the first `kept_bytes` to the system.
void Heap::link_free_blocks(size_t kept_bytes) {
    mind_huge_pages();
    const auto blocks_per_page = static_cast<uint32_t>(round_up(Region::page_size(), kBlockSize) / kBlockSize);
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
        const auto discard_begin = static_cast<uint32_t>(round_up(first + kept_here, blocks_per_page));
        const uint32_t discard_end = end / blocks_per_page * blocks_per_page;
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
