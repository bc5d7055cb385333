// Expressions, from tuples without parentheses down to calls and subscripts.
#include "syntax/parser/grammar.h"

namespace fathom::syntax {
namespace {

// Zero if the token is no binary operator. `**` is parsed with the unary operators.
int precedence_of(TokenKind kind) {
    using enum TokenKind;
    switch (kind) {
        case Bar: return 1;
        case Caret: return 2;
        case Ampersand: return 3;
        case ShiftLeft:
        case ShiftRight: return 4;
        case Plus:
        case Minus: return 5;
        case Star:
        case At:
        case Slash:
        case DoubleSlash:
        case Percent: return 6;
        default: return 0;
    }
}

bool ends_expression(TokenKind kind) {
    using enum TokenKind;
    return kind == Comma || kind == CloseParenthesis || kind == Newline || kind == Equal || kind == CloseBracket ||
           kind == Colon;
}

bool binds_looser_than_bar(const Expression& node) {
    return node.is(Tag::Compare) || node.is(Tag::BoolOp) || node.is(Tag::IfExp) || node.is(Tag::Lambda) ||
           (node.is(Tag::UnaryOp) && node.as<UnaryOp>().op == Prefix::Not);
}

// Whether the expression that was read from `start` on is in parentheses.
bool is_enclosed(const Expression& node, const Token* start) {
    return start->range.column != node.range.column || start->range.line != node.range.line;
}

}  // namespace

bool Parser::at_expression() const {
    switch (token_->kind) {
        case TokenKind::Name:
        case Number:
        case String:
        case TemplateStart:
        case OpenParenthesis:
        case OpenBracket:
        case OpenBrace:
        case Plus:
        case Minus:
        case Tilde:
        case Ellipsis:
        case None:
        case True:
        case False:
        case Not:
        case TokenKind::Lambda:
        case TokenKind::Await: return true;
        default: return false;
    }
}

Result<Expression*> Parser::element_or_tuple(Rule element) {
    const Token* start = token_;
    Expression* first = TRY((this->*element)());
    if (!at(Comma)) return first;
    ArenaVector<Expression*> elements(1, first, arena_);
    while (accept(Comma) && at_star_expression()) elements.push_back(TRY((this->*element)()));
    return retagged(make<ListDisplay>(start, elements), Tag::TupleDisplay);
}

Result<Expression*> Parser::starred(Rule operand) {
    const Token* start = &advance();
    Expression* value = TRY(descend(operand));
    return make<Starred>(start, value);
}

// After a star, most places take no operator looser than `|`. The operand, read as any expression, begins at `start`.
Status Parser::require_tight_operand(const Token* start, const Expression& operand) {
    if (!binds_looser_than_bar(operand) || is_enclosed(operand, start)) return {};
    token_ = start;
    TRY(bitwise_or());
    return fail();
}

Result<Expression*> Parser::star_expressions() { return element_or_tuple(&Parser::star_expression); }

Result<Expression*> Parser::star_expression() { return at(Star) ? starred(&Parser::bitwise_or) : expression(); }

Result<Expression*> Parser::star_named_expression() {
    return at(Star) ? starred(&Parser::bitwise_or) : named_expression();
}

Result<Expression*> Parser::assignment_or_expression() {
    if (!at(TokenKind::Name) || !next_is(ColonEqual)) return expression();
    const Token* start = token_;
    TRY(require_version(8, "Assignment expressions are"));
    Expression* target = TRY(atom());
    set_context(*target, Context::Store);
    advance();
    Expression* value = TRY(expression());
    return make<NamedExpr>(start, target, value);
}

Result<Expression*> Parser::named_expression() {
    const Token* start = token_;
    Expression* result = TRY(assignment_or_expression());
    if ((at(ColonEqual) || at(Equal)) && !is_tentative_) TRY(explain_misplaced_assignment(*result, start));
    return result;
}

Status Parser::explain_misplaced_assignment(const Expression& left, const Token* start) {
    const bool is_bare = !is_enclosed(left, start);
    if (left.is(Tag::NamedExpr) && is_bare) return {};
    const bool is_walrus = advance().kind == ColonEqual;
    const Token* end = nullptr;
    const Expression* right = look_at(is_walrus ? &Parser::expression : &Parser::bitwise_or, &end);
    --token_;
    if (right == nullptr) return {};
    if (is_walrus) return fail(left.range, {"cannot use assignment expressions with ", describe(left)});
    if (end->kind == Equal || end->kind == ColonEqual) return {};
    if (left.is(Tag::Name) && is_bare) {
        return fail(left.range.through(right->range), "invalid syntax. Maybe you meant '==' or ':=' instead of '='?");
    }
    if (binds_looser_than_bar(left) && is_bare) return {};
    if (start->kind == None || start->kind == True || start->kind == False) return {};
    const Token* resume = std::exchange(token_, start);
    const Expression* first = look_at(&Parser::atom);
    token_ = resume;
    const bool opens_with_display = first != nullptr && (is_list_or_tuple(*first) || first->is(Tag::GeneratorExp));
    if (opens_with_display && first->range.column == start->range.column) return {};
    return fail(left.range, {"cannot assign to ", describe(left), " here. Maybe you meant '==' instead of '='?"});
}

Result<Expression*> Parser::yield_or_star_expressions() {
    return at(TokenKind::Yield) ? yield_expression() : star_expressions();
}

Result<Expression*> Parser::yield_expression() {
    const Token* start = &advance();
    if (accept(From)) {
        Expression* source = TRY(expression());
        return make<YieldFrom>(start, source);
    }
    Expression* value = at_star_expression() ? TRY(star_expressions()) : nullptr;
    return make<syntax::Yield>(start, value);
}

Result<Expression*> Parser::expression() {
    arena_.budget().guard_stack();
    if (at(TokenKind::Lambda)) return lambda();
    // Half of all expressions are one token, and need not pass through every level of precedence.
    if ((at(TokenKind::Name) || at(Number) || at(String)) && ends_expression(token_[1].kind)) return atom();
    const Token* start = token_;
    Expression* body = TRY(disjunction());
    if (!accept(TokenKind::If)) {
        if (at_expression() && !is_tentative_) TRY(explain_juxtaposition(*body, start));
        return body;
    }
    Expression* test = TRY(disjunction());
    if (at(Colon)) return fail();
    if (!accept(Else)) return fail(body->range.through(test->range), "expected 'else' after 'if' expression");
    Expression* otherwise = TRY(descend(&Parser::expression));
    return make<IfExp>(start, test, body, otherwise);
}

// One expression follows another directly.
Status Parser::explain_juxtaposition(const Expression& left, const Token* start) {
    const std::string_view first = start->kind == TokenKind::Name ? text_of(*start) : "";
    if (first == "print" || first == "exec") {
        const Token* resume = std::exchange(token_, start + 1);
        const Expression* rest = at(OpenParenthesis) ? nullptr : look_at(&Parser::star_expressions);
        token_ = resume;
        if (rest != nullptr && (left.is(Tag::Name) || start->level == 0)) {
            return fail(start->range.through(rest->range),
                        {"Missing parentheses in call to '", first, "'. Did you mean ", first, "(...)?"});
        }
    }
    const bool is_soft_keyword = first == "match" || first == "case" || first == "_";
    if (is_soft_keyword || (!first.empty() && start[1].kind == String)) return {};
    const Token* end = nullptr;
    const Expression* right = look_at(&Parser::expression, &end);
    if (right == nullptr || end[-1].level == 0) return {};
    return fail(left.range.through(right->range), "invalid syntax. Perhaps you forgot a comma?");
}

Result<Expression*> Parser::lambda() {
    const Token* start = &advance();
    Parameters* signature = TRY(parameters(Colon));
    Expression* body = TRY(descend(&Parser::expression));
    return make<syntax::Lambda>(start, signature, body);
}

inline Result<Expression*> Parser::connected(TokenKind keyword, Connective connective, Rule operand) {
    const Token* start = token_;
    Expression* first = TRY((this->*operand)());
    if (!at(keyword)) return first;
    ArenaVector<Expression*> values(1, first, arena_);
    while (accept(keyword)) values.push_back(TRY((this->*operand)()));
    return make<BoolOp>(start, connective, values);
}

Result<Expression*> Parser::disjunction() { return connected(Or, Connective::Or, &Parser::conjunction); }

Result<Expression*> Parser::conjunction() { return connected(And, Connective::And, &Parser::inversion); }

Result<Expression*> Parser::inversion() {
    if (!at(Not)) return comparison();
    const Token* start = &advance();
    Expression* operand = TRY(descend(&Parser::inversion));
    return make<UnaryOp>(start, Prefix::Not, operand);
}

Result<Expression*> Parser::comparison() {
    const Token* start = token_;
    Expression* left = TRY(bitwise_or());
    ArenaVector<Relation> relations(arena_);
    ArenaVector<Expression*> operands(arena_);
    while (true) {
        if (at(NotEqual)) {
            const bool wants_diamond = (options_.future_flags & kFutureDiamondOperator) != 0;
            const bool is_diamond = text_of(*token_) == "<>";
            if (wants_diamond && !is_diamond) return fail_here("with Barry as BDFL, use '<>' instead of '!='");
            if (is_diamond && !wants_diamond) return fail();
        }
        if (token_->kind >= EqualEqual && token_->kind <= GreaterEqual) {
            relations.push_back(static_cast<Relation>(static_cast<int>(advance().kind) - static_cast<int>(EqualEqual)));
        } else if (accept(In)) {
            relations.push_back(Relation::In);
        } else if (accept(Is)) {
            relations.push_back(accept(Not) ? Relation::IsNot : Relation::Is);
        } else if (at(Not)) {
            if (!next_is(In) && !is_tentative_) TRY(explain_juxtaposition(*left, start));
            advance();
            TRY(expect(In));
            relations.push_back(Relation::NotIn);
        } else {
            return relations.empty() ? left : make<Compare>(start, left, relations, operands);
        }
        operands.push_back(TRY(bitwise_or()));
    }
}

Result<Expression*> Parser::binary(int least_precedence) {
    arena_.budget().guard_stack();
    const Token* start = token_;
    Expression* left = TRY(factor());
    for (int precedence = 0; (precedence = precedence_of(token_->kind)) >= least_precedence;) {
        if (at(At)) TRY(require_version(5, "The '@' operator is"));
        const auto infix = static_cast<Infix>(advance().kind);
        Expression* right = TRY(binary(precedence + 1));
        left = make<BinOp>(start, left, infix, right);
    }
    return left;
}

Result<Expression*> Parser::factor() {
    const Token* start = token_;
    if (accept(Minus) || accept(Plus) || accept(Tilde)) {
        const Prefix prefix = start->kind == Minus ? Prefix::USub : start->kind == Plus ? Prefix::UAdd : Prefix::Invert;
        Expression* operand = TRY(descend(&Parser::factor));
        return make<UnaryOp>(start, prefix, operand);
    }
    const bool is_awaited = accept(TokenKind::Await);
    if (is_awaited) TRY(require_version(5, "Await expressions are"));
    Expression* base = TRY(primary());
    if (is_awaited) base = make<syntax::Await>(start, base);
    if (!accept(DoubleStar)) return base;
    Expression* exponent = TRY(descend(&Parser::factor));
    return make<BinOp>(start, base, Infix::Pow, exponent);
}

Result<Expression*> Parser::primary() {
    const Token* start = token_;
    Expression* result = TRY(atom());
    while (true) {
        if (accept(Dot)) {
            const Identifier name = TRY(identifier());
            result = make<Attribute>(start, result, name);
        } else if (at(OpenParenthesis)) {
            const Arguments given = TRY(arguments(true));
            result = make<Call>(start, result, given.positional, given.keywords);
        } else if (accept(OpenBracket)) {
            Expression* index = TRY(slices());
            TRY(expect(CloseBracket));
            result = make<Subscript>(start, result, index);
        } else {
            return result;
        }
    }
}

Result<Expression*> Parser::slices() {
    const Token* start = token_;
    Expression* first = TRY(slice());
    if (!at(Comma) && !first->is(Tag::Starred)) return first;
    ArenaVector<Expression*> elements(1, first, arena_);
    while (accept(Comma) && !at(CloseBracket)) elements.push_back(TRY(slice()));
    return retagged(make<ListDisplay>(start, elements), Tag::TupleDisplay);
}

Result<Expression*> Parser::slice() {
    if (at(Star)) return starred(&Parser::expression);
    if (at(TokenKind::Name) && next_is(ColonEqual)) return named_expression();
    const Token* start = token_;
    Expression* lower = at(Colon) ? nullptr : TRY(named_expression());
    if (!accept(Colon)) return lower;
    Expression* upper = at_expression() ? TRY(expression()) : nullptr;
    Expression* step = accept(Colon) && at_expression() ? TRY(expression()) : nullptr;
    return make<SliceBounds>(start, lower, upper, step);
}

}  // namespace fathom::syntax
