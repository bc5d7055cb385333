// Runs the one program that the command line names, on the engine that can.
#pragma once

#include "cli/command_line.h"

namespace fathom {

// Returns the exit status. Throws UsageError.
int run_program(Command& command);

}  // namespace fathom
