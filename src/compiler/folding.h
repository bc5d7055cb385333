// Constant folding, on the tree. Being the first walk over it, this also checks its depth for those that follow.
#pragma once

#include "compiler/futures.h"
#include "syntax/ast.h"
#include "syntax/diagnostics.h"
#include "syntax/options.h"

namespace fathom::compiler {

Status fold_constants(Arena& arena, syntax::Root& root, const CompileOptions& options, const Futures& futures,
                      Diagnostics& diagnostics);

// A tuple or a frozen set of the elements, or null unless they are all literals.
const syntax::Datum* collect_literals(Arena& arena, syntax::Expressions elements, syntax::Datum::Kind kind);

}  // namespace fathom::compiler
