// What a session has that a job has not.
#pragma once

#include <csignal>
#include <cstddef>

#include "base/limits.h"

namespace fathom {

struct SessionSettings {
    size_t value_limit = size_t{64} << 20;   // of one message's values, as WireWriter weighs them
    size_t record_limit = size_t{64} << 20;  // of its Journal
    uint64_t call_limit = 10'000;            // for one run; the caller keeps it, and a dump remembers it
    uint64_t wall_nanoseconds = kUnlimited;  // for one run
    uint64_t write_limit = kUnlimited;       // in granted folders
    bool cuts_output = false;                // rather than end the run at the output limit
};

// Stops the run of a session's process whose number the signal carries. Such signals queue, so none is lost.
inline int interrupt_signal() { return SIGRTMIN; }

}  // namespace fathom
