// The iterators that pass on some of their source's items: compress, dropwhile, filterfalse, islice and takewhile.

#include "modules/itertools/itertools.h"

namespace fathom::itertools {
namespace {

// ---- By a predicate

struct Sieve : Object {
    Slot predicate;
    Slot source;
    bool has_failed;  // some item has not passed the predicate

    void trace(Tracer& trace) const { trace(predicate, source); }
};

Result<Sieve*> sieve_new(Vm& vm, Type& type, Value predicate, Value iterable) {
    const Value source = TRY(get_iterator(vm, iterable));
    auto* self = vm.make<Sieve>(type);
    self->predicate = predicate;
    self->source = source;
    return self;
}

// Notes whether the item is the first to fail.
Result<bool> has_failed_by(Vm& vm, Sieve& self, Value item) {
    if (self.has_failed) return true;
    // Here None is no test, and calling it raises the error.
    if (self.predicate.is_none()) TRY(call(vm, self.predicate, item));
    if (!TRY(passes_test(vm, self.predicate, item))) self.has_failed = true;
    return self.has_failed;
}

Result<Value> drop_while_next(Vm& vm, Sieve& self) {
    for (;;) {
        const Value item = TRY(relay_item(vm, self.source));
        if (!item || TRY(has_failed_by(vm, self, item))) return item;
    }
}

Result<Value> take_while_next(Vm& vm, Sieve& self) {
    if (self.has_failed) return Value();
    const Value item = TRY(relay_item(vm, self.source));
    return !item || TRY(has_failed_by(vm, self, item)) ? Value() : item;
}

Result<Value> filter_false_next(Vm& vm, Sieve& self) {
    for (;;) {
        const Value item = TRY(relay_item(vm, self.source));
        if (!item || !TRY(passes_test(vm, self.predicate, item))) return item;
    }
}

template <auto Next>
constexpr Definition kSieveDefinitions[] = {
    constructor<"__new__(cls, predicate, iterable, /)", sieve_new>(),
    iter_self_method(),
    next_method<Next>(),
};

// ---- compress

struct Compress : Object {
    Slot source;
    Slot selectors;

    void trace(Tracer& trace) const { trace(source, selectors); }
};

Result<Compress*> compress_new(Vm& vm, Type& type, Value data, Value flags) {
    const Value source = TRY(get_iterator(vm, data));
    const Value selectors = TRY(get_iterator(vm, flags));
    auto* self = vm.make<Compress>(type);
    self->source = source;
    self->selectors = selectors;
    return self;
}

Result<Value> compress_next(Vm& vm, Compress& self) {
    for (;;) {
        const Value item = TRY(relay_item(vm, self.source));
        const Value selector = item ? TRY(relay_item(vm, self.selectors)) : Value();
        if (!selector) return selector;
        if (TRY(is_true(vm, selector))) return item;
    }
}

constexpr Definition kCompressDefinitions[] = {
    constructor<"__new__(cls, /, data, selectors)", compress_new>(),
    iter_self_method(),
    next_method<compress_next>(),
};

// ---- islice

struct SliceIterator : Object {
    static constexpr uint64_t kNoStop = UINT64_MAX;

    Slot source;  // empty once exhausted
    uint64_t consumed;
    uint64_t upcoming;  // the position of the next item to pass on, but never past the stop
    uint64_t stop;
    uint64_t step;

    void trace(Tracer& trace) const { trace(source); }
};

Result<int64_t> slice_argument(Vm& vm, Value argument, int64_t least, std::string_view complaint) {
    const Result<int64_t> number = to_int64(vm, argument);
    if (number.raised()) vm.take_pending();
    if (number.raised() || number.value() < least) return vm.raise(ValueError, complaint);
    return number;
}

Result<SliceIterator*> slice_new(Vm& vm, Type& type, Value iterable, Value first, Value second, Value step) {
    constexpr std::string_view kBadStop =
        "Stop argument for islice() must be None or an integer: 0 <= x <= sys.maxsize.";
    constexpr std::string_view kBadIndex = "Indices for islice() must be None or an integer: 0 <= x <= sys.maxsize.";
    constexpr std::string_view kBadStep = "Step for islice() must be a positive integer or None.";
    const Value start = second ? first : Value::none();
    const Value stop = second ? second : first;
    const bool is_far_negative = stop.is_small_int() && stop.as_small_int() < -1;

    auto* self = vm.make<SliceIterator>(type);
    self->stop = SliceIterator::kNoStop;
    if (!stop.is_none()) self->stop = TRY(slice_argument(vm, stop, 0, is_far_negative ? kBadIndex : kBadStop));
    if (!start.is_none()) self->upcoming = TRY(slice_argument(vm, start, 0, kBadIndex));
    self->step = step.is_none() ? 1 : TRY(slice_argument(vm, step, 1, kBadStep));
    self->source = TRY(get_iterator(vm, iterable));
    return self;
}

Result<Value> advance(Vm& vm, SliceIterator& self, Value source) {
    for (; self.consumed < self.upcoming; ++self.consumed) {
        if (!TRY(relay_item(vm, source))) return Value();
    }
    if (self.consumed >= self.stop) return Value();
    const Value item = TRY(relay_item(vm, source));
    ++self.consumed;
    self.upcoming = std::min(saturating_add(self.upcoming, self.step), self.stop);
    return item;
}

Result<Value> slice_next(Vm& vm, SliceIterator& self) {
    if (!self.source) return Value();
    const Result<Value> item = advance(vm, self, self.source);
    if (item.raised() || !item.value()) self.source = Value();
    return item;
}

constexpr Definition kSliceDefinitions[] = {
    constructor<"__new__(cls, iterable, start, stop=?, step=None, /)", slice_new>(),
    iter_self_method(),
    next_method<slice_next>(),
};

constexpr ClassSpec kClasses[] = {
    describe_class<Sieve>("itertools.dropwhile", kSieveDefinitions<drop_while_next>, kSubclassable),
    describe_class<Sieve>("itertools.takewhile", kSieveDefinitions<take_while_next>, kSubclassable),
    describe_class<Sieve>("itertools.filterfalse", kSieveDefinitions<filter_false_next>, kSubclassable),
    describe_class<Compress>("itertools.compress", kCompressDefinitions, kSubclassable),
    describe_class<SliceIterator>("itertools.islice", kSliceDefinitions, kSubclassable),
};

}  // namespace

void add_selecting_iterators(Vm& vm, Module& module) {
    for (const ClassSpec& spec : kClasses) module.add_class(vm, spec);
}

}  // namespace fathom::itertools
