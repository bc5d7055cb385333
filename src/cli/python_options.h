// The one-letter options of `python3`, which may be joined, as in `-uBc CODE`.
#pragma once

#include <span>

#include "cli/command_line.h"

namespace fathom {

extern const char* const kPythonOptionsHelp;

// Reads the first argument, and the second if that is its value, and returns how many it has used. A -c or -m that ends
// the letters is left in the first one's place. Throws UsageError.
size_t read_python_options(std::span<std::string> arguments, Command& command);

}  // namespace fathom
