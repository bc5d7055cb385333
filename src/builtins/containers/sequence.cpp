#include "builtins/containers/sequence.h"

namespace fathom {

Result<size_t> find_in_iterator(Vm& vm, Value iterator, Value needle) {
    for (size_t skipped = 0; const Value item = TRY(next_item(vm, iterator)); ++skipped) {
        if (TRY(items_match(vm, item, needle))) return skipped;
    }
    return kNotFound;
}

Result<size_t> count_in_iterator(Vm& vm, Value iterator, Value needle) {
    size_t count = 0;
    while (TRY(find_in_iterator(vm, iterator, needle)) != kNotFound) ++count;
    return count;
}

Result<size_t> index_in_iterator(Vm& vm, Value iterator, Value needle) {
    const size_t index = TRY(find_in_iterator(vm, iterator, needle));
    if (index == kNotFound) return vm.raise(ValueError, "sequence.index(x): x not in sequence");
    return index;
}

Result<int64_t> search_bound(Vm& vm, Value bound, int64_t if_absent) {
    if (!bound) return if_absent;
    if (!has_index(vm, bound)) return vm.raise(TypeError, "slice indices must be integers or have an __index__ method");
    return to_clamped_int64(vm, bound);
}

Result<int64_t> subscript_index(Vm& vm, Value key, std::string_view noun) {
    if (!key.is_small_int() && !has_index(vm, key)) {
        return vm.raise(TypeError, "{} indices must be integers or slices, not {}", noun, vm.type_of(key));
    }
    return to_int64(vm, key, IndexError);
}

void copy_selection(Vm& vm, Slot* target, Values source, const Selection& selection) {
    vm.poll_bytes(selection.count * sizeof(Value));
    if (selection.step == 1) {
        copy_slots(target, source.data() + selection.start, selection.count);
        return;
    }
    const Selection chosen = selection;  // which no store can then be thought to change
    for (size_t index = 0; index < chosen.count; ++index) target[index] = source[chosen[index]];
}

Result<size_t> repeat_count(Vm& vm, Value count) {
    return static_cast<size_t>(std::max<int64_t>(TRY(to_int64(vm, count)), 0));
}

Result<size_t> repeated_length(Vm& vm, size_t length, size_t count) {
    const size_t total = saturating_multiply(length, count);
    TRY(vm.check_size(saturating_multiply(total, sizeof(Value))));
    vm.poll_bytes(total * sizeof(Value));
    return total;
}

void repeat_slots(Slot* slots, size_t period, size_t total) {
    constexpr size_t kLongestFill = 64;
    if (period == 1 && total <= kLongestFill) {
        std::fill(slots + 1, slots + total, Slot(slots[0]));
        return;
    }
    for (size_t done = period; done < total; done *= 2) copy_slots(slots + done, slots, std::min(done, total - done));
}

}  // namespace fathom
