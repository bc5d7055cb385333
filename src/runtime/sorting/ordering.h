// Comparing the values that programs mostly sort, queue and search by: numbers, strings, and flat tuples of them.
// These comparisons run no Python code and take no recursion level. Anything else goes to the general protocol.
#pragma once

#include <cstdint>

#include "runtime/containers/tuple.h"
#include "runtime/protocols/protocols.h"

namespace fathom {

enum class Order : int8_t { Less = -1, Equal = 0, Greater = 1, Unknown = 2 };

template <class T>
constexpr Order order_of(T left, T right) {
    return static_cast<Order>(static_cast<int>(left > right) - static_cast<int>(left < right));
}

inline bool are_small_ints(Value left, Value right) { return (left.word() & right.word() & 1) != 0; }
// A small int's word has the same order as its number.
inline bool is_smaller_int(Value left, Value right) {
    return static_cast<int64_t>(left.word()) < static_cast<int64_t>(right.word());
}

// Unknown unless both values are of the kinds above.
Order plain_order(Vm& vm, Value left, Value right);

Result<bool> precedes_slowly(Vm& vm, Value left, Value right);

// bool(left < right)
inline Result<bool> precedes(Vm& vm, Value left, Value right) {
    if (are_small_ints(left, right)) return is_smaller_int(left, right);
    if (left.is_exactly<Tuple>() && right.is_exactly<Tuple>() && !left.as<Tuple>().empty() &&
        !right.as<Tuple>().empty()) {
        const Value first = left.as<Tuple>()[0];
        const Value second = right.as<Tuple>()[0];
        if (are_small_ints(first, second) && first != second) return is_smaller_int(first, second);
    }
    return precedes_slowly(vm, left, right);
}

Result<bool> items_match_slowly(Vm& vm, Value left, Value right);

// `left is right or left == right`
inline Result<bool> items_match(Vm& vm, Value left, Value right) {
    if (left == right) return true;
    if (are_small_ints(left, right)) return false;
    return items_match_slowly(vm, left, right);
}

}  // namespace fathom
