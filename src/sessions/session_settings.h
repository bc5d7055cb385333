// What a session has that a job has not.
#pragma once

#include <csignal>
#include <cstddef>

namespace fathom {

struct SessionSettings {
    size_t value_limit = size_t{64} << 20;  // of one message's values, as WireWriter weighs them
    bool cuts_output = false;               // rather than end the run at the output limit
};

// Stops the run of a session's process whose number the signal carries. Such signals queue, so none is lost.
inline int interrupt_signal() { return SIGRTMIN; }

}  // namespace fathom
