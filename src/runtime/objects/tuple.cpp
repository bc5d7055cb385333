// Making tuples from iterables, and hashing them.

#include "runtime/objects/tuple.h"

#include <bit>

#include "runtime/objects/list.h"
#include "runtime/protocols.h"
#include "runtime/quick_compare.h"

namespace fathom {

Result<Tuple*> to_tuple(Vm& vm, Value iterable) {
    if (iterable.is_exactly<Tuple>()) return &iterable.as<Tuple>();
    const List* items = iterable.is_exactly<List>() ? &iterable.as<List>() : TRY(to_list(vm, iterable));
    vm.poll_bytes(items->values().size_bytes());
    return Tuple::create(vm, items->values());
}

// One lane of xxHash. The order of a set of tuples depends on every bit.
Result<int64_t> hash_items(Vm& vm, Values items) {
    constexpr uint64_t kPrime1 = 11400714785074694791U;
    constexpr uint64_t kPrime2 = 14029467366897019727U;
    constexpr uint64_t kPrime5 = 2870177450012600261U;
    constexpr uint64_t kLengthSalt = kPrime5 ^ 3527539;
    constexpr Hash kInsteadOfMinusOne = 1546275796;

    vm.guard_stack();
    vm.poll(items.size());
    uint64_t state = kPrime5;
    for (const Value item : items) {
        // Coordinates are often negative, and such an int is its own hash too.
        const bool is_negative = item.is_small_int() && item.as_small_int() < -1 && item.as_small_int() > -kHashModulus;
        const Hash hash = is_negative ? item.as_small_int() : TRY(quick_hash(vm, item));
        state = std::rotl(state + static_cast<uint64_t>(hash) * kPrime2, 31) * kPrime1;
    }
    const auto hash = static_cast<Hash>(state + (items.size() ^ kLengthSalt));
    return hash == -1 ? kInsteadOfMinusOne : hash;
}

}  // namespace fathom
