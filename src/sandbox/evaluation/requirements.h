// What must hold before samples can be scored, and what is said when it does not.
#pragma once

#include "sandbox/evaluation/problems.h"
#include "sandbox/supervisor/supervisor.h"

namespace fathom {

// For code that is the problem's or Fathom's. It runs where samples do, but without their prelude and their limits.
Request trusted_request(const BatchOptions& batch, std::string source);

// Throws UsageError unless the tests are understood, and all that they and the prompts import can be found.
void check_requirements(const std::vector<const Problem*>& problems, const BatchOptions& batch);

// Throws UsageError. `ending` is of the run that showed the fault.
[[noreturn]] void refuse_problem(const Problem& problem, const std::string& fault, const RunResult& ending = {});

}  // namespace fathom
