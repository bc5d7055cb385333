// How other threads reach the one that looks after a session on CPython.
#pragma once

#include <sys/eventfd.h>

#include <atomic>

#include "machine/descriptor.h"
#include "machine/errors.h"

namespace fathom {

class SessionControl {
public:
    SessionControl() : cancellation_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
        if (!cancellation_.is_open()) throw UsageError(with_reason("can't start a session"));
    }

    // Stops any run up to this number, also one that has yet to begin.
    void interrupt(uint64_t run_number) {
        for (uint64_t known = unwanted_number_; known < run_number;)
            if (unwanted_number_.compare_exchange_weak(known, run_number)) return;
    }
    bool is_unwanted(uint64_t run_number) const { return run_number <= unwanted_number_; }
    // Ends the session.
    void cancel() const { eventfd_write(cancellation_.number(), 1); }
    int cancellation() const { return cancellation_.number(); }

    std::atomic<bool> is_over = false;  // its thread has nothing left to do

private:
    Descriptor cancellation_;
    std::atomic<uint64_t> unwanted_number_ = 0;
};

}  // namespace fathom
