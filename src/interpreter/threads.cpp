#include "interpreter/threads.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/tuple.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"
#include "runtime/protocols/protocols.h"

namespace fathom {
namespace {

// About what CPython does in its switch interval, so that a short thread runs in one piece, as it does there.
constexpr uint64_t kStepsPerTurn = 100'000;

uint64_t monotonic_now() {
    return static_cast<uint64_t>(std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
}

void free_finished_thread(Vm& vm) {
    if (ThreadState* finished = std::exchange(vm.internals().finished_thread, nullptr)) {
        vm.destroy_fiber(finished->fiber);
        destroy_thread_state(vm, finished);
    }
}

void switch_to_thread(Vm& vm, ThreadState& target) {
    ThreadState& current = *vm.internals().thread;
    vm.internals().end_of_turn = vm.steps() + kStepsPerTurn;
    if (&target == &current) return;
    current.execution = vm.execution;
    current.fiber = &vm.fiber();
    vm.internals().thread = &target;
    vm.execution = target.execution;
    refresh_stack_bounds(vm);
    // A finalizer that blocks must not keep the other threads from running theirs, or their garbage would pile up.
    const bool is_running_finalizers = std::exchange(vm.internals().is_running_finalizers, false);
    vm.switch_to(*target.fiber);
    vm.internals().is_running_finalizers = is_running_finalizers;
    free_finished_thread(vm);
}

// The next thread in the ring that can run, the present one last. It sleeps until there is one. When several have
// timed out, the earliest goes first, as it would with real threads.
ThreadState& choose_thread(Vm& vm) {
    ThreadState* const current = vm.internals().thread;
    for (;;) {
        ThreadState* ready = nullptr;
        ThreadState* earliest = nullptr;
        ThreadState* thread = current;
        do {
            thread = thread->next;
            if (!thread->is_waiting) {
                if (ready == nullptr) ready = thread;
            } else if (thread->deadline < (earliest != nullptr ? earliest->deadline : ThreadState::kNever)) {
                earliest = thread;
            }
        } while (thread != current);
        const uint64_t now = earliest != nullptr ? monotonic_now() : 0;
        if (earliest != nullptr && earliest->deadline <= now) {
            earliest->is_waiting = false;
            if (ready == nullptr || ready == current) return *earliest;
        }
        if (ready != nullptr) return *ready;
        if (earliest == nullptr) vm.stop(Stop::Deadlock);
        vm.sleep(earliest->deadline - now);
    }
}

void wait_until(Vm& vm, const Object* awaited, uint64_t deadline) {
    ThreadState& thread = *vm.internals().thread;
    thread.is_waiting = true;
    thread.awaited = awaited;
    thread.deadline = deadline;
    switch_to_thread(vm, choose_thread(vm));
}

void run_thread(void* argument) {
    Vm& vm = *static_cast<Vm*>(argument);
    free_finished_thread(vm);
    ThreadState& thread = *vm.internals().thread;
    const Tuple& task = *thread.task.as<Errand>().call;
    if (call_with(vm, task[0], task[1].as<Tuple>().values(), task[2].try_as<Dict>()).raised() &&
        !vm.catch_pending(SystemExit)) {
        report_unraisable(vm, task[0], "Exception ignored in thread started by");
    }
    if (thread.exit_lock && thread.exit_lock.as<Lock>().is_held()) thread.exit_lock.as<Lock>().release(vm);
    thread.task.as<Errand>().call = nullptr;
    thread.task = Value();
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
        thread->fiber = vm.create_fiber(run_thread, &vm);
        vm.internals().end_of_turn = std::min(vm.internals().end_of_turn, vm.steps() + kStepsPerTurn);
        if (thread->fiber != nullptr) return thread;
        destroy_thread_state(vm, thread);
    }
    return vm.raise(RuntimeError, "can't start new thread");
}

void take_turns(Vm& vm) {
    if (vm.steps() >= vm.internals().end_of_turn) switch_to_thread(vm, choose_thread(vm));
}

void sleep_thread(Vm& vm, uint64_t nanoseconds) {
    vm.poll();
    if (nanoseconds == 0) return switch_to_thread(vm, choose_thread(vm));
    wait_until(vm, nullptr, std::min(saturating_add(monotonic_now(), nanoseconds), ThreadState::kNever - 1));
}

Slot& thread_context(Vm& vm) { return vm.internals().thread->context; }

bool Lock::wait(Vm& vm, uint64_t nanoseconds) {
    // A release hands the lock over by clearing `awaited`.
    const auto stop_waiting = [this, &thread = *vm.internals().thread] {
        if (std::exchange(thread.awaited, nullptr) != nullptr) --waiter_count;
    };
    const Budget::Repair repair(vm, stop_waiting);
    ++waiter_count;
    wait_until(vm, this,
               nanoseconds == ThreadState::kNever ? nanoseconds : saturating_add(monotonic_now(), nanoseconds));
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
