// A least-significant-digit radix sort, for entries in no particular order.

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "base/scratch.h"
#include "runtime/sorting/sorting.h"

namespace fathom::sorting {

void radix_sort(Vm& vm, Entries entries, int bits) {
    constexpr int kWidestDigit = 11;
    if (bits == 0) return;
    const int widest = std::min(kWidestDigit, static_cast<int>(std::bit_width(entries.size())));
    const int passes = (bits + widest - 1) / widest;
    const int digit_bits = (bits + passes - 1) / passes;
    const uint64_t mask = (uint64_t{1} << digit_bits) - 1;

    ScratchVector<size_t> places(mask + 1, vm);
    Entries source = entries;
    Entries target = allocate_entries(vm, entries.size());
    for (int shift = 0; shift < bits; shift += digit_bits) {
        vm.poll(entries.size() / 2);
        std::fill(places.begin(), places.end(), 0);
        for (const Entry& entry : source) ++places[entry.rank >> shift & mask];
        std::exclusive_scan(places.begin(), places.end(), places.begin(), size_t{0});
        for (const Entry& entry : source) target[places[entry.rank >> shift & mask]++] = entry;
        std::swap(source, target);
    }
    if (source.data() != entries.data()) std::copy(source.begin(), source.end(), entries.begin());
}

}  // namespace fathom::sorting
