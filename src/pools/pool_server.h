// The process behind a Pool of the Python package. python/fathom/_server.py is its other half.
//
// Its standard input is a PacketChannel to the caller, whom it trusts, and it ends when that closes. A request is a
// letter, a ticket and a number of eight bytes each, and a body. A reply is the ticket and a body of JSON.
//
//   'j'  runs the job in the body; the number is its line. The reply is its result, unless it is cancelled.
//   'd'  carries a socket, for the 's' that follows with the same ticket.
//   's'  opens the session that the body describes. The reply has its bounds and its "engine", or an "error".
//   'f'  adopts the process of this number, a fork of the session whose ticket is the body.
//   'c'  cancels the job, or ends the session, that has this ticket.
//   'i'  interrupts the session's run that has this number.
//
// Before all replies comes a packet that says how many workers there are, in digits, and carries the file of
// begun_jobs.h.
#pragma once

#include "workers/supervisor/supervisor.h"

namespace fathom {

inline constexpr std::string_view kPoolArgument = "--internal-pool";

// Throws UsageError if no worker can start.
void serve_pool(const BatchOptions& options);

}  // namespace fathom
