// A radix sort, for entries in no particular order. It goes by the leading bits of the ranks, which tell most entries
// apart, and then by the next ones where they do not.

#include <algorithm>
#include <bit>
#include <numeric>

#include "base/scratch.h"
#include "runtime/sorting/sorting.h"

namespace fathom::sorting {
namespace {

constexpr int kWidestDigit = 11;
constexpr size_t kLongestInserted = 24;
// The steps are counted in advance, so a long sort must look at the clock itself.
constexpr size_t kShortestSlow = size_t{1} << 16;

int widest_digit_for(size_t count) { return std::min(kWidestDigit, static_cast<int>(std::bit_width(count))); }

void sort_by_insertion(Entries entries) {
    for (size_t index = 1; index < entries.size(); ++index) {
        const Entry entry = entries[index];
        size_t place = index;
        for (; place != 0 && entries[place - 1].rank > entry.rank; --place) entries[place] = entries[place - 1];
        entries[place] = entry;
    }
}

// By the two digits above the lowest `shift` bits. `places` has room for the counts of both.
void sort_by_two_digits(Entries entries, Entry* spare, size_t* places, int shift, int digit_bits) {
    const size_t radix = size_t{1} << digit_bits;
    const auto low_digit = [=](const Entry& entry) { return entry.rank >> shift & (radix - 1); };
    const auto high_digit = [=](const Entry& entry) { return entry.rank >> (shift + digit_bits) & (radix - 1); };
    size_t* const high_places = places + radix;
    std::fill_n(places, 2 * radix, 0);
    for (const Entry& entry : entries) {
        ++places[low_digit(entry)];
        ++high_places[high_digit(entry)];
    }
    std::exclusive_scan(places, places + radix, places, size_t{0});
    std::exclusive_scan(high_places, high_places + radix, high_places, size_t{0});
    for (const Entry& entry : entries) spare[places[low_digit(entry)]++] = entry;
    for (const Entry& entry : Entries(spare, entries.size())) entries[high_places[high_digit(entry)]++] = entry;
}

// The ranks differ only in their lowest `bits`.
void sort_by_bits(Vm& vm, Entries entries, Entry* spare, size_t* places, int bits) {
    vm.guard_stack();
    const int digit_bits = std::min(widest_digit_for(entries.size()), (bits + 1) / 2);
    const int rest = std::max(bits - 2 * digit_bits, 0);
    sort_by_two_digits(entries, spare, places, rest, digit_bits);
    if (entries.size() >= kShortestSlow) vm.check_time();
    for (size_t begin = 0, end = 0; rest != 0 && begin < entries.size(); begin = end) {
        while (++end < entries.size() && (entries[end].rank ^ entries[begin].rank) >> rest == 0) continue;
        const Entries ties = entries.subspan(begin, end - begin);
        ties.size() <= kLongestInserted ? sort_by_insertion(ties) : sort_by_bits(vm, ties, spare, places, rest);
    }
}

}  // namespace

void radix_sort(Vm& vm, Entries entries, int bits) {
    if (bits == 0) return;
    const int widest = widest_digit_for(entries.size());
    ScratchVector<size_t> places(size_t{2} << widest, vm);
    const Entries spare = allocate_entries(vm, entries.size());
    vm.poll(entries.size() / 2 * static_cast<size_t>((bits + widest - 1) / widest));
    sort_by_bits(vm, entries, spare.data(), places.data(), bits);
}

}  // namespace fathom::sorting
