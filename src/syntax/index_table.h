// A hash table of indexes into an array that its user keeps. So one small table serves every kind of key.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/arena.h"

namespace fathom::syntax {

inline uint64_t mix_hash(uint64_t hash, uint64_t word) {
    const uint64_t product = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return product ^ (product >> 32);
}

uint64_t hash_text(std::string_view text);

// Equal texts are mostly one identifier's, and so lie at one address.
inline bool is_same_text(std::string_view left, std::string_view right) {
    return left.size() == right.size() && (left.data() == right.data() || left == right);
}

class IndexTable {
public:
    static constexpr uint32_t kMissing = UINT32_MAX;

    explicit IndexTable(Arena& arena) : arena_(arena) {}

    // The index with this hash that `matches` accepts, or kMissing.
    template <class Matches>
    uint32_t find(uint64_t hash, const Matches& matches) const {
        if (slots_.empty()) return kMissing;
        for (size_t place = hash & (slots_.size() - 1);; place = following(place)) {
            const Slot& slot = slots_[place];
            if (slot.index == kMissing) return kMissing;
            if (slot.hash == static_cast<uint32_t>(hash) && matches(slot.index)) return slot.index;
        }
    }

    void add(uint64_t hash, size_t index) {
        if (2 * ++count_ > slots_.size()) grow();
        insert({static_cast<uint32_t>(hash), static_cast<uint32_t>(index)});
    }

    void clear() {
        slots_ = {};
        count_ = 0;
    }

private:
    struct Slot {
        uint32_t hash;
        uint32_t index;
    };

    // It polls, because a source can be made of keys that collide.
    size_t following(size_t place) const {
        arena_.budget().poll();
        return (place + 1) & (slots_.size() - 1);
    }

    void insert(Slot slot) {
        size_t place = slot.hash & (slots_.size() - 1);
        while (slots_[place].index != kMissing) place = following(place);
        slots_[place] = slot;
    }

    void grow() {
        const size_t size = std::max<size_t>(16, 2 * slots_.size());
        const std::span<Slot> old = std::exchange(slots_, {ArenaAllocator<Slot>(arena_).allocate(size), size});
        std::fill(slots_.begin(), slots_.end(), Slot{0, kMissing});
        for (const Slot& slot : old) {
            if (slot.index != kMissing) insert(slot);
        }
    }

    Arena& arena_;
    std::span<Slot> slots_;
    size_t count_ = 0;
};

}  // namespace fathom::syntax
