#include "cli/machine.h"

#include <fcntl.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <climits>
#include <cstdint>
#include <cstdlib>

namespace fathom {
namespace {

// The least limit of a control group and of those that it lies in.
size_t group_limit(const std::string& hierarchy, std::string_view group, const char* limit_file) {
    size_t least = SIZE_MAX;
    if (group == "/") group = "";
    for (;; group = group.substr(0, group.rfind('/'))) {
        const std::string text = read_path(hierarchy + std::string(group) + limit_file).value_or("");
        size_t limit = SIZE_MAX;  // which "max" leaves as it is
        std::from_chars(text.data(), text.data() + text.size(), limit);
        least = std::min(least, limit);
        if (!group.starts_with('/')) return least;
    }
}

size_t control_group_limit() {
    const std::string text = "\n" + read_path("/proc/self/cgroup").value_or("");
    const auto group_after = [&](std::string_view marker) -> std::optional<std::string_view> {
        const size_t found = text.find(marker);
        if (found == std::string::npos) return std::nullopt;
        const std::string_view rest = std::string_view(text).substr(found + marker.size());
        return rest.substr(0, rest.find('\n'));
    };
    if (const auto group = group_after(":memory:")) {
        return group_limit("/sys/fs/cgroup/memory", *group, "/memory.limit_in_bytes");
    }
    return group_limit("/sys/fs/cgroup", group_after("\n0::").value_or(""), "/memory.max");
}

}  // namespace

size_t available_memory() {
    struct sysinfo machine {};
    sysinfo(&machine);
    return std::min<size_t>(machine.totalram * machine.mem_unit, control_group_limit());
}

std::optional<std::string> read_descriptor(int descriptor) {
    std::string contents;
    for (;;) {
        char block[8192];
        const ssize_t count = read(descriptor, block, sizeof(block));
        if (count < 0) return std::nullopt;
        if (count == 0) return contents;
        contents.append(block, static_cast<size_t>(count));
    }
}

std::optional<std::string> read_path(const std::string& path) {
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return std::nullopt;
    std::optional<std::string> contents = read_descriptor(descriptor);
    const int error = errno;
    close(descriptor);
    errno = error;
    return contents;
}

std::string real_path(const std::string& path) {
    char resolved[PATH_MAX];
    return realpath(path.c_str(), resolved) != nullptr ? resolved : path;
}

}  // namespace fathom
