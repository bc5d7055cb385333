// Calling a program's functions, and getting their values out of its process. lib/internal/_fathom_trial/calls.py is
// the other half.
#pragma once

#include <span>

#include "base/function_ref.h"
#include "judging/comparison.h"
#include "workers/worker_process.h"

namespace fathom {

struct Call {
    std::string function;
    ValueText arguments{"[]"};
    ValueText keywords{"{}"};
    // As JSON; empty if they are not given. docs/batch.md describes them.
    std::string argument_types = {};
    std::string result_type = {};
    std::string result_argument = {};
    bool is_made_set = false;  // the value is set(value)
    // A large value may come as a Group::Digest. Equal digests mean equal values. Other digests need not mean that
    // they differ, and CPython gives none.
    bool is_abridged = false;
};

struct CallOutcome {
    Reply reply;        // of this call alone
    std::string value;  // tagged JSON that has not been checked; empty unless the call returned
};

// Makes the calls in order, in one process for as long as it lasts. `take` gets each outcome, and says whether it wants
// more. They also end with the request's total time. With `stops_on_exception`, an exception ends the process too.
void run_calls(Request& request, std::span<const Call> calls, TrialRunner& runner, bool stops_on_exception,
               FunctionRef<bool(CallOutcome&)> take);

// A helper's process died, which is no fault of the job's.
struct HelperFailure {
    RunResult result;
};

// Calls into code of the caller's or of Fathom's, which is not held to a program's limits. Throws HelperFailure.
std::vector<CallOutcome> call_helper(const std::string& source, std::span<const Call> calls, TrialRunner& runner,
                                     std::optional<uint64_t> seed = {});

// A list of these, as Call::arguments.
ValueText list_of(std::initializer_list<ValueText> values);

}  // namespace fathom
