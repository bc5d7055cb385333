// See ForkKey in jail.h. The key must never be copied out of its page: a child would find the copy. So the kernel
// writes it straight into the filter, and it reaches a register only for the length of the call.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstddef>

#include "jail/jail.h"

namespace fathom {
namespace {

// The key's halves are the fifth and sixth arguments, which a plain fork does not use. The other filter checks the
// architecture.
constexpr sock_filter kFilter[] = {
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clone, 0, 4),
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[4])),
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 0, 0, 3),
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[5])),
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 0, 0, 1),
    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
};
constexpr size_t kFirstHalf = 3;
constexpr size_t kSecondHalf = 5;

long fork_with(long flags, const uint32_t& first, const uint32_t& second) {
#if defined(__x86_64__)
    long result = SYS_clone;
    asm volatile("movl %1, %%r8d; movl %2, %%r9d; syscall; xorl %%r8d, %%r8d; xorl %%r9d, %%r9d"
                 : "+a"(result)
                 : "m"(first), "m"(second), "D"(flags), "S"(0L)
                 : "rcx", "r8", "r9", "r11", "cc", "memory");
    return result;
#elif defined(__aarch64__)
    long result = 0;
    asm volatile(
        "ldr w4, %1; ldr w5, %2; mov x0, %3; mov x1, xzr; mov x8, %4; svc 0; mov x4, xzr; mov x5, xzr; mov %0, x0"
        : "=r"(result)
        : "Q"(first), "Q"(second), "r"(flags), "i"(SYS_clone)
        : "x0", "x1", "x4", "x5", "x8", "memory");
    return result;
#else
#error "The jail supports x86-64 and AArch64."
#endif
}

pid_t as_result_of_fork(long result) {
    if (result < 0) errno = static_cast<int>(-result);
    return result < 0 ? -1 : static_cast<pid_t>(result);
}

}  // namespace

struct ForkKey::Page {
    sock_filter filter[std::size(kFilter)];
};

ForkKey::ForkKey(bool serves_sessions) : serves_sessions_(serves_sessions) {
    void* page = mmap(nullptr, sizeof(Page), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    page_ = page == MAP_FAILED ? nullptr : static_cast<Page*>(page);
}

ForkKey::~ForkKey() {
    if (page_ != nullptr) munmap(page_, sizeof(Page));
}

const char* ForkKey::enforce() const {
    if (page_ == nullptr) return "mmap";
    // Unlike MADV_WIPEONFORK, gVisor has it too.
    if (madvise(page_, sizeof(Page), MADV_DONTFORK) != 0) return "MADV_DONTFORK";
    std::ranges::copy(kFilter, page_->filter);
    for (const size_t half : {kFirstHalf, kSecondHalf}) {
        if (getrandom(&page_->filter[half].k, sizeof(uint32_t), 0) != sizeof(uint32_t)) return "getrandom";
    }
    const sock_fprog program{std::size(kFilter), page_->filter};
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program, 0, 0) == 0 ? nullptr : "seccomp";
}

pid_t ForkKey::fork() const {
    if (page_ == nullptr) return ::fork();
    const long result = fork_with(SIGCHLD, page_->filter[kFirstHalf].k, page_->filter[kSecondHalf].k);
    if (result == 0) page_ = nullptr;
    return as_result_of_fork(result);
}

bool ForkKey::reveal(int descriptor) const {
    return page_ != nullptr && std::ranges::all_of(std::array{kFirstHalf, kSecondHalf}, [&](size_t half) {
               return write(descriptor, &page_->filter[half].k, sizeof(uint32_t)) == sizeof(uint32_t);
           });
}

pid_t ForkKey::fork_sibling(uint64_t key) {
    return as_result_of_fork(
        fork_with(CLONE_PARENT | SIGCHLD, static_cast<uint32_t>(key), static_cast<uint32_t>(key >> 32)));
}

}  // namespace fathom
