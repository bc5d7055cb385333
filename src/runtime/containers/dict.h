// Dicts: compact and ordered. Entries lie in order of insertion, and a separate array of indexes is the hash table.
//
// Comparing keys may run Python code that changes the dict; lookups notice, and start again. To visit the entries:
//   for (size_t position = 0; const DictEntry* entry = dict.next(position);) ...
// This is safe whatever the body does to the dict, but copy the key and value out before running Python code.
#pragma once

#include <cstdint>

#include "runtime/object.h"
#include "runtime/protocols/protocols.h"

namespace fathom {

struct DictEntry {
    Slot key;  // empty once removed
    Slot value;
};

struct DictTable : Object {
    static constexpr Kind kKind = Kind::DictTable;

    uint32_t mask;  // of the index array
    uint32_t capacity;
    uint32_t used;        // entries, removed ones included
    uint32_t first_live;  // no live entry lies before this one
    uint32_t filled;      // indexes that are not free

    DictEntry* entries() { return reinterpret_cast<DictEntry*>(this + 1); }
    // They lie apart, since most searches need none.
    Hash* hashes() { return reinterpret_cast<Hash*>(entries() + capacity); }
    Hash& hash_of(const DictEntry& entry) { return hashes()[&entry - entries()]; }
    uint32_t* indexes() { return reinterpret_cast<uint32_t*>(hashes() + capacity); }
};

struct Dict : Object {
    static constexpr Kind kKind = Kind::Dict;
    using KindOwner = Dict;
    static const ClassSpec kClass;

    size_t length;
    Field<DictTable> table;  // null until the first insertion
    // Caches point into this dict, so a change to its set of keys must call Vm::note_change_of_globals().
    bool is_watched;
    // A test relies on it, so every change must pass note_guarded_change(). See runtime/guard/test_guard.h.
    bool is_guarded;
    bool is_frozen;  // it holds the entries of a FrozenDict

    size_t size() const { return length; }
    bool empty() const { return length == 0; }

    // For an entry where it lies.
    Hash hash_of(const DictEntry& entry) const { return table->hash_of(entry); }
    // hash(key), with an error that names the use.
    Result<Hash> hash_key(Vm& vm, Value key) const;
    // The entry, or null. It is valid until the dict next changes.
    Result<DictEntry*> find(Vm& vm, Value key, Hash hash);
    // For a small int or a string that has been hashed, where no two keys need comparing.
    struct Guess {
        DictEntry* entry;
        bool is_certain;
    };
    Guess find_quickly(Value key) const;
    bool has_spare_entry() const {
        return table != nullptr && table->used != table->capacity && table->filled != table->capacity;
    }
    // The value, or empty.
    Result<Value> get(Vm& vm, Value key);
    Status set(Vm& vm, Value key, Value value);
    Status set(Vm& vm, Value key, Hash hash, Value value);
    // For a key that find() has just reported missing, with no Python code run since.
    void insert_new(Vm& vm, Value key, Hash hash, Value value);
    // The value that was removed, or empty.
    Result<Value> remove(Vm& vm, Value key);
    // Gives an entry of this dict another value.
    void replace(Vm& vm, DictEntry& entry, Value value);
    void remove_entry(Vm& vm, DictEntry& entry);
    void clear(Vm& vm);
    // Makes room for `total` keys.
    void reserve(Vm& vm, size_t total);

    // For namespaces. These match string keys by their text, run no Python code, and cannot fail.
    DictEntry* find(Str& name);
    Value get(Str& name) {
        const DictEntry* entry = find(name);
        return entry != nullptr ? Value(entry->value) : Value();
    }
    void set(Vm& vm, Str& name, Value value);
    Value remove(Vm& vm, Str& name);

    // The first live entry at or after `position`, which moves past it; or null.
    DictEntry* next(size_t& position) const {
        if (table == nullptr) return nullptr;
        if (position < table->first_live) position = table->first_live;
        while (position < table->used) {
            DictEntry* entry = &table->entries()[position++];
            if (entry->key) return entry;
        }
        return nullptr;
    }
    // The last live entry before `position`, which moves to it; or null. Start from SIZE_MAX.
    DictEntry* previous(size_t& position) const;

    // dict.update(other), for a mapping or an iterable of pairs.
    Status update(Vm& vm, Value other);
    // The same, for a mapping only: anything with keys() and __getitem__.
    Status update_from_mapping(Vm& vm, Value mapping);
    // An exact dict with the same entries.
    Dict* copy(Vm& vm) const;

    void trace(Tracer& trace) const { trace(table); }

    static Dict* create(Vm& vm) { return vm.make<Dict>(); }
};

// self[key] as dict itself defines it: with `__missing__`, else KeyError.
Result<Value> dict_subscript(Vm& vm, Dict& dict, Value key);

// list(mapping.keys())
Result<List*> keys_of_mapping(Vm& vm, Value mapping);

// types.MappingProxyType(mapping)
Value make_mapping_proxy(Vm& vm, Value mapping);

}  // namespace fathom
