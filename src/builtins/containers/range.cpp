// The class `range` and its iterators: https://docs.python.org/3.15/library/stdtypes.html#ranges

#include <algorithm>

#include "builtins/containers/containers.h"
#include "builtins/containers/exact_slices.h"
#include "builtins/containers/reprs.h"
#include "builtins/containers/sequence.h"
#include "runtime/containers/iterators.h"
#include "runtime/protocols/iteration.h"

namespace fathom {
namespace {

constexpr Value kZero = Value::small_int(0);
constexpr Value kOne = Value::small_int(1);

constexpr auto add = calculate<BinaryOperator::Add>;
constexpr auto subtract = calculate<BinaryOperator::Subtract>;
constexpr auto multiply = calculate<BinaryOperator::Multiply>;
constexpr auto floor_divide = calculate<BinaryOperator::FloorDivide>;

bool are_equal(Vm& vm, Value left, Value right) { return integers::compare(vm, Integer{left}, Integer{right}) == 0; }

Result<Value> count_large(Vm& vm, Value start, Value stop, Value step) {
    // The distance over the step, rounded up.
    const Value negated = TRY(floor_divide(vm, TRY(subtract(vm, start, stop)), step));
    return is_negative_int(negated) ? subtract(vm, kZero, negated) : kZero;
}

[[gnu::always_inline]] inline Result<Value> count_items(Vm& vm, Value start, Value stop, Value step) {
    if (!are_small_ints(start, stop) || !step.is_small_int()) return count_large(vm, start, stop, step);
    const int64_t stride = std::abs(step.as_small_int());
    const int64_t rise = stop.as_small_int() - start.as_small_int();
    const int64_t distance = step.as_small_int() > 0 ? rise : -rise;
    if (distance <= 0) return kZero;
    return make_int(vm, stride == 1 ? distance : (distance - 1) / stride + 1);
}

[[gnu::always_inline]] inline Result<Range*> create_range(Vm& vm, Value start, Value stop, Value step) {
    const Value length = TRY(count_items(vm, start, stop, step));
    auto* range = vm.make<Range>();
    range->start = start;
    range->stop = stop;
    range->step = step;
    range->length = length;
    return range;
}

// For any index, in range or not.
Result<Value> item_at(Vm& vm, const Range& range, Value index) {
    return add(vm, range.start, TRY(multiply(vm, index, range.step)));
}

// ---- Iterators

// An iterator is pickled as one over the items that are left.
Result<Tuple*> reduce_rest(Vm& vm, Value next, Value step, Value count) {
    Range* rest = TRY(create_range(vm, next, TRY(add(vm, next, TRY(multiply(vm, count, step)))), step));
    return Tuple::of(vm, TRY(builtin_named(vm, "iter")), Tuple::of(vm, rest), Value::none());
}

// Over small ints.
struct RangeIterator : RangeWalk {
    static Result<Value> next(Vm& /*vm*/, RangeIterator& self) { return self.advance(); }
    static int64_t remaining(Vm& /*vm*/, RangeIterator& self) { return self.length - self.position; }
    static Result<Tuple*> reduce(Vm& vm, RangeIterator& self) {
        const Value next = make_int(vm, self.start + self.position * self.step);
        return reduce_rest(vm, next, make_int(vm, self.step), make_int(vm, remaining(vm, self)));
    }
    static void set_state(Vm& vm, RangeIterator& self, int64_t skipped) {
        self.position += std::clamp<int64_t>(skipped, 0, remaining(vm, self));
    }
};

struct LongRangeIterator : Object {
    static const ClassSpec kClass;

    Field<Range> range;
    Slot position;

    void trace(Tracer& trace) const { trace(range, position); }

    static Result<Value> next(Vm& vm, LongRangeIterator& self) {
        if (!is_lower_int(vm, self.position, self.range->length)) return Value();
        const Value item = TRY(item_at(vm, *self.range, self.position));
        self.position = TRY(add(vm, self.position, kOne));
        return item;
    }
    static Result<Value> remaining(Vm& vm, LongRangeIterator& self) {
        return subtract(vm, self.range->length, self.position);
    }
    static Result<Tuple*> reduce(Vm& vm, LongRangeIterator& self) {
        return reduce_rest(vm, TRY(item_at(vm, *self.range, self.position)), self.range->step,
                           TRY(remaining(vm, self)));
    }
    static Status set_state(Vm& vm, LongRangeIterator& self, Value skipped) {
        if (!is_exact_int(skipped))
            return vm.raise(TypeError, "state must be an int, not {}", qualified_type_name(vm, skipped));
        if (is_negative_int(skipped)) return {};
        const Value position = TRY(add(vm, self.position, skipped));
        self.position = is_lower_int(vm, position, self.range->length) ? position : Value(self.range->length);
        return {};
    }
};

template <class Iterator>
constexpr Definition kIteratorDefinitions[] = {
    iter_self_method(),
    next_method<Iterator::next>(),
    method<"__length_hint__(self, /)", Iterator::remaining>(),
    method<"__reduce__(self, /)", Iterator::reduce>(),
    method<"__setstate__(self, state, /)", Iterator::set_state>(),
};

constinit const ClassSpec LongRangeIterator::kClass =
    describe_class<LongRangeIterator>("longrange_iterator", kIteratorDefinitions<LongRangeIterator>);

RangeIterator* create_small_iterator(Vm& vm, int64_t start, int64_t step, int64_t length) {
    auto* iterator = vm.make<RangeIterator>(vm.type(kRangeIteratorClass));
    iterator->start = start;
    iterator->step = step;
    iterator->length = length;
    return iterator;
}

Value range_iter(Vm& vm, Range& self) {
    if (self.is_small()) {
        return create_small_iterator(vm, self.start.as_small_int(), self.step.as_small_int(),
                                     self.length.as_small_int());
    }
    auto* iterator = vm.make<LongRangeIterator>();
    iterator->range = &self;
    iterator->position = kZero;
    return iterator;
}

Result<Value> range_reversed(Vm& vm, Range& self) {
    if (self.is_small()) {
        const int64_t step = self.step.as_small_int();
        const int64_t length = self.length.as_small_int();
        return create_small_iterator(vm, self.start.as_small_int() + (length - 1) * step, -step, length);
    }
    const Value last = TRY(item_at(vm, self, TRY(subtract(vm, self.length, kOne))));
    const Value stop = TRY(subtract(vm, self.start, self.step));
    return range_iter(vm, *TRY(create_range(vm, last, stop, TRY(subtract(vm, kZero, self.step)))));
}

// ---- range

Result<Range*> range_new(Vm& vm, Type& /*type*/, Integer first, Value second, Value third) {
    if (!second) return create_range(vm, kZero, first.value, kOne);
    const Value stop = TRY(integer_argument(vm, second)).value;
    if (!third) return create_range(vm, first.value, stop, kOne);
    const Value step = TRY(integer_argument(vm, third)).value;
    if (step == kZero) return vm.raise(ValueError, "range() arg 3 must not be zero");
    return create_range(vm, first.value, stop, step);
}

Result<Str*> range_repr(Vm& vm, Range& self) {
    const Value parts[] = {self.start, self.stop, self.step};
    StrBuilder text(vm);
    text.append("range(");
    TRY(append_reprs(vm, text, Values(parts, self.step == kOne ? 2 : 3)));
    text.append(')');
    return text.finish();
}

// The parts that bear on which items there are.
std::array<Value, 3> essence_of(const Range& range) {
    const bool has_start = range.length != kZero;
    const bool has_step = has_start && range.length != kOne;
    return {range.length, has_start ? Value(range.start) : Value::none(), has_step ? Value(range.step) : Value::none()};
}

Result<Hash> range_hash(Vm& vm, Range& self) { return hash_items(vm, essence_of(self)); }

template <Comparison Which>
Result<Value> range_compare(Vm& vm, Range& self, Value other) {
    if (!is_equality(Which) || !other.is<Range>()) return Value::not_implemented();
    return compare_sequences(vm, Which, essence_of(self), essence_of(other.as<Range>()));
}

bool range_bool(Vm& /*vm*/, Range& self) { return self.length != kZero; }

Result<int64_t> range_length(Vm& vm, Range& self) {
    if (!self.length.is_small_int() && is_lower_int(vm, make_int(vm, INT64_MAX), self.length)) {
        return vm.raise(OverflowError, "Python int too large to convert to C ssize_t");
    }
    return to_int64(vm, self.length);
}

Result<Value> range_get_item(Vm& vm, Range& self, Value key) {
    if (key.is<Slice>()) {
        const ExactBounds bounds = TRY(exact_bounds(vm, key.as<Slice>(), self.length));
        return create_range(vm, TRY(item_at(vm, self, bounds.start)), TRY(item_at(vm, self, bounds.stop)),
                            TRY(multiply(vm, self.step, bounds.step)));
    }
    if (!has_index(vm, key)) {
        return vm.raise(TypeError, "range indices must be integers or slices, not {}", vm.type_of(key));
    }
    Value index = TRY(integer_argument(vm, key)).value;
    if (is_negative_int(index)) index = TRY(add(vm, index, self.length));
    if (is_negative_int(index) || !is_lower_int(vm, index, self.length)) {
        return vm.raise(IndexError, "range object index out of range");
    }
    return item_at(vm, self, index);
}

// Other values may equal an item in ways of their own, and have to be compared with each.
bool is_plain_int(Value value) { return is_exact_int(value) || value.is_bool(); }

// The index of a plain int, or empty.
Result<Value> find_int(Vm& vm, const Range& range, Value needle) {
    if (needle.is_small_int() && range.is_small()) {
        const int64_t offset = needle.as_small_int() - range.start.as_small_int();
        const int64_t step = range.step.as_small_int();
        const int64_t index = step == 1 ? offset : offset / step;
        const bool is_item = index >= 0 && index < range.length.as_small_int() && index * step == offset;
        return is_item ? Value::small_int(index) : Value();
    }
    const Value number = exact_int(vm, needle).value;
    const Value index = TRY(floor_divide(vm, TRY(subtract(vm, number, range.start)), range.step));
    if (is_negative_int(index) || !is_lower_int(vm, index, range.length)) return Value();
    return are_equal(vm, TRY(item_at(vm, range, index)), number) ? index : Value();
}

Result<bool> range_contains(Vm& vm, Range& self, Value needle) {
    if (is_plain_int(needle)) return static_cast<bool>(TRY(find_int(vm, self, needle)));
    return TRY(find_in_iterator(vm, range_iter(vm, self), needle)) != kNotFound;
}

Result<size_t> range_count(Vm& vm, Range& self, Value needle) {
    if (is_plain_int(needle)) return TRY(find_int(vm, self, needle)) ? 1U : 0U;
    return count_in_iterator(vm, range_iter(vm, self), needle);
}

Result<Value> range_index(Vm& vm, Range& self, Value needle) {
    if (is_plain_int(needle)) {
        if (const Value index = TRY(find_int(vm, self, needle))) return index;
        return vm.raise(ValueError, "range.index(x): x not in range");
    }
    return Value::small_int(TRY(index_in_iterator(vm, range_iter(vm, self), needle)));
}

Tuple* range_reduce(Vm& vm, Range& self) {
    return Tuple::of(vm, &self.type(), Tuple::of(vm, self.start, self.stop, self.step));
}

constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, start, stop=?, step=?, /)", range_new>(),
    method<"__repr__(self, /)", range_repr>(),
    method<"__hash__(self, /)", range_hash>(),
    FATHOM_COMPARISON_METHODS(range_compare),
    method<"__bool__(self, /)", range_bool>(),
    method<"__iter__(self, /)", range_iter>(),
    method<"__reversed__(self, /)", range_reversed>(),
    method<"__len__(self, /)", range_length>(),
    method<"__contains__(self, key, /)", range_contains>(),
    method<"__getitem__(self, key, /)", range_get_item>(),
    method<"__reduce__(self, /)", range_reduce>(),
    method<"count(self, value, /)", range_count>(),
    method<"index(self, value, /)", range_index>(),
    member<"start", &Range::start>(),
    member<"stop", &Range::stop>(),
    member<"step", &Range::step>(),
};

}  // namespace

constinit const ClassSpec kRangeIteratorClass =
    describe_class<RangeIterator>("range_iterator", kIteratorDefinitions<RangeIterator>);

constinit const ClassSpec Range::kClass = describe_class<Range>("range", kDefinitions, kMatchesSequence);

}  // namespace fathom
