#include "interpreter/halt.h"

#include "bytecode/unit.h"
#include "interpreter/instructions/handlers.h"
#include "interpreter/signals.h"
#include "interpreter/tracing/listeners.h"
#include "runtime/errors/exception.h"
#include "runtime/internals.h"
#include "runtime/types/type.h"

namespace fathom {
namespace {

constexpr const Instruction* kAsUsual = nullptr;

bool is_instance(Vm& vm, const ExceptionObject& exception, ExceptionId id) {
    return exception.type().is_subtype_of(vm.type(id));
}

// `except*` and task groups wrap it.
bool stands_for_halt(Vm& vm, const ExceptionObject* exception) {
    return exception == vm.internals().halt ||
           (exception != nullptr && is_instance(vm, *exception, BaseExceptionGroup) &&
            !is_instance(vm, *exception, Exception));
}

// Generators and tasks that are dropped on the way are closed with exceptions of their own.
bool is_cleaning_up(Vm& vm, const ExceptionObject* handled) {
    for (; handled != nullptr; handled = handled->context) {
        vm.poll();
        if (!is_instance(vm, *handled, Exception)) return true;
    }
    return vm.internals().is_in_finalizer;
}

// These lie between a protected block and its clean-up, which an exception there would skip.
bool leads_to_clean_up(const Instruction& instruction) {
    return instruction.op != Op::Milestone && (is_bookkeeping(instruction) || instruction.op == Op::LoadConstant ||
                                               instruction.op == Op::ExitContext || instruction.op == Op::EndAsyncFor);
}

}  // namespace

Raised begin_halt(Vm& vm, ExceptionObject& exception) {
    VmInternals& internals = vm.internals();
    if (internals.halt == nullptr) {
        internals.halt = &exception;
        refresh_tracing(vm);
        if (internals.thread != internals.main_thread) internals.signals.due |= signal_bit(kHaltSignal);
    }
    return vm.reraise(*internals.halt);
}

Next enforce_halt(Vm& vm, InstructionView current) {
    if (!current.code().source->has_milestones) return kAsUsual;
    const Instruction& instruction = *current.instruction;
    const ExceptionObject* const handled = vm.execution.handled.try_as<ExceptionObject>();
    const bool is_handling_halt = stands_for_halt(vm, handled);
    const bool is_swallowing = is_handling_halt && instruction.op == Op::LeaveHandler;
    const bool is_catching = is_handling_halt && instruction.op == Op::Milestone && instruction.flag != 0;
    if (!is_swallowing && !is_catching && (leads_to_clean_up(instruction) || is_cleaning_up(vm, handled)))
        return kAsUsual;
    if (is_swallowing) static_cast<void>(handlers::leave_handler(vm, current));
    return vm.reraise(*vm.internals().halt);
}

}  // namespace fathom
