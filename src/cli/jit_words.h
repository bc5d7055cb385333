// The words of --jit.
#pragma once

#include <string>

#include "cli/command_line.h"
#include "machine/descriptor.h"

namespace fathom {

// Both throw UsageError.
void read_jit_words(const std::string& words, Command& command);
// The file in which `perf` looks for the names of this process's machine code.
Descriptor open_perf_map();

}  // namespace fathom
