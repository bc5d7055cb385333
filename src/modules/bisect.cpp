// The module `_bisect`: https://docs.python.org/3.15/library/bisect.html

#include <algorithm>

#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/sorting/ordering.h"

namespace fathom {
namespace {

enum class Side : bool { Left, Right };

Result<Value> item_at(Vm& vm, Value sequence, size_t position) {
    const Type& type = vm.type_of(sequence);
    if (!type.special(Special::GetItem)) return vm.raise(TypeError, "'{}' object does not support indexing", type);
    if (type.is_native && sequence.is<Dict>()) return vm.raise(TypeError, "{} is not a sequence", type);
    return get_item(vm, sequence, make_unsigned_int(vm, position));
}

Result<size_t> upper_limit(Vm& vm, Value sequence, Value high) {
    if (!high.is_none() && !has_index(vm, high)) {
        return vm.raise(TypeError, "argument should be integer or None, not '{}'", vm.type_of(high));
    }
    const int64_t limit = high.is_none() ? -1 : TRY(to_int64(vm, high));
    if (limit == -1) return length_of(vm, sequence);
    return static_cast<size_t>(std::max<int64_t>(limit, 0));
}

// Narrows [low, high) for as long as it meets small ints. The outcomes are unpredictable, so it avoids branching on
// them, and fetches both items that may be next.
template <Side Which>
void narrow_among_ints(const List& list, Value needle, size_t& low, size_t& high) {
    while (low < high) {
        const size_t middle = (low + high) / 2;
        const Value item = list[middle];
        __builtin_prefetch(&list[(low + middle) / 2]);
        __builtin_prefetch(&list[(middle + high) / 2]);
        if (!item.is_small_int()) return;
        const bool lies_after = Which == Side::Left ? is_smaller_int(item, needle) : !is_smaller_int(needle, item);
        const size_t if_after = 0 - static_cast<size_t>(lies_after);
        low += (middle + 1 - low) & if_after;
        high = middle + ((high - middle) & if_after);
    }
}

template <Side Which>
Result<size_t> bisect(Vm& vm, Value sequence, Value needle, int64_t first, Value last, Value key) {
    if (first < 0) return vm.raise(ValueError, "lo cannot be negative");
    auto low = static_cast<size_t>(first);
    size_t high = TRY(upper_limit(vm, sequence, last));
    const List* list = sequence.is_exactly<List>() ? &sequence.as<List>() : nullptr;
    if (list != nullptr && key.is_none() && needle.is_small_int() && high <= list->size()) {
        narrow_among_ints<Which>(*list, needle, low, high);
    }
    while (low < high) {
        const size_t middle = (low + high) / 2;
        Value item =
            list != nullptr && middle < list->size() ? Value((*list)[middle]) : TRY(item_at(vm, sequence, middle));
        if (!key.is_none()) item = TRY(call(vm, key, item));
        if (Which == Side::Left ? TRY(precedes(vm, item, needle)) : !TRY(precedes(vm, needle, item))) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

template <Side Which>
Status insert_sorted(Vm& vm, Value sequence, Value item, int64_t first, Value last, Value key) {
    const Value needle = key.is_none() ? item : TRY(call(vm, key, item));
    const size_t position = TRY(bisect<Which>(vm, sequence, needle, first, last, key));
    if (sequence.is_exactly<List>()) {
        List& list = sequence.as<List>();
        list.insert(vm, std::min(position, list.size()), item);
    } else {
        TRY(call_method(vm, sequence, vm.name("insert"), make_unsigned_int(vm, position), item));
    }
    return {};
}

constexpr Definition kFunctions[] = {
    function<"bisect_left(a, x, lo=0, hi=None, *, key=None)", bisect<Side::Left>>(),
    function<"bisect_right(a, x, lo=0, hi=None, *, key=None)", bisect<Side::Right>>(),
    function<"insort_left(a, x, lo=0, hi=None, *, key=None)", insert_sorted<Side::Left>>(),
    function<"insort_right(a, x, lo=0, hi=None, *, key=None)", insert_sorted<Side::Right>>(),
};

}  // namespace

Status initialize_bisect(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    return {};
}

}  // namespace fathom
