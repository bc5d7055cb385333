// list.sort(): computes the keys, picks an algorithm, and puts the items in the order found.

#include <algorithm>

#include "runtime/containers/list.h"
#include "runtime/protocols/protocols.h"
#include "runtime/sorting/ordering.h"
#include "runtime/sorting/sorting.h"
#include "runtime/text/units.h"

namespace fathom {
namespace {

using sorting::Columns;
using sorting::Entries;
using sorting::Entry;

constexpr size_t kLongestOnStack = 64;

// Merging wins on short input, on long runs, and where ranks are wide for so few entries.
bool suits_radix_sort(Entries entries, int bits) {
    if (entries.size() < std::max<size_t>(64, static_cast<size_t>(bits) * 4)) return false;
    size_t rises = 0;
    size_t falls = 0;
    for (size_t index = 1; index < entries.size(); ++index) {
        rises += entries[index - 1].rank < entries[index].rank ? 1 : 0;
        falls += entries[index - 1].rank > entries[index].rank ? 1 : 0;
    }
    return std::min(rises, falls) > entries.size() / 32;
}

Status sort_entries(Vm& vm, Entries entries, Values keys, const sorting::Ranking& ranking) {
    if (!ranking.is_total || !suits_radix_sort(entries, ranking.bits)) {
        return sorting::merge_sort(vm, entries, ranking.is_exact ? Values() : keys);
    }
    sorting::radix_sort(vm, entries, ranking.bits);
    if (ranking.is_exact) return {};
    for (size_t begin = 0, end = 0; begin < entries.size(); begin = end) {
        while (end < entries.size() && entries[end].rank == entries[begin].rank) ++end;
        if (end - begin > 1) TRY(sorting::merge_sort(vm, entries.subspan(begin, end - begin), keys));
    }
    return {};
}

Result<Slot*> compute_keys(Vm& vm, Slot* items, size_t count, Value key) {
    if (key.is_absent_or_none()) return items;
    SlotArray& keys = *SlotArray::create(vm, count);
    for (size_t index = 0; index < count; ++index) {
        vm.poll();
        keys[index] = TRY(call(vm, key, items[index]));
    }
    return keys.slots();
}

// Whether both are ASCII strings whose first eight characters show them to be in order.
bool are_ascending_words(Value left, Value right) {
    if (!left.is_exactly<Str>() || !right.is_exactly<Str>()) return false;
    const Str& first = left.as<Str>();
    const Str& second = right.as<Str>();
    if (!first.is_ascii || !second.is_ascii || first.empty() || second.empty()) return false;
    const auto start_of = [](const Str& text) {
        return __builtin_bswap64(load_short(text.units<uint8_t>(), std::min(text.size(), sizeof(uint64_t))));
    };
    // Of equal starts, the shorter is a prefix of the other.
    return start_of(first) < start_of(second) + (first.size() <= std::min(second.size(), sizeof(uint64_t)) ? 1 : 0);
}

// Most input that is not in order shows it at once.
bool is_plainly_ascending(Vm& vm, Values keys) {
    for (size_t index = 1; index < keys.size(); ++index) {
        if (index % 64 == 0) vm.poll(32);
        const Value left = keys[index - 1];
        const Value right = keys[index];
        if (are_small_ints(left, right)) {
            if (is_smaller_int(right, left)) return false;
        } else if (!are_ascending_words(left, right) && plain_order(vm, left, right) > Order::Equal) {
            return false;
        }
    }
    return true;
}

// For the letters of a word, as in `sorted(word)`. Each goes after as many as are smaller, which takes no branch to
// count. False for anything else.
bool sort_letters(Vm& vm, Slot* items, size_t count) {
    constexpr size_t kMostLetters = 32;
    if (count > kMostLetters) return false;
    int16_t ranks[kMostLetters];
    Value letters[kMostLetters];
    std::ranges::fill(ranks, INT16_MAX);
    for (size_t index = 0; index < count; ++index) {
        const Value letter = letters[index] = items[index];
        if (!letter.is_exactly<Str>() || letter.as<Str>().byte_size() != 1) return false;
        ranks[index] = static_cast<int16_t>(*letter.as<Str>().units<uint8_t>() * kMostLetters + index);
    }
    vm.poll(count);
    int16_t places[kMostLetters] = {};
    for (size_t index = 0; index < count; ++index) {
        for (size_t other = 0; other < kMostLetters; ++other)
            places[other] = static_cast<int16_t>(places[other] + (ranks[index] < ranks[other] ? 1 : 0));
    }
    for (size_t index = 0; index < count; ++index) items[places[index]] = letters[index];
    return true;
}

// The keys stay as they are, unless they are the items or `moves_keys` is set.
Status sort_by_entries(Vm& vm, Columns columns, size_t count, bool reverse, bool moves_keys) {
    const Values keys(static_cast<const Value*>(columns.keys), count);
    Entry on_stack[kLongestOnStack];
    const Entries entries = count <= kLongestOnStack ? Entries(on_stack, count) : sorting::allocate_entries(vm, count);
    const sorting::Ranking ranking = sorting::rank_keys(vm, keys, entries);

    // Reversing before and after keeps equal items in their order.
    if (reverse) std::reverse(entries.begin(), entries.end());
    const Status status = sort_entries(vm, entries, keys, ranking);
    if (reverse) std::reverse(entries.begin(), entries.end());

    // The ranks hold the values for a moment, in which nothing can collect.
    const auto arrange = [&](Slot* column) {
        for (Entry& entry : entries) entry.rank = column[entry.position].word();
        for (size_t index = 0; index < count; ++index) column[index] = Value::from_word(entries[index].rank);
    };
    arrange(columns.items);
    if (moves_keys && columns.keys != columns.items) arrange(columns.keys);
    return status;
}

// Entries take up to four times the room of the items. Where that is lacking, the list is sorted a part at a time.
Status sort_in_parts(Vm& vm, Columns columns, size_t count, bool reverse) {
    constexpr size_t kPartCount = 16;
    const size_t length = count / kPartCount + 1;
    if (reverse) {
        std::reverse(columns.items, columns.items + count);
        if (columns.keys != columns.items) std::reverse(columns.keys, columns.keys + count);
    }
    for (size_t begin = 0; begin < count; begin += length) {
        TRY(sort_by_entries(vm, {columns.items + begin, columns.keys + begin}, std::min(length, count - begin), false,
                            true));
    }
    for (size_t width = length; width < count; width *= 2) {
        for (size_t begin = 0; begin + width < count; begin += 2 * width) {
            TRY(sorting::merge_in_place(vm, columns, begin, begin + width, std::min(begin + 2 * width, count)));
        }
    }
    if (reverse) std::reverse(columns.items, columns.items + count);
    return {};
}

bool has_room_for_entries(Vm& vm, size_t count) {
    constexpr size_t kNegligible = size_t{1} << 20;
    const size_t bytes = 2 * count * sizeof(Entry);
    const size_t margin = vm.limits().memory / 32;
    if (bytes < kNegligible || vm.has_room_for(bytes + margin)) return true;
    vm.collect();
    return vm.has_room_for(bytes + margin);
}

Status sort_items(Vm& vm, Slot* items, size_t count, Value key, bool reverse) {
    const Columns columns{items, TRY(compute_keys(vm, items, count, key))};
    if (count >= 2 && columns.keys == items && !reverse && items[0].is<Str>() && sort_letters(vm, items, count))
        return {};
    if (count < 2 || (!reverse && is_plainly_ascending(vm, {static_cast<const Value*>(columns.keys), count})))
        return {};
    return has_room_for_entries(vm, count) ? sort_by_entries(vm, columns, count, reverse, false)
                                           : sort_in_parts(vm, columns, count, reverse);
}

}  // namespace

Status sort_list(Vm& vm, List& list, Value key, bool reverse) {
    // The program sees an empty list meanwhile, so nothing that it does can reach the items.
    SlotArray* const storage = list.storage;
    Slot* const items = list.items;
    const size_t count = list.length;
    const auto put_back = [&] {
        list.storage = storage;
        list.items = items;
        list.length = count;
    };
    const Budget::Repair repair(vm, put_back);
    list.clear();
    const Status status = sort_items(vm, items, count, key, reverse);
    const bool was_modified = list.storage != nullptr;
    put_back();
    TRY(status);
    if (was_modified) return vm.raise(ValueError, "list modified during sort");
    return {};
}

}  // namespace fathom
