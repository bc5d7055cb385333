// The kernel's wall: what a process can still do after a bug has let a program run native code in it.
// docs/security.md says what it stops, and what it does not.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

#include "base/limits.h"
#include "sandbox/job.h"

namespace fathom {

// The right to fork inside the jail, which a process does not pass on to its children.
//
// Installing a filter in each child would cost as much as a small job. So children inherit their parent's, which allows
// a fork only with a random key in an unused argument, and kills on a wrong one. The key lies in a page that the kernel
// leaves out of each child. A session is told the key only when its caller asks it to fork.
class ForkKey {
public:
    explicit ForkKey(bool serves_sessions = false);
    ForkKey(const ForkKey&) = delete;
    ForkKey& operator=(const ForkKey&) = delete;
    ~ForkKey();

    // As fork(), for a process with one thread.
    pid_t fork() const;
    // Writes it straight from its page, as a 64-bit number.
    bool reveal(int descriptor) const;
    // For a session that has been told it. The new process is a child of the worker too, so it can outlive this one.
    static pid_t fork_sibling(uint64_t key);
    bool serves_sessions() const { return serves_sessions_; }
    // Makes the kernel demand the key from now on. Returns the feature that it refused, with errno, or else null.
    const char* enforce() const;

private:
    struct Page;
    mutable Page* page_;  // null in a child
    bool serves_sessions_;
};

// Confines this process, which must have one thread, for good. It keeps its open descriptors, its memory, and the
// granted folders. It starts the broker if it can reach those only so. With a key, it may also start and await
// children. If it may compile, it can make code in the process's CodeSpace, and otherwise nowhere. Returns why the
// kernel cannot, or else nothing.
std::string enter_jail(const std::vector<Grant>& grants, const JitOptions& jit, FileBroker& broker,
                       const ForkKey* key = nullptr);

// Closes all descriptors but the standard ones and `kept`, and overwrites the environment.
void forget_inheritance(std::vector<int> kept = {});

// Has the kernel end or starve the process, well after these limits should have ended its run.
void back_up_limits(const Limits& limits);

}  // namespace fathom
