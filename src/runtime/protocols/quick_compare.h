// Hashing and comparing the commonest keys without a call: small ints, strings, and short tuples of them.
#pragma once

#include <algorithm>
#include <bit>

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

enum class Answer : uint8_t { No, Yes, Unknown };

inline Answer answer_of(bool truth) { return truth ? Answer::Yes : Answer::No; }

// Compares numbers, strings, None and flat tuples of them, with no call, step or level.
Answer compare_quickly(Comparison comparison, Value left, Value right);

// Whether `present` equals a tuple of the items.
[[gnu::always_inline]] inline Answer match_items(Value present, Values items) {
    if (!present.is_exactly<Tuple>() || present.as<Tuple>().size() != items.size() || items.size() > kLongestQuickTuple)
        return Answer::Unknown;
    for (size_t index = 0; index < items.size(); ++index) {
        const Value own = present.as<Tuple>()[index];
        if (own == items[index]) [[likely]] {
            continue;
        }
        // Such keys share a hash most often, since -1 and -2 do.
        if (own.is_small_int() && items[index].is_small_int()) return Answer::No;
        if (!are_equal_strs(own, items[index])) return Answer::Unknown;
    }
    return Answer::Yes;
}

[[gnu::always_inline]] inline Answer match_keys(Value present, Value key) {
    if (present == key) return Answer::Yes;
    if (key.is_small_int()) return present.is_small_int() ? Answer::No : Answer::Unknown;
    if (key.is_exactly<Tuple>()) return match_items(present, key.as<Tuple>().values());
    return are_equal_strs(present, key) ? Answer::Yes : Answer::Unknown;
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

// One lane of xxHash. The order of a set of tuples depends on every bit.
class HashLane {
public:
    void add(Hash item) { state_ = std::rotl(state_ + static_cast<uint64_t>(item) * kPrime2, 31) * kPrime1; }
    Hash finish(size_t count) const { return finish_with(count ^ kLengthSalt); }
    Hash finish_with(uint64_t addend) const {
        const auto hash = static_cast<Hash>(state_ + addend);
        return hash == -1 ? kInsteadOfMinusOne : hash;
    }

private:
    static constexpr uint64_t kPrime1 = 11400714785074694791U;
    static constexpr uint64_t kPrime2 = 14029467366897019727U;
    static constexpr uint64_t kPrime5 = 2870177450012600261U;
    static constexpr uint64_t kLengthSalt = kPrime5 ^ 3527539;
    static constexpr Hash kInsteadOfMinusOne = 1546275796;

    uint64_t state_ = kPrime5;
};

inline Hash effortless_hash_of_item(Value item) {
    return item.is_small_int() ? hash_of_modest_int(item) : known_hash(item);
}

// Of a tuple that is short, and holds only small ints and strings that have been hashed. Otherwise -1.
[[gnu::always_inline]] inline Hash effortless_hash_of_items(Values items) {
    constexpr size_t kLongest = 6;
    if (items.size() > kLongest) return -1;
    HashLane lane;
    for (const Value item : items) {
        const Hash hash = effortless_hash_of_item(item);
        if (hash == -1) return -1;
        lane.add(hash);
    }
    return lane.finish(items.size());
}

// The hash if finding it counts no steps and changes nothing that steps depend on. Otherwise -1.
inline Hash effortless_hash(Value value) {
    if (value.is_small_int()) return hash_of_modest_int(value);
    if (value.is_exactly<Tuple>()) return effortless_hash_of_items(value.as<Tuple>().values());
    return known_hash(value);
}

inline Result<Hash> quick_hash(Vm& vm, Value value) {
    if (value.is_exactly<Str>() && value.as<Str>().cached_hash != 0) return Hash{value.as<Str>().cached_hash};
    return value.is_exactly<Tuple>() ? hash_tuple(vm, value.as<Tuple>()) : hash_of(vm, value);
}

}  // namespace fathom
