// See signals.h.
#include "interpreter/signals.h"

#include <sys/time.h>

#include <bit>
#include <csignal>

#include "runtime/binding/binding.h"
#include "runtime/guard/parties.h"
#include "runtime/guard/test_guard.h"
#include "runtime/hooks.h"
#include "runtime/host.h"

namespace fathom {
namespace {

constexpr int kTimerSignals[] = {SIGALRM, SIGVTALRM, SIGPROF};
// Those that would pause a process are among them, since nobody could tell it to go on.
constexpr SignalSet kHarmless = signal_bit(SIGCHLD) | signal_bit(SIGCONT) | signal_bit(SIGURG) | signal_bit(SIGWINCH) |
                                signal_bit(SIGSTOP) | signal_bit(SIGTSTP) | signal_bit(SIGTTIN) | signal_bit(SIGTTOU);
constexpr int kSignalledExit = 128;

SignalSet blocked_everywhere(Vm& vm) {
    const ThreadState* const main = vm.internals().main_thread;
    SignalSet blocked = main->blocked_signals;
    for (const ThreadState* thread = main->next; blocked != 0 && thread != main; thread = thread->next) {
        blocked &= thread->blocked_signals;
    }
    return blocked;
}

}  // namespace

constinit const ClassSpec SignalHandlers::kClass = describe_class<SignalHandlers>("SignalHandlers");

void end_by_signal(Vm& vm, int number) {
    vm.host().exit(kSignalledExit + number);
    __builtin_unreachable();
}

void deliver_signal(Vm& vm, int number) {
    auto& state = vm.state<SignalHandlers>();
    const Value handler = state.handlers[number];
    if (handler == Value::small_int(SignalHandlers::kIgnore)) return;
    if (!handler || handler.is_small_int()) {
        if ((kHarmless & signal_bit(number)) == 0) end_by_signal(vm, number);
        return;
    }
    vm.internals().signals.due |= signal_bit(number);
    ++state.arrival_count;
    const auto byte = static_cast<char>(number);
    if (state.has_wakeup_descriptor) vm.host().write(state.wakeup_descriptor, {&byte, 1});
}

void send_signal(Vm& vm, int number, const ThreadState* target) {
    const SignalSet blocked = target != nullptr ? target->blocked_signals : blocked_everywhere(vm);
    if ((blocked & signal_bit(number)) == 0) return deliver_signal(vm, number);
    vm.internals().signals.held |= signal_bit(number);
}

Clock clock_of_timer(int which) { return which == ITIMER_REAL ? Clock::Monotonic : Clock::Processor; }

uint64_t read_timer_clock(Vm& vm, int which) { return static_cast<uint64_t>(vm.host().now(clock_of_timer(which))); }

void check_timers(Vm& vm) {
    for (const int which : {ITIMER_REAL, ITIMER_VIRTUAL, ITIMER_PROF}) {
        IntervalTimer& timer = vm.internals().signals.timers[which];
        if (timer.deadline == 0) continue;
        const uint64_t now = read_timer_clock(vm, which);
        if (now < timer.deadline) continue;
        // Rounds that were missed count as one.
        timer.deadline = timer.interval == 0 ? 0 : now + timer.interval - (now - timer.deadline) % timer.interval;
        send_signal(vm, kTimerSignals[which]);
    }
}

Status run_signal_handlers(Vm& vm) {
    VmInternals& internals = vm.internals();
    check_timers(vm);
    if (internals.thread != internals.main_thread || internals.signals.due == 0 || !vm.is_counting()) return {};
    // An exception that came out of nowhere could lead the referee to a wrong verdict.
    if (test_guard(vm) != nullptr && running_party(vm) == Party::Referee) return {};
    vm.guard_stack();
    while (internals.signals.due != 0) {
        const int number = std::countr_zero(internals.signals.due) + 1;
        internals.signals.due &= ~signal_bit(number);
        if (number == kHaltSignal && internals.halt != nullptr) return vm.reraise(*internals.halt);
        const Value handler = vm.state<SignalHandlers>().handlers[number];
        vm.poll();
        if (!handler.is_small_int()) TRY(call(vm, handler, Value::small_int(number), frame_object_at(vm, 0).or_none()));
    }
    return {};
}

}  // namespace fathom
