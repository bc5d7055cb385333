// See judge.h.
#include "sandbox/judging/judge.h"

#include <algorithm>

#include "sandbox/records/errors.h"

namespace fathom {
namespace {

constexpr double kNanosecondsPerSecond = 1e9;
// A job with many tests keeps this much of their output. Past it, each test keeps only the start of its own.
constexpr size_t kMostKeptOutput = size_t{64} << 20;
constexpr size_t kTruncatedSize = 1024;
// The result that holds a value must still be readable.
constexpr size_t kDeepestValue = Json::kDeepestNesting - 10;

// A checker and a literal are the caller's code, and are not held to the program's limits.
constexpr Limits kHelperLimits{.nanoseconds = 60'000'000'000, .output = uint64_t{1} << 30};
constexpr const char* kLiteralReader = R"(from ast import literal_eval as value
def arguments(text):
    items = value(text)
    if not isinstance(items, (list, tuple)):
        raise TypeError("the arguments must be a tuple or a list")
    return list(items)
)";

// A helper's child died, which is no fault of the job's.
struct HelperFailure {
    RunResult result;
};

// As Trial::arguments takes them.
std::string spread(const ValueText& list) { return (list.is_tagged ? "t" : "j") + list.json; }
std::string single(const ValueText& value) { return spread({"[" + value.json + "]", value.is_tagged}); }
std::string single_text(const std::string& text) { return single({quote(text)}); }

std::string describe_ending(const RunResult& result) {
    if (result.exception) return result.exception->type + ": " + result.exception->message;
    return result.detail.empty() ? "it exited early" : result.detail;
}

class Judge {
public:
    Judge(BatchJob& job, TrialRunner& worker)
        : job_(job),
          worker_(worker),
          default_input_(job.request.trial.input),
          limit_per_test_(job.request.job.limits.nanoseconds),
          nanoseconds_left_(job.total_nanoseconds) {}

    std::vector<TestOutcome> run_all() {
        std::vector<TestOutcome> outcomes(job_.tests.size());
        bool has_failed = false;
        for (size_t index = 0; index < outcomes.size(); ++index) {
            TestOutcome& outcome = outcomes[index];
            outcome.is_skipped = has_failed && (job_.stops_on_failure || nanoseconds_left_ == 0);
            try {
                if (!outcome.is_skipped) run_test(index, outcome);
            } catch (const HelperFailure& failure) {
                outcome.reply.result = failure.result;
            }
            if (is_judged(job_.tests[index])) outcome.has_passed = outcome.has_passed.value_or(false);
            has_failed = has_failed || outcome.has_passed == false;
            bound_output(outcome);
        }
        return outcomes;
    }

private:
    bool is_judged(const Test& test) const { return job_.lists_tests || job_.checker || test.expected_output; }

    void run_test(size_t index, TestOutcome& outcome) {
        Test& test = job_.tests[index];
        read_literals(test, "'tests[" + std::to_string(index) + "].");
        outcome.reply = run_program(test);
        RunResult& result = outcome.reply.result;
        if (result.verdict != Verdict::Ok || !is_judged(test)) return;
        std::optional<std::string> fault;
        try {
            const std::string& value = outcome.reply.output.value;
            if (!value.empty()) outcome.value = untagged(Json::parse(value, kDeepestValue));
        } catch (const BadRecord&) {
            fault = "The program spoiled the description of its returned value.";
        }
        if (!fault) fault = find_fault(test, outcome.reply.output);
        outcome.has_passed = !fault;
        if (fault) result.detail = *fault;
    }

    Reply run_program(const Test& test) {
        Trial& trial = job_.request.trial;
        trial.input = test.input.value_or(default_input_);
        trial.test_code = test.code.value_or("");
        trial.function = test.function;
        trial.is_main = test.function.empty();
        trial.arguments = {spread(test.arguments)};
        const bool is_short_of_time = nanoseconds_left_ < limit_per_test_;
        job_.request.job.limits.nanoseconds = std::min(limit_per_test_, nanoseconds_left_);
        Reply reply = worker_.run(job_.request);
        if (nanoseconds_left_ == kUnlimited) return reply;

        RunResult& result = reply.result;
        const double spent = (result.cpu_seconds + result.seconds_asleep) * kNanosecondsPerSecond;
        const bool is_spent = spent >= static_cast<double>(nanoseconds_left_);
        nanoseconds_left_ = is_spent ? 0 : nanoseconds_left_ - static_cast<uint64_t>(spent);
        if (is_spent && is_short_of_time) {
            result.verdict = Verdict::TimeLimit;
            result.exit_code = kExitLimit;
            result.detail = "The job's total time limit was reached.";
        }
        return reply;
    }

    std::optional<std::string> find_fault(const Test& test, const TrialOutput& output) {
        const bool is_call = !test.function.empty();
        if ((test.code || is_call) && (!output.has_reached_end || (is_call && output.value.empty()))) {
            return "The program exited before its test had finished.";
        }
        if (job_.checker && !test.code) return ask_checker(test, output);
        if (test.expected_value && !matches_value(Json::parse(output.value), *test.expected_value, job_.rules)) {
            return "The returned value differs.";
        }
        if (!test.expected_output) return std::nullopt;
        return compare_output(output.standard_output, *test.expected_output, job_.rules);
    }

    std::optional<std::string> ask_checker(const Test& test, const TrialOutput& output) {
        std::vector<std::string> arguments;
        if (test.function.empty()) {
            arguments = {single_text(job_.request.trial.input), single_text(output.standard_output),
                         test.expected_output ? single_text(*test.expected_output) : single({"null"})};
        } else {
            arguments = {single(test.arguments), single({output.value, true}),
                         single(test.expected_value.value_or(ValueText{"null"}))};
        }
        const Reply reply = run_helper(*job_.checker, "check", std::move(arguments));
        if (reply.output.value == "true") return std::nullopt;
        if (reply.output.value == "false") return "The checker refused the output.";
        if (!reply.output.value.empty()) throw BadRecord("'checker' must return True or False");
        if (!reply.output.has_begun_call) {
            throw BadRecord("'checker' must define check(input, output, expected): " + describe_ending(reply.result));
        }
        // Output that a checker cannot even read is wrong output.
        return "The checker failed: " + describe_ending(reply.result);
    }

    void read_literals(Test& test, const std::string& place) {
        const auto read = [&](const std::string& literal, const char* function, const char* key) {
            Reply reply = run_helper(kLiteralReader, function, {single_text(literal)});
            if (reply.output.value.empty())
                throw BadRecord(place + key + "' is wrong: " + describe_ending(reply.result));
            return ValueText{std::move(reply.output.value), true};
        };
        if (test.arguments_literal) test.arguments = read(*test.arguments_literal, "arguments", "args_literal");
        if (test.expected_literal) test.expected_value = read(*test.expected_literal, "value", "expected_literal");
    }

    Reply run_helper(const std::string& source, const char* function, std::vector<std::string> arguments) {
        Request request;
        request.job.source = source;
        request.job.limits = kHelperLimits;
        request.job.int_digits_limit = 0;
        request.job.seed = job_.request.job.seed;
        request.trial.is_main = false;
        request.trial.function = function;
        request.trial.arguments = std::move(arguments);
        Reply reply = worker_.run(request);
        if (reply.result.verdict == Verdict::InternalError) throw HelperFailure{std::move(reply.result)};
        return reply;
    }

    void bound_output(TestOutcome& outcome) {
        TrialOutput& output = outcome.reply.output;
        std::string().swap(output.value);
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
    const uint64_t limit_per_test_;
    uint64_t nanoseconds_left_;
    size_t kept_output_ = 0;
};

}  // namespace

std::vector<TestOutcome> judge(BatchJob& job, TrialRunner& worker) { return Judge(job, worker).run_all(); }

}  // namespace fathom
