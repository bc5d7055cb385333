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
    while (accept(Comma) && at_star_expression()) {
        const Token* end = token_;
        const Result<Expression*> next = (this->*element)();
        if (next.raised()) {
            TRY(settle_for(first, end));
            break;
        }
        elements.push_back(next.value());
    }
    return retagged(make<ListDisplay>(start, elements), Tag::TupleDisplay);
}

Result<Expression*> Parser::starred(Rule operand) {
    const Token* start = &advance();
    Expression* value = TRY(descend(operand));
    return make<Starred>(start, value);
}

Result<Expression*> Parser::star_expressions() { return element_or_tuple(&Parser::star_expression); }

Result<Expression*> Parser::star_expression() { return at(Star) ? starred(&Parser::bitwise_or) : expression(); }

Result<Expression*> Parser::star_named_expression() {
    return at(Star) ? starred(&Parser::bitwise_or) : named_expression();
}

// In a call or a subscript.
Result<Expression*> Parser::starred_argument() {
    const Token* star = &advance();
    const Result<Expression*> operand = descend(&Parser::expression);
    if (operand.raised()) {
        if (!failure_.message.empty()) return Raised{};
        token_ = star + 1;
        if (is_tentative_ || look_at(&Parser::expression) != nullptr) return Raised{};
        token_ = stuck_at_;
        return fail_here("Invalid star expression");
    }
    if (at(Equal) && !is_tentative_) {
        advance();
        if (const Expression* value = look_at(&Parser::expression)) {
            return fail(star->range.through(value->range), "cannot assign to iterable argument unpacking");
        }
        --token_;
    }
    return make<Starred>(star, operand.value());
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
    if (!at(TokenKind::If)) {
        if (at_expression() && !is_tentative_) TRY(explain_juxtaposition(*body, start));
        return body;
    }
    const Token* end = token_;
    const Result<Expression*> whole = conditional(start, body);
    return whole.raised() ? settle_for(body, end) : whole;
}

// From the `if` on.
Result<Expression*> Parser::conditional(const Token* start, Expression* body) {
    const Token* test_start = &advance() + 1;
    const Result<Expression*> test = disjunction();
    if (test.raised() || !at(Else)) {
        if (is_tentative_ || (test.raised() && !failure_.message.empty())) return test.raised() ? Raised{} : fail();
        if (!test.raised()) (void)fail();
        token_ = test_start;
        const Token* end = nullptr;
        const Expression* readable = look_at(&Parser::disjunction, &end);
        if (readable == nullptr || end->kind == Colon || end->kind == Else) return Raised{};
        return fail(body->range.through(readable->range), "expected 'else' after 'if' expression");
    }
    const Token* alternative = &advance() + 1;
    const Result<Expression*> otherwise = descend(&Parser::expression);
    if (otherwise.raised()) return is_tentative_ ? Raised{} : explain_missing_alternative(alternative);
    return make<IfExp>(start, test.value(), body, otherwise.value());
}

Result<Expression*> Parser::lambda() {
    const Token* start = &advance();
    Parameters* signature = TRY(parameters(Colon));
    if (at(TemplateText)) {
        const Token* opening = start;
        while (opening->kind != TemplateStart || opening->level >= start->level) --opening;
        return fail(since(start),
                    {template_name(*opening), ": lambda expressions are not allowed without parentheses"});
    }
    Expression* body = TRY(descend(&Parser::expression));
    return make<syntax::Lambda>(start, signature, body);
}

inline Result<Expression*> Parser::connected(TokenKind keyword, Connective connective, Rule operand) {
    const Token* start = token_;
    Expression* first = TRY((this->*operand)());
    if (!at(keyword)) return first;
    ArenaVector<Expression*> values(1, first, arena_);
    for (const Token* end = token_; accept(keyword); end = token_) {
        const Result<Expression*> next = (this->*operand)();
        if (next.raised())
            return settle_for(values.size() == 1
                                  ? first
                                  : make_node<BoolOp>(arena_, start->range.through(end[-1].range), connective, values),
                              end);
        values.push_back(next.value());
    }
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
        const Token* end = token_;
        if (at(NotEqual)) {
            const bool wants_diamond = has_diamond_future_ || (options_.future_flags & kFutureDiamondOperator) != 0;
            const bool is_diamond = text_of(*token_) == "<>";
            if (wants_diamond && !is_diamond) return fail_here("with Barry as BDFL, use '<>' instead of '!='");
            if (is_diamond && !wants_diamond)
                return fail_here("invalid syntax.  Maybe you meant '!=' instead of '<>'?");
        }
        if (token_->kind >= EqualEqual && token_->kind <= GreaterEqual) {
            relations.push_back(static_cast<Relation>(static_cast<int>(advance().kind) - static_cast<int>(EqualEqual)));
        } else if (accept(In)) {
            relations.push_back(Relation::In);
        } else if (accept(Is)) {
            relations.push_back(accept(Not) ? Relation::IsNot : Relation::Is);
        } else if (at(Not) && (next_is(In) || !is_tentative_)) {
            if (!next_is(In)) TRY(explain_juxtaposition(*left, start));
            advance();
            TRY(expect(In));
            relations.push_back(Relation::NotIn);
        } else {
            return relations.empty() ? left : make<Compare>(start, left, relations, operands);
        }
        const Result<Expression*> right = bitwise_or();
        if (right.raised()) {
            relations.pop_back();
            TRY(settle_for(left, end));
            return relations.empty() ? left : make<Compare>(start, left, relations, operands);
        }
        operands.push_back(right.value());
    }
}

Result<Expression*> Parser::binary(int least_precedence) {
    arena_.budget().guard_stack();
    const Token* start = token_;
    Expression* left = TRY(factor());
    for (int precedence = 0; (precedence = precedence_of(token_->kind)) >= least_precedence;) {
        if (at(At)) TRY(require_version(5, "The '@' operator is"));
        const Token* sign = &advance();
        const Result<Expression*> right =
            at(Not) && precedence >= precedence_of(Plus) ? explain_misplaced_not() : binary(precedence + 1);
        if (right.raised()) return settle_for(left, sign);
        left = make<BinOp>(start, left, static_cast<Infix>(sign->kind), right.value());
    }
    return left;
}

Result<Expression*> Parser::factor() {
    const Token* start = token_;
    if (accept(Minus) || accept(Plus) || accept(Tilde)) {
        const Prefix prefix = start->kind == Minus ? Prefix::USub : start->kind == Plus ? Prefix::UAdd : Prefix::Invert;
        if (at(Not)) return explain_misplaced_not();
        Expression* operand = TRY(descend(&Parser::factor));
        return make<UnaryOp>(start, prefix, operand);
    }
    const bool is_awaited = accept(TokenKind::Await);
    if (is_awaited) TRY(require_version(5, "Await expressions are"));
    Expression* base = TRY(primary());
    if (is_awaited) base = make<syntax::Await>(start, base);
    if (!accept(DoubleStar)) return base;
    const Token* sign = token_ - 1;
    const Result<Expression*> exponent = descend(&Parser::factor);
    return exponent.raised() ? settle_for(base, sign) : make<BinOp>(start, base, Infix::Pow, exponent.value());
}

Result<Expression*> Parser::primary() {
    const Token* start = token_;
    Expression* result = TRY(atom());
    while (at(Dot) || at(OpenParenthesis) || at(OpenBracket)) {
        const Token* end = token_;
        const Result<Expression*> longer = trailer(start, result);
        if (longer.raised()) return settle_for(result, end);
        result = longer.value();
    }
    return result;
}

inline Result<Expression*> Parser::trailer(const Token* start, Expression* operand) {
    if (accept(Dot)) {
        const Identifier name = TRY(identifier());
        return make<Attribute>(start, operand, name);
    }
    if (at(OpenParenthesis)) {
        const Arguments given = TRY(arguments(true));
        return make<Call>(start, operand, given.positional, given.keywords);
    }
    advance();
    Expression* index = TRY(slices());
    TRY(expect(CloseBracket));
    return make<Subscript>(start, operand, index);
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
    if (at(Star)) return starred_argument();
    if (at(TokenKind::Name) && next_is(ColonEqual)) return named_expression();
    const Token* start = token_;
    Expression* lower = at(Colon) ? nullptr : TRY(named_expression());
    if (!accept(Colon)) return lower;
    Expression* upper = at_expression() ? TRY(expression()) : nullptr;
    Expression* step = accept(Colon) && at_expression() ? TRY(expression()) : nullptr;
    return make<SliceBounds>(start, lower, upper, step);
}

}  // namespace fathom::syntax
