// The class `dict`: https://docs.python.org/3.15/library/stdtypes.html#mapping-types-dict

#include "builtins/containers/containers.h"
#include "builtins/containers/dict_views.h"
#include "builtins/containers/reprs.h"
#include "builtins/containers/sequence.h"
#include "runtime/containers/dict_order.h"
#include "runtime/containers/frozen_dict.h"
#include "runtime/containers/set.h"
#include "runtime/protocols/iteration.h"

namespace fathom {
namespace {

Status add_keys(Vm& vm, Value result, Value keys, Value value) {
    // Sets and dicts know the hashes of their keys.
    if (result.is_exactly<Dict>() && keys.is_exactly<Dict>()) {
        for (size_t position = 0; const DictEntry* entry = keys.as<Dict>().next(position);) {
            vm.poll();
            TRY(result.as<Dict>().set(vm, entry->key, keys.as<Dict>().hash_of(*entry), value));
        }
    } else if (result.is_exactly<Dict>() && keys.is<Set>() && vm.type_of(keys).is_native) {
        size_t position = 0;
        for (SetEntry entry; (entry = keys.as<Set>().next_entry(position)).key;) {
            vm.poll();
            TRY(result.as<Dict>().set(vm, entry.key, entry.hash, value));
        }
    } else {
        Iteration items = TRY(iterate(vm, keys));
        while (const Value key = TRY(items.next(vm))) TRY(set_item(vm, result, key, value));
    }
    return {};
}

}  // namespace

Status update_dict(Vm& vm, Dict& dict, Value other, Keywords keywords) {
    if (other) TRY(dict.update(vm, other));
    vm.poll(keywords.size());
    for (size_t index = 0; index < keywords.size(); ++index) {
        TRY(dict.set(vm, keywords.names[index], keywords.values[index]));
    }
    return {};
}

Result<Value> dict_from_keys(Vm& vm, Type& type, Value keys, Value value) {
    const Value result = TRY(call(vm, &type));
    if (result.is<FrozenDict>()) {
        Dict* entries = result.as<FrozenDict>().entries->copy(vm);
        FrozenDict* filled = FrozenDict::create(vm, *entries);
        TRY(add_keys(vm, entries, keys, value));
        return call(vm, &type, filled);
    }
    TRY(add_keys(vm, result, keys, value));
    return result;
}

Result<bool> dicts_equal(Vm& vm, Dict& left, Dict& right) {
    if (left.size() != right.size()) return false;
    for (size_t position = 0; const DictEntry* next = left.next(position);) {
        vm.poll();
        const DictEntry entry = *next;
        const DictEntry* match = TRY(right.find(vm, entry.key, left.hash_of(*next)));
        if (match == nullptr || !TRY(items_match(vm, entry.value, match->value))) return false;
    }
    return true;
}

Result<Value> compare_dict(Vm& vm, Comparison comparison, Dict& dict, Value other) {
    Dict* entries = entries_of_any_dict(other);
    if (!is_equality(comparison) || entries == nullptr) return Value::not_implemented();
    return Value::boolean(TRY(dicts_equal(vm, dict, *entries)) == (comparison == Comparison::Equal));
}

Result<Dict*> copy_mapping(Vm& vm, Value mapping) {
    Dict* copy = Dict::create(vm);
    TRY(copy->update_from_mapping(vm, mapping));
    return copy;
}

Result<Value> merge_dicts(Vm& vm, Value left, Value right) {
    const Dict* first = entries_of_any_dict(left);
    const Dict* second = entries_of_any_dict(right);
    if (first == nullptr || second == nullptr) return Value::not_implemented();
    if (first->is_frozen && vm.type_of(left).is_native) {
        if (second->empty() && vm.type_of(right).is_native) return left;
        if (first->empty() && second->is_frozen && vm.type_of(right).is_native) return right;
    }
    Dict* result = TRY(copy_mapping(vm, left));
    TRY(result->update(vm, right));
    return first->is_frozen ? Value(FrozenDict::create(vm, *result)) : result;
}

size_t dict_table_size(Vm& vm, const Dict& dict) {
    return dict.table != nullptr ? vm.heap.cell_size(dict.table.get()) : 0;
}

namespace {

template <Comparison Which>
Result<Value> dict_compare(Vm& vm, Dict& self, Value other) {
    return compare_dict(vm, Which, self, other);
}

template <bool IsReversed>
Value dict_iter(Vm& vm, Dict& self) {
    return create_dict_iterator(vm, self, DictPart::Keys, IsReversed);
}

template <const ClassSpec* Spec>
DictView* dict_view(Vm& vm, Dict& self) {
    return DictView::create(vm, *Spec, self);
}

Result<bool> dict_contains(Vm& vm, Dict& self, Value key) { return static_cast<bool>(TRY(self.get(vm, key))); }
Status dict_set_item(Vm& vm, Dict& self, Value key, Value value) { return self.set(vm, key, value); }
void dict_clear(Vm& vm, Dict& self) { self.clear(vm); }

Status dict_delete_item(Vm& vm, Dict& self, Value key) {
    if (!TRY(self.remove(vm, key))) return vm.raise_with(KeyError, key);
    close_large_gaps(vm, self);
    return {};
}

Result<Value> dict_get(Vm& vm, Dict& self, Value key, Value fallback) {
    const Value value = TRY(self.get(vm, key));
    return value ? value : fallback;
}

Result<Value> dict_set_default(Vm& vm, Dict& self, Value key, Value fallback) {
    const Hash hash = TRY(self.hash_key(vm, key));
    if (const DictEntry* entry = TRY(self.find(vm, key, hash))) return entry->value;
    self.insert_new(vm, key, hash, fallback);
    return fallback;
}

Result<Value> dict_pop(Vm& vm, Dict& self, Value key, Value fallback) {
    const Value value = self.empty() ? Value() : TRY(self.remove(vm, key));
    if (!value && !fallback) return vm.raise_with(KeyError, key);
    close_large_gaps(vm, self);
    return value ? value : fallback;
}

Result<Tuple*> dict_pop_item(Vm& vm, Dict& self) {
    size_t position = SIZE_MAX;
    DictEntry* entry = self.previous(position);
    if (entry == nullptr) return vm.raise(KeyError, "popitem(): dictionary is empty");
    Tuple* item = Tuple::of(vm, entry->key, entry->value);
    self.remove_entry(vm, *entry);
    close_large_gaps(vm, self);
    return item;
}

Result<Dict*> dict_copy(Vm& vm, Dict& self) { return self.is_derived() ? copy_mapping(vm, &self) : self.copy(vm); }

Result<Value> dict_reflected_or(Vm& vm, Value self, Value other) { return merge_dicts(vm, other, self); }

Result<Dict*> dict_or_in_place(Vm& vm, Dict& self, Value other) {
    TRY(self.update(vm, other));
    return &self;
}

size_t dict_sizeof(Vm& vm, Dict& self) { return instance_size(self) + dict_table_size(vm, self); }

constexpr Definition kDefinitions[] = {
    blank_constructor(),
    method<"__init__(self, other=?, /, **kwargs)", update_dict>(),
    method<"__repr__(self, /)", container_repr<Dict>>(),
    FATHOM_COMPARISON_METHODS(dict_compare),
    method<"__iter__(self, /)", dict_iter<false>>(),
    method<"__reversed__(self, /)", dict_iter<true>>(),
    method<"__len__(self, /)", size_of<Dict>>(),
    method<"__contains__(self, key, /)", dict_contains>(),
    method<"__getitem__(self, key, /)", dict_subscript>(),
    method<"__setitem__(self, key, value, /)", dict_set_item>(),
    method<"__delitem__(self, key, /)", dict_delete_item>(),
    method<"__or__(self, value, /)", merge_dicts>(),
    method<"__ror__(self, value, /)", dict_reflected_or>(),
    method<"__ior__(self, value, /)", dict_or_in_place>(),
    method<"__sizeof__(self, /)", dict_sizeof>(),
    method<"clear(self, /)", dict_clear>(),
    method<"copy(self, /)", dict_copy>(),
    method<"get(self, key, default=None, /)", dict_get>(),
    method<"setdefault(self, key, default=None, /)", dict_set_default>(),
    method<"pop(self, key, default=?, /)", dict_pop>(),
    method<"popitem(self, /)", dict_pop_item>(),
    method<"keys(self, /)", dict_view<&kDictKeysClass>>(),
    method<"values(self, /)", dict_view<&kDictValuesClass>>(),
    method<"items(self, /)", dict_view<&kDictItemsClass>>(),
    method<"update(self, other=?, /, **kwargs)", update_dict>(),
    class_method<"fromkeys(cls, iterable, value=None, /)", dict_from_keys>(),
    generic_alias_method(),
};

}  // namespace

constinit const ClassSpec Dict::kClass =
    describe_class<Dict>("dict", kDefinitions, kSubclassable | kMatchesMapping | kMatchesSelf | kUnhashable);

}  // namespace fathom
