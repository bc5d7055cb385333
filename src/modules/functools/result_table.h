// What an lru_cache remembers. Memoised recursion spends most of its time here, waiting for memory, so this is not a
// dict of tuples. A key's parts and its result lie together as a record, in one list of them all. An index has each
// record's hash and place. So a hit touches two lines of the processor's cache, a miss one, and neither allocates.
#pragma once

#include <algorithm>

#include "runtime/containers/list.h"
#include "runtime/numbers/numbers.h"
#include "runtime/protocols/quick_compare.h"

namespace fathom {

// It lies inside an object.
class ResultTable {
public:
    static constexpr size_t kUnlimited = SIZE_MAX;

    static Result<uint32_t> hash_key(Vm& vm, Values key);

    // The result, which is then the last to be evicted; or empty.
    Result<Value> use(Vm& vm, Values key, uint32_t hash);
    Status remember(Vm& vm, Values key, uint32_t hash, Value result);
    void clear();
    size_t size() const { return size_; }

    void trace(Tracer& trace) const { trace(records_, index_); }

    size_t limit;

private:
    // A record is known by where its key starts, which is never zero. These lie so far before that. The last two are
    // there only if there is a limit.
    enum Part : uint8_t { kResult = 1, kHead, kOlder, kNewer };
    // Past the neighbours that similar keys take. It is odd, so a search comes to every entry.
    static constexpr size_t kStride = 9;
    struct IndexEntry {
        uint32_t hash;
        uint32_t record;
    };

    static Value head_for(Values key, uint32_t hash) {
        return Value::small_int(static_cast<int64_t>(key.size() << 32 | hash));
    }
    size_t prefix_size() const { return limit == kUnlimited ? kHead : kNewer; }
    Slot& part(size_t record, Part which) const { return (*records_)[record - which]; }
    size_t number(size_t record, Part which) const { return static_cast<size_t>(part(record, which).as_small_int()); }
    Values key_of(size_t record) const { return records_->values().subspan(record, number(record, kHead) >> 32); }
    size_t index_mask() const { return index_->size / sizeof(IndexEntry) - 1; }

    // Zero if there is none.
    Result<size_t> find(Vm& vm, Values key, uint32_t hash);
    Result<size_t> find_slowly(Vm& vm, Values key, uint32_t hash);
    void link(size_t older, size_t newer);
    void make_newest(size_t record);
    void append(Values key, uint32_t hash, Value result);
    void add_to_index(IndexEntry entry);
    void evict_oldest();
    void rebuild(Vm& vm);

    Field<List> records_;  // these two are null while it is empty
    Field<ByteBuffer> index_;
    size_t size_;
    size_t record_count_;  // evicted ones included, which stay in the index until it is rebuilt
    size_t oldest_;
    size_t newest_;
};

// Keys that differ only slightly in their last part stay in neighbouring entries, which spares cache misses.
[[gnu::always_inline]] inline Result<uint32_t> ResultTable::hash_key(Vm& vm, Values key) {
    constexpr uint64_t kMultiplier = 0x9E3779B97F4A7C15;
    // A lone int or str is a different key from an equal object of another class: f(1) and f(1.0) are cached apart.
    uint64_t state = key.size() == 1 && (is_exact_int(key[0]) || key[0].is_exactly<Str>()) ? 2 : 1;
    for (const Value part : key) {
        Hash own = part.is_bool() ? Hash{part.as_bool()} : effortless_hash_of_item(part);
        if (own == -1) own = TRY(quick_hash(vm, part));
        const auto hash = static_cast<uint64_t>(own);
        const auto product = static_cast<unsigned __int128>(state * kMultiplier + (hash >> 3)) * kMultiplier;
        state = (static_cast<uint64_t>(product >> 64) ^ static_cast<uint64_t>(product)) + (hash & 7);
    }
    return static_cast<uint32_t>(state);
}

[[gnu::always_inline]] inline Result<size_t> ResultTable::find(Vm& vm, Values key, uint32_t hash) {
    constexpr size_t kLongestQuickSearch = 64;
    if (index_ == nullptr) return size_t{0};
    for (size_t place = hash; place != hash + kLongestQuickSearch * kStride; place += kStride) {
        const IndexEntry entry = index_->data<IndexEntry>()[place & index_mask()];
        if (entry.record == 0) return size_t{0};
        if (entry.hash != hash) continue;
        const Slot* const parts = records_->items + entry.record;
        if (part(entry.record, kHead) != head_for(key, hash)) continue;
        size_t count = 0;
        while (count < key.size() && parts[count] == key[count]) ++count;
        if (count == key.size()) return size_t{entry.record};
        break;
    }
    return find_slowly(vm, key, hash);
}

[[gnu::always_inline]] inline Result<Value> ResultTable::use(Vm& vm, Values key, uint32_t hash) {
    const size_t record = TRY(find(vm, key, hash));
    if (record == 0) return Value();
    if (limit != kUnlimited && record != newest_) {
        link(number(record, kOlder), number(record, kNewer));
        make_newest(record);
    }
    return Value(part(record, kResult));
}

}  // namespace fathom
