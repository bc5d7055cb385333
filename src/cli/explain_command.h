// `fathom explain`
#pragma once

#include <string>
#include <vector>

namespace fathom {

// Takes what follows the word `explain`, and returns the exit status. It throws UsageError.
int run_explain_command(const std::vector<std::string>& arguments);

}  // namespace fathom
