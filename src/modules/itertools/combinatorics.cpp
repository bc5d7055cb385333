// product, combinations, combinations_with_replacement and permutations.
//
// Each is an odometer: a row of counters says which items make up the present tuple. A Scheme says how high each
// counter may go, how the row advances, and how it picks items.

#include <algorithm>
#include <numeric>

#include "builtins/containers/containers.h"
#include "modules/itertools/itertools.h"

namespace fathom::itertools {
namespace {

struct Odometer : Object {
    enum class Phase : uint8_t { Fresh, Running, Finished };

    Field<Tuple> pool;  // for a product, a tuple of items for each counter
    Field<ByteBuffer> storage;
    size_t width;
    Phase phase;

    size_t* counters() const { return storage->data<size_t>(); }
    void trace(Tracer& trace) const { trace(pool, storage); }
};

// `extra_words` follow the counters.
Result<Odometer*> create_odometer(Vm& vm, Type& type, Tuple* pool, size_t width, bool is_empty,
                                  size_t extra_words = 0) {
    const size_t bytes = is_empty ? 0 : saturating_multiply(width + extra_words, sizeof(size_t));
    TRY(vm.check_size(bytes));
    vm.poll_bytes(bytes);
    auto* self = vm.make<Odometer>(type);
    self->pool = pool;
    self->storage = ByteBuffer::create(vm, bytes);
    self->width = width;
    self->phase = is_empty ? Odometer::Phase::Finished : Odometer::Phase::Fresh;
    return self;
}

// The last counter that can still rise is raised, and its place returned. SIZE_MAX if there is none.
template <class Scheme>
size_t raise_last_counter(const Odometer& self) {
    size_t* counters = self.counters();
    for (size_t place = self.width; place-- > 0;) {
        if (counters[place] >= Scheme::highest(self, place)) continue;
        ++counters[place];
        return place;
    }
    return SIZE_MAX;
}

struct Product {
    static Result<Odometer*> create(Vm& vm, Type& type, Values iterables, int64_t repeat) {
        if (repeat < 0) return vm.raise(ValueError, "repeat argument cannot be negative");
        const size_t width = saturating_multiply(iterables.size(), static_cast<size_t>(repeat));
        if (width > INT64_MAX / sizeof(Value)) return vm.raise(OverflowError, "repeat argument too large");
        TRY(vm.check_size(width * sizeof(Value)));
        Tuple& pools = *Tuple::allocate(vm, width);
        bool is_empty = false;
        for (size_t place = 0; place < width; ++place) {
            vm.poll();
            pools.slots()[place] =
                place < iterables.size() ? TRY(to_tuple(vm, iterables[place])) : pools[place - iterables.size()];
            is_empty |= pools[place].as<Tuple>().empty();
        }
        return create_odometer(vm, type, &pools, width, is_empty);
    }
    static size_t highest(const Odometer& self, size_t place) { return (*self.pool)[place].as<Tuple>().size() - 1; }
    static void restart_after(const Odometer& self, size_t place) {
        while (++place < self.width) self.counters()[place] = 0;
    }
    static Value item(const Odometer& self, size_t place) {
        return (*self.pool)[place].as<Tuple>()[self.counters()[place]];
    }
};

// Each counter is a position in the pool, at least `Gap` above the one before.
template <size_t Gap>
struct Combinations {
    static Result<Odometer*> create(Vm& vm, Type& type, Value iterable, int64_t count) {
        if (count < 0) return vm.raise(ValueError, "r cannot be negative");
        Tuple* pool = TRY(to_tuple(vm, iterable));
        const auto width = static_cast<size_t>(count);
        const bool is_empty = width > 0 && (width - 1) * Gap >= pool->size();
        Odometer* self = TRY(create_odometer(vm, type, pool, width, is_empty));
        if (!is_empty) restart_after(*self, 0);
        return self;
    }
    static size_t highest(const Odometer& self, size_t place) {
        return self.pool->size() - 1 - (self.width - 1 - place) * Gap;
    }
    static void restart_after(const Odometer& self, size_t place) {
        while (++place < self.width) self.counters()[place] = self.counters()[place - 1] + Gap;
    }
    static Value item(const Odometer& self, size_t place) { return (*self.pool)[self.counters()[place]]; }
};

// Each counter says which of the items that earlier places have left over is in its place. After the counters comes
// that arrangement of the whole pool, in which the positions that no place uses ascend.
struct Permutations {
    static Result<Odometer*> create(Vm& vm, Type& type, Value iterable, Value count) {
        Tuple* pool = TRY(to_tuple(vm, iterable));
        if (!count.is_none() && !is_int(count)) return vm.raise(TypeError, "Expected int as r");
        const size_t width = count.is_none() ? pool->size() : static_cast<size_t>(TRY(to_int64(vm, count)));
        if (width > INT64_MAX) return vm.raise(ValueError, "r must be non-negative");
        const bool is_empty = width > pool->size();
        Odometer* self = TRY(create_odometer(vm, type, pool, width, is_empty, pool->size()));
        if (!is_empty) std::iota(arrangement(*self), arrangement(*self) + pool->size(), 0);
        return self;
    }
    static size_t* arrangement(const Odometer& self) { return self.counters() + self.width; }
    static size_t highest(const Odometer& self, size_t place) { return self.pool->size() - 1 - place; }
    static void restart_after(const Odometer& self, size_t place) {
        size_t* positions = arrangement(self);
        size_t* end = positions + self.pool->size();
        // The later places were all at their highest, so they descend, and lie above all the unused positions.
        // Only after they have been through every position do they need putting back in order, so this is amortised.
        if (place + 1 < self.width) {
            std::reverse(positions + self.width, end);
            std::reverse(positions + place + 1, end);
        }
        std::swap(positions[place], positions[place + self.counters()[place]]);
        while (++place < self.width) self.counters()[place] = 0;
    }
    static Value item(const Odometer& self, size_t place) { return (*self.pool)[arrangement(self)[place]]; }
};

template <class Scheme>
Result<Value> odometer_next(Vm& vm, Odometer& self) {
    if (self.phase == Odometer::Phase::Finished) return Value();
    vm.poll(self.width / 8);
    if (self.phase == Odometer::Phase::Running) {
        const size_t place = raise_last_counter<Scheme>(self);
        if (place == SIZE_MAX) {
            self.phase = Odometer::Phase::Finished;
            return Value();
        }
        Scheme::restart_after(self, place);
    }
    self.phase = Odometer::Phase::Running;
    Tuple* row = Tuple::allocate(vm, self.width);
    for (size_t place = 0; place < row->size(); ++place) row->slots()[place] = Scheme::item(self, place);
    return row;
}

size_t odometer_sizeof(Vm& /*vm*/, Odometer& self) { return instance_size(self) + self.storage->size; }

template <class Scheme, FixedText Constructor>
constexpr Definition kDefinitions[] = {
    constructor<Constructor, Scheme::create>(),
    iter_self_method(),
    next_method<odometer_next<Scheme>>(),
    method<"__sizeof__(self, /)", odometer_sizeof>(),
};

constexpr ClassSpec kClasses[] = {
    describe_class<Odometer>("itertools.product", kDefinitions<Product, "__new__(cls, /, *iterables, repeat=1)">,
                             kSubclassable),
    describe_class<Odometer>("itertools.combinations", kDefinitions<Combinations<1>, "__new__(cls, /, iterable, r)">,
                             kSubclassable),
    describe_class<Odometer>("itertools.combinations_with_replacement",
                             kDefinitions<Combinations<0>, "__new__(cls, /, iterable, r)">, kSubclassable),
    describe_class<Odometer>("itertools.permutations", kDefinitions<Permutations, "__new__(cls, /, iterable, r=None)">,
                             kSubclassable),
};

}  // namespace

void add_combinatoric_iterators(Vm& vm, Module& module) {
    for (const ClassSpec& spec : kClasses) module.add_class(vm, spec);
}

}  // namespace fathom::itertools
