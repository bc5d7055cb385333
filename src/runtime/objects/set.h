// Sets and frozensets. Programs print sets, so the table's probing and growth give exactly CPython's order.
#pragma once

#include "runtime/object.h"
#include "runtime/protocols.h"

namespace fathom {

extern const ClassSpec kFrozenSetClass;

// Both classes have this layout: is<Set>() accepts either, and is_exactly<Set>() only `set` itself.
struct Set : Object {
    static constexpr Kind kKind = Kind::Set;
    using KindOwner = Set;
    static const ClassSpec kClass;

    size_t length;
    size_t filled;  // keys and tombstones
    Field<SlotArray> table;
    size_t cursor;  // where pop() looks next
    Hash cached_hash;

    size_t size() const { return length; }

    // As the `in` operator, so an unhashable set is looked up as a frozenset.
    Result<bool> contains(Vm& vm, Value key);
    Status add(Vm& vm, Value key);
    // Whether the key was there.
    Result<bool> discard(Vm& vm, Value key);
    Status update(Vm& vm, Value iterable);
    // The first key at or after `position`, which moves past it; or empty. Safe whatever happens to the set.
    Value next(size_t& position) const;

    void trace(Tracer& trace) const { trace(table); }

    static Set* create(Vm& vm) { return vm.make<Set>(); }
    static Set* create_frozen(Vm& vm) { return vm.make<Set>(vm.type(kFrozenSetClass)); }
};

}  // namespace fathom
