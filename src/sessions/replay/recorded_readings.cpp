#include "sessions/replay/recorded_readings.h"

#include <algorithm>

namespace fathom {
namespace {

// By Clock, as a dump names them.
constexpr char kClockNames[] = "rmp";
constexpr char kFileClockName = 'f';

std::string_view as_text(std::span<uint8_t> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace

bool RecordedReadings::begin() {
    for (const Clock clock : {Clock::Real, Clock::Monotonic}) read_clock(clock);
    refresh_file_clock();
    if (!recorder_.is_replaying) {
        host_.fill_with_live_entropy(entropy_of_imports_);
        recorder_.record(Subject::Entropy, as_text(entropy_of_imports_));
        return true;
    }
    const std::string_view recorded = recorder_.take(Subject::Entropy).value_or("");
    return recorded.copy(reinterpret_cast<char*>(entropy_of_imports_.data()), entropy_of_imports_.size()) != 0;
}

int64_t RecordedReadings::glance_at(Clock clock) const {
    return host_.read_live_clock(clock) + (clock == Clock::Monotonic ? monotonic_offset_ : 0);
}

void RecordedReadings::go_on_from(int64_t real_time, int64_t monotonic_time) {
    const int64_t elapsed = std::max<int64_t>(host_.read_live_clock(Clock::Real) - real_time, 0);
    monotonic_offset_ = monotonic_time + elapsed - host_.read_live_clock(Clock::Monotonic);
}

// Another build may read a clock more often, and then finds that it has stood still.
int64_t RecordedReadings::read(char name, Clock clock) {
    const char key[] = {static_cast<char>(Subject::Clock), name};
    if (recorder_.is_replaying) {
        std::string_view body = recorder_.journal.recall(recorder_.progress(), {key, sizeof key}).value_or("");
        return static_cast<int64_t>(take_number(body).value_or(0));
    }
    const int64_t time = glance_at(clock);
    std::string body;
    put_number(body, static_cast<uint64_t>(time));
    recorder_.record({key, sizeof key}, body);
    return time;
}

int64_t RecordedReadings::read_clock(Clock clock) { return read(kClockNames[static_cast<size_t>(clock)], clock); }

// Once for each milestone, however many writes another build's library makes of the same work.
int64_t RecordedReadings::read_file_clock() {
    if (std::exchange(file_time_progress_, recorder_.progress()) != recorder_.progress())
        file_time_ = read(kFileClockName, Clock::Real);
    return file_time_;
}

void RecordedReadings::fill_with_entropy(std::span<uint8_t> bytes) {
    // `random` is seeded as it is imported, or earlier if it was preloaded. Either way it must get the same.
    if (!vm_.is_counting() && bytes.size() == entropy_of_imports_.size()) {
        std::ranges::copy(entropy_of_imports_, bytes.begin());
    } else if (!recorder_.is_replaying) {
        host_.fill_with_live_entropy(bytes);
        recorder_.record(Subject::Entropy, as_text(bytes));
    } else if (const auto recorded = recorder_.take(Subject::Entropy); recorded && recorded->size() == bytes.size()) {
        std::ranges::copy(*recorded, bytes.begin());
    } else if (vm_.is_counting()) {
        recorder_.diverge("asked for random bytes where the session had not");
    } else {
        host_.fill_with_live_entropy(bytes);
    }
}

}  // namespace fathom
