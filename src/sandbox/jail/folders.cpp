// The Landlock rules. https://docs.kernel.org/userspace-api/landlock.html
#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

#include "sandbox/jail/walls.h"

namespace fathom {
namespace {

// Newer than some systems' headers.
constexpr uint64_t kMoveBetweenFolders = uint64_t{1} << 13;
constexpr uint64_t kTruncate = uint64_t{1} << 14;

constexpr uint64_t kRead = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
constexpr uint64_t kWrite = kRead | LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR |
                            LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG |
                            kMoveBetweenFolders | kTruncate;

uint64_t rights_known_to(long version) {
    return (kMoveBetweenFolders - 1) | (version >= 2 ? kMoveBetweenFolders : 0) | (version >= 3 ? kTruncate : 0);
}

int allow_folder(int rules, const Grant& grant, uint64_t known) {
    const int folder = open(grant.folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return 0;  // the program cannot reach it either
    const landlock_path_beneath_attr rule{(grant.access == Access::Write ? kWrite : kRead) & known, folder};
    const int error = syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0 ? 0 : errno;
    close(folder);
    return error == EBADFD ? 0 : error;  // not a folder of any real file system
}

}  // namespace

int restrict_folders(const std::vector<Grant>& grants) {
    const long version = syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
    if (version < 0) return errno;
    landlock_ruleset_attr handled{};
    handled.handled_access_fs = rights_known_to(version);
    const auto rules = static_cast<int>(syscall(SYS_landlock_create_ruleset, &handled, sizeof(handled), 0));
    if (rules < 0) return errno;
    int error = 0;
    for (const Grant& grant : grants) {
        if (error == 0) error = allow_folder(rules, grant, handled.handled_access_fs);
    }
    if (error == 0 && syscall(SYS_landlock_restrict_self, rules, 0) != 0) error = errno;
    close(rules);
    return error;
}

}  // namespace fathom
