// What lists, tuples and deques do alike: searching, comparing, subscripts and repetition.
//
// A Sequence has size() and operator[]. Any comparison may resize it, so both are read afresh on every turn.
// One that forbids changes during a search also has `Status check_unchanged(Vm&)`.
#pragma once

#include <algorithm>
#include <string_view>

#include "runtime/binding/binding.h"
#include "runtime/containers/slice.h"
#include "runtime/sorting/ordering.h"
#include "runtime/text/str.h"
#include "runtime/text/units.h"

namespace fathom {

inline constexpr size_t kNotFound = SIZE_MAX;
// How many items a quick loop passes between polls.
inline constexpr size_t kStride = 256;

template <class Sequence>
Status check_unchanged(Vm& vm, const Sequence& sequence) {
    if constexpr (requires { sequence.check_unchanged(vm); }) return sequence.check_unchanged(vm);
    return {};
}

// By its length or its first byte.
inline bool is_plainly_another_str(Value item, const Str& text) {
    if (!item.is_exactly<Str>()) return false;
    const Str& other = item.as<Str>();
    return other.size() != text.size() || (!text.empty() && *other.units<uint8_t>() != *text.units<uint8_t>());
}

// Passes whole groups of small ints other than `needle`, from `index` on.
inline size_t skip_other_ints(Values items, size_t index, Value needle) {
    constexpr size_t kGroup = 8;
    using Pair = uint64_t __attribute__((vector_size(16)));
    using Halves = uint32_t __attribute__((vector_size(16)));
    // The low halves have the tags, and nearly always tell ints apart.
    const auto low_half = static_cast<uint32_t>(needle.word());
    for (; index + kGroup <= items.size(); index += kGroup) {
        Halves passed = ~Halves{};
#pragma GCC unroll 4
        for (size_t offset = 0; offset < kGroup; offset += 2) {
            const auto halves = load_unaligned<Halves>(&items[index + offset]);
            passed &= halves & ~reinterpret_cast<Halves>(halves == low_half);
        }
        if (const auto pair = reinterpret_cast<Pair>(passed); (pair[0] & pair[1] & 1) == 0) break;
    }
    return index;
}

// The first position in [begin, end) whose item equals `needle`, or kNotFound.
template <class Sequence>
Result<size_t> find_item(Vm& vm, const Sequence& sequence, Value needle, size_t begin = 0, size_t end = SIZE_MAX) {
    for (size_t index = begin; index < std::min(end, sequence.size()); ++index) {
        const size_t first = index;
        const size_t last = std::min({end, sequence.size(), index + kStride}) - 1;
        if (needle.is_small_int()) {
            if constexpr (requires { sequence.values(); })
                index = skip_other_ints(sequence.values().first(last), index, needle);
            while (index < last && sequence[index].is_small_int() && sequence[index] != needle) ++index;
        } else if (needle.is_immediate_float() && needle.as_immediate_float() != 0) {
            while (index < last && sequence[index].is_immediate_float() && sequence[index] != needle) ++index;
        } else if (needle.is_exactly<Str>()) {
            while (index < last && is_plainly_another_str(sequence[index], needle.as<Str>())) ++index;
        }
        vm.poll((index - first) / 4);
        vm.poll();
        const bool matches = TRY(items_match(vm, sequence[index], needle));
        TRY(check_unchanged(vm, sequence));
        if (matches) return index;
    }
    return kNotFound;
}

template <class Sequence>
Result<bool> contains_item(Vm& vm, const Sequence& sequence, Value needle) {
    return TRY(find_item(vm, sequence, needle)) != kNotFound;
}

template <class Sequence>
Result<size_t> count_item(Vm& vm, const Sequence& sequence, Value needle) {
    size_t count = 0;
    for (size_t index = 0; (index = TRY(find_item(vm, sequence, needle, index))) != kNotFound; ++index) ++count;
    return count;
}

// A `start` or `stop` argument of index().
Result<int64_t> search_bound(Vm& vm, Value bound, int64_t if_absent);

// The position that index(needle, start, stop) finds, or kNotFound.
template <class Sequence>
Result<size_t> find_item_between(Vm& vm, const Sequence& sequence, Value needle, Value start, Value stop) {
    const int64_t begin = TRY(search_bound(vm, start, 0));
    const int64_t end = TRY(search_bound(vm, stop, INT64_MAX));
    return find_item(vm, sequence, needle, clamp_index(begin, sequence.size()),
                     end < 0 ? clamp_index(end, sequence.size()) : static_cast<size_t>(end));
}

// The same searches for what can only be iterated. This one counts the items that it skips.
Result<size_t> find_in_iterator(Vm& vm, Value iterator, Value needle);
Result<size_t> count_in_iterator(Vm& vm, Value iterator, Value needle);
// Raises ValueError in place of kNotFound.
Result<size_t> index_in_iterator(Vm& vm, Value iterator, Value needle);

// The first items that differ decide, and the lengths if none do.
template <class Sequence>
Result<Value> compare_sequences(Vm& vm, Comparison comparison, const Sequence& left, const Sequence& right) {
    const auto in_both = [&](size_t index) { return index < left.size() && index < right.size(); };
    size_t index = 0;
    for (; in_both(index); ++index) {
        // Identical items need no call, so nothing can change meanwhile.
        const size_t first = index;
        const size_t last = std::min({left.size(), right.size(), index + kStride}) - 1;
        while (index < last && left[index] == right[index]) ++index;
        vm.poll(1 + (index - first) / 4);
        if (left[index] == right[index]) continue;
        const Order order = plain_order(vm, left[index], right[index]);
        if (order == Order::Equal) continue;
        if (order != Order::Unknown) return Value::boolean(holds(comparison, order, Order::Equal));
        if (!TRY(comparison_holds(vm, Comparison::Equal, left[index], right[index]))) break;
        TRY(check_unchanged(vm, left));
        TRY(check_unchanged(vm, right));
    }
    if (!in_both(index)) return Value::boolean(holds(comparison, left.size(), right.size()));
    if (is_equality(comparison)) return Value::boolean(comparison == Comparison::NotEqual);
    return compare(vm, comparison, left[index], right[index]);
}

// A subscript that is not a slice. `noun` names the sequence in the error.
Result<int64_t> subscript_index(Vm& vm, Value key, std::string_view noun);
// What a slice selects of as many items as `length` says afterwards: unpacking the slice may resize the sequence.
[[gnu::always_inline]] inline Status select_items(Vm& vm, const Slice& slice, const size_t& length,
                                                  Selection& selection) {
    if (slice.start.is_none() && slice.stop.is_none() && slice.step == Value::small_int(-1)) {
        selection = {static_cast<int64_t>(length) - 1, -1, length};
        return {};
    }
    // Not TRY, whose copy of the bounds would wait for their stores.
    const Result<SliceBounds> bounds = slice.unpack(vm);
    if (bounds.raised()) return Raised{};
    selection = bounds.value().select(length);
    return {};
}
void copy_selection(Vm& vm, Slot* target, Values source, const Selection& selection);

// The other operand of `*`, with negative counts as zero.
Result<size_t> repeat_count(Vm& vm, Value count);
// The length of so many copies. It raises MemoryError if they could never fit, and polls for making them.
Result<size_t> repeated_length(Vm& vm, size_t length, size_t count);
// Fills the `total` slots with copies of the first `period` of them.
void repeat_slots(Slot* slots, size_t period, size_t total);

// `__len__`
template <class Container>
size_t size_of(Vm& /*vm*/, Container& self) {
    return self.size();
}

}  // namespace fathom
