// Depth over one run, as SVG. It holds only numbers and fixed text, never any of the program's.
#pragma once

#include <string>

#include "profiles/simulation/record.h"

namespace fathom::explain {

std::string plot_depth(const profiles::Record& record);

}  // namespace fathom::explain
