// Who listens to a running program: each thread's tracer and profiler, and the tools of `sys.monitoring`.
// https://docs.python.org/3.15/library/sys.monitoring.html
#pragma once

#include <cstddef>
#include <cstdint>

#include "interpreter/frame_object.h"
#include "runtime/vm.h"

namespace fathom {

// In the order of their bits in `sys.monitoring.events`.
enum class Event : uint8_t {
    Start,
    Resume,
    Return,
    Yield,
    Call,
    Line,
    Instruction,
    Jump,
    BranchLeft,
    BranchRight,
    StopIteration,
    Raise,
    ExceptionHandled,
    Unwind,
    Throw,
    Reraise,
    NativeReturn,  // this and the next come with Call
    NativeRaise,
};

using EventSet = uint32_t;
constexpr EventSet set_of(Event event) { return EventSet{1} << static_cast<int>(event); }

inline constexpr size_t kEventCount = 18;
inline constexpr size_t kToolCount = 6;

// One of Vm::state().
struct Tools : Object {
    static const ClassSpec kClass;

    Slot names[kToolCount];  // empty while an identifier is free
    Slot callbacks[kToolCount][kEventCount];
    EventSet events[kToolCount];
    size_t watched_codes[kToolCount];  // how many have local events
    // What a code object remembers from before a tool was cleared, or events were restarted, has lapsed.
    uint32_t clearings[kToolCount];
    uint32_t restarts;
    uint32_t epoch;  // advances whenever tracing starts
    Slot disable;
    Slot missing;

    void trace(Tracer& trace) const;
};

EventSet local_events(Vm& vm, size_t tool, Code& code);
Status set_local_events(Vm& vm, size_t tool, Code& code, EventSet events);
// Drops a tool's events and callbacks.
void clear_tool(Vm& vm, size_t tool);
// Call it after a listener has come or gone.
void refresh_tracing(Vm& vm);
// For the end of a run. A listener that was stopped is removed, as one that raises is. It does not allocate.
void abandon_listeners(Vm& vm);

// ---- For the innermost frame

bool has_listeners(Vm& vm, Code& code);
// Tells them of an event at the frame's Progress::place. `first` and `second` are its details, as a tool gets them.
Status report(Vm& vm, FrameObject& frame, Event event, Value first = {}, Value second = {});
// A tracer hears of a line again when a loop goes back to it. A tool has the jump instead.
Status report_same_line(Vm& vm, FrameObject& frame);

}  // namespace fathom
