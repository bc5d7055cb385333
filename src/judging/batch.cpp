// From a line to its job, and from the outcomes of its tests to its result.
#include "judging/batch.h"

#include <algorithm>
#include <mutex>

#include "judging/judge.h"
#include "machine/errors.h"
#include "records/file_contents.h"
#include "workers/supervisor/tally.h"

namespace fathom {
namespace {

std::string describe_files(const std::vector<std::string>& wanted, const std::vector<NamedFile>& fetched) {
    JsonObject files;
    auto next = fetched.begin();
    for (const std::string& name : wanted) {
        const bool is_there = next != fetched.end() && next->name == name;
        files.add_json(name, is_there ? describe_contents(next++->contents) : "null");
    }
    return files.finish();
}

void add_outcome(JsonObject& result, const BatchJob& job, const TestOutcome& outcome) {
    if (outcome.is_skipped) {
        result.add_string("status", "skipped");
    } else {
        result.add_members_of(to_json(outcome.reply.result));
    }
    if (outcome.has_passed) result.add_flag("passed", *outcome.has_passed);
    const TrialOutput& output = outcome.reply.output;
    result.add_string("stdout", output.standard_output);
    result.add_string("stderr", output.standard_error);
    if (!outcome.value.empty()) result.add_json("value", outcome.value);
    if (!outcome.cases.empty()) result.add_json("cases", outcome.cases);
    const std::vector<std::string>& wanted = job.request.trial.wanted_files;
    if (!wanted.empty()) result.add_json("files", describe_files(wanted, output.files));
    if (outcome.is_truncated) result.add_flag("truncated", true);
}

// It ends as the first test that did not run to a clean end, and has spent what all of them have.
RunResult combine(const std::vector<TestOutcome>& outcomes) {
    const auto first_where = [&](auto is_wanted) { return std::find_if(outcomes.begin(), outcomes.end(), is_wanted); };
    auto chosen = first_where([](const TestOutcome& each) { return each.reply.result.verdict != Verdict::Ok; });
    if (chosen == outcomes.end())
        chosen = first_where([](const TestOutcome& each) { return each.has_passed == false; });
    RunResult whole = chosen != outcomes.end() ? chosen->reply.result : RunResult();
    whole.steps = 0;
    whole.cpu_seconds = 0;
    for (const TestOutcome& outcome : outcomes) {
        const RunResult& part = outcome.reply.result;
        whole.steps += part.steps;
        whole.cpu_seconds += part.cpu_seconds;
        whole.peak_memory = std::max(whole.peak_memory, part.peak_memory);
        whole.max_depth = std::max(whole.max_depth, part.max_depth);
        if (whole.missing_module.empty()) whole.missing_module = part.missing_module;
        if (whole.unsupported.empty()) whole.unsupported = part.unsupported;
        if (whole.suspect.empty()) whole.suspect = part.suspect;
        whole.is_from_cpython = whole.is_from_cpython || part.is_from_cpython;
    }
    return whole;
}

void add_tests(JsonObject& result, const BatchJob& job, const std::vector<TestOutcome>& outcomes) {
    std::string tests = "[";
    std::string cases;
    size_t passed = 0;
    for (const TestOutcome& outcome : outcomes) {
        JsonObject test;
        add_outcome(test, job, outcome);
        tests.append(tests.size() > 1 ? "," : "").append(test.finish());
        if (outcome.cases.size() > 2) cases.append(",").append(outcome.cases, 1, outcome.cases.size() - 2);
        passed += outcome.has_passed == true ? 1 : 0;
    }
    result.add_members_of(to_json(combine(outcomes)));
    result.add_flag("passed", passed == outcomes.size());
    result.add_json("tests_passed", std::to_string(passed));
    result.add_json("tests_total", std::to_string(outcomes.size()));
    if (!cases.empty()) result.add_json("cases", "[" + cases.substr(1) + "]");
    result.add_json("tests", tests + "]");
}

bool begins_list_of_jobs(std::string_view text) {
    const size_t first = text.find_first_not_of(" \t");
    if (first == std::string_view::npos || text[first] != '[') return false;
    const size_t second = text.find_first_not_of(" \t", first + 1);
    return second == std::string_view::npos || text[second] == '{';
}

class Batch final : public Workload {
public:
    explicit Batch(const BatchOptions& options) : options_(options) {}

    uint64_t context_digest() const override { return digest_of(options_); }

    void process(const Line& line, TrialRunner& worker, JsonObject& result) override {
        if (line.is_first && begins_list_of_jobs(line.text)) {
            throw UsageError(
                "the jobs are one JSON array, but each must be on a line of its own; `jq -c '.[]'` does that");
        }
        note_ignored(process_job(line, options_, worker, result));
    }

    const NameCounts& ignored_keys() const { return ignored_keys_; }

private:
    void note_ignored(const std::vector<std::string>& keys) {
        const std::lock_guard lock(mutex_);
        for (const std::string& key : keys) ignored_keys_.add(key);
    }

    const BatchOptions& options_;
    std::mutex mutex_;
    NameCounts ignored_keys_;
};

}  // namespace

std::vector<std::string> process_job(const Line& line, const BatchOptions& options, TrialRunner& worker,
                                     JsonObject& result) {
    std::vector<std::string> ignored_keys;
    bool is_judged = false;
    try {
        if (line.is_too_long) {
            throw BadRecord("longer than " + std::to_string(options.longest_line) + " bytes (--line-limit)");
        }
        Fields fields(Json::parse(line.text));
        for (const char* key : {"id", "meta"}) {
            if (fields.has(key)) result.add_json(key, fields.any(key).text());
        }
        for (const char* key : {"tests", "expected_stdout", "checker"}) is_judged |= !fields.any(key).is_null();
        BatchJob job = read_job(fields, options);
        ignored_keys = fields.unread_keys();
        const std::vector<TestOutcome> outcomes = judge(job, worker);
        job.lists_tests ? add_tests(result, job, outcomes) : add_outcome(result, job, outcomes[0]);
    } catch (const BadRecord& error) {
        result.add_string("status", "invalid_job");
        result.add_json("line", std::to_string(line.number));
        result.add_string("detail", "Line " + std::to_string(line.number) + ": " + error.what() + ".");
        if (is_judged) result.add_flag("passed", false);
        result.add_string("stdout", "");
        result.add_string("stderr", "");
    }
    return ignored_keys;
}

void run_batch(const BatchOptions& options) {
    Batch batch(options);
    supervise(options, batch);
    if (!batch.ignored_keys().empty()) announce("ignored keys: " + batch.ignored_keys().describe());
}

}  // namespace fathom
