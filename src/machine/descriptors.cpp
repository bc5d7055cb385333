// See descriptors.h.
#include "machine/descriptors.h"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace fathom {
namespace {

// Some bytes, with room for exactly one descriptor.
struct Envelope {
    Envelope(char* bytes, size_t size) : piece{bytes, size} {}

    iovec piece;
    alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {};
    msghdr header{nullptr, 0, &piece, 1, control, CMSG_LEN(sizeof(int)), 0};
};

// Before Linux 5.9. To try every number is the last resort: a container may allow a thousand million.
void close_one_by_one(int first, int last) {
    const Descriptor folder(open("/proc/self/fd", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!folder.is_open()) {
        const long end = std::min<long>(last, sysconf(_SC_OPEN_MAX));
        for (long descriptor = first; descriptor <= end; ++descriptor) close(static_cast<int>(descriptor));
        return;
    }
    std::vector<std::string> names;
    list_open_folder(folder.number(), names);
    for (const std::string& name : names) {
        const int descriptor = std::atoi(name.c_str());
        if (descriptor >= first && descriptor <= last && descriptor != folder.number()) close(descriptor);
    }
}

}  // namespace

bool write_fully(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = write(descriptor, bytes.data(), bytes.size());
        if (pollfd wait{descriptor, POLLOUT, 0}; count < 0 && errno == EAGAIN && poll(&wait, 1, -1) > 0) continue;
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) return false;
        bytes.remove_prefix(static_cast<size_t>(count));
    }
    return true;
}

ssize_t send_with_descriptor(int socket, std::string_view bytes, int descriptor, int flags) {
    Envelope envelope(const_cast<char*>(bytes.data()), bytes.size());
    cmsghdr* part = CMSG_FIRSTHDR(&envelope.header);
    part->cmsg_len = CMSG_LEN(sizeof(int));
    part->cmsg_level = SOL_SOCKET;
    part->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(part), &descriptor, sizeof(int));
    envelope.header.msg_controllen = descriptor >= 0 ? sizeof(envelope.control) : 0;
    return sendmsg(socket, &envelope.header, flags | MSG_NOSIGNAL);
}

ssize_t receive_with_descriptor(int socket, std::span<char> bytes, Descriptor& descriptor) {
    Envelope envelope(bytes.data(), bytes.size());
    const ssize_t count = recvmsg(socket, &envelope.header, MSG_CMSG_CLOEXEC);
    const cmsghdr* part = count > 0 ? CMSG_FIRSTHDR(&envelope.header) : nullptr;
    if (part != nullptr && part->cmsg_type == SCM_RIGHTS && part->cmsg_len == CMSG_LEN(sizeof(int))) {
        int number = -1;
        std::memcpy(&number, CMSG_DATA(part), sizeof(number));
        descriptor = Descriptor(number);
    }
    return count;
}

void list_open_folder(int folder, std::vector<std::string>& names) {
    alignas(dirent64) char block[8192];
    for (ssize_t size = 0; (size = getdents64(folder, block, sizeof(block))) > 0;) {
        for (ssize_t offset = 0; offset < size;) {
            const auto& entry = *reinterpret_cast<const dirent64*>(block + offset);
            if (const std::string_view name = entry.d_name; name != "." && name != "..") names.emplace_back(name);
            offset += entry.d_reclen;
        }
    }
}

void close_other_descriptors(std::vector<int> kept) {
    const auto close_all = [](int first, int last) {
        if (first <= last && syscall(SYS_close_range, first, last, 0) != 0) close_one_by_one(first, last);
    };
    std::sort(kept.begin(), kept.end());
    int first = STDERR_FILENO + 1;
    for (const int descriptor : kept) {
        close_all(first, descriptor - 1);
        first = std::max(first, descriptor + 1);
    }
    close_all(first, INT32_MAX);
}

}  // namespace fathom
