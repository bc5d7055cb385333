// The samples are read twice: first to check them all, so that a mistake costs no run and gives no partial score.
#include "judging/evaluation/evaluation.h"

#include <xxhash.h>

#include <algorithm>
#include <filesystem>

#include "judging/batch_job.h"
#include "judging/evaluation/code_checks.h"
#include "judging/evaluation/eval_plus.h"
#include "judging/evaluation/requirements.h"
#include "judging/evaluation/scores.h"
#include "machine/errors.h"

namespace fathom {
namespace {

void adopt_limits(Harness harness, const EvaluationOptions& options, Limits& limits) {
    constexpr uint64_t kNanosecondsPerSecond = 1'000'000'000;
    constexpr size_t kLargeMemory = size_t{4} << 30;
    // In the order of Harness. EvalPlus's own are for each call.
    constexpr uint64_t kSeconds[] = {3, 60, 1, 240};
    if (!options.has_time_limit) limits.nanoseconds = kSeconds[static_cast<size_t>(harness)] * kNanosecondsPerSecond;
    if (!options.has_memory_limit && harness != Harness::HumanEval) limits.memory = kLargeMemory;
}

class Evaluation final : public Workload {
public:
    Evaluation(const BatchOptions& batch, const EvaluationOptions& options, const Problems& problems)
        : batch_(batch), options_(options), problems_(problems) {}

    void prepare() {
        check_samples();
        std::vector<const Problem*> sampled;
        for (const auto& [key, score] : scores_) {
            const Problem& problem = problems_.at(key);
            sampled.push_back(&problem);
            if (problem.harness == Harness::EvalPlus)
                judges_.try_emplace(key, problem, batch_, options_.has_time_limit);
        }
        check_requirements(sampled, batch_);
    }

    // Files of results hold this, so for HumanEval and MBPP it must stay as it is.
    uint64_t context_digest() const override {
        uint64_t digest = digest_of(batch_);
        const auto add = [&](std::initializer_list<std::string_view> texts) {
            for (const std::string_view text : texts) digest = XXH3_64bits_withSeed(text.data(), text.size(), digest);
        };
        for (const auto& [key, problem] : problems_) {
            add({key, problem.prompt, problem.checks});
            if (problem.harness == Harness::BigCodeBench) add({problem.entry_point, problem.calibration});
            if (problem.harness != Harness::EvalPlus) continue;
            add({problem.entry_point, problem.reference, problem.inputs[0], problem.inputs[1], problem.tolerance,
                 options_.has_time_limit ? "fixed" : "scaled"});
        }
        return digest;
    }

    void process(const Line& line, TrialRunner& runner, JsonObject& result) override {
        const Json record = Json::parse(line.text);
        Fields sample(record);
        Request request = default_request(batch_);
        request.job.source = program_of(sample);
        const std::string key = task_key(sample.any("task_id"));
        SampleOutcome outcome;
        try {
            outcome = judges_.empty() ? run_checks(problems_.at(key), std::move(request), runner)
                                      : judges_.at(key).judge(request, runner);
        } catch (const ProblemFault& fault) {
            outcome.ending.verdict = Verdict::Exception;
            outcome.fault = fault.sentence;
        }
        write_result(record, outcome, result);
    }

    void observe(const std::vector<Json::Member>& result) override {
        const auto value_of = [&](std::string_view key) {
            Json value;
            for (const Json::Member& member : result) {
                if (member.key == key) value = member.value;
            }
            return value;
        };
        const std::string key = task_key(value_of("task_id"));
        if (value_of("result").string() == kNotJudged && problems_.contains(key)) {
            faults_.add(problems_.at(key).name, value_of("fault").string());
        }
        Score& score = scores_[key];
        if (value_of("passed").is_true()) ++score.passed;
        if (value_of("base_passed").is_true()) ++score.passed_base;
        if (value_of("status").string() == status_name(Verdict::InternalError)) ++lost_count_;
    }

    std::string describe() const {
        faults_.refuse_score();
        if (lost_count_ != 0) {
            announce("the score may be too low: samples with the status internal_error (" +
                     std::to_string(lost_count_) + ") count as failed; --resume runs them again");
        }
        return describe_scores(scores_, options_.draws, !judges_.empty());
    }

private:
    void check_samples() {
        LineReader reader(batch_.input_path, batch_.longest_line);
        while (const std::optional<Line> line = reader.next()) {
            try {
                if (line->is_too_long) throw BadRecord("it is longer than --line-limit");
                Fields sample(Json::parse(line->text));
                program_of(sample);
                ++scores_[task_key(sample.any("task_id"))].samples;
            } catch (const BadRecord& error) {
                throw UsageError("line " + std::to_string(line->number) + " of '" + batch_.input_path +
                                 "': " + error.what());
            }
        }
        if (scores_.empty()) throw UsageError("'" + batch_.input_path + "' has no samples");
        for (const auto& [key, problem] : problems_) {
            if (options_.allows_missing_tasks || scores_.contains(key)) continue;
            throw UsageError(std::to_string(problems_.size() - scores_.size()) + " of " +
                             std::to_string(problems_.size()) + " problems have no sample, such as " + problem.name +
                             "; pass --ignore-incomplete to score the others");
        }
    }

    std::string program_of(Fields& sample) const {
        const Json task = sample.any("task_id");
        const auto found = problems_.find(task_key(task));
        if (found == problems_.end())
            sample.refuse("task_id", "is " + std::string(task.text()) + ", which is no problem's");
        const std::optional<std::string> solution = sample.string("solution");
        return solution ? *solution : found->second.prompt + sample.required_string("completion");
    }

    const BatchOptions& batch_;
    const EvaluationOptions& options_;
    const Problems& problems_;
    Scores scores_;
    Faults faults_;
    size_t lost_count_ = 0;
    std::map<std::string, EvalPlusJudge> judges_;  // empty unless the problems are EvalPlus's
};

}  // namespace

std::string evaluate(BatchOptions batch, const EvaluationOptions& options) {
    std::error_code ignored;
    if (batch.input_path == "-" || std::filesystem::is_other(batch.input_path, ignored)) {
        throw UsageError("the samples must be in a file, because they are read twice");
    }
    if (batch.results_path.empty()) batch.results_path = batch.input_path + "_results.jsonl";
    const Problems problems = read_problems(options.problems_path, batch.longest_line);
    const auto harness_of = [](const auto& entry) { return entry.second.harness; };
    adopt_limits(harness_of(*std::ranges::max_element(problems, {}, harness_of)), options, batch.setup.common.limits);
    Evaluation evaluation(batch, options, problems);
    evaluation.prepare();
    supervise(batch, evaluation);
    return evaluation.describe();
}

}  // namespace fathom
