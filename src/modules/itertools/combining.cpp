// The iterators that put items or sources together: accumulate, chain, pairwise, starmap and zip_longest.

#include <algorithm>

#include "modules/itertools/itertools.h"

namespace fathom::itertools {
namespace {

// ---- chain

struct Chain : Object {
    Slot sources;  // an iterator of iterables; empty once exhausted
    Slot current;  // empty between them

    void trace(Tracer& trace) const { trace(sources, current); }
};

Result<Chain*> chain_from_iterable(Vm& vm, Type& type, Value iterables) {
    auto* self = vm.make<Chain>(type);
    self->sources = TRY(get_iterator(vm, iterables));
    return self;
}

Result<Chain*> chain_new(Vm& vm, Type& type, Values iterables) {
    vm.poll_bytes(iterables.size_bytes());
    return chain_from_iterable(vm, type, Tuple::create(vm, iterables));
}

Result<Value> open_next_source(Vm& vm, Chain& self) {
    const Value iterable = TRY(next_item(vm, self.sources));
    return iterable ? get_iterator(vm, iterable) : iterable;
}

Result<Value> chain_next(Vm& vm, Chain& self) {
    while (self.sources) {
        if (!self.current) {
            const Result<Value> opened = open_next_source(vm, self);
            if (opened.raised() || !opened.value()) {
                self.sources = Value();
                return opened;
            }
            self.current = opened.value();
        }
        if (const Value item = TRY(next_item(vm, self.current))) return item;
        self.current = Value();
    }
    return Value();
}

constexpr Definition kChainDefinitions[] = {
    constructor<"__new__(cls, /, *iterables)", chain_new>(),
    class_method<"from_iterable(cls, iterable, /)", chain_from_iterable>(),
    iter_self_method(),
    next_method<chain_next>(),
    generic_alias_method(),
};

// ---- accumulate

struct Accumulate : Object {
    Slot source;
    Slot function;  // None adds
    Slot total;     // empty before the first item
    bool is_total_pending;

    void trace(Tracer& trace) const { trace(source, function, total); }
};

Result<Accumulate*> accumulate_new(Vm& vm, Type& type, Value iterable, Value function, Value initial) {
    const Value source = TRY(get_iterator(vm, iterable));
    auto* self = vm.make<Accumulate>(type);
    self->source = source;
    self->function = function;
    self->is_total_pending = !initial.is_none();
    if (self->is_total_pending) self->total = initial;
    return self;
}

Result<Value> accumulate_next(Vm& vm, Accumulate& self) {
    if (self.is_total_pending) {
        self.is_total_pending = false;
        return self.total;
    }
    Value item = TRY(relay_item(vm, self.source));
    if (!item) return item;
    if (self.total) {
        item = TRY(self.function.is_none() ? binary_operation(vm, BinaryOperator::Add, self.total, item)
                                           : call(vm, self.function, self.total, item));
    }
    self.total = item;
    return item;
}

constexpr Definition kAccumulateDefinitions[] = {
    constructor<"__new__(cls, /, iterable, func=None, *, initial=None)", accumulate_new>(),
    iter_self_method(),
    next_method<accumulate_next>(),
};

// ---- pairwise

struct Pairwise : Object {
    Slot source;  // empty once exhausted
    Slot previous;

    void trace(Tracer& trace) const { trace(source, previous); }
};

Result<Pairwise*> pairwise_new(Vm& vm, Type& type, Value iterable) {
    auto* self = vm.make<Pairwise>(type);
    self->source = TRY(get_iterator(vm, iterable));
    return self;
}

Result<Value> pull(Vm& vm, Pairwise& self) {
    const Result<Value> item = self.source ? relay_item(vm, self.source) : Value();
    self.previous = item.raised() ? Value() : item.value();
    if (!self.previous) self.source = Value();
    return item;
}

Result<Value> pairwise_next_pair(Vm& vm, Pairwise& self, Value& second) {
    const Value first = self.previous ? Value(self.previous) : TRY(pull(vm, self));
    second = TRY(pull(vm, self));
    return second ? first : second;
}

constexpr Definition kPairwiseDefinitions[] = {
    constructor<"__new__(cls, iterable, /)", pairwise_new>(),
    iter_self_method(),
    next_method<next_as_tuple<Pairwise, pairwise_next_pair>, pairwise_next_pair>(),
};

// ---- starmap

struct StarMap : Object {
    Slot function;
    Slot source;

    void trace(Tracer& trace) const { trace(function, source); }
};

Result<StarMap*> star_map_new(Vm& vm, Type& type, Value function, Value iterable) {
    const Value source = TRY(get_iterator(vm, iterable));
    auto* self = vm.make<StarMap>(type);
    self->function = function;
    self->source = source;
    return self;
}

Result<Value> star_map_next(Vm& vm, StarMap& self) {
    const Value arguments = TRY(relay_item(vm, self.source));
    return arguments ? call_with(vm, self.function, TRY(to_tuple(vm, arguments))->values()) : arguments;
}

constexpr Definition kStarMapDefinitions[] = {
    constructor<"__new__(cls, function, iterable, /)", star_map_new>(),
    iter_self_method(),
    next_method<star_map_next>(),
};

// ---- zip_longest

struct ZipLongest : Object {
    Field<Tuple> sources;  // None for each that is exhausted
    Slot filler;
    int64_t live_count;

    void trace(Tracer& trace) const { trace(sources, filler); }
};

Result<ZipLongest*> zip_longest_new(Vm& vm, Type& type, Values iterables, Value filler) {
    Tuple* sources = TRY(iterators_over(vm, iterables));
    auto* self = vm.make<ZipLongest>(type);
    self->sources = sources;
    self->filler = filler;
    self->live_count = static_cast<int64_t>(iterables.size());
    return self;
}

Result<Value> zip_longest_next(Vm& vm, ZipLongest& self) {
    if (self.live_count <= 0) return Value();
    Tuple& sources = *self.sources;
    vm.poll(sources.size() / 8);
    Tuple* row = Tuple::allocate(vm, sources.size());
    for (size_t index = 0; index < sources.size(); ++index) {
        row->slots()[index] = self.filler;
        if (sources[index].is_none()) continue;
        const Result<Value> item = next_item(vm, sources[index]);
        if (!item.raised() && item.value()) {
            row->slots()[index] = item.value();
            continue;
        }
        self.live_count = item.raised() ? 0 : self.live_count - 1;
        sources.slots()[index] = Value::none();
        if (self.live_count <= 0) return item;
    }
    return row;
}

constexpr Definition kZipLongestDefinitions[] = {
    constructor<"__new__(cls, /, *iterables, fillvalue=None)", zip_longest_new>(),
    iter_self_method(),
    next_method<zip_longest_next>(),
};

constexpr ClassSpec kClasses[] = {
    describe_class<Accumulate>("itertools.accumulate", kAccumulateDefinitions, kSubclassable),
    describe_class<Chain>("itertools.chain", kChainDefinitions, kSubclassable),
    describe_class<Pairwise>("itertools.pairwise", kPairwiseDefinitions, kSubclassable),
    describe_class<StarMap>("itertools.starmap", kStarMapDefinitions, kSubclassable),
    describe_class<ZipLongest>("itertools.zip_longest", kZipLongestDefinitions, kSubclassable),
};

}  // namespace

void add_combining_iterators(Vm& vm, Module& module) {
    for (const ClassSpec& spec : kClasses) module.add_class(vm, spec);
}

}  // namespace fathom::itertools
