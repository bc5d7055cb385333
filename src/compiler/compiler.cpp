#include "compiler/compiler.h"

#include "compiler/emitter/emitter.h"
#include "compiler/folding.h"
#include "compiler/futures.h"
#include "syntax/parser/parser.h"

namespace fathom {

Result<const Unit*> compile_source(Arena& arena, std::string_view utf8, const CompileOptions& options,
                                   Diagnostics& diagnostics) {
    return compile_tree(arena, TRY(syntax::parse(arena, utf8, options, diagnostics)), options, diagnostics);
}

Result<const Unit*> compile_tree(Arena& arena, const syntax::Tree& tree, const CompileOptions& options,
                                 Diagnostics& diagnostics) {
    compiler::Futures futures = TRY(compiler::read_futures(arena, *tree.root, diagnostics));
    futures.flags |= options.future_flags;
    TRY(compiler::fold_constants(arena, *tree.root, options, futures, diagnostics));
    syntax::ScopeTable scopes(arena);
    TRY(scopes.analyze(arena, tree, futures.postpones_annotations(), diagnostics));
    compiler::Compilation compilation{arena, options, futures, scopes, *tree.identifiers, diagnostics};
    const Unit* unit = compiler::Emitter(compilation, scopes.of(*tree.root), nullptr).generate();
    if (compilation.has_failed) return Raised{};
    return unit;
}

}  // namespace fathom
