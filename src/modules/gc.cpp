// The `gc` module. The collector is all that frees memory here, so disabling it and setting its thresholds are only
// recorded. Nothing lists the heap: it holds objects that native code has not finished making.
// https://docs.python.org/3.11/library/gc.html
#include "modules/gc.h"

#include <algorithm>

#include "base/temporary_value.h"
#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/set.h"
#include "runtime/containers/tuple.h"
#include "runtime/guard/lacks.h"
#include "runtime/hooks.h"
#include "runtime/text/str.h"

namespace fathom {

bool is_container(Value value) {
    if (!value.is_object()) return false;
    const Type& type = value.as_object()->type();
    switch (value.as_object()->kind()) {
        case Kind::Type: return !value.as<Type>().is_native;
        case Kind::Instance:
        case Kind::Str:
        case Kind::BigInt:
        case Kind::Float:
        case Kind::Bytes:
        case Kind::ByteArray:
        case Kind::Range:
        case Kind::Code: return !type.is_native;
        default: return !type.is_native || type.native->trace != nullptr || type.has(kHasDict);
    }
}

namespace {

constexpr size_t kGenerationCount = 3;

struct GcState : Object {
    static const ClassSpec kClass;

    Field<List> callbacks;
    Field<Tuple> thresholds;
    int64_t debug_flags;
    bool is_disabled;
    bool is_collecting;

    void trace(Tracer& trace) const { trace(callbacks, thresholds); }
};
constinit const ClassSpec GcState::kClass = describe_class<GcState>("GcState");

Dict* make_statistics(Vm& vm, Literal name, size_t value) {
    Dict* statistics = Dict::create(vm);
    statistics->set(vm, vm.name(name), Value::small_int(value));
    statistics->set(vm, vm.name("collected"), Value::small_int(0));
    statistics->set(vm, vm.name("uncollectable"), Value::small_int(0));
    return statistics;
}

void notify(Vm& vm, const List& callbacks, Literal phase, size_t generation) {
    for (size_t index = 0; index < callbacks.size(); ++index) {
        vm.poll();
        const Value callback = callbacks[index];
        if (call(vm, callback, &vm.name(phase), make_statistics(vm, "generation", generation)).raised()) {
            report_unraisable(vm, callback);
        }
    }
}

// Dead objects are never visited, so there is no count of them to return.
Result<size_t> collect(Vm& vm, int64_t generation) {
    if (static_cast<uint64_t>(generation) >= kGenerationCount) return vm.raise(ValueError, "invalid generation");
    auto& state = vm.state<GcState>();
    if (state.is_collecting) return size_t{0};
    const TemporaryValue collecting(vm, state.is_collecting, true);
    notify(vm, *state.callbacks, "start", generation);
    collect_thoroughly(vm);
    notify(vm, *state.callbacks, "stop", generation);
    return size_t{0};
}

void enable(Vm& vm) { vm.state<GcState>().is_disabled = false; }
void disable(Vm& vm) { vm.state<GcState>().is_disabled = true; }
bool is_enabled(Vm& vm) { return !vm.state<GcState>().is_disabled; }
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

Tuple* get_count(Vm& vm) { return Tuple::of(vm, Value::small_int(0), Value::small_int(0), Value::small_int(0)); }

// Every collection is of the oldest generation.
List* get_statistics(Vm& vm) {
    const Value generations[] = {make_statistics(vm, "collections", 0), make_statistics(vm, "collections", 0),
                                 make_statistics(vm, "collections", vm.heap.collection_count())};
    return List::create(vm, generations);
}

bool is_tracked(Vm& /*vm*/, Value object) { return is_container(object); }
void freeze(Vm& /*vm*/) {}
int get_freeze_count(Vm& /*vm*/) { return 0; }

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

Status refuse_listing(Vm& vm, Values /*arguments*/, Keywords /*keywords*/) {
    return mark_lack(vm, kAnyCPython, vm.raise(NotImplementedError, "Fathom cannot list the objects in its heap"));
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
    function<"unfreeze()", freeze>(),
    function<"get_freeze_count()", get_freeze_count>(),
    function<"get_referents(*objs)", get_referents>(),
    function<"get_referrers(*objs, **kwargs)", refuse_listing>(),
    function<"get_objects(*args, **kwargs)", refuse_listing>(),
};

constexpr std::pair<std::string_view, int> kDebugFlags[] = {
    {"DEBUG_STATS", 1}, {"DEBUG_COLLECTABLE", 2}, {"DEBUG_UNCOLLECTABLE", 4}, {"DEBUG_SAVEALL", 32}, {"DEBUG_LEAK", 38},
};

}  // namespace

Status initialize_gc(Vm& vm, Module& module) {
    auto& state = vm.state<GcState>();
    if (state.thresholds == nullptr) {
        state.callbacks = List::create(vm);
        state.thresholds = Tuple::of(vm, Value::small_int(700), Value::small_int(10), Value::small_int(10));
    }
    module.add_functions(vm, kFunctions);
    module.add(vm, "callbacks", state.callbacks);
    module.add(vm, "garbage", List::create(vm));
    for (const auto& [name, flag] : kDebugFlags) module.add(vm, name, Value::small_int(flag));
    return {};
}

}  // namespace fathom
