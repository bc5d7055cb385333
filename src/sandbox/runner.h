// Runs one job, in this process, to its result.
#pragma once

#include <string_view>
#include <vector>

#include "base/ticker.h"
#include "runtime/vm.h"
#include "sandbox/job.h"
#include "sandbox/profiled_run.h"
#include "sandbox/run_result.h"
#include "sandbox/sandbox_host.h"

namespace fathom {

class Runner {
public:
    // The job and the trial must outlive the runner. Without a trial, the program uses the process's standard streams.
    explicit Runner(const Job& job, const Trial* trial = nullptr);

    // For a process that forks before run(): starts the interpreter, and loads the modules out of the program's sight.
    // Afterwards the job's source, seed and limits may still change, but its memory limit may only fall.
    // Those in `visible` are imported in the ordinary way. Returns why it cannot, or else nothing.
    std::string preload(std::span<const std::string_view> modules, std::span<const std::string> visible = {});
    // Call it once.
    RunResult run();
    TrialOutput& trial_output() { return trial_output_; }
    // Safe in a signal handler.
    void interrupt() { vm_.interrupt(); }
    Budget& budget() { return vm_; }
    const ProfiledRun& profiled_run() const { return profiled_run_; }

private:
    // These run many pieces of code in one interpreter.
    friend class Repl;
    friend class SessionRunner;

    RunResult run(FunctionRef<Stop()> work, SignalTicker::Cutting cutting);
    void start_host();
    void start_interpreter();
    void import_visibly(const std::string& name);
    void run_program();
    Status run_trial();
    void fetch_wanted_files();
    Status run_main();
    void record_costs();
    void record_uncaught_exception();
    void record_stop(Stop stop);
    std::string describe_stop_site();

    const Job& job_;
    const Trial* trial_;
    TrialOutput trial_output_;
    bool is_preloaded_ = false;
    SandboxHost host_;
    Vm vm_;
    // These are members because a limit drops the stack of the code that uses them.
    RunResult result_;
    ProfiledRun profiled_run_;
    std::vector<std::string_view> arguments_;
    std::vector<std::string_view> import_paths_;
};

}  // namespace fathom
