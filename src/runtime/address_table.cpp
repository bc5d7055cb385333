#include "runtime/address_table.h"

#include <algorithm>
#include <bit>

namespace fathom {

void AddressTable::place(const Entry& entry) {
    size_t index = home_of(entry.key);
    while (entries_[index].object != nullptr) index = (index + 1) & mask_;
    entries_[index] = entry;
}

void AddressTable::reserve(Vm& vm, size_t total) {
    if (2 * total <= entries().size()) return;
    const size_t capacity = std::bit_ceil(std::max<size_t>(2 * total, 64));
    ByteBuffer* larger = ByteBuffer::create(vm, capacity * sizeof(Entry));
    const std::span<Entry> old_entries = entries();
    storage_ = larger;
    entries_ = larger->data<Entry>();
    mask_ = capacity - 1;
    shift_ = 64 - std::countr_zero(capacity);
    for (const Entry& entry : old_entries) {
        if (entry.object != nullptr) place(entry);
    }
}

void AddressTable::insert(Vm& vm, uintptr_t key, Object& object) {
    reserve(vm, count_ + 1);
    place({key, &object});
    ++count_;
}

// Later entries of the same run move up, so there are no tombstones.
void AddressTable::erase(Entry& entry) {
    auto hole = static_cast<size_t>(&entry - entries_);
    for (size_t index = (hole + 1) & mask_; entries_[index].object != nullptr; index = (index + 1) & mask_) {
        if (((index - home_of(entries_[index].key)) & mask_) < ((index - hole) & mask_)) continue;
        entries_[hole] = entries_[index];
        hole = index;
    }
    entries_[hole] = {};
    --count_;
}

}  // namespace fathom
