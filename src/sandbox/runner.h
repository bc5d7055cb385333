// Runs one job, in this process, to its result.
#pragma once

#include <string_view>
#include <vector>

#include "runtime/vm.h"
#include "sandbox/job.h"
#include "sandbox/profiled_run.h"
#include "sandbox/run_result.h"
#include "sandbox/sandbox_host.h"

namespace fathom {

class Runner {
public:
    // The job must outlive the runner.
    explicit Runner(const Job& job) : job_(job), vm_(host_, job.limits) {}

    // Call it once. The program uses the process's standard streams.
    RunResult run();
    // Safe in a signal handler.
    void interrupt() { vm_.interrupt(); }
    const ProfiledRun& profiled_run() const { return profiled_run_; }

private:
    void run_program();
    Status run_main();
    void record_uncaught_exception();
    void record_stop(Stop stop);
    std::string describe_stop_site();

    const Job& job_;
    SandboxHost host_;
    Vm vm_;
    // These are members because a limit drops the stack of the code that uses them.
    RunResult result_;
    ProfiledRun profiled_run_;
    std::vector<std::string_view> arguments_;
    std::vector<std::string_view> import_paths_;
};

}  // namespace fathom
