#include "syntax/ast.h"

namespace fathom::syntax {

std::string_view describe(const Expression& node) {
    switch (node.node_tag) {
        case Tag::Attribute: return "attribute";
        case Tag::Subscript: return "subscript";
        case Tag::Starred: return "starred";
        case Tag::Name: return "name";
        case Tag::ListDisplay: return "list";
        case Tag::TupleDisplay: return "tuple";
        case Tag::Lambda: return "lambda";
        case Tag::Call: return "function call";
        case Tag::GeneratorExp: return "generator expression";
        case Tag::Yield:
        case Tag::YieldFrom: return "yield expression";
        case Tag::Await: return "await expression";
        case Tag::ListComp: return "list comprehension";
        case Tag::SetComp: return "set comprehension";
        case Tag::DictComp: return "dict comprehension";
        case Tag::DictDisplay: return "dict literal";
        case Tag::SetDisplay: return "set display";
        case Tag::JoinedStr:
        case Tag::FormattedValue: return "f-string expression";
        case Tag::TemplateStr:
        case Tag::Interpolation: return "t-string expression";
        case Tag::Compare: return "comparison";
        case Tag::IfExp: return "conditional expression";
        case Tag::NamedExpr: return "named expression";
        case Tag::Literal:
            switch (datum_of(node)->kind) {
                case Datum::Kind::None: return "None";
                case Datum::Kind::True: return "True";
                case Datum::Kind::False: return "False";
                case Datum::Kind::Ellipsis: return "ellipsis";
                default: return "literal";
            }
        default: return "expression";
    }
}

}  // namespace fathom::syntax
