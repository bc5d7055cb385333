// What the stack looked like when it last reached the recursion limit, or when a limit stopped the run.
//
// It is taken while the frames still exist, runs no Python code and allocates nothing. It keeps plain descriptions of
// the arguments and not the arguments, which would otherwise outlive their frames.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/object.h"

namespace fathom {

struct Code;
struct ExceptionObject;

struct CodeSite {
    Field<Code> code;  // null if there is none
    uint32_t offset;
};

// One argument.
struct Glimpse {
    static constexpr size_t kMostCharacters = 20;

    Value immediate;   // the value itself, unless it is in the heap or unbound
    Field<Type> type;  // null if it is unbound
    bool has_size;
    size_t size;
    uint64_t fingerprint;                  // equal for the same object, and for equal numbers, strings and short tuples
    uint32_t characters[kMostCharacters];  // how a string begins
};

// The arguments of one call.
struct CallSample {
    static constexpr size_t kMostArguments = 8;

    Glimpse arguments[kMostArguments];
    size_t count;
};

struct RecursionSnapshot : Object {
    static const ClassSpec kClass;
    static constexpr size_t kLongestCycle = 8;

    size_t frame_count;
    size_t depth;  // as the recursion limit counts it
    size_t native_levels;

    // From one call of the function that recurs most to the next. Empty if no function recurs.
    CodeSite cycle[kLongestCycle];
    size_t cycle_length;  // it may exceed kLongestCycle
    size_t repeats;
    bool is_count_estimated;
    CallSample first;
    CallSample previous;
    CallSample last;
    // How many calls earlier the function had the same arguments as in its last, or zero.
    size_t argument_period;

    // The latest RecursionError, and the handler that last caught one and went on recursing.
    Field<ExceptionObject> error;
    CodeSite handler;
    size_t catch_count;
    uint64_t next_refresh;  // in steps

    void trace(Tracer& trace) const;
};

}  // namespace fathom
