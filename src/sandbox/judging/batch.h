// `fathom batch`: a job on each line, and a result for each.
#pragma once

#include "sandbox/supervisor/supervisor.h"

namespace fathom {

// As supervise().
void run_batch(const BatchOptions& options);

}  // namespace fathom
