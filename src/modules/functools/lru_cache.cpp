// The wrapper behind functools.lru_cache and functools.cache.
//
// Memoised recursion spends most of its time here, so the cache is not a dict of tuples. It is a chained hash table
// whose entries hold the arguments themselves: a hit compares them where they lie, and allocates nothing.

#include <algorithm>

#include "modules/functools/functools.h"
#include "runtime/binding/binding.h"
#include "runtime/protocols/calls.h"
#include "runtime/protocols/quick_compare.h"
#include "runtime/sorting/ordering.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

// The parts of its key follow the struct.
struct CacheEntry : Object {
    static const ClassSpec kClass;

    Hash hash;
    size_t part_count;
    Field<CacheEntry> next_in_bucket;
    Slot result;  // empty while the entry is not in a cache
    // In order of use, in a cache that has a limit.
    Field<CacheEntry> older;
    Field<CacheEntry> newer;

    Slot* parts() { return reinterpret_cast<Slot*>(this + 1); }
    Values key() const { return {reinterpret_cast<const Value*>(this + 1), part_count}; }

    void trace(Tracer& trace) const {
        trace(next_in_bucket, result, older, newer);
        trace.visit_all(key().data(), part_count);
    }
};

constinit const ClassSpec CacheEntry::kClass =
    describe_class<CacheEntry>("functools._lru_list_elem", {}, kVariableSize);

struct Cache : Object {
    static constexpr size_t kUnlimited = SIZE_MAX;

    Slot function;
    Slot info_class;
    Field<SlotArray> buckets;  // a power of two of them; null while there are no entries
    Field<CacheEntry> oldest;
    Field<CacheEntry> newest;
    size_t limit;
    size_t size;
    size_t hits;
    size_t misses;
    bool is_typed;

    Field<CacheEntry>& bucket(Hash hash) const {
        return reinterpret_cast<Field<CacheEntry>*>(buckets->slots())[static_cast<size_t>(hash) & (buckets->size - 1)];
    }
    void trace(Tracer& trace) const { trace(function, info_class, buckets, oldest, newest); }
};

// Keys that differ only slightly in their last part stay in neighbouring buckets, which spares cache misses.
[[gnu::always_inline]] inline Result<Hash> hash_key(Vm& vm, Values key) {
    constexpr uint64_t kMultiplier = 0x9E3779B97F4A7C15;
    // A lone int or str is a different key from an equal object of another class: f(1) and f(1.0) are cached apart.
    uint64_t state = key.size() == 1 && (is_exact_int(key[0]) || key[0].is_exactly<Str>()) ? 2 : 1;
    for (const Value part : key) {
        const auto hash = static_cast<uint64_t>(part.is_bool() ? Hash{part.as_bool()} : TRY(quick_hash(vm, part)));
        const auto product = static_cast<unsigned __int128>(state * kMultiplier + (hash >> 3)) * kMultiplier;
        state = (static_cast<uint64_t>(product >> 64) ^ static_cast<uint64_t>(product)) + (hash & 7);
    }
    return static_cast<Hash>(state);
}

Result<bool> keys_match(Vm& vm, Values left, Values right) {
    for (size_t index = 0; index < left.size(); ++index) {
        vm.poll();
        if (!TRY(items_match(vm, left[index], right[index]))) return false;
    }
    return true;
}

[[gnu::always_inline]] inline Result<CacheEntry*> find_entry(Vm& vm, const Cache& self, Values key, Hash hash) {
    CacheEntry* entry = self.buckets != nullptr ? self.bucket(hash).get() : nullptr;
    // How many share a bucket depends on where objects lie, so only an unusual number count steps.
    constexpr size_t kFreeEntries = 64;
    for (size_t count = 0; entry != nullptr; ++count) {
        if (count > kFreeEntries) vm.poll();
        if (entry->hash == hash && entry->part_count == key.size()) {
            if (std::equal(key.begin(), key.end(), entry->key().begin())) break;
            const SlotArray* buckets = self.buckets;
            const bool matches = TRY(keys_match(vm, entry->key(), key));
            if (self.buckets != buckets || !entry->result) {
                // The comparison changed the cache.
                entry = self.buckets != nullptr ? self.bucket(hash).get() : nullptr;
                continue;
            }
            if (matches) break;
        }
        entry = entry->next_in_bucket;
    }
    return entry;
}

void unlink_use(Cache& self, CacheEntry& entry) {
    (entry.older != nullptr ? entry.older->newer : self.oldest) = entry.newer.get();
    (entry.newer != nullptr ? entry.newer->older : self.newest) = entry.older.get();
}

void link_as_newest(Cache& self, CacheEntry& entry) {
    entry.older = self.newest.get();
    entry.newer = nullptr;
    (self.newest != nullptr ? self.newest->newer : self.oldest) = &entry;
    self.newest = &entry;
}

void link_in_bucket(Cache& self, CacheEntry& entry) {
    entry.next_in_bucket = self.bucket(entry.hash).get();
    self.bucket(entry.hash) = &entry;
}

void evict_oldest(Cache& self) {
    CacheEntry& entry = *self.oldest;
    unlink_use(self, entry);
    Field<CacheEntry>* link = &self.bucket(entry.hash);
    while (link->get() != &entry) link = &(*link)->next_in_bucket;
    *link = entry.next_in_bucket.get();
    entry.result = Value();
    --self.size;
}

void grow(Vm& vm, Cache& self) {
    constexpr size_t kFewestBuckets = 16;
    vm.poll(self.size / 4);
    SlotArray* old = self.buckets;
    self.buckets = SlotArray::create(vm, old != nullptr ? old->size * 4 : kFewestBuckets);
    for (size_t index = 0; old != nullptr && index < old->size; ++index) {
        for (Value next = (*old)[index]; next;) {
            auto& entry = next.as<CacheEntry>();
            next = entry.next_in_bucket;
            link_in_bucket(self, entry);
        }
    }
}

[[gnu::noinline]] Status remember(Vm& vm, Cache& self, Values key, Hash hash, Value result) {
    // The call may have stored this very key.
    if (CacheEntry* present = TRY(find_entry(vm, self, key, hash))) {
        if (self.limit == Cache::kUnlimited) present->result = result;
        return {};
    }
    auto& entry = *vm.make<CacheEntry>(key.size_bytes());
    entry.hash = hash;
    entry.part_count = key.size();
    std::copy(key.begin(), key.end(), entry.parts());
    entry.result = result;
    if (self.size == self.limit) evict_oldest(self);
    if (self.buckets == nullptr || self.size == self.buckets->size) grow(vm, self);
    link_in_bucket(self, entry);
    if (self.limit != Cache::kUnlimited) link_as_newest(self, entry);
    ++self.size;
    return {};
}

template <class Call>
[[gnu::always_inline]] inline Result<Value> recall(Vm& vm, Cache& self, Values key, const Call& call_function) {
    if (self.limit == 0) {
        ++self.misses;
        return call_function();
    }
    const Hash hash = TRY(hash_key(vm, key));
    if (CacheEntry* entry = TRY(find_entry(vm, self, key, hash))) {
        ++self.hits;
        if (self.limit != Cache::kUnlimited) {
            unlink_use(self, *entry);
            link_as_newest(self, *entry);
        }
        return entry->result;
    }
    ++self.misses;
    const Value result = TRY(call_function());
    TRY(remember(vm, self, key, hash, result));
    return result;
}

// With keywords or types, the key is more than the arguments.
[[gnu::noinline]] Result<Value> call_with_long_key(Vm& vm, Cache& self, Values arguments, Keywords keywords) {
    const size_t most_parts = 2 * arguments.size() + 3 * keywords.size() + 1;
    vm.poll(most_parts / 8);
    const ArgumentBuffer parts(vm, most_parts);
    Slot* end = std::copy(arguments.begin(), arguments.end(), parts.data());
    // A separator that no program passes.
    *end++ = &vm.type<CacheEntry>();
    for (size_t index = 0; index < keywords.size(); ++index) {
        *end++ = keywords.names[index];
        *end++ = keywords.values[index];
        if (self.is_typed) *end++ = &vm.type_of(keywords.values[index]);
    }
    for (size_t index = 0; self.is_typed && index < arguments.size(); ++index) {
        *end++ = &vm.type_of(arguments[index]);
    }
    const Values key(static_cast<const Value*>(parts.data()), static_cast<size_t>(end - parts.data()));
    return recall(vm, self, key, [&] { return call_with(vm, self.function, arguments, keywords); });
}

Result<Value> cache_call(Vm& vm, Cache& self, Values arguments, Keywords keywords) {
    if (self.is_typed || !keywords.empty()) return call_with_long_key(vm, self, arguments, keywords);
    return recall(vm, self, arguments, [&] { return call_with(vm, self.function, arguments); });
}

Result<Cache*> cache_new(Vm& vm, Type& type, Value function, Value limit, bool is_typed, Value info_class) {
    if (!is_callable(vm, function)) return vm.raise(TypeError, "the first argument must be callable");
    if (!limit.is_none() && !has_index(vm, limit)) return vm.raise(TypeError, "maxsize should be integer or None");
    auto* self = vm.make<Cache>(type);
    self->function = function;
    self->info_class = info_class;
    self->is_typed = is_typed;
    self->limit =
        limit.is_none() ? Cache::kUnlimited : static_cast<size_t>(std::max<int64_t>(TRY(to_int64(vm, limit)), 0));
    return self;
}

Result<Value> cache_info(Vm& vm, Cache& self) {
    const Value limit = self.limit == Cache::kUnlimited ? Value::none() : make_unsigned_int(vm, self.limit);
    return call(vm, self.info_class, Value::small_int(self.hits), Value::small_int(self.misses), limit,
                Value::small_int(self.size));
}

void cache_clear(Vm& vm, Cache& self) {
    // Entries that still referred to each other would look like a cycle, whose finalizers wait.
    for (CacheEntry* entry = self.oldest; entry != nullptr && vm.is_watching; entry = entry->newer)
        entry->older = nullptr;
    self.buckets = nullptr;
    self.oldest = self.newest = nullptr;
    self.size = self.hits = self.misses = 0;
}

Result<Value> cache_reduce(Vm& vm, Value self) { return get_attribute(vm, self, vm.name("__qualname__")); }
Value cache_deep_copy(Vm& /*vm*/, Value self, Value /*memo*/) { return self; }

constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, /, user_function, maxsize, typed, cache_info_type)", cache_new>(),
    method<"__call__(self, /, *args, **kwargs)", cache_call>(),
    method<"__get__(self, instance, owner=None, /)", bind_as_method>(),
    method<"__reduce__(self, /)", cache_reduce>(),
    method<"__copy__(self, /)", binder::return_self>(),
    method<"__deepcopy__(self, memo, /)", cache_deep_copy>(),
    method<"cache_info(self, /)", cache_info>(),
    method<"cache_clear(self, /)", cache_clear>(),
};

}  // namespace

constinit const ClassSpec kCacheWrapperClass =
    describe_class<Cache>("functools._lru_cache_wrapper", kDefinitions, kHasDict | kWeakReferable);

}  // namespace fathom
