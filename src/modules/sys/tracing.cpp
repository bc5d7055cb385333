// The functions of `sys` that install a tracer or a profiler.
#include <utility>

#include "interpreter/tracing/listeners.h"
#include "modules/sys/sys.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/tuple.h"
#include "runtime/internals.h"

namespace fathom {
namespace {

using Listener = Value ThreadState::*;

template <Listener Which>
Value get_listener(Vm& vm) {
    return (vm.internals().thread->*Which).or_none();
}

template <Listener Which, bool IsForAllThreads>
Status set_listener(Vm& vm, Value function) {
    TRY(audit(vm, Which == &ThreadState::tracer ? vm.name("sys.settrace") : vm.name("sys.setprofile"), {}));
    // This may allocate, and so comes before the change.
    refresh_tracing(vm);
    ThreadState* const running = vm.internals().thread;
    ThreadState* thread = running;
    do {
        thread->*Which = function.is_none() ? Value() : function;
        thread = thread->next;
    } while (IsForAllThreads && thread != running);
    refresh_tracing(vm);
    return {};
}

// A debugger runs another inside its tracer.
Result<Value> call_tracing(Vm& vm, Value callable, Tuple& arguments) {
    ThreadState& thread = *vm.internals().thread;
    const bool was_reporting = std::exchange(thread.is_reporting, false);
    const auto restore = [&] { thread.is_reporting |= was_reporting; };
    const Budget::Repair repair(vm, restore);
    const Result<Value> result = call_with(vm, callable, arguments.values());
    restore();
    return result;
}

constexpr Definition kFunctions[] = {
    function<"gettrace()", get_listener<&ThreadState::tracer>>(),
    function<"getprofile()", get_listener<&ThreadState::profiler>>(),
    function<"settrace(function, /)", set_listener<&ThreadState::tracer, false>>(),
    function<"setprofile(function, /)", set_listener<&ThreadState::profiler, false>>(),
    function<"_settraceallthreads(function, /)", set_listener<&ThreadState::tracer, true>>(),
    function<"_setprofileallthreads(function, /)", set_listener<&ThreadState::profiler, true>>(),
    function<"call_tracing(func, args, /)", call_tracing>(),
};

}  // namespace

void add_sys_tracing(Vm& vm, Module& sys) { sys.add_functions(vm, kFunctions); }

}  // namespace fathom
