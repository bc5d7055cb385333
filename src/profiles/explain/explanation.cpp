// The runs, and what each comes to.
#include "profiles/explain/explanation.h"

#include "profiles/story/story.h"
#include "sandbox/runner.h"

namespace fathom::explain {
namespace {

struct Attempt {
    RunResult result;
    std::shared_ptr<const profiles::Record> record;
    TrialOutput output;
};

Attempt attempt(const Job& job, const Trial& trial) {
    const auto runner = std::make_unique<Runner>(job, &trial);
    RunResult result = runner->run();
    return {std::move(result), runner->profiled_run().record(), std::move(runner->trial_output())};
}

std::string last_line_of(std::string_view text) {
    constexpr size_t kLongestLine = 1000;
    if (text.ends_with('\n')) text.remove_suffix(1);
    return std::string(text.substr(text.rfind('\n') + 1, kLongestLine));
}

profiles::Ending ending_of(const RunResult& result) {
    using profiles::Ending;
    if (result.verdict == Verdict::Ok || result.verdict == Verdict::Exit) return Ending::Finished;
    if (result.verdict == Verdict::TimeLimit || result.verdict == Verdict::StepLimit) return Ending::Unfinished;
    return result.exception && result.exception->type == "RecursionError" ? Ending::RecursionError : Ending::Other;
}

std::string outcome_of(const RunResult& result) {
    switch (result.verdict) {
        case Verdict::Ok: return "ok";
        case Verdict::Exit: return "exit " + std::to_string(result.exit_code);
        case Verdict::Exception: return result.exception ? result.exception->type : "exception";
        case Verdict::TimeLimit:
        case Verdict::StepLimit: return "still running";
        case Verdict::MemoryLimit: return "memory limit";
        case Verdict::OutputLimit: return "output limit";
        case Verdict::WouldCrash:
            return result.prediction && result.prediction->crash == "abort" ? "abort" : "stack overflow";
        default: return "internal error";
    }
}

// For an ending that no profile's record accounts for.
std::string plain_reason(const RunResult& result) {
    if (result.exception) return "line " + std::to_string(result.exception->line) + ": " + result.exception->message;
    if (result.verdict == Verdict::Ok || result.verdict == Verdict::Exit) return "runs to its end";
    return result.detail.substr(0, result.detail.find(" at line "));
}

Fate judge(const Attempt& run) {
    Fate fate{"fathom",
              "Fathom",
              run.result,
              run.record,
              outcome_of(run.result),
              plain_reason(run.result),
              {},
              last_line_of(run.output.standard_output)};
    if (run.record == nullptr) return fate;
    const profiles::Record& record = *run.record;
    const profiles::Ending ending = ending_of(run.result);
    fate.name = record.profile->name;
    fate.title = record.profile->title;
    fate.story = profiles::tell_story(record, ending);
    if (ending == profiles::Ending::Finished || !fate.story.empty()) fate.reason = profiles::summarize(record, ending);
    if (record.is_uncertain()) fate.outcome += " (uncertain)";
    if (record.profile->is_model) fate.outcome += " (model)";
    return fate;
}

}  // namespace

Explanation explain_job(Job job, const std::function<std::string()>& read_input) {
    Explanation explanation{job.filename, job.form == Job::Form::Module ? "" : job.source, {}, {}};
    job.seed = job.seed.value_or(0);
    job.profile.clear();
    Trial trial;
    trial.has_private_folder = false;

    if (job.form != Job::Form::Module) {
        Job compilation = job;
        compilation.only_disassembles = true;
        const Attempt run = attempt(compilation, trial);
        if (run.result.verdict == Verdict::Exception) explanation.compile_error = run.output.standard_error;
        if (!explanation.compile_error.empty()) return explanation;
    }

    // Waiting for input that the program never asks for could take for ever. So the first run that asks is done again.
    bool has_input = false;
    const auto profiles = profiles::all_profiles();
    while (explanation.fates.size() <= profiles.size()) {
        job.profile = explanation.fates.empty() ? "" : profiles[explanation.fates.size() - 1]->name;
        const Attempt run = attempt(job, trial);
        if (run.output.has_read_input && !has_input) {
            trial.input = read_input();
            has_input = true;
        } else {
            explanation.fates.push_back(judge(run));
        }
    }
    return explanation;
}

size_t most_runs() { return profiles::all_profiles().size() + 3; }

}  // namespace fathom::explain
