// See code_checks.h.
#include "judging/evaluation/code_checks.h"

#include <algorithm>

#include "judging/code_test.h"
#include "judging/evaluation/requirements.h"

namespace fathom {
namespace {

constexpr const char* kBigCodeBenchModule = "__test__";
// Its harness gives these to the solution and the test, and some of both rely on that.
constexpr const char* kBigCodeBenchGlobals = R"(import os, sys
from os import environ
__file__ = "__test__.py"
)";

CodeTest test_of(const Problem& problem) {
    CodeTest test{.source = problem.checks};
    if (!problem.entry_point.empty()) test.entry_points = {problem.entry_point};
    if (problem.harness == Harness::BigCodeBench) {
        test.is_unittest = true;
        test.module_name = test.test_module_name = kBigCodeBenchModule;
    } else {
        test.context = problem.prompt;
        test.hides_data = !problem.has_setup;
    }
    return test;
}

}  // namespace

SampleOutcome run_checks(const Problem& problem, Request request, TrialRunner& runner) {
    if (problem.harness == Harness::BigCodeBench) request.trial.prelude.insert(0, kBigCodeBenchGlobals);
    request.job.source.insert(0, problem.calibration);
    CodeTestOutcome tested = run_code_test(request, test_of(problem), runner);
    if (!tested.fault.empty()) throw ProblemFault(tested.fault, tested.reply.result);

    SampleOutcome outcome;
    outcome.ending = std::move(tested.reply.result);
    outcome.has_passed = tested.has_passed;
    if (outcome.has_passed) return outcome;
    if (tested.exception) outcome.ending.exception = std::move(tested.exception);
    if (!tested.detail.empty()) outcome.ending.detail = std::move(tested.detail);
    // The calibration shifts only the sample's lines.
    if (auto& raised = outcome.ending.exception; raised && raised->line != tested.line) {
        const auto added_lines = static_cast<uint32_t>(std::ranges::count(problem.calibration, '\n'));
        raised->line -= std::min(raised->line, added_lines);
    }
    outcome.assertion = std::move(tested.assertion);
    outcome.test_line = tested.line;
    outcome.cases = std::move(tested.cases);
    return outcome;
}

}  // namespace fathom
