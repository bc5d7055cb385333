// Where results go, and how a run continues after an earlier one.
//
// Each result is one line that starts with a digest of its job. So however a run ends, the file holds the first so many
// results and perhaps the start of one more, and says whose they are. To replace a result, the file is written anew.
#pragma once

#include <chrono>
#include <deque>
#include <string>

#include "base/function_ref.h"
#include "machine/descriptor.h"
#include "records/json.h"
#include "records/line_queue.h"
#include "workers/supervisor/results_draft.h"

namespace fathom {

enum class ExistingResults : uint8_t { Refuse, Resume, Overwrite };

// The start of a line's result.
JsonObject begin_result(const Line& line, uint64_t context_digest);

class ResultsFile {
public:
    // An empty path, or "-", is standard output. Throws UsageError.
    ResultsFile(const std::string& path, const std::string& input_path, ExistingResults existing);

    // Takes from `jobs` those that have a whole result, and shows each result that stands to `keep`. Throws UsageError,
    // and changes nothing, if a result is another job's.
    void resume(LineReader& jobs, uint64_t context_digest, FunctionRef<void(Json)> keep);
    // The next of the jobs that resume() has taken and that must run, before all others: those with an internal error,
    // and one whose result was cut short. One thread may call it while another writes. Throws UsageError.
    std::optional<Line> take_unfinished_job();
    // The result of the next job. Throws OutputError.
    void write(std::string_view line);
    // Before an early end: keeps the results that have replaced others so far, if it can.
    void save();
    bool is_terminal() const { return isatty(file_.number()) != 0; }
    bool can_resume() const { return is_regular_; }

private:
    using Clock = std::chrono::steady_clock;

    struct Span {
        size_t begin;
        size_t end;
    };

    void replace_next(std::string_view line);
    void commit_draft();

    std::string path_;
    Descriptor file_;
    bool is_regular_ = false;

    std::string real_path_;
    LineQueue failed_jobs_;
    std::optional<Line> cut_job_;
    std::deque<Span> failed_results_;  // as resume() found them
    std::optional<ResultsDraft> draft_;
    // How far the rest has moved since then, in the file and in the draft. They wrap round if it has moved back.
    size_t file_shift_ = 0;
    size_t draft_shift_ = 0;
    Clock::time_point next_commit_;
};

}  // namespace fathom
