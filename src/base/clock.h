#pragma once

#include <cstdint>
#include <ctime>

namespace fathom {

// In nanoseconds. Safe in a signal handler.
inline uint64_t read_clock(clockid_t clock) {
    constexpr uint64_t kNanosecondsPerSecond = 1'000'000'000;
    timespec now{};
    clock_gettime(clock, &now);
    return static_cast<uint64_t>(now.tv_sec) * kNanosecondsPerSecond + static_cast<uint64_t>(now.tv_nsec);
}

}  // namespace fathom
