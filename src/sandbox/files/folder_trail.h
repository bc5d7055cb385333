// The way down from a granted folder to one inside it, a name at a time, so that the kernel never follows a link.
//
// The folders on the latest way stay open, since the next path mostly shares them. Each operation asks again whether
// each name still means the folder that is held, so one that was moved or replaced from outside is not used.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sandbox/files/file_tree.h"

namespace fathom {

class FolderTrail {
public:
    explicit FolderTrail(int root) : root_(root) {}
    FolderTrail(const FolderTrail&) = delete;
    FolderTrail& operator=(const FolderTrail&) = delete;
    ~FolderTrail() { drop_from(0); }

    // A descriptor of the folder, which is good until the next call, or a negated errno value.
    int reach(std::string_view path);
    // Every folder must be checked again before it is used.
    void doubt() { checked_count_ = 0; }

private:
    // The program's own files need descriptors too.
    static constexpr size_t kMostHeld = 16;

    struct Folder {
        std::string name;
        int descriptor;
        FileStatus status;
    };

    int descriptor_above(size_t depth) const { return depth == 0 ? root_ : folders_[depth - 1].descriptor; }
    bool holds(size_t depth, std::string_view name) const;
    int descend(std::string_view name);
    void drop_from(size_t depth);

    int root_;
    std::vector<Folder> folders_;
    size_t checked_count_ = 0;
};

}  // namespace fathom
