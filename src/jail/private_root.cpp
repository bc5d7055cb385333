// A mount namespace whose root holds only a View. Everything keeps its path, and the links on the way to it.
#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <map>
#include <set>

#include "jail/walls.h"
#include "sandbox/files/path.h"

namespace fathom {
namespace {

// Newer than some systems' headers, and the same on every architecture.
constexpr long kOpenTree = 428;
constexpr long kMoveMount = 429;
constexpr long kSetMountAttributes = 442;
constexpr unsigned kCloneTree = 1;
constexpr unsigned kWholeTree = 0x8000;
constexpr unsigned kFromDescriptor = 4;
constexpr uint64_t kReadOnly = 1;
constexpr uint64_t kNoSetIdentity = 2;

// Any folder would do to build the root on. This one is sure to exist, since Fathom was started through it.
constexpr const char* kBuildingSite = "/proc";
constexpr int kMostLinks = 40;

bool write_text(const char* path, const std::string& text) {
    const int file = open(path, O_WRONLY | O_CLOEXEC);
    const bool is_written = file >= 0 && write(file, text.data(), text.size()) == std::ssize(text);
    if (file >= 0) close(file);
    return is_written;
}

bool enter_namespaces() {
    const auto to_itself = [](unsigned id) {
        return std::to_string(id).append(" ").append(std::to_string(id)).append(" 1");
    };
    const std::string user = to_itself(geteuid());
    const std::string group = to_itself(getegid());
    const bool has_entered = unshare(CLONE_NEWNS) == 0 ||
                             (unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 && write_text("/proc/self/setgroups", "deny") &&
                              write_text("/proc/self/uid_map", user) && write_text("/proc/self/gid_map", group));
    return has_entered && mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0;
}

bool set_attributes(int folder, const char* path, unsigned flags, uint64_t attributes) {
    const uint64_t change[4] = {attributes};
    return syscall(kSetMountAttributes, folder, path, flags, change, sizeof(change)) == 0;
}

// From the building site, which is the working folder.
std::string on_site(const std::string& path) { return std::string(".").append(path); }

bool mount_memory(const std::string& path, const char* options) {
    return mount("tmpfs", path.c_str(), "tmpfs", MS_NOSUID | MS_NODEV, options) == 0;
}

bool bind_folder(const std::string& source, const std::string& target) {
    return mkdir(source.c_str(), 0755) == 0 && mount(source.c_str(), target.c_str(), nullptr, MS_BIND, nullptr) == 0;
}

class Root {
public:
    explicit Root(View& view) : view_(view) {
        for (const std::string& path : view.readable) show(path, false);
        for (const std::string& path : view.writable) show(path, true);
        for (const char* device : kDevices) show(device, false);
        follow(view.working_folder);
        view.scratch_folder = shown_.contains("/tmp") || links_.contains("/tmp") ? "/private" : "/tmp";
        folders_.insert({view.scratch_folder, "/proc", "/proc/self"});
        links_.emplace("/proc/self/exe", follow(view.executable));  // the loader finds $ORIGIN by it
        links_.emplace("/dev/shm", view.scratch_folder);            // for semaphores
        // A program could replace a link in its own folder, for later programs to follow, but not a mount.
        for (const auto& [path, target] : links_) {
            if (is_in_scratch_folder(path)) shown_.emplace(path, Shown{});
        }
        plan_data_folder();
    }

    // The frame is finished before anything real is attached, so nothing is ever made in a real folder.
    bool enter() {
        return copy_trees() && mount_memory(kBuildingSite, "mode=755") && chdir(kBuildingSite) == 0 && build_frame() &&
               attach_trees() && syscall(SYS_pivot_root, ".", ".") == 0 && umount2(".", MNT_DETACH) == 0 &&
               chdir("/") == 0;
    }

private:
    struct Shown {
        bool is_writable = false;
        int tree = -1;
    };

    bool is_in_scratch_folder(const std::string& path) const { return parent_of(path) == view_.scratch_folder; }

    void plan_data_folder() {
        std::string& path = view_.data_folder;
        if (path.empty()) return;
        const std::string parent(parent_of(path));
        if (folders_.contains(path) || links_.contains(path) || links_.contains(parent) || shown_.contains(parent))
            return path.clear();
        folders_.insert({parent, path});
        view_.writable.push_back(path);
    }

    // The two private folders are halves of one file system, so that one measure counts both.
    bool split_scratch_folder() const {
        const std::string whole = on_site(view_.scratch_folder);
        return view_.data_folder.empty() ||
               (bind_folder(whole + "/data", on_site(view_.data_folder)) && bind_folder(whole + "/scratch", whole));
    }

    // Notes the folders and links on the way. Returns the path without links, or nothing if there is no such file.
    std::string follow(std::string rest) {
        std::string reached;
        for (int link_count = 0; !rest.empty();) {
            const std::string name = rest.substr(0, rest.find('/'));
            rest.erase(0, name.size() + 1);
            if (name == "..") reached.erase(std::min(reached.rfind('/'), reached.size()));
            if (name.empty() || name == "." || name == "..") continue;
            const std::string path = std::string(reached).append("/").append(name);
            struct stat facts {};
            if (lstat(path.c_str(), &facts) != 0) return {};
            if (!S_ISLNK(facts.st_mode)) {
                if (S_ISDIR(facts.st_mode)) folders_.insert(path);
                reached = path;
                continue;
            }
            char target[PATH_MAX];
            const ssize_t size = readlink(path.c_str(), target, sizeof(target));
            if (size <= 0 || ++link_count > kMostLinks) return {};
            rest.insert(0, "/").insert(0, links_[path].assign(target, static_cast<size_t>(size)));
            if (target[0] == '/') reached.clear();
        }
        return reached.empty() ? "/" : reached;
    }

    void show(const std::string& path, bool is_writable) {
        const std::string real = follow(path);
        if (real == "/") return show_all(is_writable);
        if (!real.empty()) shown_[real].is_writable |= is_writable;
    }

    void show_all(bool is_writable) {
        DIR* listing = opendir("/");
        if (listing == nullptr) return;
        while (const dirent* entry = readdir(listing)) {
            const std::string path = std::string("/").append(entry->d_name);
            if (follow(path) != "/") show(path, is_writable);
        }
        closedir(listing);
    }

    bool is_covered(const std::string& path, bool is_writable) const {
        return std::ranges::any_of(shown_, [&](const auto& other) {
            return path.starts_with(other.first + "/") && other.second.is_writable >= is_writable;
        });
    }

    bool copy_trees() {
        for (auto& [path, shown] : shown_) {
            if (is_covered(path, shown.is_writable)) continue;
            const unsigned flags = kCloneTree | kWholeTree | O_CLOEXEC | AT_SYMLINK_NOFOLLOW;
            shown.tree = static_cast<int>(syscall(kOpenTree, AT_FDCWD, path.c_str(), flags));
            const uint64_t attributes = kNoSetIdentity | (shown.is_writable ? 0 : kReadOnly);
            if (shown.tree < 0 || !set_attributes(shown.tree, "", AT_EMPTY_PATH | kWholeTree, attributes)) return false;
        }
        return true;
    }

    // A folder in the scratch folder is a mount of its own, so that a program cannot move or fill it.
    bool build_frame() const {
        std::vector<std::string> mounts = {"."};
        for (const std::string& path : folders_) {
            if (mkdir(on_site(path).c_str(), 0755) != 0) return false;
            if (path != view_.scratch_folder && !is_in_scratch_folder(path)) continue;
            if (!mount_memory(on_site(path), "mode=755")) return false;
            if (path == view_.scratch_folder && !split_scratch_folder()) return false;
            if (path != view_.scratch_folder) mounts.push_back(on_site(path));
        }
        for (const auto& [path, target] : links_) {
            if (symlink(target.c_str(), on_site(path).c_str()) != 0 && errno != EEXIST) return false;
        }
        for (const auto& [path, shown] : shown_) {
            if (mknod(on_site(path).c_str(), S_IFREG | 0644, 0) != 0 && errno != EEXIST) return false;
        }
        // Packages that find /proc/self look here for the libraries that are loaded.
        if (mknod("./proc/self/maps", S_IFREG | 0444, 0) != 0 && errno != EEXIST) return false;
        return std::ranges::all_of(
            mounts, [](const std::string& path) { return set_attributes(AT_FDCWD, path.c_str(), 0, kReadOnly); });
    }

    bool attach_trees() const {
        return std::ranges::all_of(shown_, [](const auto& entry) {
            const int tree = entry.second.tree;
            return tree < 0 ||
                   syscall(kMoveMount, tree, "", AT_FDCWD, on_site(entry.first).c_str(), kFromDescriptor) == 0;
        });
    }

    View& view_;
    // In each of them, a folder comes before what it holds.
    std::set<std::string> folders_;
    std::map<std::string, std::string> links_;
    std::map<std::string, Shown> shown_;
};

}  // namespace

int enter_private_root(View& view) { return enter_namespaces() && Root(view).enter() ? 0 : errno; }

}  // namespace fathom
