// Ties all that would otherwise follow from steps or clocks to the progress of the program's own source, so that
// another build can repeat a run. Only a session has one: see sessions/recorder.h.
//
// Progress is a count of milestones. The compiler puts one at the start of each function body, each turn of a loop and
// each `except` clause of the program's own code. Stored dumps rely on those places, so they must never change.
#pragma once

#include <cstdint>

#include "base/budget.h"

namespace fathom {

enum class Clock : uint8_t;

// What waits for a safepoint. Dumps store these bits.
using Chores = uint32_t;
enum Chore : Chores {
    kSwitchThreads = 1 << 0,
    kRunSignalHandlers = 1 << 1,
    kRunFinalizers = 1 << 2,
    kCollect = 1 << 3,
    kWatchRoutinely = 1 << 4,
    kEndWatch = 1 << 5,
    kAllowOccasions = 1 << 6,  // those in the bits from kOccasionShift on, and no others
    kInterruptNativeWork = 1 << 7,
};
inline constexpr int kOccasionShift = 8;

class Timeline : public Budget::Overseer {
public:
    // Each of these three is told what is due, and gives what to do now. The first is called when Vm::milestones_left
    // has run out, and may stop the run.
    virtual Chores pass_milestone(Chores due) = 0;
    virtual Chores pass_safepoint(Chores due, bool is_urgent) = 0;
    virtual bool admits_interruption(bool is_due) = 0;
    // Whether compiled code may pass a safepoint without asking.
    virtual bool is_idle() = 0;
    // For a reading that decides only what is due.
    virtual uint64_t glance_at(Clock clock) = 0;

    // Whether a thread waits for a host function.
    virtual bool awaits_host() const = 0;
    // For when no thread can run: waits that long, or until a host function has answered.
    virtual void rest(uint64_t nanoseconds) = 0;

    bool is_replaying = false;

protected:
    ~Timeline() = default;
};

}  // namespace fathom
