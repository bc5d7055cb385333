// The class `frozendict`: https://docs.python.org/3.15/library/stdtypes.html#frozendict

#include "runtime/containers/frozen_dict.h"

#include "builtins/containers/containers.h"
#include "builtins/containers/dict_views.h"
#include "builtins/containers/reprs.h"
#include "builtins/containers/sequence.h"
#include "runtime/containers/set.h"

namespace fathom {
namespace {

Result<Value> frozen_new(Vm& vm, Type& type, Value source, Keywords keywords) {
    if (source && keywords.empty() && source.is<FrozenDict>() && vm.type_of(source).is_native) {
        return type.is_native ? source : FrozenDict::create(vm, type, *source.as<FrozenDict>().entries);
    }
    FrozenDict* frozen = FrozenDict::create(vm, type, *Dict::create(vm));
    TRY(update_dict(vm, *frozen->entries, source, keywords));
    return frozen;
}

Result<Str*> frozen_repr(Vm& vm, FrozenDict& self) {
    StrBuilder text(vm);
    text.append(short_name_of(self));
    text.append('(');
    if (self.size() != 0) TRY(append_container(vm, text, *self.entries));
    text.append(')');
    return text.finish();
}

// That of frozenset(self.items()).
Result<Hash> frozen_hash(Vm& vm, FrozenDict& self) {
    if (self.cached_hash != 0) return self.cached_hash;
    UnorderedHash hash(self.size());
    for (size_t position = 0; const DictEntry* entry = self.entries->next(position);) {
        vm.poll();
        hash.add(TRY(hash_of(vm, Tuple::of(vm, entry->key, entry->value))));
    }
    return self.cached_hash = hash.finish();
}

template <Comparison Which>
Result<Value> frozen_compare(Vm& vm, FrozenDict& self, Value other) {
    return compare_dict(vm, Which, *self.entries, other);
}

template <bool IsReversed>
Value frozen_iter(Vm& vm, FrozenDict& self) {
    return create_dict_iterator(vm, *self.entries, DictPart::Keys, IsReversed);
}

template <const ClassSpec* Spec>
DictView* frozen_view(Vm& vm, FrozenDict& self) {
    return DictView::create(vm, *Spec, *self.entries);
}

Result<bool> frozen_contains(Vm& vm, FrozenDict& self, Value key) { return contains(vm, self.entries, key); }

Result<Value> frozen_get(Vm& vm, FrozenDict& self, Value key, Value fallback) {
    const Value value = TRY(self.entries->get(vm, key));
    return value ? value : fallback;
}

Result<Value> frozen_subscript(Vm& vm, FrozenDict& self, Value key) {
    if (const Value value = TRY(self.entries->get(vm, key))) return value;
    if (const Value missing = self.type().special(Special::Missing)) return call_unbound(vm, missing, &self, key);
    return vm.raise_with(KeyError, key);
}

Result<Value> frozen_reflected_or(Vm& vm, Value self, Value other) { return merge_dicts(vm, other, self); }

Result<FrozenDict*> frozen_copy(Vm& vm, FrozenDict& self) {
    return self.type().is_native ? &self : FrozenDict::create(vm, *TRY(copy_mapping(vm, &self)));
}

Result<Tuple*> frozen_new_arguments(Vm& vm, FrozenDict& self) { return Tuple::of(vm, TRY(copy_mapping(vm, &self))); }

size_t frozen_sizeof(Vm& vm, FrozenDict& self) {
    return instance_size(self) + sizeof(Dict) + dict_table_size(vm, *self.entries);
}

constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, other=?, /, **kwargs)", frozen_new>(),
    method<"__repr__(self, /)", frozen_repr>(),
    method<"__hash__(self, /)", frozen_hash>(),
    FATHOM_COMPARISON_METHODS(frozen_compare),
    method<"__iter__(self, /)", frozen_iter<false>>(),
    method<"__reversed__(self, /)", frozen_iter<true>>(),
    method<"__len__(self, /)", size_of<FrozenDict>>(),
    method<"__contains__(self, key, /)", frozen_contains>(),
    method<"__getitem__(self, key, /)", frozen_subscript>(),
    method<"__or__(self, value, /)", merge_dicts>(),
    method<"__ror__(self, value, /)", frozen_reflected_or>(),
    method<"__getnewargs__(self, /)", frozen_new_arguments>(),
    method<"__sizeof__(self, /)", frozen_sizeof>(),
    method<"copy(self, /)", frozen_copy>(),
    method<"get(self, key, default=None, /)", frozen_get>(),
    method<"keys(self, /)", frozen_view<&kDictKeysClass>>(),
    method<"values(self, /)", frozen_view<&kDictValuesClass>>(),
    method<"items(self, /)", frozen_view<&kDictItemsClass>>(),
    class_method<"fromkeys(cls, iterable, value=None, /)", dict_from_keys>(),
    generic_alias_method(),
};

}  // namespace

constinit const ClassSpec FrozenDict::kClass =
    describe_class<FrozenDict>("frozendict", kDefinitions, kSubclassable | kMatchesMapping | kMatchesSelf);

}  // namespace fathom
