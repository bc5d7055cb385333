// See anchors.h. Code keeps only the extent of each instruction, so the expression's text is parsed again.
#include "modules/errors/anchors.h"

#include <algorithm>

#include "runtime/vm.h"
#include "syntax/parser/parser.h"

namespace fathom {

std::optional<Anchor> find_anchor(Vm& vm, std::string_view expression) {
    Arena arena(vm);
    Diagnostics diagnostics(arena);
    const Result<syntax::Tree> tree = syntax::parse(arena, expression, {.mode = CompileMode::Eval}, diagnostics);
    if (tree.raised()) return {};
    const syntax::Expression& root = *tree.value().root->as<syntax::ExpressionRoot>().body;
    // An operand's range leaves out the parentheses around it.
    const auto after = [&](const syntax::Expression& operand) {
        return std::min(expression.find_first_not_of(" \t\f)", operand.range.end_column), expression.size());
    };
    if (const auto* subscript = root.if_is<syntax::Subscript>())
        return Anchor{after(*subscript->value), expression.size()};
    const auto* operation = root.if_is<syntax::BinOp>();
    if (operation == nullptr) return {};
    const size_t begin = after(*operation->left);
    if (begin + 1 >= expression.size()) return {};
    const bool is_doubled =
        expression[begin + 1] == expression[begin] && expression[begin] != '+' && expression[begin] != '-';
    return Anchor{begin, begin + (is_doubled ? 2 : 1)};
}

}  // namespace fathom
