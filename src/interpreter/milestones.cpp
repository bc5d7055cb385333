#include "interpreter/milestones.h"

#include "interpreter/frames.h"
#include "interpreter/lifetimes/watch.h"
#include "interpreter/signals.h"
#include "interpreter/threads.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"

namespace fathom {
namespace {

bool has_due_signals(Vm& vm, Timeline& timeline) {
    const VmInternals& internals = vm.internals();
    if (internals.signals.due != 0 && internals.thread == internals.main_thread) return true;
    for (int which = 0; which < std::ssize(internals.signals.timers); ++which) {
        const uint64_t deadline = internals.signals.timers[which].deadline;
        if (deadline != 0 && timeline.glance_at(clock_of_timer(which)) >= deadline) return true;
    }
    return false;
}

size_t collect(Vm& vm, size_t /*unused*/) {
    vm.internals().lifetimes.in_cycles = nullptr;
    collect_and_finalize(vm);
    vm.internals().lifetimes.has_spared_dead = false;
    return 0;
}

Status do_chores(Vm& vm, Timeline& timeline, Chores chores) {
    if (chores == 0) return {};
    vm.guard_stack();
    do_chores_of_watch(vm, chores);
    if ((chores & kRunFinalizers) != 0) run_pending_finalizers(vm);
    if ((chores & kSwitchThreads) != 0) {
        if (timeline.awaits_host()) timeline.rest(0);
        give_up_turn(vm);
    }
    if ((chores & (kRunSignalHandlers | kInterruptNativeWork)) != 0) TRY(handle_signals(vm));
    // Between loops, where no stale word of this build's can keep anything alive.
    if ((chores & kCollect) != 0) vm.internals().lifetimes.postponed = {collect};
    return {};
}

}  // namespace

Chores due_chores(Vm& vm, Timeline& timeline) {
    if (!vm.is_counting() || timeline.is_replaying) return 0;
    const VmInternals& internals = vm.internals();
    Chores due = due_chores_of_watch(vm);
    if (internals.thread->next != internals.thread && vm.steps() >= internals.end_of_turn) due |= kSwitchThreads;
    if (has_due_signals(vm, timeline)) due |= kRunSignalHandlers;
    if (internals.is_running_finalizers) return due;
    if (internals.has_due_finalizers()) due |= kRunFinalizers;
    return internals.lifetimes.has_spared_dead && !internals.is_in_finalizer ? due | kCollect : due;
}

Next reach_milestone(Vm& vm, InstructionView current) {
    Timeline& timeline = *vm.internals().timeline;
    TRY(do_chores(vm, timeline, timeline.pass_milestone(due_chores(vm, timeline))));
    return go_on_at(vm, current.instruction + 1);
}

Status follow_timeline(Vm& vm, Timeline& timeline) {
    return do_chores(vm, timeline, timeline.pass_safepoint(due_chores(vm, timeline), is_watch_far_overdrawn(vm)));
}

Status interrupt_native_work(Vm& vm) {
    Timeline* const timeline = vm.internals().timeline;
    if (timeline != nullptr &&
        !(vm.is_counting() && timeline->admits_interruption(!timeline->is_replaying && has_due_signals(vm, *timeline))))
        return {};
    return run_signal_handlers(vm);
}

}  // namespace fathom
