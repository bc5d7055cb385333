// See packet_channel.h.
#include "sessions/packet_channel.h"

#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <chrono>

#include "machine/descriptors.h"

namespace fathom {
namespace {

constexpr size_t kLargestPacket = size_t{64} << 10;
constexpr char kFirst = 1;
constexpr char kLast = 2;

PacketChannel::Outcome outcome_of_failure() {
    return errno == EINTR || errno == EAGAIN ? PacketChannel::Outcome::Unfinished : PacketChannel::Outcome::Closed;
}

}  // namespace

PacketChannel::PacketChannel(Descriptor socket)
    : socket_(std::move(socket)), outgoing_(new char[kLargestPacket]), incoming_(new char[kLargestPacket]) {}

// The jail allows write() but not send(). On this kind of socket, Linux raises no SIGPIPE.
PacketChannel::Outcome PacketChannel::send_packet(std::string_view& rest, size_t size) {
    const size_t count = rest.copy(&outgoing_[1], kLargestPacket - 1);
    outgoing_[0] = static_cast<char>((rest.size() == size ? kFirst : 0) | (count == rest.size() ? kLast : 0));
    if (write(socket_.number(), outgoing_.get(), count + 1) < 0) return outcome_of_failure();
    rest.remove_prefix(count);
    return rest.empty() ? Outcome::Whole : Outcome::Unfinished;
}

bool PacketChannel::send(std::string_view message) {
    Outcome outcome = Outcome::Unfinished;
    for (std::string_view rest = message; outcome == Outcome::Unfinished;) outcome = send_packet(rest, message.size());
    return outcome == Outcome::Whole;
}

bool PacketChannel::send_with(std::string_view message, const Descriptor& descriptor) {
    return send_with_descriptor(socket_.number(), char{kFirst | kLast} + std::string(message), descriptor.number()) >=
           0;
}

PacketChannel::Outcome PacketChannel::receive_packet() {
    std::string().swap(joined_);
    const ssize_t count = receive_with_descriptor(socket_.number(), {incoming_.get(), kLargestPacket}, descriptor_);
    if (count <= 0) return count < 0 ? outcome_of_failure() : Outcome::Closed;

    const char flags = incoming_[0];
    message_ = {&incoming_[1], static_cast<size_t>(count) - 1};
    if (flags == (kFirst | kLast)) return Outcome::Whole;
    if (flags == kFirst) parts_.clear();
    parts_ += message_;
    if (flags != kLast) return Outcome::Unfinished;
    joined_.swap(parts_);
    message_ = joined_;
    return Outcome::Whole;
}

// Waking a sleeping core takes several times as long as a short run. Where spinning fails, as it does on a busy machine
// or for a slow peer, it is tried ever more seldom.
uint64_t PacketChannel::spin() {
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::nanoseconds kLongestSpin = std::chrono::microseconds(100);
    constexpr uint32_t kLongestBackOff = 255;
    if (waits_before_spinning_ != 0) {
        --waits_before_spinning_;
        return 0;
    }
    const Clock::time_point start = Clock::now();
    for (std::chrono::nanoseconds spent{}; spent < kLongestSpin; spent = Clock::now() - start) {
        msghdr nothing{};
        if (recvmsg(socket_.number(), &nothing, MSG_PEEK | MSG_DONTWAIT) < 0 && errno == EAGAIN) continue;
        back_off_ /= 2;
        return static_cast<uint64_t>(spent.count());
    }
    waits_before_spinning_ = back_off_ = std::min(2 * back_off_ + 1, kLongestBackOff);
    return kLongestSpin.count();
}

bool PacketChannel::receive() {
    Outcome outcome = Outcome::Unfinished;
    while (outcome == Outcome::Unfinished) outcome = receive_packet();
    return outcome == Outcome::Whole;
}

}  // namespace fathom
