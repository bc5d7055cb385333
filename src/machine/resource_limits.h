// The kernel's limits on one process, which `ulimit` shows.
#pragma once

#include <sys/resource.h>
#include <sys/types.h>

namespace fathom {

using Resource = decltype(RLIMIT_CORE);

inline rlim_t current_limit(Resource resource) {
    rlimit limit{};
    return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

// For good. A limit that is lower already, hard or soft, stays. The process zero is this one.
inline void lower_limit(Resource resource, rlim_t most, pid_t process = 0) {
    rlimit limit{};
    if (prlimit(process, resource, nullptr, &limit) != 0 || limit.rlim_max <= most) return;
    limit = {limit.rlim_cur < most ? limit.rlim_cur : most, most};
    prlimit(process, resource, &limit, nullptr);
}

// As near to `wanted` as the hard limit allows.
inline void set_soft_limit(Resource resource, rlim_t wanted) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0) return;
    limit.rlim_cur = wanted < limit.rlim_max ? wanted : limit.rlim_max;
    setrlimit(resource, &limit);
}

}  // namespace fathom
