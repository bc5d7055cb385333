// See granted_folder.h.
#include "sandbox/files/granted_folder.h"

#include <fcntl.h>

#include <climits>
#include <cstdio>
#include <cstdlib>

namespace fathom {
namespace {

// A program may not make a file that runs with its owner's rights.
constexpr uint32_t kPermissionBits = 0777;
constexpr int kFlagsOfPrograms = O_ACCMODE | O_APPEND | O_CREAT | O_EXCL | O_TRUNC | O_DIRECTORY;

timespec to_timespec(int64_t nanoseconds) {
    constexpr int64_t kSecond = 1'000'000'000;
    const int64_t fraction = (nanoseconds % kSecond + kSecond) % kSecond;
    return {nanoseconds / kSecond - (nanoseconds % kSecond < 0 ? 1 : 0), fraction};
}

// A path as the *at() calls take it: an open folder, and one name in it.
struct Entry {
    Entry(FolderTrail& trail, std::string_view path) : folder(trail.reach(parent_of(path))) {
        name.assign(path.empty() ? "." : relative_to(path, parent_of(path)));
    }

    int folder;  // or an error
    Path name;
};

int open_file(int folder, const char* name, const FolderRequest& request, Descriptor& file) {
    // Devices and named pipes lead elsewhere, and could block for ever.
    const auto is_special = [](uint32_t mode) { return !S_ISREG(mode) && !S_ISDIR(mode) && !S_ISLNK(mode); };
    struct stat facts {};
    const int found = checked(fstatat(folder, name, &facts, AT_SYMLINK_NOFOLLOW));
    if (found == -ENOENT && (request.flags & O_CREAT) == 0) return found;
    if (found == 0 && is_special(facts.st_mode)) return -EPERM;
    const int flags = (request.flags & kFlagsOfPrograms) | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
    Descriptor opened(openat(folder, name, flags, request.mode & kPermissionBits));
    if (!opened.is_open()) return -errno;
    if (FileStatus status; describe_descriptor(opened.number(), status) < 0 || is_special(status.mode)) return -EPERM;
    file = std::move(opened);
    return 0;
}

int read_link(int folder, const char* name, std::string& target) {
    char text[Path::kLongest];
    const ssize_t size = readlinkat(folder, name, text, sizeof(text));
    if (size < 0) return -errno;
    target.assign(text, static_cast<size_t>(size));
    return 0;
}

int change_times(int folder, const char* name, const FolderRequest& request) {
    const timespec times[] = {to_timespec(request.accessed), to_timespec(request.modified)};
    return checked(utimensat(folder, name, times, AT_SYMLINK_NOFOLLOW));
}

}  // namespace

std::unique_ptr<DirectFolder> DirectFolder::open(const std::string& path) {
    char root[PATH_MAX];
    if (realpath(path.c_str(), root) == nullptr) return nullptr;
    Descriptor folder(::open(root, O_PATH | O_DIRECTORY | O_CLOEXEC));
    return folder.is_open() ? std::make_unique<DirectFolder>(root, std::move(folder)) : nullptr;
}

int DirectFolder::perform(const FolderRequest& request, FolderAnswer& answer) {
    using enum FolderRequest::Action;
    const Entry entry(trail_, request.path);
    const int folder = entry.folder;
    if (folder < 0) return folder;
    const char* name = entry.name.c_str();
    // A folder that the trail holds may be the one to go.
    if (request.action == RemoveFolder || request.action == Rename) trail_.doubt();
    switch (request.action) {
        case Describe: return checked(fstatat(folder, name, &answer.facts, AT_SYMLINK_NOFOLLOW));
        case ReadLink: return read_link(folder, name, answer.target);
        case Open: return open_file(folder, name, request, answer.file);
        case MakeFolder: return checked(mkdirat(folder, name, request.mode & kPermissionBits));
        case RemoveFile: return checked(unlinkat(folder, name, 0));
        case RemoveFolder: return checked(unlinkat(folder, name, AT_REMOVEDIR));
        case Rename: return rename(folder, name, request.new_path);
        case ChangeMode: return checked(fchmodat(folder, name, request.mode & kPermissionBits, AT_SYMLINK_NOFOLLOW));
        case ChangeTimes: return change_times(folder, name, request);
    }
    return -EINVAL;
}

int DirectFolder::rename(int folder, const char* name, std::string_view new_path) const {
    FolderTrail other_trail(folder_.number());
    const Entry target(other_trail, new_path);
    return target.folder < 0 ? target.folder : checked(renameat(folder, name, target.folder, target.name.c_str()));
}

}  // namespace fathom
