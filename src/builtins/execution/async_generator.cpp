// Asynchronous generators, and the awaitables that step them.
// https://peps.python.org/pep-0525/
#include "builtins/execution/generator_methods.h"
#include "runtime/containers/tuple.h"
#include "runtime/errors/exception.h"
#include "runtime/execution/async_hooks.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"

namespace fathom {
namespace {

using namespace generator_methods;  // NOLINT(google-build-using-namespace)
using State = Generator::State;

// One request to the generator: asend(), athrow() or aclose(). It passes on what the generator awaits, and finishes
// when the generator yields an item or ends.
struct Request : Object {
    static const ClassSpec kClass;  // of asend() and __anext__()

    enum class Action : uint8_t { Send, Throw, Close };
    enum class Progress : uint8_t { New, Started, Done };

    Field<Generator> generator;
    Slot argument;  // the value to send, or the arguments of athrow()
    Action action;
    Progress progress;

    void trace(Tracer& trace) const { trace(generator, argument); }
};
using Action = Request::Action;
using Progress = Request::Progress;

extern const ClassSpec kThrowRequestClass;

Status check_unused(Vm& vm, const Request& request) {
    if (request.progress != Progress::Done) return {};
    return vm.raise(RuntimeError, "cannot reuse already awaited {}",
                    request.action == Action::Send ? "__anext__()/asend()" : "aclose()/athrow()");
}

// Turns what the generator did into what the awaitable does.
Result<Value> conclude(Vm& vm, Request& request, Result<Value> outcome) {
    Generator& generator = *request.generator;
    const bool is_item = generator.yielded_item;
    generator.yielded_item = false;
    if (!outcome.raised() && !is_item && generator.state != State::Finished) return outcome;
    request.progress = Progress::Done;
    generator.is_being_awaited = false;
    if (is_item && request.action != Action::Close) return raise_stop_with(vm, outcome.value());
    if (is_item) return vm.raise(RuntimeError, "async generator ignored GeneratorExit");
    if (outcome.raised() && !vm.pending_is(StopAsyncIteration) && !vm.pending_is(GeneratorExit)) return outcome;
    generator.is_closed = true;
    if (request.action == Action::Close) return vm.raise(StopIteration);
    return outcome.raised() ? outcome : vm.raise(StopAsyncIteration);
}

std::string_view method_of(const Request& request) {
    return request.action == Action::Send ? "asend" : request.action == Action::Throw ? "athrow" : "aclose";
}

// Only one request at a time may run the generator.
Status check_turn(Vm& vm, Request& request) {
    if (!request.generator->is_being_awaited) return {};
    request.progress = Progress::Done;
    return vm.raise(RuntimeError, "{}(): asynchronous generator is already running",
                    request.action == Action::Send ? "anext" : method_of(request));
}

void start(Vm& vm, Request& request) {
    request.progress = Progress::Started;
    request.generator->is_being_awaited = true;
    stop_watching_if_newest(vm, request);
}

Result<Value> start_throwing(Vm& vm, Request& request, Value value) {
    Generator& generator = *request.generator;
    if (generator.state != State::Finished) TRY(check_turn(vm, request));
    if (generator.state == State::Finished || generator.is_closed) {
        request.progress = Progress::Done;
        return vm.raise(generator.state == State::Finished ? StopIteration : StopAsyncIteration);
    }
    if (!value.is_none()) return vm.raise(RuntimeError, "can't send non-None value to a just-started coroutine");
    const auto& arguments = request.argument.as<Tuple>();
    ExceptionObject& exception = *TRY(exception_to_throw(vm, arguments[0], arguments[1], arguments[2]));
    start(vm, request);
    generator.is_closed = request.action == Action::Close;
    return conclude(vm, request, throw_into_generator(vm, generator, exception));
}

Result<Value> request_send(Vm& vm, Request& self, Value value) {
    TRY(check_unused(vm, self));
    Generator& generator = *self.generator;
    if (self.progress == Progress::New) {
        if (self.action != Action::Send) return start_throwing(vm, self, value);
        TRY(check_turn(vm, self));
        if (value.is_none()) value = self.argument;
        start(vm, self);
    }
    generator.is_being_awaited = true;
    return conclude(vm, self, send_to_generator(vm, generator, value));
}

Result<Value> request_next(Vm& vm, Request& self) { return request_send(vm, self, Value::none()); }

Result<Value> request_throw(Vm& vm, Request& self, Value type, Value value, Value traceback) {
    TRY(check_unused(vm, self));
    if (value) TRY(warn_of_old_signature(vm, "throw"));
    ExceptionObject& exception = *TRY(exception_to_throw(vm, type, value, traceback));
    if (self.progress == Progress::New) {
        TRY(check_turn(vm, self));
        start(vm, self);
    }
    return conclude(vm, self, throw_into_generator(vm, *self.generator, exception));
}

Status request_close(Vm& vm, Request& self) {
    if (self.progress == Progress::Done) return {};
    if (!request_throw(vm, self, &vm.type(GeneratorExit), {}, {}).raised()) {
        return vm.raise(RuntimeError, "coroutine ignored GeneratorExit");
    }
    const bool has_ended =
        vm.catch_pending(StopIteration) || vm.catch_pending(StopAsyncIteration) || vm.catch_pending(GeneratorExit);
    return has_ended ? Status() : Raised{};
}

Status request_finalize(Vm& vm, Request& self) {
    if (self.progress != Progress::New) return {};
    return warn(vm, RuntimeWarning,
                *format_text(vm, "coroutine method '{}' of {} was never awaited", method_of(self),
                             TRY(repr(vm, get_qualified_name(vm, *self.generator)))));
}

constexpr Definition kRequestDefinitions[] = {
    iter_self_method(),
    next_method<request_next>(),
    method<"__await__(self, /)", binder::return_self>(),
    method<"send(self, value, /)", request_send>(),
    method<"throw(self, type, value=?, traceback=?, /)", request_throw>(),
    method<"close(self, /)", request_close>(),
    method<"__del__(self, /)", request_finalize>(),
};

constinit const ClassSpec Request::kClass = describe_class<Request>("async_generator_asend", kRequestDefinitions);
constinit const ClassSpec kThrowRequestClass = describe_class<Request>("async_generator_athrow", kRequestDefinitions);

Result<Request*> create_request(Vm& vm, Generator& generator, Action action, Value argument) {
    if (!generator.has_called_hooks) {
        generator.has_called_hooks = true;
        const auto& hooks = vm.state<AsyncGeneratorHooks>();
        generator.finalizer = hooks.finalizer;
        if (!hooks.first_iteration.is_absent_or_none()) TRY(call(vm, hooks.first_iteration, &generator));
    }
    const Type& type = vm.type(action == Action::Send ? Request::kClass : kThrowRequestClass);
    auto* request = vm.make_with_header<Request>(type.instance_shape->instance_header, sizeof(Request));
    request->generator = &generator;
    request->action = action;
    request->argument = argument;
    return request;
}

// So that it warns if it is never awaited. Those of `__anext__` are too many, and `async for` awaits them at once.
Request* watched(Vm& vm, Request* request) {
    watch_for_death(vm, *request, Interest::None);
    return request;
}

Result<Request*> send_async(Vm& vm, Generator& self, Value value) {
    return watched(vm, TRY(create_request(vm, self, Action::Send, value)));
}

Result<Request*> next_async(Vm& vm, Generator& self) { return create_request(vm, self, Action::Send, Value::none()); }

Result<Request*> throw_async(Vm& vm, Generator& self, Value type, Value value, Value traceback) {
    if (value) TRY(warn_of_old_signature(vm, "athrow"));
    return watched(
        vm, TRY(create_request(vm, self, Action::Throw, Tuple::of(vm, type, value.or_none(), traceback.or_none()))));
}

Result<Request*> close_async(Vm& vm, Generator& self) {
    Tuple* arguments = Tuple::of(vm, &vm.type(GeneratorExit), Value::none(), Value::none());
    return watched(vm, TRY(create_request(vm, self, Action::Close, arguments)));
}

// Closing it may need an event loop, which the hook has.
Status finalize_async(Vm& vm, Generator& self) {
    if (self.state == State::Finished || self.is_closed || self.finalizer.is_absent_or_none())
        return finalize(vm, self);
    TRY(call(vm, self.finalizer, &self));
    return {};
}

bool is_running(Vm& /*vm*/, Generator& self) { return self.is_being_awaited; }

constexpr Definition kOwn[] = {
    method<"__aiter__(self, /)", binder::return_self>(),
    method<"__anext__(self, /)", next_async>(),
    method<"asend(self, value, /)", send_async>(),
    method<"athrow(self, type, value=?, traceback=?, /)", throw_async>(),
    method<"aclose(self, /)", close_async>(),
    method<"__del__(self, /)", finalize_async>(),
    property<"ag_running", is_running>(),
    property<"ag_suspended", is_in_state<State::Suspended>>(),
    property<"ag_state", get_state>(),
    property<"ag_frame", get_frame>(),
    property<"ag_code", get_code>(),
    property<"ag_await", get_delegate>(),
};
constexpr auto kDefinitions = join_definitions(kCommon, kOwn);

}  // namespace

constinit const ClassSpec AsyncGeneratorHooks::kClass = describe_class<AsyncGeneratorHooks>("async_generator_hooks");
constinit const ClassSpec kAsyncGeneratorClass =
    describe_class<Generator>("async_generator", kDefinitions, kWeakReferable);

}  // namespace fathom
