// What compile() changes in a tree that it gives to a program.
#pragma once

#include "syntax/ast.h"

namespace fathom::syntax {

// Drops docstrings if `optimize` is 2. If `folds`, also puts constants in place of `__debug__` and of patterns'
// numbers.
void simplify_tree(Arena& arena, Root& root, int optimize, bool folds);

}  // namespace fathom::syntax
