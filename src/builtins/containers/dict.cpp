// The class `dict`: https://docs.python.org/3.11/library/stdtypes.html#mapping-types-dict

#include "builtins/containers/containers.h"
#include "builtins/containers/dict_views.h"
#include "builtins/containers/reprs.h"
#include "builtins/containers/sequence.h"
#include "runtime/containers/dict_order.h"
#include "runtime/containers/set.h"
#include "runtime/protocols/iteration.h"

namespace fathom {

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
    // Sets and dicts know the hashes of their keys.
    if (result.is_exactly<Dict>() && keys.is_exactly<Dict>()) {
        for (size_t position = 0; const DictEntry* entry = keys.as<Dict>().next(position);) {
            vm.poll();
            TRY(result.as<Dict>().set(vm, entry->key, entry->hash, value));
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
    return result;
}

Result<bool> dicts_equal(Vm& vm, Dict& left, Dict& right) {
    if (left.size() != right.size()) return false;
    for (size_t position = 0; const DictEntry* next = left.next(position);) {
        vm.poll();
        const DictEntry entry = *next;
        const DictEntry* match = TRY(right.find(vm, entry.key, entry.hash));
        if (match == nullptr || !TRY(items_match(vm, entry.value, match->value))) return false;
    }
    return true;
}

namespace {

template <Comparison Which>
Result<Value> dict_compare(Vm& vm, Dict& self, Value other) {
    if (!is_equality(Which) || !other.is<Dict>()) return Value::not_implemented();
    return Value::boolean(TRY(dicts_equal(vm, self, other.as<Dict>())) == (Which == Comparison::Equal));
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
    const Hash hash = TRY(hash_of(vm, key));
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

// A subclass that iterates in its own way is copied in that way.
Result<Dict*> dict_copy(Vm& vm, Dict& self) {
    if (!self.is_derived()) return self.copy(vm);
    Dict* copy = Dict::create(vm);
    TRY(copy->update_from_mapping(vm, &self));
    return copy;
}

Result<Value> dict_or(Vm& vm, Value left, Value right) {
    if (!left.is<Dict>() || !right.is<Dict>()) return Value::not_implemented();
    Dict* result = TRY(dict_copy(vm, left.as<Dict>()));
    TRY(result->update(vm, right));
    return result;
}

Result<Value> dict_reflected_or(Vm& vm, Value self, Value other) { return dict_or(vm, other, self); }

Result<Dict*> dict_or_in_place(Vm& vm, Dict& self, Value other) {
    TRY(self.update(vm, other));
    return &self;
}

size_t dict_sizeof(Vm& vm, Dict& self) {
    return instance_size(self) + (self.table != nullptr ? vm.heap.cell_size(self.table.get()) : 0);
}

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
    method<"__or__(self, value, /)", dict_or>(),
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
