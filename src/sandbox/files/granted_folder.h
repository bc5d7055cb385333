// What can be done in a granted folder of the machine. Errors are negated errno values.
//
// Every action walks down from the folder's own descriptor, one name at a time, and never lets the kernel follow a
// link. So it stays inside the folder even if another process swaps a name for a link after the path was resolved.
#pragma once

#include <sys/stat.h>

#include <memory>
#include <string>
#include <string_view>

#include "machine/descriptor.h"
#include "sandbox/files/folder_trail.h"

namespace fathom {

// Paths are as a FileTree takes them.
struct FolderRequest {
    enum class Action : uint8_t {
        Describe,
        ReadLink,
        Open,
        MakeFolder,
        RemoveFile,
        RemoveFolder,
        Rename,
        ChangeMode,
        ChangeTimes,
    };
    static constexpr Action kLastAction = Action::ChangeTimes;

    bool is_change() const {
        return action == Action::Open ? changes_file(flags) : action != Action::Describe && action != Action::ReadLink;
    }

    Action action;
    std::string_view path;
    std::string_view new_path = {};
    int flags = 0;
    uint32_t mode = 0;
    int64_t accessed = 0;
    int64_t modified = 0;
};

struct FolderAnswer {
    struct stat facts {};  // after Describe
    std::string target;    // after ReadLink
    Descriptor file;       // after Open: a regular file or a folder
};

// This process reaches it by itself, or through the broker.
class GrantedFolder {
public:
    virtual ~GrantedFolder() = default;

    // Absolute, and without links.
    virtual const std::string& root() const = 0;
    // As FileTree's.
    virtual void begin_operation() = 0;
    virtual int perform(const FolderRequest& request, FolderAnswer& answer) = 0;
};

class DirectFolder final : public GrantedFolder {
public:
    // Null if it cannot be opened.
    static std::unique_ptr<DirectFolder> open(const std::string& path);
    DirectFolder(std::string root, Descriptor folder)
        : root_(std::move(root)), folder_(std::move(folder)), trail_(folder_.number()) {}

    const std::string& root() const override { return root_; }
    int descriptor() const { return folder_.number(); }
    void begin_operation() override { trail_.doubt(); }
    int perform(const FolderRequest& request, FolderAnswer& answer) override;

private:
    int rename(int folder, const char* name, std::string_view new_path) const;

    std::string root_;
    Descriptor folder_;
    FolderTrail trail_;
};

}  // namespace fathom
