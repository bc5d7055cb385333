// The names that a program sees: granted folders at their own paths, a private /tmp, and four devices.
//
// Fathom resolves "..", and every symbolic link, itself, within these names. Where a path leads is therefore known
// before the kernel sees any of it, and a link that points outside the grants simply leads to nothing.
#pragma once

#include <optional>
#include <set>
#include <utility>

#include "sandbox/files/block_account.h"
#include "sandbox/files/file_tree.h"
#include "sandbox/job.h"

namespace fathom {

struct Location {
    enum class Kind : uint8_t {
        Outside,
        Ancestor,  // a folder on the way to something visible
        Null,
        Standard,
        Inside,
    };

    Path path;  // absolute, and without links
    Kind kind = Kind::Outside;
    bool is_writable = false;
    int descriptor = 0;        // of a standard stream
    FileTree* tree = nullptr;  // null unless inside
    size_t root_size = 0;
    std::optional<FileStatus> status;  // if resolving has had to look it up

    std::string_view inside() const { return relative_to(path.view(), path.view().substr(0, root_size)); }
};

class FileSystem {
public:
    struct Mount {
        std::string root;
        std::string alias;  // the path under which it was granted, which may pass through links
        Access access;
        std::unique_ptr<FileTree> tree;
    };

    // The working folder is the process's, or else the private /tmp.
    FileSystem(Budget& budget, const Job& job, bool works_in_private, HostTape* tape = nullptr);

    // For a session, which records what is granted. They are in the order in which they count.
    std::vector<Mount> exchange_mounts(std::vector<Mount> mounts) { return std::exchange(mounts_, std::move(mounts)); }
    // Gives the path a place in memory, from its first name that leads to nothing, unless it has a place.
    void make_private(std::string_view path);
    // Each with all that lies below it.
    std::vector<std::string> private_roots() const;

    // The last name of the path need not exist. Every use of a tree starts here.
    int resolve(std::string_view path, bool follow_last_link, Purpose purpose, Location& location) const;
    // Lets the program read a source file that lies in a folder for import, as tracebacks and `inspect` do.
    void reveal(std::string_view resolved_path) { revealed_.emplace(resolved_path); }
    // Adds the names in a folder that lead to grants.
    void add_mounted_names(std::string_view folder, std::vector<std::string>& names) const;

    // Whether the program can see the folder that holds the location, or is in it.
    bool shows_folder_of(const Location& location) const;
    bool is_in_memory(const Location& location) const {
        return location.tree == private_tree_.get() ||
               (location.tree != nullptr && location.tree == further_tree_.get());
    }

    BlockAccount& channel_account() { return channel_account_; }

    std::string_view working_folder() const { return working_folder_; }
    std::string_view first_working_folder() const { return first_working_folder_; }
    void set_working_folder(std::string_view resolved_path) { working_folder_ = resolved_path; }

private:
    void classify(Purpose purpose, Location& location) const;
    const Mount* find_mount(std::string_view path, Purpose purpose) const;
    bool is_private(std::string_view path) const;
    std::string_view skip_plain_folders(std::string_view path, Purpose purpose, Location& location) const;
    int find_link(Location& location, bool must_be_folder, Path& target) const;

    Budget& budget_;
    BlockAccount channel_account_{budget_};
    std::vector<Mount> mounts_;
    HostTape* tape_;
    std::unique_ptr<FileTree> private_tree_;
    std::unique_ptr<FileTree> further_tree_;  // from the root down, for make_private()
    std::vector<std::string> further_roots_;
    std::set<std::string, std::less<>> revealed_;
    std::string working_folder_;
    std::string first_working_folder_;
};

}  // namespace fathom
