// Fathom takes a level for each container that it shows or compares, but none for the numbers and strings at the
// bottom, as CPython does. These functions look ahead for them, a bounded way, and stop at anything that could run
// code.
#include <algorithm>

#include "profiles/simulation/operation.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/set.h"
#include "runtime/containers/tuple.h"
#include "runtime/numbers/numbers.h"
#include "runtime/protocols/quick_compare.h"

namespace fathom::profiles {
namespace {

constexpr size_t kMostNesting = 16;
constexpr size_t kMostVisits = 256;

bool is_scalar(Value value) {
    return !value.is_object() || value.is_exactly<Str>() || is_exact_int(value) || is_exact_float(value);
}

// Depth first, with a stack of its own.
class Walk {
public:
    struct Place {
        Value container;
        Value other;  // what it is compared with
        size_t position = 0;
        bool is_at_value = false;  // of a dict's entry
    };

    bool goes_on() { return size_ != 0 && ++visits_ <= kMostVisits; }
    Place& top() { return places_[size_ - 1]; }
    void pop() { --size_; }
    // A container that is already open is not entered again.
    void push(Value container, Value other = {}) {
        const bool is_open =
            std::any_of(places_, places_ + size_, [&](const Place& place) { return place.container == container; });
        if (!is_open && size_ < kMostNesting) places_[size_++] = {container, other};
    }
    // An item of the top container takes a level.
    void count_item() { deepest_ = std::max(deepest_, size_); }
    uint8_t deepest() const { return static_cast<uint8_t>(deepest_); }

private:
    Place places_[kMostNesting];
    size_t size_ = 0;
    size_t visits_ = 0;
    size_t deepest_ = 0;
};

bool is_container(Value value) { return items_of(value) || value.is_exactly<Dict>(); }

// Empty at the end.
Value next_to_show(Walk::Place& place) {
    if (const std::optional<Values> items = items_of(place.container)) {
        return place.position < items->size() ? (*items)[place.position++] : Value();
    }
    size_t position = place.position;
    const DictEntry* entry = place.container.as<Dict>().next(position);
    if (entry == nullptr) return {};
    place.is_at_value = !place.is_at_value;
    if (place.is_at_value) return entry->key;
    place.position = position;
    return entry->value;
}

bool compares_items(Value left, Value right, bool is_equality) {
    if (left.is_exactly<Tuple>()) return right.is_exactly<Tuple>();
    return left.is_exactly<List>() && right.is_exactly<List>() &&
           (!is_equality || left.as<List>().size() == right.as<List>().size());
}

// CPython shares the small ints, and compares strings that are keys without a call.
bool is_compared_as_key(Value key) {
    if (key.is_small_int()) return key.as_small_int() < -5 || key.as_small_int() > 256;
    if (!key.is_exactly<Tuple>() || key.as<Tuple>().size() > kLongestQuickTuple) return false;
    const Values items = key.as<Tuple>().values();
    return std::all_of(items.begin(), items.end(),
                       [](Value item) { return !item.is_object() || item.is_exactly<Str>(); });
}

// A key that is found is compared with the stored one, unless it is the same object. Fathom's ints have no identity, so
// those are taken to differ.
Result<bool> meets_equal_key(Vm& vm, Value container, Value key) {
    if (container.is<Set>()) return container.as<Set>().contains(vm, key);
    const DictEntry* entry = TRY(container.as<Dict>().find(vm, key, TRY(hash_of(vm, key))));
    return entry != nullptr && (key.is_small_int() || entry->key != key);
}

}  // namespace

std::optional<Values> items_of(Value value) {
    if (value.is_exactly<List>()) return value.as<List>().values();
    if (value.is_exactly<Tuple>()) return value.as<Tuple>().values();
    return std::nullopt;
}

uint8_t levels_to_show(Value value) {
    if (!is_container(value)) return 1;
    Walk walk;
    for (walk.push(value); walk.goes_on();) {
        const Value item = next_to_show(walk.top());
        if (!item) {
            walk.pop();
            continue;
        }
        walk.count_item();
        if (is_container(item)) {
            walk.push(item);
        } else if (!is_scalar(item)) {
            break;
        }
    }
    return 1 + walk.deepest();
}

uint8_t levels_inside_comparison(Value left, Value right, bool is_equality) {
    if (!compares_items(left, right, is_equality)) return 0;
    Walk walk;
    for (walk.push(left, right); walk.goes_on();) {
        Walk::Place& place = walk.top();
        const Values first = items_of(place.container).value_or(Values());
        const Values second = items_of(place.other).value_or(Values());
        const size_t index = place.position++;
        if (index >= std::min(first.size(), second.size())) {
            if (first.size() != second.size()) break;
            walk.pop();
        } else if (first[index] != second[index]) {
            walk.count_item();
            if (!compares_items(first[index], second[index], true)) break;
            walk.push(first[index], second[index]);
        }
    }
    return walk.deepest();
}

uint8_t levels_to_search(Vm& vm, Value container, Value item) {
    if ((container.is<Dict>() || container.is<Set>()) && is_compared_as_key(item)) {
        const Result<bool> is_found = meets_equal_key(vm, container, item);
        if (is_found.raised()) vm.take_pending();  // the instruction itself will raise it
        return is_found.raised() || is_found.value() ? 1 : 0;
    }
    const Values items = items_of(container).value_or(Values());
    return items.empty() || items[0] == item ? 0 : 1 + levels_inside_comparison(items[0], item, true);
}

uint32_t tuple_nesting(Vm& vm, Value value) {
    if (!value.is_exactly<Tuple>()) return 0;
    vm.guard_stack();
    vm.poll(value.as<Tuple>().size());
    uint32_t deepest = 0;
    for (const Value item : value.as<Tuple>().values()) deepest = std::max(deepest, tuple_nesting(vm, item));
    return deepest + 1;
}

void add_comparison(Operation& operation, uint8_t levels) {
    operation.brief = levels;
    operation.first_brief_kind = operation.further_brief_kind = Hidden::Comparison;
}

void add_conversion(Operation& operation, Hidden kind, Value value) {
    const uint8_t levels = kind == Hidden::Str && value.is_exactly<Str>() ? 0 : levels_to_show(value);
    if (operation.brief == 0) operation.first_brief_kind = kind;
    operation.brief = std::max(operation.brief, levels);
    operation.further_brief_kind = Hidden::Repr;
}

}  // namespace fathom::profiles
