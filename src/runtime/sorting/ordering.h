// Comparing the values that programs mostly sort, queue and search by: numbers, strings, and flat tuples of them.
// These comparisons run no Python code and take no recursion level. Anything else goes to the general protocol.
#pragma once

#include <algorithm>
#include <cstdint>

#include "runtime/containers/list.h"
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

// For two exact tuples, or two exact lists, that one of their first few items tells apart as small ints.
[[gnu::always_inline]] inline bool find_deciding_ints(Value& left, Value& right) {
    constexpr size_t kMostItems = 3;
    Values first;
    Values second;
    if (left.is_exactly<Tuple>() && right.is_exactly<Tuple>()) {
        first = left.as<Tuple>().values();
        second = right.as<Tuple>().values();
    } else if (left.is_exactly<List>() && right.is_exactly<List>()) {
        first = left.as<List>().values();
        second = right.as<List>().values();
    }
    const size_t count = std::min({first.size(), second.size(), kMostItems});
    size_t index = 0;
    while (index < count && first[index] == second[index]) ++index;
    if (index == count || !are_small_ints(first[index], second[index])) return false;
    left = first[index];
    right = second[index];
    return true;
}

// bool(left < right)
[[gnu::always_inline]] inline Result<bool> precedes(Vm& vm, Value left, Value right) {
    if (are_small_ints(left, right) || find_deciding_ints(left, right)) return is_smaller_int(left, right);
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
