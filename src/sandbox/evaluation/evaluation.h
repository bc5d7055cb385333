// `fathom eval`: scores samples against problems, as human-eval's evaluate_functional_correctness does.
#pragma once

#include <string>
#include <vector>

#include "sandbox/supervisor/supervisor.h"

namespace fathom {

struct EvaluationOptions {
    std::string problems_path;
    std::vector<size_t> draws = {1, 10, 100};  // each k of pass@k
    bool allows_missing_tasks = false;
};

// The batch's input is the samples. Returns the scores, a line each. Otherwise as supervise().
std::string evaluate(BatchOptions batch, const EvaluationOptions& options);

}  // namespace fathom
