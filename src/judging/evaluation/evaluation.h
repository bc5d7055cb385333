// `fathom eval`: scores samples against problems, as human-eval, EvalPlus and BigCodeBench do.
#pragma once

#include <string>
#include <vector>

#include "workers/supervisor/supervisor.h"

namespace fathom {

struct EvaluationOptions {
    std::string problems_path;
    std::vector<size_t> draws = {1, 10, 100};  // each k of pass@k
    bool allows_missing_tasks = false;
    // Whether the command line gave them. If not, they are those of the problems' format.
    bool has_time_limit = false;
    bool has_memory_limit = false;
};

// The batch's input is the samples. Returns the scores, a line each. Otherwise as supervise().
std::string evaluate(BatchOptions batch, const EvaluationOptions& options);

}  // namespace fathom
