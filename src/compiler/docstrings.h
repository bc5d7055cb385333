// Docstrings are stored without the indentation that their lines share.
#pragma once

#include <string_view>

#include "base/arena.h"

namespace fathom::compiler {

std::string_view dedent_docstring(Arena& arena, std::string_view text);

}  // namespace fathom::compiler
