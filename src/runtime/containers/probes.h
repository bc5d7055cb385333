// The order in which a dict or a set is searched, and the searches that take neither a step nor a call. Each is given
// `match`, which compares the wanted key with one that may have its hash, and so can be made for one kind of key.
#pragma once

#include "runtime/containers/dict.h"
#include "runtime/containers/set.h"
#include "runtime/protocols/quick_compare.h"

namespace fathom {

// Consecutive hashes take consecutive places, and collisions bring in the higher bits a few at a time.
class DictProbe {
public:
    DictProbe(DictTable& table, Hash hash)
        : entries_(table.entries()),
          indexes_(table.indexes()),
          mask_(table.mask),
          tag_(static_cast<uint32_t>(hash) & ~table.mask),
          rest_(static_cast<uint64_t>(hash)),
          place_(rest_ & mask_) {}

    bool is_free() const { return indexes_[place_] == 0; }
    // Of an index that is not free: the entry, or null if it cannot have the hash.
    DictEntry* candidate() const {
        const uint32_t position = indexes_[place_] ^ tag_;
        return position <= mask_ ? &entries_[position - 1] : nullptr;
    }
    void point_at(uint32_t position) const { indexes_[place_] = tag_ | (position + 1); }
    void advance() {
        rest_ >>= 5;
        place_ = (place_ * 5 + rest_ + 1) & mask_;
    }

private:
    DictEntry* entries_;
    uint32_t* indexes_;
    uint32_t mask_;
    uint32_t tag_;
    uint64_t rest_;
    uint64_t place_;
};

// The positions to try for a hash: short runs of neighbours, with jumps between them that mix in its higher bits.
class SetProbe {
public:
    SetProbe(Hash hash, size_t capacity)
        : mask_(capacity - 1), unused_bits_(static_cast<size_t>(hash)), start_(unused_bits_ & mask_), at_(start_) {}

    size_t position() const { return at_; }
    // False if the search has grown so long that this jump counts as a step.
    bool advance() {
        if (at_ < start_ + kNeighbours && start_ + kNeighbours <= mask_) {
            ++at_;
            return true;
        }
        unused_bits_ >>= 5;
        at_ = start_ = (start_ * 5 + 1 + unused_bits_) & mask_;
        return ++jump_count_ <= kFreeJumps;
    }
    void advance(Vm& vm) {
        if (!advance()) vm.poll();
    }

private:
    static constexpr size_t kNeighbours = 9;
    static constexpr size_t kFreeJumps = 64;

    size_t mask_;
    size_t unused_bits_;
    size_t start_;
    size_t at_;
    size_t jump_count_ = 0;
};

template <class Match>
[[gnu::always_inline]] inline Dict::Guess search_table(const Dict& dict, Hash hash, const Match& match) {
    if (hash == -1 || dict.table == nullptr) return {nullptr, hash != -1};
    for (DictProbe probe(*dict.table, hash); !probe.is_free(); probe.advance()) {
        DictEntry* entry = probe.candidate();
        if (entry == nullptr || !entry->key) continue;
        const Answer answer = match(entry->key);
        if (answer == Answer::Yes) return {entry, true};
        if (answer == Answer::Unknown && dict.hash_of(*entry) == hash) return {nullptr, false};
    }
    return {nullptr, true};
}

template <class Match>
[[gnu::always_inline]] inline Set::Guess search_table(const Set& set, Hash hash, const Match& match) {
    if (hash == -1 || set.table == nullptr) return {nullptr, hash != -1};
    SetProbe probe(hash, set.capacity());
    do {
        SetEntry* entry = set.table->data<SetEntry>() + probe.position();
        if (!entry->key && entry->hash == 0) return {nullptr, true};
        if (entry->hash != hash) continue;
        const Answer answer = match(entry->key);
        if (answer != Answer::No) return {answer == Answer::Yes ? entry : nullptr, answer == Answer::Yes};
    } while (probe.advance());
    return {nullptr, false};
}

template <class Table>
[[gnu::always_inline]] inline auto search_for_key(const Table& table, Value key, Hash hash) {
    return search_table(table, hash, [key](Value present) { return match_keys(present, key); });
}

}  // namespace fathom
