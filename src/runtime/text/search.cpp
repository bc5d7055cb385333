// A search begins with a plain scan, which tests the needle's two ends at many places at once and needs no
// preparation. If near misses come to cost more than the ground covered, it goes on with the two-way algorithm of
// Crochemore and Perrin, which takes linear time and no memory.
#include "runtime/text/search.h"

#include <algorithm>
#include <bit>

#include "runtime/text/lanes.h"

namespace fathom {
namespace {

constexpr size_t kNotFound = Searcher::kNotFound;

// Units read from either end, so that the same code finds the first occurrence and the last.
template <class Unit>
struct Directed {
    Directed(std::span<const Unit> units, bool is_backward)
        : origin(is_backward ? &units.back() : units.data()), size(units.size()), step(is_backward ? -1 : 1) {}
    Unit operator[](size_t index) const { return origin[static_cast<ptrdiff_t>(index) * step]; }

    const Unit* origin;
    size_t size;
    ptrdiff_t step;
};

struct Suffix {
    size_t start;
    size_t period;
};

// The needle's greatest suffix in dictionary order, or in the opposite order.
template <class Unit>
Suffix greatest_suffix(Directed<Unit> needle, bool is_opposite) {
    Suffix best{0, 1};
    for (size_t rival = 1, matched = 0; rival + matched < needle.size;) {
        const Unit ours = needle[best.start + matched];
        const Unit theirs = needle[rival + matched];
        if (ours == theirs && ++matched < best.period) continue;
        if (ours == theirs) {
            rival += best.period;
        } else if ((theirs < ours) != is_opposite) {
            rival += matched + 1;
            best.period = rival - best.start;
        } else {
            best = {rival++, 1};
        }
        matched = 0;
    }
    return best;
}

template <class Unit>
[[gnu::noinline]] size_t search_two_way(Vm& vm, Directed<Unit> haystack, Directed<Unit> needle, size_t position) {
    vm.poll(needle.size);
    const Suffix ascending = greatest_suffix(needle, false);
    const Suffix descending = greatest_suffix(needle, true);
    const auto [cut, period] = ascending.start > descending.start ? ascending : descending;
    bool is_periodic = true;
    for (size_t index = 0; index < cut && is_periodic; ++index) is_periodic = needle[index] == needle[index + period];
    const size_t shift = is_periodic ? period : std::max(cut, needle.size - cut) + 1;

    // `known` units at the start of the window have matched already.
    for (size_t known = 0; position + needle.size <= haystack.size;) {
        vm.poll();
        size_t right = std::max(cut, known);
        while (right < needle.size && needle[right] == haystack[position + right]) ++right;
        if (right < needle.size) {
            position += right - cut + 1;
            known = 0;
            continue;
        }
        size_t left = cut;
        while (left > known && needle[left - 1] == haystack[position + left - 1]) --left;
        if (left <= known) return position;
        position += shift;
        known = is_periodic ? needle.size - period : 0;
    }
    return kNotFound;
}

// Compares the needle where its ends have matched, and keeps account of the work.
template <class Unit>
class Verifier {
public:
    explicit Verifier(std::span<const Unit> needle) : needle_(needle) {}

    bool matches(const Unit* window) {
        size_t index = 1;
        while (index + 1 < needle_.size() && window[index] == needle_[index]) ++index;
        work_ += index;
        return index + 1 >= needle_.size();
    }
    bool is_too_costly(size_t covered) const { return work_ > 2 * (covered + needle_.size()) + 64; }

private:
    std::span<const Unit> needle_;
    size_t work_ = 0;
};

// The places from `place` on, one for each lane, at which both ends of the needle match.
template <class Unit>
[[gnu::always_inline]] inline lanes::Halves matching_ends(const Unit* place, std::span<const Unit> needle) {
    return lanes::halves((lanes::load(place) == needle.front()) &
                         (lanes::load(place + needle.size() - 1) == needle.back()));
}

// How many units at one end lack the low byte of `unit`. The C library's search for a byte is the machine's fastest.
template <bool IsBackward, class Unit>
size_t units_without_low_byte(std::span<const Unit> haystack, Unit unit) {
    const auto* bytes = reinterpret_cast<const uint8_t*>(haystack.data());
    const auto* found =
        static_cast<const uint8_t*>(IsBackward ? memrchr(bytes, unit & 0xFF, haystack.size_bytes())
                                               : std::memchr(bytes, unit & 0xFF, haystack.size_bytes()));
    if (found == nullptr) return haystack.size();
    const size_t position = static_cast<size_t>(found - bytes) / sizeof(Unit);
    return IsBackward ? haystack.size() - 1 - position : position;
}

template <bool IsBackward, class Unit>
size_t search(Vm& vm, std::span<const Unit> haystack, std::span<const Unit> needle) {
    constexpr size_t kCount = lanes::kBytes / sizeof(Unit);
    const size_t places = haystack.size() - needle.size() + 1;
    const auto place_after = [places](size_t covered) { return IsBackward ? places - 1 - covered : covered; };
    Verifier<Unit> verifier(needle);
    size_t covered = 0;
    if (needle.size() == 1 && places > 4 * kCount) covered = units_without_low_byte<IsBackward>(haystack, needle[0]);
    for (; covered < places; ++covered) {
        for (; covered + kCount <= places; covered += kCount) {
            const lanes::Halves hits =
                matching_ends(&haystack[IsBackward ? places - kCount - covered : covered], needle);
            if (!hits.any()) [[likely]] {
                continue;
            }
            covered += (IsBackward ? lanes::kBytes - 1 - hits.last() : hits.first()) / sizeof(Unit);
            break;
        }
        if (covered == places) break;
        const Unit* window = &haystack[place_after(covered)];
        if (window[0] != needle.front() || window[needle.size() - 1] != needle.back()) continue;
        if (verifier.matches(window)) return place_after(covered);
        if (verifier.is_too_costly(covered)) {
            covered = search_two_way<Unit>(vm, {haystack, IsBackward}, {needle, IsBackward}, covered);
            return covered == kNotFound ? kNotFound : place_after(covered);
        }
    }
    return kNotFound;
}

}  // namespace

void Searcher::widen_needle() {
    const size_t bytes = needle_.size * haystack_.width;
    uint8_t* widened = bytes <= sizeof short_needle_ ? short_needle_ : ByteBuffer::create(vm_, bytes)->data();
    vm_.poll_bytes(bytes);
    UnitWriter(widened, haystack_.width).copy(needle_);
    needle_ = Units(widened, needle_.size, haystack_.width);
}

size_t Searcher::first(size_t begin, size_t end) const {
    if (!could_occur(begin, end)) return kNotFound;
    if (needle_.empty()) return begin;
    const Units window = haystack_.part(begin, end);
    size_t offset = kNotFound;
    if (needle_.byte_size() == 1) {
        const auto* found = static_cast<const uint8_t*>(std::memchr(window.data, needle_.data[0], window.size));
        if (found != nullptr) offset = static_cast<size_t>(found - window.data);
    } else {
        offset = window.visit([this]<class Unit>(std::span<const Unit> units) {
            return search<false>(vm_, units, needle_.typed<Unit>());
        });
    }
    vm_.poll(1 + (std::min(offset, window.size) + needle_.size) / 16);
    return offset == kNotFound ? kNotFound : begin + offset;
}

size_t Searcher::last(size_t begin, size_t end) const {
    if (!could_occur(begin, end)) return kNotFound;
    if (needle_.empty()) return end;
    const size_t offset = haystack_.part(begin, end).visit([this]<class Unit>(std::span<const Unit> units) {
        return search<true>(vm_, units, needle_.typed<Unit>());
    });
    vm_.poll(1 + (end - begin - (offset == kNotFound ? 0 : offset)) / 16);
    return offset == kNotFound ? kNotFound : begin + offset;
}

size_t Searcher::count(size_t begin, size_t end, size_t limit) const {
    if (!could_occur(begin, end)) return 0;
    if (needle_.empty()) return std::min(limit, end - begin + 1);
    if (needle_.size == 1 && limit >= end - begin) {
        vm_.poll((end - begin) / 16);
        return haystack_.part(begin, end).visit([this]<class Unit>(std::span<const Unit> units) {
            return lanes::count(units, [wanted = needle_.typed<Unit>()[0]](auto some) { return some == wanted; });
        });
    }
    size_t total = 0;
    for (; total < limit && (begin = first(begin, end)) != kNotFound; begin += needle_.size) ++total;
    return total;
}

int64_t find_substring(Vm& vm, const Str& text, const Str& needle, size_t begin, size_t end) {
    return static_cast<int64_t>(Searcher(vm, text, needle).first(begin, end));
}

}  // namespace fathom
