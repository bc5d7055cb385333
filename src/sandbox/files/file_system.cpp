#include "sandbox/files/file_system.h"

#include <unistd.h>

#include <algorithm>
#include <climits>

#include "sandbox/broker/file_broker.h"

namespace fathom {
namespace {

constexpr std::string_view kPrivateFolder = "/tmp";
constexpr std::string_view kNullDevice = "/dev/null";
constexpr std::string_view kStandardDevices[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
constexpr int kMostLinks = 40;

// Moves an absolute path by one component, by its spelling alone. False if it gets too long.
bool step(Path& path, std::string_view name) {
    if (name.empty() || name == ".") return true;
    if (name == "..") return path.assign(parent_of(path.view()));
    return (path.view() == "/" || path.append("/")) && path.append(name);
}

std::string spelled_path(std::string_view working_folder, std::string_view path) {
    Path result;
    result.assign(path.starts_with('/') ? "/" : working_folder);
    while (!path.empty()) {
        const std::string_view name = first_component(path);
        step(result, name);
        path.remove_prefix(std::min(name.size() + 1, path.size()));
    }
    return std::string(result.view());
}

}  // namespace

FileSystem::FileSystem(Budget& budget, const Job& job, bool works_in_private, HostTape* tape)
    : budget_(budget), tape_(tape), private_tree_(make_memory_tree(budget, tape)) {
    char folder[PATH_MAX];
    if (works_in_private) {
        working_folder_ = kPrivateFolder;
    } else {
        working_folder_ = getcwd(folder, sizeof(folder)) != nullptr ? folder : "/";
    }
    first_working_folder_ = working_folder_;
    if (!works_in_private && !job.real_filename.empty()) reveal(job.real_filename);
    for (size_t index = 0; index < job.grants.size(); ++index) {
        const Grant& grant = job.grants[index];
        std::unique_ptr<GrantedFolder> granted = job.broker != nullptr && job.broker->is_running()
                                                     ? job.broker->reach(index, budget)
                                                     : DirectFolder::open(grant.folder);
        if (granted == nullptr) continue;
        std::string root = granted->root();
        mounts_.push_back({std::move(root), spelled_path(working_folder_, grant.folder), grant.access,
                           make_disk_tree(budget, std::move(granted))});
    }
    // Where grants overlap, the first that fits decides: the most generous, and then the outermost.
    std::sort(mounts_.begin(), mounts_.end(), [](const Mount& left, const Mount& right) {
        return left.access != right.access ? left.access > right.access : left.root.size() < right.root.size();
    });
}

void FileSystem::make_private(std::string_view path) {
    const std::string whole = spelled_path(working_folder_, path);
    Location location;
    location.path.assign("/");
    for (std::string_view rest = whole; !rest.empty();) {
        const std::string_view name = first_component(rest);
        rest.remove_prefix(std::min(name.size() + 1, rest.size()));
        step(location.path, name);
        classify(Purpose::Import, location);
        if (location.kind != Location::Kind::Ancestor) break;
        if (Path target; find_link(location, true, target) != 0) return;
    }
    if (location.kind != Location::Kind::Outside) return;
    if (further_tree_ == nullptr) further_tree_ = make_memory_tree(budget_, tape_);
    const std::string_view root = relative_to(further_roots_.emplace_back(location.path.view()), "/");
    for (size_t end = root.find('/'); end != std::string_view::npos; end = root.find('/', end + 1)) {
        further_tree_->make_folder(root.substr(0, end), 0755);
    }
}

std::vector<std::string> FileSystem::private_roots() const {
    std::vector<std::string> roots = further_roots_;
    roots.emplace_back(kPrivateFolder);
    return roots;
}

const FileSystem::Mount* FileSystem::find_mount(std::string_view path, Purpose purpose) const {
    for (const Mount& mount : mounts_) {
        if (!is_within(path, mount.root)) continue;
        if (mount.access == Access::Import) {
            // A program in the machine's /tmp still has a private one, whose files come first.
            FileStatus status;
            const bool is_hidden = path != kPrivateFolder && is_private(path) &&
                                   private_tree_->stat(relative_to(path, kPrivateFolder), status) == 0;
            if (!is_hidden && (purpose == Purpose::Import || revealed_.contains(path))) return &mount;
        } else if (mount.root != "/" || !is_within(path, kPrivateFolder)) {
            return &mount;
        }
    }
    return nullptr;
}

// A folder of the machine's /tmp that holds a grant or the working folder is not private. What is written there without
// a grant must be refused, and not vanish with the run.
bool FileSystem::is_private(std::string_view path) const {
    if (!is_within(path, kPrivateFolder)) return false;
    const std::string_view name = first_component(relative_to(path, kPrivateFolder));
    if (name.empty()) return true;
    const std::string_view top = path.substr(0, kPrivateFolder.size() + 1 + name.size());
    return !is_within(first_working_folder_, top) &&
           std::none_of(mounts_.begin(), mounts_.end(),
                        [&](const Mount& mount) { return is_within(mount.root, top) || is_within(mount.alias, top); });
}

void FileSystem::classify(Purpose purpose, Location& location) const {
    const std::string_view path = location.path.view();
    const auto place_inside = [&](FileTree& tree, std::string_view root, bool is_writable) {
        location.kind = Location::Kind::Inside;
        location.tree = &tree;
        location.root_size = root.size();
        location.is_writable = is_writable;
    };
    const auto leads_to_grant = [&](const Mount& mount) {
        return (mount.access != Access::Import || purpose == Purpose::Import) &&
               (is_within(mount.root, path) || is_within(mount.alias, path));
    };
    location.tree = nullptr;
    location.status.reset();
    location.is_writable = false;
    const auto* device = std::find(std::begin(kStandardDevices), std::end(kStandardDevices), path);
    if (device != std::end(kStandardDevices)) {
        location.kind = Location::Kind::Standard;
        location.descriptor = static_cast<int>(device - kStandardDevices);
    } else if (path == kNullDevice) {
        location.kind = Location::Kind::Null;
    } else if (const Mount* mount = find_mount(path, purpose)) {
        place_inside(*mount->tree, mount->root, mount->access == Access::Write);
    } else if (is_private(path)) {
        place_inside(*private_tree_, kPrivateFolder, true);
    } else if (is_within(kNullDevice, path) || std::ranges::any_of(mounts_, leads_to_grant)) {
        location.kind = Location::Kind::Ancestor;
    } else if (std::ranges::any_of(further_roots_, [&](const std::string& root) { return is_within(path, root); })) {
        place_inside(*further_tree_, "/", true);
    } else if (std::ranges::any_of(further_roots_, [&](const std::string& root) { return is_within(root, path); })) {
        location.kind = Location::Kind::Ancestor;
    } else {
        location.kind = Location::Kind::Outside;
    }
}

// Returns 1, with the link's target, if the location is a link, and 0 if it is anything else that the walk can pass.
int FileSystem::find_link(Location& location, bool must_be_folder, Path& target) const {
    if (location.tree != nullptr) {
        FileStatus status;
        const int result = location.tree->stat(location.inside(), status);
        if (result == 0 && status.is_link()) return location.tree->read_link(location.inside(), target) < 0 ? -EIO : 1;
        if (result == 0) location.status = status;
        if (result == 0) return must_be_folder && !status.is_folder() ? -ENOTDIR : 0;
        return result;
    }
    for (const Mount& mount : mounts_) {
        if (mount.alias != mount.root && mount.alias == location.path.view()) return target.assign(mount.root) ? 1 : 0;
    }
    return 0;
}

// A tree follows no link, so one question to it can show that all but the last name of a path are folders. Then the
// location moves there. Returns what is left to walk.
std::string_view FileSystem::skip_plain_folders(std::string_view path, Purpose purpose, Location& location) const {
    const std::string_view folders = parent_of(path);
    if (folders.empty() || path.ends_with('/') || folders.find("..") != std::string_view::npos) return path;
    Location parent;
    parent.path.assign(location.path.view());
    for (std::string_view rest = folders; !rest.empty();) {
        const std::string_view name = first_component(rest);
        if (!step(parent.path, name)) return path;
        rest.remove_prefix(std::min(name.size() + 1, rest.size()));
    }
    classify(purpose, parent);
    FileStatus status;
    if (parent.tree == nullptr || parent.tree->stat(parent.inside(), status) != 0 || !status.is_folder()) return path;
    location.path.assign(parent.path.view());
    return path.substr(folders.size());
}

int FileSystem::resolve(std::string_view path, bool follow_last_link, Purpose purpose, Location& location) const {
    if (path.empty()) return -ENOENT;
    for (const Mount& mount : mounts_) mount.tree->begin_operation();
    Path spliced;  // what is left to walk, once a link has been replaced by its target
    if (!location.path.assign(path.starts_with('/') ? "/" : working_folder_) || path.size() > Path::kLongest) {
        return -ENAMETOOLONG;
    }
    path = skip_plain_folders(path, purpose, location);
    classify(purpose, location);
    for (int links = 0; !path.empty();) {
        const std::string_view name = first_component(path);
        const bool must_be_folder = name.size() < path.size();
        const std::string_view after = path.substr(name.size());
        const bool is_last = after.find_first_not_of('/') == std::string_view::npos;
        path = after.substr(must_be_folder ? 1 : 0);
        if (name.empty()) continue;
        if (!step(location.path, name)) return -ENAMETOOLONG;
        classify(purpose, location);
        budget_.check_time();  // and no steps, which must not depend on where a folder lies on the machine
        if (!must_be_folder && !follow_last_link && location.tree != nullptr) break;

        Path target;
        const int found = find_link(location, must_be_folder, target);
        if (found < 0) return is_last && found == -ENOENT ? 0 : found;
        if (found == 0) continue;
        if (++links > kMostLinks) return -ELOOP;
        location.path.assign(target.view().starts_with('/') ? "/" : parent_of(location.path.view()));
        classify(purpose, location);
        if (!target.append(after)) return -ENAMETOOLONG;
        spliced.assign(target.view());
        path = spliced.view();
    }
    return 0;
}

bool FileSystem::shows_folder_of(const Location& location) const {
    Location folder;
    folder.path.assign(parent_of(location.path.view()));
    classify(Purpose::Program, folder);
    return location.kind != Location::Kind::Outside || folder.kind != Location::Kind::Outside ||
           folder.path.view() == working_folder_;
}

void FileSystem::add_mounted_names(std::string_view folder, std::vector<std::string>& names) const {
    if (folder != kPrivateFolder) return;
    for (const Mount& mount : mounts_) {
        if (mount.access == Access::Import || mount.root == folder || !is_within(mount.root, folder)) continue;
        names.emplace_back(first_component(relative_to(mount.root, folder)));
    }
}

}  // namespace fathom
