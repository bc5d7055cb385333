// Atoms, and what else stands between brackets: displays and comprehensions.
#include "syntax/parser/grammar.h"

namespace fathom::syntax {

Expression* Parser::keyword_literal() {
    static constexpr Datum kNone{Datum::Kind::None};
    static constexpr Datum kTrue{Datum::Kind::True};
    static constexpr Datum kFalse{Datum::Kind::False};
    static constexpr Datum kEllipsis{Datum::Kind::Ellipsis};
    const Datum* datum = at(None) ? &kNone : at(True) ? &kTrue : at(False) ? &kFalse : &kEllipsis;
    return make<Literal>(&advance(), datum);
}

Result<Expression*> Parser::atom() {
    arena_.budget().guard_stack();
    const Token* start = token_;
    switch (start->kind) {
        case TokenKind::Name: {
            const Identifier name = TRY(identifier());
            return make_node<syntax::Name>(arena_, start->range, name);
        }
        case None:
        case True:
        case False:
        case Ellipsis: return keyword_literal();
        case Number: return number();
        case String:
        case TemplateStart: return strings();
        case OpenParenthesis: return parenthesized();
        case OpenBracket: return bracketed();
        case OpenBrace: return braced();
        default: return explain_missing_atom();
    }
}

Result<Expression*> Parser::display_element() {
    if (!at(Star)) return named_expression();
    const Token* star = token_;
    Expression* element = TRY(starred_argument());
    TRY(require_tight_operand(star, *element->as<Starred>().value));
    return element;
}

// The elements of a display whose first has been read, and its closing bracket.
Result<Expressions> Parser::display_elements(Expression* first, TokenKind closing) {
    ArenaVector<Expression*> elements(1, first, arena_);
    while (accept(Comma) && at_star_expression()) elements.push_back(TRY(display_element()));
    if (at(DoubleStar) && token_[-1].kind == Comma) return explain_dict_unpacking(closing);
    if (at_for_clause() && closing != CloseParenthesis && look_ahead([&] { return !for_clauses().raised(); })) {
        const Range last = elements.size() == 1 ? token_[-1].range : elements.back()->range;
        return fail(first->range.through(last), "did you forget parentheses around the comprehension target?");
    }
    TRY(expect(closing));
    return Expressions(elements);
}

Result<Expression*> Parser::comprehension(const Token* start, Tag tag, Expression* element, TokenKind closing) {
    const std::span<ForClause*> clauses = TRY(for_clauses());
    TRY(expect(closing));
    return retagged(make<ListComp>(start, element, clauses), tag);
}

Result<std::span<ForClause*>> Parser::for_clauses() {
    ArenaVector<ForClause*> clauses(arena_);
    while (at_for_clause()) {
        const bool is_async = accept(Async);
        if (is_async) TRY(require_version(6, "Async comprehensions are"));
        advance();
        Expression* target = TRY(loop_targets(true));
        Expression* iterable = TRY(disjunction());
        ArenaVector<Expression*> conditions(arena_);
        while (accept(TokenKind::If)) conditions.push_back(TRY(disjunction()));
        clauses.push_back(make_node<ForClause>(arena_, {}, target, iterable, conditions, is_async ? 1 : 0));
    }
    return std::span<ForClause*>(clauses);
}

Result<Expression*> Parser::parenthesized() {
    const Token* start = &advance();
    if (accept(CloseParenthesis)) return retagged(make<ListDisplay>(start), Tag::TupleDisplay);
    if (at(DoubleStar)) return explain_dict_unpacking(CloseParenthesis);
    if (at(TokenKind::Yield)) {
        Expression* inner = TRY(yield_expression());
        TRY(expect(CloseParenthesis));
        return inner;
    }
    Expression* first = TRY(at(Star) ? starred_argument() : named_expression());
    if (at_for_clause()) return comprehension(start, Tag::GeneratorExp, first, CloseParenthesis);
    if (first->is(Tag::Starred) && !at(CloseParenthesis))
        TRY(require_tight_operand(start + 1, *first->as<Starred>().value));
    if (at(CloseParenthesis)) {
        if (first->is(Tag::Starred)) return fail(first->range, "cannot use starred expression here");
        advance();
        return first;
    }
    const Expressions elements = TRY(display_elements(first, CloseParenthesis));
    return retagged(make<ListDisplay>(start, elements), Tag::TupleDisplay);
}

Result<Expression*> Parser::bracketed() {
    const Token* start = &advance();
    if (accept(CloseBracket)) return make<ListDisplay>(start);
    if (at(DoubleStar)) return explain_dict_unpacking(CloseBracket);
    Expression* first = TRY(display_element());
    if (at_for_clause()) return comprehension(start, Tag::ListComp, first, CloseBracket);
    const Expressions elements = TRY(display_elements(first, CloseBracket));
    return make<ListDisplay>(start, elements);
}

Result<Expression*> Parser::braced() {
    const Token* start = &advance();
    if (at(CloseBrace) || at(DoubleStar)) return dict_display(start, nullptr);
    const bool can_be_key = !next_is(ColonEqual);
    Expression* first = TRY(display_element());
    if (at(Colon) && can_be_key) return dict_display(start, first);
    if (at_for_clause()) return comprehension(start, Tag::SetComp, first, CloseBrace);
    const Expressions elements = TRY(display_elements(first, CloseBrace));
    return make<SetDisplay>(start, elements);
}

// From the colon on.
Result<Expression*> Parser::dict_value() {
    const Token& colon = advance();
    if (at(CloseBrace) || at(Comma)) return fail(colon.range, "expression expected after dictionary key and ':'");
    if (!at(Star) && !at(DoubleStar)) return expression();
    const bool is_mapping = at(DoubleStar);
    const Expression* value = TRY(starred(&Parser::bitwise_or));
    return fail(value->range,
                {"cannot use ", is_mapping ? "dict unpacking" : "a starred expression", " in a dictionary value"});
}

// From the stars on.
Result<Expression*> Parser::dict_unpacking(bool is_first) {
    const Token* stars = &advance();
    Expression* mapping = TRY(expression());
    if (at(Colon)) return fail(since(stars), "cannot use dict unpacking in a dictionary key");
    if (!is_first || !at_for_clause()) TRY(require_tight_operand(stars, *mapping));
    return mapping;
}

Result<Expression*> Parser::dict_display(const Token* start, Expression* first_key) {
    ArenaVector<Expression*> keys(arena_);
    ArenaVector<Expression*> values(arena_);
    for (Expression* key = first_key; key != nullptr || !at(CloseBrace); key = nullptr) {
        if (key == nullptr && at(DoubleStar)) {
            values.push_back(TRY(dict_unpacking(keys.empty())));
        } else {
            if (key == nullptr) key = TRY(star_expression());
            if (key->is(Tag::Starred)) {
                return at(Colon) ? fail(key->range, "cannot use a starred expression in a dictionary key") : fail();
            }
            if (!at(Colon)) {
                const Range& range = key->range;
                return fail({range.line, range.end_column - 1, range.end_line, -1},
                            "':' expected after dictionary key");
            }
            values.push_back(TRY(dict_value()));
        }
        keys.push_back(key);
        if (keys.size() == 1 && at_for_clause()) {
            const std::span<ForClause*> clauses = TRY(for_clauses());
            if (key == nullptr && !at(CloseBrace)) return fail(start[1].range, "cannot use dict unpacking here");
            TRY(expect(CloseBrace));
            if (key == nullptr) return make<DictComp>(start, values[0], nullptr, clauses);
            return make<DictComp>(start, key, values[0], clauses);
        }
        if (!accept(Comma)) break;
    }
    TRY(expect(CloseBrace));
    return make<DictDisplay>(start, keys, values);
}

}  // namespace fathom::syntax
