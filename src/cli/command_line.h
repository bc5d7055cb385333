// From the process's arguments to what Fathom should do.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "sandbox/job.h"

namespace fathom {

// A mistake of the caller's, in one sentence.
struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Command {
    enum class Action : uint8_t { Run, ShowHelp, ShowVersion, ShowLicences };

    Action action = Action::Run;
    Job job;  // without its program, which load_program() adds
    // What follows the options: FILE, "-", or "-c" or "-m" and its value; then the program's own arguments.
    std::vector<std::string> program;
    std::string report_path;
    std::string help;
};

// Both throw UsageError.
Command parse_command_line(const std::vector<std::string>& arguments);
void load_program(const std::vector<std::string>& program, Job& job);

}  // namespace fathom
