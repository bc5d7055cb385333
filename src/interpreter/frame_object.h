// Frame objects, which are made only when a program asks for one.
#pragma once

#include <cstdint>

#include "interpreter/tracing/progress.h"
#include "runtime/execution/frame.h"
#include "runtime/object.h"

namespace fathom {

struct Generator;

// It stands for a frame on the stack, for a generator's frame, or for one that has ended.
struct FrameObject : Object {
    static constexpr Kind kKind = Kind::Frame;
    using KindOwner = FrameObject;
    static const ClassSpec kClass;

    Frame* frame;  // while it is on the stack, unless it is a generator's
    Field<Generator> generator;
    Slot continuation;  // the frame's own, which this object has replaced
    Field<Code> code;
    Field<Tuple> closure;
    Field<Dict> extra_locals;  // what was stored in `f_locals` under other names than those of variables
    Slot trace_function;
    Progress progress;
    // These describe a frame that has ended.
    Field<SlotArray> last_locals;  // null if they were not kept
    Slot back;
    uint32_t last_offset;
    bool returns_to_test;  // see watch_return_to_test()

    bool skips_lines;
    bool traces_instructions;
    bool is_reporting;  // an event, whose place it shows meanwhile

    uint32_t offset() const;
    // In the outline of its code.
    uint32_t place(Vm& vm) const;
    uint32_t line(Vm& vm) const;
    // Null if its variables were not kept.
    Value* registers() const;
    // f_back, or empty.
    Value caller(Vm& vm) const;
    // Keeps only the position of a frame that is ending. It does not allocate.
    void cut_loose();

    void trace(Tracer& trace) const;

    // For a frame of which only a traceback entry is left. `kept` is from keep_variables(), or null.
    static FrameObject* create_ended(Vm& vm, Code& code, uint32_t offset, SlotArray* kept);
};

FrameObject& frame_object_of(Vm& vm, Frame& frame);
FrameObject& frame_object_of(Vm& vm, Generator& generator);
// What a frame object would show of a frame that is ending: its variables, and then its closure.
SlotArray* keep_variables(Vm& vm, const Frame& frame);
// Empty if none has been made.
Value existing_frame_object(const Frame& frame);
// For a frame that is about to end: keeps what the object shows, and returns the frame's real continuation.
Value detach_frame_object(Vm& vm, FrameObject& object);

}  // namespace fathom
