// Atoms, and what else stands between brackets: displays, comprehensions and the arguments of a call.
#include "syntax/parser/grammar.h"

namespace fathom::syntax {
namespace {

Range end_of_clauses(std::span<ForClause*> clauses) {
    const ForClause& last = *clauses.back();
    return last.ifs.empty() ? last.iter->range : last.ifs.back()->range;
}

}  // namespace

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
        default: return fail();
    }
}

// The elements of a display whose first has been read, and its closing bracket.
Result<Expressions> Parser::display_elements(Expression* first, TokenKind closing) {
    ArenaVector<Expression*> elements(1, first, arena_);
    while (accept(Comma) && at_star_expression()) elements.push_back(TRY(star_named_expression()));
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
        Expression* target = TRY(loop_targets());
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
    if (at(DoubleStar) && look_ahead([&] { return !starred(&Parser::expression).raised() && at(CloseParenthesis); })) {
        return fail(token_->range, "cannot use double starred expression here");
    }
    if (at(TokenKind::Yield)) {
        Expression* inner = TRY(yield_expression());
        TRY(expect(CloseParenthesis));
        return inner;
    }
    Expression* first = TRY(at(Star) ? starred(&Parser::expression) : named_expression());
    if (at_for_clause()) return comprehension(start, Tag::GeneratorExp, first, CloseParenthesis);
    if (first->is(Tag::Starred) && !at(CloseParenthesis))
        TRY(require_tight_operand(start + 2, *first->as<Starred>().value));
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
    Expression* first = TRY(star_named_expression());
    if (at_for_clause()) return comprehension(start, Tag::ListComp, first, CloseBracket);
    const Expressions elements = TRY(display_elements(first, CloseBracket));
    return make<ListDisplay>(start, elements);
}

Result<Expression*> Parser::braced() {
    const Token* start = &advance();
    if (at(CloseBrace) || at(DoubleStar)) return dict_display(start, nullptr);
    const bool can_be_key = !at(Star) && !next_is(ColonEqual);
    Expression* first = TRY(star_named_expression());
    if (at(Colon) && can_be_key) return dict_display(start, first);
    if (at_for_clause()) return comprehension(start, Tag::SetComp, first, CloseBrace);
    const Expressions elements = TRY(display_elements(first, CloseBrace));
    return make<SetDisplay>(start, elements);
}

// From the colon on.
Result<Expression*> Parser::dict_value() {
    const Token& colon = advance();
    if (at(CloseBrace) || at(Comma)) return fail(colon.range, "expression expected after dictionary key and ':'");
    if (at(Star) && !is_tentative_) {
        if (const Expression* value = look_at(&Parser::star_expression)) {
            return fail(value->range, "cannot use a starred expression in a dictionary value");
        }
    }
    return expression();
}

Result<Expression*> Parser::dict_display(const Token* start, Expression* first_key) {
    ArenaVector<Expression*> keys(arena_);
    ArenaVector<Expression*> values(arena_);
    for (Expression* key = first_key; key != nullptr || !at(CloseBrace); key = nullptr) {
        if (key == nullptr && accept(DoubleStar)) {
            const Token* operand = token_;
            values.push_back(TRY(expression()));
            if (!keys.empty() || !at_for_clause()) TRY(require_tight_operand(operand, *values.back()));
        } else {
            if (key == nullptr) key = TRY(expression());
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
            TRY(expect(CloseBrace));
            if (key == nullptr) return make<DictComp>(start, values[0], nullptr, clauses);
            return make<DictComp>(start, key, values[0], clauses);
        }
        if (!accept(Comma)) break;
    }
    TRY(expect(CloseBrace));
    return make<DictDisplay>(start, keys, values);
}

Raised Parser::explain_bare_generator(const Expression& element) {
    const std::span<ForClause*> clauses = TRY(for_clauses());
    return fail(element.range.through(end_of_clauses(clauses)), "Generator expression must be parenthesized");
}

// The error is shown at the end of the arguments.
Raised Parser::explain_late_positional(bool follows_unpacking) {
    const uint8_t level = token_[-1].level;
    while (!at(Error) && token_->level >= level) advance();
    return fail_here(follows_unpacking ? "positional argument follows keyword argument unpacking"
                                       : "positional argument follows keyword argument");
}

Result<Parser::Arguments> Parser::arguments(bool allows_generator) {
    const Token* opening = &advance();
    ArenaVector<Expression*> positional(arena_);
    ArenaVector<Keyword*> keywords(arena_);
    bool has_keyword_unpacking = false;
    while (!at(CloseParenthesis)) {
        const Token* start = token_;
        if (at(Star) && start != opening + 1) {
            if (has_keyword_unpacking) {
                return fail(opening[1].range.through(start[-2].range),
                            "iterable argument unpacking follows keyword argument unpacking");
            }
            positional.push_back(TRY(starred(&Parser::expression)));
        } else if (accept(DoubleStar)) {
            Expression* mapping = TRY(expression());
            keywords.push_back(make<Keyword>(start, nullptr, mapping));
            has_keyword_unpacking = true;
        } else if (next_is(Equal) && (at(None) || at(True) || at(False))) {
            return fail(start->range.through(start[1].range), {"cannot assign to ", text_of(*start)});
        } else if (next_is(Equal) && at(TokenKind::Name)) {
            const Identifier name = TRY(identifier());
            advance();
            Expression* value = TRY(expression());
            if (at_for_clause()) {
                return fail(start->range.through(start[1].range),
                            "invalid syntax. Maybe you meant '==' or ':=' instead of '='?");
            }
            keywords.push_back(make<Keyword>(start, name, value));
        } else {
            Expression* value = TRY(at(Star) ? starred(&Parser::expression) : assignment_or_expression());
            if (at(Equal)) {
                return fail(value->range.through(token_->range),
                            "expression cannot contain assignment, perhaps you meant \"==\"?");
            }
            if (at_for_clause() && start != opening + 1) return explain_bare_generator(*value);
            if (at_for_clause()) {
                const Token* clauses_start = token_;
                const std::span<ForClause*> clauses = TRY(for_clauses());
                if (at(Comma) || !allows_generator) {
                    const bool has_more = at(Comma);
                    token_ = clauses_start;
                    return has_more ? explain_bare_generator(*value) : fail();
                }
                TRY(expect(CloseParenthesis));
                positional.push_back(retagged(make<ListComp>(opening, value, clauses), Tag::GeneratorExp));
                return Arguments{positional, {}};
            }
            if (!keywords.empty()) return explain_late_positional(has_keyword_unpacking);
            positional.push_back(value);
        }
        if (!accept(Comma)) break;
    }
    TRY(expect(CloseParenthesis));
    return Arguments{positional, keywords};
}

}  // namespace fathom::syntax
