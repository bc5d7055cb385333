#include "sandbox/files/folder_trail.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

namespace fathom {

int FolderTrail::reach(std::string_view path) {
    size_t depth = 0;
    while (!path.empty()) {
        const std::string_view name = first_component(path);
        path.remove_prefix(std::min(name.size() + 1, path.size()));
        if (!holds(depth, name)) {
            drop_from(depth);
            if (const int result = descend(name); result < 0) return result;
        }
        depth = std::min(depth + 1, folders_.size());
        checked_count_ = std::max(checked_count_, depth);
    }
    return descriptor_above(depth);
}

// An open folder's number cannot pass to another. The time of change is for file systems whose numbers are not unique.
bool FolderTrail::holds(size_t depth, std::string_view name) const {
    if (depth >= folders_.size() || folders_[depth].name != name) return false;
    if (depth < checked_count_) return true;
    const Folder& folder = folders_[depth];
    struct stat facts {};
    return fstatat(descriptor_above(depth), folder.name.c_str(), &facts, AT_SYMLINK_NOFOLLOW) == 0 &&
           S_ISDIR(facts.st_mode) && facts.st_dev == folder.status.device && facts.st_ino == folder.status.inode &&
           to_nanoseconds(facts.st_ctim) == folder.status.changed;
}

int FolderTrail::descend(std::string_view name) {
    Folder inner{std::string(name), -1, {}};
    inner.descriptor =
        openat(descriptor_above(folders_.size()), inner.name.c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (inner.descriptor < 0) return -errno;
    if (folders_.size() == kMostHeld) {
        // It takes its parent's place, under a name that matches none.
        drop_from(kMostHeld - 1);
        inner.name.clear();
    } else if (const int result = describe_descriptor(inner.descriptor, inner.status); result < 0) {
        close(inner.descriptor);
        return result;
    }
    folders_.push_back(std::move(inner));
    return 0;
}

void FolderTrail::drop_from(size_t depth) {
    for (; folders_.size() > depth; folders_.pop_back()) close(folders_.back().descriptor);
    checked_count_ = std::min(checked_count_, depth);
}

}  // namespace fathom
