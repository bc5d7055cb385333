// What a session's caller holds it to.
#pragma once

#include "judging/batch_job.h"

namespace fathom {

struct SessionBounds {
    explicit SessionBounds(const SessionJob& job)
        : time_limit(job.request.job.limits.nanoseconds),
          value_limit(job.settings.value_limit),
          call_limit(job.settings.call_limit),
          // Output comes both as news and whole. A byte of it may become the three of U+FFFD, and the value limit is
          // checked only after a text is written.
          longest_message((2 * job.request.job.limits.output + value_limit) * kLargestGrowth + kRoomForRest),
          longest_reply(
              saturating_add(std::max(job.request.job.limits.memory, job.settings.record_limit), longest_message)),
          is_cpython(job.request.job.engine == Engine::CPython) {}

    static constexpr size_t kLargestGrowth = 4;
    static constexpr size_t kRoomForRest = size_t{4} << 20;

    uint64_t time_limit;
    size_t value_limit;
    uint64_t call_limit;
    // No honest message is longer: of a run, and with a file or a dump.
    size_t longest_message;
    size_t longest_reply;
    bool is_cpython;  // and so it can neither fork, dump nor load
};

}  // namespace fathom
