// The seccomp allow-lists of a CPython: the fork server's, and the narrower one of each trial.
#include <fcntl.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "jail/allow_list.h"
#include "jail/walls.h"

namespace fathom {
namespace {

constexpr uint64_t kSetIdentityBits = 06000;
constexpr uint64_t kNewNamespaces =
    CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNET;

void allow_memory(AllowList& list) {
    list.allow({SCMP_SYS(brk), SCMP_SYS(munmap), SCMP_SYS(mremap), SCMP_SYS(mprotect), SCMP_SYS(madvise),
                SCMP_SYS(msync), SCMP_SYS(membarrier)});
    // Memory that is both shared and anonymous could be hidden from the count.
    list.allow_if(SCMP_SYS(mmap), {lacks(3, MAP_SHARED)});
    list.allow_if(SCMP_SYS(mmap), {lacks(3, MAP_ANONYMOUS)});
}

void allow_threads_and_time(AllowList& list) {
    list.allow({SCMP_SYS(futex), SCMP_SYS(set_robust_list), SCMP_SYS(set_tid_address), SCMP_SYS(rseq),
                SCMP_SYS(sched_yield), SCMP_SYS(sched_getaffinity), SCMP_SYS(sched_get_priority_max),
                SCMP_SYS(sched_get_priority_min), SCMP_SYS(getcpu), SCMP_SYS(exit), SCMP_SYS(exit_group)});
    list.answer(ENOSYS, {SCMP_SYS(clone3)});  // a filter cannot see its flags, and the C library then tries clone
    list.allow({SCMP_SYS(clock_gettime), SCMP_SYS(clock_getres), SCMP_SYS(clock_nanosleep), SCMP_SYS(nanosleep),
                SCMP_SYS(gettimeofday), SCMP_SYS(time), SCMP_SYS(times), SCMP_SYS(getrusage), SCMP_SYS(alarm),
                SCMP_SYS(setitimer), SCMP_SYS(getitimer), SCMP_SYS(pause), SCMP_SYS(restart_syscall)});
    list.allow({SCMP_SYS(rt_sigaction), SCMP_SYS(rt_sigprocmask), SCMP_SYS(rt_sigreturn), SCMP_SYS(rt_sigpending),
                SCMP_SYS(rt_sigsuspend), SCMP_SYS(rt_sigtimedwait), SCMP_SYS(sigaltstack)});
}

void allow_self_knowledge(AllowList& list) {
    list.allow({SCMP_SYS(getpid), SCMP_SYS(getppid), SCMP_SYS(gettid), SCMP_SYS(getuid), SCMP_SYS(geteuid),
                SCMP_SYS(getgid), SCMP_SYS(getegid), SCMP_SYS(getgroups), SCMP_SYS(getpgrp), SCMP_SYS(uname),
                SCMP_SYS(sysinfo), SCMP_SYS(getrandom), SCMP_SYS(getrlimit), SCMP_SYS(arch_prctl), SCMP_SYS(wait4)});
    list.allow_if(SCMP_SYS(prlimit64), {equals(0, 0)});  // its own, which it has no capability to raise
    for (const int option : {PR_SET_NAME, PR_GET_NAME}) list.allow_if(SCMP_SYS(prctl), {equals(0, option)});
}

void allow_descriptors(AllowList& list) {
    list.allow({SCMP_SYS(read), SCMP_SYS(write), SCMP_SYS(readv), SCMP_SYS(writev), SCMP_SYS(pread64),
                SCMP_SYS(pwrite64), SCMP_SYS(lseek), SCMP_SYS(sendfile), SCMP_SYS(close), SCMP_SYS(close_range),
                SCMP_SYS(dup), SCMP_SYS(dup2), SCMP_SYS(dup3), SCMP_SYS(pipe), SCMP_SYS(pipe2), SCMP_SYS(eventfd2)});
    list.allow({SCMP_SYS(poll), SCMP_SYS(ppoll), SCMP_SYS(select), SCMP_SYS(pselect6), SCMP_SYS(epoll_create1),
                SCMP_SYS(epoll_ctl), SCMP_SYS(epoll_wait), SCMP_SYS(epoll_pwait)});
    // asyncio wakes itself through a pair. Unlike a datagram socket, it cannot be turned to another address.
    list.allow_if(SCMP_SYS(socketpair),
                  {equals(0, AF_UNIX), masks_to(1, ~uint32_t{SOCK_CLOEXEC | SOCK_NONBLOCK}, SOCK_STREAM)});
    list.allow({SCMP_SYS(sendto), SCMP_SYS(recvfrom), SCMP_SYS(getsockname), SCMP_SYS(getpeername),
                SCMP_SYS(getsockopt), SCMP_SYS(shutdown)});
    for (const int command : {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_GETLK, F_SETLK, F_SETLKW}) {
        list.allow_if(SCMP_SYS(fcntl), {equals(1, command)});
    }
    list.allow_if(SCMP_SYS(fcntl), {equals(1, F_SETFL), lacks(2, O_ASYNC)});  // which has a terminal send signals
    for (const int request : {TIOCGWINSZ, FIONBIO, FIONREAD, FIOCLEX, FIONCLEX}) {
        list.allow_if(SCMP_SYS(ioctl), {equals(1, request)});
    }
    list.allow_seeing_terminals();
}

// Before Linux 6.2, Landlock lets a file that is opened for reading be emptied.
void allow_opening(AllowList& list, int call, unsigned flags) {
    const scmp_arg_cmp has_plain_mode = lacks(flags + 1, kSetIdentityBits);
    list.allow_if(call, {lacks(flags, O_ACCMODE | O_TRUNC | O_CREAT)});
    list.allow_if(call, {lacks(flags, O_TRUNC), has_plain_mode});
    for (const int access : {O_WRONLY, O_RDWR})
        list.allow_if(call, {masks_to(flags, O_ACCMODE, access), has_plain_mode});
}

void allow_files(AllowList& list) {
    allow_opening(list, SCMP_SYS(open), 1);
    allow_opening(list, SCMP_SYS(openat), 2);
    list.allow({SCMP_SYS(stat),       SCMP_SYS(lstat),      SCMP_SYS(fstat),    SCMP_SYS(newfstatat),
                SCMP_SYS(statx),      SCMP_SYS(statfs),     SCMP_SYS(fstatfs),  SCMP_SYS(access),
                SCMP_SYS(faccessat),  SCMP_SYS(faccessat2), SCMP_SYS(readlink), SCMP_SYS(readlinkat),
                SCMP_SYS(getdents64), SCMP_SYS(getcwd),     SCMP_SYS(chdir),    SCMP_SYS(fchdir),
                SCMP_SYS(umask),      SCMP_SYS(flock),      SCMP_SYS(fsync),    SCMP_SYS(fdatasync)});
    list.allow({SCMP_SYS(mkdir), SCMP_SYS(mkdirat), SCMP_SYS(rmdir), SCMP_SYS(unlink), SCMP_SYS(unlinkat),
                SCMP_SYS(rename), SCMP_SYS(renameat), SCMP_SYS(renameat2), SCMP_SYS(link), SCMP_SYS(linkat),
                SCMP_SYS(symlink), SCMP_SYS(symlinkat), SCMP_SYS(ftruncate)});
    // The library does without these, if it is told so in the usual way.
    list.answer(ENOSYS, {SCMP_SYS(copy_file_range)});
    list.answer(EOPNOTSUPP, {SCMP_SYS(fallocate), SCMP_SYS(listxattr), SCMP_SYS(llistxattr), SCMP_SYS(flistxattr)});
}

// A read-only mount stops these, and Landlock does not. Copying a file makes them, so they must seem to work.
void allow_changing_attributes(AllowList& list, Wall wall) {
    if (wall != Wall::Namespaces) {
        return list.answer(
            0, {SCMP_SYS(chmod), SCMP_SYS(fchmod), SCMP_SYS(fchmodat), kChangeModeWithFlags, SCMP_SYS(utimensat)});
    }
    list.allow({SCMP_SYS(utimensat), SCMP_SYS(truncate)});
    for (const int call : {SCMP_SYS(chmod), SCMP_SYS(fchmod)}) list.allow_if(call, {lacks(1, kSetIdentityBits)});
    for (const int call : {SCMP_SYS(fchmodat), kChangeModeWithFlags}) list.allow_if(call, {lacks(2, kSetIdentityBits)});
}

void allow_python(AllowList& list, Wall wall) {
    allow_memory(list);
    allow_threads_and_time(list);
    allow_self_knowledge(list);
    allow_descriptors(list);
    allow_files(list);
    allow_changing_attributes(list, wall);
}

}  // namespace

int restrict_server_calls(Wall wall) {
    AllowList list;
    allow_python(list, wall);
    list.allow({SCMP_SYS(execve), SCMP_SYS(sendmsg), SCMP_SYS(recvmsg), SCMP_SYS(kill), SCMP_SYS(tgkill)});
    list.allow_if(SCMP_SYS(clone), {lacks(0, kNewNamespaces)});
    for (const int option : {PR_SET_PDEATHSIG, PR_SET_SECCOMP}) list.allow_if(SCMP_SYS(prctl), {equals(0, option)});
    return list.install();
}

std::string make_trial_filter(Wall wall) {
    AllowList list;
    allow_python(list, wall);
    list.allow_if(SCMP_SYS(clone), {masks_to(0, CLONE_THREAD | kNewNamespaces, CLONE_THREAD)});
    for (const int call : {SCMP_SYS(kill), SCMP_SYS(tgkill)}) list.allow_if(call, {equals(0, kOwnProcess)});

    const int file = memfd_create("filter", MFD_CLOEXEC);
    if (file < 0) return {};
    std::string program(list.write_to(file) == 0 ? static_cast<size_t>(lseek(file, 0, SEEK_END)) : 0, '\0');
    if (pread(file, program.data(), program.size(), 0) != std::ssize(program)) program.clear();
    close(file);
    return program;
}

}  // namespace fathom
