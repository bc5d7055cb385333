// A session's clocks and entropy, as they are recorded and replayed.
#pragma once

#include <array>

#include "sandbox/sandbox_host.h"
#include "sessions/replay/recorder.h"

namespace fathom {

class RecordedReadings final : public HostTape {
public:
    RecordedReadings(Vm& vm, SandboxHost& host, Recorder& recorder) : vm_(vm), host_(host), recorder_(recorder) {
        host.attach(*this);
    }

    // Records, or takes from a replay, what later readings fall back on. False if the record lacks it.
    bool begin();
    int64_t glance_at(Clock clock) const;
    // After a replay: the monotonic clock goes on from what it said when the real one said that.
    void go_on_from(int64_t real_time, int64_t monotonic_time);
    void refresh_file_clock() { file_time_progress_.reset(); }

    int64_t read_clock(Clock clock) override;
    int64_t read_file_clock() override;
    void fill_with_entropy(std::span<uint8_t> bytes) override;

private:
    int64_t read(char name, Clock clock);

    Vm& vm_;
    SandboxHost& host_;
    Recorder& recorder_;
    int64_t monotonic_offset_ = 0;
    std::optional<uint64_t> file_time_progress_;
    int64_t file_time_ = 0;
    std::array<uint8_t, 32> entropy_of_imports_ = {};
};

}  // namespace fathom
