// See child_ends.h.
#include "workers/cpython/child_ends.h"

#include <sys/socket.h>

namespace fathom {
namespace {

constexpr size_t kBlockSize = size_t{64} << 10;
// As much as a pipe or a socket holds, so that a child which never stops writing cannot keep the supervisor reading.
constexpr int kMostBlocks = 16;

void read_stream(Descriptor& pipe, int stream, const ChildEnds::Printer& print) {
    for (int round = 0; round < kMostBlocks && pipe.is_open(); ++round) {
        char block[kBlockSize];
        const ssize_t count = read(pipe.number(), block, sizeof(block));
        if (count < 0) return;
        count == 0 ? pipe.close() : print(stream, {block, static_cast<size_t>(count)});
    }
}

}  // namespace

void ChildEnds::send_more() {
    if (unsent.empty()) return;
    const ssize_t count =
        send(channel.number(), unsent.data() + sent_count, unsent.size() - sent_count, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count < 0 && errno == EAGAIN) return;
    sent_count = count < 0 ? unsent.size() : sent_count + static_cast<size_t>(count);
    if (sent_count < unsent.size()) return;
    std::string().swap(unsent);
    sent_count = 0;
}

bool ChildEnds::read_messages(ChildMessages& messages, const std::function<void(ChildMessage)>& obey) {
    for (int round = 0; round < kMostBlocks && channel.is_open(); ++round) {
        char block[kBlockSize];
        const ssize_t count = recv(channel.number(), block, sizeof(block), MSG_DONTWAIT);
        if (count < 0 && errno == EAGAIN) break;
        if (count > 0) messages.add({block, static_cast<size_t>(count)});
        while (std::optional<ChildMessage> message = messages.take()) obey(std::move(*message));
        if (count <= 0 || messages.is_overlong()) channel.close();
    }
    return !messages.is_overlong();
}

void ChildEnds::read_streams(const Printer& print) {
    read_stream(output, STDOUT_FILENO, print);
    read_stream(error, STDERR_FILENO, print);
}

std::optional<int> ChildEnds::reap() const {
    int status = 0;
    if (send(server, "", 1, MSG_NOSIGNAL) != 1 || recv(server, &status, sizeof(status), MSG_WAITALL) != sizeof(status))
        return std::nullopt;
    return status;
}

}  // namespace fathom
