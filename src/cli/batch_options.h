// The options that only `fathom batch` and `fathom eval` have.
#pragma once

#include "cli/command_line.h"

namespace CLI {
class App;
}

namespace fathom {

// Also sets the defaults that differ from a single run's.
void add_batch_options(CLI::App& app, Command& command);
// After parsing. `files` are the arguments that were no options.
void complete_batch_command(const std::vector<std::string>& files, Command& command);
const char* batch_usage(Command::Action action);

}  // namespace fathom
