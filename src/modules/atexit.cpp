// The `atexit` module.
// https://docs.python.org/3.15/library/atexit.html
#include "modules/atexit.h"

#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/hooks.h"

namespace fathom {
namespace {

struct ExitState : Object {
    static const ClassSpec kClass;

    // Each is (function, arguments, keywords), or None once it has been unregistered.
    Field<List> callbacks;

    void trace(Tracer& trace) const { trace(callbacks); }
};
constinit const ClassSpec ExitState::kClass = describe_class<ExitState>("ExitState");

List& callbacks(Vm& vm) {
    auto& state = vm.state<ExitState>();
    if (state.callbacks == nullptr) state.callbacks = List::create(vm);
    return *state.callbacks;
}

Result<Value> register_callback(Vm& vm, Values arguments, Keywords keywords) {
    if (arguments.empty()) return vm.raise(TypeError, "register() takes at least 1 argument (0 given)");
    if (!is_callable(vm, arguments[0])) return vm.raise(TypeError, "the first argument must be callable");
    callbacks(vm).append(
        vm, Tuple::of(vm, arguments[0], Tuple::create(vm, arguments.subspan(1)), keywords_to_dict(vm, keywords)));
    return arguments[0];
}

Status unregister_callback(Vm& vm, Value function) {
    List& entries = callbacks(vm);
    for (size_t index = 0; index < entries.size(); ++index) {
        vm.poll();
        if (entries[index].is_none() || !TRY(same_or_equal(vm, entries[index].as<Tuple>()[0], function))) continue;
        if (index < entries.size()) entries[index] = Value::none();
    }
    while (!entries.empty() && entries[entries.size() - 1].is_none()) entries.pop();
    return {};
}

void clear_callbacks(Vm& vm) { callbacks(vm).clear(); }
size_t count_callbacks(Vm& vm) { return callbacks(vm).size(); }

constexpr Definition kFunctions[] = {
    function<"register(*args, **kwargs)", register_callback>(),
    function<"unregister(func, /)", unregister_callback>(),
    function<"_run_exitfuncs()", run_exit_callbacks>(),
    function<"_clear()", clear_callbacks>(),
    function<"_ncallbacks()", count_callbacks>(),
};

}  // namespace

void run_exit_callbacks(Vm& vm) {
    List& entries = callbacks(vm);
    for (size_t index = entries.size(); index-- > 0;) {
        vm.poll();
        if (index >= entries.size() || entries[index].is_none()) continue;
        const Tuple& entry = entries[index].as<Tuple>();
        if (call_with(vm, entry[0], entry[1].as<Tuple>().values(), &entry[2].as<Dict>()).raised()) {
            report_unraisable(vm, entry[0], "Exception ignored in atexit callback");
        }
    }
    entries.clear();
}

Status initialize_atexit(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    return {};
}

}  // namespace fathom
