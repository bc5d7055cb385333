// The iterators that can go on for ever: count, cycle and repeat.

#include <algorithm>

#include "builtins/containers/containers.h"
#include "modules/itertools/itertools.h"
#include "runtime/sorting/ordering.h"
#include "runtime/text/str.h"

namespace fathom::itertools {
namespace {

// ---- count

struct Count : Object {
    Slot upcoming;
    Slot step;

    void trace(Tracer& trace) const { trace(upcoming, step); }
};

bool is_number(Vm& vm, Value value) {
    const Type& type = vm.type_of(value);
    return type.special(Special::Index) || type.special(Special::Int) || type.special(Special::Float) ||
           value.is<Complex>();
}

bool is_unit_step(Vm& vm, Value step) { return is_int(step) && exact_int(vm, step).value == Value::small_int(1); }

Result<Count*> count_new(Vm& vm, Type& type, Value start, Value step) {
    if (!is_number(vm, start) || !is_number(vm, step)) return vm.raise(TypeError, "a number is required");
    auto* self = vm.make<Count>(type);
    self->upcoming = is_int(start) && is_unit_step(vm, step) ? exact_int(vm, start).value : start;
    self->step = step;
    return self;
}

Result<Value> count_next(Vm& vm, Count& self) {
    const Value item = self.upcoming;
    self.upcoming = are_small_ints(item, self.step) ? make_int(vm, item.as_small_int() + self.step.as_small_int())
                                                    : TRY(binary_operation(vm, BinaryOperator::Add, item, self.step));
    return item;
}

Result<Str*> count_repr(Vm& vm, Count& self) {
    Str* upcoming = TRY(repr(vm, self.upcoming));
    if (is_unit_step(vm, self.step)) return format_text(vm, "{}({})", short_name_of(self), upcoming);
    return format_text(vm, "{}({}, {})", short_name_of(self), upcoming, TRY(repr(vm, self.step)));
}

constexpr Definition kCountDefinitions[] = {
    constructor<"__new__(cls, /, start=0, step=1)", count_new>(),
    iter_self_method(),
    next_method<count_next>(),
    method<"__repr__(self, /)", count_repr>(),
};

// ---- cycle

struct Cycle : Object {
    Slot source;  // empty after the first round
    Field<List> saved;
    size_t position;

    void trace(Tracer& trace) const { trace(source, saved); }
};

Result<Cycle*> cycle_new(Vm& vm, Type& type, Value iterable) {
    auto* self = vm.make<Cycle>(type);
    self->saved = List::create(vm);
    self->source = TRY(get_iterator(vm, iterable));
    return self;
}

Result<Value> cycle_next(Vm& vm, Cycle& self) {
    if (self.source) {
        if (const Value item = TRY(next_item(vm, self.source))) {
            self.saved->append(vm, item);
            return item;
        }
        self.source = Value();
    }
    if (self.saved->empty()) return Value();
    if (self.position >= self.saved->size()) self.position = 0;
    return (*self.saved)[self.position++];
}

constexpr Definition kCycleDefinitions[] = {
    constructor<"__new__(cls, iterable, /)", cycle_new>(),
    iter_self_method(),
    next_method<cycle_next>(),
};

// ---- repeat

struct Repeat : Object {
    static constexpr int64_t kForEver = -1;

    Slot item;
    int64_t remaining;

    void trace(Tracer& trace) const { trace(item); }
};

Result<Repeat*> repeat_new(Vm& vm, Type& type, Value item, Value times) {
    auto* self = vm.make<Repeat>(type);
    self->item = item;
    self->remaining = times ? std::max<int64_t>(TRY(to_int64(vm, times)), 0) : Repeat::kForEver;
    return self;
}

Result<Value> repeat_next(Vm& /*vm*/, Repeat& self) {
    if (self.remaining == 0) return Value();
    if (self.remaining != Repeat::kForEver) --self.remaining;
    return self.item;
}

Result<Str*> repeat_repr(Vm& vm, Repeat& self) {
    Str* item = TRY(repr(vm, self.item));
    if (self.remaining == Repeat::kForEver) return format_text(vm, "{}({})", short_name_of(self), item);
    return format_text(vm, "{}({}, {})", short_name_of(self), item, self.remaining);
}

Result<int64_t> repeat_remaining(Vm& vm, Repeat& self) {
    if (self.remaining == Repeat::kForEver) return vm.raise(TypeError, "len() of unsized object");
    return self.remaining;
}

constexpr Definition kRepeatDefinitions[] = {
    constructor<"__new__(cls, /, object, times=?)", repeat_new>(),
    iter_self_method(),
    next_method<repeat_next>(),
    method<"__repr__(self, /)", repeat_repr>(),
    method<"__length_hint__(self, /)", repeat_remaining>(),
};

constexpr ClassSpec kClasses[] = {
    describe_class<Count>("itertools.count", kCountDefinitions, kSubclassable),
    describe_class<Cycle>("itertools.cycle", kCycleDefinitions, kSubclassable),
    describe_class<Repeat>("itertools.repeat", kRepeatDefinitions, kSubclassable),
};

}  // namespace

void add_endless_iterators(Vm& vm, Module& module) {
    for (const ClassSpec& spec : kClasses) module.add_class(vm, spec);
}

}  // namespace fathom::itertools
