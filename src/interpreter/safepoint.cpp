// What waits for the end of a slice of steps, when no native code is halfway through a change: limits, finalizers and
// the other threads.
#include <utility>

#include "interpreter/frames.h"
#include "interpreter/lifetimes/watch.h"
#include "interpreter/milestones.h"
#include "interpreter/signals.h"
#include "interpreter/threads.h"
#include "runtime/guard/test_guard.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"

namespace fathom {
namespace {

// A stale word on the native stack could keep a huge object alive, so when that would matter the stack is wiped.
bool should_leave_loop(const Vm& vm) { return vm.pauses() || vm.memory_used() > vm.limits().memory / 4; }

}  // namespace

Next go_on_at(Vm& vm, Instruction* resume_at) {
    const bool has_postponed_call = vm.internals().lifetimes.postponed.function != nullptr;
    return has_postponed_call || should_leave_loop(vm) ? pause_at(vm, resume_at) : resume_at;
}

Next pause_at(Vm& vm, Instruction* resume_at) {
    vm.execution.frame->instruction = resume_at;
    return leave_with(vm, Value());
}

Next reach_safepoint(Vm& vm) {
    Instruction* instruction = vm.execution.frame->instruction;
    vm.refuel();
    trim_stacks(vm);
    if (vm.internals().lifetimes.postponed.function != nullptr) return pause_at(vm, instruction);
    if (const TestGuard* guard = test_guard(vm); guard != nullptr && guard->end_of_attempt != 0) {
        // The examination of a decoy has the interpreter to itself, but not for long.
        if (vm.steps() > guard->end_of_attempt && running_party(vm) != Party::Referee) return vm.raise(GeneratorExit);
    } else if (Timeline* timeline = vm.internals().timeline; timeline != nullptr && vm.is_counting()) {
        sample_running_code(vm);
        TRY(follow_timeline(vm, *timeline));
    } else if (vm.is_counting()) {
        sample_running_code(vm);
        run_pending_finalizers(vm);
        take_turns(vm);
        TRY(handle_signals(vm));
        start_watch(vm, Occasion::Routine);
    }
    return go_on_at(vm, instruction);
}

bool is_safepoint_idle(Vm& vm) {
    const VmInternals& internals = vm.internals();
    const ThreadState& thread = *internals.thread;
    const TestGuard* guard = test_guard(vm);
    return thread.next == &thread && !internals.has_due_finalizers() && !internals.signals.needs_attention() &&
           !internals.lifetimes.may_have_mortals() && internals.lifetimes.postponed.function == nullptr &&
           (guard == nullptr || guard->end_of_attempt == 0) && !should_leave_loop(vm) && thread.frames.is_small() &&
           thread.registers.is_small() &&
           (internals.timeline == nullptr || (!internals.lifetimes.has_spared_dead && internals.timeline->is_idle()));
}

Next continue_after_delete(Vm& vm, InstructionView current) {
    if (vm.internals().lifetimes.may_have_mortals() && !current.code().source->is_embedded) {
        constexpr uint8_t kHasRun = 2;
        uint8_t& flag = current.instruction->flag;
        start_watch(vm, (std::exchange(flag, kHasRun) & kHasRun) != 0 ? Occasion::Change : Occasion::Deletion);
    }
    return go_on_at(vm, current.instruction + 1);
}

}  // namespace fathom
