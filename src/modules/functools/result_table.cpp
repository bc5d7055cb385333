#include "modules/functools/result_table.h"

#include <bit>
#include <utility>

#include "runtime/sorting/ordering.h"

namespace fathom {

// Which keys share a run of the index depends on where objects lie, and so does whether a search comes here. So it
// counts no steps of its own.
Result<size_t> ResultTable::find_slowly(Vm& vm, Values key, uint32_t hash) {
    constexpr size_t kLooksPerClockCheck = 4096;
    size_t look_count = 0;
    const auto count_look = [&] {
        if (++look_count % kLooksPerClockCheck == 0) vm.check_time();
    };
    for (size_t place = hash; index_ != nullptr; place += kStride) {
        count_look();
        const IndexEntry entry = index_->data<IndexEntry>()[place & index_mask()];
        if (entry.record == 0) break;
        if (part(entry.record, kHead) != head_for(key, hash)) continue;
        const ByteBuffer* const index = index_;
        const auto is_still_there = [&] { return index_ == index && part(entry.record, kResult); };
        bool matches = true;
        for (size_t count = 0; count < key.size() && matches && is_still_there(); ++count) {
            count_look();
            matches = TRY(items_match(vm, key_of(entry.record)[count], key[count]));
        }
        // The comparison may have changed the cache.
        if (!is_still_there()) {
            place = hash - kStride;
        } else if (matches) {
            return size_t{entry.record};
        }
    }
    return size_t{0};
}

// Either may be zero.
void ResultTable::link(size_t older, size_t newer) {
    older != 0 ? void(part(older, kNewer) = Value::small_int(newer)) : void(oldest_ = newer);
    newer != 0 ? void(part(newer, kOlder) = Value::small_int(older)) : void(newest_ = older);
}

void ResultTable::make_newest(size_t record) {
    link(newest_, record);
    link(record, 0);
}

// There must be room.
void ResultTable::append(Values key, uint32_t hash, Value result) {
    const size_t record = records_->size() + prefix_size();
    records_->length = record + key.size();
    std::copy(key.begin(), key.end(), records_->items + record);
    part(record, kResult) = result;
    part(record, kHead) = head_for(key, hash);
    if (limit != kUnlimited) make_newest(record);
    add_to_index({hash, static_cast<uint32_t>(record)});
    ++size_;
    ++record_count_;
}

// Keys that have one hash stay in the order of their age, in which they are compared.
void ResultTable::add_to_index(IndexEntry entry) {
    IndexEntry* const entries = index_->data<IndexEntry>();
    size_t place = entry.hash;
    for (; entries[place & index_mask()].record != 0; place += kStride) {
        IndexEntry& other = entries[place & index_mask()];
        if (other.hash == entry.hash && other.record > entry.record) std::swap(other, entry);
    }
    entries[place & index_mask()] = entry;
}

void ResultTable::evict_oldest() {
    const size_t record = oldest_;
    link(0, number(record, kNewer));
    std::fill_n(records_->items + record - kHead, kHead + key_of(record).size(), Value::none());
    part(record, kResult) = Value();
    --size_;
}

// With a larger index, or without the evicted records. All that can stop the run comes before any change.
void ResultTable::rebuild(Vm& vm) {
    constexpr size_t kFewestEntries = 16;
    vm.poll(size_ / 4);
    const bool has_evicted = size_ != record_count_;
    List* const records = has_evicted || records_ == nullptr ? List::create(vm) : records_.get();
    if (has_evicted) records->reserve(vm, records_->size());
    ByteBuffer* const index =
        ByteBuffer::create(vm, std::bit_ceil(std::max(3 * size_, kFewestEntries)) * sizeof(IndexEntry));
    const ResultTable old = *this;
    if (has_evicted) clear();
    records_ = records;
    index_ = index;
    for (size_t record = has_evicted ? old.oldest_ : 0; record != 0; record = old.number(record, kNewer)) {
        append(old.key_of(record), static_cast<uint32_t>(old.number(record, kHead)), old.part(record, kResult));
    }
    if (has_evicted || old.index_ == nullptr) return;
    for (const IndexEntry entry : std::span(old.index_->data<IndexEntry>(), old.index_mask() + 1)) {
        if (entry.record != 0) add_to_index(entry);
    }
}

Status ResultTable::remember(Vm& vm, Values key, uint32_t hash, Value result) {
    // The call may have stored this very key.
    if (const size_t present = TRY(find(vm, key, hash))) {
        if (limit == kUnlimited) part(present, kResult) = result;
        return {};
    }
    if (index_ == nullptr || 2 * record_count_ > index_mask()) rebuild(vm);
    const size_t end = records_->size() + prefix_size() + key.size();
    if (end > UINT32_MAX) vm.stop(Stop::Memory);
    records_->reserve(vm, end);
    if (size_ == limit) evict_oldest();
    append(key, hash, result);
    return {};
}

void ResultTable::clear() {
    records_ = nullptr;
    index_ = nullptr;
    size_ = record_count_ = oldest_ = newest_ = 0;
}

}  // namespace fathom
