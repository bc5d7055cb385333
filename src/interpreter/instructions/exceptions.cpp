// `raise`, `try` and `with`.
#include "interpreter/frames.h"
#include "interpreter/generator.h"
#include "interpreter/instructions/handlers.h"
#include "runtime/hooks.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/list.h"
#include "runtime/objects/str.h"
#include "runtime/objects/tuple.h"
#include "runtime/protocols.h"
#include "runtime/type.h"

namespace fathom::handlers {
namespace {

// Null if the value is neither an exception nor a class of them.
Result<ExceptionObject*> to_exception(Vm& vm, Value value) {
    if (!is_exception_class(vm, value)) return value.try_as<ExceptionObject>();
    const Value made = TRY(fathom::call(vm, value));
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
void restore_handled(Vm& vm, Step step) {
    Generator* generator = step.a().is_none() ? generator_of(step.frame) : nullptr;
    if (generator != nullptr) generator->is_handling = false;
    vm.execution.handled = generator != nullptr ? generator->handled.or_none() : step.a();
}

Values classes_in(Vm& vm, const Value& clause) {
    if (!clause.is<Tuple>()) return {&clause, 1};
    vm.poll(clause.as<Tuple>().size() / 4);
    return clause.as<Tuple>().values();
}

Raised raise_not_catchable(Vm& vm) {
    return vm.raise(TypeError, "catching classes that do not inherit from BaseException is not allowed");
}

}  // namespace

Next raise(Vm& vm, Step step) {
    ExceptionObject* exception = TRY(to_exception(vm, step.a()));
    if (exception == nullptr) return vm.raise(TypeError, "exceptions must derive from BaseException");
    if (step.instruction->op == Op::RaiseFrom) {
        ExceptionObject* cause = TRY(to_exception(vm, step.b()));
        if (cause == nullptr && !step.b().is_none())
            return vm.raise(TypeError, "exception causes must derive from BaseException");
        exception->cause = cause;
        exception->suppresses_context = true;
    }
    return vm.raise(*exception);
}

Next raise_current(Vm& vm, Step /*step*/) {
    if (vm.execution.handled.is_none()) return vm.raise(RuntimeError, "No active exception to reraise");
    return pass_on(vm, vm.execution.handled);
}

Next raise_assertion(Vm& vm, Step step) {
    return step.flag() ? vm.raise_with(AssertionError, step.a()) : vm.raise(AssertionError);
}

Next reraise(Vm& vm, Step step) { return pass_on(vm, step.a()); }

Next end_async_for(Vm& vm, Step step) {
    return vm.type_of(step.a()).is_subtype_of(vm.type(StopAsyncIteration)) ? step.next() : pass_on(vm, step.a());
}

Next enter_handler(Vm& vm, Step step) {
    const Value previous = vm.execution.handled;
    Generator* generator = generator_of(step.frame);
    vm.execution.handled = step.b();
    if (generator == nullptr || generator->is_handling) return step.write(previous);
    generator->is_handling = true;
    return step.write(Value::none());
}

Next leave_handler(Vm& vm, Step step) {
    restore_handled(vm, step);
    return step.next();
}

Next leave_and_reraise(Vm& vm, Step step) {
    restore_handled(vm, step);
    return pass_on(vm, step.b());
}

Next jump_unless_caught(Vm& vm, Step step) {
    const Type& type = step.a().as_object()->type();
    bool is_caught = false;
    for (const Value each : classes_in(vm, step.b())) {
        if (!is_exception_class(vm, each)) return raise_not_catchable(vm);
        is_caught = is_caught || type.is_subtype_of(each.as<Type>());
    }
    return step.jump_if(!is_caught);
}

Next split_group(Vm& vm, Step step) {
    for (const Value each : classes_in(vm, step.c())) {
        if (!is_exception_class(vm, each)) return raise_not_catchable(vm);
        if (each.as<Type>().is_subtype_of(vm.type(BaseExceptionGroup))) {
            return vm.raise(TypeError, "catching ExceptionGroups with except* is not allowed. Use except instead.");
        }
    }
    Value matched = Value::none();
    Value rest = Value::none();
    if (!step.b().is_none()) TRY(split_exception(vm, step.b(), step.c(), matched, rest));
    if (matched.is<ExceptionObject>()) {
        step.b() = rest;
        vm.execution.handled = matched;
    }
    return step.write(matched);
}

Next merge_groups(Vm& vm, Step step) { return step.write(TRY(merge_exceptions(vm, step.b(), step.c().as<List>()))); }

Next enter_context(Vm& vm, Step step) {
    const Value manager = step.b();
    const bool is_async = step.flag();
    const Value enter = TRY(find_special(vm, manager, is_async ? vm.name("__aenter__") : vm.name("__enter__")));
    const Value exit =
        enter ? TRY(find_special(vm, manager, is_async ? vm.name("__aexit__") : vm.name("__exit__"))) : Value();
    if (!exit) {
        const char* detail = !enter ? "" : is_async ? " (missed __aexit__ method)" : " (missed __exit__ method)";
        return vm.raise(TypeError, "'{}' object does not support the {}context manager protocol{}", vm.type_of(manager),
                        is_async ? "asynchronous " : "", detail);
    }
    step.from_a()[1] = enter;
    return step.write(exit);
}

Next exit_context(Vm& vm, Step step) {
    Value operands[] = {Value(), Value::none(), Value::none(), Value::none()};
    if (auto* exception = step.c().try_as<ExceptionObject>()) {
        operands[1] = &exception->type();
        operands[2] = exception;
        operands[3] = exposed_traceback(vm, exception->traceback);
    }
    const BoundMethod* method = step.b().try_as<BoundMethod>();
    if (method == nullptr || !method->function.is<Function>()) {
        return step.write(TRY(call_with(vm, step.b(), Values(operands).subspan(1))));
    }
    operands[0] = method->self;
    return enter_method(vm, method->function.as<Function>(), operands, {});
}

}  // namespace fathom::handlers
