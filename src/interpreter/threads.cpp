#include "interpreter/threads.h"

#include <algorithm>
#include <utility>

#include "interpreter/lifetimes/watch.h"
#include "interpreter/signals.h"
#include "interpreter/tracing/listeners.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/tuple.h"
#include "runtime/execution/timeline.h"
#include "runtime/hooks.h"
#include "runtime/host.h"
#include "runtime/internals.h"
#include "runtime/protocols/protocols.h"

namespace fathom {
namespace {

// About what CPython does in its switch interval, so that a short thread runs in one piece, as it does there.
constexpr uint64_t kStepsPerTurn = 100'000;

uint64_t monotonic_now(Vm& vm) { return static_cast<uint64_t>(vm.host().now(Clock::Monotonic)); }

bool has_passed(Vm& vm, uint64_t deadline) { return deadline != ThreadState::kNever && monotonic_now(vm) >= deadline; }

bool awaits_host(Vm& vm) { return vm.internals().timeline != nullptr && vm.internals().timeline->awaits_host(); }

void free_finished_thread(Vm& vm) {
    if (ThreadState* finished = std::exchange(vm.internals().finished_thread, nullptr)) {
        vm.destroy_fiber(finished->fiber);
        destroy_thread_state(vm, finished);
    }
}

void switch_to_thread(Vm& vm, ThreadState& target) {
    ThreadState& current = *vm.internals().thread;
    begin_turn(vm, vm.steps());
    if (&target == &current) return;
    current.execution = vm.execution;
    current.fiber = &vm.fiber();
    vm.internals().thread = &target;
    if (vm.internals().signals.due != 0 && &target == vm.internals().main_thread) vm.end_slice();
    vm.execution = target.execution;
    refresh_stack_bounds(vm);
    // A finalizer that blocks must not keep the other threads from running theirs, or their garbage would pile up.
    const bool is_running_finalizers = std::exchange(vm.internals().is_running_finalizers, false);
    const bool is_in_finalizer = std::exchange(vm.internals().is_in_finalizer, false);
    vm.switch_to(*target.fiber);
    vm.internals().is_running_finalizers = is_running_finalizers;
    vm.internals().is_in_finalizer = is_in_finalizer;
    if (vm.is_watching) vm.end_slice();
    free_finished_thread(vm);
}

// Wakes the main thread if a handler is due. Returns when a timer will next run out by itself.
uint64_t attend_to_signals(Vm& vm) {
    const SignalState& signals = vm.internals().signals;
    if (!signals.needs_attention()) return ThreadState::kNever;
    check_timers(vm);
    ThreadState& main = *vm.internals().main_thread;
    if (signals.due != 0 && main.wakes_for_signals) main.is_waiting = false;
    return signals.timers[0].deadline != 0 ? signals.timers[0].deadline : ThreadState::kNever;
}

// The next thread in the ring that can run, the present one last. It sleeps until there is one. When several have
// timed out, the earliest goes first, as it would with real threads.
ThreadState& choose_thread(Vm& vm) {
    ThreadState* const current = vm.internals().thread;
    for (;;) {
        const uint64_t alarm = attend_to_signals(vm);
        ThreadState* ready = nullptr;
        ThreadState* earliest = nullptr;
        ThreadState* thread = current;
        do {
            thread = thread->next;
            if (ready == nullptr && thread->is_waiting && thread->condition != nullptr && (*thread->condition)()) {
                thread->is_waiting = false;
            }
            if (!thread->is_waiting) {
                if (ready == nullptr) ready = thread;
            } else if (thread->deadline < (earliest != nullptr ? earliest->deadline : ThreadState::kNever)) {
                earliest = thread;
            }
        } while (thread != current);
        const uint64_t now = earliest != nullptr || alarm != ThreadState::kNever ? monotonic_now(vm) : 0;
        if (earliest != nullptr && earliest->deadline <= now) {
            earliest->is_waiting = false;
            if (ready == nullptr || ready == current) return *earliest;
        }
        if (ready != nullptr) return *ready;
        const uint64_t next_event = std::min(alarm, earliest != nullptr ? earliest->deadline : ThreadState::kNever);
        if (next_event == ThreadState::kNever && !awaits_host(vm)) vm.stop(Stop::Deadlock);
        const uint64_t pause = next_event == ThreadState::kNever ? kUnlimited : next_event - std::min(now, next_event);
        Timeline* const timeline = vm.internals().timeline;
        timeline != nullptr ? timeline->rest(pause) : vm.sleep(pause);
        vm.check_time();
    }
}

// A dropped generator may hold what a thread is waiting for.
void finalize_before_waiting(Vm& vm, bool waits_for_ever) {
    finalize_before_effect(vm);
    const SignalState& signals = vm.internals().signals;
    if (!waits_for_ever || signals.due != 0 || signals.timers[0].deadline != 0 || awaits_host(vm)) return;
    const ThreadState* const current = vm.internals().thread;
    for (const ThreadState* thread = current->next; thread != current; thread = thread->next) {
        if (!thread->is_waiting || thread->deadline != ThreadState::kNever) return;
        if (thread->condition != nullptr && (*thread->condition)()) return;
    }
    finalize_before_deadlock(vm);
}

struct Wait {
    uint64_t deadline;
    bool wakes_for_signals;
    const Object* awaited = nullptr;
    const FunctionRef<bool()>* condition = nullptr;
};

void block(Vm& vm, const Wait& wait) {
    ThreadState& thread = *vm.internals().thread;
    thread.is_waiting = true;
    // A handler that is still due after handle_signals() has been put off.
    thread.wakes_for_signals = wait.wakes_for_signals && vm.internals().signals.due == 0;
    thread.awaited = wait.awaited;
    thread.condition = wait.condition;
    thread.deadline = wait.deadline;
    switch_to_thread(vm, choose_thread(vm));
    thread.condition = nullptr;
}

void run_thread(void* argument) {
    Vm& vm = *static_cast<Vm*>(argument);
    vm.guard_stack();
    free_finished_thread(vm);
    ThreadState& thread = *vm.internals().thread;
    const Tuple& task = *thread.task.as<Errand>().call;
    if (call_with(vm, task[0], task[1].as<Tuple>().values(), task[2].try_as<Dict>()).raised() &&
        !vm.catch_pending(SystemExit)) {
        report_unraisable(vm, task[0], "Exception ignored in thread started by");
    }
    if (thread.locals) forget_thread_locals(vm);
    finalize_before_waiting(vm, true);
    thread.tracer = thread.profiler = Value();
    if (vm.is_tracing) refresh_tracing(vm);
    thread.task.as<Errand>().call = nullptr;
    thread.task = Value();
    thread.blocked_signals = ~SignalSet{0};
    thread.is_waiting = true;
    thread.deadline = ThreadState::kNever;
    ThreadState& next = choose_thread(vm);
    vm.internals().finished_thread = &thread;
    switch_to_thread(vm, next);
}

}  // namespace

constinit const ClassSpec Errand::kClass = describe_class<Errand>("Errand");

void keep_locks(Vm& vm) { vm.internals().main_thread->task = Value(); }

void drop_errands(Vm& vm) {
    ThreadState* thread = vm.internals().thread;
    do {
        if (thread->task) {
            thread->task.as<Errand>().call = nullptr;
            thread->task.as<Errand>().is_dropped = true;
            thread->task = Value();
        }
        thread = thread->next;
    } while (thread != vm.internals().thread);
}

Result<ThreadState*> start_thread(Vm& vm, Tuple& task) {
    auto* errand = vm.make<Errand>();
    errand->call = &task;
    ThreadState* thread = create_thread_state(vm);
    if (thread != nullptr) {
        thread->task = errand;
        thread->blocked_signals = vm.internals().thread->blocked_signals;
        thread->fiber = vm.create_fiber(run_thread, &vm);
        // Compiled code passes safepoints while there is only one thread, and that must leave no trace.
        if (thread->next->next == thread) {
            begin_turn(vm, vm.steps());
            vm.end_slice();
        }
        if (thread->fiber != nullptr) return thread;
        destroy_thread_state(vm, thread);
    }
    return vm.raise(RuntimeError, "can't start new thread");
}

void take_turns(Vm& vm) {
    if (vm.steps() >= vm.internals().end_of_turn) give_up_turn(vm);
}

void begin_turn(Vm& vm, uint64_t steps) { vm.internals().end_of_turn = steps + kStepsPerTurn; }

void give_up_turn(Vm& vm) { switch_to_thread(vm, choose_thread(vm)); }

void sleep_thread(Vm& vm, uint64_t nanoseconds) {
    vm.poll();
    if (nanoseconds == 0) return give_up_turn(vm);
    block(vm, {.deadline = deadline_after(vm, nanoseconds), .wakes_for_signals = false});
}

uint64_t deadline_after(Vm& vm, uint64_t nanoseconds) {
    if (nanoseconds == ThreadState::kNever) return nanoseconds;
    return std::min(saturating_add(monotonic_now(vm), nanoseconds), ThreadState::kNever - 1);
}

Result<bool> wait_for_condition(Vm& vm, FunctionRef<bool()> condition, uint64_t deadline) {
    while (!condition()) {
        vm.poll();
        if (has_passed(vm, deadline)) return false;
        TRY(handle_signals(vm));
        finalize_before_waiting(vm, deadline == ThreadState::kNever);
        if (condition()) break;
        block(vm, {.deadline = deadline, .wakes_for_signals = true, .condition = &condition});
        TRY(handle_signals(vm));
    }
    return true;
}

Status sleep_interruptibly(Vm& vm, uint64_t nanoseconds) {
    vm.poll();
    finalize_before_effect(vm);
    if (nanoseconds == 0) {
        give_up_turn(vm);
        return handle_signals(vm);
    }
    const uint64_t deadline = deadline_after(vm, nanoseconds);
    TRY(handle_signals(vm));
    do {
        block(vm, {.deadline = deadline, .wakes_for_signals = true});
        TRY(handle_signals(vm));
    } while (!has_passed(vm, deadline));
    return {};
}

Value& thread_context(Vm& vm) { return vm.internals().thread->context; }

Result<bool> Lock::wait(Vm& vm, uint64_t deadline, bool is_interruptible) {
    for (;;) {
        if (is_interruptible) TRY(handle_signals(vm));
        if (is_held()) finalize_before_waiting(vm, deadline == ThreadState::kNever);
        if (try_acquire(vm)) return true;
        if (wait_for_handover(vm, deadline, is_interruptible)) {
            if (!is_interruptible || !handle_signals(vm).raised()) return true;
            if (is_held() && taker == &running_errand(vm)) release(vm);
            return Raised{};
        }
        if (has_passed(vm, deadline)) return false;
    }
}

bool Lock::wait_for_handover(Vm& vm, uint64_t deadline, bool is_interruptible) {
    // A release hands the lock over by clearing `awaited`.
    const auto stop_waiting = [this, &thread = *vm.internals().thread] {
        if (std::exchange(thread.awaited, nullptr) != nullptr) --waiter_count;
    };
    const Budget::Repair repair(vm, stop_waiting);
    ++waiter_count;
    block(vm, {.deadline = deadline, .wakes_for_signals = is_interruptible, .awaited = this});
    const bool has_lock = vm.internals().thread->awaited == nullptr;
    stop_waiting();
    return has_lock;
}

void Lock::release(Vm& vm) {
    ThreadState* const current = vm.internals().thread;
    for (ThreadState* thread = current->next; waiter_count != 0 && thread != current; thread = thread->next) {
        if (thread->awaited != this) continue;
        --waiter_count;
        thread->awaited = nullptr;
        thread->is_waiting = false;
        taker = &thread->task.as<Errand>();
        return;
    }
    taker = nullptr;
}

}  // namespace fathom
