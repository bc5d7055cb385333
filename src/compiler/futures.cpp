#include "compiler/futures.h"

#include <algorithm>

#include "syntax/parser/parser.h"
#include "syntax/text.h"

namespace fathom::compiler {

using namespace syntax;

bool is_future_statement(const Statement& statement) {
    const auto* import = statement.if_is<ImportFrom>();
    return import != nullptr && import->module != nullptr && import->level == 0 && import->module->text == "__future__";
}

Result<Futures> read_futures(Arena& arena, const Root& root, Diagnostics& diagnostics) {
    constexpr std::string_view kAlwaysOn[] = {"nested_scopes",  "generators",     "division",         "absolute_import",
                                              "with_statement", "print_function", "unicode_literals", "generator_stop"};
    const Statements all = statements_of(root);
    const Statements body = all.subspan(docstring_of(all) != nullptr ? 1 : 0);
    Futures futures;
    for (const Statement* statement : body) {
        if (!is_future_statement(*statement)) break;
        futures.last = statement;
        for (const Alias* alias : statement->as<ImportFrom>().names) {
            arena.budget().poll();
            const std::string_view name = alias->name->text;
            if (name == "annotations") {
                futures.flags |= kFutureAnnotations;
            } else if (name == "barry_as_FLUFL") {
                futures.flags |= kFutureDiamondOperator;
            } else if (std::find(std::begin(kAlwaysOn), std::end(kAlwaysOn), name) == std::end(kAlwaysOn)) {
                return diagnostics.fail(diagnostic_at(
                    alias->range,
                    name == "braces" ? "not a chance" : join(arena, {"future feature ", name, " is not defined"})));
            }
        }
    }
    return futures;
}

}  // namespace fathom::compiler
