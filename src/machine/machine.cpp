#include "machine/machine.h"

#include <fcntl.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdlib>

#include "machine/control_groups.h"
#include "machine/resource_limits.h"

namespace fathom {

size_t default_memory_limit() {
    struct sysinfo machine {};
    sysinfo(&machine);
    const size_t shared = std::min<size_t>(machine.totalram * machine.mem_unit, ControlGroups().memory());
    const size_t own = std::min(current_limit(RLIMIT_AS), current_limit(RLIMIT_DATA));
    return std::min(shared / 2, own - own / 4);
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
