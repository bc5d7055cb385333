// Between the compiler's syntax tree and the objects of the `ast` module.
#pragma once

#include "builtins/ast/node_classes.h"
#include "syntax/options.h"

namespace fathom {

Result<Value> tree_to_objects(Vm& vm, const syntax::Tree& tree, size_t max_depth);
// The tree is validated, so it is safe to compile whatever the objects were.
Result<syntax::Tree> tree_from_objects(Vm& vm, Arena& arena, Value root, const CompileOptions& options);

}  // namespace fathom
