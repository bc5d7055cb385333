// The supervisor's end of one worker. All that a child sends is untrusted, and bounded in size and in time.
#pragma once

#include <sys/types.h>

#include "sandbox/records/descriptor.h"
#include "sandbox/worker/protocol.h"

namespace fathom {

// One thread must do everything with it: the kernel kills the worker when the thread that started it ends.
class WorkerProcess {
public:
    // Throws UsageError if no worker can start. The setup must outlive it.
    explicit WorkerProcess(const WorkerSetup& setup) : setup_(setup) { start(); }
    WorkerProcess(const WorkerProcess&) = delete;
    WorkerProcess& operator=(const WorkerProcess&) = delete;
    ~WorkerProcess();

    // Runs one trial in a new child. A child or a worker that dies gives a verdict too, and the worker is replaced.
    Reply run(const Request& request);

private:
    void start();
    bool try_to_start();
    void stop();
    Descriptor start_child();
    bool await_previous_child();

    const WorkerSetup& setup_;
    pid_t process_ = 0;
    Descriptor control_;
    Descriptor waiting_child_;  // forked ahead, for the next trial
    // A trial is over with its reply, so that the next can start while its child exits.
    bool is_status_due_ = false;
};

}  // namespace fathom
