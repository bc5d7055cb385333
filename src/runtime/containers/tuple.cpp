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

[[gnu::always_inline]] inline Result<Hash> hash_item(Vm& vm, Value item) {
    if (const Hash hash = effortless_hash_of_item(item); hash != -1) return hash;
    if (acts_as<Tuple>(vm, item, Special::Hash)) return hash_tuple(vm, item.as<Tuple>());
    return quick_hash(vm, item);
}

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

Result<Hash> hash_tuple(Vm& vm, Tuple& tuple) {
    const Hash hash = effortless_hash_of_items(tuple.values());
    return hash != -1 ? hash : hash_with_memory(vm, tuple);
}

}  // namespace fathom
