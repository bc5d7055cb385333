// A trial is one run in a batch: a program with one of its tests. It adds to a Job what a single run has no use for.
// It never holds what is expected, which stays with the supervisor.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/result.h"

namespace fathom {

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
    bool is_main = true;             // whether `__name__` is "__main__"
    bool has_private_folder = true;  // or else it starts in the working folder of the process, as a single run does
    bool cuts_output = false;        // rather than end the run at the output limit
    // After the program, one of these may follow: more code, or a call.
    std::string test_code;
    std::string function;
    // Each is a letter for its form, and then the text of a list of arguments: see lib/_fathom_trial.py.
    std::vector<std::string> arguments;
};

struct TrialOutput {
    std::string standard_output;
    std::string standard_error;
    std::string value;  // what the call returned, as tagged JSON
    std::vector<NamedFile> files;
    bool has_begun_call = false;  // the program ended, and had defined the first name of the function
    bool has_read_input = false;
    bool has_reached_end = false;
    bool is_cut = false;
};

// Makes the job's source the file main.py, which can import from its working folder.
void name_main_program(Job& job);

// These run inside Vm::run(), in this order, with the program between the first two.
Status begin_trial(Vm& vm, const Trial& trial);
Status conclude_trial(Vm& vm, const Trial& trial, TrialOutput& output);
// The files count against the output limit.
void fetch_files(Vm& vm, const Trial& trial, TrialOutput& output);

}  // namespace fathom
