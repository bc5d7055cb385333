// The class `slice`: https://docs.python.org/3.15/library/functions.html#slice

#include "builtins/containers/exact_slices.h"
#include "builtins/containers/reprs.h"
#include "builtins/containers/sequence.h"

namespace fathom {
namespace {

Result<Value> exact_number(Vm& vm, Value value) {
    if (!has_index(vm, value)) {
        return vm.raise(TypeError, "slice indices must be integers or None or have an __index__ method");
    }
    return TRY(to_integer(vm, value)).value;
}

Slice* slice_new(Vm& vm, Type& /*type*/, Value first, Value stop, Value step) {
    return stop ? Slice::create(vm, first, stop, step) : Slice::create(vm, Value(), first, Value());
}

Tuple* parts_of(Vm& vm, const Slice& slice) { return Tuple::of(vm, slice.start, slice.stop, slice.step); }

Result<Str*> slice_repr(Vm& vm, Slice& self) {
    StrBuilder text(vm);
    text.append("slice(");
    TRY(append_reprs(vm, text, *parts_of(vm, self)));
    text.append(')');
    return text.finish();
}

template <Comparison Which>
Result<Value> slice_compare(Vm& vm, Slice& self, Value other) {
    if (!other.is<Slice>()) return Value::not_implemented();
    return compare(vm, Which, parts_of(vm, self), parts_of(vm, other.as<Slice>()));
}

Result<Tuple*> slice_indices(Vm& vm, Slice& self, Integer length) {
    if (is_negative_int(length.value)) return vm.raise(ValueError, "length should not be negative");
    const ExactBounds bounds = TRY(exact_bounds(vm, self, length.value));
    return Tuple::of(vm, bounds.start, bounds.stop, bounds.step);
}

Result<Hash> slice_hash(Vm& vm, Slice& self) { return hash_without_length(vm, parts_of(vm, self)->values()); }

Tuple* slice_reduce(Vm& vm, Slice& self) { return Tuple::of(vm, &self.type(), parts_of(vm, self)); }

constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, start, stop=?, step=?, /)", slice_new>(),
    method<"__repr__(self, /)", slice_repr>(),
    FATHOM_COMPARISON_METHODS(slice_compare),
    method<"__hash__(self, /)", slice_hash>(),
    method<"__reduce__(self, /)", slice_reduce>(),
    method<"indices(self, length, /)", slice_indices>(),
    member<"start", &Slice::start>(),
    member<"stop", &Slice::stop>(),
    member<"step", &Slice::step>(),
    generic_alias_method(),
};

}  // namespace

constinit const ClassSpec Slice::kClass = describe_class<Slice>("slice", kDefinitions);

Result<ExactBounds> exact_bounds(Vm& vm, const Slice& slice, Value length) {
    const Value step = slice.step.is_none() ? Value::small_int(1) : TRY(exact_number(vm, slice.step));
    if (step == Value::small_int(0)) return vm.raise(ValueError, "slice step cannot be zero");
    const bool descends = is_negative_int(step);
    const Value lowest = Value::small_int(descends ? -1 : 0);
    const Value highest = TRY(calculate<BinaryOperator::Add>(vm, length, lowest));
    const auto place = [&](Value bound, Value if_none) -> Result<Value> {
        if (bound.is_none()) return if_none;
        Value number = TRY(exact_number(vm, bound));
        if (is_negative_int(number)) number = TRY(calculate<BinaryOperator::Add>(vm, number, length));
        if (is_lower_int(vm, number, lowest)) return lowest;
        return is_lower_int(vm, highest, number) ? highest : number;
    };
    const Value start = TRY(place(slice.start, descends ? highest : lowest));
    const Value stop = TRY(place(slice.stop, descends ? lowest : highest));
    return ExactBounds{start, stop, step};
}

}  // namespace fathom
