#include "runtime/containers/set_algebra.h"

#include "runtime/containers/dict.h"
#include "runtime/protocols/iteration.h"
#include "runtime/protocols/quick_compare.h"

namespace fathom {
namespace {

// The keys of an iterable with their hashes, which a set already knows.
class KeyWalk {
public:
    explicit KeyWalk(Set& set) : set_(&set), items_(Value(), 0) {}
    explicit KeyWalk(Iteration items) : items_(items) {}

    static Result<KeyWalk> over(Vm& vm, Value iterable) {
        if (iterable.is<Set>()) return KeyWalk(iterable.as<Set>());
        return KeyWalk(TRY(iterate(vm, iterable)));
    }

    // CPython leaves the error for an unhashable key as it is only in an intersection.
    [[gnu::always_inline]] Result<Value> next(Vm& vm, bool names_use = true) {
        if (set_ != nullptr) {
            const size_t before = position_;
            const SetEntry entry = set_->next_entry(position_);
            vm.poll(1 + (position_ - before) / 8);
            hash_ = entry.hash;
            return entry.key;
        }
        const Value key = TRY(items_.next(vm));
        if (key) hash_ = TRY(names_use ? Set::hash_key(vm, key) : quick_hash(vm, key));
        return key;
    }
    // Of the last key.
    Hash hash() const { return hash_; }

private:
    Set* set_ = nullptr;
    Iteration items_;
    size_t position_ = 0;
    Hash hash_ = 0;
};

Result<Set*> filled_with(Vm& vm, Set* set, Value iterable) {
    TRY(set->update(vm, iterable));
    return set;
}

Set* create_like(Vm& vm, const Set& set) { return set.is_frozen() ? Set::create_frozen(vm) : Set::create(vm); }

Result<bool> has_key(Vm& vm, Value set_or_dict, Value key, Hash hash) {
    if (set_or_dict.is<Set>()) return set_or_dict.as<Set>().contains(vm, key, hash);
    return TRY(set_or_dict.as<Dict>().find(vm, key, hash)) != nullptr;
}

// Whether the presence of every key in `set` is as `expected`.
[[gnu::always_inline]] inline Result<bool> all_have_presence(Vm& vm, KeyWalk keys, Set& set, bool expected) {
    while (const Value key = TRY(keys.next(vm))) {
        if (TRY(set.contains(vm, key, keys.hash())) != expected) return false;
    }
    return true;
}

Status toggle_key(Vm& vm, Set& set, Value key, Hash hash) {
    return TRY(set.discard(vm, key, hash)) ? Status() : set.add(vm, key, hash);
}

}  // namespace

Result<Set*> to_set(Vm& vm, Value iterable) { return filled_with(vm, Set::create(vm), iterable); }

Result<Set*> copy_set(Vm& vm, Set& set) { return filled_with(vm, create_like(vm, set), &set); }

Result<Set*> set_union(Vm& vm, Set& set, Value other) {
    Set* result = TRY(copy_set(vm, set));
    if (other == Value(&set)) return result;
    return filled_with(vm, result, other);
}

Result<Set*> set_intersection(Vm& vm, Set& set, Value other) {
    if (other == Value(&set)) return copy_set(vm, set);
    const bool walks_self = other.is<Set>() && other.as<Set>().size() > set.size();
    Set& searched = walks_self ? other.as<Set>() : set;
    KeyWalk keys = TRY(KeyWalk::over(vm, walks_self ? Value(&set) : other));
    Set* result = create_like(vm, set);
    while (const Value key = TRY(keys.next(vm, false))) {
        if (!TRY(searched.contains(vm, key, keys.hash()))) continue;
        TRY(result->add(vm, key, keys.hash()));
        if (result->size() >= searched.size()) break;
    }
    return result;
}

Result<Set*> set_difference(Vm& vm, Set& set, Value other) {
    const bool is_searchable = other.is<Set>() || other.is_exactly<Dict>();
    if (!is_searchable || set.size() / 4 > (other.is<Set>() ? other.as<Set>().size() : other.as<Dict>().size())) {
        Set* result = TRY(copy_set(vm, set));
        TRY(remove_keys(vm, *result, other));
        return result;
    }
    Set* result = create_like(vm, set);
    KeyWalk keys(set);
    while (const Value key = TRY(keys.next(vm))) {
        if (!TRY(has_key(vm, other, key, keys.hash()))) TRY(result->add(vm, key, keys.hash()));
    }
    return result;
}

Result<Set*> set_symmetric_difference(Vm& vm, Set& set, Value other) {
    Set* result = TRY(filled_with(vm, create_like(vm, set), other));
    TRY(toggle_keys(vm, *result, &set));
    return result;
}

void adopt_keys(Set& set, const Set& source) {
    set.table = source.table.get();
    set.length = source.length;
    set.filled = source.filled;
}

Status remove_keys(Vm& vm, Set& set, Value other) {
    if (other == Value(&set)) {
        set.clear();
        return {};
    }
    if (other.is<Set>() && other.as<Set>().size() / 8 > set.size()) other = TRY(set_intersection(vm, set, other));
    KeyWalk keys = TRY(KeyWalk::over(vm, other));
    while (const Value key = TRY(keys.next(vm))) TRY(set.discard(vm, key, keys.hash()));
    if (set.filled - set.length > (set.capacity() - 1) / 4) set.rehash(vm);
    return {};
}

Status toggle_keys(Vm& vm, Set& set, Value other) {
    if (other == Value(&set)) {
        set.clear();
        return {};
    }
    if (other.is_exactly<Dict>()) {
        for (size_t position = 0; const DictEntry* entry = other.as<Dict>().next(position);) {
            vm.poll();
            TRY(toggle_key(vm, set, entry->key, other.as<Dict>().hash_of(*entry)));
        }
        return {};
    }
    KeyWalk keys(other.is<Set>() ? other.as<Set>() : *TRY(to_set(vm, other)));
    while (const Value key = TRY(keys.next(vm))) TRY(toggle_key(vm, set, key, keys.hash()));
    return {};
}

Result<bool> is_subset(Vm& vm, Set& set, Value other) {
    if (!other.is<Set>()) return TRY(set_intersection(vm, set, other))->size() == set.size();
    if (set.size() > other.as<Set>().size()) return false;
    return all_have_presence(vm, KeyWalk(set), other.as<Set>(), true);
}

Result<bool> is_superset(Vm& vm, Set& set, Value other) {
    if (other.is<Set>()) return is_subset(vm, other.as<Set>(), &set);
    return all_have_presence(vm, TRY(KeyWalk::over(vm, other)), set, true);
}

Result<bool> is_disjoint(Vm& vm, Set& set, Value other) {
    if (other.is<Set>() && other.as<Set>().size() > set.size()) {
        return all_have_presence(vm, KeyWalk(set), other.as<Set>(), false);
    }
    return all_have_presence(vm, TRY(KeyWalk::over(vm, other)), set, false);
}

}  // namespace fathom
