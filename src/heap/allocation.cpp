// The slow half of allocation: finding more free cells, a free block, or a span of blocks.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <iterator>
#include <utility>

#include "base/sanitizers.h"
#include "heap/block.h"
#include "heap/heap.h"

namespace fathom {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;
// An empty program stays below this, and so does not pay for zeroing a huge page. The heap starts this far below one.
constexpr size_t kHugePagesFrom = size_t{1} << 20;

// How much of the heap is accessible while it has this size. Large steps, so that huge pages can fill them.
size_t committed_for(size_t bytes) {
    constexpr size_t kSkew = kHugePage - kHugePagesFrom;
    return bytes == 0 ? 0 : round_up(bytes + kSkew, 4 * kHugePage) - kSkew;
}

// AddressSanitizer sees an overrun only if poisoned bytes follow each object. Then every cell comes the slow way.
#ifdef FATHOM_ASAN
constexpr size_t kRedZone = Heap::kCellAlignment;
#else
constexpr size_t kRedZone = 0;
#endif

// By size, in units of the alignment.
constexpr auto kSizeClasses = [] {
    std::array<uint8_t, *std::rbegin(kCellSizes) / Heap::kCellAlignment + 1> classes{};
    for (size_t units = 1; units < classes.size(); ++units) {
        classes[units] = classes[units - 1] + (kCellSizes[classes[units - 1]] < units * Heap::kCellAlignment ? 1 : 0);
    }
    return classes;
}();

void poison_slack(const char* cell, size_t bytes, size_t size) {
    const size_t used = round_up(bytes, sizeof(uint64_t));
    poison(cell + used, size - used);
}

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

[[gnu::always_inline]] inline void zero_cell(char* cell, size_t size) {
    constexpr size_t kLargestInline = 128;
    if (size > kLargestInline) {
        std::memset(cell, 0, size);
        return;
    }
    for (const char* end = cell + size; cell != end; cell += Heap::kCellAlignment) {
        std::memset(cell, 0, Heap::kCellAlignment);
        asm("");  // keeps the compiler from making the loop a call
    }
}

}  // namespace

void Heap::initialize() {
    static_assert(std::size(kCellSizes) == kSizeClassCount);
    // Address space is free, and plenty of it keeps a large cell from failing on fragmentation.
    constexpr size_t kLeastReservation = (size_t{16} << 20) + kHugePage;
    if (!cells_.reserve(saturating_multiply(budget_.limits().memory, 4), kLeastReservation)) budget_.stop(Stop::Memory);
    base_ = cells_.begin() + -(reinterpret_cast<uintptr_t>(cells_.begin()) + kHugePagesFrom) % kHugePage;
    block_capacity_ = static_cast<uint32_t>(static_cast<size_t>(cells_.end() - base_) / kBlockSize);
    const size_t mark_bytes = block_capacity_ * kMarkWordsPerBlock * sizeof(uint64_t);
    const size_t table_bytes = kCardCount + 2 * mark_bytes + block_capacity_ * sizeof(Block);
    if (!tables_.reserve(table_bytes, table_bytes) || !Region::commit_lazily(tables_.begin(), tables_.size())) {
        budget_.stop(Stop::Memory);
    }
    running_cards = cards_ = reinterpret_cast<uint8_t*>(tables_.begin());
    marks_ = reinterpret_cast<uint64_t*>(cards_ + kCardCount);
    previous_marks_ = reinterpret_cast<uint64_t*>(cards_ + kCardCount + mark_bytes);
    blocks_ = reinterpret_cast<Block*>(cards_ + kCardCount + 2 * mark_bytes);
    Region::prefer_huge_pages(base_ + kHugePagesFrom, block_capacity_ * kBlockSize - kHugePagesFrom);
}

void Heap::enter() { interrupted_cards_ = std::exchange(running_cards, cards_); }

void Heap::leave() { running_cards = interrupted_cards_; }

void Heap::seal() {
    link_free_blocks(0);
    for (uint32_t index = sealed_count_; index < block_count_; ++index) {
        if (blocks_[index].state != Block::State::Free) budget_.refund(kBlockSize);
    }
    sealed_count_ = block_count_;
    std::ranges::fill(size_classes_, SizeClass{});
    first_free_span_ = kNoBlock;
    free_cell_bytes_ = 0;
    pacer_.restart();
    Region::avoid_huge_pages(base_, round_up(block_count_ * kBlockSize, Region::kGranule) + kHugePage);
}

void* Heap::allocate_slowly(size_t bytes, bool zeroed) {
    // Loading the library, which counts no steps, or a long test would take minutes at this pace.
    constexpr size_t kMostForcedCollections = 10'000;
    if (collects_always() && budget_.is_counting() && collection_count_ < kMostForcedCollections) {
        owner_.collect(Collection::Full);
    } else if (pacer_.is_due()) {
        owner_.collect(pacer_.next_collection());
    }
    if (bytes > kCellSizes[kSizeClassCount - 1] - kRedZone) return allocate_large(bytes, zeroed);
    const size_t size_class = kSizeClasses[(bytes + kRedZone + kCellAlignment - 1) / kCellAlignment];
    while (free_cells_[size_class] == nullptr) refill(size_class);
    auto* cell = static_cast<char*>(pop(free_cells_[size_class]));
    if (zeroed && kCellSizes[size_class] > kLargestQuickSize) std::memset(cell, 0, kCellSizes[size_class]);
    poison_slack(cell, bytes, kCellSizes[size_class]);
    return cell;
}

// It may have to be called again.
void Heap::refill(size_t size_class) {
    uint32_t& first = size_classes_[size_class].first_block;
    if (first == kNoBlock && !budget_.has_room_for(kBlockSize)) make_room(kBlockSize);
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
        for (char* cell = first; cell != last; cell += size) link = &(*link = reinterpret_cast<FreeCell*>(cell))->next;
        return pacer_.count_allocation(static_cast<size_t>(last - first));
    }
    size_t count = 0;
    for (size_t word = begin / kBytesPerWord; word * kBytesPerWord < (takes_one ? begin + 1 : end); ++word) {
        char* const memory = address_of(block_index) + word * kBytesPerWord;
        for (uint64_t bits = starts[word] & ~marks[word] & wanted; bits != 0; bits &= bits - 1, ++count) {
            char* cell = memory + static_cast<size_t>(std::countr_zero(bits)) * kCellAlignment;
            unpoison(cell, size);
            zero_cell(cell, zeroed_size);
            link = &(*link = reinterpret_cast<FreeCell*>(cell))->next;
        }
    }
    pacer_.count_allocation(count * size);
}

void* Heap::allocate_large(size_t bytes, bool zeroed) {
    if (bytes > budget_.limits().memory) budget_.stop(Stop::Memory);
    const size_t count = (bytes + kBlockSize - 1) / kBlockSize;
    if (!budget_.has_room_for(count * kBlockSize)) make_room(count * kBlockSize);
    const uint32_t first = take_blocks(count);
    unpoison(address_of(first), count * kBlockSize);
    for (uint32_t index = 0; index < count; ++index) {
        Block& block = blocks_[first + index];
        block.state = index == 0 ? Block::State::LargeStart : Block::State::LargeRest;
        block.span = index == 0 ? static_cast<uint32_t>(count) : index;
    }
    // The kernel takes up to a second to supply a gigabyte, and whoever fills the cell does not poll meanwhile. So the
    // pages of a huge cell are fetched here, with an eye on the clock.
    constexpr size_t kBlocksPerClockCheck = (size_t{4} << 20) / kBlockSize;
    constexpr size_t kSmallestPage = 4096;
    const bool is_huge = count > 4 * kBlocksPerClockCheck;
    *reinterpret_cast<uint64_t*>(address_of(first)) = 0;  // should the run end here, the cell reads as empty
    for (uint32_t index = 0; index < count; ++index) {
        char* const memory = address_of(first + index);
        if (std::exchange(blocks_[first + index].is_dirty, true)) {
            if (zeroed) std::memset(memory, 0, kBlockSize);
        } else if (is_huge) {
            for (size_t offset = 0; offset < kBlockSize; offset += kSmallestPage) memory[offset] = 0;
        }
        if (is_huge && index % kBlocksPerClockCheck == 0) budget_.check_time();
    }
    poison_slack(address_of(first), bytes, count * kBlockSize);
    pacer_.count_large_allocation(count * kBlockSize);
    return address_of(first);
}

void Heap::make_room(size_t bytes) {
    owner_.collect(Collection::Full);
    // With so little left, the program would do nothing but collect.
    const size_t least = budget_.limits().memory / 64;
    if (!budget_.has_room_for(least - std::min(least, free_cell_bytes_))) budget_.stop(Stop::Memory);
    if (bytes > kBlockSize && !budget_.has_room_for(bytes)) budget_.stop(Stop::Memory);
}

uint32_t Heap::take_blocks(size_t count) {
    budget_.charge(count * kBlockSize);
    const uint32_t found = find_free_blocks(count);
    if (found != kNoBlock) return found;
    const size_t committed = committed_for(block_count_ * kBlockSize);
    const size_t needed = committed_for((block_count_ + count) * kBlockSize);
    if (needed > block_capacity_ * kBlockSize ||
        (needed > committed && !Region::commit(base_ + committed, needed - committed))) {
        budget_.refund(count * kBlockSize);
        budget_.stop(Stop::Memory);
    }
    block_count_ += static_cast<uint32_t>(count);
    return block_count_ - static_cast<uint32_t>(count);
}

uint32_t Heap::find_free_blocks(size_t count) {
    if (count >= shortest_missing_span_) return kNoBlock;
    for (uint32_t* link = &first_free_span_; *link != kNoBlock; link = &blocks_[*link].next) {
        const uint32_t first = *link;
        const Block span = blocks_[first];
        if (span.span < count) continue;
        if (span.span == count) {
            *link = span.next;
        } else {
            *link = first + static_cast<uint32_t>(count);
            blocks_[*link].span = span.span - static_cast<uint32_t>(count);
            blocks_[*link].next = span.next;
        }
        return first;
    }
    shortest_missing_span_ = count;
    return kNoBlock;
}

size_t Heap::cell_size(const void* cell) const {
    const Block& block = blocks_[offset_of(cell) / kBlockSize];
    const size_t size = block.state == Block::State::Small ? kCellSizes[block.size_class] : block.span * kBlockSize;
#ifdef FATHOM_ASAN
    if (const void* slack = __asan_region_is_poisoned(const_cast<void*>(cell), size)) {
        return offset_of(slack) - offset_of(cell);
    }
#endif
    return size;
}

}  // namespace fathom
