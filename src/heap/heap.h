// The heap: a non-moving allocator with size classes, and the memory side of a mark-and-sweep collector.
//
// One reservation is cut into blocks. A block holds small cells of one size, or is part of a run, which holds a few
// larger cells of one size or a single one. No cell past 256 bytes wastes more than an eighth. Mark bits lie on the
// side, one for each 16 bytes, so marking writes to no object. There is no sweep over cells: the allocator reads a
// block's marks when it gets there, and zeroes and links the unmarked cells of one page at a time.
//
// Marks outlast a collection, so a marked cell is an old one. A young collection leaves them as they are, and starts
// from the roots and the cards that have been stored to. A full collection clears them first.
//
// The heap knows nothing of what cells hold. Its owner finds the roots and traces cells, through a Marker.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/budget.h"
#include "base/region.h"
#include "heap/pacer.h"

namespace fathom {

class Heap {
public:
    static constexpr size_t kCellAlignment = 16;
    static constexpr size_t kBlockSize = size_t{16} << 10;
    static constexpr size_t kRunClassCount = 51;
    static constexpr size_t kLargestQuickSize = 256;

    class Owner {
    public:
        // Must call begin_collection(), mark all that is live, and call end_collection().
        virtual void collect(Collection collection) = 0;

    protected:
        ~Owner() = default;
    };

    Heap(Budget& budget, Owner& owner) : budget_(budget), owner_(owner) {}

    // Reserves the address space. Call it once, inside a run.
    void initialize();
    // Around each run: points the write barrier at this heap, and back at the one whose run this one interrupted.
    void enter();
    void leave();

    // Zeroed memory. It may collect, and ends the run rather than fail.
    void* allocate(size_t bytes) {
        void* cell = allocate_quickly(bytes);
        return cell != nullptr ? cell : allocate_slowly(bytes);
    }

    // The same, but null where that would take a call.
    void* allocate_quickly(size_t bytes) {
        if (bytes > kLargestQuickSize) [[unlikely]] {
            return nullptr;
        }
        return pop(free_cells_[(bytes + kCellAlignment - 1) / kCellAlignment]);
    }

    // For compiled code, which does what allocate_quickly() does. The link is a cell's second word.
    const void* free_list(size_t bytes) const { return &free_cells_[(bytes + kCellAlignment - 1) / kCellAlignment]; }
    // Whether the next slow allocation would collect.
    bool is_collection_due() const;
    void collect_if_due();
    // Around making many cells that all stay alive meanwhile, and mostly die soon after. A collection among them would
    // free nothing, and make them old. Beginning may collect, and a run may stop without ending.
    void begin_burst(size_t most_bytes);
    void end_burst() { pacer_.end_burst(); }

    // For a cell without references, whose creator fills it: large ones are not zeroed.
    void* allocate_uninitialized(size_t bytes) {
        void* cell = allocate_quickly(bytes);
        return cell != nullptr ? cell : allocate_slowly(bytes, false);
    }

    // For storage that must grow to `needed` bytes, and would like `wanted`: how much to ask for. Room to spare is
    // scarce when memory is.
    size_t size_for_growth(size_t needed, size_t wanted) const;
    // Makes a large cell larger where it lies, if the blocks after it are free. The new part is zeroed.
    bool extend(void* cell, size_t bytes);
    // The same; or else, if there is no room for a copy beside it, moves it and leaves zeros behind. So nothing may
    // rely on the old cell's contents. Null means that the caller should allocate and copy. It may collect.
    void* enlarge(void* cell, size_t bytes);
    // For a growing cell that cannot be moved so. While there is still room for a copy, this gives it a new one with a
    // runway: free addresses after it, up to the memory limit, that others take last. Null if it is too soon or too
    // late.
    void* allocate_with_runway(const void* old_cell, size_t bytes);

    std::span<const char> addresses() const { return {cells_.begin(), cells_.size()}; }
    size_t cell_size(const void* cell) const;
    // A number for the cell that is the same in every run.
    size_t offset_of(const void* cell) const { return static_cast<size_t>(static_cast<const char*>(cell) - base_); }

    void begin_collection(Collection collection);
    // `root_bytes` is memory outside the heap that each collection must scan.
    void end_collection(size_t root_bytes);
    // For a run that is stopped while marking.
    void abandon_collection();
    bool is_marked(const void* cell) const { return test_bit(marks_, offset_of(cell) / kCellAlignment); }
    // Returns true if the cell was not marked yet.
    bool mark(const void* cell) { return set_bit(marks_, offset_of(cell) / kCellAlignment); }
    // mark(), for a loop that would rather not load the heap's fields again after each store.
    struct Marks {
        const char* base;
        uint64_t* bits;

        bool mark(const void* cell) const {
            return set_bit(bits, static_cast<size_t>(static_cast<const char*>(cell) - base) / kCellAlignment);
        }
    };
    Marks marks() { return {base_, marks_}; }
    // Makes a cell old at once, so that young collections need no root for it.
    void promote(const void* cell);
    // The allocated cell that contains `address`, which may be any word at all, or null.
    void* find_cell(uintptr_t address) const;
    // Whether the word is the address of a place in the heap where no marked cell starts.
    bool may_be_unmarked_cell(uintptr_t word) const {
        const size_t offset = word - reinterpret_cast<uintptr_t>(base_);
        return offset % kCellAlignment == 0 && offset < block_count_ * kBlockSize &&
               !test_bit(marks_, offset / kCellAlignment);
    }
    // Visits the old cells that may have been stored to since the last collection, some more than once. The small ones
    // come first. Of a cell in a run it gives the changed parts, one at a time; of a small one, nothing.
    void for_each_changed_cell(FunctionRef<void(void* cell, std::span<const uintptr_t> part)> visit) const;
    void for_each_marked_cell(FunctionRef<void(void* cell)> visit) const;
    // In order of address, until `visit` gives false. Outside a collection, these are the young cells.
    void for_each_unmarked_cell(FunctionRef<bool(void* cell)> visit) const;

    // Between collections, the spare mark bits serve a search. It must forget each visit before it ends.
    void prepare_visits();
    bool is_visited(const void* cell) const { return test_bit(previous_marks_, offset_of(cell) / kCellAlignment); }
    // Returns true for the first visit.
    bool visit(const void* cell) { return set_bit(previous_marks_, offset_of(cell) / kCellAlignment); }
    void forget_visit(const void* cell) {
        const size_t bit = offset_of(cell) / kCellAlignment;
        previous_marks_[bit / 64] &= ~(uint64_t{1} << (bit % 64));
    }

    // For a heap that forked processes will share, straight after a collection. The blocks so far are never allocated
    // into or freed again, and are no longer charged.
    void seal();
    bool is_sealed(const void* cell) const { return offset_of(cell) / kBlockSize < sealed_count_; }
    // After a run was cut, perhaps inside the allocator: only blocks that have never been used are safe to hand out.
    void forget_free_cells();

    size_t live_bytes() const { return pacer_.live_bytes(); }
    size_t collection_count() const { return collection_count_; }

private:
    static constexpr size_t kSizeClassCount = 39;
    static constexpr uint32_t kNoBlock = UINT32_MAX;

    struct Block;
    // How much of a block old cells take: up to an eighth, up to half, or more.
    enum Crowding : uint8_t { kSparse, kCrowded, kDense };
    // All zeros but for the link, so that to a stray pointer it looks like an object that is not finished.
    struct FreeCell {
        uint64_t header;
        FreeCell* next;
    };
    // The blocks of a size class that have free cells; the first is being allocated from.
    struct SizeClass {
        uint32_t first_block = kNoBlock;
    };

    static void* pop(FreeCell*& first) {
        FreeCell* cell = first;
        if (cell == nullptr) [[unlikely]] {
            return nullptr;
        }
        first = cell->next;
        cell->next = nullptr;
        return cell;
    }
    static bool test_bit(const uint64_t* bits, size_t bit) { return (bits[bit / 64] >> (bit % 64) & 1) != 0; }
    static bool set_bit(uint64_t* bits, size_t bit) {
        if (test_bit(bits, bit)) return false;
        bits[bit / 64] |= uint64_t{1} << (bit % 64);
        return true;
    }

    void* allocate_slowly(size_t bytes, bool zeroed = true);
    void* allocate_in_run(size_t bytes, bool zeroed);
    void* allocate_alone(size_t bytes, bool zeroed);
    void* form_single_cell(uint32_t first, size_t bytes, bool zeroed);
    void form_run(uint32_t first, size_t count, uint8_t size_class);
    void prepare_blocks(uint32_t first, size_t count, bool zeroed);
    void refill(size_t size_class);
    void link_free_cells(uint32_t block_index);
    void make_room();
    bool is_collection_forced() const;

    // In blocks.cpp.
    uint32_t take_blocks(size_t count, size_t paid_count = 0);
    bool take_blocks_at(uint32_t first, size_t count);
    uint32_t take_blocks_with_runway(size_t count);
    uint32_t find_blocks(size_t count);
    void take_from_span(uint32_t& link, size_t count);
    bool add_blocks(size_t count);
    bool commit_tables(size_t block_count);
    void free_blocks(uint32_t first, size_t count);
    void link_free_blocks(size_t kept_bytes);
    void mind_huge_pages();

    using ChangeVisitor = FunctionRef<void(void* cell, std::span<const uintptr_t> part)>;
    void visit_changes_in_block(uint32_t index, ChangeVisitor visit) const;
    void visit_changes_in_run(uint32_t index, ChangeVisitor visit) const;
    size_t sweep_block(uint32_t index, Crowding most_crowding);
    size_t sweep_run(uint32_t index);
    uint8_t* cards_of(uint32_t block_index) const;
    bool has_marked_cards(uint32_t block_index) const;
    char* address_of(uint32_t block_index) const;
    // The first block of the run that this one lies in, or itself.
    uint32_t start_of(uint32_t block_index) const;

    FreeCell* free_cells_[kSizeClassCount] = {};
    char* base_ = nullptr;
    uint64_t* marks_ = nullptr;
    uint64_t* previous_marks_ = nullptr;
    uint8_t* cards_ = nullptr;
    uint8_t* interrupted_cards_ = nullptr;
    Block* blocks_ = nullptr;
    SizeClass size_classes_[kSizeClassCount];
    SizeClass run_classes_[kRunClassCount];
    uint32_t described_count_ = 0;  // the tables are accessible for this many blocks
    size_t free_block_count_ = 0;   // below block_count_, hollow ones included
    bool has_huge_pages_ = true;
    uint32_t block_capacity_ = 0;
    uint32_t block_count_ = 0;  // blocks past this have never been used
    uint32_t sealed_count_ = 0;
    uint32_t first_free_span_ = kNoBlock;
    size_t shortest_missing_span_ = SIZE_MAX;  // no free span has this many blocks
    size_t free_cell_bytes_ = 0;               // in blocks that are in use, after the last collection
    size_t free_bytes_by_crowding_[kDense + 1] = {};
    Pacer pacer_;
    Collection collection_ = Collection::Young;  // the one in progress, or else Young
    uint32_t spoiled_spare_count_ = 0;           // the blocks for which `previous_marks_` is not all zeros
    size_t collection_count_ = 0;
    Budget& budget_;
    Owner& owner_;
    Region cells_;
    Region tables_;
};

}  // namespace fathom
