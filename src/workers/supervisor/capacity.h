// How many workers the machine has room for.
#pragma once

#include "workers/supervisor/supervisor.h"

namespace fathom {

// As many as were asked for. By default, one for each core that can be kept busy within the limits of the control
// groups and on descriptors, but at least one.
size_t count_workers(const BatchOptions& options);

// For a supervisor that has a process to itself. Call it before there are threads.
void make_room_for_workers();

}  // namespace fathom
