// From the process's arguments to what Fathom should do.
#pragma once

#include <string>
#include <vector>

#include "judging/evaluation/evaluation.h"
#include "machine/errors.h"
#include "sandbox/job.h"

namespace fathom {

struct Command {
    enum class Action : uint8_t {
        Run,
        Batch,
        Evaluate,
        ServePool,
        ShowHelp,
        ShowVersion,
        ShowPythonVersion,
        ShowLicences
    };

    Action action = Action::Run;
    Job job;  // without its program, which load_program() adds
    // What follows the options: FILE, "-", or "-c" or "-m" and its value; then the program's own arguments.
    std::vector<std::string> program;
    std::string report_path;
    bool is_jailed = true;
    bool wants_perf_map = false;
    BatchOptions batch;  // a single run uses only its `python`
    EvaluationOptions evaluation;
    std::string help;
};

// Both throw UsageError.
Command parse_command_line(const std::vector<std::string>& arguments);
// For the REPL there is none, and only its surroundings are set.
void load_program(const std::vector<std::string>& program, Job& job, bool is_for_repl = false);

}  // namespace fathom
