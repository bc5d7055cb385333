// The signals that a program has sent itself, and its timers. See interpreter/signals.h.
#pragma once

#include <cstdint>

namespace fathom {

// Signal n is bit n - 1.
using SignalSet = uint64_t;

struct IntervalTimer {
    uint64_t deadline = 0;  // on its clock; zero while it is off
    uint64_t interval = 0;
};

struct SignalState {
    SignalSet due = 0;        // their handlers are yet to run
    SignalSet held = 0;       // blocked when they were sent
    IntervalTimer timers[3];  // by ITIMER_REAL, ITIMER_VIRTUAL and ITIMER_PROF

    bool needs_attention() const { return (due | timers[0].deadline | timers[1].deadline | timers[2].deadline) != 0; }
};

}  // namespace fathom
