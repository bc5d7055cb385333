// Judging a sample as EvalPlus does, by the values of the canonical solution. Its process never holds those.
#pragma once

#include "judging/evaluation/reference.h"
#include "judging/evaluation/sample_outcome.h"

namespace fathom {

// For one problem. Many threads may use it at once.
class EvalPlusJudge {
public:
    // Unless the time limit is fixed, a call may take longer if the reference's did.
    EvalPlusJudge(const Problem& problem, const BatchOptions& batch, bool is_time_fixed)
        : references_{Reference(problem, 0, batch), Reference(problem, 1, batch)}, is_time_fixed_(is_time_fixed) {}

    // The request has the sample. Throws ProblemFault if the canonical solution fails.
    SampleOutcome judge(const Request& request, TrialRunner& runner);

private:
    std::array<Reference, kSuiteNames.size()> references_;
    const bool is_time_fixed_;
};

}  // namespace fathom
