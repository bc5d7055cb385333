// See results_file.h.
#include "workers/supervisor/results_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <xxhash.h>

#include <algorithm>
#include <cinttypes>
#include <cstdio>

#include "machine/descriptors.h"
#include "machine/errors.h"
#include "machine/machine.h"
#include "sandbox/run_result.h"

namespace fathom {
namespace {

bool is_at(const struct stat& file, const std::string& path) {
    struct stat other {};
    const int failed = path == "-" ? fstat(STDIN_FILENO, &other) : stat(path.c_str(), &other);
    return failed == 0 && other.st_dev == file.st_dev && other.st_ino == file.st_ino;
}

// A job's status is that of its first test to fail, which may hide a later one's.
bool has_internal_error(Json result, bool is_of_test = false) {
    const std::string_view status = status_name(Verdict::InternalError);
    if (result.kind() != Json::Kind::Object || result.text().find(status) == std::string_view::npos) return false;
    const auto is_failed_test = [](Json test) { return has_internal_error(test, true); };
    return std::ranges::any_of(result.members(), [&](const Json::Member& member) {
        const Json value = member.value;
        if (member.key == "status") return value.kind() == Json::Kind::String && value.string() == status;
        return member.key == "tests" && !is_of_test && value.kind() == Json::Kind::Array &&
               std::ranges::any_of(value.items(), is_failed_test);
    });
}

bool belongs_to(const Line& result, const Line& job, uint64_t context_digest) {
    std::string start = begin_result(job, context_digest).finish();
    start.pop_back();
    return result.text.starts_with(start) || (!result.is_terminated && start.starts_with(result.text));
}

}  // namespace

JsonObject begin_result(const Line& line, uint64_t context_digest) {
    char digest[17];
    std::snprintf(digest, sizeof(digest), "%016" PRIx64,
                  XXH3_64bits_withSeed(line.text.data(), line.text.size(), context_digest));
    JsonObject result;
    result.add_string("digest", digest);
    return result;
}

ResultsFile::ResultsFile(const std::string& path, const std::string& input_path, ExistingResults existing)
    : path_(path) {
    if (path.ends_with(".gz")) throw UsageError("results are not compressed; name a .jsonl file, or pipe them to gzip");
    const bool is_standard = path.empty() || path == "-" || path == "/dev/stdout";
    const int access = existing == ExistingResults::Resume ? O_RDWR : O_WRONLY;
    file_ = Descriptor(is_standard ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                                   : open(path.c_str(), access | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
    struct stat facts {};
    if (!file_.is_open() || fstat(file_.number(), &facts) != 0) {
        throw UsageError(with_reason("can't write to '" + path + "'"));
    }
    is_regular_ = !is_standard && S_ISREG(facts.st_mode);
    if (!is_regular_) {
        if (existing == ExistingResults::Resume) throw UsageError("--resume needs a file of results: name it with -o");
        return;
    }
    if (is_at(facts, input_path)) throw UsageError("'" + path + "' is both the input and the results");
    // A run that replaces the file lets go of the old one's lock.
    if ((flock(file_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) ||
        (existing == ExistingResults::Resume && !is_at(facts, path))) {
        throw UsageError("another run is writing to '" + path + "'");
    }
    if (existing == ExistingResults::Refuse && facts.st_size != 0) {
        throw UsageError("'" + path + "' exists; pass --resume to continue it, or --overwrite to replace it");
    }
    if (existing == ExistingResults::Overwrite && ftruncate(file_.number(), 0) != 0) {
        throw UsageError(with_reason("can't overwrite '" + path + "'"));
    }
}

void ResultsFile::resume(LineReader& jobs, uint64_t context_digest, FunctionRef<void(Json)> keep) {
    real_path_ = real_path(path_);
    const std::string draft_path = draft_path_of(real_path_);
    unlink(draft_path.c_str());  // of a run that was killed
    LineReader results(path_, SIZE_MAX);
    size_t kept_size = 0;
    std::optional<Line> job;
    while (const std::optional<Line> result = results.next()) {
        const std::string place = "can't resume: line " + std::to_string(result->number) + " of '" + path_ + "' ";
        job = jobs.next();
        if (!job) throw UsageError(place + "is past the last job");
        if (results.is_compressed() || !belongs_to(*result, *job, context_digest)) {
            throw UsageError(place + "is the result of another job, or of other options");
        }
        if (!result->is_terminated) break;
        try {
            if (const Json parsed = Json::parse(result->text); has_internal_error(parsed)) {
                failed_jobs_.push(std::move(*job), draft_path);
                failed_results_.push_back({kept_size, result->end_offset});
            } else {
                keep(parsed);
            }
        } catch (const BadRecord& error) {
            throw UsageError(place + "is " + error.what());
        }
        kept_size = result->end_offset;
        job.reset();
    }
    if (ftruncate(file_.number(), static_cast<off_t>(kept_size)) != 0) {
        throw UsageError(with_reason("can't resume '" + path_ + "'"));
    }
    cut_job_ = std::move(job);
}

std::optional<Line> ResultsFile::take_unfinished_job() {
    std::optional<Line> job = failed_jobs_.pop();
    return job ? std::move(job) : std::exchange(cut_job_, std::nullopt);
}

void ResultsFile::write(std::string_view line) {
    if (!failed_results_.empty()) return replace_next(line);
    if (write_fully(file_.number(), line)) return;
    throw OutputError(with_reason("can't write the results") + (is_regular_ ? "; --resume continues from here" : ""));
}

void ResultsFile::replace_next(std::string_view line) {
    const Span old = failed_results_.front();
    failed_results_.pop_front();
    try {
        if (!draft_) draft_.emplace(real_path_, file_.number());
        draft_->replace(old.begin + file_shift_, old.end + file_shift_, line);
        draft_shift_ += line.size() - (old.end - old.begin);
        if (failed_results_.empty() || Clock::now() >= next_commit_) commit_draft();
    } catch (const OutputError&) {
        draft_.reset();
        throw;
    }
}

// Each copies the whole file, so together they get a tenth of the time at most.
void ResultsFile::commit_draft() {
    constexpr int kShareOfTime = 10;
    if (!draft_) return;
    const Clock::time_point start = Clock::now();
    file_ = draft_->commit();
    draft_.reset();
    file_shift_ = draft_shift_;
    next_commit_ = start + (Clock::now() - start) * kShareOfTime;
}

void ResultsFile::save() {
    try {
        commit_draft();
    } catch (const OutputError&) {
        draft_.reset();
    }
}

}  // namespace fathom
