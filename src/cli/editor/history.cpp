#include "cli/editor/history.h"

#include <fcntl.h>
#include <unistd.h>

#include <charconv>
#include <cstdlib>
#include <fstream>
#include <string_view>

namespace fathom::editor {
namespace {

constexpr size_t kMostEntries = 1000;
constexpr size_t kEscapeSize = 4;
// Earlier releases began the file with this.
constexpr std::string_view kOldHeading = "_HiStOrY_V2_";

std::string to_line(TextView statement) {
    std::string line;
    for (const char byte : encode(statement)) {
        if (byte == '\n') {
            line += "\\012";
        } else if (byte == '\\') {
            line += "\\134";
        } else {
            line += byte;
        }
    }
    return line + '\n';
}

Text from_line(std::string_view line) {
    std::string bytes;
    while (!line.empty()) {
        uint8_t byte = 0;
        const char* const digits = line.data() + 1;
        const bool is_escape = line[0] == '\\' && line.size() >= kEscapeSize &&
                               std::from_chars(digits, digits + 3, byte, 8).ptr == digits + 3;
        bytes += is_escape ? static_cast<char>(byte) : line[0];
        line.remove_prefix(is_escape ? kEscapeSize : 1);
    }
    return decode(bytes);
}

}  // namespace

History::History() {
    const char* home = std::getenv("HOME");
    if (home == nullptr) return;
    path_ = std::string(home) + "/.fathom_history";
    std::ifstream file(path_);
    for (std::string line; std::getline(file, line);) {
        if (!line.empty() && line != kOldHeading) entries_.push_back(from_line(line));
    }
    // Entries are appended, so that sessions side by side lose none. The file is cut only now and then.
    if (entries_.size() <= 2 * kMostEntries) return;
    entries_.erase(entries_.begin(), entries_.end() - kMostEntries);
    std::string lines;
    for (const Text& entry : entries_) lines += to_line(entry);
    write(lines, O_TRUNC);
}

// A history that cannot be kept is no reason to stop.
void History::write(const std::string& lines, int flags) const {
    const int file = path_.empty() ? -1 : open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0600);
    if (file < 0) return;
    [[maybe_unused]] const ssize_t count = ::write(file, lines.data(), lines.size());
    close(file);
}

void History::add(TextView statement) {
    statement = statement.substr(0, statement.find_last_not_of(U" \t\n") + 1);
    if (statement.empty() || (!entries_.empty() && entries_.back() == statement)) return;
    entries_.emplace_back(statement);
    write(to_line(statement), O_APPEND);
}

}  // namespace fathom::editor
