#include "interpreter/frames.h"

#include <algorithm>
#include <utility>

#include "interpreter/frame_object.h"
#include "interpreter/generator.h"
#include "interpreter/instructions/handlers.h"
#include "interpreter/lifetimes/finalizers.h"
#include "interpreter/lifetimes/sole_generators.h"
#include "interpreter/lifetimes/watch.h"
#include "interpreter/tracing/follower.h"
#include "runtime/containers/dict.h"
#include "runtime/errors/exception.h"
#include "runtime/guard/lacks.h"
#include "runtime/guard/parties.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"
#include "runtime/protocols/calls.h"

namespace fathom {
namespace {

[[gnu::noinline]] Status enter_with_binding(Vm& vm, Function& function, const Arguments& arguments, Value* registers,
                                            Value continuation) {
    Code& code = *function.code;
    TRY(code.link(vm));
    if ((code.flags & kOptimized) == 0) {
        // A function made from module-level code runs in its globals.
        if (value_count(arguments) != 0) return vm.raise(TypeError, "{}() takes no arguments", code.qualified_name);
        TRY(reserve_frame(vm, code, registers));
        registers[0] = code.globals;
        push_frame(vm, vm.execution.frame, code, function.closure, registers, 1, continuation);
        return {};
    }
    Tuple* closure = function.closure;
    const size_t count = parameter_count(code);
    const ArgumentBuffer parameters(vm, count);
    TRY(bind_arguments(vm, function, arguments, parameters.data()));
    TRY(reserve_frame(vm, code, registers));
    move_values(registers, parameters.data(), count);
    push_frame(vm, vm.execution.frame, code, closure, registers, count, continuation);
    return {};
}

// Only so many entries of a traceback, from the innermost, keep their variables. Deep unwinding pays for no more.
constexpr uint8_t kMostEntriesWithVariables = 100;

void add_traceback_entry(Vm& vm, ExceptionObject& exception, const Frame& frame) {
    const auto offset = static_cast<uint32_t>(frame.instruction - frame.code->entry);
    Traceback* head = exception.traceback;
    const Value frame_object = existing_frame_object(frame);
    if (head != nullptr && head->code == frame.code && head->offset == offset && !head->is_exposed && !frame_object &&
        head->repeats != UINT32_MAX && !(head->frame && head->frame.is<FrameObject>())) {
        ++head->repeats;
        head->has_ended = false;
        return;
    }
    auto* entry = vm.make<Traceback>();
    entry->next = head;
    entry->code = frame.code;
    entry->offset = offset;
    entry->frame = frame_object;
    if (head != nullptr) entry->height = std::min<uint8_t>(head->height + 1, kMostEntriesWithVariables);
    exception.traceback = entry;
}

// The exceptions that a frame was handling when it raised this one get its variables too.
void share_variables_with_context(Vm& vm, const ExceptionObject& exception) {
    constexpr int kFarthest = 8;
    const Traceback& entry = *exception.traceback;
    ExceptionObject* context = exception.context;
    for (int count = 0; count < kFarthest && context != nullptr; ++count, context = context->context) {
        if (Value(context) == vm.execution.handled) return;  // a caller caught it
        Traceback* caught = context->traceback;
        if (caught == nullptr || caught->code != entry.code || caught->has_ended) continue;
        if (caught->frame || caught->repeats != 0) continue;
        caught->frame = entry.frame;
        caught->has_ended = true;
    }
}

// For the frame that an exception is leaving.
void close_traceback_entry(Vm& vm, const ExceptionObject& exception, const Frame& frame) {
    Traceback* entry = exception.traceback;
    if (entry == nullptr || entry->code != frame.code || std::exchange(entry->has_ended, true)) return;
    if (entry->repeats != 0 || entry->frame || entry->height == kMostEntriesWithVariables) return;
    // The recursion report holds on to the last of these, which must not keep the program's objects alive.
    if (&exception.type() == &vm.type(RecursionError)) return;
    entry->frame = keep_variables(vm, frame);
    share_variables_with_context(vm, exception);
}

}  // namespace

[[gnu::noinline]] Status deepen_for_frame(Vm& vm, Code& code, Value* registers, FrameStart start) {
    if (DepthObserver* observer = vm.internals().depth_observer) TRY(observer->enter_frame(code, start));
    return vm.deepen(registers + code.register_count, "");
}

Next handlers::charge(Vm& vm, InstructionView current) {
    DepthObserver* observer = vm.internals().depth_observer;
    return observer != nullptr ? Next(TRY(observer->charge(*current.instruction))) : current.next();
}

Status enter_function(Vm& vm, Function& function, const Arguments& arguments, Value* registers, Value continuation) {
    vm.poll();
    const size_t count = arguments.positional_count;
    if (arguments.keyword_names != nullptr || !takes_positionally(function, count)) {
        return enter_with_binding(vm, function, arguments, registers, continuation);
    }
    TRY(reserve_frame(vm, *function.code, registers));
    move_values(registers, arguments.values, count);
    push_with_defaults(vm, vm.execution.frame, function, registers, count, continuation);
    return {};
}

Next enter_method(Vm& vm, Function& function, Values arguments, Value continuation) {
    const Frame& caller = *vm.execution.frame;
    TRY(enter_function(vm, function, {arguments.data(), arguments.size()},
                       caller.registers + caller.code->register_count, continuation));
    return vm.execution.frame->instruction;
}

Result<Value> run_frames(Vm& vm, Next start) {
    vm.guard_stack();
    if (Code& code = *vm.execution.frame->code; !code.is_hot) {
        if (++code.warmth == UINT8_MAX) warm_called_code(vm, code);
    } else if (!is_pseudo(*start.instruction) && !vm.pauses()) {
        vm.execution.frame->instruction = start.instruction;
        start = run_compiled_code(vm, start.instruction);
    }
    const Result<Value> result =
        start.instruction == &kLeaveInstruction ? vm.internals().leaving_with : dispatch(vm, start.instruction);
    if (result.raised() || result.value()) [[likely]] {
        return result;
    }
    wipe_stack<kStackOfInstruction>();
    return continue_between_loops(vm);
}

Result<Value> run_function(Vm& vm, Function& function, const Arguments& arguments) {
    TRY(enter_function(vm, function, arguments, free_registers(vm.execution), kReturnToNative));
    return run_frames(vm, vm.execution.frame->instruction);
}

Result<Value> run_code(Vm& vm, Code& code, Dict& globals, Value locals, Tuple* closure) {
    if ((closure != nullptr ? closure->size() : 0) != code.free_count) {
        return vm.raise(TypeError, "code object requires a closure of exactly length {}", code.free_count);
    }
    Code& bound = code.bound_to(vm, globals);
    if ((bound.flags & kOptimized) != 0) {
        Function* function = Function::create(vm, bound);
        function->closure = closure;
        return run_function(vm, *function, {});
    }
    vm.poll();
    TRY(bound.link(vm));
    Value* registers = free_registers(vm.execution);
    TRY(reserve_frame(vm, bound, registers));
    registers[0] = locals ? locals : &globals;
    return run_frames(vm,
                      push_frame(vm, vm.execution.frame, bound, closure, registers, 1, kReturnToNative)->instruction);
}

Value pop_frame(Vm& vm) {
    Frame& frame = *vm.execution.frame;
    Value continuation = frame.continuation;
    if (continuation && continuation.is<FrameObject>())
        continuation = detach_frame_object(vm, continuation.as<FrameObject>());
    --vm.execution.frame;
    return continuation;
}

Next leave_with(Vm& vm, Result<Value> result) {
    vm.internals().leaving_with = result;
    return &kLeaveInstruction;
}

Next return_from_frame(Vm& vm, Value result) {
    if (Generator* generator = generator_of(*vm.execution.frame)) return return_from_generator(vm, *generator, result);
    const Value continuation = pop_frame(vm);
    if (continuation == kReturnToNative) return leave_with(vm, result);
    const InstructionView current{*vm.execution.frame, vm.execution.frame->instruction};
    if (!continuation) return current.write(result);
    if (continuation == kFinishBinaryOperation) return handlers::resume_binary_operation(vm, current, result);
    if (continuation == kFinishComparison) return handlers::resume_comparison(vm, current, result);
    if (continuation == kReturnPastCache) return current.write_past_cache(result);
    if (continuation == kDiscardResult) return following(current.instruction);
    if (!result.is_none()) return vm.raise(TypeError, "__init__() should return None, not '{}'", vm.type_of(result));
    return current.write(continuation);
}

Next unwind(Vm& vm, bool is_new_here) {
    for (ExceptionObject* exception = &vm.take_pending();; is_new_here = true) {
        Frame& frame = *vm.execution.frame;
        vm.poll();
        if (has_marked_lack(vm)) [[unlikely]] {
            const Party party = party_of(*frame.code);
            if (party == Party::Program || party == Party::Test) note_lack_behind(vm, *exception);
        }
        // The referee is no part of the program's story.
        if (is_new_here && party_of(*frame.code) != Party::Referee) add_traceback_entry(vm, *exception, frame);
        if (vm.is_tracing) [[unlikely]] {
            exception = &follow_exception(vm, is_new_here, *exception);
        }
        const Handler* handler =
            frame.code->handler_count != 0 ? find_handler(*frame.code, frame.instruction) : nullptr;
        if (vm.internals().lifetimes.has_sole_generators) [[unlikely]] {
            drop_temporaries(vm, frame, handler != nullptr ? handler->exception_register : frame.code->local_count);
        }
        if (handler != nullptr) {
            frame.registers[handler->exception_register] = exception;
            return frame.code->entry + handler->target;
        }
        close_traceback_entry(vm, *exception, frame);
        Generator* generator = generator_of(frame);
        if (generator != nullptr) exception = &fail_generator(vm, *generator, *exception);
        if (generator != nullptr ? generator->has_native_caller : pop_frame(vm) == kReturnToNative) {
            return leave_with(vm, vm.reraise(*exception));
        }
    }
}

Dict* current_globals(Vm& vm) {
    const Code* code = vm.execution.frame->code;
    return code != nullptr ? code->globals.get() : nullptr;
}

}  // namespace fathom
