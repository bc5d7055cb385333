// The `gc` module. The collector is all that frees memory here, so disabling it only makes dead cycles wait for their
// finalizers, and its thresholds are only recorded.
// https://docs.python.org/3.15/library/gc.html
#include <algorithm>
#include <utility>

#include "base/temporary_value.h"
#include "modules/gc_census.h"
#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/collector/remains.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/set.h"
#include "runtime/containers/tuple.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"
#include "runtime/numbers/numbers.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

constexpr size_t kGenerationCount = 3;
constexpr size_t kUsualThreshold = 2000;
// How many dead objects are examined for cycles by the collections that come unasked, unless they find some.
constexpr size_t kTallyAllowance = 60'000;

struct GcState : Object {
    static const ClassSpec kClass;

    // Of the calls of collect() for one generation.
    struct Statistics {
        size_t collection_count;
        size_t collected_count;
        size_t count_of_younger;  // the collections of the generation before, since the last of this one
        double duration;
    };

    Field<List> callbacks;
    Field<Tuple> thresholds;
    Slot collect_function;
    Statistics statistics[kGenerationCount];
    size_t frozen_count;
    int64_t debug_flags;
    bool is_collecting;

    void trace(Tracer& trace) const { trace(callbacks, thresholds, collect_function); }
};
constinit const ClassSpec GcState::kClass = describe_class<GcState>("GcState");

Dict* make_statistics(Vm& vm, Literal name, size_t value, size_t collected_count, double duration) {
    Dict* statistics = Dict::create(vm);
    statistics->set(vm, vm.name(name), Value::small_int(value));
    statistics->set(vm, vm.name("collected"), Value::small_int(collected_count));
    statistics->set(vm, vm.name("uncollectable"), Value::small_int(0));
    statistics->set(vm, vm.name("candidates"), Value::small_int(collected_count));
    statistics->set(vm, vm.name("duration"), make_float(vm, duration));
    return statistics;
}

void notify(Vm& vm, Literal phase, size_t generation, size_t collected_count, double duration) {
    const List& callbacks = *vm.state<GcState>().callbacks;
    for (size_t index = 0; index < callbacks.size(); ++index) {
        vm.poll();
        const Value callback = callbacks[index];
        Dict* details = make_statistics(vm, "generation", generation, collected_count, duration);
        if (call(vm, callback, &vm.name(phase), details).raised())
            report_unraisable(vm, callback, "Exception ignored while calling GC callback");
    }
}

// Returns how many objects were garbage that reference counts would not have freed.
size_t collect_cycles(Vm& vm) {
    Lifetimes& lifetimes = vm.internals().lifetimes;
    // CPython's collector would have come by itself for the rest.
    if (!lifetimes.is_cycle_collection_disabled) lifetimes.cyclic_count %= kUsualThreshold;
    lifetimes.in_cycles = nullptr;
    lifetimes.tally_allowance = kTallyAllowance;
    const TemporaryValue unlimited(vm, lifetimes.tally_allowance, SIZE_MAX);
    collect_and_finalize(vm);
    return std::exchange(lifetimes.cyclic_count, 0);
}

size_t collect_now(Vm& vm, size_t generation) {
    auto& state = vm.state<GcState>();
    if (state.is_collecting) return 0;
    const TemporaryValue collecting(vm, state.is_collecting, true);
    notify(vm, "start", generation, 0, 0);
    const uint64_t start = vm.cpu_nanoseconds();
    const size_t count = collect_cycles(vm);
    const double duration = static_cast<double>(vm.cpu_nanoseconds() - start) / 1e9;
    GcState::Statistics& statistics = state.statistics[generation];
    ++statistics.collection_count;
    statistics.collected_count += count;
    statistics.duration += duration;
    for (size_t index = 0; index <= generation; ++index) state.statistics[index].count_of_younger = 0;
    if (generation + 1 < kGenerationCount) ++state.statistics[generation + 1].count_of_younger;
    notify(vm, "stop", generation, count, duration);
    return count;
}

Result<size_t> collect(Vm& vm, int64_t generation) {
    const auto number = static_cast<size_t>(generation);
    if (number >= kGenerationCount) return vm.raise(ValueError, "invalid generation");
    if (finish_between_loops(vm, vm.state<GcState>().collect_function, collect_now, number)) return size_t{0};
    return collect_now(vm, number);
}

void enable(Vm& vm) { vm.internals().lifetimes.is_cycle_collection_disabled = false; }
void disable(Vm& vm) { vm.internals().lifetimes.is_cycle_collection_disabled = true; }
bool is_enabled(Vm& vm) { return !vm.internals().lifetimes.is_cycle_collection_disabled; }
int64_t get_debug(Vm& vm) { return vm.state<GcState>().debug_flags; }
void set_debug(Vm& vm, int64_t flags) { vm.state<GcState>().debug_flags = flags; }
Tuple* get_threshold(Vm& vm) { return vm.state<GcState>().thresholds; }

Status set_threshold(Vm& vm, Value first, Value second, Value third) {
    Value thresholds[] = {first, second, third};
    for (size_t index = 0; index < kGenerationCount; ++index) {
        Value& threshold = thresholds[index];
        threshold = threshold ? TRY(to_integer(vm, threshold)).value : (*get_threshold(vm))[index];
    }
    vm.state<GcState>().thresholds = Tuple::create(vm, thresholds);
    return {};
}

bool is_container_cell(const void* cell) {
    const auto* object = static_cast<const Object*>(cell);
    return object->kind() != Kind::Unfinished && object->kind() < Kind::Shape && is_container(object);
}

// Of the containers that were made since the last collection.
size_t count_young_containers(Vm& vm) {
    size_t count = 0;
    vm.heap.for_each_unmarked_cell([&](void* cell) {
        if (is_container_cell(cell)) ++count;
        return true;
    });
    vm.poll(count);
    return count;
}

Tuple* get_count(Vm& vm) {
    const size_t young_count = count_young_containers(vm);
    const auto& statistics = vm.state<GcState>().statistics;
    return Tuple::of(vm, Value::small_int(is_enabled(vm) ? young_count % kUsualThreshold : young_count),
                     Value::small_int(statistics[1].count_of_younger),
                     Value::small_int(statistics[2].count_of_younger));
}

List* get_statistics(Vm& vm) {
    List* generations = List::create(vm);
    for (const GcState::Statistics& each : vm.state<GcState>().statistics) {
        generations->append(
            vm, make_statistics(vm, "collections", each.collection_count, each.collected_count, each.duration));
    }
    return generations;
}

// CPython leaves out a tuple that holds only numbers and text.
bool is_tracked(Vm& vm, Value object) {
    if (!object.is_exactly<Tuple>()) return is_container(object);
    vm.poll_bytes(object.as<Tuple>().values().size_bytes());
    return std::ranges::any_of(object.as<Tuple>().values(), is_container);
}

bool is_finalized(Vm& vm, Value object) {
    const Type& type = vm.type_of(object);
    return !type.is_native && type.special(Special::Finalize) && !awaits_finalizer(vm, *object.as_object());
}

// Old objects are left alone anyway, until a full collection. The count is of those that would be set apart.
void freeze(Vm& vm) {
    size_t count = count_young_containers(vm);
    vm.heap.for_each_marked_cell([&](void* cell) {
        if (is_container_cell(cell)) ++count;
    });
    vm.poll(count);
    vm.state<GcState>().frozen_count = count;
}

void unfreeze(Vm& vm) { vm.state<GcState>().frozen_count = 0; }
size_t get_freeze_count(Vm& vm) { return vm.state<GcState>().frozen_count; }

// The contents of the built-in containers, and the attributes of instances.
List* get_referents(Vm& vm, Values objects) {
    List* found = List::create(vm);
    const auto add = [&](Value referent) {
        vm.poll();
        found->append(vm, referent);
    };
    for (const Value object : objects) {
        if (object.is<List>()) std::for_each_n(object.as<List>().items, object.as<List>().size(), add);
        if (object.is<Tuple>()) std::for_each(object.as<Tuple>().begin(), object.as<Tuple>().end(), add);
        size_t position = 0;
        while (const Value key = object.is<Set>() ? object.as<Set>().next(position) : Value()) add(key);
        while (const DictEntry* entry = object.is<Dict>() ? object.as<Dict>().next(position) : nullptr) {
            add(entry->key);
            add(entry->value);
        }
        if (!object.is_object() || object.is<Type>()) continue;
        if (Dict* attributes = attribute_dict(vm, *object.as_object())) add(attributes);
        if (!vm.type_of(object).is_native) add(&vm.type_of(object));
    }
    return found;
}

constexpr Definition kFunctions[] = {
    function<"collect(generation=2)", collect>(),
    function<"enable()", enable>(),
    function<"disable()", disable>(),
    function<"isenabled()", is_enabled>(),
    function<"get_debug()", get_debug>(),
    function<"set_debug(flags, /)", set_debug>(),
    function<"get_threshold()", get_threshold>(),
    function<"set_threshold(threshold0, threshold1=?, threshold2=?, /)", set_threshold>(),
    function<"get_count()", get_count>(),
    function<"get_stats()", get_statistics>(),
    function<"is_tracked(obj, /)", is_tracked>(),
    function<"freeze()", freeze>(),
    function<"unfreeze()", unfreeze>(),
    function<"is_finalized(obj, /)", is_finalized>(),
    function<"get_freeze_count()", get_freeze_count>(),
    function<"get_referents(*objs)", get_referents>(),
    function<"get_referrers(*objs)", list_referrers>(),
    function<"get_objects(generation=None)", list_objects>(),
};

constexpr std::pair<std::string_view, int> kDebugFlags[] = {
    {"DEBUG_STATS", 1}, {"DEBUG_COLLECTABLE", 2}, {"DEBUG_UNCOLLECTABLE", 4}, {"DEBUG_SAVEALL", 32}, {"DEBUG_LEAK", 38},
};

}  // namespace

Status initialize_gc(Vm& vm, Module& module) {
    auto& state = vm.state<GcState>();
    if (state.thresholds == nullptr) {
        state.callbacks = List::create(vm);
        state.thresholds = Tuple::of(vm, Value::small_int(kUsualThreshold), Value::small_int(10), Value::small_int(10));
    }
    module.add_functions(vm, kFunctions);
    state.collect_function = module.dict().get(vm.name("collect"));
    vm.internals().lifetimes.tally_allowance = kTallyAllowance;
    module.add(vm, "callbacks", state.callbacks);
    module.add(vm, "garbage", List::create(vm));
    for (const auto& [name, flag] : kDebugFlags) module.add(vm, name, Value::small_int(flag));
    return {};
}

}  // namespace fathom
