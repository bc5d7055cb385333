// What passes between a jailed process and its broker. Each request and each answer is one packet.
#pragma once

#include <optional>

#include "sandbox/files/granted_folder.h"

namespace fathom {

// In place of a grant's index, it asks for a further channel.
inline constexpr uint32_t kNewChannel = UINT32_MAX;
// Two paths and a header.
inline constexpr size_t kLongestBrokerPacket = 2 * Path::kLongest + 256;

// Who may have a channel. Its parent asks for it, so only those that fork may ask.
enum class Clients : uint8_t { Owner, Children, Descendants };

struct BrokerRequest {
    uint32_t grant;
    FolderRequest request;  // its paths point into the packet
};

struct BrokerReceipt {
    int64_t result = 0;
    uint64_t nanoseconds = 0;  // of the broker's CPU time
};

void write_request(uint32_t grant, const FolderRequest& request, std::string& packet);
// Safe on any bytes. Nothing unless they are a known action, on paths that cannot lead out of a folder.
std::optional<BrokerRequest> read_request(std::string_view packet);

// The answer's descriptor travels beside the packet.
std::string write_answer(const BrokerReceipt& receipt, const FolderAnswer& answer);
bool read_answer(std::string_view packet, BrokerReceipt& receipt, FolderAnswer& answer);

}  // namespace fathom
