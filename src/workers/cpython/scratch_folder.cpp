// See scratch_folder.h.
#include "workers/cpython/scratch_folder.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <cstdio>

#include "machine/descriptors.h"
#include "machine/errors.h"
#include "workers/child/protocol.h"

namespace fathom {
namespace {

// About what the kernel spends on a file that is empty.
constexpr size_t kBytesPerFile = 1024;

Descriptor open_folder(int parent, const std::string& name) {
    return Descriptor(openat(parent, name.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

std::vector<std::string> list_names(const Descriptor& folder) {
    std::vector<std::string> names;
    lseek(folder.number(), 0, SEEK_SET);
    list_open_folder(folder.number(), names);
    return names;
}

// A tree that is too deep to measure counts as too large.
size_t measure_tree(const Descriptor& folder, size_t depth) {
    constexpr size_t kDeepest = 100;
    constexpr size_t kBytesPerBlock = 512;
    if (depth == kDeepest) return SIZE_MAX;
    size_t total = 0;
    for (const std::string& name : list_names(folder)) {
        struct stat facts {};
        if (fstatat(folder.number(), name.c_str(), &facts, AT_SYMLINK_NOFOLLOW) != 0) continue;
        total = saturating_add(total, kBytesPerFile + static_cast<size_t>(facts.st_blocks) * kBytesPerBlock);
        if (!S_ISDIR(facts.st_mode)) continue;
        total = saturating_add(total, measure_tree(open_folder(folder.number(), name), depth + 1));
    }
    return total;
}

// A folder stays, but whatever its mode was, it can then be opened and moved.
bool remove_file(const Descriptor& folder, const std::string& name) {
    if (unlinkat(folder.number(), name.c_str(), 0) == 0) return true;
    if (errno == EISDIR) fchmodat(folder.number(), name.c_str(), S_IRWXU, 0);
    return false;
}

}  // namespace

ScratchFolder::ScratchFolder(Descriptor mounted) : folder_(std::move(mounted)) {
    // The server may have begun to write here already.
    for (const std::string& name : list_names(folder_)) {
        struct statx facts {};
        statx(folder_.number(), name.c_str(), AT_SYMLINK_NOFOLLOW, 0, &facts);
        if ((facts.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0) mount_points_.insert(name);
    }
}

ScratchFolder::ScratchFolder() {
    const char* chosen = std::getenv("TMPDIR");
    const std::string parent = chosen != nullptr && *chosen == '/' ? chosen : "/tmp";
    path_ = parent + "/fathom-XXXXXX";
    if (mkdtemp(path_.data()) == nullptr) throw UsageError(with_reason("can't make a folder in " + parent));
    folder_ = open_folder(AT_FDCWD, path_);
}

ScratchFolder::~ScratchFolder() {
    if (!is_mounted() && empty_out()) rmdir(path_.c_str());
}

size_t ScratchFolder::measure() const {
    if (!is_mounted()) return measure_tree(folder_, 0);
    struct statfs facts {};
    fstatfs(folder_.number(), &facts);
    return (facts.f_blocks - facts.f_bfree) * facts.f_bsize + (facts.f_files - facts.f_ffree) * kBytesPerFile;
}

Descriptor ScratchFolder::open_file(std::string_view name, int flags) const {
    constexpr std::string_view kOwnPath = "/tmp/";
    if (name.starts_with(kOwnPath)) name.remove_prefix(kOwnPath.size());
    Descriptor folder = open_folder(folder_.number(), ".");
    for (size_t end = 0; (end = name.find('/')) != std::string_view::npos; name.remove_prefix(end + 1)) {
        const std::string step(name.substr(0, end));
        if (step.empty()) continue;
        errno = EACCES;
        if (step == ".." || mount_points_.contains(step)) return Descriptor();
        if ((flags & O_CREAT) != 0) mkdirat(folder.number(), step.c_str(), 0755);
        folder = open_folder(folder.number(), step);
    }
    return Descriptor(
        openat(folder.number(), std::string(name).c_str(), flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0644));
}

void ScratchFolder::place(const NamedFile& file) const {
    const Descriptor placed = open_file(file.name, O_WRONLY | O_CREAT | O_TRUNC);
    if (!placed.is_open() || !write_fully(placed.number(), file.contents)) {
        throw BadRecord(with_reason("the file '" + file.name + "' cannot be placed for CPython"));
    }
}

std::optional<std::string> ScratchFolder::fetch(const std::string& name, size_t most) const {
    return read_plain_file(open_file(name, O_RDONLY), saturating_add(most, 1));
}

// Its own folders move to the top, for a later round. So depth costs neither stack nor descriptors.
bool ScratchFolder::dissolve(const std::string& name, size_t& moved_count) const {
    const Descriptor folder = open_folder(folder_.number(), name);
    for (const std::string& inner : list_names(folder)) {
        if (remove_file(folder, inner)) continue;
        std::string free_name;
        do {
            free_name = std::to_string(moved_count++);
        } while (faccessat(folder_.number(), free_name.c_str(), F_OK, AT_SYMLINK_NOFOLLOW) == 0);
        renameat(folder.number(), inner.c_str(), folder_.number(), free_name.c_str());
    }
    return unlinkat(folder_.number(), name.c_str(), AT_REMOVEDIR) == 0;
}

bool ScratchFolder::empty_out() const {
    fchmod(folder_.number(), S_IRWXU);
    size_t moved_count = 0;
    for (bool has_found = true; std::exchange(has_found, false);) {
        for (const std::string& name : list_names(folder_)) {
            if (mount_points_.contains(name)) continue;
            if (!remove_file(folder_, name) && !dissolve(name, moved_count)) return false;
            has_found = true;
        }
    }
    futimens(folder_.number(), nullptr);
    return true;
}

std::optional<std::string> read_plain_file(const Descriptor& file, size_t most) {
    struct stat facts {};
    if (fstat(file.number(), &facts) != 0 || !S_ISREG(facts.st_mode)) return std::nullopt;
    std::string contents;
    while (contents.size() < most) {
        char block[size_t{64} << 10];
        const ssize_t count = read(file.number(), block, std::min(sizeof(block), most - contents.size()));
        if (count <= 0) break;
        contents.append(block, static_cast<size_t>(count));
    }
    return contents;
}

}  // namespace fathom
