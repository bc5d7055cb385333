// See capacity.h.
#include "workers/supervisor/capacity.h"

#include <malloc.h>
#include <sched.h>

#include <algorithm>
#include <thread>

#include "machine/control_groups.h"
#include "machine/resource_limits.h"

namespace fathom {
namespace {

// The supervisor's thread, the worker, its broker, and the children of the last, this and the next test.
constexpr size_t kTasksPerWorker = 6;
constexpr size_t kDescriptorsPerWorker = 6;
// It has two fork servers besides, and watches a child through pipes and /proc.
constexpr size_t kDescriptorsWithCPython = 20;
// For the supervisor itself, and for whoever started it.
constexpr size_t kSpare = 32;

size_t count_cores() {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : std::thread::hardware_concurrency();
}

size_t count_shares(size_t limit, size_t share) { return (limit - std::min(limit, kSpare)) / share; }

}  // namespace

size_t count_workers(const BatchOptions& options) {
    if (options.worker_count != 0) return options.worker_count;
    const ControlGroups groups;
    const size_t limit = options.setup.common.limits.memory;
    const size_t job_memory = limit != kUnlimited ? limit : kBatchLimits.memory;
    const size_t descriptors = options.python.empty() ? kDescriptorsPerWorker : kDescriptorsWithCPython;
    const size_t most = std::min({count_cores(), groups.cores(), groups.memory() / std::max<size_t>(job_memory, 1),
                                  count_shares(groups.tasks(), kTasksPerWorker),
                                  count_shares(current_limit(RLIMIT_NOFILE), descriptors)});
    return std::max<size_t>(most, 1);
}

void make_room_for_workers() {
    set_soft_limit(RLIMIT_NOFILE, RLIM_INFINITY);
    // Otherwise each thread's malloc() reserves 64 MiB of addresses for itself.
    constexpr int kFewArenas = 4;
    if (current_limit(RLIMIT_AS) != RLIM_INFINITY) mallopt(M_ARENA_MAX, kFewArenas);
}

}  // namespace fathom
