// Compiles the packages of a batch once, for all its workers and jobs.
#pragma once

#include <string>
#include <vector>

namespace fathom {

// Returns the descriptor of a sealed file in memory, with the archive that modules/import/precompiled.h reads. It only
// saves time, so it leaves out whatever is unusual, and returns -1 if there is nothing in it or it cannot be made.
int compile_packages(const std::vector<std::string>& folders);

}  // namespace fathom
