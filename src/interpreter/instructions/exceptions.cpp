// `raise`, `try` and `with`.
#include "interpreter/frames.h"
#include "interpreter/generator.h"
#include "interpreter/instructions/handlers.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/errors/exception.h"
#include "runtime/hooks.h"
#include "runtime/protocols/protocols.h"
#include "runtime/text/str.h"
#include "runtime/types/type.h"

namespace fathom::handlers {
namespace {

// Null if the value is neither an exception nor a class of them.
Result<ExceptionObject*> to_exception(Vm& vm, Value value, Value argument = {}) {
    if (!is_exception_class(vm, value)) return value.try_as<ExceptionObject>();
    const Value made = TRY(argument ? fathom::call(vm, value, argument) : fathom::call(vm, value));
    if (made.is<ExceptionObject>()) return &made.as<ExceptionObject>();
    const Str* called = TRY(repr(vm, value));
    return vm.raise(TypeError, "calling {} should have returned an instance of BaseException, not {}", called,
                    TRY(repr(vm, &vm.type_of(made))));
}

Next pass_on(Vm& vm, Value exception) {
    static_cast<void>(vm.reraise(exception.as<ExceptionObject>()));
    return unwind(vm, false);
}

// A generator may be resumed by another caller, so it must not remember what its present caller is handling. None
// stands for that.
void restore_handled(Vm& vm, InstructionView current) {
    Generator* generator = current.a().is_none() ? generator_of(current.frame) : nullptr;
    if (generator != nullptr) generator->is_handling = false;
    vm.execution.handled = generator != nullptr ? generator->handled.or_none() : current.a();
}

Values classes_in(Vm& vm, const Value& clause) {
    if (!clause.is<Tuple>()) return {&clause, 1};
    vm.poll(clause.as<Tuple>().size() / 4);
    return clause.as<Tuple>().values();
}

Raised raise_not_catchable(Vm& vm) {
    return vm.raise(TypeError, "catching classes that do not inherit from BaseException is not allowed");
}

Str& enter_name(Vm& vm, bool is_async) { return is_async ? vm.name("__aenter__") : vm.name("__enter__"); }

Str& exit_name(Vm& vm, bool is_async) { return is_async ? vm.name("__aexit__") : vm.name("__exit__"); }

Raised raise_no_context_manager(Vm& vm, Value manager, bool is_async, Str& missing) {
    Type& type = vm.type_of(manager);
    const auto has_method = [&](Str& name) {
        const Value held = find_in_type(vm, type, name);
        return held && vm.type_of(held).special(Special::Get);
    };
    const char* hint = "";
    if (has_method(enter_name(vm, !is_async)) && has_method(exit_name(vm, !is_async))) {
        hint = is_async
                   ? " but it supports the context manager protocol. Did you mean to use 'with'?"
                   : " but it supports the asynchronous context manager protocol. Did you mean to use 'async with'?";
    }
    return vm.raise(TypeError, "'{}' object does not support the {}context manager protocol (missed {} method){}",
                    qualified_type_name(vm, manager), is_async ? "asynchronous " : "", missing, hint);
}

}  // namespace

Next raise(Vm& vm, InstructionView current) {
    ExceptionObject* exception = TRY(to_exception(vm, current.a()));
    if (exception == nullptr) return vm.raise(TypeError, "exceptions must derive from BaseException");
    // A class whose `__new__` gives another's instance is called again, with that.
    if (current.a().is<Type>() && !exception->type().is_subtype_of(current.a().as<Type>())) {
        exception = TRY(to_exception(vm, current.a(), exception));
    }
    if (current.instruction->op == Op::RaiseFrom) {
        ExceptionObject* cause = TRY(to_exception(vm, current.b()));
        if (cause == nullptr && !current.b().is_none())
            return vm.raise(TypeError, "exception causes must derive from BaseException");
        exception->cause = cause;
        exception->suppresses_context = true;
    }
    return vm.raise(*exception);
}

Next raise_current(Vm& vm, InstructionView /*current*/) {
    if (vm.execution.handled.is_none()) return vm.raise(RuntimeError, "No active exception to reraise");
    return pass_on(vm, vm.execution.handled);
}

Next raise_assertion(Vm& vm, InstructionView current) {
    return current.flag() ? vm.raise_with(AssertionError, current.a()) : vm.raise(AssertionError);
}

Next reraise(Vm& vm, InstructionView current) { return pass_on(vm, current.a()); }

Next end_async_for(Vm& vm, InstructionView current) {
    return vm.type_of(current.a()).is_subtype_of(vm.type(StopAsyncIteration)) ? current.next()
                                                                              : pass_on(vm, current.a());
}

Next enter_handler(Vm& vm, InstructionView current) {
    const Value previous = vm.execution.handled;
    Generator* generator = generator_of(current.frame);
    vm.execution.handled = current.b();
    if (generator == nullptr || generator->is_handling) return current.write(previous);
    generator->is_handling = true;
    return current.write(Value::none());
}

Next leave_handler(Vm& vm, InstructionView current) {
    restore_handled(vm, current);
    return current.next();
}

Next leave_and_reraise(Vm& vm, InstructionView current) {
    restore_handled(vm, current);
    return pass_on(vm, current.b());
}

Next jump_unless_caught(Vm& vm, InstructionView current) {
    const Type& type = current.a().as_object()->type();
    bool is_caught = false;
    for (const Value each : classes_in(vm, current.b())) {
        if (!is_exception_class(vm, each)) return raise_not_catchable(vm);
        is_caught = is_caught || type.is_subtype_of(each.as<Type>());
    }
    return current.jump_if(!is_caught);
}

Next split_group(Vm& vm, InstructionView current) {
    for (const Value each : classes_in(vm, current.c())) {
        if (!is_exception_class(vm, each)) return raise_not_catchable(vm);
        if (each.as<Type>().is_subtype_of(vm.type(BaseExceptionGroup))) {
            return vm.raise(TypeError, "catching ExceptionGroups with except* is not allowed. Use except instead.");
        }
    }
    Value matched = Value::none();
    Value rest = Value::none();
    if (!current.b().is_none()) TRY(split_exception(vm, current.b(), current.c(), matched, rest));
    if (matched.is<ExceptionObject>()) {
        current.b() = rest;
        vm.execution.handled = matched;
    }
    return current.write(matched);
}

Next merge_groups(Vm& vm, InstructionView current) {
    return current.write(TRY(merge_exceptions(vm, current.b(), current.c().as<List>())));
}

Next enter_context(Vm& vm, InstructionView current) {
    const Value manager = current.b();
    const bool is_async = current.flag();
    const Value exit = TRY(find_special(vm, manager, exit_name(vm, is_async)));
    if (!exit) return raise_no_context_manager(vm, manager, is_async, exit_name(vm, is_async));
    const Value enter = TRY(find_special(vm, manager, enter_name(vm, is_async)));
    if (!enter) return raise_no_context_manager(vm, manager, is_async, enter_name(vm, is_async));
    current.from_a()[1] = enter;
    return current.write(exit);
}

Next exit_context(Vm& vm, InstructionView current) {
    Value operands[] = {Value(), Value::none(), Value::none(), Value::none()};
    if (auto* exception = current.c().try_as<ExceptionObject>()) {
        operands[1] = &exception->type();
        operands[2] = exception;
        operands[3] = exposed_traceback(vm, exception->traceback);
    }
    const BoundMethod* method = current.b().try_as<BoundMethod>();
    if (method == nullptr || !method->function.is<Function>()) {
        return current.write(TRY(call_with(vm, current.b(), Values(operands).subspan(1))));
    }
    operands[0] = method->self;
    return enter_method(vm, method->function.as<Function>(), operands, {});
}

}  // namespace fathom::handlers
