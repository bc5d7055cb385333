// Any program ends with a verdict, in time. It runs as the command runs it, with no folder granted.
#include "sandbox/runner.h"
#include "targets.h"

namespace fathom::fuzz {

void fuzz_program(std::string_view input) {
    Job job;
    job.source = input;
    job.arguments = {"-c"};
    job.limits = {.nanoseconds = 500'000'000, .steps = 100'000, .memory = size_t{32} << 20, .output = 1 << 16};
    job.seed = 1;
    const RunResult result = Runner(job).run();
    if (result.verdict == Verdict::InternalError) report(result.detail);
    check_time(job.limits, static_cast<uint64_t>(result.cpu_seconds * 1e9));
}

}  // namespace fathom::fuzz
