// What all kinds of test share in running a trial.
#pragma once

#include "workers/worker_process.h"

namespace fathom {

// Runs one of a job's trials. It takes the time spent off the request's `total_nanoseconds`, and if CPython ran it,
// keeps the job there.
Reply run_next_trial(Request& request, TrialRunner& runner);

// "TypeError: ...", or why else the run ended.
std::string describe_ending(const RunResult& result);
// At most a line or two of the text, from a little before `position`.
std::string cut_short(std::string_view text, size_t position = 0);
std::string quote_all(const std::vector<std::string>& texts);

}  // namespace fathom
