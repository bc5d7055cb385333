// asyncio.Future, and the iterator that awaits one.
#include <utility>

#include "interpreter/generator.h"
#include "modules/asyncio/asyncio.h"
#include "runtime/containers/set.h"
#include "runtime/containers/tuple.h"
#include "runtime/hooks.h"

namespace fathom {

bool is_settled_future(const Object& object) {
    const auto* future = Value(&object).try_as<asyncio::Future>();
    if (future == nullptr || !future->is_done() || future->is_unseen) return false;
    const Value finalizer = future->type().special(Special::Finalize);
    return finalizer && finalizer.is<NativeFunction>();
}

}  // namespace fathom

namespace fathom::asyncio {
namespace {

using Stage = Future::Stage;

Raised raise_object(Vm& vm, Value error) {
    if (!error.is<ExceptionObject>()) return vm.raise(TypeError, "exceptions must derive from BaseException");
    return vm.raise(error.as<ExceptionObject>());
}

// ---- Callbacks

// Callbacks and contexts, in turn.
List* list_callbacks(Vm& vm, const Future& self) {
    List* parts = List::create(vm);
    if (self.first_callback) {
        parts->append(vm, self.first_callback);
        parts->append(vm, self.first_context);
    }
    if (self.later_callbacks != nullptr) parts->append_all(vm, self.later_callbacks->values());
    return parts;
}

void store_callback(Vm& vm, Future& self, Value callback, Value context) {
    if (!self.first_callback) {
        self.first_callback = callback;
        self.first_context = context;
        return;
    }
    if (self.later_callbacks == nullptr) self.later_callbacks = List::create(vm);
    self.later_callbacks->append_all(vm, std::array{callback, context});
}

void clear_callbacks(Future& self) {
    self.first_callback = self.first_context = Value();
    self.later_callbacks = nullptr;
}

Status settle(Vm& vm, Future& self, Stage stage) {
    self.stage = stage;
    const Value callback = self.first_callback;
    const Value context = self.first_context;
    const List* later = self.later_callbacks;
    clear_callbacks(self);
    if (callback) TRY(call_soon(vm, self.loop, callback, &self, context));
    for (size_t index = 0; later != nullptr && index < later->size(); index += 2) {
        vm.poll();
        TRY(call_soon(vm, self.loop, (*later)[index], &self, (*later)[index + 1]));
    }
    return {};
}

Status add_done_callback(Vm& vm, Future& self, Value callback, Value context) {
    return add_callback(vm, self, callback, context.is_none() ? copy_current_context(vm) : context);
}

Result<size_t> remove_done_callback(Vm& vm, Future& self, Value callback) {
    TRY(require_loop(vm, self));
    const List& all = *list_callbacks(vm, self);
    List& kept = *List::create(vm);
    for (size_t index = 0; index < all.size(); index += 2) {
        vm.poll();
        if (!TRY(same_or_equal(vm, all[index], callback))) kept.append_all(vm, all.values().subspan(index, 2));
    }
    clear_callbacks(self);
    vm.poll(kept.size());
    for (size_t index = 0; index < kept.size(); index += 2) store_callback(vm, self, kept[index], kept[index + 1]);
    return (all.size() - kept.size()) / 2;
}

Result<Value> get_callbacks(Vm& vm, Future& self) {
    TRY(require_loop(vm, self));
    const List& all = *list_callbacks(vm, self);
    if (all.empty()) return Value::none();
    List* pairs = List::create(vm);
    vm.poll(all.size());
    for (size_t index = 0; index < all.size(); index += 2) pairs->append(vm, Tuple::of(vm, all[index], all[index + 1]));
    return pairs;
}

Result<Value> get_waiters(Vm& vm, Future& self) {
    if (!self.waiters) return Value::none();
    Set* waiters = Set::create_frozen(vm);
    TRY(self.waiters.is<Future>() ? waiters->add(vm, self.waiters) : waiters->update(vm, self.waiters));
    return waiters;
}

// ---- The outcome

Status require_pending(Vm& vm, const Future& self) {
    TRY(require_loop(vm, self));
    return self.is_done() ? raise_invalid_state(vm, vm.name("invalid state")) : Status();
}

// For a caller that is about to see the outcome.
Status require_finished(Vm& vm, Future& self, Literal complaint) {
    if (!self.loop) return raise_invalid_state(vm, vm.name("Future object is not initialized."));
    if (self.stage == Stage::Cancelled) return raise_object(vm, TRY(make_cancelled_error(vm, self)));
    if (self.stage == Stage::Pending) return raise_invalid_state(vm, vm.name(complaint));
    self.is_unseen = false;
    return {};
}

Value peek_exception(Vm& /*vm*/, Future& self) { return self.has_failed ? Value(self.outcome) : Value::none(); }

Value peek_result(Vm& /*vm*/, Future& self) {
    return self.stage == Stage::Finished && !self.has_failed ? Value(self.outcome) : Value::none();
}

Result<Value> get_exception(Vm& vm, Future& self) {
    TRY(require_finished(vm, self, "Exception is not set."));
    return peek_exception(vm, self);
}

bool is_done(Vm& /*vm*/, Future& self) { return self.is_done(); }
bool is_cancelled(Vm& /*vm*/, Future& self) { return self.stage == Stage::Cancelled; }

Result<Value> get_loop(Vm& vm, Future& self) {
    TRY(require_loop(vm, self));
    return Value(self.loop);
}

Result<Str*> get_stage(Vm& vm, Future& self) {
    TRY(require_loop(vm, self));
    return self.stage == Stage::Pending    ? &vm.name("PENDING")
           : self.stage == Stage::Finished ? &vm.name("FINISHED")
                                           : &vm.name("CANCELLED");
}

template <bool Future::*Flag>
Status set_flag(Vm& vm, Future& self, Value value) {
    if (!value) return vm.raise(AttributeError, "cannot delete attribute");
    const bool is_set = TRY(is_true(vm, value));
    if (is_set && Flag == &Future::is_unseen) return vm.raise(ValueError, "_log_traceback can only be set to False");
    self.*Flag = is_set;
    return {};
}

Result<Value> describe(Vm& vm, Future& self) {
    TRY(require_loop(vm, self));
    return call(vm, TRY(from_library(vm, "asyncio.base_futures", "_future_repr")), &self);
}

// ---- Awaiting

struct FutureIterator : Object {
    static const ClassSpec kClass;

    Field<Future> future;  // null once it is finished

    void trace(Tracer& trace) const { trace(future); }
};

Result<Value> await_future(Vm& vm, Future& self) {
    TRY(require_loop(vm, self));
    auto* iterator = vm.make<FutureIterator>();
    iterator->future = &self;
    return iterator;
}

Result<Value> advance(Vm& vm, FutureIterator& self, Value /*sent*/) {
    Future* future = self.future;
    if (future == nullptr) return vm.raise(StopIteration);
    if (!future->is_done()) {
        if (std::exchange(future->is_blocking, true)) return vm.raise(RuntimeError, "await wasn't used with future");
        return future;
    }
    self.future = nullptr;
    return raise_stop_with(vm, TRY(get_result(vm, *future)));
}

Result<Value> next(Vm& vm, FutureIterator& self) { return advance(vm, self, Value::none()); }

Status throw_into(Vm& vm, FutureIterator& self, Value error, Value argument, Value traceback) {
    if (argument) {
        TRY(warn(vm, DeprecationWarning,
                 vm.name("the (type, exc, tb) signature of throw() is deprecated, use the single-arg signature "
                         "instead.")));
    }
    argument = argument.or_none();
    if (!traceback.is_none() && !traceback.is<Traceback>())
        return vm.raise(TypeError, "throw() third argument must be a traceback");
    if (is_exception_class(vm, error)) {
        const bool is_made = vm.type_of(argument).is_subtype_of(error.as<Type>());
        error = is_made ? argument : argument.is_none() ? TRY(call(vm, error)) : TRY(call(vm, error, argument));
    } else if (!error.is<ExceptionObject>()) {
        return vm.raise(TypeError, "exceptions must be classes deriving BaseException or instances of such a class");
    } else if (!argument.is_none()) {
        return vm.raise(TypeError, "instance exception may not have a separate value");
    }
    self.future = nullptr;
    if (!error.is<ExceptionObject>()) return raise_object(vm, error);
    if (!traceback.is_none()) error.as<ExceptionObject>().traceback = &traceback.as<Traceback>();
    return vm.reraise(error.as<ExceptionObject>());
}

void close_iterator(Vm& /*vm*/, FutureIterator& self) { self.future = nullptr; }

constexpr Definition kIteratorDefinitions[] = {
    iter_self_method(),
    method<"__next__(self, /)", next>(),
    method<"send(self, value, /)", advance>(),
    method<"throw(self, type, value=?, traceback=None, /)", throw_into>(),
    method<"close(self, /)", close_iterator>(),
};
constinit const ClassSpec FutureIterator::kClass =
    describe_class<FutureIterator>("_asyncio.FutureIter", kIteratorDefinitions);

constexpr Definition kDefinitions[] = {
    blank_constructor(),
    method<"__init__(self, /, *, loop=None)", initialize_future>(),
    method<"__del__(self, /)", finalize_future>(),
    method<"__repr__(self, /)", describe>(),
    method<"__await__(self, /)", await_future>(),
    method<"__iter__(self, /)", await_future>(),
    method<"result(self, /)", get_result>(),
    method<"exception(self, /)", get_exception>(),
    method<"set_result(self, result, /)", set_result>(),
    method<"set_exception(self, exception, /)", set_exception>(),
    method<"add_done_callback(self, fn, /, *, context=None)", add_done_callback>(),
    method<"remove_done_callback(self, fn, /)", remove_done_callback>(),
    method<"cancel(self, /, msg=None)", cancel_future>(),
    method<"cancelled(self, /)", is_cancelled>(),
    method<"done(self, /)", is_done>(),
    method<"get_loop(self, /)", get_loop>(),
    method<"_make_cancelled_error(self, /)", make_cancelled_error>(),
    property<"_state", get_stage>(),
    property<"_result", peek_result>(),
    property<"_exception", peek_exception>(),
    property<"_asyncio_awaited_by", get_waiters>(),
    property<"_callbacks", get_callbacks>(),
    property<"_asyncio_future_blocking", binder::read_member<&Future::is_blocking>, set_flag<&Future::is_blocking>>(),
    property<"_log_traceback", binder::read_member<&Future::is_unseen>, set_flag<&Future::is_unseen>>(),
    member<"_loop", &Future::loop>(),
    member<"_source_traceback", &Future::source_traceback>(),
    mutable_member<"_cancel_message", &Future::cancel_message>(),
    generic_alias_method(),
};

}  // namespace

constinit const ClassSpec Future::kClass =
    describe_class<Future>("_asyncio.Future", kDefinitions, kSubclassable | kHasDict | kWeakReferable);

Status initialize_future(Vm& vm, Future& self, Value loop) {
    if (self.loop) return vm.raise(RuntimeError, "{} object is already initialized", self.type());
    self.loop = loop.is_none() ? TRY(current_loop(vm)) : loop;
    if (TRY(is_true(vm, TRY(call_method(vm, self.loop, vm.name("get_debug")))))) {
        self.source_traceback = TRY(call_method(vm, TRY(import_module(vm, "traceback")), vm.name("extract_stack")));
    }
    return {};
}

Status require_loop(Vm& vm, const Future& self) {
    return self.loop ? Status() : vm.raise(RuntimeError, "Future object is not initialized.");
}

Status call_soon(Vm& vm, Value loop, Value callback, Value argument, Value context) {
    const Value values[] = {loop, callback, argument ? argument : context, context};
    TRY(call_method_with(vm, vm.name("call_soon"), {values, argument ? 3U : 2U, vm.state<State>().context_keyword}));
    return {};
}

Status add_callback(Vm& vm, Future& self, Value callback, Value context) {
    if (!self.loop) return vm.raise(RuntimeError, "uninitialized Future object");
    if (self.is_done()) return call_soon(vm, self.loop, callback, &self, context);
    store_callback(vm, self, callback, context);
    return {};
}

Status add_waiter(Vm& vm, Value future, Value waiter) {
    if (!future.is<Future>() || !waiter.is<Future>()) return {};
    Slot& waiters = future.as<Future>().waiters;
    if (!waiters) {
        waiters = waiter;
        return {};
    }
    if (waiters.is<Set>()) return waiters.as<Set>().add(vm, waiter);
    const Value first = waiters;
    Set* both = Set::create(vm);
    waiters = both;
    TRY(both->add(vm, first));
    return both->add(vm, waiter);
}

Status discard_waiter(Vm& vm, Value future, Value waiter) {
    if (!future.is<Future>() || !waiter.is<Future>()) return {};
    Slot& waiters = future.as<Future>().waiters;
    if (waiters == waiter) waiters = Value();
    if (waiters && waiters.is<Set>()) TRY(waiters.as<Set>().discard(vm, waiter));
    return {};
}

Result<Value> loop_of(Vm& vm, Value future) {
    const Value getter = TRY(find_attribute(vm, future, vm.name("get_loop")));
    return getter ? call(vm, getter) : get_attribute(vm, future, vm.name("_loop"));
}

Result<Value> get_result(Vm& vm, Future& self) {
    TRY(require_finished(vm, self, "Result is not set."));
    if (!self.has_failed) return Value(self.outcome);
    // Each who awaits it sees the traceback as it first was.
    self.outcome.as<ExceptionObject>().traceback = self.traceback;
    return vm.raise(self.outcome.as<ExceptionObject>());
}

Status set_result(Vm& vm, Future& self, Value result) {
    TRY(require_pending(vm, self));
    self.outcome = result;
    return settle(vm, self, Stage::Finished);
}

Status set_exception(Vm& vm, Future& self, Value exception) {
    TRY(require_pending(vm, self));
    if (is_exception_class(vm, exception)) {
        exception = TRY(call(vm, exception));
        TRY(require_pending(vm, self));
    }
    if (!exception.is<ExceptionObject>()) return vm.raise(TypeError, "invalid exception object");
    if (vm.type_of(exception).is_subtype_of(vm.type(StopIteration))) {
        const Value message =
            &vm.name("StopIteration interacts badly with generators and cannot be raised into a Future");
        auto& replacement = TRY(call(vm, &vm.type(RuntimeError), message)).as<ExceptionObject>();
        replacement.cause = &exception.as<ExceptionObject>();
        replacement.suppresses_context = true;
        replacement.set_context(replacement.cause);
        exception = &replacement;
    }
    self.outcome = exception;
    self.traceback = exposed_traceback(vm, exception.as<ExceptionObject>().traceback).try_as<Traceback>();
    self.has_failed = self.is_unseen = true;
    return settle(vm, self, Stage::Finished);
}

Result<bool> cancel_future(Vm& vm, Future& self, Value message) {
    TRY(require_loop(vm, self));
    self.is_unseen = false;
    if (self.is_done()) return false;
    self.cancel_message = message;
    TRY(settle(vm, self, Stage::Cancelled));
    return true;
}

Result<Value> make_cancelled_error(Vm& vm, Future& self) {
    if (const Value ending = self.outcome; ending && self.stage == Stage::Cancelled) {
        self.outcome = Value();
        return ending;
    }
    const Value error_class = TRY(from_library(vm, "asyncio.exceptions", "CancelledError"));
    return self.cancel_message.is_absent_or_none() ? call(vm, error_class) : call(vm, error_class, self.cancel_message);
}

Raised raise_invalid_state(Vm& vm, Str& message) {
    return raise_object(vm, TRY(call(vm, TRY(from_library(vm, "asyncio.exceptions", "InvalidStateError")), &message)));
}

Status report_to_loop(Vm& vm, Future& self, Dict& report, Str& key) {
    report.set(vm, key, &self);
    if (self.source_traceback) report.set(vm, vm.name("source_traceback"), self.source_traceback);
    TRY(call_method(vm, self.loop, vm.name("call_exception_handler"), &report));
    return {};
}

Status finalize_future(Vm& vm, Future& self) {
    if (!std::exchange(self.is_unseen, false)) return {};
    Dict& report = *Dict::create(vm);
    report.set(vm, vm.name("message"), format_text(vm, "{} exception was never retrieved", self.type().name));
    report.set(vm, vm.name("exception"), self.outcome);
    return report_to_loop(vm, self, report, vm.name("future"));
}

}  // namespace fathom::asyncio
