// The classes `generator` and `coroutine`.
#include "builtins/execution/generator_methods.h"
#include "interpreter/frame_object.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/tuple.h"
#include "runtime/errors/exception.h"
#include "runtime/hooks.h"

namespace fathom {

using State = Generator::State;

namespace generator_methods {
namespace {

Result<Value> instantiate_exception(Vm& vm, Value type, Values arguments) {
    const Value made = TRY(call_with(vm, type, arguments));
    if (made.is<ExceptionObject>()) return made;
    return vm.raise(TypeError, "calling {} should have returned an instance of BaseException, not {}",
                    TRY(repr(vm, type)), vm.type_of(made));
}

// The library words the warning, if it is loaded or there is an origin to show.
Status warn_never_awaited(Vm& vm, Generator& coroutine) {
    const Value module =
        coroutine.finalizer ? TRY(import_module(vm, "warnings")) : vm.modules->get(vm.name("warnings"));
    if (const Value function =
            module ? TRY(find_attribute(vm, module, vm.name("_warn_unawaited_coroutine"))) : Value()) {
        if (!call(vm, function, &coroutine).raised()) return {};
        if (vm.pending_is(RuntimeWarning)) return Raised{};
        report_unraisable(vm, &coroutine, "Exception ignored while finalizing coroutine");
    }
    return warn(vm, RuntimeWarning,
                *format_text(vm, "coroutine '{}' was never awaited", get_qualified_name(vm, coroutine)));
}

}  // namespace

Result<ExceptionObject*> exception_to_throw(Vm& vm, Value type, Value value, Value traceback) {
    value = value.or_none();
    traceback = traceback.or_none();
    if (!traceback.is_none() && !traceback.is<Traceback>()) {
        return vm.raise(TypeError, "throw() third argument must be a traceback object");
    }
    Value exception = type;
    if (is_exception_class(vm, type)) {
        exception = value;
        if (!vm.type_of(value).is_subtype_of(type.as<Type>())) {
            const Values arguments =
                value.is<Tuple>() ? value.as<Tuple>().values() : Values(&value, value.is_none() ? 0 : 1);
            const Result<Value> made = instantiate_exception(vm, type, arguments);
            exception = made.raised() ? &vm.take_pending() : made.value();  // the generator gets the failure instead
        }
    } else if (!type.is<ExceptionObject>()) {
        return vm.raise(TypeError, "exceptions must be classes or instances deriving from BaseException, not {}",
                        vm.type_of(type));
    } else if (!value.is_none()) {
        return vm.raise(TypeError, "instance exception may not have a separate value");
    }
    if (!traceback.is_none()) exception.as<ExceptionObject>().traceback = &traceback.as<Traceback>();
    return &exception.as<ExceptionObject>();
}

Status warn_of_old_signature(Vm& vm, std::string_view method) {
    return warn(
        vm, DeprecationWarning,
        *format_text(vm, "the (type, exc, tb) signature of {}() is deprecated, use the single-arg signature instead.",
                     method));
}

Status finalize(Vm& vm, Generator& self) {
    if (!self.is_new_coroutine()) {
        TRY(close_generator(vm, self));
    } else if (warn_never_awaited(vm, self).raised()) {
        report_unraisable(vm, &self, "Exception ignored while finalizing coroutine");
    }
    return {};
}

Str* get_name(Vm& /*vm*/, Generator& self) { return self.name != nullptr ? self.name : self.code->name; }

Status set_own_name(Vm& vm, Generator& self, Value value) { return set_name(vm, self.name, "__name__", value); }

Str* get_qualified_name(Vm& /*vm*/, Generator& self) {
    return self.qualified_name != nullptr ? self.qualified_name : self.code->qualified_name;
}

Status set_qualified_name(Vm& vm, Generator& self, Value value) {
    return set_name(vm, self.qualified_name, "__qualname__", value);
}

Str* describe(Vm& vm, Generator& self) {
    return format_text(vm, "<{} object {} at 0x{x}>", self.type(), get_qualified_name(vm, self),
                       identity_of(vm, &self));
}

Value get_frame(Vm& vm, Generator& self) {
    return self.state == State::Finished ? Value::none() : &frame_object_of(vm, self);
}

Code* get_code(Vm& /*vm*/, Generator& self) { return visible_code(*self.code); }

Value get_delegate(Vm& /*vm*/, Generator& self) { return self.delegate().or_none(); }

Str* get_state(Vm& vm, Generator& self) {
    constexpr std::string_view kFlavors[] = {"GEN", "CORO", "AGEN"};
    constexpr std::string_view kStates[] = {"CREATED", "SUSPENDED", "RUNNING", "CLOSED"};
    return &intern(vm, *format_text(vm, "{}_{}", kFlavors[static_cast<size_t>(self.flavor)],
                                    kStates[static_cast<size_t>(self.state)]));
}

}  // namespace generator_methods

namespace {

using namespace generator_methods;  // NOLINT(google-build-using-namespace)

Result<Value> yielded_or_stop(Vm& vm, const Generator& generator, Value value) {
    return generator.state == State::Finished ? raise_return_value(vm, value) : Result<Value>(value);
}

Result<Value> generator_send(Vm& vm, Generator& self, Value value) {
    return yielded_or_stop(vm, self, TRY(send_to_generator(vm, self, value)));
}

Result<Value> generator_throw(Vm& vm, Generator& self, Value type, Value value, Value traceback) {
    if (value) TRY(warn_of_old_signature(vm, "throw"));
    return yielded_or_stop(vm, self,
                           TRY(throw_into_generator(vm, self, *TRY(exception_to_throw(vm, type, value, traceback)))));
}

Result<Value> generator_next(Vm& vm, Generator& self) {
    const Value value = TRY(send_to_generator(vm, self, Value::none()));
    if (self.state != State::Finished) return value;
    return value.is_none() ? Result<Value>(Value()) : raise_return_value(vm, value);
}

constexpr Definition kControl[] = {
    method<"send(self, value, /)", generator_send>(),
    method<"throw(self, type, value=?, traceback=?, /)", generator_throw>(),
    method<"close(self, /)", close_generator>(),
    method<"__del__(self, /)", finalize>(),
};

constexpr Definition kOfGenerator[] = {
    iter_self_method(),
    next_method<generator_next>(),
    property<"gi_running", is_in_state<State::Running>>(),
    property<"gi_suspended", is_in_state<State::Suspended>>(),
    property<"gi_state", get_state>(),
    property<"gi_frame", get_frame>(),
    property<"gi_code", get_code>(),
    property<"gi_yieldfrom", get_delegate>(),
};

// What a coroutine's `__await__` returns: the coroutine, as an iterator.
struct CoroutineWrapper : Object {
    static const ClassSpec kClass;

    Field<Generator> coroutine;

    void trace(Tracer& trace) const { trace(coroutine); }
};

CoroutineWrapper* coroutine_await(Vm& vm, Generator& self) {
    auto* wrapper = vm.make<CoroutineWrapper>();
    wrapper->coroutine = &self;
    return wrapper;
}

Value get_origin(Vm& /*vm*/, Generator& self) { return self.finalizer.or_none(); }

constexpr Definition kOfCoroutine[] = {
    method<"__await__(self, /)", coroutine_await>(),
    property<"cr_running", is_in_state<State::Running>>(),
    property<"cr_suspended", is_in_state<State::Suspended>>(),
    property<"cr_state", get_state>(),
    property<"cr_frame", get_frame>(),
    property<"cr_code", get_code>(),
    property<"cr_await", get_delegate>(),
    property<"cr_origin", get_origin>(),
};

Result<Value> wrapper_next(Vm& vm, CoroutineWrapper& self) { return generator_next(vm, *self.coroutine); }

Result<Value> wrapper_send(Vm& vm, CoroutineWrapper& self, Value value) {
    return generator_send(vm, *self.coroutine, value);
}

Result<Value> wrapper_throw(Vm& vm, CoroutineWrapper& self, Value type, Value value, Value traceback) {
    return generator_throw(vm, *self.coroutine, type, value, traceback);
}

Result<Value> wrapper_close(Vm& vm, CoroutineWrapper& self) { return close_generator(vm, *self.coroutine); }

constexpr Definition kWrapperDefinitions[] = {
    iter_self_method(),
    next_method<wrapper_next>(),
    method<"send(self, value, /)", wrapper_send>(),
    method<"throw(self, type, value=?, traceback=?, /)", wrapper_throw>(),
    method<"close(self, /)", wrapper_close>(),
};

constinit const ClassSpec CoroutineWrapper::kClass =
    describe_class<CoroutineWrapper>("coroutine_wrapper", kWrapperDefinitions);

constexpr auto kGeneratorDefinitions = join_definitions(kCommon, kControl, kOfGenerator);
constexpr auto kCoroutineDefinitions = join_definitions(kCommon, kControl, kOfCoroutine);

}  // namespace

constinit const ClassSpec Generator::kClass =
    describe_class<Generator>("generator", kGeneratorDefinitions, kWeakReferable);
constinit const ClassSpec kCoroutineClass =
    describe_class<Generator>("coroutine", kCoroutineDefinitions, kWeakReferable);

}  // namespace fathom
