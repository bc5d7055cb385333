// Hashing and comparing the commonest keys without a call: small ints, strings, and short tuples of them.
#pragma once

#include <algorithm>

#include "runtime/containers/tuple.h"
#include "runtime/protocols/protocols.h"
#include "runtime/text/str.h"

namespace fathom {

// Longer ones must be polled.
inline constexpr size_t kLongestQuickTuple = 16;
inline constexpr size_t kLongestQuickStr = 4096;

// For an immediate float, or an int that a double holds exactly, so that comparing and dividing as doubles is right.
[[gnu::always_inline]] inline bool read_double(Value value, double& number) {
    constexpr uint64_t kLargestExact = uint64_t{1} << 53;
    if (value.is_immediate_float()) {
        number = value.as_immediate_float();
        return true;
    }
    if (!value.is_small_int() || static_cast<uint64_t>(value.as_small_int()) + kLargestExact > 2 * kLargestExact) {
        return false;
    }
    number = static_cast<double>(value.as_small_int());
    return true;
}

inline bool are_equal_strs(Value left, Value right) {
    return left.is_exactly<Str>() && right.is_exactly<Str>() && left.as<Str>().size() <= kLongestQuickStr &&
           left.as<Str>().equals(right.as<Str>());
}

// False says nothing.
inline bool is_surely_equal(Value left, Value right) {
    if (!left.is_exactly<Tuple>() || !right.is_exactly<Tuple>()) return are_equal_strs(left, right);
    const Tuple& first = left.as<Tuple>();
    const Tuple& second = right.as<Tuple>();
    if (first.size() != second.size() || first.size() > kLongestQuickTuple) return false;
    for (size_t index = 0; index < first.size(); ++index) {
        if (first[index] != second[index] && !are_equal_strs(first[index], second[index])) return false;
    }
    return true;
}

// For the keys that share a hash most often, since -1 and -2 do. False says nothing.
inline bool is_surely_unequal(Value left, Value right) {
    if (left.is_small_int() && right.is_small_int()) return left != right;
    if (!left.is_exactly<Tuple>() || !right.is_exactly<Tuple>()) return false;
    const Tuple& first = left.as<Tuple>();
    const Tuple& second = right.as<Tuple>();
    if (first.size() != second.size() || first.size() > kLongestQuickTuple) return false;
    const auto [one, other] = std::ranges::mismatch(first, second);
    return one != first.end() && one->is_small_int() && other->is_small_int();
}

// The hash if it takes no work to find, and is not negative. Otherwise -1.
inline Hash known_hash(Value value) {
    if (value.is_small_int())
        return static_cast<uint64_t>(value.as_small_int()) < kHashModulus ? value.as_small_int() : -1;
    return value.is_exactly<Str>() && value.as<Str>().cached_hash != 0 ? Hash{value.as<Str>().cached_hash} : -1;
}

// Coordinates are often negative. It gives -1 for a small int that must be reduced.
inline Hash hash_of_modest_int(Value number) {
    const int64_t own = number.as_small_int();
    return own == -1 ? -2 : std::abs(own) < kHashModulus ? own : -1;
}

// The hash if finding it counts no steps and changes nothing that steps depend on. Otherwise -1.
inline Hash effortless_hash(Value value) {
    if (value.is_small_int()) return hash_of_modest_int(value);
    if (value.is_exactly<Tuple>()) return effortless_hash_of_tuple(value.as<Tuple>());
    return known_hash(value);
}

inline Result<Hash> quick_hash(Vm& vm, Value value) {
    if (value.is_exactly<Str>() && value.as<Str>().cached_hash != 0) return Hash{value.as<Str>().cached_hash};
    return value.is_exactly<Tuple>() ? hash_tuple(vm, value.as<Tuple>()) : hash_of(vm, value);
}

}  // namespace fathom
