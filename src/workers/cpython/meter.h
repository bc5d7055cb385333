// What a CPython's trial or session spends, seen from outside its process.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <ctime>

#include "workers/cpython/scratch_folder.h"

namespace fathom {

class Meter {
public:
    static constexpr std::chrono::milliseconds kInterval{5};

    // It counts from now. With `excuses_streams`, to wait for a standard stream is not to be asleep.
    Meter(pid_t process, const ScratchFolder& folder, bool excuses_streams);

    // Has the kernel end or starve the process, well after these limits should have ended its run.
    void back_up(uint64_t nanoseconds, size_t memory, bool limits_files) const;
    // Call it at each interval: if no thread can run, the time since the last call counts as time asleep.
    void sample();
    // Also when the process is known to wait for the supervisor.
    void sample_memory();
    // For a process that has been held: that time is not time asleep.
    void go_on() { last_sample_ = Clock::now(); }
    void forget_peak_memory() { peak_memory_ = 0; }

    uint64_t cpu_nanoseconds();
    uint64_t nanoseconds_asleep() const { return nanoseconds_asleep_; }
    size_t memory() const { return memory_; }
    size_t peak_memory() const { return peak_memory_; }

private:
    using Clock = std::chrono::steady_clock;

    void note_memory(const std::string& status);
    bool is_asleep(const std::string& status) const;
    bool is_thread_excused(const std::string& folder) const;

    const pid_t process_;
    const std::string facts_folder_;
    const ScratchFolder& folder_;
    const bool excuses_streams_;
    clockid_t cpu_clock_ = 0;
    Clock::time_point last_sample_ = Clock::now();
    Clock::time_point next_measuring_ = last_sample_;
    size_t mapped_at_start_ = 0;
    size_t memory_at_start_ = 0;
    size_t files_at_start_ = 0;
    size_t files_ = 0;
    size_t memory_ = 0;
    size_t peak_memory_ = 0;
    uint64_t cpu_nanoseconds_ = 0;
    uint64_t nanoseconds_asleep_ = 0;
};

}  // namespace fathom
