// Problem files in the formats of HumanEval, MBPP, EvalPlus and BigCodeBench.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "records/fields.h"

namespace fathom {

// Whose way of running and judging a sample a problem calls for.
enum class Harness : uint8_t {
    HumanEval,       // and MBPP
    EvalPlusAsCode,  // the OriginFmt files, which are in those formats but have a hundred times the tests
    EvalPlus,
    BigCodeBench,
};

// EvalPlus's two sets of inputs, in the order in which they run.
inline constexpr std::array<const char*, 2> kSuiteNames = {"base", "plus"};

struct Problem {
    std::string name;  // as the file has it
    Harness harness = Harness::HumanEval;
    bool is_mbpp = false;
    std::string prompt;  // what a completion continues
    std::string entry_point;
    std::string flaw;  // why no sample could be judged; it matters only if the problem has one

    std::string checks;       // code that follows the solution
    bool has_setup = false;   // the checks make variables that the solution may use
    std::string calibration;  // BigCodeBench puts this before the solution

    // EvalPlus has no checks, but compares with a reference.
    std::string reference;
    std::array<std::string, kSuiteNames.size()> inputs;  // each a JSON list of argument lists
    std::string tolerance;                               // a JSON number
};

// By task_key(). All have the same harness, but that the first two may be mixed.
using Problems = std::map<std::string, Problem>;

// The same for 2, "2" and "Mbpp/2". Throws BadRecord.
std::string task_key(Json task);
// Throws UsageError.
Problems read_problems(const std::string& path, size_t longest_line);

}  // namespace fathom
