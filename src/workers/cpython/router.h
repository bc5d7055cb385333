// Gives each trial to the engine that can run it: Fathom if it can, and otherwise the CPython of --python.
#pragma once

#include "workers/cpython/fork_server.h"
#include "workers/supervisor/supervisor.h"

namespace fathom {

// Call it once the setup is complete. Finds the CPython that the options name, if any. Throws UsageError.
void find_cpython(BatchOptions& options);

// One worker's. All that WorkerProcess says of its use holds for this too.
class Router final : public TrialRunner {
public:
    explicit Router(const BatchOptions& options, int cancellation = -1);

    Reply run(const Request& request) override;

private:
    struct Servers {
        ForkServer for_jobs;
        ForkServer for_probes;  // so that a module which both lack costs no heavy imports

        Servers(const CPython& cpython, int cancellation)
            : for_jobs(cpython, ForkServer::Use::Jobs, cancellation),
              for_probes(cpython, ForkServer::Use::Probes, cancellation) {}
    };

    const CPython* cpython_;
    WorkerProcess fathom_;
    std::optional<Servers> servers_;
};

}  // namespace fathom
