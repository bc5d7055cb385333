// See scores.h.
#include "judging/evaluation/scores.h"

#include <algorithm>
#include <cstdio>

#include "workers/supervisor/supervisor.h"

namespace fathom {
namespace {

// The chance that at least one of `draws` samples passes, drawn without replacement: https://arxiv.org/abs/2107.03374
double chance_of_passing(size_t samples, size_t passed, size_t draws) {
    const size_t failed = samples - passed;
    if (failed < draws) return 1;
    double all_fail = 1;
    for (size_t drawn = 0; drawn < draws; ++drawn) {
        all_fail *= static_cast<double>(failed - drawn) / static_cast<double>(samples - drawn);
    }
    return 1 - all_fail;
}

std::string describe_mean(const Scores& scores, size_t Score::*passed, size_t draws) {
    double sum = 0;
    for (const auto& [key, score] : scores) sum += chance_of_passing(score.samples, score.*passed, draws);
    char line[64];
    std::snprintf(line, sizeof(line), "pass@%zu: %.4f\n", draws, sum / static_cast<double>(scores.size()));
    return line;
}

}  // namespace

std::string describe_scores(const Scores& scores, const std::vector<size_t>& draws, bool has_suites) {
    size_t fewest = SIZE_MAX;
    for (const auto& [key, score] : scores) fewest = std::min(fewest, score.samples);
    std::string base;
    std::string whole;
    for (const size_t count : draws) {
        if (count > fewest) {
            announce("pass@" + std::to_string(count) + " is left out: a task has only " + std::to_string(fewest) +
                     (fewest == 1 ? " sample" : " samples"));
            continue;
        }
        if (has_suites) base += "base " + describe_mean(scores, &Score::passed_base, count);
        whole += (has_suites ? "plus " : "") + describe_mean(scores, &Score::passed, count);
    }
    return base + whole;
}

}  // namespace fathom
