// The way to a session's other half, in this process or in a jailed one. sessions/session_runner.h lists the messages.
#pragma once

#include <memory>

#include "pools/session_bounds.h"

namespace fathom::v1 {

class Transport {
public:
    explicit Transport(const SessionBounds& given) : bounds(given) {}
    virtual ~Transport() = default;

    // Before the first message of a run or a request. Time between exchanges is not the program's.
    virtual void allow(uint64_t nanoseconds, size_t longest_message) = 0;
    // The answer lasts until the next call. Throws Broken.
    virtual std::string_view exchange(std::string_view message) = 0;
    // From any thread.
    virtual void interrupt(uint64_t run_number) = 0;
    // To a fork of the session if copies_state(), and otherwise to a new one with the same options.
    virtual std::unique_ptr<Transport> copy() = 0;
    virtual bool copies_state() const = 0;

    SessionBounds bounds;
};

}  // namespace fathom::v1
