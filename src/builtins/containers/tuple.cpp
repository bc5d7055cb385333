// The class `tuple`: https://docs.python.org/3.15/library/stdtypes.html#tuples

#include "builtins/containers/containers.h"
#include "builtins/containers/reprs.h"
#include "builtins/containers/sequence.h"

namespace fathom {
namespace {

Result<Tuple*> tuple_new(Vm& vm, Type& type, Value iterable) {
    Tuple* items = iterable ? TRY(to_tuple(vm, iterable)) : vm.empty_tuple;
    if (&type == &vm.empty_tuple->type()) return items;
    vm.poll_bytes(items->values().size_bytes());
    auto* tuple = vm.make<Tuple>(type, Tuple::bytes_for(items->size()));
    tuple->length = items->size();
    copy_slots(tuple->slots(), items->begin(), items->size());
    return tuple;
}

Result<Hash> tuple_hash(Vm& vm, Tuple& self) { return hash_tuple(vm, self); }

template <Comparison Which>
Result<Value> tuple_compare(Vm& vm, Tuple& self, Value other) {
    if (!other.is<Tuple>()) return Value::not_implemented();
    return compare_sequences(vm, Which, self, other.as<Tuple>());
}

Value tuple_iter(Vm& vm, Tuple& self) { return create_iterator(vm, self); }

Result<Value> tuple_get_item(Vm& vm, Tuple& self, Value key) {
    if (key.is<Slice>()) {
        Selection selection{};
        TRY(select_items(vm, key.as<Slice>(), self.length, selection));
        if (selection.count == self.size() && selection.step == 1 && !self.is_derived()) return &self;
        Tuple* result = Tuple::allocate(vm, selection.count);
        copy_selection(vm, result->slots(), self.values(), selection);
        return result;
    }
    const size_t position = wrap_index(TRY(subscript_index(vm, key, "tuple")), self.size());
    if (position >= self.size()) return vm.raise(IndexError, "tuple index out of range");
    return self[position];
}

Result<Tuple*> tuple_add(Vm& vm, Tuple& self, Value other) {
    if (!other.is<Tuple>()) {
        return vm.raise(TypeError, "can only concatenate tuple (not \"{}\") to tuple", vm.type_of(other));
    }
    Tuple& right = other.as<Tuple>();
    if (self.empty() && !right.is_derived()) return &right;
    if (right.empty() && !self.is_derived()) return &self;
    vm.poll_bytes((self.size() + right.size()) * sizeof(Value));
    Tuple* result = Tuple::allocate(vm, self.size() + right.size());
    copy_slots(result->slots(), self.begin(), self.size());
    copy_slots(result->slots() + self.size(), right.begin(), right.size());
    return result;
}

Result<Tuple*> tuple_multiply(Vm& vm, Tuple& self, Value other) {
    const size_t count = TRY(repeat_count(vm, other));
    if (count == 1 && !self.is_derived()) return &self;
    Tuple* result = Tuple::allocate(vm, TRY(repeated_length(vm, self.size(), count)));
    if (result->empty()) return result;
    copy_slots(result->slots(), self.begin(), self.size());
    repeat_slots(result->slots(), self.size(), result->size());
    return result;
}

Result<size_t> tuple_index(Vm& vm, Tuple& self, Value needle, Value start, Value stop) {
    const size_t position = TRY(find_item_between(vm, self, needle, start, stop));
    if (position == kNotFound) return vm.raise(ValueError, "tuple.index(x): x not in tuple");
    return position;
}

Tuple* tuple_get_new_arguments(Vm& vm, Tuple& self) {
    vm.poll_bytes(self.values().size_bytes());
    return Tuple::of(vm, Tuple::create(vm, self.values()));
}

size_t tuple_sizeof(Vm& /*vm*/, Tuple& self) { return instance_size(self) + self.values().size_bytes(); }

constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, iterable=?, /)", tuple_new>(),
    method<"__repr__(self, /)", container_repr<Tuple>>(),
    method<"__hash__(self, /)", tuple_hash>(),
    FATHOM_COMPARISON_METHODS(tuple_compare),
    method<"__iter__(self, /)", tuple_iter>(),
    method<"__len__(self, /)", size_of<Tuple>>(),
    method<"__contains__(self, key, /)", contains_item<Tuple>>(),
    method<"__getitem__(self, key, /)", tuple_get_item>(),
    method<"__add__(self, value, /)", tuple_add>().as_last_resort(),
    method<"__mul__(self, value, /)", tuple_multiply>().as_last_resort(),
    method<"__rmul__(self, value, /)", tuple_multiply>().as_last_resort(),
    method<"__getnewargs__(self, /)", tuple_get_new_arguments>(),
    method<"__sizeof__(self, /)", tuple_sizeof>(),
    method<"count(self, value, /)", count_item<Tuple>>(),
    method<"index(self, value, start=?, stop=?, /)", tuple_index>(),
    generic_alias_method(),
};

}  // namespace

constinit const ClassSpec Tuple::kClass =
    describe_class<Tuple>("tuple", kDefinitions, kSubclassable | kVariableSize | kMatchesSequence | kMatchesSelf,
                          {.direct_entry = direct_entry<tuple_new>});

}  // namespace fathom
