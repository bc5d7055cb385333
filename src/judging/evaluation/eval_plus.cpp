// See eval_plus.h.
#include "judging/evaluation/eval_plus.h"

#include <algorithm>

#include "machine/errors.h"

namespace fathom {
namespace {

constexpr double kNanosecondsPerSecond = 1e9;
constexpr double kTimesTheReference = 4;
constexpr uint64_t kSuiteNanoseconds = 60'000'000'000;
// A value must leave room for the lists in which the rules get it.
constexpr size_t kDeepestValue = Json::kDeepestNesting - 10;
// The first difference is usually a wrong answer, and then the others need no look.
constexpr size_t kDifferencesAtOnce = 64;

bool is_json(std::string_view text) {
    try {
        Json::parse(text, kDeepestValue);
        return true;
    } catch (const BadRecord&) {
        return false;
    }
}

// One sample on one suite.
class SuiteRun {
public:
    SuiteRun(Reference& reference, const char* suite, Request request, TrialRunner& runner, bool is_time_fixed,
             SampleOutcome& outcome)
        : reference_(reference),
          expected_(reference.calls(runner)),
          suite_(suite),
          request_(std::move(request)),
          usual_limit_(request_.job.limits.nanoseconds),
          runner_(runner),
          is_time_fixed_(is_time_fixed),
          outcome_(outcome) {}

    bool passes() {
        make_calls();
        std::span<Difference> rest = differences_;
        for (size_t count = 1; !rest.empty(); count = kDifferencesAtOnce) {
            const std::span<Difference> next = rest.first(std::min(count, rest.size()));
            if (!are_acceptable(next)) return false;
            rest = rest.subspan(next.size());
        }
        return !outcome_.failed_call;
    }

private:
    uint64_t time_limit(size_t index) const {
        if (is_time_fixed_) return usual_limit_;
        const double scaled = kTimesTheReference * expected_[index].seconds * kNanosecondsPerSecond;
        return std::max(usual_limit_, static_cast<uint64_t>(scaled));
    }

    // The process has the longest of the limits, and each call is held to its own afterwards.
    void make_calls() {
        std::vector<Call> calls;
        calls.reserve(expected_.size());
        uint64_t& limit = request_.job.limits.nanoseconds;
        for (size_t index = 0; index < expected_.size(); ++index) {
            calls.push_back(reference_.make_call(index, true));
            limit = std::max(limit, time_limit(index));
        }
        request_.trial.total_nanoseconds = std::max(kSuiteNanoseconds, limit);
        size_t count = 0;
        run_calls(request_, calls, runner_, true, [&](CallOutcome& call) {
            const size_t index = count++;
            if (!has_returned(index, call)) return false;
            if (call.value != expected_[index].value) differences_.push_back({index, std::move(call.value)});
            return true;
        });
        if (count < calls.size() && !outcome_.failed_call) run_out_of_time(count);
    }

    bool has_returned(size_t index, CallOutcome& call) {
        RunResult& ending = call.reply.result;
        RunResult& kept = outcome_.ending;
        kept.is_from_cpython = kept.is_from_cpython || ending.is_from_cpython;
        if (kept.unsupported.empty()) kept.unsupported = std::move(ending.unsupported);
        if (kept.missing_module.empty()) kept.missing_module = std::move(ending.missing_module);
        if (ending.verdict != Verdict::Ok || call.value.empty() || !ending.suspect.empty()) {
            fail(index, ending.verdict, std::move(ending.detail));
            kept.exception = std::move(ending.exception);
            kept.suspect = std::move(ending.suspect);
        } else if (seconds_spent(ending) * kNanosecondsPerSecond > static_cast<double>(time_limit(index))) {
            run_out_of_time(index);
        } else if (call.value != expected_[index].value && !is_json(call.value)) {
            fail(index, Verdict::Ok, "The program spoiled the description of its returned value.");
        } else {
            return true;
        }
        return false;
    }

    bool are_acceptable(std::span<Difference> differences) {
        for (Difference& difference : differences) {
            if (is_digest(difference.actual) && !repeat_whole(difference)) return false;
        }
        std::optional<WrongValue> wrong = reference_.find_wrong(differences, runner_);
        for (Difference& difference : differences) std::string().swap(difference.actual);
        if (!wrong) return true;
        const std::string input = show_value(expected_[wrong->index].arguments);
        fail(wrong->index, Verdict::Ok,
             "For the " + suite_ + " input " + input + ", expected " + wrong->expected + " but got " + wrong->actual);
        outcome_.failed_call = {suite_, input, std::move(wrong->expected), std::move(wrong->actual)};
        return false;
    }

    bool repeat_whole(Difference& difference) {
        if (request_.trial.total_nanoseconds == 0) {
            run_out_of_time(difference.index);
            return false;
        }
        const Call whole = reference_.make_call(difference.index, false);
        bool has_value = false;
        run_calls(request_, {&whole, 1}, runner_, true, [&](CallOutcome& call) {
            has_value = has_returned(difference.index, call);
            difference.actual = std::move(call.value);
            return true;
        });
        return has_value;
    }

    void run_out_of_time(size_t index) { fail(index, Verdict::TimeLimit, {}); }

    // It replaces the failure of a later call.
    void fail(size_t index, Verdict verdict, std::string detail) {
        outcome_.ending.verdict = verdict;
        outcome_.ending.detail = std::move(detail);
        outcome_.ending.exception.reset();
        outcome_.failed_call = {suite_, show_value(expected_[index].arguments)};
    }

    const Reference& reference_;
    const std::vector<ReferenceCall>& expected_;
    const std::string suite_;
    Request request_;
    const uint64_t usual_limit_;
    TrialRunner& runner_;
    const bool is_time_fixed_;
    SampleOutcome& outcome_;
    std::vector<Difference> differences_;
};

}  // namespace

SampleOutcome EvalPlusJudge::judge(const Request& request, TrialRunner& runner) {
    SampleOutcome outcome;
    const auto passes = [&](size_t suite) {
        try {
            return SuiteRun(references_[suite], kSuiteNames[suite], request, runner, is_time_fixed_, outcome).passes();
        } catch (const HelperFailure& failure) {
            outcome.ending = failure.result;
            return false;
        }
    };
    const bool has_passed_base = passes(0);
    outcome.has_passed_base = has_passed_base;
    outcome.has_passed = has_passed_base && passes(1);
    return outcome;
}

}  // namespace fathom
