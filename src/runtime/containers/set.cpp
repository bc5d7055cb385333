// A set's hash table. Where a key lands decides where it is printed, so the probe sequence, the choice of tombstone,
// and the moments and sizes of growth are all part of the behaviour.

#include "runtime/containers/set.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "runtime/containers/dict.h"
#include "runtime/containers/probes.h"
#include "runtime/protocols/iteration.h"
#include "runtime/protocols/quick_compare.h"
#include "runtime/sorting/ordering.h"

namespace fathom {
namespace {

bool is_crowded(size_t filled, size_t capacity) { return filled * 5 >= (capacity - 1) * 3; }

SetTable* create_table(Vm& vm, size_t capacity) {
    const size_t bytes = capacity * sizeof(SetEntry);
    auto* table = vm.make_with_header<SetTable>(static_cast<uint64_t>(Kind::SetTable), sizeof(SetTable) + bytes);
    table->size = bytes;
    return table;
}

// The entry that holds the key; or else one without a key, where it belongs. Null if only Python code
// could tell, and none may run.
[[gnu::always_inline]] inline Result<SetEntry*> locate(Vm& vm, Set& set, Value key, Hash hash, bool may_call = true) {
    for (;;) {
        if (set.table == nullptr) set.table = create_table(vm, Set::kSmallestCapacity);
        SetTable* const table = set.table;
        SetEntry* tombstone = nullptr;
        for (SetProbe probe(hash, table->size / sizeof(SetEntry));; probe.advance(vm)) {
            SetEntry* entry = table->data<SetEntry>() + probe.position();
            const Value present = entry->key;
            if (present == key && entry->hash == hash) return entry;
            if (!present) {
                if (entry->hash == 0) return tombstone != nullptr && !tombstone->key ? tombstone : entry;
                tombstone = entry;
            } else if (entry->hash == hash) {
                const Answer answer = match_keys(present, key);
                if (answer == Answer::Yes) return entry;
                if (answer == Answer::No) continue;
                if (!may_call) return static_cast<SetEntry*>(nullptr);
                const bool is_equal = TRY(items_match(vm, present, key));
                if (set.table != table || entry->key != present) break;
                if (is_equal) return entry;
            }
        }
        vm.poll();
    }
}

// Copies the keys of `source` into a table that has no keys or tombstones. It compares nothing, and counts no steps:
// when a table is rebuilt depends on the hashes, and so on where objects lie, which the tiers need not agree on.
void spread(Vm& vm, const Set& source, SetTable& table) {
    auto* entries = table.data<SetEntry>();
    if (source.table == nullptr) return;
    const size_t capacity = table.size / sizeof(SetEntry);
    constexpr size_t kEntriesPerClockCheck = size_t{1} << 16;
    size_t count = 0;
    for (const SetEntry& entry : std::span(source.table->data<SetEntry>(), source.capacity())) {
        if (!entry.key) continue;
        SetProbe probe(entry.hash, capacity);
        while (entries[probe.position()].key) probe.advance(vm);
        entries[probe.position()] = entry;
        if (++count % kEntriesPerClockCheck == 0) vm.check_time();
    }
}

void resize_beyond(Vm& vm, Set& set, size_t count) {
    SetTable* table = create_table(vm, std::max(Set::kSmallestCapacity, std::bit_ceil(count + 1)));
    spread(vm, set, *table);
    set.table = table;
    set.filled = set.length;
}

void prepare_for(Vm& vm, Set& set, size_t more) {
    if (is_crowded(set.filled + more, set.capacity())) resize_beyond(vm, set, (set.length + more) * 2);
}

// False, and nothing has changed, where locate() gives null.
[[gnu::always_inline]] inline Result<bool> insert(Vm& vm, Set& set, Value key, Hash hash, bool may_call) {
    // Growth polls, so a limit may have cut the last one short.
    if (set.filled + 1 >= set.capacity()) [[unlikely]] {
        set.rehash(vm);
    }
    SetEntry* entry = TRY(locate(vm, set, key, hash, may_call));
    if (!may_call && entry == nullptr) return false;
    if (entry->key) return true;
    const bool was_free = entry->hash == 0;
    entry->key = key;
    entry->hash = hash;
    ++set.length;
    if (was_free && is_crowded(++set.filled, set.capacity())) set.rehash(vm);
    return true;
}

void copy_into_unused(Vm& vm, Set& set, const Set& other) {
    // The set takes the table only when it is complete, since filling it polls.
    SetTable* table = set.table != nullptr ? set.table.get() : create_table(vm, Set::kSmallestCapacity);
    set.table = nullptr;
    if (table->size == other.table->size && other.filled == other.length) {
        vm.poll_bytes(table->size);
        std::copy_n(other.table->data<SetEntry>(), other.capacity(), table->data<SetEntry>());
    } else {
        vm.poll(other.capacity() / 4);
        spread(vm, other, *table);
    }
    set.table = table;
    set.filled = set.length = other.length;
}

Status merge(Vm& vm, Set& set, const Set& other) {
    if (&set == &other || other.length == 0) return {};
    prepare_for(vm, set, other.length);
    if (set.filled == 0) {
        copy_into_unused(vm, set, other);
        return {};
    }
    vm.poll(other.capacity() / 4);
    size_t position = 0;
    for (SetEntry entry; (entry = other.next_entry(position)).key;) TRY(set.add(vm, entry.key, entry.hash));
    return {};
}

// Most characters of a text are repeats, which need no search.
Status add_characters(Vm& vm, Set& set, const Str& text) {
    bool is_added[256] = {};
    for (size_t index = 0; index < text.size(); ++index) {
        vm.poll();
        const char32_t character = text[index];
        if (character < std::size(is_added) && std::exchange(is_added[character], true)) continue;
        TRY(set.add(vm, Str::from_character(vm, character)));
    }
    return {};
}

[[gnu::always_inline]] inline Result<Hash> element_hash(Vm& vm, Value key) {
    const Result<Hash> hash = quick_hash(vm, key);
    return hash.raised() ? explain_unhashable(vm, key, "set element") : hash;
}

// A set is unhashable, but equals the frozenset with the same keys, and so may be looked up as one.
Result<Hash> lookup_hash(Vm& vm, Value key) {
    const Result<Hash> hash = element_hash(vm, key);
    if (!hash.raised() || !key.is<Set>() || key.as<Set>().is_frozen() || !vm.catch_pending(TypeError)) return hash;
    return key.as<Set>().hash_keys(vm);
}

}  // namespace

Result<bool> Set::contains(Vm& vm, Value key, Hash hash) {
    if (length == 0) return false;
    return static_cast<bool>(TRY(locate(vm, *this, key, hash))->key);
}

bool Set::has_spare_entry() const { return table != nullptr && !is_crowded(filled + 1, capacity()); }

Status Set::add(Vm& vm, Value key, Hash hash) {
    TRY(insert(vm, *this, key, hash, true));
    return {};
}

Result<bool> Set::discard(Vm& vm, Value key, Hash hash) {
    if (length == 0) return false;
    SetEntry* entry = TRY(locate(vm, *this, key, hash));
    if (!entry->key) return false;
    remove_entry(*entry);
    return true;
}

Result<Hash> Set::hash_key(Vm& vm, Value key) { return element_hash(vm, key); }
Result<bool> Set::contains(Vm& vm, Value key) { return contains(vm, key, TRY(lookup_hash(vm, key))); }
Status Set::add(Vm& vm, Value key) { return add(vm, key, TRY(element_hash(vm, key))); }
Result<bool> Set::discard(Vm& vm, Value key) { return discard(vm, key, TRY(lookup_hash(vm, key))); }

Status Set::update(Vm& vm, Value iterable) {
    if (iterable.is<Set>()) return merge(vm, *this, iterable.as<Set>());
    if (iterable.is_exactly<Dict>()) {
        const Dict& dict = iterable.as<Dict>();
        prepare_for(vm, *this, dict.size());
        for (size_t position = 0; const DictEntry* entry = dict.next(position);) {
            vm.poll();
            TRY(add(vm, entry->key, dict.hash_of(*entry)));
        }
        return {};
    }
    if (iterable.is_exactly<Str>()) return add_characters(vm, *this, iterable.as<Str>());
    Iteration keys = TRY(iterate(vm, iterable));
    const auto take_plain = [&](Value key) {
        if (!key.is_small_int() && !key.is_exactly<Str>()) return false;
        const Hash known = known_hash(key);
        return insert(vm, *this, key, known >= 0 ? known : hash_of(vm, key).value(), false).value();
    };
    while (const Value key = TRY(keys.next_refused(vm, take_plain))) TRY(add(vm, key));
    return {};
}

Value Set::pop(Vm& vm) {
    auto* entries = table->data<SetEntry>();
    const size_t mask = capacity() - 1;
    size_t end = cursor;
    while (!entries[end & mask].key) ++end;
    vm.poll_bytes((end - cursor) * sizeof(SetEntry));
    SetEntry& entry = entries[end & mask];
    const Value key = entry.key;
    remove_entry(entry);
    cursor = (end & mask) + 1;
    return key;
}

void Set::clear() {
    table = nullptr;
    length = filled = 0;
}

void Set::rehash(Vm& vm) {
    constexpr size_t kLongestQuadrupling = 50000;
    resize_beyond(vm, *this, length * (length > kLongestQuadrupling ? 2 : 4));
}

Hash Set::hash_keys(Vm& vm) const {
    vm.poll(capacity() / 4);
    UnorderedHash hash(length);
    size_t position = 0;
    for (SetEntry entry; (entry = next_entry(position)).key;) hash.add(entry.hash);
    return hash.finish();
}

}  // namespace fathom
