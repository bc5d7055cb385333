// See sample_outcome.h.
#include "judging/evaluation/sample_outcome.h"

#include <algorithm>

namespace fathom {
namespace {

// A sample that is an earlier result has these already.
constexpr std::string_view kResultKeys[] = {
    "digest", "result",      "passed",  "base_passed", "status",         "exception", "assertion", "test_line",
    "cases",  "failed_call", "suspect", "unsupported", "missing_module", "engine",    "fault",
};

// An exception's message comes first, as in human-eval's results.
std::string describe_failure(const SampleOutcome& outcome) {
    const RunResult& ending = outcome.ending;
    if (!outcome.fault.empty()) return kNotJudged;
    if (ending.verdict == Verdict::TimeLimit) return "timed out";
    if (!ending.suspect.empty()) return "failed: " + ending.suspect;
    if (const auto& raised = ending.exception) {
        if (!raised->message.empty()) return "failed: " + raised->message;
        return "failed: " + raised->type + (outcome.assertion.empty() ? "" : " in " + outcome.assertion);
    }
    return "failed: " + (ending.detail.empty() ? "The program exited before its tests had finished." : ending.detail);
}

void add_unless_empty(JsonObject& object, std::string_view key, const std::string& text) {
    if (!text.empty()) object.add_string(key, text);
}

std::string describe(const RunResult::Exception& raised) {
    JsonObject object;
    object.add_string("type", raised.type);
    object.add_string("message", raised.message);
    object.add_json("line", raised.line != 0 ? std::to_string(raised.line) : "null");
    return object.finish();
}

std::string describe(const FailedCall& call) {
    JsonObject object;
    object.add_string("suite", call.suite);
    object.add_string("input", call.input);
    add_unless_empty(object, "expected", call.expected);
    add_unless_empty(object, "actual", call.actual);
    return object.finish();
}

}  // namespace

void write_result(Json sample, const SampleOutcome& outcome, JsonObject& result) {
    for (const Json::Member& member : sample.members()) {
        if (std::ranges::count(kResultKeys, member.key) == 0) result.add_json(member.key, member.value.text());
    }
    const RunResult& ending = outcome.ending;
    result.add_string("result", outcome.has_passed ? "passed" : describe_failure(outcome));
    result.add_flag("passed", outcome.has_passed);
    if (outcome.has_passed_base) result.add_flag("base_passed", *outcome.has_passed_base);
    result.add_string("status", status_name(ending.verdict));
    if (ending.exception) result.add_json("exception", describe(*ending.exception));
    add_unless_empty(result, "fault", outcome.fault);
    add_unless_empty(result, "assertion", outcome.assertion);
    if (outcome.test_line != 0) result.add_json("test_line", std::to_string(outcome.test_line));
    if (!outcome.cases.empty()) result.add_json("cases", outcome.cases);
    if (outcome.failed_call) result.add_json("failed_call", describe(*outcome.failed_call));
    add_unless_empty(result, "suspect", ending.suspect);
    add_unless_empty(result, "unsupported", ending.unsupported);
    add_unless_empty(result, "missing_module", ending.missing_module);
    result.add_string("engine", ending.is_from_cpython ? "cpython" : "fathom");
}

}  // namespace fathom
