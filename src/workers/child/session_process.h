// The life of a session in a process of its own, which a worker has forked.
#pragma once

#include "sandbox/runner.h"

namespace fathom {

// For the worker, before it enters the jail: its children inherit this, and could not set it up.
void prepare_for_sessions();

// Gets the settings and the caller's channel from `socket`, and then answers the caller until either side ends.
// The job and the trial are the runner's.
//
// One message is for the process itself: ["fork", the ForkKey in hexadecimal], which carries a socket. The answer is
// ["reply", errno, null]. The copy then says ["forked"] on that socket, by which the kernel tells its process id.
[[noreturn]] void serve_session(Runner& runner, Job& job, Trial& trial, int socket);

}  // namespace fathom
