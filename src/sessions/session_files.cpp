#include "sessions/session_files.h"

#include <algorithm>

#include "runtime/vm.h"

namespace fathom {
namespace {

// The Host counts steps and may stop a run, and there may be none.
class Aside {
public:
    explicit Aside(Vm& vm) : lenient_(vm), uncounted_(vm) {}

private:
    Budget::Lenient lenient_;
    Budget::Uncounted uncounted_;
};

int to_errno(int result) { return result == -kWriteRefused ? -EACCES : result <= -kReadRefused ? -ENOENT : result; }

// Zero only for a path in a tree.
int locate(SandboxHost& host, std::string_view path, Location& location) {
    if (path.find('\0') != std::string_view::npos) return -EINVAL;
    const int result = host.files().resolve(path, true, Purpose::Program, location);
    if (location.kind == Location::Kind::Null || location.kind == Location::Kind::Standard) return -EACCES;
    return result == -ENOENT && !path.empty() ? 0 : result;
}

}  // namespace

bool is_granted_path(Vm& vm, SandboxHost& host, std::string_view path) {
    const Aside aside(vm);
    Location location;
    return locate(host, path, location) == 0 && location.tree != nullptr && !host.files().is_in_memory(location);
}

int write_session_file(Vm& vm, SandboxHost& host, std::string_view path, std::string_view contents) {
    constexpr size_t kRoomToGoOn = size_t{1} << 20;
    if (!is_granted_path(vm, host, path) && !vm.has_room_for(BlockAccount::rounded(contents.size()) + kRoomToGoOn))
        return -ENOSPC;
    const Aside aside(vm);
    Location location;
    if (const int result = locate(host, path, location); result < 0) return result;
    host.files().make_private(path);
    const int result = place_file(host, path, contents);
    FileStatus status;
    if (path.ends_with('/') && contents.empty() && host.stat(path, true, status, Purpose::Program) == 0) return 0;
    return to_errno(result);
}

int read_session_file(Vm& vm, SandboxHost& host, std::string_view path, size_t limit, std::string& contents) {
    const Aside aside(vm);
    Location location;
    FileStatus status;
    if (const int result = locate(host, path, location); result < 0) return result;
    if (const int result = host.stat(path, true, status, Purpose::Program); result < 0) return to_errno(result);
    if (status.is_folder()) return -EISDIR;
    if (static_cast<size_t>(status.size) > limit) return -EFBIG;
    const int descriptor = host.open(path, O_RDONLY, 0, Purpose::Program);
    if (descriptor < 0) return to_errno(descriptor);
    contents.resize(static_cast<size_t>(status.size));
    std::span rest(reinterpret_cast<uint8_t*>(contents.data()), contents.size());
    int64_t count = 0;
    while (!rest.empty() && (count = host.read(descriptor, rest)) > 0) rest = rest.subspan(static_cast<size_t>(count));
    contents.resize(contents.size() - rest.size());
    host.close(descriptor);
    return static_cast<int>(std::min<int64_t>(count, 0));
}

std::vector<std::string> list_session_files(Vm& vm, SandboxHost& host) {
    const Aside aside(vm);
    std::vector<std::string> files;
    for (std::vector<std::string> unread = host.files().private_roots(); !unread.empty();) {
        const std::string path = std::move(unread.back());
        unread.pop_back();
        Location location;
        if (locate(host, path, location) < 0 || !host.files().is_in_memory(location) || !location.status) continue;
        if (!location.status->is_folder()) {
            files.push_back(path);
            continue;
        }
        host.list_folder(
            path, [&](std::string_view name) { unread.push_back(path + "/" + std::string(name)); }, Purpose::Program);
    }
    std::ranges::sort(files);
    return files;
}

}  // namespace fathom
