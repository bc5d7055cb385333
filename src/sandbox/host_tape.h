// Stands between a Host and what differs from one run to the next, so that it can be recorded and replayed.
#pragma once

#include "runtime/host.h"

namespace fathom {

class HostTape {
public:
    virtual int64_t read_clock(Clock clock) = 0;
    // For the times of private files. It may lag.
    virtual int64_t read_file_clock() = 0;
    virtual void fill_with_entropy(std::span<uint8_t> bytes) = 0;

protected:
    ~HostTape() = default;
};

}  // namespace fathom
