// https://docs.python.org/3.15/library/collections.html#collections.OrderedDict
//
// The order is the dict's own, so there is no list of keys to keep in step with it. Moving a key to either end takes
// its entry out and puts it back there.

#include "builtins/containers/containers.h"
#include "builtins/containers/dict_views.h"
#include "builtins/iterators/iterators.h"
#include "modules/collections/collections.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/dict_order.h"
#include "runtime/containers/frozen_dict.h"
#include "runtime/protocols/iteration.h"
#include "runtime/sorting/ordering.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

struct OrderedDict : Dict {
    // Advances whenever a key is added, removed or moved.
    size_t version;
};

bool is_ordered_dict(Value value) { return value.is<Dict>() && has_native_class(value.as<Dict>(), kOrderedDictClass); }

Raised raise_mutated(Vm& vm) { return vm.raise(RuntimeError, "OrderedDict mutated during iteration"); }

// ---- Iterators and views

struct OrderedIterator : Object {
    static const ClassSpec kClass;

    Field<OrderedDict> dict;  // null once exhausted
    size_t version;
    size_t expected_size;
    size_t position;
    size_t remaining;
    DictPart part;
    bool is_reversed;

    void trace(Tracer& trace) const { trace(dict); }
};

Result<Value> iterator_next_pair(Vm& vm, OrderedIterator& self, Value& second) {
    if (self.remaining == 0) {
        self.dict = nullptr;
        return Value();
    }
    const OrderedDict& dict = *self.dict;
    if (dict.version != self.version || dict.size() != self.expected_size) {
        self.remaining = 0;
        return dict.version != self.version ? raise_mutated(vm)
                                            : vm.raise(RuntimeError, "OrderedDict changed size during iteration");
    }
    const DictEntry* entry = self.is_reversed ? dict.previous(self.position) : dict.next(self.position);
    if (entry == nullptr) return Value();
    --self.remaining;
    if (self.part == DictPart::Items) second = entry->value;
    return self.part == DictPart::Values ? entry->value : entry->key;
}

Result<Value> iterator_reduce(Vm& vm, OrderedIterator& self) {
    auto* copy = vm.make<OrderedIterator>();
    *copy = self;
    return reduce_by_draining(vm, copy);
}

constexpr Definition kIteratorDefinitions[] = {
    iter_self_method(),
    next_method<next_as_tuple<OrderedIterator, iterator_next_pair>, iterator_next_pair>(),
    method<"__reduce__(self, /)", iterator_reduce>(),
};

constinit const ClassSpec OrderedIterator::kClass =
    describe_class<OrderedIterator>("odict_iterator", kIteratorDefinitions);

template <DictPart Part, bool IsReversed>
OrderedIterator* ordered_iter(Vm& vm, OrderedDict& self) {
    auto* iterator = vm.make<OrderedIterator>();
    iterator->dict = &self;
    iterator->version = self.version;
    iterator->expected_size = iterator->remaining = self.size();
    iterator->position = IsReversed ? SIZE_MAX : 0;
    iterator->part = Part;
    iterator->is_reversed = IsReversed;
    return iterator;
}

template <DictPart Part, bool IsReversed>
OrderedIterator* view_iter(Vm& vm, DictView& self) {
    return ordered_iter<Part, IsReversed>(vm, static_cast<OrderedDict&>(*self.dict));
}

template <DictPart Part>
constexpr Definition kViewDefinitions[] = {
    method<"__iter__(self, /)", view_iter<Part, false>>(),
    method<"__reversed__(self, /)", view_iter<Part, true>>(),
};

constexpr ClassSpec kViewClasses[] = {
    describe_class<DictView>("odict_keys", kViewDefinitions<DictPart::Keys>, 0, {.base = &kDictKeysClass}),
    describe_class<DictView>("odict_values", kViewDefinitions<DictPart::Values>, 0, {.base = &kDictValuesClass}),
    describe_class<DictView>("odict_items", kViewDefinitions<DictPart::Items>, 0, {.base = &kDictItemsClass}),
};

template <DictPart Part>
DictView* ordered_view(Vm& vm, OrderedDict& self) {
    return DictView::create(vm, kViewClasses[static_cast<size_t>(Part)], self);
}

// ---- Changes

Status ordered_set_item(Vm& vm, OrderedDict& self, Value key, Value value) {
    const size_t size = self.size();
    TRY(self.set(vm, key, value));
    if (self.size() != size) ++self.version;
    return {};
}

Result<Value> ordered_pop(Vm& vm, OrderedDict& self, Value key, Value fallback) {
    if (const Value value = TRY(self.remove(vm, key))) {
        ++self.version;
        close_large_gaps(vm, self);
        return value;
    }
    if (!fallback) return vm.raise_with(KeyError, key);
    return fallback;
}

Status ordered_delete_item(Vm& vm, OrderedDict& self, Value key) {
    TRY(ordered_pop(vm, self, key, Value()));
    return {};
}

DictEntry* end_entry(const Dict& dict, bool is_last) {
    size_t position = is_last ? SIZE_MAX : 0;
    return is_last ? dict.previous(position) : dict.next(position);
}

Result<Tuple*> ordered_pop_item(Vm& vm, OrderedDict& self, bool is_last) {
    DictEntry* entry = end_entry(self, is_last);
    if (entry == nullptr) return vm.raise(KeyError, "dictionary is empty");
    Tuple* item = Tuple::of(vm, entry->key, entry->value);
    self.remove_entry(vm, *entry);
    ++self.version;
    close_large_gaps(vm, self);
    return item;
}

Status ordered_move_to_end(Vm& vm, OrderedDict& self, Value key, bool is_last) {
    DictEntry* entry = self.empty() ? nullptr : TRY(self.find(vm, key, TRY(hash_of(vm, key))));
    if (entry == nullptr) return vm.raise_with(KeyError, key);
    if (entry == end_entry(self, is_last)) return {};
    const DictEntry moved = *entry;
    const Hash hash = self.hash_of(*entry);
    ++self.version;
    self.remove_entry(vm, *entry);
    close_large_gaps(vm, self);
    if (is_last) {
        self.insert_new(vm, moved.key, hash, moved.value);
    } else {
        insert_first(vm, self, moved, hash);
    }
    return {};
}

void ordered_clear(Vm& vm, OrderedDict& self) {
    self.clear(vm);
    ++self.version;
}

// The rest go through the protocols, which a subclass may have changed.

Result<Value> ordered_set_default(Vm& vm, OrderedDict& self, Value key, Value fallback) {
    if (TRY(contains(vm, &self, key))) return get_item(vm, &self, key);
    TRY(set_item(vm, &self, key, fallback));
    return fallback;
}

Status store_pair(Vm& vm, Value target, Value pair) {
    Iteration parts = TRY(iterate(vm, pair));
    const Value key = TRY(parts.next(vm));
    if (!key) return vm.raise(ValueError, "need more than 0 values to unpack");
    const Value value = TRY(parts.next(vm));
    if (!value) return vm.raise(ValueError, "need more than 1 value to unpack");
    if (TRY(parts.next(vm))) return vm.raise(ValueError, "too many values to unpack (expected 2)");
    return set_item(vm, target, key, value);
}

Status store_from_mapping(Vm& vm, Value target, Value mapping, Value keys) {
    Iteration walk = TRY(iterate(vm, keys));
    while (const Value key = TRY(walk.next(vm))) TRY(set_item(vm, target, key, TRY(get_item(vm, mapping, key))));
    return {};
}

Status store_all(Vm& vm, Value target, Value source) {
    if (source.is_exactly<Dict>()) {
        source = TRY(to_list(vm, DictView::create(vm, kDictItemsClass, source.as<Dict>())));
    } else if (const Value keys = TRY(find_attribute(vm, source, vm.name("keys")))) {
        return store_from_mapping(vm, target, source, TRY(call(vm, keys)));
    } else if (const Value items = TRY(find_attribute(vm, source, vm.name("items")))) {
        source = TRY(call(vm, items));
    }
    Iteration pairs = TRY(iterate(vm, source));
    while (const Value pair = TRY(pairs.next(vm))) TRY(store_pair(vm, target, pair));
    return {};
}

Status ordered_update(Vm& vm, OrderedDict& self, Values sources, Keywords keywords) {
    if (sources.size() > 1) {
        return vm.raise(TypeError, "update() takes at most 1 positional argument ({} given)", sources.size());
    }
    if (!sources.empty()) TRY(store_all(vm, &self, sources[0]));
    return keywords.empty() ? Status() : store_all(vm, &self, keywords_to_dict(vm, keywords));
}

Status ordered_init(Vm& vm, OrderedDict& self, Values sources, Keywords keywords) {
    if (sources.size() > 1) return vm.raise(TypeError, "expected at most 1 argument, got {}", sources.size());
    return ordered_update(vm, self, sources, keywords);
}

Result<Value> ordered_copy(Vm& vm, OrderedDict& self) {
    const Value copy = TRY(call(vm, &self.type()));
    const size_t version = self.version;
    TRY(store_from_mapping(vm, copy, &self, ordered_iter<DictPart::Keys, false>(vm, self)));
    if (self.version != version) return raise_mutated(vm);
    return copy;
}

// ---- Operators

template <bool IsReflected>
Result<Value> ordered_or(Vm& vm, OrderedDict& self, Value other) {
    if (entries_of_any_dict(other) == nullptr) return Value::not_implemented();
    const Value result = TRY(call(vm, &self.type(), IsReflected ? other : &self));
    TRY(store_all(vm, result, IsReflected ? &self : other));
    return result;
}

Result<Value> ordered_or_in_place(Vm& vm, OrderedDict& self, Value other) {
    TRY(store_all(vm, &self, other));
    return &self;
}

Result<bool> have_same_order(Vm& vm, const OrderedDict& left, const OrderedDict& right) {
    const size_t versions = left.version + right.version;
    for (size_t left_position = 0, right_position = 0;;) {
        vm.poll();
        const DictEntry* first = left.next(left_position);
        const DictEntry* second = right.next(right_position);
        if (first == nullptr || second == nullptr) return first == second;
        const bool matches = TRY(items_match(vm, first->key, second->key));
        if (left.version + right.version != versions) return raise_mutated(vm);
        if (!matches) return false;
    }
}

template <Comparison Which>
Result<Value> ordered_compare(Vm& vm, OrderedDict& self, Value other) {
    if (!is_equality(Which) || !other.is<Dict>()) return Value::not_implemented();
    const bool is_equal =
        TRY(dicts_equal(vm, self, other.as<Dict>())) &&
        (!is_ordered_dict(other) || TRY(have_same_order(vm, self, static_cast<OrderedDict&>(other.as<Dict>()))));
    return Value::boolean(is_equal == (Which == Comparison::Equal));
}

Result<Str*> ordered_repr(Vm& vm, OrderedDict& self) {
    if (self.empty()) return format_text(vm, "{}()", short_name_of(self));
    const ReprGuard guard(vm, self);
    if (guard.is_reentered()) return &vm.name("...");
    const Value items = TRY(call(vm, &vm.type<Dict>(), &self));
    return format_text(vm, "{}({})", short_name_of(self), TRY(repr(vm, items)));
}

Result<Tuple*> ordered_reduce(Vm& vm, OrderedDict& self) {
    const Value state = TRY(pickled_state(vm, self));
    const Value items = TRY(get_iterator(vm, TRY(call_method(vm, &self, vm.name("items")))));
    return Tuple::of(vm, &self.type(), vm.empty_tuple, state, Value::none(), items);
}

constexpr Definition kDefinitions[] = {
    method<"__init__(self, /, *args, **kwargs)", ordered_init>(),
    method<"__repr__(self, /)", ordered_repr>(),
    FATHOM_COMPARISON_METHODS(ordered_compare),
    method<"__iter__(self, /)", ordered_iter<DictPart::Keys, false>>(),
    method<"__reversed__(self, /)", ordered_iter<DictPart::Keys, true>>(),
    method<"__setitem__(self, key, value, /)", ordered_set_item>(),
    method<"__delitem__(self, key, /)", ordered_delete_item>(),
    method<"__or__(self, value, /)", ordered_or<false>>(),
    method<"__ror__(self, value, /)", ordered_or<true>>(),
    method<"__ior__(self, value, /)", ordered_or_in_place>(),
    method<"__reduce__(self, /)", ordered_reduce>(),
    method<"keys(self, /)", ordered_view<DictPart::Keys>>(),
    method<"values(self, /)", ordered_view<DictPart::Values>>(),
    method<"items(self, /)", ordered_view<DictPart::Items>>(),
    method<"clear(self, /)", ordered_clear>(),
    method<"copy(self, /)", ordered_copy>(),
    method<"move_to_end(self, /, key, last=True)", ordered_move_to_end>(),
    method<"pop(self, /, key, default=?)", ordered_pop>(),
    method<"popitem(self, /, last=True)", ordered_pop_item>(),
    method<"setdefault(self, /, key, default=None)", ordered_set_default>(),
    method<"update(self, /, *args, **kwargs)", ordered_update>(),
    class_method<"fromkeys(cls, /, iterable, value=None)", dict_from_keys>(),
};

}  // namespace

constinit const ClassSpec kOrderedDictClass = describe_class<OrderedDict>(
    "collections.OrderedDict", kDefinitions, kSubclassable | kHasDict | kWeakReferable, {.base = &Dict::kClass});

}  // namespace fathom
