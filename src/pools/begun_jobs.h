// Which job each worker took last, in a file that outlasts the pool's process. If that is killed, its caller reads
// there which jobs had not begun. A message for each job would tell the same, but would have to wake the caller.
#pragma once

#include <sys/mman.h>

#include <cstdint>
#include <tuple>

#include "machine/descriptor.h"
#include "machine/errors.h"

namespace fathom {

class BegunJobs {
public:
    BegunJobs() : file_(memfd_create("fathom-begun", MFD_CLOEXEC)) {
        if (!file_.is_open()) throw UsageError(with_reason("can't start a pool: memfd_create"));
    }

    int descriptor() const { return file_.number(); }
    // Any thread may call it.
    void note(size_t worker, uint64_t ticket) const {
        std::ignore = pwrite(file_.number(), &ticket, sizeof(ticket), static_cast<off_t>(worker * sizeof(ticket)));
    }

private:
    Descriptor file_;
};

}  // namespace fathom
