// A worker: the template process that forks a child for each trial.
#pragma once

namespace fathom {

// The whole life of a process that was started with kWorkerArgument. Returns its exit status.
int serve_as_worker();

}  // namespace fathom
