// The search for the best words for a mistake in an expression. Each function that gives a Status raises only if it
// recognises its mistake, and otherwise leaves the parser where it was.
#include <algorithm>
#include <utility>

#include "syntax/parser/grammar.h"

namespace fathom::syntax {
namespace {

bool binds_looser_than_bar(const Expression& node) {
    return node.is(Tag::Compare) || node.is(Tag::BoolOp) || node.is(Tag::IfExp) || node.is(Tag::Lambda) ||
           (node.is(Tag::UnaryOp) && node.as<UnaryOp>().op == Prefix::Not);
}

// Whether the expression that was read from `start` on is in parentheses.
bool is_enclosed(const Expression& node, const Token* start) {
    return start->range.column != node.range.column || start->range.line != node.range.line;
}

bool is_soft_keyword(std::string_view word) {
    return word == "_" || word == "case" || word == "lazy" || word == "match" || word == "type";
}

}  // namespace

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

// Whether what follows a string is words and then another string, as in 'it's mine'.
Status Parser::explain_broken_string() {
    const Token* resume = token_;
    const Expression* first = nullptr;
    const Expression* last = nullptr;
    for (const Token* end = nullptr; !at(String); token_ = end) {
        const Expression* found = look_at(&Parser::expression, &end);
        if (found == nullptr) break;
        if (first == nullptr) first = found;
        last = found;
    }
    if (first != nullptr && at(String)) {
        return fail(first->range.through(last->range), "invalid syntax. Is this intended to be part of the string?");
    }
    token_ = resume;
    return {};
}

Status Parser::explain_print_statement(const Token* start) {
    const std::string_view name = text_of(*start);
    const Token* resume = std::exchange(token_, start + 1);
    const Expression* rest = at(OpenParenthesis) ? nullptr : look_at(&Parser::star_expressions);
    token_ = resume;
    if (rest == nullptr) return {};
    return fail(start->range.through(rest->range),
                {"Missing parentheses in call to '", name, "'. Did you mean ", name, "(...)?"});
}

// One expression follows another directly.
Status Parser::explain_juxtaposition(const Expression& left, const Token* start) {
    if (start->kind == String) {
        const Token* resume = std::exchange(token_, start + 1);
        TRY(explain_broken_string());
        token_ = resume;
    }
    const std::string_view first = start->kind == TokenKind::Name ? text_of(*start) : "";
    const bool is_old_statement = first == "print" || first == "exec";
    if (is_old_statement && (left.is(Tag::Name) || start->level == 0)) TRY(explain_print_statement(start));
    const bool may_lack_comma = !is_soft_keyword(first) && (first.empty() || start[1].kind != String);
    const Token* end = nullptr;
    const Expression* right = may_lack_comma ? look_at(&Parser::expression, &end) : nullptr;
    if (right == nullptr || end[-1].level == 0) {
        // In a line of prose, CPython goes on from word to word until it recognises some mistake.
        const bool is_word = !first.empty() && token_ == start + 1 && start->level == 0;
        return is_word ? probe(token_, [&] { return !descend(&Parser::star_expressions).raised(); }) : Status();
    }
    Range range = left.range.through(right->range);
    if (left.range.end_line > left.range.line) {
        range = {left.range.end_line, left.range.column, left.range.end_line, left.range.end_column};
    }
    return fail(range, "invalid syntax. Perhaps you forgot a comma?");
}

// At a `not` where an operand of arithmetic belongs.
Raised Parser::explain_misplaced_not() {
    const Expression* negation = is_tentative_ ? nullptr : look_at(&Parser::inversion);
    return negation != nullptr ? fail(negation->range, "'not' after an operator must be parenthesized") : fail();
}

// At a token that no expression starts with.
Raised Parser::explain_missing_atom() {
    if (is_tentative_ || !next_is(TokenKind::If)) return fail();
    if (!at(TokenKind::Pass) && !at(TokenKind::Break) && !at(TokenKind::Continue)) return fail();
    const Token* end = look_ahead([&] {
        token_ += 2;
        return !disjunction().raised() && accept(Else) && !simple_statement().raised();
    });
    return end != nullptr ? fail_here("expected expression before 'if', but statement is given") : fail();
}

// What follows the `else` of a conditional expression could not be read from `start` on.
Raised Parser::explain_missing_alternative(const Token* start) {
    if (!failure_.message.empty()) return {};
    token_ = start;
    if (look_at(&Parser::expression) != nullptr) return {};
    if (at(Star) && start[-1].level > 0) return fail_here("cannot unpack only part of a conditional expression");
    if (at(DoubleStar) && start[-1].level > 0) {
        return fail_here("cannot use dict unpacking on only part of a conditional expression");
    }
    return fail_here("expected expression after 'else', but statement is given");
}

// After its stars, an operand usually may have no operator looser than `|`. This one was read as any expression.
Status Parser::require_tight_operand(const Token* stars, const Expression& operand) {
    if (!binds_looser_than_bar(operand) || is_enclosed(operand, stars + 1)) return {};
    if (operand.is(Tag::IfExp)) {
        return fail(stars->range.through(operand.range),
                    {"invalid ", stars->kind == Star ? "" : "double ",
                     "starred expression. Did you forget to wrap the conditional expression in parentheses?"});
    }
    token_ = stars + 1;
    TRY(bitwise_or());
    return fail();
}

// At two stars in a display that is no dict.
Raised Parser::explain_dict_unpacking(TokenKind closing) {
    const Token* end = nullptr;
    const Token* stars = &advance();
    const Expression* operand = look_at(&Parser::expression, &end);
    token_ = stars;
    if (operand == nullptr) return fail();
    if (end->kind == TokenKind::For || end->kind == Async) {
        return fail(
            stars->range.through(operand->range),
            {"cannot use dict unpacking in ", closing == CloseBracket ? "list comprehension" : "generator expression"});
    }
    return fail_here("cannot use dict unpacking here");
}

// After `as`, where only a name may stand, and then one of `followers`. Null if that is so, or if no expression is
// there.
const Expression* Parser::find_elaborate_target(std::initializer_list<TokenKind> followers, const Token** end) {
    if (at(TokenKind::Name) && std::ranges::find(followers, token_[1].kind) != followers.end()) return nullptr;
    return look_at(&Parser::expression, end);
}

// A statement starts with the name `case`, and could not be read.
Status Parser::explain_stray_case(const Token* start) {
    token_ = start;
    const Token* colon = look_ahead([&] {
        advance();
        return !open_patterns().raised() && (!accept(TokenKind::If) || !named_expression().raised()) && at(Colon);
    });
    if (colon == nullptr) return {};
    token_ = colon;
    return fail(start->range.through(colon->range), "case statement must be inside match statement");
}

}  // namespace fathom::syntax
