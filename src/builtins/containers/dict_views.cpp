// dict.keys(), values() and items(): https://docs.python.org/3.15/library/stdtypes.html#dictionary-view-objects

#include "builtins/containers/dict_views.h"

#include <utility>

#include "builtins/containers/containers.h"
#include "builtins/containers/sequence.h"
#include "runtime/containers/frozen_dict.h"
#include "runtime/containers/set_algebra.h"
#include "runtime/protocols/iteration.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

bool is_view(Value value, const ClassSpec& spec) {
    return value.is_object() && value.as_object()->kind() == Kind::Native && has_native_class(*value.as_object(), spec);
}

bool is_set_like_view(Value value) { return is_view(value, kDictKeysClass) || is_view(value, kDictItemsClass); }

size_t view_length(Vm& /*vm*/, DictView& self) { return self.dict->size(); }
Value view_mapping(Vm& vm, DictView& self) {
    return make_mapping_proxy(vm, self.dict->is_frozen ? Value(FrozenDict::create(vm, *self.dict)) : self.dict.value());
}

template <DictPart Part, bool IsReversed>
Value view_iter(Vm& vm, DictView& self) {
    return create_dict_iterator(vm, *self.dict, Part, IsReversed);
}

Result<Str*> view_repr(Vm& vm, DictView& self) {
    const ReprGuard guard(vm, self);
    if (guard.is_reentered()) return &vm.name("...");
    return format_text(vm, "{}({})", self.type(), TRY(repr(vm, TRY(to_list(vm, &self)))));
}

Result<bool> keys_contain(Vm& vm, DictView& self, Value key) { return static_cast<bool>(TRY(self.dict->get(vm, key))); }

Result<bool> items_contain(Vm& vm, DictView& self, Value item) {
    if (!item.is<Tuple>() || item.as<Tuple>().size() != 2) return false;
    const Value value = TRY(self.dict->get(vm, item.as<Tuple>()[0]));
    return value && TRY(same_or_equal(vm, value, item.as<Tuple>()[1]));
}

// Whether the presence of every item in `container` is as `expected`.
Result<bool> all_have_presence(Vm& vm, Value iterable, Value container, bool expected) {
    Iteration items = TRY(iterate(vm, iterable));
    while (const Value item = TRY(items.next(vm))) {
        if (TRY(contains(vm, container, item)) != expected) return false;
    }
    return true;
}

Result<Value> compare_view(Vm& vm, Comparison comparison, DictView& self, Value other) {
    if (!other.is<Set>() && !is_set_like_view(other)) return Value::not_implemented();
    const bool is_negated = comparison == Comparison::NotEqual;
    if (!holds(is_negated ? Comparison::Equal : comparison, self.dict->size(), TRY(length_of(vm, other)))) {
        return Value::boolean(is_negated);
    }
    Value smaller = &self;
    if (comparison == Comparison::Greater || comparison == Comparison::GreaterEqual) std::swap(smaller, other);
    return Value::boolean(TRY(all_have_presence(vm, smaller, other, true)) != is_negated);
}

template <Comparison Which>
Result<Value> view_compare(Vm& vm, DictView& self, Value other) {
    return compare_view(vm, Which, self, other);
}

Result<bool> view_is_disjoint(Vm& vm, DictView& self, Value other) {
    if (other == Value(&self)) return self.dict->empty();
    const bool walks_self =
        (other.is<Set>() || is_set_like_view(other)) && TRY(length_of(vm, other)) > self.dict->size();
    return walks_self ? all_have_presence(vm, &self, other, false) : all_have_presence(vm, other, &self, false);
}

// ---- Set operators. One operand is a view, and the other any iterable.

Result<Set*> operand_to_set(Vm& vm, Value operand) {
    const bool is_plain_keys = is_view(operand, kDictKeysClass) && !operand.as<DictView>().dict->is_derived();
    return to_set(vm, is_plain_keys ? Value(operand.as<DictView>().dict) : operand);
}

Result<Set*> view_union(Vm& vm, Value left, Value right) {
    Set* result = TRY(operand_to_set(vm, left));
    TRY(result->update(vm, right));
    return result;
}

Result<Set*> view_difference(Vm& vm, Value left, Value right) {
    Set* result = TRY(operand_to_set(vm, left));
    TRY(remove_keys(vm, *result, right));
    return result;
}

Result<Set*> view_intersection(Vm& vm, Value view, Value other) {
    if (!is_set_like_view(view)) std::swap(view, other);
    const size_t size = view.as<DictView>().dict->size();
    if (other.is_exactly<Set>() && size <= other.as<Set>().size()) return set_intersection(vm, other.as<Set>(), view);
    if (is_set_like_view(other) && other.as<DictView>().dict->size() > size) std::swap(view, other);
    Set* result = Set::create(vm);
    Iteration items = TRY(iterate(vm, other));
    while (const Value item = TRY(items.next(vm))) {
        if (TRY(contains(vm, view, item))) TRY(result->add(vm, item));
    }
    return result;
}

// Items that the two dicts share need not be hashable.
Result<Set*> differing_items(Vm& vm, Dict& left, Dict& right) {
    Dict* unmatched = left.copy(vm);
    Set* result = Set::create(vm);
    for (size_t position = 0; const DictEntry* next = right.next(position);) {
        vm.poll();
        const DictEntry entry = *next;
        const Value value = TRY(unmatched->get(vm, entry.key));
        if (value && TRY(same_or_equal(vm, value, entry.value))) {
            TRY(unmatched->remove(vm, entry.key));
        } else {
            TRY(result->add(vm, Tuple::of(vm, entry.key, entry.value)));
        }
    }
    TRY(result->update(vm, DictView::create(vm, kDictItemsClass, *unmatched)));
    return result;
}

Result<Set*> view_symmetric_difference(Vm& vm, Value left, Value right) {
    if (is_view(left, kDictItemsClass) && is_view(right, kDictItemsClass)) {
        return differing_items(vm, *left.as<DictView>().dict, *right.as<DictView>().dict);
    }
    Set* result = TRY(operand_to_set(vm, left));
    TRY(toggle_keys(vm, *result, right));
    return result;
}

template <Result<Set*> (*Apply)(Vm&, Value, Value)>
Result<Set*> reflected(Vm& vm, Value self, Value other) {
    return Apply(vm, other, self);
}

template <DictPart Part>
constexpr Definition kViewDefinitions[] = {
    method<"__repr__(self, /)", view_repr>(),
    method<"__len__(self, /)", view_length>(),
    method<"__iter__(self, /)", view_iter<Part, false>>(),
    method<"__reversed__(self, /)", view_iter<Part, true>>(),
    property<"mapping", view_mapping>(),
};

template <auto Contains>
constexpr Definition kSetLikeDefinitions[] = {
    FATHOM_COMPARISON_METHODS(view_compare),
    method<"__contains__(self, key, /)", Contains>(),
    method<"__or__(self, value, /)", view_union>(),
    method<"__and__(self, value, /)", view_intersection>(),
    method<"__sub__(self, value, /)", view_difference>(),
    method<"__xor__(self, value, /)", view_symmetric_difference>(),
    method<"__ror__(self, value, /)", reflected<view_union>>(),
    method<"__rand__(self, value, /)", reflected<view_intersection>>(),
    method<"__rsub__(self, value, /)", reflected<view_difference>>(),
    method<"__rxor__(self, value, /)", reflected<view_symmetric_difference>>(),
    method<"isdisjoint(self, other, /)", view_is_disjoint>(),
};

constexpr auto kKeysDefinitions = join_definitions(kViewDefinitions<DictPart::Keys>, kSetLikeDefinitions<keys_contain>);
constexpr auto kItemsDefinitions =
    join_definitions(kViewDefinitions<DictPart::Items>, kSetLikeDefinitions<items_contain>);

}  // namespace

constinit const ClassSpec kDictKeysClass = describe_class<DictView>("dict_keys", kKeysDefinitions);
constinit const ClassSpec kDictValuesClass =
    describe_class<DictView>("dict_values", kViewDefinitions<DictPart::Values>);
constinit const ClassSpec kDictItemsClass = describe_class<DictView>("dict_items", kItemsDefinitions);

}  // namespace fathom
