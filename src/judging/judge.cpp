// See judge.h.
#include "judging/judge.h"

#include <algorithm>

#include "judging/trials.h"
#include "machine/errors.h"

namespace fathom {
namespace {

// A job with many tests keeps this much of their output. Past it, each test keeps only the start of its own.
constexpr size_t kMostKeptOutput = size_t{64} << 20;
constexpr size_t kTruncatedSize = 1024;
// The result that holds a value must still be readable.
constexpr size_t kDeepestValue = Json::kDeepestNesting - 10;

using Fault = std::optional<std::string>;

ValueText as_value(const std::optional<std::string>& text) { return {text ? quote(*text) : "null"}; }

// One helper reads all the literals of a job.
void read_literals(BatchJob& job, TrialRunner& runner) {
    std::vector<Call> calls;
    std::vector<std::pair<ValueText*, std::string>> places;
    for (size_t index = 0; index < job.tests.size(); ++index) {
        Test& test = job.tests[index];
        const auto add = [&](const std::string& literal, const char* function, ValueText& value, const char* key) {
            calls.push_back({function, list_of({as_value(literal)})});
            places.emplace_back(&value, "'tests[" + std::to_string(index) + "]." + key + "' is wrong: ");
        };
        if (test.arguments_literal) add(*test.arguments_literal, "arguments", test.call.arguments, "args_literal");
        if (test.keywords_literal) add(*test.keywords_literal, "keywords", test.call.keywords, "kwargs_literal");
        if (test.expected_literal)
            add(*test.expected_literal, "value", test.expected_value.emplace(), "expected_literal");
    }
    std::vector<CallOutcome> outcomes = call_helper("from _fathom_literals import *", calls, runner);
    for (size_t index = 0; index < outcomes.size(); ++index) {
        auto& [reply, value] = outcomes[index];
        if (value.empty()) throw BadRecord(places[index].second + describe_ending(reply.result));
        *places[index].first = {std::move(value), true};
    }
}

std::string describe_difference(const std::string& returned, const ValueText& expected) {
    const std::string wanted =
        expected.is_tagged ? untagged(Json::parse(expected.json)) : compacted(Json::parse(expected.json));
    const auto position = static_cast<size_t>(std::ranges::mismatch(returned, wanted).in1 - returned.begin());
    const std::string start = "The returned value differs: expected " + cut_short(wanted, position) + ", got ";
    return start + (returned == wanted ? "the same in other types" : cut_short(returned, position)) + ".";
}

class Judge {
public:
    Judge(BatchJob& job, TrialRunner& worker) : job_(job), worker_(worker), default_input_(job.request.trial.input) {}

    std::vector<TestOutcome> run_all() {
        try {
            read_literals(job_, worker_);
        } catch (const HelperFailure& failure) {
            while (wants_more()) conclude({.reply = {failure.result, {}}});
        }
        while (wants_more()) run_next();
        while (outcomes_.size() < job_.tests.size()) conclude({.is_skipped = true});
        return std::move(outcomes_);
    }

private:
    const Test& next_test() const { return job_.tests[outcomes_.size()]; }
    bool is_judged() const { return job_.lists_tests || job_.checker || next_test().expected_output; }

    bool wants_more() const {
        if (outcomes_.size() == job_.tests.size()) return false;
        return !has_failed_ || (!job_.stops_on_failure && job_.request.trial.total_nanoseconds != 0);
    }

    void run_next() {
        const Test& test = next_test();
        job_.request.trial.input = test.input.value_or(default_input_);
        if (test.code) return judge_code(run_code_test(job_.request, *test.code, worker_));
        if (test.call.function.empty()) return judge_run(run_next_trial(job_.request, worker_), {});
        std::vector<Call> calls = {test.call};
        for (size_t index = outcomes_.size() + 1; job_.shares_process && index < job_.tests.size(); ++index) {
            calls.push_back(job_.tests[index].call);
        }
        run_calls(job_.request, calls, worker_, job_.stops_on_failure, [&](CallOutcome& call) {
            judge_run(std::move(call.reply), call.value);
            return outcomes_.size() < job_.tests.size() && !(has_failed_ && job_.stops_on_failure);
        });
    }

    void judge_code(CodeTestOutcome test) {
        TestOutcome outcome{.reply = std::move(test.reply), .cases = std::move(test.cases)};
        Fault fault = test.has_passed ? compare_printed(outcome.reply.output) : test.detail;
        outcome.has_passed = !fault;
        std::string& detail = outcome.reply.result.detail;
        if (detail.empty()) detail = std::move(fault ? *fault : test.remark);
        conclude(std::move(outcome));
    }

    void judge_run(Reply reply, const std::string& value) {
        TestOutcome outcome{.reply = std::move(reply)};
        RunResult& result = outcome.reply.result;
        try {
            if (result.verdict == Verdict::Ok && is_judged()) {
                const Fault fault = find_fault(outcome, value);
                outcome.has_passed = !fault;
                if (fault) result.detail = *fault;
            }
        } catch (const HelperFailure& failure) {
            result = failure.result;
        }
        conclude(std::move(outcome));
    }

    Fault find_fault(TestOutcome& outcome, const std::string& value) {
        const Test& test = next_test();
        if (!test.call.function.empty()) {
            if (value.empty()) return "The program exited before its test had finished.";
            try {
                outcome.value = untagged(Json::parse(value, kDeepestValue));
            } catch (const BadRecord&) {
                return "The program spoiled the description of its returned value.";
            }
        }
        if (job_.checker) return ask_checker(outcome.reply.output, value);
        if (test.expected_value && !matches_value(Json::parse(value), *test.expected_value, job_.rules)) {
            return describe_difference(outcome.value, *test.expected_value);
        }
        return compare_printed(outcome.reply.output);
    }

    Fault compare_printed(const TrialOutput& output) const {
        const std::optional<std::string>& expected = next_test().expected_output;
        return expected ? compare_output(output.standard_output, *expected, job_.rules) : std::nullopt;
    }

    Fault ask_checker(const TrialOutput& output, const std::string& value) {
        const Test& test = next_test();
        const Call call{
            "check",
            test.call.function.empty()
                ? list_of({as_value(job_.request.trial.input), as_value(output.standard_output),
                           as_value(test.expected_output)})
                : list_of({test.call.arguments, {value, true}, test.expected_value.value_or(ValueText{"null"})})};
        const auto [reply, answer] = call_helper(*job_.checker, {&call, 1}, worker_, job_.request.job.seed).at(0);
        if (answer == "true") return std::nullopt;
        if (answer == "false") return "The checker refused the output.";
        if (!answer.empty()) throw BadRecord("'checker' must return True or False");
        const auto& raised = reply.result.exception;
        if (!reply.output.has_run_program || (raised && raised->type == "NameError" && raised->line == 0)) {
            throw BadRecord("'checker' must define check(input, output, expected): " + describe_ending(reply.result));
        }
        // Output that a checker cannot even read is wrong output.
        return "The checker failed: " + describe_ending(reply.result);
    }

    void conclude(TestOutcome outcome) {
        if (is_judged()) outcome.has_passed = outcome.has_passed.value_or(false);
        has_failed_ = has_failed_ || outcome.has_passed == false;
        bound_output(outcome);
        outcomes_.push_back(std::move(outcome));
    }

    void bound_output(TestOutcome& outcome) {
        TrialOutput& output = outcome.reply.output;
        std::string().swap(output.report);
        size_t size = output.standard_output.size() + output.standard_error.size() + outcome.value.size();
        for (const NamedFile& file : output.files) size += file.contents.size();
        outcome.is_truncated = kept_output_ != 0 && kept_output_ + size > kMostKeptOutput && size > kTruncatedSize;
        if (!outcome.is_truncated) {
            kept_output_ += size;
            return;
        }
        for (std::string* text : {&output.standard_output, &output.standard_error}) {
            text->substr(0, kTruncatedSize).swap(*text);
        }
        output.files.clear();
        std::string().swap(outcome.value);
    }

    BatchJob& job_;
    TrialRunner& worker_;
    const std::string default_input_;
    std::vector<TestOutcome> outcomes_;
    bool has_failed_ = false;
    size_t kept_output_ = 0;
};

}  // namespace

std::vector<TestOutcome> judge(BatchJob& job, TrialRunner& worker) { return Judge(job, worker).run_all(); }

}  // namespace fathom
