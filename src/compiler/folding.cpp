#include "compiler/folding.h"

#include <algorithm>

#include "compiler/evaluation.h"
#include "syntax/children.h"
#include "syntax/parser/parser.h"
#include "syntax/reflection.h"

namespace fathom::compiler {

using namespace syntax;

namespace {

class Folder {
public:
    Folder(Arena& arena, const CompileOptions& options, const Futures& futures)
        : arena_(arena), options_(options), futures_(futures) {}

    bool is_too_deep() const { return is_too_deep_; }

    Node* visit(Node& node) {
        if (node.is(Tag::Literal)) return &node;
        if (node.is(Tag::Name) && depth_ < options_.max_depth && !is_name(node.as<Expression>(), "__debug__"))
            return &node;
        return visit_branch(node);
    }

private:
    Node* visit_branch(Node& node) {
        const FieldType type = node_info(node.node_tag).type;
        const size_t cost = type == FieldType::Statement || type == FieldType::Expression || type == FieldType::Pattern;
        is_too_deep_ |= depth_ + cost > options_.max_depth;
        if (is_too_deep_) return &node;

        const Statements body = documented_body(node);
        const bool lacks_docstring = !body.empty() && docstring_of(body) == nullptr;
        const Expression* annotation = futures_.postpones_annotations() ? annotation_of(node) : nullptr;
        depth_ += cost;
        change_children(arena_.budget(), node,
                        [&](Node& child) { return &child == annotation ? visit_verbatim(child) : visit(child); });
        depth_ -= cost;
        if (lacks_docstring && docstring_of(body) != nullptr) disguise(body[0]->as<ExpressionStatement>());
        return is_verbatim_ ? &node : fold(node);
    }

    Node* visit_verbatim(Node& annotation) {
        const bool was_verbatim = std::exchange(is_verbatim_, true);
        visit(annotation);
        is_verbatim_ = was_verbatim;
        return &annotation;
    }

    static Statements documented_body(const Node& node) {
        if (node.is(Tag::FunctionDef) || node.is(Tag::AsyncFunctionDef)) return node.as<FunctionDef>().body;
        if (node.is(Tag::ClassDef)) return node.as<ClassDef>().body;
        return node.is(Tag::ModuleRoot) ? node.as<ModuleRoot>().body : Statements{};
    }

    static const Expression* annotation_of(const Node& node) {
        if (node.is(Tag::FunctionDef) || node.is(Tag::AsyncFunctionDef)) return node.as<FunctionDef>().returns;
        if (node.is(Tag::AnnAssign)) return node.as<AnnAssign>().annotation;
        return node.is(Tag::Parameter) ? node.as<Parameter>().annotation : nullptr;
    }

    // A string that folding made is no docstring.
    void disguise(ExpressionStatement& statement) {
        const Expressions values(arena_.make<Expression*>(statement.value), 1);
        statement.value = make_node<JoinedStr>(arena_, statement.range, values);
    }

    Expression* replaced(Node& node, const Datum* datum) {
        return datum != nullptr ? make_node<Literal>(arena_, node.range, datum) : &node.as<Expression>();
    }

    // A display that is only searched or looped over need not be mutable.
    void freeze(Expression*& node) {
        if (node->is(Tag::SetDisplay)) {
            node = replaced(*node, collect_literals(arena_, node->as<SetDisplay>().elts, Datum::Kind::FrozenSet));
        } else if (node->is(Tag::ListDisplay)) {
            const Expressions elements = node->as<ListDisplay>().elts;
            if (std::any_of(elements.begin(), elements.end(), [](const Node* each) { return each->is(Tag::Starred); }))
                return;
            node = replaced(*retagged(node, Tag::TupleDisplay), collect_literals(arena_, elements, Datum::Kind::Tuple));
        }
    }

    // CPython builds the set of a first clause, and its order shows that.
    void freeze_iterables(std::span<ForClause*> clauses) {
        for (ForClause* clause : clauses) {
            if (clause != clauses[0] || !clause->iter->is(Tag::SetDisplay)) freeze(clause->iter);
        }
    }

    Node* fold_unary(UnaryOp& node) {
        if (const Datum* operand = datum_of(*node.operand))
            return replaced(node, evaluate_unary(arena_, node.op, *operand));
        const auto* chain = node.operand->if_is<Compare>();
        if (node.op != Prefix::Not || chain == nullptr || chain->ops.size() > 1 || chain->ops[0] < Relation::Is)
            return &node;
        // `is` and `in` each stand beside their negation.
        chain->ops[0] = static_cast<Relation>(static_cast<int>(chain->ops[0]) ^ 1);
        node.operand->range = node.range;
        return node.operand;
    }

    Node* fold(Node& node) {
        switch (node.node_tag) {
            case Tag::Name:
                if (node.as<Name>().ctx != Context::Load || node.as<Name>().id->text != "__debug__") break;
                return replaced(node, boolean_datum(options_.optimize <= 0));
            case Tag::UnaryOp: return fold_unary(node.as<UnaryOp>());
            case Tag::BinOp: {
                const Datum* left = datum_of(*node.as<BinOp>().left);
                const Datum* right = datum_of(*node.as<BinOp>().right);
                if (left == nullptr || right == nullptr) break;
                return replaced(node, evaluate_binary(arena_, node.as<BinOp>().op, *left, *right));
            }
            case Tag::TupleDisplay:
                if (node.as<ListDisplay>().ctx != Context::Load) break;
                return replaced(node, collect_literals(arena_, node.as<ListDisplay>().elts, Datum::Kind::Tuple));
            case Tag::Compare:
                if (node.as<Compare>().ops.back() >= Relation::In) freeze(node.as<Compare>().comparators.back());
                break;
            case Tag::For: freeze(node.as<For>().iter); break;
            case Tag::ListComp:
            case Tag::SetComp:
            case Tag::DictComp:
            case Tag::GeneratorExp: freeze_iterables(parts_of_comprehension(node.as<Expression>()).clauses); break;
            default: break;
        }
        return &node;
    }

    Arena& arena_;
    const CompileOptions& options_;
    const Futures& futures_;
    size_t depth_ = 0;
    bool is_too_deep_ = false;
    bool is_verbatim_ = false;  // inside an annotation that will be stored as text
};

}  // namespace

const Datum* collect_literals(Arena& arena, Expressions elements, Datum::Kind kind) {
    if (!std::all_of(elements.begin(), elements.end(), [](const Node* each) { return each->is(Tag::Literal); }))
        return nullptr;
    ArenaVector<const Datum*> items(arena);
    items.reserve(elements.size());
    for (const Expression* element : elements) items.push_back(datum_of(*element));
    return arena.make<Datum>(Datum{.kind = kind, .items = items});
}

Status fold_constants(Arena& arena, Root& root, const CompileOptions& options, const Futures& futures,
                      Diagnostics& diagnostics) {
    Folder folder(arena, options, futures);
    folder.visit(root);
    if (folder.is_too_deep()) return diagnostics.fail(kTooDeep);
    return {};
}

}  // namespace fathom::compiler
