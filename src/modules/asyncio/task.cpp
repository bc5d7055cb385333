// asyncio.Task: a future that runs a coroutine, one step for each callback from the loop.
#include <utility>

#include "interpreter/generator.h"
#include "modules/asyncio/asyncio.h"
#include "runtime/containers/tuple.h"

namespace fathom::asyncio {
namespace {

Status step(Vm& vm, Task& self, Value error);
Status wake_up(Vm& vm, Task& self, Value awaited);

// These two are no attributes of a task. The repr of a future shows the name of the second.
struct Callbacks : Object {
    static const ClassSpec kClass;
    static constexpr Definition kStep = method<"task_step(self, error=?, /)", step>();
    static constexpr Definition kWakeUp = method<"task_wakeup(self, future, /)", wake_up>();

    Slot stepper;
    Slot waker;

    void trace(Tracer& trace) const { trace(stepper, waker); }

    static Callbacks& of(Vm& vm) {
        auto& state = vm.state<Callbacks>();
        if (!state.waker) {
            state.stepper = NativeFunction::create(vm, kStep, &vm.type<Task>());
            state.waker = NativeFunction::create(vm, kWakeUp, &vm.type<Task>());
        }
        return state;
    }
};
constinit const ClassSpec Callbacks::kClass = describe_class<Callbacks>("task_callbacks");

// The error is thrown into the coroutine, unless it is empty.
Status schedule_step(Vm& vm, Task& self, Value error = {}) {
    return call_soon(vm, self.loop, TRY(bind_descriptor(vm, Callbacks::of(vm).stepper, &self, &self.type())), error,
                     self.context);
}

// `format` shows one value or two.
Status refuse_yielded(Vm& vm, Task& self, std::string_view format, Value first, Value second = {}) {
    const Str* shown = TRY(repr(vm, first));
    Str* message = second ? format_text(vm, format, shown, TRY(repr(vm, second))) : format_text(vm, format, shown);
    return schedule_step(vm, self, TRY(call(vm, &vm.type(RuntimeError), message)));
}

// A Future or a Task whose methods are known not to be overridden, or null.
Future* as_plain_future(Value value) {
    Future* future = value.try_as<Future>();
    return future != nullptr && future->type().is_native ? future : nullptr;
}

Result<bool> cancel_awaited(Vm& vm, Task& self, Value message) {
    return is_true(vm, TRY(call_method(vm, self.awaited, vm.name("cancel"), message.or_none())));
}

// Arranges the next step, given what the coroutine has yielded.
Status wait_for(Vm& vm, Task& self, Value yielded) {
    if (yielded.is_none()) return schedule_step(vm, self);
    Future* plain = as_plain_future(yielded);
    const Value blocking = plain != nullptr ? Value::boolean(plain->is_blocking)
                                            : TRY(find_attribute(vm, yielded, vm.name("_asyncio_future_blocking")));
    if (blocking.is_absent_or_none()) {
        if (&vm.type_of(yielded) != &vm.type<Generator>())
            return refuse_yielded(vm, self, "Task got bad yield: {}", yielded);
        return refuse_yielded(vm, self, "yield was used instead of yield from for generator in task {} with {}", &self,
                              yielded);
    }
    if ((plain != nullptr ? Value(plain->loop) : TRY(loop_of(vm, yielded))) != self.loop) {
        return refuse_yielded(vm, self, "Task {} got Future {} attached to a different loop", &self, yielded);
    }
    if (!TRY(is_true(vm, blocking))) {
        return refuse_yielded(vm, self, "yield was used instead of yield from in task {} with {}", &self, yielded);
    }
    if (yielded == &self) return refuse_yielded(vm, self, "Task cannot await on itself: {}", &self);

    TRY(add_waiter(vm, yielded, &self));
    const Value waker = TRY(bind_descriptor(vm, Callbacks::of(vm).waker, &self, &self.type()));
    if (plain != nullptr) {
        plain->is_blocking = false;
        TRY(add_callback(vm, *plain, waker, self.context));
    } else {
        TRY(set_attribute(vm, yielded, vm.name("_asyncio_future_blocking"), Value::boolean(false)));
        const Value values[] = {yielded, waker, self.context};
        TRY(call_method_with(vm, vm.name("add_done_callback"), {values, 2, vm.state<State>().context_keyword}));
    }
    self.awaited = yielded;
    if (self.must_cancel && TRY(cancel_awaited(vm, self, self.cancel_message))) self.must_cancel = false;
    return {};
}

Result<bool> is_cancellation(Vm& vm, Value error) {
    return error ? is_instance(vm, error, TRY(from_library(vm, "asyncio.exceptions", "CancelledError"))) : false;
}

Status finish(Vm& vm, Task& self, Value result) {
    if (!std::exchange(self.must_cancel, false)) return set_result(vm, self, result);
    TRY(cancel_future(vm, self, self.cancel_message));
    return {};
}

// Takes the pending exception, which has ended the coroutine.
Status fail(Vm& vm, Task& self) {
    const bool has_returned = vm.pending_is(StopIteration);
    const bool stops_loop = vm.pending_is(KeyboardInterrupt) || vm.pending_is(SystemExit);
    ExceptionObject& error = vm.take_pending();
    if (has_returned) return finish(vm, self, TRY(get_attribute(vm, &error, vm.name("value"))));
    if (TRY(is_cancellation(vm, &error))) {
        if (!self.is_done()) self.outcome = &error;
        TRY(cancel_future(vm, self, {}));
        return {};
    }
    TRY(set_exception(vm, self, &error));
    return stops_loop ? vm.reraise(error) : Status();
}

Status resume(Vm& vm, Task& self, Value error) {
    if (self.is_done()) {
        return raise_invalid_state(vm, *format_text(vm, "__step(): already done: {} {}", TRY(repr(vm, &self)),
                                                    TRY(repr(vm, error.or_none()))));
    }
    if (!self.coroutine) return vm.raise(RuntimeError, "uninitialized Task object");
    if (std::exchange(self.must_cancel, false) && !TRY(is_cancellation(vm, error)))
        error = TRY(make_cancelled_error(vm, self));
    self.awaited = Value();
    if (!self.coroutine) return {};  // making the error has run it to its end
    Generator* native =
        &vm.type_of(self.coroutine) == &vm.type(kCoroutineClass) && !error ? &self.coroutine.as<Generator>() : nullptr;
    const Result<Value> outcome =
        native != nullptr
            ? send_to_generator(vm, *native, Value::none())
            : call_method(vm, self.coroutine, error ? vm.name("throw") : vm.name("send"), error.or_none());
    if (outcome.raised()) return fail(vm, self);
    if (native != nullptr && native->state == Generator::State::Finished) return finish(vm, self, outcome.value());
    return wait_for(vm, self, outcome.value());
}

Status step(Vm& vm, Task& self, Value error) {
    TRY(require_loop(vm, self));
    const Value loop = self.loop;
    TRY(enter_task(vm, loop, &self));
    ExceptionObject* failure = resume(vm, self, error).raised() ? &vm.take_pending() : nullptr;
    TRY(leave_task(vm, loop, &self));
    return failure != nullptr ? vm.reraise(*failure) : Status();
}

Status wake_up(Vm& vm, Task& self, Value awaited) {
    TRY(discard_waiter(vm, awaited, &self));
    Future* plain = as_plain_future(awaited);
    const Result<Value> result =
        plain != nullptr ? get_result(vm, *plain) : call_method(vm, awaited, vm.name("result"));
    return step(vm, self, result.raised() ? &vm.take_pending() : Value());
}

// Takes the first step at once, inside that of the task that is running.
Status start_eagerly(Vm& vm, Task& self) {
    const Value previous = TRY(swap_current_task(vm, self.loop, &self));
    const auto first_step = [&]() -> Result<Value> {
        TRY(register_task(vm, &self));
        TRY(resume(vm, self, {}));
        return Value::none();
    };
    ExceptionObject* failure = run_in_context(vm, self.context, first_step).raised() ? &vm.take_pending() : nullptr;
    TRY(swap_current_task(vm, self.loop, previous));
    if (self.is_done()) self.coroutine = Value();
    if (failure == nullptr) return {};
    self.complains_if_dropped = false;
    return vm.reraise(*failure);
}

// ---- Methods

Status set_name(Vm& vm, Task& self, Value name) {
    self.name = TRY(to_str(vm, name));
    return {};
}

Value get_name(Vm& vm, Task& self) {
    if (self.name.is_small_int()) self.name = format_text(vm, "Task-{}", self.name.as_small_int());
    return self.name.or_none();
}

Status initialize_task(Vm& vm, Task& self, Value coroutine, Value loop, Value name, Value context, bool is_eager) {
    TRY(initialize_future(vm, self, loop));
    if (&vm.type_of(coroutine) != &vm.type(kCoroutineClass) &&
        !TRY(is_true(vm, TRY(call(vm, TRY(from_library(vm, "asyncio.coroutines", "iscoroutine")), coroutine))))) {
        return vm.raise(TypeError, "a coroutine was expected, got {}", TRY(repr(vm, coroutine)));
    }
    if (!context.is_none() && !is_context(context)) {
        return vm.raise(TypeError, "a contextvars.Context was expected, got {}", vm.type_of(context));
    }
    self.context = context.is_none() ? copy_current_context(vm) : context;
    self.coroutine = coroutine;
    self.complains_if_dropped = true;
    if (name.is_none()) {
        self.name = Value::small_int(++vm.state<State>().task_count);
    } else {
        TRY(set_name(vm, self, name));
    }
    if (is_eager && TRY(is_true(vm, TRY(call_method(vm, self.loop, vm.name("is_running")))))) {
        return start_eagerly(vm, self);
    }
    TRY(schedule_step(vm, self));
    return register_task(vm, &self);
}

Status finalize_task(Vm& vm, Task& self) {
    if (self.is_done() || !self.complains_if_dropped || !self.loop) return finalize_future(vm, self);
    Dict& report = *Dict::create(vm);
    report.set(vm, vm.name("message"), &vm.name("Task was destroyed but it is pending!"));
    return report_to_loop(vm, self, report, vm.name("task"));
}

Result<bool> cancel_task(Vm& vm, Task& self, Value message) {
    self.is_unseen = false;
    if (self.is_done()) return false;
    ++self.cancel_requests;
    // What it awaits will wake it with the error. A chain of tasks that await each other may be of any length.
    RecursionLevel level(vm);
    TRY(level.enter(" while calling a Python object"));
    if (self.awaited && TRY(cancel_awaited(vm, self, message))) return true;
    self.must_cancel = true;
    self.cancel_message = message;
    return true;
}

int64_t count_requests(Vm& /*vm*/, Task& self) { return self.cancel_requests; }

int64_t withdraw_request(Vm& /*vm*/, Task& self) {
    if (self.cancel_requests > 0 && --self.cancel_requests == 0) self.must_cancel = false;
    return self.cancel_requests;
}

Value get_context(Vm& /*vm*/, Task& self) { return self.context.or_none(); }
Value get_coroutine(Vm& /*vm*/, Task& self) { return self.coroutine.or_none(); }

Status set_complains(Vm& vm, Task& self, Value value) {
    if (!value) return vm.raise(AttributeError, "cannot delete attribute");
    self.complains_if_dropped = TRY(is_true(vm, value));
    return {};
}

Status refuse_result(Vm& vm, Task& /*self*/, Value /*result*/) {
    return vm.raise(RuntimeError, "Task does not support set_result operation");
}

Status refuse_exception(Vm& vm, Task& /*self*/, Value /*exception*/) {
    return vm.raise(RuntimeError, "Task does not support set_exception operation");
}

Result<Value> describe(Vm& vm, Task& self) {
    TRY(require_loop(vm, self));
    return call(vm, TRY(from_library(vm, "asyncio.base_tasks", "_task_repr")), &self);
}

Result<Value> get_stack(Vm& vm, Task& self, Value limit) {
    return call(vm, TRY(from_library(vm, "asyncio.base_tasks", "_task_get_stack")), &self, limit);
}

Result<Value> print_stack(Vm& vm, Task& self, Value limit, Value file) {
    return call(vm, TRY(from_library(vm, "asyncio.base_tasks", "_task_print_stack")), &self, limit, file);
}

constexpr Definition kDefinitions[] = {
    blank_constructor(),
    method<"__init__(self, /, coro, *, loop=None, name=None, context=None, eager_start=False)", initialize_task>(),
    method<"__del__(self, /)", finalize_task>(),
    method<"__repr__(self, /)", describe>(),
    method<"cancel(self, /, msg=None)", cancel_task>(),
    method<"cancelling(self, /)", count_requests>(),
    method<"uncancel(self, /)", withdraw_request>(),
    method<"get_coro(self, /)", get_coroutine>(),
    method<"get_context(self, /)", get_context>(),
    method<"get_name(self, /)", get_name>(),
    method<"set_name(self, value, /)", set_name>(),
    method<"get_stack(self, /, *, limit=None)", get_stack>(),
    method<"print_stack(self, /, *, limit=None, file=None)", print_stack>(),
    method<"set_result(self, result, /)", refuse_result>(),
    method<"set_exception(self, exception, /)", refuse_exception>(),
    property<"_log_destroy_pending", binder::read_member<&Task::complains_if_dropped>, set_complains>(),
    member<"_must_cancel", &Task::must_cancel>(),
    member<"_coro", &Task::coroutine>(),
    member<"_fut_waiter", &Task::awaited>(),
};

}  // namespace

constinit const ClassSpec Task::kClass =
    describe_class<Task>("_asyncio.Task", kDefinitions, kSubclassable, {.base = &Future::kClass});

}  // namespace fathom::asyncio
