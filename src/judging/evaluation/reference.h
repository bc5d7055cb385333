// What an EvalPlus problem's canonical solution returns, and whether another value will do as well.
// lib/internal/_fathom_evalplus.py has the rules.
#pragma once

#include <mutex>

#include "judging/calls.h"
#include "judging/evaluation/requirements.h"
#include "workers/supervisor/supervisor.h"

namespace fathom {

struct ReferenceCall {
    ValueText arguments;
    std::string value = {};  // tagged, and perhaps abridged
    double seconds = 0;
    bool follows_floats = false;  // it or an earlier one returned floats, after which EvalPlus stays tolerant
};

// A value of a sample's whose text is not the reference's.
struct Difference {
    size_t index;
    std::string actual;
};

struct WrongValue {
    size_t index;
    // For showing.
    std::string expected;
    std::string actual;
};

// For one suite of one problem. Many threads may use it at once. It throws ProblemFault if the canonical solution
// fails, and HelperFailure.
class Reference {
public:
    Reference(const Problem& problem, size_t suite, const BatchOptions& batch)
        : problem_(problem), suite_(suite), batch_(batch) {}

    // The first use makes them.
    const std::vector<ReferenceCall>& calls(TrialRunner& runner);

    // The rest are for after that.
    Call make_call(size_t index, bool is_abridged) const;
    // The actual values must be valid JSON, and whole.
    std::optional<WrongValue> find_wrong(std::span<const Difference> differences, TrialRunner& runner) const;

private:
    void read_inputs(TrialRunner& runner);
    void run_solution(TrialRunner& runner);
    void check_value(size_t index, CallOutcome& outcome) const;
    std::string whole_value(size_t index, TrialRunner& runner) const;

    const Problem& problem_;
    const size_t suite_;
    const BatchOptions& batch_;
    std::mutex mutex_;
    bool is_ready_ = false;
    std::optional<ProblemFault> fault_;
    std::vector<ReferenceCall> calls_;
};

inline double seconds_spent(const RunResult& call) { return call.cpu_seconds + call.seconds_asleep; }
inline bool is_digest(std::string_view value) { return value.starts_with(opening_of(Group::Digest)); }
// As plain JSON, cut short.
std::string show_value(const ValueText& value);

}  // namespace fathom
