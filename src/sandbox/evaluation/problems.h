// Problem files in the formats of HumanEval and MBPP.
#pragma once

#include <map>
#include <string>

#include "sandbox/records/fields.h"

namespace fathom {

struct Problem {
    std::string name;    // as the file has it
    std::string prompt;  // what a completion continues
    std::string checks;  // code that follows the solution
};

// By task_key().
using Problems = std::map<std::string, Problem>;

// The same for 2, "2" and "Mbpp/2". Throws BadRecord.
std::string task_key(Json task);
// Throws UsageError.
Problems read_problems(const std::string& path, size_t longest_line);

}  // namespace fathom
