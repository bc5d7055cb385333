// The `match` statement and its patterns.
#include "syntax/parser/grammar.h"

namespace fathom::syntax {

// `match` is also a name. But no simple statement ends in a colon, so the end of the line decides.
Result<bool> Parser::at_match_statement() {
    if (!at_word("match")) return false;
    const Token* end = token_;
    while (end->kind != Newline && end->kind != End && end->kind != Error) ++end;
    if (end[-1].kind == Colon) return true;
    ArenaVector<Statement*> unused(arena_);
    if (look_ahead([&] { return !simple_statements(unused).raised(); }) != nullptr) return false;
    return look_ahead([&] {
               advance();
               return !element_or_tuple(&Parser::star_named_expression).raised();
           }) != nullptr;
}

Result<Statement*> Parser::match_statement() {
    TRY(require_version(10, "Pattern matching is"));
    const Token* start = &advance();
    Expression* subject = TRY(element_or_tuple(&Parser::star_named_expression));
    if (subject->is(Tag::Starred)) return fail();
    TRY(colon(false));
    TRY(expect(Newline));
    TRY(indent(start, "'match' statement"));
    ArenaVector<MatchCase*> cases(arena_);
    do {
        cases.push_back(TRY(case_block()));
    } while (!accept(Dedent));
    return make<Match>(start, subject, cases);
}

Result<MatchCase*> Parser::case_block() {
    if (!at_word("case")) return fail();
    const Token* start = &advance();
    Pattern* whole = TRY(open_patterns());
    Expression* guard = accept(TokenKind::If) ? TRY(named_expression()) : nullptr;
    const Statements body = TRY(block(start, "'case' statement"));
    return make_node<MatchCase>(arena_, {}, whole, guard, body);
}

Result<Pattern*> Parser::open_patterns() {
    const Token* start = token_;
    Pattern* first = TRY(maybe_star_pattern());
    if (!at(Comma)) return first->is(Tag::MatchStar) ? Result<Pattern*>(fail()) : first;
    ArenaVector<Pattern*> elements(1, first, arena_);
    while (accept(Comma) && at_star_expression()) elements.push_back(TRY(maybe_star_pattern()));
    return make<MatchSequence>(start, elements);
}

Result<Identifier> Parser::capture_name() {
    const Identifier name = TRY(identifier());
    return name->text == "_" ? nullptr : name;
}

Result<Pattern*> Parser::maybe_star_pattern() {
    if (!at(Star)) return pattern();
    const Token* start = &advance();
    const Identifier name = TRY(capture_name());
    return make<MatchStar>(start, name);
}

Result<Pattern*> Parser::pattern() {
    arena_.budget().guard_stack();
    const Token* start = token_;
    Pattern* result = TRY(closed_pattern());
    if (at(Bar)) {
        ArenaVector<Pattern*> alternatives(1, result, arena_);
        while (accept(Bar)) alternatives.push_back(TRY(closed_pattern()));
        result = make<MatchOr>(start, alternatives);
    }
    if (!accept(As)) return result;
    if (at_word("_")) return fail_here("cannot use '_' as a target");
    if (!at(TokenKind::Name) || next_is(Dot) || next_is(OpenParenthesis) || next_is(Equal)) {
        const Expression* target = look_at(&Parser::expression);
        return target != nullptr ? fail(target->range, {"cannot use ", describe(*target), " as pattern target"})
                                 : fail();
    }
    const Identifier name = TRY(identifier());
    return make<MatchAs>(start, result, name);
}

// A literal, or a name with any attributes.
Result<Expression*> Parser::pattern_value() {
    const Token* start = token_;
    if (at_string()) return strings();
    if (at(None) || at(True) || at(False)) return keyword_literal();
    if (at(TokenKind::Name)) {
        Expression* path = TRY(atom());
        while (accept(Dot)) {
            const Identifier name = TRY(identifier());
            path = make<Attribute>(start, path, name);
        }
        return path;
    }
    const bool has_sign = accept(Minus) || accept(Plus);
    if (!at(Number)) return fail();
    Expression* magnitude = TRY(number());
    Expression* real =
        has_sign ? make<UnaryOp>(start, start->kind == Minus ? Prefix::USub : Prefix::UAdd, magnitude) : magnitude;
    if (!at(Plus) && !at(Minus)) return real;
    const auto is_imaginary = [](const Expression* node) { return datum_of(*node)->kind == Datum::Kind::Complex; };
    if (is_imaginary(magnitude)) return fail(magnitude->range, "real number required in complex literal");
    const auto infix = static_cast<Infix>(advance().kind);
    if (!at(Number)) return fail();
    Expression* imaginary = TRY(number());
    if (!is_imaginary(imaginary)) return fail(imaginary->range, "imaginary number required in complex literal");
    return make<BinOp>(start, real, infix, imaginary);
}

Result<Pattern*> Parser::closed_pattern() {
    const Token* start = token_;
    if (at(OpenParenthesis)) return sequence_pattern(CloseParenthesis);
    if (at(OpenBracket)) return sequence_pattern(CloseBracket);
    if (at(OpenBrace)) return mapping_pattern();
    if (at_word("_") || (at(TokenKind::Name) && !next_is(Dot) && !next_is(OpenParenthesis))) {
        const Identifier name = TRY(capture_name());
        return make<MatchAs>(start, nullptr, name);
    }
    Expression* value = TRY(pattern_value());
    if (start->kind == TokenKind::Name && at(OpenParenthesis)) return class_pattern(start, value);
    if (start->kind == None || start->kind == True || start->kind == False) {
        return make<MatchSingleton>(start, datum_of(*value));
    }
    return make<MatchValue>(start, value);
}

Result<Pattern*> Parser::sequence_pattern(TokenKind closing) {
    const Token* start = &advance();
    ArenaVector<Pattern*> elements(arena_);
    while (!at(closing)) {
        elements.push_back(TRY(maybe_star_pattern()));
        if (elements.size() == 1 && closing == CloseParenthesis && at(closing)) {
            if (elements[0]->is(Tag::MatchStar)) return fail();
            advance();
            return elements[0];
        }
        if (!accept(Comma)) break;
    }
    TRY(expect(closing));
    return make<MatchSequence>(start, elements);
}

Result<Pattern*> Parser::mapping_pattern() {
    const Token* start = &advance();
    ArenaVector<Expression*> keys(arena_);
    ArenaVector<Pattern*> values(arena_);
    Identifier rest = nullptr;
    while (!at(CloseBrace) && rest == nullptr) {
        if (accept(DoubleStar)) {
            if (at_word("_")) return fail();
            rest = TRY(identifier());
        } else {
            keys.push_back(TRY(pattern_value()));
            if (keys.back()->is(Tag::Name)) return fail();
            TRY(expect(Colon));
            values.push_back(TRY(pattern()));
        }
        if (!accept(Comma)) break;
    }
    if (rest != nullptr && token_[-1].kind == Comma && at_expression()) {
        return fail(token_[-2].range,
                    "double star pattern must be the last (right-most) subpattern in the mapping pattern");
    }
    TRY(expect(CloseBrace));
    return make<MatchMapping>(start, keys, values, rest);
}

Result<Pattern*> Parser::class_pattern(const Token* start, Expression* type) {
    advance();
    ArenaVector<Pattern*> positional(arena_);
    ArenaVector<Identifier> names(arena_);
    ArenaVector<Pattern*> named(arena_);
    const auto at_keyword = [&] { return at(TokenKind::Name) && next_is(Equal); };
    while (!at(CloseParenthesis)) {
        if (at_keyword()) {
            names.push_back(TRY(identifier()));
            advance();
            named.push_back(TRY(pattern()));
        } else if (names.empty()) {
            positional.push_back(TRY(pattern()));
        } else {
            Range late = TRY(pattern())->range;
            while (accept(Comma) && !at(CloseParenthesis) && !at_keyword()) late = late.through(TRY(pattern())->range);
            return fail(late, "positional patterns follow keyword patterns");
        }
        if (!accept(Comma)) break;
    }
    TRY(expect(CloseParenthesis));
    return make<MatchClass>(start, type, positional, names, named);
}

}  // namespace fathom::syntax
