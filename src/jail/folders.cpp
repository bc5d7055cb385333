// The Landlock rules. https://docs.kernel.org/userspace-api/landlock.html
#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

#include "jail/walls.h"

namespace fathom {
namespace {

// Newer than some systems' headers.
constexpr uint64_t kMoveBetweenFolders = uint64_t{1} << 13;
constexpr uint64_t kTruncate = uint64_t{1} << 14;

constexpr uint64_t kRead = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
constexpr uint64_t kWrite = kRead | LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR |
                            LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG |
                            kMoveBetweenFolders | kTruncate;
constexpr uint64_t kRightsOfFiles =
    LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_EXECUTE | kTruncate;

uint64_t rights_known_to(long version) {
    return (kMoveBetweenFolders - 1) | (version >= 2 ? kMoveBetweenFolders : 0) | (version >= 3 ? kTruncate : 0);
}

struct Rule {
    std::string path;
    uint64_t rights;
};

int add_rule(int rules, const Rule& rule, uint64_t known) {
    const int file = open(rule.path.c_str(), O_PATH | O_CLOEXEC);
    if (file < 0) return 0;  // the program cannot reach it either
    struct stat facts {};
    if (fstat(file, &facts) != 0 || !S_ISDIR(facts.st_mode)) known &= kRightsOfFiles;
    const landlock_path_beneath_attr beneath{rule.rights & known, file};
    const int error = syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &beneath, 0) == 0 ? 0 : errno;
    close(file);
    return error == EBADFD ? 0 : error;  // not a folder of any real file system
}

// The first version of Landlock refuses every move from one folder to another.
int restrict_to(const std::vector<Rule>& allowed, bool needs_moves) {
    const long version = syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
    if (version < 0) return errno;
    if (needs_moves && (rights_known_to(version) & kMoveBetweenFolders) == 0) return EOPNOTSUPP;
    landlock_ruleset_attr handled{};
    handled.handled_access_fs = rights_known_to(version);
    const auto rules = static_cast<int>(syscall(SYS_landlock_create_ruleset, &handled, sizeof(handled), 0));
    if (rules < 0) return errno;
    int error = 0;
    for (const Rule& rule : allowed) {
        if (error == 0) error = add_rule(rules, rule, handled.handled_access_fs);
    }
    if (error == 0 && syscall(SYS_landlock_restrict_self, rules, 0) != 0) error = errno;
    close(rules);
    return error;
}

}  // namespace

int restrict_folders(const std::vector<Grant>& grants) {
    std::vector<Rule> rules;
    rules.reserve(grants.size());
    for (const Grant& grant : grants) rules.push_back({grant.folder, grant.access == Access::Write ? kWrite : kRead});
    return restrict_to(rules, allows_writing(grants));
}

int restrict_to_view(const View& view, Wall wall) {
    std::vector<Rule> rules = {{view.scratch_folder, kWrite | LANDLOCK_ACCESS_FS_MAKE_SYM}, {"/dev/null", kWrite}};
    if (wall == Wall::Namespaces)
        rules.insert(rules.end(), {{"/", LANDLOCK_ACCESS_FS_READ_DIR}, {"/proc/self/maps", kRead}});
    for (const char* device : kDevices) rules.push_back({device, kRead});
    for (const std::string& path : view.readable) rules.push_back({path, kRead | LANDLOCK_ACCESS_FS_EXECUTE});
    for (const std::string& path : view.writable) rules.push_back({path, kWrite});
    // Namespaces can do without Landlock, which is better than a rename that fails.
    return restrict_to(rules, wall == Wall::Namespaces);
}

}  // namespace fathom
