// Messages of any size over a SOCK_SEQPACKET socket. python/fathom/_channel.py is its other half.
//
// Each packet starts with a byte that says whether it is its message's first, and whether its last. So a side that is
// interrupted halfway through a message, as Python is by Ctrl-C, can simply start the next. A message of one packet may
// come between the packets of another.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "machine/descriptor.h"

namespace fathom {

// One thread may send while another receives.
class PacketChannel {
public:
    enum class Outcome : uint8_t {
        Whole,
        Unfinished,  // more must follow; or the socket's time ran out, or a signal came
        Closed,
    };

    explicit PacketChannel(Descriptor socket);
    void replace_socket(Descriptor socket) { socket_ = std::move(socket); }
    // A message of one packet, with a copy of the descriptor. False if the other side has gone.
    bool send_with(std::string_view message, const Descriptor& descriptor);

    // Takes the packet at the front of `rest`, which is part of a message of `size` bytes.
    Outcome send_packet(std::string_view& rest, size_t size);
    // Blocks. False if the other side has gone.
    bool send(std::string_view message);

    Outcome receive_packet();
    // Blocks. False if the other side has gone. Use it only on a sender that is trusted.
    bool receive();
    // Asks for a packet again and again, for a moment, if that has lately been quicker than sleeping until one comes.
    // Returns the CPU time that this took, in nanoseconds.
    uint64_t spin();
    // The last whole one. It lasts until the next packet is received.
    std::string_view message() const { return message_; }
    size_t unfinished_size() const { return parts_.size(); }
    // The one that came with the last packet, if any did.
    Descriptor take_descriptor() { return std::move(descriptor_); }

private:
    Descriptor socket_;
    std::unique_ptr<char[]> outgoing_;
    std::unique_ptr<char[]> incoming_;
    std::string parts_;
    std::string joined_;
    std::string_view message_;
    Descriptor descriptor_;
    uint32_t waits_before_spinning_ = 0;
    uint32_t back_off_ = 0;
};

}  // namespace fathom
