// The way into the front end: source text to units of bytecode. Bytes become text through syntax/source.h first.
#pragma once

#include <string_view>

#include "base/arena.h"
#include "base/result.h"
#include "bytecode/unit.h"
#include "syntax/diagnostics.h"
#include "syntax/options.h"
#include "syntax/source.h"

namespace fathom {

namespace syntax {
struct Tree;
}

// The unit lives in the arena, and may point into `utf8`. It must run inside Budget::run().
Result<const Unit*> compile_source(Arena& arena, std::string_view utf8, const CompileOptions& options,
                                   Diagnostics& diagnostics);

// The tree must be valid (syntax/validation.h). Folding its constants changes it.
Result<const Unit*> compile_tree(Arena& arena, const syntax::Tree& tree, const CompileOptions& options,
                                 Diagnostics& diagnostics);

}  // namespace fathom
