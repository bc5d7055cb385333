// The jailed process of a session on CPython, with a server of its own. lib/internal/_fathom_cpython/session.py is the
// other end. It is frozen unless it has work, so that its threads spend nothing that no limit counts.
//
// The messages are those of messages.h. After its Order it gets the value limit and any data folder, and replies. Then:
//
//   "run", the caller's message        <- any of "call", ticket, waiter, [name, arguments, keywords]
//                                                "cancel", ticket
//                                                "raised", ... as in a trial; "report", text
//                                         and then "done", exit code, where it was stopped, [value, display]
//   "answer", ticket, the caller's message, or nothing if the run has ended without one
//   "write", path, and then pieces     <- "reply", errno
//   "read", path, limit; "list"        <- each "piece", bytes; and then "reply", errno
//
// What is in brackets is in the form of sessions/wire_format.h. SIGXCPU asks it to stop its run.
#pragma once

#include <poll.h>

#include "workers/cpython/fork_server.h"

namespace fathom {

class SessionChild {
public:
    class Listener {
    public:
        virtual void hear(ChildMessage message) = 0;
        virtual void print(int stream, std::string_view bytes) = 0;

    protected:
        ~Listener() = default;
    };

    // Throws UsageError. This and all else that waits throws Cancelled while the descriptor is readable.
    SessionChild(const CPython& cpython, const Request& request, const std::vector<Grant>& own_grants,
                 size_t value_limit, int cancellation, Listener& listener);

    void tell(const ChildMessage& message);
    // Until something happens to the child or to `other`, whose events it returns, or until the next sample.
    short wait(pollfd other = {-1, 0, 0});
    void read_streams();
    void freeze(bool is_frozen);
    void ask_to_stop() const { ends_.process.send_signal(SIGXCPU); }
    // The first ending stands.
    void kill(RunResult ending);
    void kill_as_broken(std::string_view misdeed);
    void kill_for_memory();
    // Why it has gone, if it has.
    const std::optional<RunResult>& ending() const { return ending_; }

    uint64_t cpu_nanoseconds() { return meter_.cpu_nanoseconds(); }
    uint64_t nanoseconds_asleep() const { return meter_.nanoseconds_asleep(); }
    bool was_asleep() const { return was_asleep_; }
    // Between the samples. It may kill the child.
    void check_memory();
    size_t peak_memory() const { return meter_.peak_memory(); }
    void forget_peak_memory() { meter_.forget_peak_memory(); }

    // These give zero or an errno value.
    int write_file(const std::string& path, std::string_view contents);
    int read_file(const std::string& path, std::string& contents);
    int list_files(std::vector<std::string>& paths);

    bool is_output_wanted = false;  // otherwise it waits in the pipes

private:
    using Clock = std::chrono::steady_clock;

    void sample();
    void read_messages();
    void hear(ChildMessage message);
    void note_end();
    int await_reply();

    Listener& listener_;
    const size_t memory_limit_;
    ForkServer server_;
    ChildEnds ends_;
    Meter meter_;
    ChildMessages messages_;
    Clock::time_point next_sample_;
    std::optional<RunResult> ending_;
    bool is_frozen_ = false;
    bool was_asleep_ = false;

    std::optional<int> reply_;
    std::vector<std::string> pieces_;
    size_t weight_of_pieces_ = 0;
};

}  // namespace fathom
