// Starting threads, and waiting for them to end.
#include <algorithm>

#include "interpreter/threads.h"
#include "modules/support/durations.h"
#include "modules/sys/sys.h"
#include "modules/thread/thread.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/tuple.h"
#include "runtime/hooks.h"
#include "runtime/text/str.h"

namespace fathom::thread {
namespace {

struct Handle : Object {
    static const ClassSpec kClass;

    Field<Errand> errand;  // null unless it was started through this handle
    uint64_t identity;
    bool is_started;
    bool is_declared_done;

    // A stop ends the errand too.
    bool is_done() const { return is_declared_done || (errand != nullptr && errand->call == nullptr); }
    void trace(Tracer& trace) const { trace(errand); }
};

Status require_started(Vm& vm, const Handle& self) {
    return self.is_started ? Status() : vm.raise(RuntimeError, "thread not started");
}

Status join(Vm& vm, Handle& self, Value timeout) {
    const int64_t nanoseconds = timeout.is_none() ? -1 : TRY(to_duration(vm, timeout));
    TRY(require_started(vm, self));
    if (self.is_done()) return {};
    if (self.identity == thread_identity(vm)) return vm.raise(RuntimeError, "Cannot join current thread");
    const uint64_t deadline = nanoseconds < 0 ? ThreadState::kNever : deadline_after(vm, nanoseconds);
    const auto is_done = [&] { return self.is_done(); };
    TRY(wait_for_condition(vm, is_done, deadline));
    return {};
}

Status declare_done(Vm& vm, Handle& self) {
    TRY(require_started(vm, self));
    self.is_declared_done = true;
    return {};
}

bool is_done(Vm& /*vm*/, Handle& self) { return self.is_done(); }

Str* describe(Vm& vm, Handle& self) {
    return format_text(vm, "<_thread._ThreadHandle object: ident={}>", self.identity);
}

constexpr Definition kDefinitions[] = {
    blank_constructor(),
    method<"join(self, timeout=None, /)", join>(),
    method<"is_done(self, /)", is_done>(),
    method<"_set_done(self, /)", declare_done>(),
    method<"__repr__(self, /)", describe>(),
    property<"ident", binder::read_member<&Handle::identity>>(),
};
constinit const ClassSpec Handle::kClass = describe_class<Handle>("_thread._ThreadHandle", kDefinitions);

Result<Handle*> make_handle(Vm& vm, Value identity) {
    if (!is_int(identity)) return vm.raise(TypeError, "ident must be an integer");
    const int64_t number = TRY(to_int64(vm, identity));
    auto* handle = vm.make<Handle>();
    handle->identity = static_cast<uint64_t>(number);
    handle->is_started = true;
    return handle;
}

Result<ThreadState*> start(Vm& vm, Value callable, Value positional, Value keywords) {
    if (vm.state<SysState>().is_finalizing) {
        return vm.raise(PythonFinalizationError, "can't create new thread at interpreter shutdown");
    }
    return start_thread(vm, *Tuple::of(vm, callable, positional, keywords));
}

Result<uint64_t> start_new_thread(Vm& vm, Value callable, Value positional, Value keywords) {
    if (!is_callable(vm, callable)) return vm.raise(TypeError, "first arg must be callable");
    if (!positional.is<Tuple>()) return vm.raise(TypeError, "2nd arg must be a tuple");
    if (keywords && !keywords.is<Dict>()) return vm.raise(TypeError, "optional 3rd arg must be a dictionary");
    return TRY(start(vm, callable, positional, keywords.or_none()))->identity;
}

Result<Handle*> start_joinable_thread(Vm& vm, Value callable, Value given, bool is_daemon) {
    if (!is_callable(vm, callable)) return vm.raise(TypeError, "thread function must be callable");
    Handle* handle = given.is_none() ? vm.make<Handle>() : given.try_as<Handle>();
    if (handle == nullptr) return vm.raise(TypeError, "'handle' must be a _ThreadHandle");
    if (handle->is_started) return vm.raise(RuntimeError, "thread already started");
    const ThreadState* started = TRY(start(vm, callable, vm.empty_tuple, Value::none()));
    handle->errand = &started->task.as<Errand>();
    handle->errand->holds_up_exit = !is_daemon;
    handle->identity = started->identity;
    handle->is_started = true;
    return handle;
}

const Errand* errand_holding_up_exit(Vm& vm) {
    const ThreadState* const running = vm.internals().thread;
    for (const ThreadState* other = running->next; other != running; other = other->next) {
        vm.poll();
        if (other->task && other->task.as<Errand>().holds_up_exit) return &other->task.as<Errand>();
    }
    return nullptr;
}

void wait_for_threads(Vm& vm) {
    while (const Errand* errand = errand_holding_up_exit(vm)) {
        const auto has_ended = [&] { return errand->call == nullptr; };
        if (wait_for_condition(vm, has_ended).raised()) {
            return report_unraisable(vm, {}, "Exception ignored while joining a thread in _thread._shutdown()");
        }
    }
}

constexpr Definition kFunctions[] = {
    function<"start_new_thread(function, args, kwargs=?, /)", start_new_thread>(),
    function<"start_new(function, args, kwargs=?, /)", start_new_thread>(),
    function<"start_joinable_thread(function, handle=None, daemon=True)", start_joinable_thread>(),
    function<"_make_thread_handle(ident, /)", make_handle>(),
    function<"_shutdown()", wait_for_threads>(),
};

}  // namespace

void add_handles(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    module.add_class(vm, Handle::kClass);
}

}  // namespace fathom::thread
