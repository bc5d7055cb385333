// A region is usually one inaccessible mapping. But `ulimit -v` counts such mappings too, and a few threads' stacks
// would use it up. Under that limit a region is a slot, in a part of the address space that so small a process never
// fills. One mapped granule at its start claims it, and the rest is mapped as it is needed.
#include "base/region.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <bit>

#include "base/limits.h"
#include "base/sanitizers.h"

namespace fathom {
namespace {

constexpr size_t kTebibyte = size_t{1} << 40;
constexpr size_t kLargestReservation = kTebibyte;
constexpr size_t kSmallSlot = size_t{2} << 30;
// Linux puts mappings of its own choice near 21, 43, 85 or 127 TiB, as the limit on the stack decides.
constexpr uintptr_t kRepeatableSlots = 48 * kTebibyte;
constexpr uintptr_t kLargeSlots = Region::kRandomBit;
constexpr uintptr_t kSmallSlots = 88 * kTebibyte;
constexpr size_t kRoomForLargeSlots = 16 * kTebibyte;
constexpr size_t kRoomForSmallSlots = 20 * kTebibyte;
constexpr size_t kMostAttempts = 64;
static_assert(kRepeatableSlots + kRoomForLargeSlots <= Region::kRandomBit);
static_assert(kSmallSlots + kRoomForSmallSlots <= 2 * Region::kRandomBit);

void* map(void* hint, size_t size, int protection) {
    return mmap(hint, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

// A hint, since old kernels and gVisor do not know MAP_FIXED_NOREPLACE.
bool map_exactly(void* address, size_t size, int protection) {
    void* mapped = map(address, size, protection);
    if (mapped != address && mapped != MAP_FAILED) munmap(mapped, size);
    return mapped == address;
}

char* at(uintptr_t address) { return std::bit_cast<char*>(address); }

}  // namespace

struct Region::Zone {
    uintptr_t begin;
    size_t size;
    size_t slot_size;

    char* slot(uint64_t number) const {
        constexpr uint64_t kScatter = 0x9E3779B97F4A7C15;
        return at(begin + (number * kScatter >> 32) % (size / slot_size) * slot_size);
    }
};

bool Region::reserve(size_t wanted, size_t least, Placement placement) {
    wanted = round_up(std::max(std::min(wanted, kLargestReservation), least), kGranule);
    const bool is_repeatable = placement == Placement::Repeatable;
    rlimit address_space{};
    if (getrlimit(RLIMIT_AS, &address_space) == 0 && address_space.rlim_cur < 4 * kTebibyte) {
        const size_t ration = address_space.rlim_cur;
        const Zone large{is_repeatable ? kRepeatableSlots : kLargeSlots, kRoomForLargeSlots,
                         std::clamp(std::bit_ceil(ration), kSmallSlot, kLargestReservation)};
        const Zone small{kSmallSlots, kRoomForSmallSlots, kSmallSlot};
        if (((is_repeatable || wanted >= kSmallSlot) && claim_slot(large, wanted, placement)) ||
            (least < kSmallSlot && claim_slot(small, wanted, placement))) {
            return true;
        }
        // The address space is too narrow to have slots, so this must leave room for other regions.
        wanted = std::max(std::min(wanted, ration / 3), least);
    } else if (is_repeatable) {
        for (size_t offset = 0; offset != kRoomForLargeSlots; offset += kLargestReservation) {
            if (map_whole(at(kRepeatableSlots + offset), wanted)) return true;
        }
    }
    for (size_t size = wanted; size >= least; size /= 2) {
        if (!map_whole(nullptr, round_up(size, kGranule))) continue;
        if (!is_repeatable && (std::bit_cast<uintptr_t>(begin_) & kRandomBit) == 0) move_among_random_addresses();
        return true;
    }
    return false;
}

// The kernel chooses low addresses under `ulimit -s unlimited`, and in its legacy layout.
void Region::move_among_random_addresses() {
    // In an address space that is too narrow, every region pays for all of them.
    constexpr size_t kFewAttempts = 16;
    const Zone zone{kLargeSlots, kRoomForLargeSlots, kGranule};
    char* const chosen = begin_;
    for (size_t attempt = 0; attempt < kFewAttempts; ++attempt) {
        if (!map_whole(zone.slot(std::bit_cast<uintptr_t>(this) + attempt), size_)) continue;
        munmap(chosen, size_);
        return;
    }
}

bool Region::map_whole(void* address, size_t size) {
    if (address == nullptr) {
        address = map(nullptr, size, PROT_NONE);
        if (address == MAP_FAILED) return false;
    } else if (!map_exactly(address, size, PROT_NONE)) {
        return false;
    }
    mapped_begin_ = begin_ = static_cast<char*>(address);
    size_ = size;
    mapped_end_ = end();
    return true;
}

bool Region::claim_slot(const Zone& zone, size_t wanted, Placement placement) {
    // This object's own address is as random as the kernel makes any.
    const uint64_t seed = placement == Placement::Random ? std::bit_cast<uintptr_t>(this) : 0;
    for (size_t attempt = 0; attempt < kMostAttempts; ++attempt) {
        char* const slot = zone.slot(seed + attempt);
        if (!map_exactly(slot, kGranule, PROT_NONE)) continue;
        is_in_slot_ = true;
        mapped_begin_ = slot;
        mapped_end_ = begin_ = slot + kGranule;
        size_ = std::min(wanted, zone.slot_size - kGranule);
        return true;
    }
    return false;
}

void Region::release() {
    if (begin_ != nullptr) munmap(mapped_begin_, static_cast<size_t>(mapped_end_ - mapped_begin_));
    begin_ = nullptr;
    size_ = 0;
    is_in_slot_ = false;
}

bool Region::commit_lazily(char* begin, size_t size) {
    if (size == 0) return true;
    if (!is_in_slot_) return mprotect(begin, size, PROT_READ | PROT_WRITE) == 0;
    if (!map_exactly(begin, size, PROT_READ | PROT_WRITE)) return false;
    mapped_end_ = std::max(mapped_end_, begin + size);
    return true;
}

bool Region::commit(char* begin, size_t size) {
    if (!commit_lazily(begin, size)) return false;
    unpoison(begin, size);  // an earlier mapping at this address may have left its marks
    return true;
}

void Region::decommit(char* begin, size_t size) {
    if (size == 0) return;
    if (is_in_slot_) {
        munmap(begin, size);
    } else {
        discard(begin, size);
        mprotect(begin, size, PROT_NONE);
    }
}

size_t Region::page_size() { return static_cast<size_t>(getpagesize()); }

void Region::discard(char* begin, size_t size) {
    const uintptr_t first = round_up(std::bit_cast<uintptr_t>(begin), page_size());
    const uintptr_t end = std::bit_cast<uintptr_t>(begin + size) / page_size() * page_size();
    if (first < end) madvise(at(first), end - first, MADV_DONTNEED);
}

void Region::prefer_huge_pages(char* begin, size_t size) { madvise(begin, size, MADV_HUGEPAGE); }

void Region::avoid_huge_pages(char* begin, size_t size) { madvise(begin, size, MADV_NOHUGEPAGE); }

}  // namespace fathom
