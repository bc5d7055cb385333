// A hash table from a word to an object, which the collector does not look into, and may prune while it runs.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/object.h"

namespace fathom {

class AddressTable {
public:
    struct Entry {
        uintptr_t key;
        Object* object;  // null in a free entry
    };

    // Keys need not be unique: `accept` chooses among the objects that have this one.
    template <class Accept>
    Entry* find(uintptr_t key, const Accept& accept) const {
        if (count_ == 0) return nullptr;
        for (size_t index = home_of(key); entries_[index].object != nullptr; index = (index + 1) & mask_) {
            if (entries_[index].key == key && accept(*entries_[index].object)) return &entries_[index];
        }
        return nullptr;
    }
    Entry* find(const void* key) const {
        return find(reinterpret_cast<uintptr_t>(key), [](const Object&) { return true; });
    }

    // These two may collect.
    void insert(Vm& vm, uintptr_t key, Object& object);
    void reserve(Vm& vm, size_t total);
    void erase(Entry& entry);

    // `keep` may see an entry twice.
    template <class Keep>
    void retain(const Keep& keep) {
        for (Entry& entry : entries()) {
            while (entry.object != nullptr && !keep(entry)) erase(entry);
        }
    }

    std::span<Entry> entries() const { return {entries_, entries_ == nullptr ? 0 : mask_ + 1}; }
    int shift() const { return shift_; }
    // Whoever owns the table must keep this alive.
    ByteBuffer* storage() const { return storage_; }

private:
    size_t home_of(uintptr_t key) const { return key * 0x9E3779B97F4A7C15 >> shift_; }
    void place(const Entry& entry);

    ByteBuffer* storage_ = nullptr;
    Entry* entries_ = nullptr;
    size_t mask_ = 0;
    size_t count_ = 0;
    int shift_ = 0;
};

}  // namespace fathom
