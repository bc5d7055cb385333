// What must hold before samples can be scored, and what is said when it does not.
#pragma once

#include "judging/evaluation/problems.h"
#include "workers/supervisor/supervisor.h"

namespace fathom {

// For code that is the problem's or Fathom's. It runs where samples do, but without their prelude and their limits.
Request trusted_request(const BatchOptions& batch, std::string source);

// Throws UsageError unless the tests are understood, and all that they and the prompts import can be found.
void check_requirements(const std::vector<const Problem*>& problems, const BatchOptions& batch);

// Why a problem can judge no sample, as a run showed.
struct ProblemFault {
    ProblemFault(std::string reason, const RunResult& ending);

    std::string sentence;
};

// The faults of a whole evaluation, which goes on after one so that the user hears of all at once.
class Faults {
public:
    void add(const std::string& task, std::string sentence);
    // Throws UsageError if there are any.
    void refuse_score() const;

private:
    std::vector<std::string> tasks_;
    std::string first_sentence_;
};

}  // namespace fathom
