// See batch_options.h.
#include "cli/batch_options.h"

#include <CLI/App.hpp>
#include <filesystem>

#include "cli/options.h"
#include "machine/machine.h"
#include "records/quantities.h"
#include "workers/compiled_packages.h"
#include "workers/cpython/router.h"

namespace fathom {
namespace {

using Text = const std::string&;

size_t parse_positive(Text text, size_t most, const char* expected) {
    const uint64_t count =
        text.find_first_not_of("0123456789") == std::string::npos && !text.empty() ? parse_count(text) : 0;
    if (count == 0 || count > most) throw BadValue{expected};
    return count;
}

void choose_existing(BatchOptions& batch, ExistingResults choice) {
    if (batch.existing != ExistingResults::Refuse) throw UsageError("--resume and --overwrite exclude each other");
    batch.existing = choice;
}

void add_evaluation_options(CLI::App& app, EvaluationOptions& evaluation) {
    add_option(app, "--problems", "FILE", "HumanEval, MBPP, EvalPlus or BigCodeBench problems",
               [&](Text text) { evaluation.problems_path = text; });
    add_option(app, "-k", "K,...", "each k of pass@k (default: 1,10,100)", [&](Text text) {
        evaluation.draws.clear();
        for (Text part : CLI::detail::split(text, ',')) {
            evaluation.draws.push_back(parse_positive(CLI::detail::trim_copy(part), SIZE_MAX, "numbers such as 1,10"));
        }
    });
    app.add_flag_callback(
        "--ignore-incomplete", [&] { evaluation.allows_missing_tasks = true; },
        "score only the problems that have samples");
    app.final_callback([&] {
        evaluation.has_time_limit = app.count("--time-limit") != 0;
        evaluation.has_memory_limit = app.count("--memory-limit") != 0;
    });
}

}  // namespace

void add_batch_options(CLI::App& app, Command& command) {
    const bool is_evaluation = command.action == Command::Action::Evaluate;
    command.job.limits = kBatchLimits;
    BatchOptions& batch = command.batch;
    if (is_evaluation) add_evaluation_options(app, command.evaluation);
    add_option(app, "-o,--results", "FILE", "where the results go", [&](Text text) { batch.results_path = text; });
    add_option(app, "-j,--workers", "N", "how many run at once (default: one for each core that is allowed)",
               [&](Text text) {
                   constexpr size_t kMostWorkers = 4096;
                   batch.worker_count = parse_positive(text, kMostWorkers, "a number from 1 to 4096");
               });
    app.add_flag_callback(
        "--resume", [&] { choose_existing(batch, ExistingResults::Resume); }, "continue a file of results");
    app.add_flag_callback(
        "--overwrite", [&] { choose_existing(batch, ExistingResults::Overwrite); }, "replace a file of results");
    add_option(app, "--prelude", "FILE", "code that runs before each program", [&](Text text) {
        std::optional<std::string> code = read_path(text);
        if (!code) throw BadValue{"a file that can be read"};
        batch.prelude = std::move(*code);
    });
    add_option(app, "--preload", "MODULE", "import it once for each worker, not for each job; repeatable",
               [&](Text text) { batch.setup.preloads.push_back(text); });
    add_option(app, "--line-limit", "SIZE", "the longest line of input (default: 256M)",
               [&](Text text) { batch.longest_line = parse_limit(text, parse_size); });
}

void complete_batch_command(const std::vector<std::string>& files, Command& command) {
    for (Text file : files) {
        if (file.starts_with('-') && file != "-") throw UsageError("unknown option '" + file + "'; see --help");
    }
    if (files.size() > 1) throw UsageError("name one file, not both '" + files[0] + "' and '" + files[1] + "'");
    if (command.action == Command::Action::Evaluate && (files.empty() || command.evaluation.problems_path.empty())) {
        throw UsageError("eval needs --problems FILE, and a file of samples");
    }
    if (files.empty() && isatty(STDIN_FILENO) != 0) throw UsageError("name a file of jobs, or - to type them");
    if (!files.empty()) command.batch.input_path = files[0];
    // A job's working folder is not the caller's.
    for (Grant& grant : command.job.grants) grant.folder = std::filesystem::absolute(grant.folder);
    WorkerSetup& setup = command.batch.setup;
    setup.common = command.job;
    setup.is_jailed = command.is_jailed;
    find_cpython(command.batch);
    setup.compiled_packages = compile_packages(command.job.import_paths);
}

const char* batch_usage(Command::Action action) {
    if (action == Command::Action::Evaluate) {
        return R"(Scores samples as human-eval, EvalPlus or BigCodeBench does, and writes
SAMPLES_results.jsonl. If the tests cannot run, it prints no score and exits with 2.

Usage: fathom eval --problems PROBLEMS.jsonl[.gz] SAMPLES.jsonl[.gz] [options]

Unless told otherwise, a sample has 16M of output, and:
  HumanEval, MBPP       3 seconds, 1G of memory
  HumanEval+, MBPP+     for each call 1 second or 4 times the reference's time, 4G
  their OriginFmt files 60 seconds, 4G; they need --python, for NumPy
  BigCodeBench          240 seconds, 4G; most tasks need --python
)";
    }
    return R"usage(Runs one job for each line of JSON, and prints one result for each, in order.

Usage: fathom batch [JOBS.jsonl[.gz] | -] [options]

  {"id": 1, "code": "print(input() * 2)", "stdin": "ab", "expected_stdout": "abab"}

Unless told otherwise, a test has 10 seconds, 1G of memory and 16M of output.
)usage";
}

}  // namespace fathom
