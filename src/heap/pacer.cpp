#include "heap/pacer.h"

#include <algorithm>

#include "base/sanitizers.h"

namespace fathom {
namespace {

// Small enough for the young cells to stay in the processor's own cache. The builds that check the barrier collect
// often.
#ifdef FATHOM_ASAN
constexpr size_t kLeastAllowance = size_t{32} << 10;
#else
constexpr size_t kLeastAllowance = size_t{1} << 20;
#endif
constexpr size_t kMostAllowanceForLarge = 4 * kLeastAllowance;
// So that tracing the built-in objects is a small share of a small heap's collections.
constexpr size_t kLeastGrowth = size_t{4} << 20;

}  // namespace

// One of a loop's large temporaries is alive at each collection, and then stays until a full one. So they put the next
// young collection off, though by a bounded amount.
void Pacer::count_run_allocation(size_t bytes) {
    constexpr size_t kLargestOrdinary = 8192;
    count_allocation(bytes);
    if (bytes > kLargestOrdinary && allowance_ < kMostAllowanceForLarge)
        allowance_ = std::min(allowance_ + bytes - bytes / 8, kMostAllowanceForLarge);
}

void Pacer::begin_burst(size_t most_bytes) {
    has_had_burst_ = true;
    allowance_before_burst_ = allowance_;
    allowance_ += most_bytes;
}

// What is made from the burst's cells takes some room too, while they are still alive.
void Pacer::end_burst() {
    if (has_had_burst_) allowance_ = std::max(allowance_before_burst_, allocated_ + allocated_ / 2);
}

// When most young cells survive, a young collection that would soon be followed by a full one is wasted. And once
// revisiting old cells has cost more than a full collection would, it is worth finding out which of them are dead.
Collection Pacer::next_collection() const {
    const auto expected = static_cast<size_t>(1.5 * survival_ * static_cast<double>(allocated_));
    return std::max(live_ + expected, revisited_ / patience_) >= full_from_ ? Collection::Full : Collection::Young;
}

void Pacer::count_collection(Collection collection, size_t live_bytes, size_t root_bytes) {
    const size_t survived = std::min(live_bytes - std::min(live_bytes, live_), allocated_);
    survival_ = static_cast<double>(survived) / static_cast<double>(allocated_ + 1);
    if (collection == Collection::Full) {
        constexpr size_t kMostPatience = 16;
        patience_ = live_bytes > live_ - live_ / 8 ? std::min(4 * patience_, kMostPatience) : 1;
        full_from_ = live_bytes + std::max(kLeastGrowth, live_bytes + root_bytes);
        revisited_ = 0;
    }
    live_ = live_bytes;
    allocated_ = 0;
    has_had_burst_ = false;

    // Even a young collection reads the roots, and a little about each block. That must be earned, or deep recursion
    // and large heaps would be quadratic.
    const size_t for_roots = std::max(root_bytes, std::min(8 * root_bytes, 2 * kLeastGrowth));
    const size_t for_survivors = std::min(8 * survived, full_from_ - std::min(full_from_, live_));
    allowance_ = std::max({kLeastAllowance, live_ / 16, for_roots, for_survivors});
}

void Pacer::restart() {
    live_ = allocated_ = 0;
    count_collection(Collection::Full, 0, 0);
}

size_t Pacer::useful_slack() const { return 2 * std::max({2 * kLeastGrowth, allowance_, live_}); }

}  // namespace fathom
