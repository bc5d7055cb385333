// A list's storage: growing, shrinking and moving the window of items.

#include "runtime/containers/list.h"

#include <algorithm>
#include <bit>

#include "runtime/containers/dict.h"
#include "runtime/containers/iterators.h"
#include "runtime/containers/set.h"
#include "runtime/containers/slice.h"
#include "runtime/protocols/iteration.h"
#include "runtime/types/type.h"

namespace fathom {
namespace {

constexpr size_t kLeastCapacity = 4;
constexpr size_t kLongestDoubling = 4096;
constexpr size_t kLongestWithoutThrift = 8;
constexpr size_t kLongestSpelled = 4096;
// A longer list gets room at its front when an item is inserted near there.
constexpr size_t kShortestDoubleEnded = 64;

size_t spare_before(const List& list) {
    return list.storage == nullptr ? 0 : static_cast<size_t>(list.items - list.storage->slots());
}

size_t spare_after(const List& list) {
    return list.storage == nullptr ? 0 : list.storage->size - spare_before(list) - list.length;
}

void empty_slots(Slot* slots, size_t count) { std::fill_n(slots, count, Slot()); }

Status append_range(Vm& vm, List& list, const Range& range) {
    const auto count = static_cast<size_t>(range.length.as_small_int());
    TRY(vm.check_size(saturating_multiply(count, sizeof(Value))));
    vm.poll(count / 4);
    list.reserve(vm, list.length + count);
    Slot* target = list.items + list.length;
    const int64_t step = range.step.as_small_int();
    int64_t number = range.start.as_small_int();
    for (size_t index = 0; index < count; ++index, number += step) target[index] = Value::small_int(number);
    list.length += count;
    return {};
}

void append_part(Vm& vm, List& list, const Dict& dict, Slot DictEntry::*part) {
    vm.poll(dict.size() / 4);
    list.reserve(vm, list.length + dict.size());
    Slot* target = list.items + list.length;
    for (size_t position = 0; const DictEntry* entry = dict.next(position);) *target++ = entry->*part;
    list.length += dict.size();
}

void append_keys(Vm& vm, List& list, const Set& set) {
    vm.poll(set.capacity() / 4);
    list.reserve(vm, list.length + set.size());
    // Every entry is stored, since a branch on whether it is in use would be unpredictable.
    Slot* target = list.items + list.length;
    const SetEntry* entry = set.size() != 0 ? set.table->data<SetEntry>() : nullptr;
    for (const Slot* end = target + set.size(); target != end; ++entry) {
        *target = entry->key;
        target += entry->key ? 1 : 0;
    }
    list.length += set.size();
}

// False unless the iterable is a container that can be read directly.
bool append_without_iterator(Vm& vm, List& list, Value iterable) {
    if (iterable.is_exactly<List>()) {
        list.append_all(vm, iterable.as<List>().values());
    } else if (iterable.is_exactly<Tuple>()) {
        list.append_all(vm, iterable.as<Tuple>().values());
    } else if (iterable.is_exactly<Dict>()) {
        append_part(vm, list, iterable.as<Dict>(), &DictEntry::key);
    } else if (const ClassSpec* spec = vm.shape_of(iterable).native;
               spec == &kDictKeysClass || spec == &kDictValuesClass) {
        append_part(vm, list, *iterable.as<DictView>().dict,
                    spec == &kDictKeysClass ? &DictEntry::key : &DictEntry::value);
    } else if (iterable.is<Set>() && vm.type_of(iterable).is_native) {
        append_keys(vm, list, iterable.as<Set>());
    } else {
        return false;
    }
    return true;
}

Status append_items(Vm& vm, List& list, Iteration source) {
    TRY(source.next_refused(vm, [&](Value item) {
        list.append(vm, item);
        return true;
    }));
    list.trim(vm);
    return {};
}

// It counts the steps that List::extend() would.
List* spell(Vm& vm, const Str& text) {
    vm.poll_bytes(text.size() * sizeof(Value));
    vm.poll(text.size());
    List* characters = text.empty() ? List::create(vm) : List::with_room(vm, text.size());
    for (size_t index = 0; index < text.size(); ++index) characters->items[index] = item_at(vm, text, index);
    characters->length = text.size();
    return characters;
}

// A map gives no hint, but one over a list will most likely go to its end. Zero for anything else.
size_t count_left_in_map(Vm& vm, Value iterable) {
    if (!is_exact_map(vm, iterable)) return 0;
    const Value source = iterable.as<Map>().only_iterator;
    return source && is_list_walk(vm, source) ? source.as<SequenceWalk<List>>().count_left() : 0;
}

Status reserve_for(Vm& vm, List& list, Value iterable) {
    if (iterable.is_object() && iterable.as_object()->kind() == Kind::Generator) return {};
    const size_t expected = TRY(length_hint(vm, iterable, 0));
    // A hint that no list could meet must be wrong.
    if (expected > INT64_MAX - list.length) return {};
    TRY(vm.check_size(saturating_multiply(expected, sizeof(Value))));
    vm.poll_bytes(expected * sizeof(Value));  // the room is zeroed even if no item comes
    list.reserve(vm, list.length + expected);
    return {};
}

}  // namespace

List* List::allocate(Vm& vm, size_t length) {
    if (length == 0) return create(vm);
    List* list = with_room(vm, length);
    list->length = length;
    return list;
}

List* List::create(Vm& vm, Values items) {
    vm.poll_bytes(items.size_bytes());
    List* list = allocate(vm, items.size());
    copy_slots(list->items, items.data(), items.size());
    return list;
}

void List::relocate(Vm& vm, size_t room_before, size_t room_after) {
    SlotArray* fresh = create_storage(vm, saturating_add(room_before + length, room_after));
    copy_slots(fresh->slots() + room_before, items, length);
    storage = fresh;
    items = fresh->slots() + room_before;
}

void List::reserve(Vm& vm, size_t total) {
    if (total <= length + spare_after(*this)) return;
    if (storage == nullptr && total <= kLeastCapacity) return relocate(vm, 0, kLeastCapacity);
    const size_t before = spare_before(*this);
    const size_t wanted =
        std::max(total, length + (length < kLongestDoubling ? std::max(length, kLeastCapacity) : length / 2));
    const size_t capacity = wanted <= kLongestWithoutThrift ? wanted : SlotArray::size_for_growth(vm, total, wanted);
    if (before >= total || (before != 0 && storage->size >= capacity)) {
        // A queue has walked to the end of its storage.
        copy_slots(storage->slots(), items, length);
        const size_t vacated = std::min(before, length);
        empty_slots(items + length - vacated, vacated);
        items = storage->slots();
    } else if (SlotArray* larger =
                   length < kLongestDoubling ? nullptr : storage->enlarge(vm, saturating_add(before, capacity))) {
        storage = larger;
        items = larger->slots() + before;
    } else {
        relocate(vm, 0, capacity - length);
    }
}

void List::insert(Vm& vm, size_t index, Value item) {
    if (index < length / 2 && length >= kShortestDoubleEnded) {
        vm.poll_bytes(index * sizeof(Value));
        if (spare_before(*this) == 0) relocate(vm, length / 4, length / 4);
        copy_slots(items - 1, items, index);
        --items;
    } else {
        vm.poll_bytes((length - index) * sizeof(Value));
        reserve(vm, length + 1);
        copy_slots(items + index + 1, items + index, length - index);
    }
    items[index] = item;
    ++length;
}

void List::erase(Vm& vm, size_t begin, size_t end) {
    const size_t count = end - begin;
    const size_t following = length - end;
    if (count == 0) return;
    vm.poll_bytes((std::min(begin, following) + count) * sizeof(Value));
    if (begin < following) {
        copy_slots(items + count, items, begin);
        empty_slots(items, count);
        items += count;
    } else {
        copy_slots(items + begin, items + end, following);
        empty_slots(items + length - count, count);
    }
    length -= count;
    trim(vm);
}

void List::replace(Vm& vm, size_t begin, size_t end, Values replacement) {
    const size_t count = replacement.size();
    vm.poll_bytes(replacement.size_bytes());
    if (count <= end - begin) {
        erase(vm, begin + count, end);
    } else {
        const size_t added = count - (end - begin);
        vm.poll_bytes((length - end) * sizeof(Value));
        reserve(vm, length + added);
        copy_slots(items + end + added, items + end, length - end);
        length += added;
    }
    copy_slots(items + begin, replacement.data(), count);
}

void List::clear() {
    length = 0;
    items = nullptr;
    storage = nullptr;
}

void List::append_all(Vm& vm, Values more) {
    const size_t offset = (std::bit_cast<uintptr_t>(more.data()) - std::bit_cast<uintptr_t>(items)) / sizeof(Value);
    const bool is_own = offset < length;
    vm.poll_bytes(more.size_bytes());
    reserve(vm, length + more.size());
    copy_slots(items + length, is_own ? items + offset : more.data(), more.size());
    length += more.size();
}

Status List::extend(Vm& vm, Value iterable) {
    if (append_without_iterator(vm, *this, iterable)) return {};
    if (iterable.is<Range>() && iterable.as<Range>().is_small()) return append_range(vm, *this, iterable.as<Range>());
    // The iterator of a subclass would see what is being appended.
    if (iterable == Value(this)) {
        append_all(vm, values());
        return {};
    }
    Iteration source = TRY(iterate(vm, iterable));
    TRY(reserve_for(vm, *this, iterable));
    return append_items(vm, *this, source);
}

Result<List*> to_list(Vm& vm, Value iterable) {
    if (iterable.is_exactly<List>()) return List::create(vm, iterable.as<List>().values());
    if (iterable.is_exactly<Str>() && iterable.as<Str>().size() <= kLongestSpelled)
        return spell(vm, iterable.as<Str>());
    if (const size_t count = count_left_in_map(vm, iterable); count != 0 && vm.has_room_for(count * sizeof(Value))) {
        List* list = List::with_room(vm, count);
        const Status status = append_items(vm, *list, {iterable, Iteration::kThroughIterator});
        vm.poll_bytes((count - std::min(count, list->size())) * sizeof(Value));  // room that no item has paid for
        TRY(status);
        return list;
    }
    List* list = List::create(vm);
    TRY(list->extend(vm, iterable));
    return list;
}

}  // namespace fathom
