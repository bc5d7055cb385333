// Runs the tests of a job, and decides whether each passed. What is expected never enters the program's process.
#pragma once

#include "judging/batch_job.h"
#include "workers/worker_process.h"

namespace fathom {

struct TestOutcome {
    Reply reply = {};
    std::optional<bool> has_passed = {};  // nothing if nothing was expected
    std::string value = {};               // as plain JSON; empty if there is none
    std::string cases = {};               // the same
    bool is_skipped = false;
    bool is_truncated = false;
};

// One for each test. Throws BadRecord if a literal or the checker is at fault.
std::vector<TestOutcome> judge(BatchJob& job, TrialRunner& worker);

}  // namespace fathom
