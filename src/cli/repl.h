// The REPL: it gives a Runner its program from a console, a statement at a time, and outlives the limits.
#pragma once

#include "cli/console.h"
#include "sandbox/runner.h"

namespace fathom {

RunResult run_repl(Runner& runner, Console& console);

}  // namespace fathom
