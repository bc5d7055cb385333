// How one sample fared, in any format, and the members of its result. docs/evaluation.md describes them.
#pragma once

#include <optional>
#include <string>

#include "records/json.h"
#include "sandbox/run_result.h"

namespace fathom {

// The first of EvalPlus's inputs that a sample got wrong. The texts are cut short.
struct FailedCall {
    std::string suite;
    std::string input;
    // Empty unless the call returned.
    std::string expected = {};
    std::string actual = {};
};

struct SampleOutcome {
    RunResult ending;  // its `detail` says why the sample failed, unless an exception does
    bool has_passed = false;
    std::string fault;  // of the problem, so that the sample was not judged

    // Of tests that are code.
    std::string assertion;
    uint32_t test_line = 0;
    std::string cases;  // JSON

    // Of EvalPlus's.
    std::optional<bool> has_passed_base;
    std::optional<FailedCall> failed_call;
};

// The `result` of a sample whose problem has a fault.
inline constexpr const char* kNotJudged = "not judged";

// Adds the sample's own members, and then the outcome's.
void write_result(Json sample, const SampleOutcome& outcome, JsonObject& result);

}  // namespace fathom
