// The kernel's wall by itself: native code in a jailed child, against files and a listener that the test sets up. Each
// attempt is also made without the jail, where it must succeed.
#include "jail/jail.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <netinet/in.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "base/code_space.h"
#include "base/function_ref.h"
#include "base/sanitizers.h"
#include "jail/allow_list.h"
#include "sandbox/broker/file_broker.h"

namespace fathom {
namespace {

constexpr uid_t kNobody = 65534;
constexpr int kSucceeded = 0;
constexpr int kRefused = 1;
constexpr int kBroken = 2;

// Of the child that makes an attempt, which cannot ask once it is jailed.
pid_t own_identity = 0;
FileBroker* own_broker = nullptr;

using Attempt = FunctionRef<bool()>;

// The wait status of a child that makes the attempt.
int wait_for(pid_t child, Attempt attempt) {
    if (child == 0) _exit(attempt() ? kSucceeded : kRefused);
    int status = -1;
    if (child > 0) waitpid(child, &status, 0);
    return status;
}

bool can_fork() {
    return wait_for(fork(), [] { return true; }) == 0;
}
bool can_open(const std::string& path, int flags) { return open(path.c_str(), flags, 0600) >= 0; }

// As a program does, whichever way the grant is reached.
bool can_open_granted(const std::vector<Grant>& grants, size_t index, const FolderRequest& request,
                      FolderAnswer& answer) {
    Budget budget({});
    const std::unique_ptr<GrantedFolder> folder =
        own_broker->is_running() ? own_broker->reach(index, budget) : DirectFolder::open(grants[index].folder);
    return folder->perform(request, answer) == 0;
}

bool can_install_code() {
    const uint8_t piece[64] = {};
    CodeSpace space;
    const auto can_fill = [&] {
        return space.install(piece) && space.install(std::vector<uint8_t>(CodeSpace::kLargestPiece)) &&
               space.allocate_data(1) != nullptr;
    };
    if (!space.claim() || !can_fill()) return false;
    space.clear();
    return can_fill();
}

bool can_protect(size_t offset, size_t size, int protection) {
    return mprotect(CodeSpace::set_aside() + offset, size, protection) == 0;
}

bool hide_landlock() {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    return seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(landlock_create_ruleset), 0) == 0 &&
           seccomp_load(filter) == 0;
}

struct Setting {
    bool is_root;
    bool hides_landlock;
};

class JailTest : public testing::TestWithParam<Setting> {
protected:
    void SetUp() override {
#ifdef FATHOM_ASAN
        GTEST_SKIP() << "this build has no kernel wall";
#endif
        if (GetParam().is_root && geteuid() != 0) GTEST_SKIP() << "the tests do not run as root";
        root_ = "/tmp/fathom-jail-XXXXXX";
        ASSERT_NE(mkdtemp(root_.data()), nullptr);
        chmod(root_.c_str(), 0777);
        for (const char* folder : {"/readable", "/writable", "/secret"}) {
            mkdir(path(folder).c_str(), 0);
            chmod(path(folder).c_str(), 0777);
            std::ofstream(path(folder) + "/file") << "contents";
            chmod((path(folder) + "/file").c_str(), 0666);
        }
        std::filesystem::create_symlink(path("/secret/file"), path("/writable/link"));
        read_only_ = {{path("/readable"), Access::Read}};
        all_ = {read_only_[0], {path("/writable"), Access::Write}};
    }
    void TearDown() override {
        if (!root_.empty()) std::filesystem::remove_all(root_);
    }

    std::string path(const char* inside) const { return root_ + inside; }

    // Without grants, there is no jail.
    static int attempt_with(const std::vector<Grant>* grants, Attempt attempt, const ForkKey* key = nullptr,
                            const JitOptions& jit = {}) {
        const int status = wait_for(fork(), [&] {
            own_identity = getpid();
            if (!GetParam().is_root && geteuid() == 0 && (setgid(kNobody) != 0 || setuid(kNobody) != 0)) _exit(kBroken);
            if (GetParam().hides_landlock && !hide_landlock()) _exit(kBroken);
            FileBroker broker;
            own_broker = &broker;
            if (grants != nullptr && !enter_jail(*grants, jit, broker, key).empty()) _exit(kBroken);
            return attempt();
        });
        return WIFEXITED(status) ? WEXITSTATUS(status) : kBroken;
    }

    void expect_stopped(const char* what, Attempt attempt) const {
        for (const std::vector<Grant>* grants : {&none_, &read_only_, &all_}) {
            EXPECT_EQ(attempt_with(grants, attempt), kRefused) << what << ", with " << grants->size() << " grants";
        }
        EXPECT_EQ(attempt_with(nullptr, attempt), kSucceeded) << what << ", without the jail";
    }

    std::string root_;
    std::vector<Grant> none_;
    std::vector<Grant> read_only_;
    std::vector<Grant> all_;
};

TEST_P(JailTest, KeepsFilesOutOfReach) {
    expect_stopped("read", [&] { return can_open(path("/secret/file"), O_RDONLY); });
    expect_stopped("list", [&] { return can_open(path("/secret"), O_RDONLY | O_DIRECTORY); });
    expect_stopped("follow a link", [&] { return can_open(path("/writable/link"), O_RDONLY); });
    expect_stopped("climb", [&] { return can_open(path("/writable/../secret/file"), O_RDONLY); });
    expect_stopped("create", [&] { return can_open(path("/secret/new"), O_WRONLY | O_CREAT); });
    expect_stopped("write what is readable", [&] { return can_open(path("/readable/file"), O_WRONLY); });
    expect_stopped("link", [&] { return symlink("file", path("/writable/new").c_str()) == 0; });
    expect_stopped("move", [&] {
        return renameat(AT_FDCWD, path("/secret/file").c_str(), AT_FDCWD, path("/writable/taken").c_str()) == 0;
    });
    expect_stopped("remove", [&] { return unlinkat(AT_FDCWD, path("/readable/file").c_str(), 0) == 0; });
}

TEST_P(JailTest, LeavesGrantsUsable) {
    using enum FolderRequest::Action;
    FolderAnswer answer;
    const auto can_read = [&] { return can_open_granted(read_only_, 0, {Open, "file"}, answer); };
    const auto can_create = [&] { return can_open_granted(all_, 1, {Open, "new", "", O_WRONLY | O_CREAT}, answer); };
    EXPECT_EQ(attempt_with(&read_only_, can_read), kSucceeded);
    EXPECT_EQ(attempt_with(&all_, can_create), kSucceeded);
}

TEST_P(JailTest, GivesNoWayOutFromAnOpenFolder) {
    const auto can_climb = [&] {
        FolderAnswer answer;
        if (!can_open_granted(all_, 1, {FolderRequest::Action::Open, ""}, answer)) _exit(kBroken);
        return openat(answer.file.number(), "../secret/file", O_RDONLY) >= 0;
    };
    EXPECT_EQ(attempt_with(&all_, can_climb), kRefused);
    EXPECT_EQ(attempt_with(nullptr, can_climb), kSucceeded);
}

TEST_P(JailTest, LetsEachCLibraryAskForATerminal) {
    const Descriptor file(open(path("/readable/file").c_str(), O_RDONLY));
    const auto is_answered = [&](uint64_t request) {
        char settings[256];
        return attempt_with(&none_, [&] { return ioctl(file.number(), request, settings) != 0 && errno == ENOTTY; });
    };
    EXPECT_EQ(is_answered(TCGETS), kSucceeded);
    EXPECT_EQ(is_answered(kGetWideTerminalSettings), kSucceeded);
    EXPECT_EQ(is_answered(TIOCGWINSZ), kRefused);
}

TEST_P(JailTest, HidesEvenNamesWithoutGrants) {
    EXPECT_EQ(attempt_with(&none_,
                           [&] {
                               struct stat facts {};
                               return stat(root_.c_str(), &facts) == 0;
                           }),
              kRefused);
}

TEST_P(JailTest, HasNoNetwork) {
    const int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof(address);
    ASSERT_TRUE(bind(listener, generic, size) == 0 && listen(listener, 8) == 0 &&
                getsockname(listener, generic, &size) == 0);
    const int spare = socket(AF_INET, SOCK_STREAM, 0);
    expect_stopped("connect", [&] { return connect(socket(AF_INET, SOCK_STREAM, 0), generic, size) == 0; });
    expect_stopped("connect an inherited socket", [&] { return connect(spare, generic, size) == 0; });
    int connections = 0;
    for (int accepted = 0; (accepted = accept(listener, nullptr, nullptr)) >= 0; close(accepted)) ++connections;
    EXPECT_EQ(connections, 2);  // those from outside the jail
    close(spare);
    close(listener);
}

TEST_P(JailTest, HasNoOtherProcesses) {
    expect_stopped("fork", [] { return can_fork(); });
    expect_stopped("execute",
                   [&] { return execl(path("/absent").c_str(), "absent", nullptr) != 0 && errno == ENOENT; });
    expect_stopped("signal", [] { return kill(own_identity, 0) == 0; });
    expect_stopped("map code", [] {
        return mmap(nullptr, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
    });
}

#ifdef __x86_64__
TEST_P(JailTest, LetsTheCompilerMakeCode) {
    const ForkKey key;
    const auto can_in_child = [&] { return wait_for(key.fork(), [] { return can_install_code(); }) == 0; };
    for (const std::vector<Grant>* grants : {&none_, &read_only_, &all_}) {
        EXPECT_EQ(attempt_with(grants, [] { return can_install_code(); }), kSucceeded);
        EXPECT_EQ(attempt_with(grants, can_in_child, &key), kSucceeded);
    }
}
#endif

TEST_P(JailTest, AllowsNoOtherCode) {
    constexpr int kExecutable = PROT_READ | PROT_EXEC;
    constexpr size_t kGranule = Region::kGranule;
    constexpr size_t kData = CodeSpace::kCodeSize + CodeSpace::kGapSize;
    constexpr size_t kLastOfCode = CodeSpace::kCodeSize - kGranule;
    expect_stopped("writable code", [] { return can_protect(0, kGranule, kExecutable | PROT_WRITE); });
    expect_stopped("unreadable code", [] { return can_protect(0, kGranule, PROT_EXEC); });
    expect_stopped("before the code",
                   [] { return mprotect(CodeSpace::set_aside() - kGranule, kGranule, kExecutable) == 0; });
    expect_stopped("the gap", [] { return can_protect(CodeSpace::kCodeSize, kGranule, kExecutable); });
    expect_stopped("the data", [] { return can_protect(kData, kGranule, kExecutable); });
    expect_stopped("into the data", [] { return can_protect(kLastOfCode, kData - kLastOfCode + 1, kExecutable); });
    expect_stopped("a length with high bits",
                   [] { return can_protect(0, (size_t{1} << 32) + kGranule, kExecutable) || errno != EPERM; });
    expect_stopped("an address with other high bits",
                   [] { return can_protect(size_t{1} << 62, kGranule, kExecutable) || errno != EPERM; });
    expect_stopped("a second space", [] {
        CodeSpace first;
        return first.claim() && can_install_code();
    });
    expect_stopped("map over the code", [] {
        return mmap(CodeSpace::set_aside(), 1, kExecutable, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) !=
               MAP_FAILED;
    });
}

TEST_P(JailTest, AllowsNoCodeWithoutTheCompiler) {
    const auto can_use_range = [] { return can_protect(0, Region::kGranule, PROT_READ | PROT_EXEC); };
    EXPECT_EQ(attempt_with(&none_, [] { return can_install_code(); }, nullptr, {.is_enabled = false}), kRefused);
    EXPECT_EQ(attempt_with(&none_, can_use_range, nullptr, {.is_enabled = false}), kRefused);
}

TEST_P(JailTest, LetsOnlyTheHolderOfTheKeyFork) {
    const ForkKey key;
    const auto child_dies_of = [&](Attempt attempt) {
        const int status = wait_for(key.fork(), attempt);
        return status > 0 && WIFSIGNALED(status) && WTERMSIG(status) == SIGSYS;
    };
    EXPECT_EQ(attempt_with(
                  &none_, [&] { return wait_for(key.fork(), [] { return true; }) == 0; }, &key),
              kSucceeded);
    EXPECT_EQ(attempt_with(
                  &none_, [&] { return child_dies_of([&] { return key.fork() >= 0; }); }, &key),
              kSucceeded);
    EXPECT_EQ(attempt_with(
                  &none_, [&] { return child_dies_of([] { return can_fork(); }); }, &key),
              kSucceeded);
}

TEST_P(JailTest, HoldsItsLimits) {
    const Limits limits{.nanoseconds = 1, .memory = size_t{1} << 20};
    const auto can_raise = [&] {
        back_up_limits(limits);
        const rlimit unlimited{RLIM_INFINITY, RLIM_INFINITY};
        return setrlimit(RLIMIT_CPU, &unlimited) == 0;
    };
    const auto can_allocate = [&] {
        back_up_limits(limits);
        return mmap(nullptr, size_t{8} << 30, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) !=
               MAP_FAILED;
    };
    EXPECT_EQ(attempt_with(&none_, can_raise), kRefused);
    EXPECT_EQ(attempt_with(&none_, can_allocate), kRefused);
}

TEST_P(JailTest, KeepsLimitsThatAreLowerAlready) {
    const auto keeps = [](rlimit lower) {
        rlimit after{};
        if (setrlimit(RLIMIT_CPU, &lower) != 0) return false;
        back_up_limits({.nanoseconds = 100'000'000'000});
        return getrlimit(RLIMIT_CPU, &after) == 0 && after.rlim_cur == lower.rlim_cur &&
               after.rlim_max <= lower.rlim_max;
    };
    EXPECT_EQ(attempt_with(&none_, [&] { return keeps({20, RLIM_INFINITY}) && keeps({10, 30}); }), kSucceeded);
}

TEST_P(JailTest, ForgetsWhatItInherited) {
    const auto is_forgotten = [&] {
        static char variable[] = "TOKEN=secret";
        putenv(variable);
        const int descriptor = open(path("/secret/file").c_str(), O_RDONLY);
        forget_inheritance();
        return descriptor >= 0 && close(descriptor) != 0 && variable[sizeof(variable) - 2] == '\0';
    };
    EXPECT_EQ(attempt_with(nullptr, is_forgotten), kSucceeded);
}

TEST_P(JailTest, SaysSoWhereTheKernelRefuses) {
    // Inside one jail, the calls that build another are refused.
    EXPECT_EQ(
        attempt_with(&none_, [] { return enter_jail({}, {}, *own_broker).find("--no-jail") != std::string::npos; }),
        kSucceeded);
}

INSTANTIATE_TEST_SUITE_P(AsEachUser, JailTest,
                         testing::Values(Setting{false, false}, Setting{true, false}, Setting{false, true},
                                         Setting{true, true}),
                         [](const auto& each) {
                             return std::string(each.param.is_root ? "Root" : "Ordinary")
                                 .append(each.param.hides_landlock ? "WithoutLandlock" : "");
                         });

}  // namespace
}  // namespace fathom
