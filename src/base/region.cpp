#include "base/region.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>

#include "base/limits.h"
#include "base/sanitizers.h"

namespace fathom {

bool Region::reserve(size_t wanted, size_t least) {
    constexpr size_t kLargestReservation = size_t{1} << 40;
    wanted = std::min(wanted, kLargestReservation);
    // Under `ulimit -v` the first reservation must leave room for the others.
    rlimit address_space{};
    if (getrlimit(RLIMIT_AS, &address_space) == 0) wanted = std::min<size_t>(wanted, address_space.rlim_cur / 3);
    for (size_t size = std::max(wanted, least); size >= least; size /= 2) {
        const size_t rounded = round_up(size, kGranule);
        void* mapped = mmap(nullptr, rounded, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (mapped == MAP_FAILED) continue;
        begin_ = static_cast<char*>(mapped);
        size_ = rounded;
        return true;
    }
    return false;
}

void Region::release() {
    if (begin_ != nullptr) munmap(begin_, size_);
    begin_ = nullptr;
    size_ = 0;
}

bool Region::commit_lazily(char* begin, size_t size) { return mprotect(begin, size, PROT_READ | PROT_WRITE) == 0; }

bool Region::commit(char* begin, size_t size) {
    if (!commit_lazily(begin, size)) return false;
    unpoison(begin, size);  // an earlier mapping at this address may have left its marks
    return true;
}

void Region::discard(char* begin, size_t size) { madvise(begin, size, MADV_DONTNEED); }

void Region::prefer_huge_pages(char* begin, size_t size) { madvise(begin, size, MADV_HUGEPAGE); }

void Region::avoid_huge_pages(char* begin, size_t size) { madvise(begin, size, MADV_NOHUGEPAGE); }

}  // namespace fathom
