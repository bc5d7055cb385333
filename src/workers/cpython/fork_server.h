// The supervisor's end of a jailed CPython, which forks a child for each trial. lib/internal/_fathom_cpython is the
// other end.
#pragma once

#include "machine/errors.h"
#include "workers/cpython/cpython.h"
#include "workers/cpython/scratch_folder.h"
#include "workers/worker_process.h"

namespace fathom {

// The kernel has refused the kind of wall that was asked for.
struct NoJail : UsageError {
    using UsageError::UsageError;
};

// It starts with its first trial. One thread must do everything with it, as with a WorkerProcess.
class ForkServer final : public TrialRunner {
public:
    // Only that for jobs imports the heavy packages. A single run has the standard streams of this process.
    enum class Use : uint8_t { Jobs, Probes, SingleRun };

    // While the descriptor `cancellation` is readable, trials are cancelled, and a single run is interrupted.
    ForkServer(const CPython& cpython, Use use, int cancellation = -1)
        : cpython_(cpython), use_(use), cancellation_(cancellation) {}
    ForkServer(const ForkServer&) = delete;
    ForkServer& operator=(const ForkServer&) = delete;
    ~ForkServer() { stop(); }

    // Throws UsageError if it cannot start, and BadRecord if the job cannot run on CPython.
    Reply run(const Request& request) override;

private:
    struct Child;

    void start();
    void stop();
    std::string describe_server() const;
    std::string await_text(const Descriptor& complaints) const;
    std::optional<Child> fork_child(const Request& request) const;
    Reply run_in(Child& child, const Request& request);

    const CPython& cpython_;
    const Use use_;
    const int cancellation_;
    pid_t process_ = 0;
    Descriptor control_;
    std::optional<ScratchFolder> scratch_;
};

}  // namespace fathom
