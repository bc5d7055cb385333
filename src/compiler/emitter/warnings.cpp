// SyntaxWarnings: code that is valid, but surely not what was meant.
#include <algorithm>

#include "compiler/emitter/emitter.h"

namespace fathom::compiler {
namespace {

constexpr std::string_view kCommaHint = "; perhaps you missed a comma?";

// Empty unless the form of the expression shows its type.
std::string_view evident_type(const Expression& node) {
    constexpr std::string_view kLiteralTypes[] = {"NoneType", "bool",    "bool", "ellipsis", "int",   "int",
                                                  "float",    "complex", "str",  "bytes",    "tuple", "frozenset"};
    switch (node.node_tag) {
        case Tag::Literal: return kLiteralTypes[static_cast<size_t>(datum_of(node)->kind)];
        case Tag::TupleDisplay: return "tuple";
        case Tag::ListDisplay:
        case Tag::ListComp: return "list";
        case Tag::DictDisplay:
        case Tag::DictComp: return "dict";
        case Tag::SetDisplay:
        case Tag::SetComp: return "set";
        case Tag::GeneratorExp: return "generator";
        case Tag::Lambda: return "function";
        case Tag::TemplateStr:
        case Tag::Interpolation: return "string.templatelib.Template";
        case Tag::JoinedStr:
        case Tag::FormattedValue: return "str";
        default: return {};
    }
}

bool has_no_fixed_identity(const Expression& node) {
    if (node.is(Tag::TupleDisplay)) {
        return std::ranges::all_of(node.as<ListDisplay>().elts,
                                   [](const Expression* item) { return item->is(Tag::Literal); });
    }
    return node.is(Tag::Literal) && datum_of(node)->kind > Datum::Kind::Ellipsis;
}

}  // namespace

void Emitter::warn_about_identity(const Compare& chain) {
    const Expression* left = chain.left;
    for (size_t i = 0; i < chain.ops.size(); left = chain.comparators[i++]) {
        const Expression& literal = has_no_fixed_identity(*left) ? *left : *chain.comparators[i];
        const bool is_same = chain.ops[i] == Relation::Is;
        if (!has_no_fixed_identity(literal) || (!is_same && chain.ops[i] != Relation::IsNot)) continue;
        return warn(chain.range, {is_same ? R"("is")" : R"("is not")", " with '", evident_type(literal),
                                  "' literal. Did you mean ", is_same ? R"("=="?)" : R"("!="?)"});
    }
}

void Emitter::warn_about_callee(const Expression& callee) {
    const std::string_view type = evident_type(callee);
    if (!type.empty() && !callee.is(Tag::Lambda))
        warn(callee.range, {"'", type, "' object is not callable", kCommaHint});
}

void Emitter::warn_about_subscript(const Subscript& node) {
    const std::string_view type = evident_type(*node.value);
    if (type.empty() || type == "dict") return;
    if (type != "str" && type != "bytes" && type != "tuple" && type != "list") {
        return warn(node.value->range, {"'", type, "' object is not subscriptable", kCommaHint});
    }
    const std::string_view index_type = evident_type(*node.slice);
    if (index_type.empty() || index_type == "int" || index_type == "bool") return;
    warn(node.value->range, {type, " indices must be integers or slices, not ", index_type, kCommaHint});
}

void Emitter::warn_about_assertion(const Assert& statement) {
    const Expression& test = *statement.test;
    if (evident_type(test) != "tuple") return;
    if (test.is(Tag::Literal) ? datum_of(test)->items.empty() : test.as<ListDisplay>().elts.empty()) return;
    warn(statement.range, {"assertion is always true, perhaps remove parentheses?"});
}

}  // namespace fathom::compiler
