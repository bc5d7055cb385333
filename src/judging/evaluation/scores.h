// pass@k over the tasks of an evaluation.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace fathom {

struct Score {
    size_t samples = 0;
    size_t passed = 0;
    size_t passed_base = 0;  // EvalPlus's first suite
};

// By task_key().
using Scores = std::map<std::string, Score>;

// A line for each k in `draws`, or with `has_suites` two. Announces those that a task has too few samples for.
std::string describe_scores(const Scores& scores, const std::vector<size_t>& draws, bool has_suites);

}  // namespace fathom
