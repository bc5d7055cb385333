// A process that is not this one's child, so that its id may pass to another when it ends.
#pragma once

#include <sys/types.h>

#include <cstdint>

#include "machine/descriptor.h"

namespace fathom {

// It holds a pidfd. Before Linux 5.3 and under gVisor it holds the process's file in /proc instead, which likewise
// stays with the process, and looks at that before each signal.
class ProcessHandle {
public:
    ProcessHandle() = default;
    // It is closed, with errno, if it cannot be had. That is ESRCH if the process has gone.
    explicit ProcessHandle(pid_t process);

    bool is_open() const { return handle_.is_open(); }
    // As sigqueue(). It does nothing once the process has ended.
    void send_signal(int signal, uint64_t value = 0) const;
    bool has_ended() const;
    // It becomes readable when the process ends. Negative if has_ended() must be asked instead.
    int descriptor_to_poll() const { return is_pidfd_ ? handle_.number() : -1; }

private:
    pid_t process_ = 0;
    Descriptor handle_;
    bool is_pidfd_ = false;
};

}  // namespace fathom
