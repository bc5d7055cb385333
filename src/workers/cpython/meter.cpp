// See meter.h.
#include "workers/cpython/meter.h"

#include <fcntl.h>
#include <sys/syscall.h>

#include <algorithm>
#include <filesystem>

#include "machine/resource_limits.h"

namespace fathom {
namespace {

constexpr uint64_t kNanosecondsPerSecond = 1'000'000'000;
constexpr size_t kBytesPerKibibyte = 1024;

std::string read_facts(const std::string& path) {
    constexpr size_t kLongest = size_t{1} << 20;
    return read_plain_file(Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC)), kLongest).value_or("");
}

// The label has the newline before it. The kernel escapes any in the process's name.
size_t number_after(const std::string& status, std::string_view label) {
    const size_t position = status.find(label);
    return position == std::string::npos ? 0 : std::strtoull(status.c_str() + position + label.size(), nullptr, 10);
}

// A thread is charged far more than the kernel spends on it, so that no trial uses up the machine's process ids.
size_t memory_in(const std::string& status) {
    constexpr size_t kBytesPerThread = size_t{256} << 10;
    // gVisor does not tell the pages of files from the others.
    const char* resident = status.find("\nRssAnon:") != std::string::npos ? "\nRssAnon:" : "\nVmRSS:";
    const size_t kibibytes =
        number_after(status, resident) + number_after(status, "\nVmSwap:") + number_after(status, "\nVmPTE:");
    return kibibytes * kBytesPerKibibyte + number_after(status, "\nThreads:") * kBytesPerThread;
}

// A wait for the disk is the machine's doing, as is a wait for a core.
bool is_busy(const std::string& status) {
    return status.find("\nState:\tR") != std::string::npos || status.find("\nState:\tD") != std::string::npos;
}

std::vector<std::string> list_threads(const std::string& process_folder) {
    std::vector<std::string> folders;
    std::error_code error;
    for (std::filesystem::directory_iterator thread(process_folder + "/task", error), end; thread != end;
         thread.increment(error)) {
        folders.push_back(thread->path());
    }
    return folders;
}

// The first thread may have ended alone, and then shows no memory.
std::string read_status(const std::string& process_folder) {
    const auto has_memory = [](const std::string& status) { return number_after(status, "\nVmRSS:") != 0; };
    if (std::string status = read_facts(process_folder + "/status"); has_memory(status)) return status;
    for (const std::string& thread : list_threads(process_folder)) {
        if (std::string status = read_facts(thread + "/status"); has_memory(status)) return status;
    }
    return {};
}

size_t growth(size_t now, size_t before) { return now - std::min(now, before); }

}  // namespace

Meter::Meter(pid_t process, const ScratchFolder& folder, bool excuses_streams)
    : process_(process),
      facts_folder_("/proc/" + std::to_string(process)),
      folder_(folder),
      excuses_streams_(excuses_streams),
      files_at_start_(folder.measure()) {
    clock_getcpuclockid(process, &cpu_clock_);
    const std::string status = read_status(facts_folder_);
    mapped_at_start_ = number_after(status, "\nVmSize:") * kBytesPerKibibyte;
    memory_at_start_ = memory_in(status);
}

void Meter::back_up(uint64_t nanoseconds, size_t memory, bool limits_files) const {
    const auto lower = [&](Resource resource, rlim_t most) { lower_limit(resource, most, process_); };
    constexpr uint64_t kSpareSeconds = 5;
    if (nanoseconds != kUnlimited) lower(RLIMIT_CPU, nanoseconds / kNanosecondsPerSecond * 2 + kSpareSeconds);
    // The kernel counts what is mapped, which for threads and libraries is far more than what is touched.
    constexpr size_t kMappedPerCharged = 4;
    constexpr size_t kSpareBytes = size_t{16} << 30;
    lower(RLIMIT_AS, saturating_add(saturating_multiply(memory, kMappedPerCharged), mapped_at_start_ + kSpareBytes));
    constexpr rlim_t kMostDescriptors = 1024;
    lower(RLIMIT_NOFILE, kMostDescriptors);
    if (limits_files) lower(RLIMIT_FSIZE, saturating_multiply(memory, 2));
}

void Meter::sample() {
    // If the supervisor itself was held up, one look says little about all that time.
    constexpr auto kLongestGap = 20 * kInterval;
    const std::string status = read_status(facts_folder_);
    const Clock::time_point now = Clock::now();
    const auto gap = std::min<std::chrono::nanoseconds>(now - std::exchange(last_sample_, now), kLongestGap);
    if (is_asleep(status)) nanoseconds_asleep_ += static_cast<uint64_t>(gap.count());
    note_memory(status);
}

void Meter::sample_memory() {
    next_measuring_ = {};
    note_memory(read_status(facts_folder_));
}

void Meter::note_memory(const std::string& status) {
    // A folder that has to be walked gets a tenth of the supervisor's time at most.
    constexpr int kShareOfTime = 10;
    if (const Clock::time_point start = Clock::now(); start >= next_measuring_) {
        files_ = growth(folder_.measure(), files_at_start_);
        next_measuring_ = start + (Clock::now() - start) * kShareOfTime;
    }
    memory_ = saturating_add(growth(memory_in(status), memory_at_start_), files_);
    peak_memory_ = std::max(peak_memory_, memory_);
}

bool Meter::is_asleep(const std::string& status) const {
    if (status.empty() || is_busy(status) || is_thread_excused(facts_folder_)) return false;
    if (number_after(status, "\nThreads:") <= 1) return true;
    return std::ranges::none_of(list_threads(facts_folder_), [&](const std::string& thread) {
        return is_busy(read_facts(thread + "/status")) || is_thread_excused(thread);
    });
}

bool Meter::is_thread_excused(const std::string& folder) const {
    if (!excuses_streams_) return false;
    const std::string call = read_facts(folder + "/syscall");
    const auto is = [&](int number, const char* stream) { return call.starts_with(std::to_string(number) + stream); };
    return is(SYS_read, " 0x0 ") || is(SYS_write, " 0x1 ") || is(SYS_write, " 0x2 ");
}

uint64_t Meter::cpu_nanoseconds() {
    if (timespec time{}; cpu_clock_ != 0 && clock_gettime(cpu_clock_, &time) == 0) {
        cpu_nanoseconds_ =
            static_cast<uint64_t>(time.tv_sec) * kNanosecondsPerSecond + static_cast<uint64_t>(time.tv_nsec);
    }
    return cpu_nanoseconds_;
}

}  // namespace fathom
