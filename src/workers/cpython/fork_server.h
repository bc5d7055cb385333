// The supervisor's end of a jailed CPython, which forks a child for each trial. lib/internal/_fathom_cpython is the
// other end.
#pragma once

#include "machine/errors.h"
#include "workers/cpython/child_ends.h"
#include "workers/cpython/cpython.h"
#include "workers/cpython/meter.h"
#include "workers/worker_process.h"

namespace fathom {

// The kernel has refused the kind of wall that was asked for.
struct NoJail : UsageError {
    using UsageError::UsageError;
};

// It starts with its first trial. One thread must do everything with it, as with a WorkerProcess.
class ForkServer final : public TrialRunner {
public:
    // Those for jobs and for a session import the heavy packages. A single run has this process's standard streams.
    enum class Use : uint8_t { Jobs, Probes, SingleRun, Session };

    // While the descriptor `cancellation` is readable, trials are cancelled, and a single run is interrupted.
    ForkServer(const CPython& cpython, Use use, int cancellation = -1)
        : cpython_(cpython), use_(use), cancellation_(cancellation), launch_(cpython.launch()) {}
    ForkServer(const ForkServer&) = delete;
    ForkServer& operator=(const ForkServer&) = delete;
    ~ForkServer() { stop(); }

    // Throws UsageError if it cannot start, and BadRecord if the job cannot run on CPython.
    Reply run(const Request& request) override;

    // These are for a session, whose server has just the one child. The view can change until that is forked.
    View& view() { return launch_.view; }
    ChildEnds fork_child(const Request& request);
    // The kernel backs it up, for a child that may use this much time.
    Meter start_meter(const ChildEnds& child, uint64_t nanoseconds, size_t memory) const;

private:
    void start();
    void stop();
    std::string describe_server() const;
    std::string await_text(const Descriptor& complaints) const;
    std::optional<ChildEnds> try_to_fork(const Request& request) const;
    Reply run_in(ChildEnds child, const Request& request);

    const CPython& cpython_;
    const Use use_;
    const int cancellation_;
    Launch launch_;
    pid_t process_ = 0;
    Descriptor control_;
    std::optional<ScratchFolder> scratch_;
};

}  // namespace fathom
