// Making tuples from iterables, and hashing them.

#include "runtime/objects/tuple.h"

#include <algorithm>
#include <bit>

#include "runtime/binding.h"
#include "runtime/objects/list.h"
#include "runtime/protocols.h"
#include "runtime/quick_compare.h"

namespace fathom {
namespace {

constexpr size_t kShortestRemembered = 32;

// A long tuple is often part of many keys, as when it is an argument of a cached function. Tuples have no room for
// their hashes, so the last few are kept here. An address names the same tuple until the next collection.
struct RecentHashes : Object {
    static const ClassSpec kClass;
    static constexpr int kBits = 4;

    struct Entry {
        size_t offset;  // of the items, in the heap
        size_t collection;
        Hash hash;
    };
    Entry entries[size_t{1} << kBits];
};
constinit const ClassSpec RecentHashes::kClass = describe_class<RecentHashes>("recent_hashes");

// One lane of xxHash. The order of a set of tuples depends on every bit.
[[gnu::always_inline]] inline Result<Hash> combine_hashes(Vm& vm, Values items) {
    constexpr uint64_t kPrime1 = 11400714785074694791U;
    constexpr uint64_t kPrime2 = 14029467366897019727U;
    constexpr uint64_t kPrime5 = 2870177450012600261U;
    constexpr uint64_t kLengthSalt = kPrime5 ^ 3527539;
    constexpr Hash kInsteadOfMinusOne = 1546275796;

    vm.guard_stack();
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

[[gnu::noinline]] Result<Hash> hash_long_tuple(Vm& vm, Values items) {
    const size_t offset = vm.heap.offset_of(items.data());
    const size_t place = offset * 0x9E3779B97F4A7C15 >> (64 - RecentHashes::kBits);
    RecentHashes::Entry& entry = vm.state<RecentHashes>().entries[place];
    if (entry.offset == offset && entry.collection == vm.heap.collection_count()) return entry.hash;
    const Hash hash = TRY(combine_hashes(vm, items));
    // Hashing these again would neither run Python code nor count steps.
    const auto is_plain = [](Value item) { return !item.is_object() || item.is_exactly<Str>(); };
    if (std::all_of(items.begin(), items.end(), is_plain)) entry = {offset, vm.heap.collection_count(), hash};
    return hash;
}

}  // namespace

Result<Tuple*> to_tuple(Vm& vm, Value iterable) {
    if (iterable.is_exactly<Tuple>()) return &iterable.as<Tuple>();
    const List* items = iterable.is_exactly<List>() ? &iterable.as<List>() : TRY(to_list(vm, iterable));
    vm.poll_bytes(items->values().size_bytes());
    return Tuple::create(vm, items->values());
}

// Only a tuple's own items may be many, since they are known by their address.
Result<Hash> hash_items(Vm& vm, Values items) {
    vm.poll(items.size());
    return items.size() < kShortestRemembered ? combine_hashes(vm, items) : hash_long_tuple(vm, items);
}

}  // namespace fathom
