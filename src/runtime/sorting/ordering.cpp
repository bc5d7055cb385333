#include "runtime/sorting/ordering.h"

#include <algorithm>

#include "runtime/numbers/numbers.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

// Longer sequences go through the general protocol, which polls for each item.
constexpr size_t kLongestPlainSequence = 16;

[[gnu::always_inline]] inline Order scalar_order(Vm& vm, Value left, Value right) {
    if (are_small_ints(left, right)) return order_of(left.as_small_int(), right.as_small_int());
    if (left.is_immediate_float() && right.is_immediate_float()) {
        return order_of(left.as_immediate_float(), right.as_immediate_float());
    }
    if (left.is_exactly<Str>() && right.is_exactly<Str>()) {
        vm.poll_bytes(std::min(left.as<Str>().size(), right.as<Str>().size()));
        return order_of(compare_strs(left.as<Str>(), right.as<Str>()), 0);
    }
    if (is_exact_int(left) && is_exact_int(right)) {
        if (!left.is_small_int()) vm.poll_bytes(left.as<BigInt>().size() * sizeof(uint64_t));
        return order_of(compare_integers(Integer{left}, Integer{right}), 0);
    }
    return Order::Unknown;
}

Order sequence_order(Vm& vm, Values left, Values right) {
    const size_t common = std::min(left.size(), right.size());
    for (size_t index = 0; index < common; ++index) {
        if (index == kLongestPlainSequence) return Order::Unknown;
        if (left[index] == right[index]) continue;
        const Order order = scalar_order(vm, left[index], right[index]);
        if (order != Order::Equal) return order;
    }
    return order_of(left.size(), right.size());
}

}  // namespace

Order plain_order(Vm& vm, Value left, Value right) {
    if (left.is_exactly<Tuple>() && right.is_exactly<Tuple>()) {
        return sequence_order(vm, left.as<Tuple>().values(), right.as<Tuple>().values());
    }
    if (left.is_exactly<List>() && right.is_exactly<List>()) {
        return sequence_order(vm, left.as<List>().values(), right.as<List>().values());
    }
    return scalar_order(vm, left, right);
}

Result<bool> items_match_slowly(Vm& vm, Value left, Value right) {
    if (left.is_exactly<Str>() && right.is_exactly<Str>()) {
        vm.poll_bytes(left.as<Str>().size());
        return left.as<Str>().equals(right.as<Str>());
    }
    const Order order = plain_order(vm, left, right);
    if (order != Order::Unknown) return order == Order::Equal;
    return comparison_holds(vm, Comparison::Equal, left, right);
}

Result<bool> precedes_slowly(Vm& vm, Value left, Value right) {
    const Order order = plain_order(vm, left, right);
    if (order != Order::Unknown) return order == Order::Less;
    return comparison_holds(vm, Comparison::Less, left, right);
}

}  // namespace fathom
