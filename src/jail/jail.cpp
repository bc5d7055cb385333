// See jail.h.
#include "jail/jail.h"

#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/code_space.h"
#include "base/sanitizers.h"
#include "jail/walls.h"
#include "machine/descriptors.h"
#include "machine/resource_limits.h"
#include "sandbox/broker/file_broker.h"

namespace fathom {
namespace {

// The sanitizers start threads, read /proc and map terabytes, so their build has no kernel wall.
#ifdef FATHOM_ASAN
constexpr bool kHasKernelWall = false;
#else
constexpr bool kHasKernelWall = true;
#endif

// Other processors keep the interpreter, and so need no executable memory.
#ifdef __x86_64__
constexpr bool kHasNativeCode = true;
#else
constexpr bool kHasNativeCode = false;
#endif

std::string refusal(const char* feature, int error) {
    return std::string("this kernel cannot give the jail (") + feature + ": " + std::strerror(error) +
           "); pass --no-jail to run with the interpreter as the only wall";
}

}  // namespace

// Root keeps only its right to other users' files, so that a granted folder works as it does for the caller.
int drop_capabilities() {
    constexpr uint32_t kKept = 1U << CAP_DAC_OVERRIDE | 1U << CAP_FOWNER;
    __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
    __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {};
    if (syscall(SYS_capget, &header, sets) != 0) return errno;
    if (sets[0].permitted == 0 && sets[1].permitted == 0) return 0;
    sets[0] = {sets[0].effective & kKept, sets[0].permitted & kKept, 0};
    sets[1] = {};
    return syscall(SYS_capset, &header, sets) == 0 ? 0 : errno;
}

std::string enter_jail(const std::vector<Grant>& grants, const JitOptions& jit, FileBroker& broker,
                       const ForkKey* key) {
    if (!kHasKernelWall) return {};
    lower_limit(RLIMIT_CORE, 0);
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) return refusal("no_new_privs", errno);
    if (const int error = drop_capabilities()) return refusal("capabilities", error);
    // Only Landlock makes it safe to allow a call that takes a path.
    if (!grants.empty() && restrict_folders(grants) != 0) {
        const Clients clients = key == nullptr           ? Clients::Owner
                                : key->serves_sessions() ? Clients::Descendants
                                                         : Clients::Children;
        if (const int error = broker.start(grants, clients)) {
            return std::string("can't start the process that opens granted files: ") + std::strerror(error);
        }
    }
    if (const char* feature = key != nullptr ? key->enforce() : nullptr) return refusal(feature, errno);
    const char* const code = kHasNativeCode && jit.is_enabled ? CodeSpace::set_aside() : nullptr;
    const int error = restrict_system_calls(grants, broker.is_running(), key, code);
    if (error != 0) return refusal("seccomp", error);
    return {};
}

std::string enter_cpython_jail(Wall wall, View& view) {
    const auto failure = [](const char* feature, int error) {
        return feature + (": " + std::string(std::strerror(error)));
    };
    lower_limit(RLIMIT_CORE, 0);
    if (wall == Wall::None) return {};
    if (const int error = wall == Wall::Namespaces ? enter_private_root(view) : 0) return failure("namespaces", error);
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) return failure("no_new_privs", errno);
    if (const int error = drop_capabilities()) return failure("capabilities", error);
    if (const int error = restrict_to_view(view, wall); error != 0 && wall == Wall::Landlock) {
        return failure("Landlock", error);
    }
    if (const int error = restrict_server_calls(wall)) return failure("seccomp", error);
    return {};
}

void forget_inheritance(std::vector<int> kept) {
    close_other_descriptors(std::move(kept));
    if (!kHasKernelWall) return;
    for (char** variable = environ; *variable != nullptr; ++variable) explicit_bzero(*variable, std::strlen(*variable));
    *environ = nullptr;
}

void back_up_limits(const Limits& limits) {
    if (!kHasKernelWall) return;
    constexpr uint64_t kNanosecondsPerSecond = 1'000'000'000;
    constexpr uint64_t kSpareSeconds = 5;
    if (limits.nanoseconds != kUnlimited) {
        lower_limit(RLIMIT_CPU, limits.nanoseconds / kNanosecondsPerSecond * 2 + kSpareSeconds);
    }
    // The kernel counts what is mapped for writing, which is far more than what is touched and charged.
    constexpr size_t kMappedPerCharged = 16;
    constexpr size_t kSpareBytes = size_t{4} << 30;
    lower_limit(RLIMIT_DATA, saturating_add(saturating_multiply(limits.memory, kMappedPerCharged), kSpareBytes));
}

}  // namespace fathom
