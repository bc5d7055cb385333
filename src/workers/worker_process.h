// The supervisor's end of one worker. All that a child sends is untrusted, and bounded in size and in time.
#pragma once

#include <sys/types.h>

#include <chrono>

#include "machine/descriptor.h"
#include "workers/child/protocol.h"
#include "workers/process_handle.h"

namespace fathom {

// Whatever can run a trial from a fresh state.
class TrialRunner {
public:
    virtual Reply run(const Request& request) = 0;

protected:
    ~TrialRunner() = default;
};

// Thrown in place of the result of a trial that was cancelled.
struct Cancelled {};

// The time limit is in CPU time, so that a busy machine changes no verdict. This one only ends a child that is stuck.
std::chrono::nanoseconds wall_allowance(uint64_t time_limit);
// What then became of a process. A program that had spent its time would have been stopped for that, so this is never
// its verdict.
inline constexpr const char* kOverdue =
    "was stopped by the wall clock: the machine is overloaded, or the process was stuck";

// One thread must do everything with it: the kernel kills the worker when the thread that started it ends.
class WorkerProcess final : public TrialRunner {
public:
    // Throws UsageError if no worker can start. The setup must outlive it. While the descriptor `cancellation` is
    // readable, trials are cancelled.
    explicit WorkerProcess(const WorkerSetup& setup, int cancellation = -1)
        : setup_(setup), cancellation_(cancellation) {
        start();
    }
    WorkerProcess(const WorkerProcess&) = delete;
    WorkerProcess& operator=(const WorkerProcess&) = delete;
    ~WorkerProcess();

    // Runs one trial in a new child. A child or a worker that dies gives a verdict too, and the worker is replaced.
    Reply run(const Request& request) override;
    // For a worker that serves sessions: forks one that talks on `channel`. Throws UsageError.
    ProcessHandle open_session(const Request& request, const SessionSettings& settings, int channel);
    // With which its sessions can fork.
    uint64_t fork_key() const { return fork_key_; }

private:
    void start();
    bool try_to_start();
    void stop();
    Descriptor start_child();
    ProcessHandle try_to_open_session(const std::string& messages, int channel);
    bool await_previous_child();

    const WorkerSetup& setup_;
    const int cancellation_;
    pid_t process_ = 0;
    uint64_t fork_key_ = 0;
    Descriptor control_;
    Descriptor waiting_child_;  // forked ahead, for the next trial
    // A trial is over with its reply, so that the next can start while its child exits.
    bool is_status_due_ = false;
};

}  // namespace fathom
