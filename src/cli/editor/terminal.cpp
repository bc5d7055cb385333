#include "cli/editor/terminal.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <unistd.h>
#include <unistr.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <iterator>

namespace fathom::editor {
namespace {

constexpr std::string_view kMarkPastes = "\x1b[?2004h";
constexpr std::string_view kDoNotMarkPastes = "\x1b[?2004l";

std::string_view variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

// For the sequence ESC [ number ; modifiers letter.
Key key_of_sequence(Key letter, int number) {
    switch (letter) {
        case 'A': return kUp;
        case 'B': return kDown;
        case 'C': return kRight;
        case 'D': return kLeft;
        case 'F': return kEnd;
        case 'H': return kHome;
        case '~': break;
        default: return kUnknown;
    }
    switch (number) {
        case 1:
        case 7: return kHome;
        case 3: return kDelete;
        case 4:
        case 8: return kEnd;
        case 5: return kPageUp;
        case 6: return kPageDown;
        case 200: return kPasteStart;
        case 201: return kPasteEnd;
        default: return kUnknown;
    }
}

}  // namespace

Text decode(std::string_view bytes) {
    Text text;
    while (!bytes.empty()) {
        ucs4_t character = 0;
        const int size = u8_mbtouc(&character, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
        text += static_cast<char32_t>(character);
        bytes.remove_prefix(static_cast<size_t>(size));
    }
    return text;
}

std::string encode(TextView text) {
    std::string bytes;
    for (const char32_t character : text) {
        uint8_t units[6];
        const int size = u8_uctomb(units, character, sizeof units);
        if (size > 0) bytes.append(units, units + size);
    }
    return bytes;
}

bool wants_colour() {
    if (const std::string_view choice = variable("PYTHON_COLORS"); choice == "0" || choice == "1") return choice == "1";
    return variable("NO_COLOR").empty() && (!variable("FORCE_COLOR").empty() || variable("TERM") != "dumb");
}

// Signals are read from a descriptor, so that one wait serves for them and for keys.
Terminal::Terminal(int channel)
    : channel_(channel),
      screen_(isatty(STDOUT_FILENO) != 0 ? STDOUT_FILENO : STDERR_FILENO),
      is_dumb_(variable("TERM") == "dumb" || !variable("PYTHON_BASIC_REPL").empty() || isatty(screen_) == 0 ||
               isatty(STDIN_FILENO) == 0) {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGINT, SIGWINCH, SIGCONT}) sigaddset(&signals, signal);
    sigprocmask(SIG_BLOCK, &signals, nullptr);
    signals_ = signalfd(-1, &signals, SFD_NONBLOCK);
}

Terminal::~Terminal() {
    give_back();
    close(signals_);
}

Terminal::Size Terminal::size() const {
    constexpr Size kUsual{80, 24};
    constexpr size_t kLeastColumns = 8;
    winsize window{};
    if (ioctl(screen_, TIOCGWINSZ, &window) != 0 || window.ws_col < kLeastColumns || window.ws_row == 0) return kUsual;
    return {window.ws_col, window.ws_row};
}

void Terminal::write(std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = ::write(screen_, bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) return;
        if (count > 0) bytes.remove_prefix(static_cast<size_t>(count));
    }
}

// Ctrl-C and Ctrl-Z stay signals, since the interpreter must get them too.
void Terminal::set_modes() const {
    if (!usual_modes_) return;
    termios modes = *usual_modes_;
    modes.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO | IEXTEN);
    modes.c_cc[VMIN] = 1;
    modes.c_cc[VTIME] = 0;
    tcsetattr(STDIN_FILENO, TCSANOW, &modes);
    write(kMarkPastes);
}

void Terminal::take() {
    while (take_signal() != 0) {
    }
    if (termios modes{}; !is_dumb_ && !usual_modes_ && tcgetattr(STDIN_FILENO, &modes) == 0) {
        usual_modes_ = modes;
        set_modes();
    }
}

void Terminal::give_back() {
    if (!usual_modes_) return;
    write(kDoNotMarkPastes);
    tcsetattr(STDIN_FILENO, TCSANOW, &*usual_modes_);
    usual_modes_.reset();
}

int Terminal::take_signal() const {
    signalfd_siginfo signal{};
    return read(signals_, &signal, sizeof(signal)) > 0 ? static_cast<int>(signal.ssi_signo) : 0;
}

bool Terminal::has_input(int milliseconds) const {
    pollfd keyboard{STDIN_FILENO, POLLIN, 0};
    return poll(&keyboard, 1, milliseconds) > 0;
}

Key Terminal::read_byte() {
    for (;;) {
        pollfd sources[] = {{STDIN_FILENO, POLLIN, 0}, {channel_, POLLIN, 0}, {signals_, POLLIN, 0}};
        if ((poll(sources, std::size(sources), -1) < 0 && errno != EINTR) || sources[1].revents != 0) return kHangUp;
        switch (sources[2].revents != 0 ? take_signal() : 0) {
            case SIGINT: return kInterrupt;
            case SIGWINCH: return kResize;
            case SIGCONT: set_modes(); return kResume;  // the shell has had the terminal
            default: break;
        }
        if (sources[0].revents == 0) continue;
        uint8_t byte = 0;
        return read(STDIN_FILENO, &byte, 1) == 1 ? Key{byte} : Key{kHangUp};
    }
}

Key Terminal::read_character() {
    const Key first = read_byte();
    if (first < 0x80 || first > 0xFF) return first;
    std::string bytes(1, static_cast<char>(first));
    for (const size_t size = first >= 0xF0 ? 4 : first >= 0xE0 ? 3 : first >= 0xC0 ? 2 : 1; bytes.size() < size;) {
        const Key next = read_byte();
        if (next < 0x80 || next > 0xFF) return next;
        bytes += static_cast<char>(next);
    }
    const Key character = decode(bytes)[0];
    return character != U'\uFFFD' ? character : Key{kUnknown};
}

// Any modifier counts as Alt.
Key Terminal::read_sequence() {
    constexpr int kLargestNumber = 10'000;
    int number = 0;
    bool is_modified = false;
    for (;;) {
        const Key byte = read_byte();
        if (byte >= kInterrupt) return byte;
        if (byte == ';') {
            is_modified = true;
        } else if (byte < '0' || byte > '9') {
            const Key key = key_of_sequence(byte, number);
            return is_modified ? alt(key) : key;
        } else if (!is_modified && number < kLargestNumber) {
            number = 10 * number + static_cast<int>(byte - '0');
        }
    }
}

Key Terminal::read_key() {
    constexpr int kPatienceMilliseconds = 100;
    const Key first = read_character();
    if (first != kEscape || !has_input(kPatienceMilliseconds)) return first;
    const Key second = read_character();
    if (second >= kInterrupt) return second;
    return second == '[' || second == 'O' ? read_sequence() : alt(second);
}

}  // namespace fathom::editor
