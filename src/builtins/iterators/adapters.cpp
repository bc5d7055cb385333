// enumerate, zip, map and filter: https://docs.python.org/3.15/library/functions.html

#include "builtins/containers/containers.h"
#include "builtins/iterators/iterators.h"
#include "runtime/binding/binding.h"
#include "runtime/protocols/calls.h"

namespace fathom {

Result<Tuple*> iterators_over(Vm& vm, Values iterables) {
    Tuple* iterators = Tuple::allocate(vm, iterables.size());
    for (size_t index = 0; index < iterables.size(); ++index) {
        vm.poll();
        iterators->slots()[index] = TRY(get_iterator(vm, iterables[index]));
    }
    return iterators;
}

namespace {

// ---- enumerate

Result<Enumerate*> enumerate_new(Vm& vm, Type& type, Value iterable, Integer start) {
    const Value iterator = TRY(get_iterator(vm, iterable));
    auto* self = vm.make<Enumerate>(type);
    self->count = start.value;
    self->iterator = iterator;
    return self;
}

Result<Value> enumerate_next_pair(Vm& vm, Enumerate& self, Value& second) {
    const Value item = TRY(relay_item(vm, self.iterator));
    if (!item) return item;
    const Value count = self.count;
    self.count = count.is_small_int()
                     ? make_int(vm, count.as_small_int() + 1)
                     : TRY(integer_operation(vm, BinaryOperator::Add, Integer{count}, Integer{Value::small_int(1)}));
    second = item;
    return count;
}

Tuple* enumerate_reduce(Vm& vm, Enumerate& self) {
    return Tuple::of(vm, &self.type(), Tuple::of(vm, self.iterator, self.count));
}

constexpr Definition kEnumerateDefinitions[] = {
    constructor<"__new__(cls, /, iterable, start=0)", enumerate_new>(),
    iter_self_method(),
    next_method<next_as_tuple<Enumerate, enumerate_next_pair>, enumerate_next_pair>(),
    method<"__reduce__(self, /)", enumerate_reduce>(),
    generic_alias_method(),
};

// ---- zip and map, which advance several iterators in step

Result<Zip*> zip_new(Vm& vm, Type& type, Values iterables, bool is_strict) {
    Tuple* iterators = TRY(iterators_over(vm, iterables));
    auto* self = vm.make<Zip>(type);
    self->iterators = iterators;
    self->is_strict = is_strict;
    return self;
}

template <class Zipper>
Raised raise_uneven(Vm& vm, const Zipper& self, size_t index, const char* relation) {
    return vm.raise(ValueError, "{}() argument {} is {} than argument{}{}", self.shape()->native->name, index + 1,
                    relation, index == 1 ? " " : "s 1-", index);
}

// The iterator at `index` has run out.
template <class Zipper>
Result<Value> finish_zip(Vm& vm, const Zipper& self, size_t index) {
    if (!self.is_strict) return Value();
    if (index > 0) return raise_uneven(vm, self, index, "shorter");
    for (index = 1; index < self.iterators->size(); ++index) {
        if (TRY(next_item(vm, (*self.iterators)[index]))) return raise_uneven(vm, self, index, "longer");
    }
    return Value();
}

template <class Zipper>
Result<Value> next_for_zip(Vm& vm, const Zipper& self, Value iterator) {
    return self.is_strict ? next_item(vm, iterator) : relay_item(vm, iterator);
}

Result<Value> zip_next(Vm& vm, Zip& self) {
    const Tuple& iterators = *self.iterators;
    if (iterators.empty()) return Value();
    Tuple* row = Tuple::allocate(vm, iterators.size());
    for (size_t index = 0; index < iterators.size(); ++index) {
        const Value item = TRY(next_for_zip(vm, self, iterators[index]));
        if (!item) return finish_zip(vm, self, index);
        row->slots()[index] = item;
    }
    return row;
}

Result<Value> zip_next_pair(Vm& vm, Zip& self, Value& second) {
    const Tuple& iterators = *self.iterators;
    if (iterators.size() != 2) return zip_next(vm, self);
    const Value first = TRY(next_for_zip(vm, self, iterators[0]));
    if (!first) return finish_zip(vm, self, 0);
    second = TRY(next_for_zip(vm, self, iterators[1]));
    return second ? first : finish_zip(vm, self, 1);
}

Tuple* zip_reduce(Vm& vm, Zip& self) {
    return self.is_strict ? Tuple::of(vm, &self.type(), self.iterators, Value::boolean(true))
                          : Tuple::of(vm, &self.type(), self.iterators);
}

void zip_set_state(Vm& /*vm*/, Zip& self, bool is_strict) { self.is_strict = is_strict; }

constexpr Definition kZipDefinitions[] = {
    constructor<"__new__(cls, /, *iterables, strict=False)", zip_new>(),
    iter_self_method(),
    next_method<zip_next, zip_next_pair>(),
    method<"__reduce__(self, /)", zip_reduce>(),
    method<"__setstate__(self, state, /)", zip_set_state>(),
};

Result<Map*> map_new(Vm& vm, Type& type, Values arguments, bool is_strict) {
    if (arguments.size() < 2) return vm.raise(TypeError, "map() must have at least two arguments.");
    Tuple* iterators = TRY(iterators_over(vm, arguments.subspan(1)));
    auto* self = vm.make<Map>(type);
    self->is_strict = is_strict;
    self->function = arguments[0];
    self->iterators = iterators;
    return self;
}

Result<Map*> call_map(Vm& vm, Type& type, Value function, Value iterable) {
    vm.poll();
    const Value iterator = TRY(get_iterator(vm, iterable));
    auto* self = make_iterator<Map>(vm, type);
    self->function.initialize(function);
    self->only_iterator.initialize(iterator);
    return self;
}

Tuple& iterators_of(Vm& vm, const Map& self) {
    return self.only_iterator ? *Tuple::of(vm, self.only_iterator) : *self.iterators;
}

[[gnu::noinline]] Result<Value> map_next_of_all(Vm& vm, Map& self) {
    const Tuple& iterators = *self.iterators;
    const ArgumentBuffer items(vm, iterators.size());
    for (size_t index = 0; index < iterators.size(); ++index) {
        items[index] = TRY(next_for_zip(vm, self, iterators[index]));
        if (!items[index]) return finish_zip(vm, self, index);
    }
    return call_with(vm, self.function, Arguments{items.data(), iterators.size()});
}

Result<Value> map_next(Vm& vm, Map& self) {
    const Value iterator = self.only_iterator;
    if (!iterator) return map_next_of_all(vm, self);
    Value item;
    if (is_list_walk(vm, iterator)) {
        vm.poll();
        item = iterator.as<SequenceWalk<List>>().advance(vm);
    } else {
        item = TRY(relay_item(vm, iterator));
    }
    return item ? call_with(vm, self.function, Arguments{&item, 1}) : item;
}

void map_set_state(Vm& vm, Map& self, bool is_strict) {
    self.iterators = &iterators_of(vm, self);
    self.only_iterator = Value();
    self.is_strict = is_strict;
}

Tuple* map_reduce(Vm& vm, Map& self) {
    Tuple* arguments = prepend(vm, self.function, iterators_of(vm, self).values());
    return self.is_strict ? Tuple::of(vm, &self.type(), arguments, Value::boolean(true))
                          : Tuple::of(vm, &self.type(), arguments);
}

constexpr Definition kMapDefinitions[] = {
    constructor<"__new__(cls, /, *args, strict=False)", map_new>(),
    iter_self_method(),
    next_method<map_next>(),
    method<"__reduce__(self, /)", map_reduce>(),
    method<"__setstate__(self, state, /)", map_set_state>(),
};

// ---- filter

struct Filter : Object {
    Slot predicate;
    Slot iterator;

    void trace(Tracer& trace) const { trace(predicate, iterator); }
};

Result<Filter*> filter_new(Vm& vm, Type& type, Value predicate, Value iterable) {
    const Value iterator = TRY(get_iterator(vm, iterable));
    auto* self = vm.make<Filter>(type);
    self->predicate = predicate;
    self->iterator = iterator;
    return self;
}

Result<Value> filter_next(Vm& vm, Filter& self) {
    for (;;) {
        const Value item = TRY(relay_item(vm, self.iterator));
        if (!item || TRY(passes_test(vm, self.predicate, item))) return item;
    }
}

Tuple* filter_reduce(Vm& vm, Filter& self) {
    return Tuple::of(vm, &self.type(), Tuple::of(vm, self.predicate, self.iterator));
}

constexpr Definition kFilterDefinitions[] = {
    constructor<"__new__(cls, function, iterable, /)", filter_new>(),
    iter_self_method(),
    next_method<filter_next>(),
    method<"__reduce__(self, /)", filter_reduce>(),
};

}  // namespace

constinit const ClassSpec kEnumerateClass =
    describe_class<Enumerate>("enumerate", kEnumerateDefinitions, kSubclassable);
constinit const ClassSpec kZipClass = describe_class<Zip>("zip", kZipDefinitions, kSubclassable);
constinit const ClassSpec kMapClass =
    describe_class<Map>("map", kMapDefinitions, kSubclassable, {.direct_entry = direct_entry<call_map, 2>});
constinit const ClassSpec kFilterClass = describe_class<Filter>("filter", kFilterDefinitions, kSubclassable);

}  // namespace fathom
