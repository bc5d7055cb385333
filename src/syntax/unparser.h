// An expression back to text, as `from __future__ import annotations` stores it.
#pragma once

#include <string_view>

#include "syntax/ast.h"

namespace fathom::syntax {

std::string_view unparse(Arena& arena, const Expression& expression);

}  // namespace fathom::syntax
