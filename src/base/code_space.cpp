// The range is [code | gap | data]. Protection changes a granule at a time, and the code's last granule holds no code.
#include "base/code_space.h"

#include <sys/mman.h>

#include <atomic>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "base/limits.h"

namespace fathom {
namespace {

constexpr size_t kGranule = Region::kGranule;
constexpr size_t kPieceAlignment = 32;
constexpr size_t kDataAlignment = 16;
constexpr size_t kRehearsalOffset = CodeSpace::kCodeSize - kGranule;
constexpr size_t kDataOffset = CodeSpace::kCodeSize + CodeSpace::kGapSize;
constexpr int kExecutable = PROT_READ | PROT_EXEC;
static_assert(CodeSpace::kLargestPiece + kGranule < CodeSpace::kGapSize);

// It is never destroyed, since a space may outlive the statics.
Region* process_region = nullptr;
std::atomic<CodeSpace*> process_region_holder = nullptr;

bool reserve(Region& region) {
    constexpr size_t kSize = CodeSpace::kCodeSize + kDataOffset + CodeSpace::kDataSize;  // with room to align
    return region.reserve(kSize, kSize);
}

// An inaccessible granule comes first, so that the kernel never merges the code with a neighbour's mapping.
char* start_of_code(const Region& region) {
    return std::bit_cast<char*>(round_up(std::bit_cast<uintptr_t>(region.begin()) + kGranule, CodeSpace::kCodeSize));
}

}  // namespace

CodeSpace::~CodeSpace() {
    if (process_region_holder == this) take_back();
}

char* CodeSpace::set_aside() {
    if (process_region == nullptr) process_region = new Region;
    return process_region->begin() != nullptr || reserve(*process_region) ? start_of_code(*process_region) : nullptr;
}

void CodeSpace::take_back() {
    CodeSpace* const holder = process_region_holder;
    if (holder == nullptr) return;
    holder->clear();
    holder->region_ = nullptr;
    holder->begin_ = nullptr;
    process_region_holder = nullptr;
}

bool CodeSpace::claim() {
    if (region_ != nullptr) return true;
    CodeSpace* nobody = nullptr;
    if (process_region != nullptr && process_region->begin() != nullptr &&
        process_region_holder.compare_exchange_strong(nobody, this)) {
        region_ = process_region;
    } else if (reserve(own_region_)) {
        region_ = &own_region_;
    } else {
        return false;
    }
    begin_ = start_of_code(*region_);
    return true;
}

// A policy that forbids new code can arrive at any time, as when the program that embeds Fathom confines itself.
bool CodeSpace::may_make_executable() {
    char* const granule = begin_ + kRehearsalOffset;
    if (!region_->commit(granule, kGranule)) return false;
    const bool is_allowed = mprotect(granule, kGranule, kExecutable) == 0;
    region_->decommit(granule, kGranule);
    return is_allowed;
}

// Earlier code in a shared granule may be running, so whatever can fail comes before that granule is made writable. The
// last call then changes whole mappings, for which the kernel needs no memory and checks no limit.
bool CodeSpace::install(std::span<const uint8_t> piece) {
    if (region_ == nullptr || piece.size() > kLargestPiece || piece.size() > kRehearsalOffset - code_used_)
        return false;
    if (piece.empty()) return true;
    char* const first = begin_ + code_used_ / kGranule * kGranule;
    char* const fresh = begin_ + round_up(code_used_, kGranule);
    char* const end = begin_ + round_up(code_used_ + piece.size(), kGranule);
    const auto fresh_size = static_cast<size_t>(end - fresh);
    const bool is_shared = first != fresh;
    const auto give_up = [&] {
        region_->decommit(fresh, fresh_size);
        return false;
    };

    if (is_shared && !may_make_executable()) return false;
    if (!region_->commit(fresh, fresh_size)) return false;
    if (is_shared && mprotect(first, kGranule, PROT_READ | PROT_WRITE) != 0) return give_up();
    std::memcpy(next_code(), piece.data(), piece.size());
    if (mprotect(first, static_cast<size_t>(end - first), kExecutable) != 0) {
        // Only a policy that another thread has set since the rehearsal does this, and the caller could not return.
        if (is_shared) std::abort();
        return give_up();
    }
    __builtin___clear_cache(next_code(), next_code() + piece.size());
    code_used_ += round_up(piece.size(), kPieceAlignment);
    return true;
}

void* CodeSpace::allocate_data(size_t bytes) {
    if (region_ == nullptr || bytes > kDataSize - data_used_) return nullptr;
    char* const data = begin_ + kDataOffset;
    const size_t used = data_used_ + round_up(bytes, kDataAlignment);
    if (used > data_committed_) {
        const size_t committed = round_up(used, kGranule);
        if (!region_->commit(data + data_committed_, committed - data_committed_)) return nullptr;
        data_committed_ = committed;
    }
    return data + std::exchange(data_used_, used);
}

void CodeSpace::clear() {
    if (region_ == nullptr) return;
    region_->decommit(begin_, round_up(code_used_, kGranule));
    region_->decommit(begin_ + kDataOffset, data_committed_);
    code_used_ = data_used_ = data_committed_ = 0;
}

}  // namespace fathom
