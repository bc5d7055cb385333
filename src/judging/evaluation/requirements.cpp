// See requirements.h.
#include "judging/evaluation/requirements.h"

#include <algorithm>

#include "judging/batch_job.h"
#include "judging/calls.h"
#include "judging/evaluation/outline.h"
#include "judging/trials.h"
#include "machine/errors.h"
#include "workers/cpython/router.h"
#include "workers/supervisor/tally.h"

namespace fathom {
namespace {

constexpr uint64_t kTrustedNanoseconds = 60'000'000'000;
constexpr uint64_t kTrustedOutput = uint64_t{1} << 30;

// A search that the program itself makes in vain hands it to CPython, if there is one.
constexpr const char* kFinder = R"(import importlib.util, sys
def missing(names):
    return [name for name in names if name not in sys.modules and importlib.util.find_spec(name) is None]
)";

std::string describe_refusal(const std::string& task, const std::string& reason) {
    std::string message = "no score: " + task + " can't be judged: " + reason;
    // A program may have chosen part of it, and must not send commands to the terminal.
    std::ranges::replace_if(
        message, [](unsigned char byte) { return byte < ' ' || byte > '~'; }, '?');
    return message;
}

std::set<std::string> packages_of(const Problem& problem) {
    std::set<std::string> packages;
    for (const std::string* source : {&problem.prompt, &problem.checks, &problem.reference}) {
        packages.merge(outline_of(*source).packages);
    }
    return packages;
}

std::vector<std::string> find_missing(const std::vector<std::string>& names, const BatchOptions& batch) {
    Request request = trusted_request(batch, kFinder);
    const Call call{"missing", {"[" + quote_all(names) + "]"}};
    Router runner(batch);
    std::vector<std::string> missing;
    run_calls(request, {&call, 1}, runner, true, [&](CallOutcome& outcome) {
        if (outcome.value.empty()) {
            throw UsageError("can't look for the modules that the problems import: " +
                             describe_ending(outcome.reply.result));
        }
        for (const Json name : Json::parse(outcome.value).items()) missing.push_back(name.string());
        return true;
    });
    return missing;
}

void check_imports(const std::vector<const Problem*>& problems, const BatchOptions& batch) {
    std::map<std::string, std::vector<const Problem*>> importers;
    std::vector<std::string> names;
    for (const Problem* problem : problems) {
        for (const std::string& name : packages_of(*problem)) {
            if (!importers.contains(name)) names.push_back(name);
            importers[name].push_back(problem);
        }
    }
    if (names.empty()) return;
    std::vector<std::string> missing = find_missing(names, batch);
    if (missing.empty()) return;

    // Only the first names are listed, so those should be the commonest.
    std::ranges::stable_sort(missing, std::greater(), [&](const std::string& name) { return importers[name].size(); });
    NameCounts counts;
    std::set<const Problem*> affected;
    for (const std::string& name : missing) {
        for (const Problem* problem : importers[name]) {
            counts.add(name);
            affected.insert(problem);
        }
    }
    const bool has_python = !batch.python.empty();
    throw UsageError("no score: " + std::to_string(affected.size()) + " of " + std::to_string(problems.size()) +
                     " problems, such as " + importers[missing.front()].front()->name + ", import modules that " +
                     (has_python ? "neither Fathom nor the CPython of --python has: " : "Fathom lacks: ") +
                     counts.describe() + "; " +
                     (has_python ? "install them there" : "pass --python with a CPython that has them"));
}

}  // namespace

Request trusted_request(const BatchOptions& batch, std::string source) {
    Request request = default_request(batch);
    request.job.source = std::move(source);
    request.job.profile.clear();
    request.trial.prelude.clear();
    const size_t memory = std::max(request.job.limits.memory, Limits().memory);
    request.job.limits = {.nanoseconds = kTrustedNanoseconds, .memory = memory, .output = kTrustedOutput};
    return request;
}

void check_requirements(const std::vector<const Problem*>& problems, const BatchOptions& batch) {
    for (const Problem* problem : problems) {
        if (!problem->flaw.empty()) throw UsageError(describe_refusal(problem->name, problem->flaw));
    }
    check_imports(problems, batch);
}

ProblemFault::ProblemFault(std::string reason, const RunResult& ending) : sentence(std::move(reason)) {
    if (sentence.ends_with('.')) sentence.pop_back();
    if (ending.missing_module.empty()) return;
    sentence += "; pass --python with a CPython that has " + ending.missing_module;
}

void Faults::add(const std::string& task, std::string sentence) {
    if (tasks_.empty()) first_sentence_ = std::move(sentence);
    if (std::ranges::count(tasks_, task) == 0) tasks_.push_back(task);
}

void Faults::refuse_score() const {
    constexpr size_t kMostNamed = 40;
    if (tasks_.empty()) return;
    std::string message = describe_refusal(tasks_.front(), first_sentence_);
    for (size_t index = 1; index < std::min(tasks_.size(), kMostNamed); ++index) {
        message.append(index == 1 ? "\nNor can " : ", ").append(tasks_[index]);
    }
    if (tasks_.size() > kMostNamed) message += " and " + std::to_string(tasks_.size() - kMostNamed) + " more";
    throw UsageError(message + "\nTheir results have a 'fault'. To score the others, drop those samples and pass " +
                     "--ignore-incomplete.");
}

}  // namespace fathom
