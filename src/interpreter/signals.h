// Signals, inside the interpreter. None comes from outside and none leaves: a program sends its own, or sets a timer,
// which is compared with the Host's clock at each safepoint while it is on. Handlers run in the main thread.
#pragma once

#include <cstdint>

#include "runtime/hooks.h"
#include "runtime/internals.h"

namespace fathom {

enum class Clock : uint8_t;

inline constexpr int kLastSignal = 64;
// Brings a halt to the main thread. The C library keeps this number to itself, so no program uses it.
inline constexpr int kHaltSignal = 32;

constexpr SignalSet signal_bit(int number) { return SignalSet{1} << (number - 1); }

struct SignalHandlers : Object {
    static const ClassSpec kClass;
    static constexpr int kDefault = 0;
    static constexpr int kIgnore = 1;

    Slot handlers[kLastSignal + 1];  // a callable, or one of the two numbers; empty until `_signal` is imported
    int wakeup_descriptor;           // gets the number of each signal, as a byte
    bool has_wakeup_descriptor;
    uint64_t arrival_count;  // of signals that had a handler

    void trace(Tracer& trace) const {
        for (const Slot& handler : handlers) trace(handler);
    }
};

// Makes the handler due, or takes the default action, which may end the run. With no `target`, it is for any thread
// that does not block it. It runs no Python code.
void send_signal(Vm& vm, int number, const ThreadState* target = nullptr);
// The same, whatever is blocked.
void deliver_signal(Vm& vm, int number);
// The default action of most signals. The exit code is the one that a shell would report.
[[noreturn]] void end_by_signal(Vm& vm, int number);
Clock clock_of_timer(int which);
// The time on that.
uint64_t read_timer_clock(Vm& vm, int which);
// Sends the signals of the timers that have run out.
void check_timers(Vm& vm);

// Call it only where Python code may run.
inline Status handle_signals(Vm& vm) {
    return vm.internals().signals.needs_attention() ? run_signal_handlers(vm) : Status();
}

}  // namespace fathom
