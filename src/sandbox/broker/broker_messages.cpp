// See broker_messages.h.
#include "sandbox/broker/broker_messages.h"

#include <algorithm>

namespace fathom {
namespace {

// The two paths follow it.
struct RequestHeader {
    uint32_t grant;
    uint32_t action;
    int32_t flags;
    uint32_t mode;
    int64_t accessed;
    int64_t modified;
    uint64_t path_size;
};

template <class Plain>
std::string_view bytes_of(const Plain& value) {
    return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

template <class Plain>
bool take(std::string_view& bytes, Plain& value) {
    if (bytes.size() < sizeof(value)) return false;
    bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&value), sizeof(value)));
    return true;
}

bool only_descends(std::string_view path) {
    if (path.size() > Path::kLongest || path.ends_with('/') || path.find('\0') != std::string_view::npos) return false;
    while (!path.empty()) {
        const std::string_view name = first_component(path);
        if (name.empty() || name == "." || name == "..") return false;
        path.remove_prefix(std::min(name.size() + 1, path.size()));
    }
    return true;
}

}  // namespace

void write_request(uint32_t grant, const FolderRequest& request, std::string& packet) {
    const RequestHeader header{grant,
                               static_cast<uint32_t>(request.action),
                               request.flags,
                               request.mode,
                               request.accessed,
                               request.modified,
                               request.path.size()};
    packet.assign(bytes_of(header)).append(request.path).append(request.new_path);
}

std::optional<BrokerRequest> read_request(std::string_view packet) {
    RequestHeader header{};
    if (!take(packet, header) || header.action > static_cast<uint32_t>(FolderRequest::kLastAction) ||
        header.path_size > packet.size()) {
        return std::nullopt;
    }
    const FolderRequest request{static_cast<FolderRequest::Action>(header.action),
                                packet.substr(0, header.path_size),
                                packet.substr(header.path_size),
                                header.flags,
                                header.mode,
                                header.accessed,
                                header.modified};
    if (!only_descends(request.path) || !only_descends(request.new_path)) return std::nullopt;
    return BrokerRequest{header.grant, request};
}

std::string write_answer(const BrokerReceipt& receipt, const FolderAnswer& answer) {
    return std::string(bytes_of(receipt)).append(bytes_of(answer.facts)).append(answer.target);
}

bool read_answer(std::string_view packet, BrokerReceipt& receipt, FolderAnswer& answer) {
    if (!take(packet, receipt) || !take(packet, answer.facts)) return false;
    answer.target = packet;
    return true;
}

}  // namespace fathom
