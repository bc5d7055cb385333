// See terminal_console.h. A message is its size, its kind and its text.
#include "cli/terminal_console.h"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>

#include "cli/editor/line_editor.h"

namespace fathom {
namespace {

// The program chooses prompts and completions, and the editor is outside its limits.
constexpr size_t kLongestForEditor = size_t{64} << 10;
constexpr uint32_t kLongestMessage = uint32_t{16} << 20;

// `move` is read() or write().
template <class Move, class Byte>
bool transfer(Move move, int channel, Byte* bytes, size_t size) {
    while (size > 0) {
        const ssize_t count = move(channel, bytes, size);
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0) return false;
        bytes += count;
        size -= static_cast<size_t>(count);
    }
    return true;
}

}  // namespace

bool ConsoleMessage::send(int channel) const {
    const uint32_t header[] = {static_cast<uint32_t>(text.size()), static_cast<uint32_t>(kind)};
    return transfer(write, channel, reinterpret_cast<const char*>(header), sizeof(header)) &&
           transfer(write, channel, text.data(), text.size());
}

bool ConsoleMessage::receive(int channel) {
    uint32_t header[2] = {};
    if (!transfer(read, channel, reinterpret_cast<char*>(header), sizeof(header))) return false;
    if (header[0] > kLongestMessage) return false;
    text.resize(header[0]);
    kind = static_cast<Console::Kind>(header[1]);
    return transfer(read, channel, text.data(), text.size());
}

TerminalConsole::TerminalConsole() {
    int ends[2];
    const pid_t child = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (child < 0) throw std::system_error(errno, std::generic_category(), "can't start the line editor");
    if (child == 0) {
        close(ends[0]);
        std::signal(SIGPIPE, SIG_IGN);
        editor::serve_statements(ends[1]);
        _exit(0);
    }
    close(ends[1]);
    channel_ = ends[0];
}

TerminalConsole::~TerminalConsole() { close(channel_); }

Console::Reply TerminalConsole::exchange(Kind kind, std::string_view text) {
    message_ = {kind, std::string(text.substr(0, kLongestForEditor))};
    if (!message_.send(channel_) || !message_.receive(channel_)) return {};
    return {message_.kind, message_.text};
}

void TerminalConsole::tell(std::string_view remark) {
    std::fprintf(stderr, "fathom: %.*s\n", static_cast<int>(remark.size()), remark.data());
}

}  // namespace fathom
