// What the supervisor holds of a fork server's child, be that a trial or a session.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "workers/cpython/messages.h"
#include "workers/process_handle.h"

namespace fathom {

// Only reap() blocks.
struct ChildEnds {
    using Printer = std::function<void(int stream, std::string_view bytes)>;

    // As much of `unsent` as the channel takes.
    void send_more();
    // It gives `obey` each whole message. False, with the channel closed, if one is too long.
    bool read_messages(ChildMessages& messages, const std::function<void(ChildMessage)>& obey);
    void read_streams(const Printer& print);
    // The wait status of a child that has ended. Nothing if the server has died.
    std::optional<int> reap() const;

    pid_t id = 0;
    ProcessHandle process;
    Descriptor channel;
    // Closed if the child has the real ones.
    Descriptor output;
    Descriptor error;
    int server = -1;
    int cancellation = -1;
    std::string unsent;
    size_t sent_count = 0;
};

}  // namespace fathom
