// Where results go, and how a run continues after an earlier one.
//
// Each result is one line that starts with a digest of its job. So however a run ends, the file holds the first so many
// results and perhaps the start of one more, and says whose they are.
#pragma once

#include <string>

#include "base/function_ref.h"
#include "sandbox/records/descriptor.h"
#include "sandbox/records/json.h"
#include "sandbox/records/line_reader.h"

namespace fathom {

enum class ExistingResults : uint8_t { Refuse, Resume, Overwrite };

// The start of a line's result.
JsonObject begin_result(const Line& line, uint64_t context_digest);

class ResultsFile {
public:
    // An empty path, or "-", is standard output. Throws UsageError.
    ResultsFile(const std::string& path, const std::string& input_path, ExistingResults existing);

    // Takes from `jobs` those that have a whole result, and shows each result to `keep`. Returns the next job, if it
    // had to read that too. Throws UsageError, and changes nothing, if a result is another job's.
    std::optional<Line> resume(LineReader& jobs, uint64_t context_digest, FunctionRef<void(Json)> keep);
    // Throws OutputError.
    void write(std::string_view lines);
    bool is_terminal() const { return isatty(file_.number()) != 0; }
    bool can_resume() const { return is_regular_; }

private:
    std::string path_;
    Descriptor file_;
    bool is_regular_ = false;
};

}  // namespace fathom
