// Making tuples from iterables, and hashing them.

#include "runtime/containers/tuple.h"

#include <bit>
#include <cstdlib>

#include "runtime/containers/list.h"
#include "runtime/protocols/protocols.h"
#include "runtime/protocols/quick_compare.h"
#include "runtime/types/inheritance.h"
#include "runtime/types/type.h"

namespace fathom {

Result<Tuple*> to_tuple(Vm& vm, Value iterable) {
    if (iterable.is_exactly<Tuple>()) return &iterable.as<Tuple>();
    const List* items = iterable.is_exactly<List>() ? &iterable.as<List>() : TRY(to_list(vm, iterable));
    vm.poll_bytes(items->values().size_bytes());
    return Tuple::create(vm, items->values());
}

namespace {

Hash effortless_hash_of_item(Value item) { return item.is_small_int() ? hash_of_modest_int(item) : known_hash(item); }

[[gnu::always_inline]] inline Result<Hash> hash_item(Vm& vm, Value item) {
    if (const Hash hash = effortless_hash_of_item(item); hash != -1) return hash;
    if (acts_as<Tuple>(vm, item, Special::Hash)) return hash_tuple(vm, item.as<Tuple>());
    return quick_hash(vm, item);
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

[[gnu::always_inline]] inline Result<Hash> combine_hashes(Vm& vm, Values items) {
    vm.guard_stack();
    vm.poll(items.size());
    HashLane lane;
    for (const Value item : items) lane.add(TRY(hash_item(vm, item)));
    return lane.finish(items.size());
}

Result<Hash> hash_with_memory(Vm& vm, Tuple& tuple) {
    // A struct sequence has further fields there.
    const bool has_room = Tuple::keeps_hash(tuple.size()) && tuple.shape()->native == &Tuple::kClass;
    auto* kept = reinterpret_cast<Hash*>(tuple.slots() + tuple.size());
    if (has_room && *kept != 0) return *kept;
    const Hash hash = TRY(combine_hashes(vm, tuple.values()));
    if (has_room) *kept = hash;
    return hash;
}

}  // namespace

Result<Hash> hash_items(Vm& vm, Values items) { return combine_hashes(vm, items); }

Result<Hash> hash_without_length(Vm& vm, Values items) {
    HashLane lane;
    for (const Value item : items) lane.add(TRY(hash_of(vm, item)));
    return lane.finish_with(0);
}

Hash effortless_hash_of_tuple(const Tuple& tuple) {
    constexpr size_t kLongest = 6;
    if (tuple.size() > kLongest) return -1;
    HashLane lane;
    for (const Value item : tuple) {
        const Hash hash = effortless_hash_of_item(item);
        if (hash == -1) return -1;
        lane.add(hash);
    }
    return lane.finish(tuple.size());
}

Result<Hash> hash_tuple(Vm& vm, Tuple& tuple) {
    const Hash hash = effortless_hash_of_tuple(tuple);
    return hash != -1 ? hash : hash_with_memory(vm, tuple);
}

}  // namespace fathom
