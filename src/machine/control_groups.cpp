// See control_groups.h.
#include "machine/control_groups.h"

#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <utility>

#include "machine/machine.h"

namespace fathom {
namespace {

// Takes it from the text, with its separator.
std::string_view take_field(std::string_view& text, char separator) {
    const std::string_view field = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(field.size() + 1, text.size()));
    return field;
}

bool lists(std::string_view names, std::string_view wanted) {
    while (!names.empty()) {
        if (take_field(names, ',') == wanted) return true;
    }
    return false;
}

size_t parse_limit(std::string_view text) {
    size_t limit = SIZE_MAX;  // which "max" and "-1" leave as it is
    std::from_chars(text.data(), text.data() + text.size(), limit);
    return limit;
}

size_t read_limit(const std::string& path) { return parse_limit(read_path(path).value_or("")); }

size_t least_limit(const std::vector<std::string>& folders, const char* file) {
    size_t least = SIZE_MAX;
    for (const std::string& folder : folders) least = std::min(least, read_limit(folder + file));
    return least;
}

size_t to_cores(size_t quota, size_t period) {
    if (quota == SIZE_MAX || period == SIZE_MAX || period == 0) return SIZE_MAX;
    return quota / period + (quota % period != 0 ? 1 : 0);
}

}  // namespace

ControlGroups::ControlGroups() : ControlGroups(read_path("/proc/self/cgroup").value_or(""), "/sys/fs/cgroup") {}

ControlGroups::ControlGroups(std::string membership, std::string mount_folder)
    : membership_(std::move(membership)), mount_folder_(std::move(mount_folder)) {}

ControlGroups::Lineage ControlGroups::find_lineage(std::string_view controller) const {
    Lineage lineage;
    std::string_view group;
    for (std::string_view rest = membership_; !rest.empty() && !lineage.is_first_version;) {
        std::string_view line = take_field(rest, '\n');
        take_field(line, ':');
        const std::string_view controllers = take_field(line, ':');
        lineage.is_first_version = lists(controllers, controller);
        if (lineage.is_first_version || controllers.empty()) group = line;
    }
    std::string top = mount_folder_;
    if (lineage.is_first_version) top.append("/").append(controller);
    if (group == "/") group = "";
    // A container may see only its own part of the hierarchy, and yet be told the whole path.
    while (!group.empty() && access((top + std::string(group)).c_str(), F_OK) != 0) {
        group.remove_prefix(std::min(group.find('/', 1), group.size()));
    }
    for (; group.starts_with('/'); group = group.substr(0, group.rfind('/'))) {
        lineage.folders.push_back(top + std::string(group));
    }
    lineage.folders.push_back(top);
    return lineage;
}

size_t ControlGroups::memory() const {
    const Lineage lineage = find_lineage("memory");
    return least_limit(lineage.folders, lineage.is_first_version ? "/memory.limit_in_bytes" : "/memory.max");
}

size_t ControlGroups::cores() const {
    const Lineage lineage = find_lineage("cpu");
    size_t least = SIZE_MAX;
    for (const std::string& folder : lineage.folders) {
        if (lineage.is_first_version) {
            const size_t quota = read_limit(folder + "/cpu.cfs_quota_us");
            least = std::min(least, to_cores(quota, read_limit(folder + "/cpu.cfs_period_us")));
        } else {
            const std::string text = read_path(folder + "/cpu.max").value_or("");
            std::string_view rest = text;
            const size_t quota = parse_limit(take_field(rest, ' '));
            least = std::min(least, to_cores(quota, parse_limit(rest)));
        }
    }
    return least;
}

size_t ControlGroups::tasks() const { return least_limit(find_lineage("pids").folders, "/pids.max"); }

}  // namespace fathom
