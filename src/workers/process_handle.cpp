// See process_handle.h.
#include "workers/process_handle.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/syscall.h>

#include <cerrno>
#include <csignal>
#include <string>

namespace fathom {

ProcessHandle::ProcessHandle(pid_t process)
    : process_(process), handle_(static_cast<int>(syscall(SYS_pidfd_open, process, 0))), is_pidfd_(handle_.is_open()) {
    if (is_pidfd_ || errno == ESRCH) return;
    handle_ = Descriptor(open(("/proc/" + std::to_string(process) + "/stat").c_str(), O_RDONLY | O_CLOEXEC));
    if (!handle_.is_open() && errno == ENOENT) errno = ESRCH;
}

void ProcessHandle::send_signal(int signal, uint64_t value) const {
    siginfo_t details{};
    details.si_signo = signal;
    details.si_code = SI_QUEUE;
    details.si_value.sival_ptr = reinterpret_cast<void*>(value);
    if (is_pidfd_) {
        syscall(SYS_pidfd_send_signal, handle_.number(), signal, &details, 0);
    } else if (!has_ended()) {
        sigqueue(process_, signal, details.si_value);
    }
}

bool ProcessHandle::has_ended() const {
    if (pollfd wait{handle_.number(), POLLIN, 0}; is_pidfd_) return poll(&wait, 1, 0) == 1;
    // "ID (NAME) STATE ...", with the count of threads 17 fields after the state. The first thread may end alone.
    constexpr int kFieldsToThreads = 17;
    char bytes[512];
    const ssize_t size = pread(handle_.number(), bytes, sizeof(bytes), 0);
    const std::string facts(bytes, size > 0 ? static_cast<size_t>(size) : 0);
    size_t position = facts.rfind(") ");
    if (position == std::string::npos || !facts.starts_with(std::to_string(process_) + " ")) return true;
    position += 2;
    if (facts[position] != 'Z' && facts[position] != 'X') return false;
    for (int field = 0; field < kFieldsToThreads; ++field) position = facts.find(' ', position) + 1;
    return std::atoi(facts.c_str() + position) <= 1;
}

}  // namespace fathom
