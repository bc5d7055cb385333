// See broker_process.h.
#include "sandbox/broker/broker_process.h"

#include <linux/magic.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/vfs.h>

#include <algorithm>
#include <csignal>

#include "machine/descriptors.h"
#include "machine/resource_limits.h"
#include "sandbox/broker/broker_messages.h"

namespace fathom {
namespace {

bool has_number_for_name(std::string_view path) {
    while (!path.empty()) {
        const std::string_view name = first_component(path);
        if (!name.empty() && name.find_first_not_of("0123456789") == std::string_view::npos) return true;
        path.remove_prefix(std::min(name.size() + 1, path.size()));
    }
    return false;
}

// Landlock keeps the memory and the environment of other processes from a grant that holds /proc. The kernel would show
// them to the broker, its own among them.
bool belongs_to_process(const Descriptor& file, std::string_view root, std::string_view path) {
    if (!has_number_for_name(root) && !has_number_for_name(path)) return false;
    struct statfs facts {};
    return fstatfs(file.number(), &facts) != 0 || facts.f_type == PROC_SUPER_MAGIC;
}

class Broker {
public:
    Broker(int first_channel, std::span<const BrokeredGrant> grants, Clients clients)
        : first_channel_(first_channel), grants_(grants), clients_(clients) {}

    // Channels that are ready take turns, a request each.
    void serve() {
        if (!watch(first_channel_)) return;
        for (;;) {
            epoll_event event{};
            if (epoll_wait(events_.number(), &event, 1, -1) != 1 || answer_request(event.data.fd)) continue;
            if (event.data.fd == first_channel_) return;
            close(event.data.fd);
        }
    }

private:
    bool watch(int channel) const {
        epoll_event event{EPOLLIN, {.fd = channel}};
        return epoll_ctl(events_.number(), EPOLL_CTL_ADD, channel, &event) == 0;
    }

    // False if the other side has gone, or does not take its answers. It never waits for either.
    bool answer_request(int channel) {
        char packet[kLongestBrokerPacket];
        const ssize_t size = recv(channel, packet, sizeof(packet), MSG_DONTWAIT);
        if (size <= 0) return size < 0 && errno == EAGAIN;
        const std::optional<BrokerRequest> request = read_request({packet, static_cast<size_t>(size)});
        FolderAnswer answer;
        const int result = request ? obey(channel, *request, answer) : -EINVAL;
        const std::string reply = write_answer({result, take_time_spent()}, answer);
        return send_with_descriptor(channel, reply, answer.file.number(), MSG_DONTWAIT) >= 0;
    }

    int obey(int channel, const BrokerRequest& message, FolderAnswer& answer) const {
        const auto& [index, request] = message;
        const bool may_fork = channel == first_channel_ ? clients_ != Clients::Owner : clients_ == Clients::Descendants;
        if (index == kNewChannel && may_fork) return open_channel(answer.file);
        if (index >= grants_.size() || grants_[index].folder == nullptr) return -EINVAL;
        if (request.is_change() && !grants_[index].is_writable) return -EACCES;
        DirectFolder& folder = *grants_[index].folder;
        folder.begin_operation();
        const int result = folder.perform(request, answer);
        if (!answer.file.is_open() || !belongs_to_process(answer.file, folder.root(), request.path)) return result;
        answer.file.close();
        return -EACCES;
    }

    int open_channel(Descriptor& theirs) const {
        int ends[2];
        if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) != 0) return -errno;
        Descriptor end(ends[1]);
        if (!watch(ends[0])) {
            close(ends[0]);
            return -ENOMEM;
        }
        theirs = std::move(end);
        return 0;
    }

    uint64_t take_time_spent() {
        timespec time{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        const auto now = static_cast<uint64_t>(to_nanoseconds(time));
        return now - std::exchange(time_spent_, now);
    }

    const int first_channel_;
    const std::span<const BrokeredGrant> grants_;
    const Clients clients_;
    const Descriptor events_{epoll_create1(0)};
    uint64_t time_spent_ = 0;
};

}  // namespace

void serve_as_broker(pid_t owner, int channel, std::span<const BrokeredGrant> grants, Clients clients) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != owner) _exit(0);
    prctl(PR_SET_NAME, "fathom-broker");
    // Ctrl-C is for the program, which may go on afterwards.
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, nullptr);
    std::vector<int> kept = {channel};
    for (const BrokeredGrant& grant : grants) {
        if (grant.folder != nullptr) kept.push_back(grant.folder->descriptor());
    }
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (std::ranges::count(kept, stream) == 0) close(stream);
    }
    close_other_descriptors(kept);
    set_soft_limit(RLIMIT_NOFILE, RLIM_INFINITY);  // each session has a channel
    Broker(channel, grants, clients).serve();
    _exit(0);
}

}  // namespace fathom
