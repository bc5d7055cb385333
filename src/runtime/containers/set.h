// Sets and frozensets. Programs print sets, so the table's probing and growth give exactly CPython's order.
#pragma once

#include "runtime/object.h"
#include "runtime/protocols/protocols.h"

namespace fathom {

extern const ClassSpec kFrozenSetClass;

struct SetEntry {
    static constexpr Hash kTombstone = -1;

    Slot key;   // empty if the entry is free or a tombstone
    Hash hash;  // zero if it is free
};

struct SetTable : ByteBuffer {
    static constexpr Kind kKind = Kind::SetTable;
};

// The hash of a frozenset, from those of its keys in any order. The order of a set of frozensets depends on every bit.
class UnorderedHash {
public:
    explicit UnorderedHash(size_t count) : state_((count + 1) * 1927868237) {}

    void add(Hash hash) {
        const auto bits = static_cast<uint64_t>(hash);
        state_ ^= (bits ^ (bits << 16) ^ 89869747) * 3644798167;
    }
    Hash finish() const {
        constexpr Hash kInsteadOfMinusOne = 590923713;
        const auto hash = static_cast<Hash>((state_ ^ (state_ >> 11) ^ (state_ >> 25)) * 69069 + 907133923);
        return hash == -1 ? kInsteadOfMinusOne : hash;
    }

private:
    uint64_t state_;
};

// Both classes have this layout: is<Set>() accepts either, and is_exactly<Set>() only `set` itself.
struct Set : Object {
    static constexpr Kind kKind = Kind::Set;
    using KindOwner = Set;
    static const ClassSpec kClass;

    static constexpr size_t kSmallestCapacity = 8;

    size_t length;
    size_t filled;          // keys and tombstones
    Field<SetTable> table;  // of SetEntry, a power of two of them; null until the first key
    size_t cursor;          // where pop() looks next
    Hash cached_hash;

    size_t size() const { return length; }
    size_t capacity() const { return table != nullptr ? table->size / sizeof(SetEntry) : kSmallestCapacity; }
    bool is_frozen() const { return shape()->native == &kFrozenSetClass; }

    // hash(key), with an error that names the use.
    static Result<Hash> hash_key(Vm& vm, Value key);
    // As the `in` operator, so an unhashable set is looked up as a frozenset.
    Result<bool> contains(Vm& vm, Value key);
    Status add(Vm& vm, Value key);
    // Whether the key was there.
    Result<bool> discard(Vm& vm, Value key);
    Status update(Vm& vm, Value iterable);
    // The first key at or after `position`, which moves past it; or empty. Safe whatever happens to the set.
    Value next(size_t& position) const { return next_entry(position).key; }
    SetEntry next_entry(size_t& position) const {
        if (table == nullptr) return {};
        const SetEntry* entries = table->data<SetEntry>();
        for (const size_t end = capacity(); position < end;) {
            if (entries[position++].key) return entries[position - 1];
        }
        return {};
    }

    // For a key whose hash is known.
    Result<bool> contains(Vm& vm, Value key, Hash hash);
    Status add(Vm& vm, Value key, Hash hash);
    Result<bool> discard(Vm& vm, Value key, Hash hash);
    // See probes.h.
    struct Guess {
        SetEntry* entry;
        bool is_certain;
    };
    void remove_entry(SetEntry& entry) {
        entry.key = Value();
        entry.hash = SetEntry::kTombstone;
        --length;
    }
    // Whether one more key leaves the table as it is.
    bool has_spare_entry() const;

    // The set must not be empty.
    Value pop(Vm& vm);
    void clear();
    // Rebuilds the table, without tombstones, with room to grow.
    void rehash(Vm& vm);
    // The hash of a frozenset with these keys.
    Hash hash_keys(Vm& vm) const;

    void trace(Tracer& trace) const { trace(table); }

    static Set* create(Vm& vm) { return vm.make<Set>(); }
    static Set* create_frozen(Vm& vm) { return vm.make<Set>(vm.type(kFrozenSetClass)); }
};

}  // namespace fathom
