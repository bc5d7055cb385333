// Judging a sample by a problem's test code: all formats but EvalPlus's own.
#pragma once

#include "judging/evaluation/problems.h"
#include "judging/evaluation/sample_outcome.h"
#include "workers/worker_process.h"

namespace fathom {

// The request has the sample. Throws ProblemFault if the test cannot run.
SampleOutcome run_checks(const Problem& problem, Request request, TrialRunner& runner);

}  // namespace fathom
