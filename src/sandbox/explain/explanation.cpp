// The runs, and what each comes to.
#include "sandbox/explain/explanation.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <optional>

#include "profiles/story/story.h"
#include "sandbox/runner.h"

namespace fathom::explain {
namespace {

// Puts a file in memory in the place of a standard stream, for as long as it lives.
class BorrowedStream {
public:
    explicit BorrowedStream(int descriptor, std::string_view contents = {})
        : descriptor_(descriptor),
          saved_(fcntl(descriptor, F_DUPFD_CLOEXEC, 0)),
          file_(memfd_create("stream", MFD_CLOEXEC)) {
        is_ready_ = saved_ >= 0 && file_ >= 0 && fill(contents) && dup2(file_, descriptor) >= 0;
    }
    BorrowedStream(const BorrowedStream&) = delete;
    BorrowedStream& operator=(const BorrowedStream&) = delete;
    ~BorrowedStream() {
        dup2(saved_, descriptor_);
        close(saved_);
        close(file_);
    }

    bool is_ready() const { return is_ready_; }
    off_t position() const { return lseek(file_, 0, SEEK_CUR); }
    // The end of what has been written.
    std::string tail() const {
        constexpr off_t kLongestTail = 4096;
        std::string text(kLongestTail, '\0');
        text.resize(std::max<ssize_t>(
            pread(file_, text.data(), text.size(), std::max<off_t>(position() - kLongestTail, 0)), 0));
        return text;
    }

private:
    bool fill(std::string_view contents) const {
        for (size_t done = 0; done < contents.size();) {
            const ssize_t written =
                pwrite(file_, contents.data() + done, contents.size() - done, static_cast<off_t>(done));
            if (written <= 0) return false;
            done += written;
        }
        return true;
    }

    int descriptor_;
    int saved_;
    int file_;
    bool is_ready_;
};

struct Trial {
    RunResult result;
    std::shared_ptr<const profiles::Record> record;
    std::string output;
    std::string errors;
    bool has_read_input = false;
};

std::optional<Trial> try_job(const Job& job, std::string_view input) {
    const BorrowedStream source(STDIN_FILENO, input);
    const BorrowedStream output(STDOUT_FILENO);
    const BorrowedStream errors(STDERR_FILENO);
    if (!source.is_ready() || !output.is_ready() || !errors.is_ready()) return std::nullopt;
    const auto runner = std::make_unique<Runner>(job);
    RunResult result = runner->run();
    return Trial{std::move(result), runner->profiled_run().record(), output.tail(), errors.tail(),
                 source.position() != 0};
}

std::string last_line_of(std::string text) {
    if (text.ends_with('\n')) text.pop_back();
    return text.substr(text.rfind('\n') + 1);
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

Fate judge(const Trial& trial) {
    Fate fate{"fathom",
              "Fathom",
              trial.result,
              trial.record,
              outcome_of(trial.result),
              plain_reason(trial.result),
              {},
              last_line_of(trial.output)};
    if (trial.record == nullptr) return fate;
    const profiles::Record& record = *trial.record;
    const profiles::Ending ending = ending_of(trial.result);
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
    Explanation explanation{job.filename, job.form == Job::Form::Module ? "" : job.source, {}, {}, {}};
    const auto refused = [&] {
        explanation.fates.clear();
        explanation.system_error = std::string("can't capture the program's streams: ") + std::strerror(errno);
        return explanation;
    };
    job.seed = job.seed.value_or(0);
    job.profile.clear();

    if (job.form != Job::Form::Module) {
        Job compilation = job;
        compilation.only_disassembles = true;
        const std::optional<Trial> trial = try_job(compilation, {});
        if (!trial) return refused();
        if (trial->result.verdict == Verdict::Exception) {
            explanation.compile_error = trial->errors;
            return explanation;
        }
    }

    // Waiting for input that the program never asks for could take for ever. So it gets one line until it takes that.
    std::optional<std::string> input;
    const auto profiles = profiles::all_profiles();
    while (explanation.fates.size() <= profiles.size()) {
        job.profile = explanation.fates.empty() ? "" : profiles[explanation.fates.size() - 1]->name;
        const std::optional<Trial> trial = try_job(job, input ? std::string_view(*input) : "\n");
        if (!trial) return refused();
        if (trial->has_read_input && !input) {
            input = read_input();
        } else {
            explanation.fates.push_back(judge(*trial));
        }
    }
    return explanation;
}

}  // namespace fathom::explain
