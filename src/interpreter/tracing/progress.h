// How far the follower has seen a frame get. It is part of the frame's object.
#pragma once

#include <cstdint>

#include "runtime/object.h"

namespace fathom {

struct Instruction;

struct Progress {
    enum class Phase : uint8_t {
        Unknown,    // the frame has run unseen
        Hidden,     // no listener may hear of it
        Suspended,  // its generator is
        Running,
    };

    uint32_t epoch;         // if that of Tools is later, the phase is Unknown
    uint32_t place;         // the last one passed that has a line
    Instruction* previous;  // the last one to start, until its way out has been followed
    // Of the call that `previous` makes, unless the callee is written in Python.
    Slot callee;
    Slot first_argument;
    Phase phase;
    bool has_looped;  // since `place`
};

}  // namespace fathom
