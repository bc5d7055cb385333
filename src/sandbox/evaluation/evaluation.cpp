// The samples are read twice: first to check them all, so that a mistake costs no run and gives no partial score.
#include "sandbox/evaluation/evaluation.h"

#include <xxhash.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "sandbox/evaluation/problems.h"
#include "sandbox/judging/batch_job.h"
#include "sandbox/records/errors.h"

namespace fathom {
namespace {

// A sample that is an earlier result has these already.
constexpr std::string_view kResultKeys[] = {"digest", "result", "passed", "status", "missing_module"};

struct Score {
    size_t samples = 0;
    size_t passed = 0;
};

// The chance that at least one of `draws` samples passes, drawn without replacement: https://arxiv.org/abs/2107.03374
double chance_of_passing(const Score& score, size_t draws) {
    const size_t failed = score.samples - score.passed;
    if (failed < draws) return 1;
    double all_fail = 1;
    for (size_t drawn = 0; drawn < draws; ++drawn) {
        all_fail *= static_cast<double>(failed - drawn) / static_cast<double>(score.samples - drawn);
    }
    return 1 - all_fail;
}

std::string describe_failure(const RunResult& result) {
    if (result.verdict == Verdict::TimeLimit) return "timed out";
    if (result.exception) return "failed: " + result.exception->message;
    return "failed: " + (result.detail.empty() ? "The program exited before its tests had finished." : result.detail);
}

class Evaluation final : public Workload {
public:
    Evaluation(const BatchOptions& batch, const EvaluationOptions& options)
        : batch_(batch), options_(options), problems_(read_problems(options.problems_path, batch.longest_line)) {}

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

    uint64_t context_digest() const override {
        uint64_t digest = digest_of(batch_);
        for (const auto& [key, problem] : problems_) {
            for (const std::string* text : {&key, &problem.prompt, &problem.checks}) {
                digest = XXH3_64bits_withSeed(text->data(), text->size(), digest);
            }
        }
        return digest;
    }

    void process(const Line& line, TrialRunner& worker, JsonObject& result) override {
        const Json record = Json::parse(line.text);
        Fields sample(record);
        Request request = default_request(batch_);
        request.job.source = program_of(sample);
        const CodeTestOutcome outcome =
            run_code_test(request, {problems_.at(task_key(sample.any("task_id"))).checks}, worker);
        const RunResult& ending = outcome.reply.result;
        const bool has_passed = outcome.has_passed;

        for (const Json::Member& member : record.members()) {
            if (std::count(std::begin(kResultKeys), std::end(kResultKeys), member.key) != 0) continue;
            result.add_json(member.key, member.value.text());
        }
        result.add_string("result", has_passed ? "passed" : describe_failure(ending));
        result.add_flag("passed", has_passed);
        result.add_string("status", status_name(ending.verdict));
        if (!ending.missing_module.empty()) result.add_string("missing_module", ending.missing_module);
    }

    void observe(const std::vector<Json::Member>& result) override {
        Json task;
        bool has_passed = false;
        for (const Json::Member& member : result) {
            if (member.key == "task_id") task = member.value;
            if (member.key == "passed") has_passed = member.value.is_true();
        }
        if (has_passed) ++scores_[task_key(task)].passed;
    }

    std::string describe_scores() const {
        size_t fewest = SIZE_MAX;
        for (const auto& [key, score] : scores_) fewest = std::min(fewest, score.samples);
        std::string text;
        for (const size_t draws : options_.draws) {
            if (draws > fewest) {
                announce("pass@" + std::to_string(draws) + " is left out: a task has only " + std::to_string(fewest) +
                         (fewest == 1 ? " sample" : " samples"));
                continue;
            }
            double sum = 0;
            for (const auto& [key, score] : scores_) sum += chance_of_passing(score, draws);
            char line[64];
            std::snprintf(line, sizeof(line), "pass@%zu: %.4f\n", draws, sum / static_cast<double>(scores_.size()));
            text += line;
        }
        return text;
    }

private:
    std::string program_of(Fields& sample) const {
        const Json task = sample.any("task_id");
        const auto found = problems_.find(task_key(task));
        if (found == problems_.end())
            sample.refuse("task_id", "is " + std::string(task.text()) + ", which is no problem's");
        const Problem& problem = found->second;
        const std::optional<std::string> solution = sample.string("solution");
        return solution ? *solution : problem.prompt + sample.required_string("completion");
    }

    const BatchOptions& batch_;
    const EvaluationOptions& options_;
    const Problems problems_;
    std::map<std::string, Score> scores_;
};

}  // namespace

std::string evaluate(BatchOptions batch, const EvaluationOptions& options) {
    std::error_code ignored;
    if (batch.input_path == "-" || std::filesystem::is_other(batch.input_path, ignored)) {
        throw UsageError("the samples must be in a file, because they are read twice");
    }
    if (batch.results_path.empty()) batch.results_path = batch.input_path + "_results.jsonl";
    Evaluation evaluation(batch, options);
    evaluation.check_samples();
    supervise(batch, evaluation);
    return evaluation.describe_scores();
}

}  // namespace fathom
