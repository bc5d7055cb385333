// A trial is one run in a batch: a program with one of its tests. It adds to a Job what a single run has no use for.
// It never holds what is expected, which stays with the supervisor.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "base/limits.h"
#include "base/result.h"
#include "runtime/value.h"

namespace fathom {

class Host;
class SandboxHost;
class Vm;
struct Job;

struct NamedFile {
    std::string name;
    std::string contents;
};

struct Trial {
    std::string input;
    std::string prelude;
    std::vector<NamedFile> files;
    std::vector<std::string> wanted_files;
    // What follows the program, for lib/internal/_fathom_trial: settings as JSON, and then the texts that they call
    // for. Without a plan, the program only runs, as `__main__`.
    std::vector<std::string> plan;
    // Each call has the limits on time, steps and output anew. All together have this much time.
    size_t call_count = 1;
    uint64_t total_nanoseconds = kUnlimited;
    bool has_private_folder = true;  // or else it starts in the working folder of the process, as a single run does

    uint64_t most_nanoseconds(const Limits& limits) const {
        return std::min(saturating_multiply(limits.nanoseconds, call_count), total_nanoseconds);
    }
};

// How one call ended, and what the process had spent by then.
struct CallRecord {
    std::string text;  // see lib/internal/_fathom_trial/calls.py
    size_t output_size = 0;
    size_t error_size = 0;
    uint64_t steps = 0;
    uint64_t nanoseconds = 0;
};

struct TrialOutput {
    std::string standard_output;
    std::string standard_error;
    std::vector<CallRecord> calls;
    std::string report;  // of a test, as JSON: see lib/internal/_fathom_trial/referee.py
    std::vector<NamedFile> files;
    bool has_run_program = false;  // to its end, after which the plan was begun
    bool has_read_input = false;
    bool has_reached_end = false;  // of the plan; and if that is a test, it passed
    bool is_full = false;          // the calls so far fill the output limit, so the rest need another process
};

inline constexpr size_t kLongestReport = size_t{1} << 20;

// Makes the job's source the file main.py, which can import from its working folder.
void name_main_program(Job& job);

// With the folders that lead to it. Returns zero, or a Host's error.
int place_file(Host& host, std::string_view path, std::string_view contents);

// The rest run inside Vm::run().

// The function that begins a plan. Its modules are loaded once, and stay out of the program's sight.
Result<Value> find_referee(Vm& vm, bool is_before_forks = false);
// For a session.
Status run_prelude(Vm& vm, const Trial& trial);
// Places the files, and runs the prelude, the program and the plan.
Status run_trial(Vm& vm, SandboxHost& host, const Job& job, const Trial& trial, TrialOutput& output);
// The files count against the output limit.
void fetch_files(Vm& vm, const Trial& trial, TrialOutput& output);

}  // namespace fathom
