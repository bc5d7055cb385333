#include "embedding/jailed_transport.h"

#include <sys/socket.h>

#include <cstring>

#include "embedding/values.h"
#include "machine/errors.h"
#include "sessions/packet_channel.h"

namespace fathom::v1 {
namespace {

using SteadyClock = std::chrono::steady_clock;

void ask_for_sender(const Descriptor& socket, bool is_wanted) {
    const int flag = is_wanted ? 1 : 0;
    setsockopt(socket.number(), SOL_SOCKET, SO_PASSCRED, &flag, sizeof(flag));
}

// Takes a packet, and gives the process that the kernel says has sent it. Zero if none comes.
pid_t receive_sender(const Descriptor& socket, SteadyClock::time_point deadline) {
    char bytes[64];
    iovec part{bytes, sizeof(bytes)};
    alignas(cmsghdr) char details[CMSG_SPACE(sizeof(ucred))];
    msghdr message{nullptr, 0, &part, 1, details, sizeof(details), 0};
    ssize_t size = -1;
    while ((size = recvmsg(socket.number(), &message, MSG_CMSG_CLOEXEC)) < 0) {
        if ((errno != EAGAIN && errno != EINTR) || SteadyClock::now() > deadline) return 0;
    }
    const cmsghdr* const header = CMSG_FIRSTHDR(&message);
    ucred sender{};
    if (size != 0 && header != nullptr && header->cmsg_type == SCM_CREDENTIALS)
        std::memcpy(&sender, CMSG_DATA(header), sizeof(sender));
    return sender.pid;
}

class JailedTransport final : public Transport {
public:
    JailedTransport(Descriptor socket, std::unique_ptr<SessionProcess> process)
        : Transport(process->bounds), channel_(with_timeouts(std::move(socket))), process_(std::move(process)) {}

    void allow(uint64_t time_limit, size_t longest_message) override {
        time_left_ = wall_allowance(time_limit);
        longest_message_ = longest_message;
    }

    std::string_view exchange(std::string_view message) override { return send_and_receive(message); }
    void interrupt(uint64_t run_number) override { process_->interrupt(run_number); }

    std::unique_ptr<Transport> copy() override {
        auto [ours, theirs] = make_channel();
        ask_for_sender(ours, true);
        WireWriter request;
        request.begin_message("fork");
        request.text(process_->fork_key);
        if (!channel_.send_with(request.finish(), theirs)) throw Broken{"was killed"};
        theirs.close();
        const List reply = read_message(send_and_receive({}));
        if (reply != List{"reply", 0, None{}}) throw Error("the session cannot fork");
        ours = with_timeouts(std::move(ours));
        ProcessHandle copy(receive_sender(ours, SteadyClock::now() + time_left_));
        if (!copy.is_open()) throw Error("the session's fork died as it started");
        ask_for_sender(ours, false);
        return std::make_unique<JailedTransport>(std::move(ours),
                                                 std::make_unique<SessionProcess>(std::move(copy), *process_));
    }

    bool copies_state() const override { return true; }

private:
    // It only receives if the message is empty.
    std::string_view send_and_receive(std::string_view message) {
        using enum PacketChannel::Outcome;
        const SteadyClock::time_point deadline = SteadyClock::now() + time_left_;
        const auto repeat = [&](auto step) {
            for (PacketChannel::Outcome outcome = Unfinished; outcome != Whole;) {
                outcome = step();
                if (outcome == Closed) throw Broken{"was killed"};
                if (channel_.unfinished_size() > longest_message_) throw Broken{"sent more than its limits allow"};
                time_left_ = deadline - SteadyClock::now();
                if (time_left_.count() < 0) throw Broken{kOverdue};
            }
        };
        if (!message.empty())
            repeat([&, rest = message]() mutable { return channel_.send_packet(rest, message.size()); });
        channel_.spin();
        repeat([&] { return channel_.receive_packet(); });
        return channel_.message();
    }

    // The kernel ends each wait after a second, so that the deadline costs no system call of its own.
    static Descriptor with_timeouts(Descriptor socket) {
        const timeval second{1, 0};
        for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO}) {
            setsockopt(socket.number(), SOL_SOCKET, option, &second, sizeof(second));
        }
        return socket;
    }

    PacketChannel channel_;
    std::unique_ptr<SessionProcess> process_;
    std::chrono::nanoseconds time_left_{};
    size_t longest_message_ = 0;
};

}  // namespace

std::pair<Descriptor, Descriptor> make_channel() {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        throw Error(with_reason("can't make a socket"));
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::unique_ptr<Transport> make_jailed_transport(Descriptor socket, std::unique_ptr<SessionProcess> process) {
    return std::make_unique<JailedTransport>(std::move(socket), std::move(process));
}

}  // namespace fathom::v1
