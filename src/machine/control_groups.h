// What this process's control groups allow it, as in a container or under SLURM.
// https://docs.kernel.org/admin-guide/cgroup-v2.html, and cgroup-v1/ beside it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace fathom {

// Each limit is the least of the group's own and of those that it lies in, or SIZE_MAX if there is none.
class ControlGroups {
public:
    ControlGroups();
    // `membership` is as /proc/self/cgroup has it.
    ControlGroups(std::string membership, std::string mount_folder);

    size_t memory() const;
    // The quota of CPU time, rounded up to whole cores.
    size_t cores() const;
    // Processes and threads together.
    size_t tasks() const;

private:
    struct Lineage {
        std::vector<std::string> folders;
        bool is_first_version = false;
    };

    Lineage find_lineage(std::string_view controller) const;

    std::string membership_;
    std::string mount_folder_;
};

}  // namespace fathom
