// The hash table.
//
// An index holds an entry's position plus one, or zero if it is free. The bits that this leaves over hold more of the
// hash, so a collision seldom has to fetch the entry. Removal leaves the index as it is: one that leads to an empty
// entry is a tombstone, and one whose entry has since been reused only costs a comparison.
#include "runtime/containers/dict.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "runtime/containers/dict_order.h"
#include "runtime/containers/frozen_dict.h"
#include "runtime/containers/probes.h"
#include "runtime/guard/test_guard.h"
#include "runtime/protocols/complaints.h"
#include "runtime/protocols/iteration.h"
#include "runtime/protocols/quick_compare.h"
#include "runtime/text/str.h"
#include "runtime/types/inheritance.h"
#include "runtime/types/type.h"

namespace fathom {
namespace {

size_t bytes_of(size_t capacity, size_t index_count) {
    return capacity * (sizeof(DictEntry) + sizeof(Hash)) + index_count * sizeof(uint32_t);
}

DictTable* create_table(Vm& vm, size_t total) {
    constexpr size_t kMostIndexes = size_t{1} << 31;
    size_t index_count = std::bit_ceil(std::max<size_t>(total + (total + 1) / 2, 8));
    const size_t capacity = index_count * 2 / 3;
    // A collision in a larger table is a wrong guess for the processor, and often a wait for memory too.
    constexpr size_t kMostCrowded = 32;
    if (index_count > kMostCrowded) index_count *= 2;
    if (index_count > kMostIndexes) vm.stop(Stop::Memory);
    auto* table = vm.make_with_header<DictTable>(static_cast<uint64_t>(Kind::DictTable),
                                                 sizeof(DictTable) + bytes_of(capacity, index_count));
    table->mask = static_cast<uint32_t>(index_count - 1);
    table->capacity = static_cast<uint32_t>(capacity);
    return table;
}

// The first `room_before` entries stay empty.
DictTable* rebuild(Vm& vm, const Dict& dict, size_t total, size_t room_before = 0) {
    constexpr size_t kEntriesPerClockCheck = size_t{1} << 16;
    DictTable* table = create_table(vm, total);
    table->used = table->first_live = static_cast<uint32_t>(room_before);
    if (dict.empty()) return table;
    for (const DictEntry& entry : std::span(dict.table->entries(), dict.table->used)) {
        if (!entry.key) continue;
        DictProbe probe(*table, table->hashes()[table->used] = dict.hash_of(entry));
        while (!probe.is_free()) probe.advance();
        table->entries()[table->used] = entry;
        probe.point_at(table->used++);
        if (table->used % kEntriesPerClockCheck == 0) vm.check_time();
    }
    table->filled = table->used - table->first_live;
    return table;
}

void keys_changed(Vm& vm, const Dict& dict) {
    if (dict.is_watched) [[unlikely]] {
        vm.note_change_of_globals();
    }
}

void before_change(Vm& vm, Dict& dict, Value key, Value value) {
    if (dict.is_guarded) [[unlikely]] {
        note_guarded_change(vm, dict, key, value);
    }
}

[[gnu::always_inline]] inline void fill_entry(Vm& vm, Dict& dict, uint32_t position, Value key, Hash hash,
                                              Value value) {
    DictTable& table = *dict.table;
    DictProbe probe(table, hash);
    // A key that comes and goes reuses its own tombstone.
    while (!probe.is_free() && (probe.candidate() == nullptr || probe.candidate()->key)) probe.advance();
    table.filled += probe.is_free() ? 1 : 0;
    DictEntry& entry = table.entries()[position];
    table.hashes()[position] = hash;
    entry.key = key;
    entry.value = value;
    probe.point_at(position);
    ++dict.length;
    keys_changed(vm, dict);
}

// For keys that only Python code can compare. That code may change the dict, and then the search starts again.
[[gnu::noinline]] Result<DictEntry*> find_slowly(Vm& vm, Dict& dict, Value key, Hash hash) {
    while (DictTable* table = dict.table) {
        for (DictProbe probe(*table, hash);; probe.advance()) {
            if (probe.is_free()) return nullptr;
            DictEntry* entry = probe.candidate();
            if (entry == nullptr || table->hash_of(*entry) != hash || !entry->key) continue;
            const Value candidate = entry->key;
            vm.poll();
            const bool is_equal = TRY(same_or_equal(vm, candidate, key));
            if (dict.table != table || entry->key != candidate) break;
            if (is_equal) return entry;
        }
    }
    return nullptr;
}

[[gnu::always_inline]] inline Result<Hash> hash_for(Vm& vm, const Dict& dict, Value key) {
    const Result<Hash> hash = quick_hash(vm, key);
    if (!hash.raised()) [[likely]] {
        return hash;
    }
    return explain_unhashable(vm, key, dict.is_frozen ? "frozendict key" : "dict key");
}

Result<Tuple*> to_pair(Vm& vm, Value item) {
    if (item.is_exactly<Tuple>() || item.is_exactly<List>()) return to_tuple(vm, item);
    const Result<Value> iterator = get_iterator(vm, item);
    if (iterator.raised() && vm.catch_pending(TypeError)) return vm.raise(TypeError, "object is not iterable");
    return to_tuple(vm, TRY(iterator));
}

Status update_from_pairs(Vm& vm, Dict& dict, Value pairs) {
    Iteration items = TRY(iterate(vm, pairs));
    for (size_t number = 0; const Value item = TRY(items.next(vm)); ++number) {
        const Result<Tuple*> converted = item.is_exactly<Tuple>() ? &item.as<Tuple>() : to_pair(vm, item);
        if (converted.raised() && vm.pending_is(TypeError)) {
            ExceptionObject& error = vm.take_pending();
            return reraise_with_note(
                vm, error,
                *format_text(vm, "Cannot convert dictionary update sequence element #{} to a sequence", number));
        }
        const Tuple& pair = *TRY(converted);
        if (pair.size() != 2) {
            return vm.raise(ValueError, "dictionary update sequence element #{} has length {}; 2 is required", number,
                            pair.size());
        }
        TRY(dict.set(vm, pair[0], pair[1]));
    }
    return {};
}

DictTable* copy_table(Vm& vm, const Dict& source) {
    vm.poll(source.size() / 8);
    DictTable& table = *source.table;
    if (source.size() < table.capacity / 4 || source.size() < table.used * size_t{2} / 3) {
        return rebuild(vm, source, source.size());
    }
    const size_t bytes = sizeof(DictTable) + bytes_of(table.capacity, table.mask + size_t{1});
    return static_cast<DictTable*>(std::memcpy(vm.heap.allocate_uninitialized(bytes), &table, bytes));
}

Status update_from_dict(Vm& vm, Dict& dict, Dict& source) {
    if (&source == &dict || source.empty()) return {};
    if (dict.empty() && !dict.is_guarded) {
        dict.table = copy_table(vm, source);
        dict.length = source.size();
        keys_changed(vm, dict);
        return {};
    }
    const size_t size = source.size();
    for (size_t position = 0; const DictEntry* entry = source.next(position);) {
        vm.poll();
        TRY(dict.set(vm, entry->key, source.hash_of(*entry), entry->value));
        if (source.size() != size) return vm.raise(RuntimeError, "dict mutated during update");
    }
    return {};
}

}  // namespace

Result<Hash> Dict::hash_key(Vm& vm, Value key) const { return hash_for(vm, *this, key); }

Result<DictEntry*> Dict::find(Vm& vm, Value key, Hash hash) {
    const Guess guess = search_for_key(*this, key, hash);
    return guess.is_certain ? guess.entry : find_slowly(vm, *this, key, hash);
}

Dict::Guess Dict::find_quickly(Value key) const {
    return search_table(*this, known_hash(key),
                        [key](Value present) { return present == key ? Answer::Yes : Answer::Unknown; });
}

DictEntry* Dict::find(Str& name) {
    if (table == nullptr) return nullptr;
    const Hash hash = name.hash();
    for (DictProbe probe(*table, hash); !probe.is_free(); probe.advance()) {
        DictEntry* entry = probe.candidate();
        if (entry == nullptr) continue;
        const Value key = entry->key;
        if (key == &name || (key && key.is<Str>() && hash_of(*entry) == hash && key.as<Str>().equals(name)))
            return entry;
    }
    return nullptr;
}

Result<Value> Dict::get(Vm& vm, Value key) {
    const DictEntry* entry = TRY(find(vm, key, TRY(hash_for(vm, *this, key))));
    return entry != nullptr ? Value(entry->value) : Value();
}

Status Dict::set(Vm& vm, Value key, Value value) { return set(vm, key, TRY(hash_for(vm, *this, key)), value); }

Status Dict::set(Vm& vm, Value key, Hash hash, Value value) {
    if (DictEntry* entry = TRY(find(vm, key, hash))) {
        replace(vm, *entry, value);
    } else {
        insert_new(vm, key, hash, value);
    }
    return {};
}

void Dict::set(Vm& vm, Str& name, Value value) {
    if (DictEntry* entry = find(name)) {
        replace(vm, *entry, value);
    } else {
        insert_new(vm, &name, name.hash(), value);
    }
}

void Dict::replace(Vm& vm, DictEntry& entry, Value value) {
    before_change(vm, *this, entry.key, value);
    entry.value = value;
}

void Dict::insert_new(Vm& vm, Value key, Hash hash, Value value) {
    before_change(vm, *this, key, value);
    if (!has_spare_entry()) [[unlikely]] {
        // Small tables grow faster, since rebuilding them is most of their cost.
        constexpr size_t kSmall = 4096;
        table = rebuild(vm, *this, length * (length < kSmall && length > 5 ? 4 : 2));
    }
    fill_entry(vm, *this, table->used++, key, hash, value);
}

void insert_first(Vm& vm, Dict& dict, DictEntry entry, Hash hash) {
    if (dict.table == nullptr || dict.table->first_live == 0 || dict.table->filled == dict.table->capacity) {
        dict.table = rebuild(vm, dict, 2 * dict.size() + 2, dict.size() / 2 + 1);
    }
    fill_entry(vm, dict, --dict.table->first_live, entry.key, hash, entry.value);
}

void close_large_gaps(Vm& vm, Dict& dict) {
    if (!has_large_gaps(dict, dict.size())) return;
    dict.table = rebuild(vm, dict, 2 * dict.size());
    keys_changed(vm, dict);
}

void Dict::remove_entry(Vm& vm, DictEntry& entry) {
    before_change(vm, *this, entry.key, {});
    entry.key = entry.value = Value();
    --length;
    // Trimming keeps a dict that serves as a queue linear. The back is left to previous(): a loop that removes a key
    // and adds another must meet the new one.
    DictTable& target = *table;
    while (target.first_live < target.used && !target.entries()[target.first_live].key) ++target.first_live;
    keys_changed(vm, *this);
}

Result<Value> Dict::remove(Vm& vm, Value key) {
    DictEntry* entry = TRY(find(vm, key, TRY(hash_for(vm, *this, key))));
    if (entry == nullptr) return Value();
    const Value value = entry->value;
    remove_entry(vm, *entry);
    return value;
}

Value Dict::remove(Vm& vm, Str& name) {
    DictEntry* entry = find(name);
    if (entry == nullptr) return {};
    const Value value = entry->value;
    remove_entry(vm, *entry);
    return value;
}

void Dict::clear(Vm& vm) {
    for (size_t position = 0; const DictEntry* entry = is_guarded ? next(position) : nullptr;) {
        vm.poll();
        note_guarded_change(vm, *this, entry->key, {});
    }
    table = nullptr;
    length = 0;
    keys_changed(vm, *this);
}

void Dict::reserve(Vm& vm, size_t total) {
    if (total <= (table != nullptr ? table->capacity : 0)) return;
    table = rebuild(vm, *this, total);
    keys_changed(vm, *this);
}

DictEntry* Dict::previous(size_t& position) const {
    if (table == nullptr) return nullptr;
    if (position > table->used) {
        // Trimming keeps a dict that serves as a stack linear.
        while (table->used > table->first_live && !table->entries()[table->used - 1].key) --table->used;
        position = table->used;
    }
    while (position > table->first_live) {
        DictEntry* entry = &table->entries()[--position];
        if (entry->key) return entry;
    }
    return nullptr;
}

Result<List*> keys_of_mapping(Vm& vm, Value mapping) {
    const Value keys = TRY(call_method(vm, mapping, vm.name("keys")));
    const Result<Value> iterator = get_iterator(vm, keys);
    if (!iterator.raised()) return to_list(vm, iterator.value());
    return vm.catch_pending(TypeError) ? raise_wrong_result(vm, mapping, "keys", "an iterable", keys) : Raised{};
}

Status Dict::update_from_mapping(Vm& vm, Value mapping) {
    if (acts_as<Dict>(vm, mapping, Special::Iter)) return update_from_dict(vm, *this, mapping.as<Dict>());
    if (mapping.is<FrozenDict>() && inherits(vm.type_of(mapping), vm.type<FrozenDict>(), Special::Iter)) {
        return update_from_dict(vm, *this, *mapping.as<FrozenDict>().entries);
    }
    const List& keys = *TRY(keys_of_mapping(vm, mapping));
    for (size_t index = 0; index < keys.size(); ++index) {
        vm.poll();
        const Value key = keys[index];
        TRY(set(vm, key, TRY(get_item(vm, mapping, key))));
    }
    return {};
}

Status Dict::update(Vm& vm, Value other) {
    const bool is_mapping = other.is<Dict>() || TRY(find_attribute(vm, other, vm.name("keys")));
    return is_mapping ? update_from_mapping(vm, other) : update_from_pairs(vm, *this, other);
}

Dict* Dict::copy(Vm& vm) const {
    Dict* result = create(vm);
    if (empty()) return result;
    result->table = copy_table(vm, *this);
    result->length = length;
    return result;
}

Result<Value> dict_subscript(Vm& vm, Dict& dict, Value key) {
    if (const Value value = TRY(dict.get(vm, key))) return value;
    if (const Value missing = dict.type().special(Special::Missing)) return call_unbound(vm, missing, &dict, key);
    return vm.raise_with(KeyError, key);
}

}  // namespace fathom
