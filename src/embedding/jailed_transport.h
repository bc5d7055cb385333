// The way to a session in a process of its own.
#pragma once

#include "embedding/transport.h"
#include "pools/worker_pool.h"

namespace fathom::v1 {

// The caller's end, and the session's. Throws Error.
std::pair<Descriptor, Descriptor> make_channel();
std::unique_ptr<Transport> make_jailed_transport(Descriptor socket, std::unique_ptr<SessionProcess> process);

}  // namespace fathom::v1
