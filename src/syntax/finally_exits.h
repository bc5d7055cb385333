// Warns of a `return`, `break` or `continue` that leaves a `finally` block, and so swallows any exception.
// https://peps.python.org/pep-0765/
#pragma once

#include "syntax/ast.h"
#include "syntax/diagnostics.h"

namespace fathom::syntax {

void warn_about_finally_exits(Arena& arena, const Root& root, Diagnostics& diagnostics);

}  // namespace fathom::syntax
