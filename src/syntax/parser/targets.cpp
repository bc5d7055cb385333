// Statements that bind or unbind: their targets are parsed as expressions, and then checked and marked.
#include "syntax/parser/grammar.h"

namespace fathom::syntax {

const Expression* Parser::find_bad_target(const Expression& node, TargetUse use) {
    arena_.budget().guard_stack();
    if (is_single_target(node)) return nullptr;
    if (node.is(Tag::Starred) && use != TargetUse::Deletion) return find_bad_target(*node.as<Starred>().value, use);
    if (!is_list_or_tuple(node)) return &node;
    for (const Expression* element : node.as<ListDisplay>().elts) {
        if (const Expression* bad = find_bad_target(*element, use)) return bad;
    }
    return nullptr;
}

void Parser::set_context(Expression& node, Context context) {
    arena_.budget().guard_stack();
    arena_.budget().poll();
    switch (node.node_tag) {
        case Tag::Name: node.as<syntax::Name>().ctx = context; break;
        case Tag::Attribute: node.as<Attribute>().ctx = context; break;
        case Tag::Subscript: node.as<Subscript>().ctx = context; break;
        case Tag::Starred:
            node.as<Starred>().ctx = context;
            set_context(*node.as<Starred>().value, context);
            break;
        default:
            node.as<ListDisplay>().ctx = context;
            for (Expression* element : node.as<ListDisplay>().elts) set_context(*element, context);
    }
}

Status Parser::make_target(Expression& node, TargetUse use) {
    const bool is_deletion = use == TargetUse::Deletion;
    if (const Expression* bad = find_bad_target(node, use)) {
        return fail(bad->range, {is_deletion ? "cannot delete " : "cannot assign to ", describe(*bad)});
    }
    set_context(node, is_deletion ? Context::Del : Context::Store);
    return {};
}

Result<Expression*> Parser::star_target() { return at(Star) ? starred(&Parser::bitwise_or) : bitwise_or(); }

// The targets of a `for`, and its `in`.
Result<Expression*> Parser::loop_targets(bool is_in_comprehension) {
    Expression* targets = TRY(element_or_tuple(&Parser::star_target));
    if (is_in_comprehension && !at(In)) return fail_here("'in' expected after for-loop variables");
    TRY(make_target(*targets, TargetUse::Assignment));
    TRY(expect(In));
    return targets;
}

Result<Statement*> Parser::expression_statement() {
    const Token* start = token_;
    Expression* first = TRY(yield_or_star_expressions());
    if (at(Equal)) return assignment(start, first);
    if (at(Colon)) return annotated_assignment(start, first);
    if (at(AugmentedAssign)) return augmented_assignment(start, first);
    if (at(ColonEqual)) {
        TRY(probe(start, [&] { return !element_or_tuple(&Parser::star_named_expression).raised(); }));
    }
    return make<ExpressionStatement>(start, first);
}

Result<Statement*> Parser::assignment(const Token* start, Expression* first) {
    ArenaVector<Expression*> targets(arena_);
    Expression* value = first;
    for (const Token* part = start; at(Equal);) {
        if (find_bad_target(*value, TargetUse::Assignment) != nullptr) {
            TRY(probe(start, [&] { return !element_or_tuple(&Parser::star_named_expression).raised(); }));
            if (part->kind == TokenKind::Yield)
                return fail(value->range, "assignment to yield expression not possible");
        }
        TRY(make_target(*value, TargetUse::Assignment));
        targets.push_back(value);
        advance();
        part = token_;
        value = TRY(yield_or_star_expressions());
    }
    const Identifier comment = type_comment();
    return make<Assign>(start, targets, value, comment);
}

Result<Statement*> Parser::annotated_assignment(const Token* start, Expression* target) {
    const Token* colon = &advance();
    if (!is_single_target(*target)) {
        const bool is_plain = !target->is(Tag::Starred) && start->kind != TokenKind::Yield;
        if (!is_plain || look_at(&Parser::expression) == nullptr) {
            token_ = colon;
            return fail();
        }
        if (!is_list_or_tuple(*target)) return fail(target->range, "illegal target for annotation");
        const Expressions elements = target->as<ListDisplay>().elts;
        const bool is_bare = !elements.empty() && elements[0]->range.column == start->range.column;
        return fail(is_bare ? elements[0]->range : target->range,
                    {"only single target (not ", describe(*target), ") can be annotated"});
    }
    TRY(require_version(6, "Variable annotation syntax is"));
    set_context(*target, Context::Store);
    Expression* annotation = TRY(expression());
    Expression* value = accept(Equal) ? TRY(yield_or_star_expressions()) : nullptr;
    return make<AnnAssign>(start, target, annotation, value, colon == start + 1 ? 1 : 0);
}

Result<Statement*> Parser::augmented_assignment(const Token* start, Expression* target) {
    const Infix infix = advance().infix;
    if (!is_single_target(*target)) {
        if (look_at(&Parser::yield_or_star_expressions) != nullptr) {
            return fail(target->range, {"'", describe(*target), "' is an illegal expression for augmented assignment"});
        }
        --token_;
        return fail();
    }
    set_context(*target, Context::Store);
    Expression* value = TRY(yield_or_star_expressions());
    return make<AugAssign>(start, target, infix, value);
}

Result<Statement*> Parser::delete_statement() {
    const Token* start = &advance();
    ArenaVector<Expression*> targets(arena_);
    do {
        targets.push_back(TRY(star_expression()));
        TRY(make_target(*targets.back(), TargetUse::Deletion));
    } while (accept(Comma) && at_star_expression());
    return make<Delete>(start, targets);
}

}  // namespace fathom::syntax
