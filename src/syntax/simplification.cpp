// See simplification.h.
#include "syntax/simplification.h"

#include "syntax/children.h"

namespace fathom::syntax {
namespace {

class Simplifier {
public:
    Simplifier(Arena& arena, int optimize, bool folds) : arena_(arena), optimize_(optimize), folds_(folds) {}

    Node* visit(Node& node) {
        if (optimize_ == 2) drop_docstring(node);
        if (folds_) {
            if (const Name* name = node.if_is<Name>();
                name != nullptr && name->ctx == Context::Load && name->id->text == "__debug__") {
                return literal(node, {optimize_ == 0 ? Datum::Kind::True : Datum::Kind::False});
            }
            if (node.is(Tag::MatchValue)) fold_number(node.as<MatchValue>().value);
            if (node.is(Tag::MatchMapping)) {
                for (Expression*& key : node.as<MatchMapping>().keys) fold_number(key);
            }
        }
        change_children(arena_.budget(), node, [this](Node& child) { return visit(child); });
        return &node;
    }

private:
    Expression* literal(const Node& node, const Datum& datum) {
        return make_node<Literal>(arena_, node.range, arena_.make<Datum>(datum));
    }

    void drop_docstring(Node& node) {
        const bool is_function = node.is(Tag::FunctionDef) || node.is(Tag::AsyncFunctionDef);
        Statements* body = is_function                ? &node.as<FunctionDef>().body
                           : node.is(Tag::ClassDef)   ? &node.as<ClassDef>().body
                           : node.is(Tag::ModuleRoot) ? &node.as<ModuleRoot>().body
                                                      : nullptr;
        if (body == nullptr || docstring_of(*body) == nullptr) return;
        const Range& place = body->front()->range;
        if (body->size() > 1) {
            *body = body->subspan(1);
        } else {
            body->front() = make_node<Pass>(arena_, {place.line, place.column, place.line, place.column + 4});
        }
    }

    // A number with a sign, or a real one joined to an imaginary one. Long integers are left as they are.
    void fold_number(Expression*& node) {
        arena_.budget().guard_stack();
        if (const auto* sign = node->if_is<UnaryOp>()) {
            Datum number = *datum_of(*sign->operand);
            if (number.kind == Datum::Kind::BigInteger) return;
            if (sign->op == Prefix::USub) number = {number.kind, -number.integer, -number.real, -number.imaginary};
            node = literal(*node, number);
        } else if (node->is(Tag::BinOp)) {
            auto& sum = node->as<BinOp>();
            fold_number(sum.left);
            const Datum* left = datum_of(*sum.left);
            if (left == nullptr || left->kind == Datum::Kind::BigInteger) return;
            const double imaginary = datum_of(*sum.right)->imaginary;
            node = literal(*node, {Datum::Kind::Complex, 0, left->real + static_cast<double>(left->integer),
                                   sum.op == Infix::Add ? imaginary : -imaginary});
        }
    }

    Arena& arena_;
    int optimize_;
    bool folds_;
};

}  // namespace

void simplify_tree(Arena& arena, Root& root, int optimize, bool folds) {
    if (folds || optimize == 2) Simplifier(arena, optimize, folds).visit(root);
}

}  // namespace fathom::syntax
