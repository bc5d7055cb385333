// The seccomp allow-list. Any other call fails with EPERM.
#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>

#include <bit>
#include <csignal>

#include "base/code_space.h"
#include "jail/allow_list.h"
#include "jail/walls.h"

namespace fathom {
namespace {

void allow_computing(AllowList& list) {
    list.allow({SCMP_SYS(read), SCMP_SYS(write), SCMP_SYS(close), SCMP_SYS(brk), SCMP_SYS(munmap), SCMP_SYS(mremap),
                SCMP_SYS(madvise), SCMP_SYS(clock_gettime), SCMP_SYS(clock_nanosleep), SCMP_SYS(getrandom),
                SCMP_SYS(rt_sigreturn), SCMP_SYS(restart_syscall), SCMP_SYS(exit_group)});
    list.allow_if(SCMP_SYS(mmap), {lacks(2, PROT_EXEC), lacks(3, MAP_SHARED)});
    list.allow_if(SCMP_SYS(setitimer), {equals(0, ITIMER_PROF)});
    list.allow_if(SCMP_SYS(mprotect), {lacks(2, PROT_EXEC)});
    list.allow_if(SCMP_SYS(prlimit64), {equals(0, 0)});  // its own, which it has no capability to raise
}

// A filter cannot add the length to the address. So it bounds each, and what begins in the code ends before the data.
void allow_making_code(AllowList& list, const char* code) {
    static_assert(std::has_single_bit(CodeSpace::kCodeSize) && std::has_single_bit(CodeSpace::kGapSize));
    list.allow_if(SCMP_SYS(mprotect), {masks_to(0, ~(CodeSpace::kCodeSize - 1), std::bit_cast<uintptr_t>(code)),
                                       lacks(1, ~(CodeSpace::kGapSize - 1)), equals(2, PROT_READ | PROT_EXEC)});
}

void allow_standard_streams(AllowList& list) {
    list.allow({SCMP_SYS(poll), SCMP_SYS(ppoll), SCMP_SYS(lseek), SCMP_SYS(fstat), SCMP_SYS(getcwd)});
    list.allow_seeing_terminals();
}

void allow_forking(AllowList& list, const ForkKey& key) {
    list.allow_if(SCMP_SYS(clone), {equals(0, SIGCHLD)});  // ForkKey's own filter asks for more
    if (key.serves_sessions()) list.allow_if(SCMP_SYS(clone), {equals(0, CLONE_PARENT | SIGCHLD)});
    list.allow({SCMP_SYS(wait4), SCMP_SYS(recvmsg), SCMP_SYS(getppid)});
    list.allow_if(SCMP_SYS(prctl), {equals(0, PR_SET_PDEATHSIG), equals(1, SIGKILL)});
    list.allow_if(SCMP_SYS(prctl), {equals(0, PR_SET_THP_DISABLE)});
}

void allow_open_files(AllowList& list, bool may_write) {
    list.allow({SCMP_SYS(getdents64), SCMP_SYS(pread64)});
    if (may_write) list.allow({SCMP_SYS(ftruncate), SCMP_SYS(pwrite64)});
}

void allow_broker(AllowList& list) { list.allow({SCMP_SYS(recvmsg), SCMP_SYS(wait4)}); }

void allow_paths(AllowList& list, bool may_write) {
    list.allow(
        {SCMP_SYS(newfstatat), SCMP_SYS(readlink), SCMP_SYS(readlinkat), SCMP_SYS(faccessat), SCMP_SYS(faccessat2)});
    if (!may_write) return list.allow_if(SCMP_SYS(openat), {lacks(2, O_ACCMODE | O_CREAT | O_TRUNC)});
    list.allow({SCMP_SYS(openat), SCMP_SYS(mkdirat), SCMP_SYS(unlinkat), SCMP_SYS(renameat), SCMP_SYS(utimensat)});
    constexpr uint64_t kSpecialBits = 07000;
    list.allow_if(SCMP_SYS(chmod), {lacks(1, kSpecialBits)});
    list.allow_if(SCMP_SYS(fchmodat), {lacks(2, kSpecialBits)});
    list.allow_if(kChangeModeWithFlags, {lacks(2, kSpecialBits)});
}

}  // namespace

int restrict_system_calls(const std::vector<Grant>& grants, bool has_broker, const ForkKey* key, const char* code) {
    AllowList list;
    allow_computing(list);
    if (code != nullptr) allow_making_code(list, code);
    if (key != nullptr) allow_forking(list, *key);
    if (key == nullptr || !grants.empty()) allow_standard_streams(list);
    if (!grants.empty()) {
        allow_open_files(list, allows_writing(grants));
        has_broker ? allow_broker(list) : allow_paths(list, allows_writing(grants));
    }
    return list.install();
}

}  // namespace fathom
