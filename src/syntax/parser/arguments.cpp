// The arguments of a call, or of a class definition.
#include "syntax/parser/grammar.h"

namespace fathom::syntax {
namespace {

Range end_of_clauses(std::span<ForClause*> clauses) {
    const ForClause& last = *clauses.back();
    return last.ifs.empty() ? last.iter->range : last.ifs.back()->range;
}

}  // namespace

Raised Parser::explain_bare_generator(const Expression& element) {
    const std::span<ForClause*> clauses = TRY(for_clauses());
    if (accept(Comma)) look_at(&Parser::expression);  // an unclosed bracket there is reported instead
    return fail(element.range.through(end_of_clauses(clauses)), "Generator expression must be parenthesized");
}

// At an argument that may not follow keywords. The error is shown at the end of the arguments.
Raised Parser::explain_late_argument(bool follows_unpacking) {
    const Token* comma = token_ - 1;
    const bool is_starred = at(Star);
    const auto next_argument = [&] {
        if (at(Star) || is_starred) return at(Star) && !starred_argument().raised();
        if (at(DoubleStar) || (at(TokenKind::Name) && next_is(Equal))) return !keyword_argument().raised();
        return !assignment_or_expression().raised();
    };
    const Expression* element = TRY(positional_argument());
    if (at_for_clause() && !is_starred) return explain_bare_generator(*element);
    while (accept(Comma)) {
        const Token* end = look_ahead(next_argument);
        if (end == nullptr) break;
        token_ = end;
    }
    if (is_starred) {
        return fail_from(comma, "iterable argument unpacking follows keyword argument unpacking");
    }
    return fail_here(follows_unpacking ? "positional argument follows keyword argument unpacking"
                                       : "positional argument follows keyword argument");
}

// `name=value` or `**mapping`.
Result<Keyword*> Parser::keyword_argument() {
    const Token* start = token_;
    if (accept(DoubleStar)) {
        Expression* mapping = TRY(expression());
        if (at_for_clause() && start[-1].kind == OpenParenthesis) {
            return fail(since(start), "cannot use dict unpacking in generator expression");
        }
        if (accept(Equal)) {
            if (const Expression* value = is_tentative_ ? nullptr : look_at(&Parser::expression)) {
                return fail(start->range.through(value->range), "cannot assign to keyword argument unpacking");
            }
            --token_;
        }
        return make<Keyword>(start, nullptr, mapping);
    }
    const Identifier name = TRY(identifier());
    advance();
    const Range head = since(start);
    if (at(Comma) || at(CloseParenthesis)) return fail(head, "expected argument value expression");
    Expression* value = TRY(expression());
    if (at_for_clause()) {
        TRY(for_clauses());
        return fail(head, "invalid syntax. Maybe you meant '==' or ':=' instead of '='?");
    }
    return make<Keyword>(start, name, value);
}

Result<Expression*> Parser::positional_argument() {
    if (at(Star)) return starred_argument();
    if (next_is(Equal) && (at(None) || at(True) || at(False))) {
        return fail(token_->range.through(token_[1].range), {"cannot assign to ", text_of(*token_)});
    }
    Expression* value = TRY(assignment_or_expression());
    if (!at(Equal) || value->is(Tag::NamedExpr)) return value;
    return fail(value->range.through(token_->range), "expression cannot contain assignment, perhaps you meant \"==\"?");
}

// A generator expression that shares the parentheses of the call, from its `for` on.
Result<Parser::Arguments> Parser::generator_argument(const Token* opening, Expression* element, bool is_allowed) {
    const Token* start = token_;
    const std::span<ForClause*> clauses = TRY(for_clauses());
    if (at(Comma) || !is_allowed) {
        const bool has_more = at(Comma);
        token_ = start;
        return has_more ? explain_bare_generator(*element) : fail();
    }
    TRY(expect(CloseParenthesis));
    Expression* generator = retagged(make<ListComp>(opening, element, clauses), Tag::GeneratorExp);
    return Arguments{{arena_.make<Expression*>(generator), 1}, {}};
}

Result<Parser::Arguments> Parser::arguments(bool allows_generator) {
    const Token* opening = &advance();
    ArenaVector<Expression*> positional(arena_);
    ArenaVector<Keyword*> keywords(arena_);
    bool has_keyword_unpacking = false;
    while (!at(CloseParenthesis)) {
        if (at(DoubleStar) || (at(TokenKind::Name) && next_is(Equal))) {
            has_keyword_unpacking |= at(DoubleStar);
            keywords.push_back(TRY(keyword_argument()));
        } else if (at(Star) ? has_keyword_unpacking : !keywords.empty()) {
            return is_tentative_ ? fail() : explain_late_argument(has_keyword_unpacking);
        } else {
            const bool is_first = token_ == opening + 1;
            Expression* value = TRY(positional_argument());
            if (at_for_clause()) {
                return is_first ? generator_argument(opening, value, allows_generator) : explain_bare_generator(*value);
            }
            positional.push_back(value);
        }
        if (!accept(Comma)) break;
    }
    TRY(expect(CloseParenthesis));
    return Arguments{positional, keywords};
}

}  // namespace fathom::syntax
