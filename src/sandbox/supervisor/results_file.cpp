// See results_file.h.
#include "sandbox/supervisor/results_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <xxhash.h>

#include <cinttypes>
#include <cstdio>

#include "sandbox/records/errors.h"
#include "sandbox/worker/protocol.h"

namespace fathom {
namespace {

bool is_input(const struct stat& results, const std::string& input_path) {
    struct stat input {};
    const int failed = input_path == "-" ? fstat(STDIN_FILENO, &input) : stat(input_path.c_str(), &input);
    return failed == 0 && input.st_dev == results.st_dev && input.st_ino == results.st_ino;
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
    file_ = Descriptor(is_standard ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                                   : open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
    struct stat facts {};
    if (!file_.is_open() || fstat(file_.number(), &facts) != 0) {
        throw UsageError(with_reason("can't write to '" + path + "'"));
    }
    is_regular_ = !is_standard && S_ISREG(facts.st_mode);
    if (!is_regular_) {
        if (existing == ExistingResults::Resume) throw UsageError("--resume needs a file of results: name it with -o");
        return;
    }
    if (is_input(facts, input_path)) throw UsageError("'" + path + "' is both the input and the results");
    if (flock(file_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        throw UsageError("another run is writing to '" + path + "'");
    }
    if (existing == ExistingResults::Refuse && facts.st_size != 0) {
        throw UsageError("'" + path + "' exists; pass --resume to continue it, or --overwrite to replace it");
    }
    if (existing == ExistingResults::Overwrite && ftruncate(file_.number(), 0) != 0) {
        throw UsageError(with_reason("can't overwrite '" + path + "'"));
    }
}

std::optional<Line> ResultsFile::resume(LineReader& jobs, uint64_t context_digest, FunctionRef<void(Json)> keep) {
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
            keep(Json::parse(result->text));
        } catch (const BadRecord& error) {
            throw UsageError(place + "is " + error.what());
        }
        kept_size = result->end_offset;
        job.reset();
    }
    if (ftruncate(file_.number(), static_cast<off_t>(kept_size)) != 0) {
        throw UsageError(with_reason("can't resume '" + path_ + "'"));
    }
    return job;
}

void ResultsFile::write(std::string_view lines) {
    if (write_fully(file_.number(), lines)) return;
    throw OutputError(with_reason("can't write the results") + (is_regular_ ? "; --resume continues from here" : ""));
}

}  // namespace fathom
