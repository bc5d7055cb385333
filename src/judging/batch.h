// `fathom batch`: a job on each line, and a result for each.
#pragma once

#include "workers/supervisor/supervisor.h"

namespace fathom {

// Runs and judges the job on one line, and adds the members of its result. Returns the keys that it ignored.
std::vector<std::string> process_job(const Line& line, const BatchOptions& options, TrialRunner& worker,
                                     JsonObject& result);

// As supervise().
void run_batch(const BatchOptions& options);

}  // namespace fathom
