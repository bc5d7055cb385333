// Runs a workload on all cores: lines in, results out, in order, in bounded memory.
#pragma once

#include <memory>
#include <string>

#include "workers/supervisor/results_file.h"
#include "workers/supervisor/workload.h"

namespace fathom {

class CPython;

// Of each test, unless the caller says otherwise.
inline constexpr Limits kBatchLimits{.nanoseconds = 10'000'000'000, .output = size_t{16} << 20};

struct BatchOptions {
    std::string input_path = "-";
    std::string results_path;
    ExistingResults existing = ExistingResults::Refuse;
    size_t worker_count = 0;  // zero: see count_workers()
    size_t longest_line = size_t{256} << 20;
    // Its job also has the limits, the seed and the profile of a job that names none.
    WorkerSetup setup;
    std::string prelude;
    std::string python;                      // as --python gives it; empty if there is none
    std::shared_ptr<const CPython> cpython;  // what find_cpython() has made of it
};

// Of the options that can change a result.
uint64_t digest_of(const BatchOptions& options);

// Returns when every line has its result, after a summary on standard error. Throws UsageError if it cannot begin.
// After a signal or a failure it ends the process, with the workers, since another thread may be waiting for input.
void supervise(const BatchOptions& options, Workload& workload);

// One line on standard error.
void announce(const std::string& message);

}  // namespace fathom
