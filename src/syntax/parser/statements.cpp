// Statements and blocks, but for assignments, imports, definitions and `match`.
#include "syntax/parser/grammar.h"

namespace fathom::syntax {

Status Parser::statement(ArenaVector<Statement*>& into) {
    Statement* compound = TRY(compound_statement());
    if (compound != nullptr) {
        into.push_back(compound);
        if (compound->range.line >= last_block_.line) last_block_ = compound->range;
        return {};
    }
    const Token* start = token_;
    const bool may_be_case = at_word("case");
    if (!simple_statements(into).raised()) return {};
    if (may_be_case) TRY(explain_stray_case(start));
    return Raised{};
}

Result<Statement*> Parser::compound_statement() {
    arena_.budget().guard_stack();
    const Token* start = token_;
    if (at(Async)) {
        TRY(require_version(5, next_is(Def)              ? "Async functions are"
                               : next_is(TokenKind::For) ? "Async for loops are"
                                                         : "Async with statements are"));
    }
    switch (at(Async) ? token_[1].kind : token_->kind) {
        case Def: return function_definition({});
        case TokenKind::For: return for_statement();
        case TokenKind::With: return with_statement();
        default: break;
    }
    switch (token_->kind) {
        case Async: advance(); return fail();
        case At: return decorated();
        case Class: return class_definition({});
        case TokenKind::If: return if_statement();
        case TokenKind::Try: return try_statement();
        case TokenKind::While: {
            advance();
            Expression* test = TRY(named_expression());
            const Statements body = TRY(block(start, "'while' statement"));
            const Statements otherwise = TRY(else_block());
            return make<syntax::While>(start, test, body, otherwise);
        }
        default: return TRY(at_match_statement()) ? match_statement() : nullptr;
    }
}

Status Parser::simple_statements(ArenaVector<Statement*>& into) {
    do {
        into.push_back(TRY(simple_statement()));
    } while (accept(Semicolon) && !at(Newline));
    return expect(Newline);
}

Result<Statement*> Parser::simple_statement() {
    const Token* start = token_;
    switch (start->kind) {
        case TokenKind::Pass: return make<syntax::Pass>(&advance());
        case TokenKind::Break: return make<syntax::Break>(&advance());
        case TokenKind::Continue: return make<syntax::Continue>(&advance());
        case TokenKind::Import: return import_statement(start);
        case From: return from_statement(start);
        case TokenKind::Name:
            if (next_is(TokenKind::Name) && at_word("type")) return type_alias();
            if ((!next_is(TokenKind::Import) && !next_is(From)) || !at_word("lazy")) return expression_statement();
            advance();
            return at(From) ? from_statement(start) : import_statement(start);
        case Del: return delete_statement();
        case TokenKind::Return: {
            advance();
            Expression* value = at_star_expression() ? TRY(star_expressions()) : nullptr;
            return make<syntax::Return>(start, value);
        }
        case TokenKind::Raise: return raise_statement();
        case TokenKind::Assert: return assert_statement();
        case TokenKind::Global:
        case Nonlocal: {
            advance();
            ArenaVector<Identifier> names(arena_);
            do {
                names.push_back(TRY(identifier()));
            } while (accept(Comma));
            return retagged(make<syntax::Global>(start, names), start->kind == Nonlocal ? Tag::Nonlocal : Tag::Global);
        }
        default: return expression_statement();
    }
}

Result<Statement*> Parser::raise_statement() {
    const Token* start = &advance();
    if (at(From)) {
        return fail(start->range.through(token_->range), "did you forget an expression between 'raise' and 'from'?");
    }
    Expression* exception = at_expression() ? TRY(expression()) : nullptr;
    if (!accept(From)) return make<syntax::Raise>(start, exception);
    if (!at_expression()) return fail(token_[-1].range, "did you forget an expression after 'from'?");
    Expression* cause = TRY(expression());
    return make<syntax::Raise>(start, exception, cause);
}

Result<Expression*> Parser::asserted_expression() {
    Expression* left = TRY(expression());
    if (!at(Equal) && !at(ColonEqual)) return left;
    const bool is_walrus = advance().kind == ColonEqual;
    const Expression* right = look_at(&Parser::expression);
    --token_;
    if (right == nullptr) return left;
    const Range whole = left->range.through(right->range);
    if (is_walrus) return fail(whole, "cannot use named expression without parentheses here");
    return fail(whole, {"cannot assign to ", describe(*left), " here. Maybe you meant '==' instead of '='?"});
}

Result<Statement*> Parser::assert_statement() {
    const Token* start = &advance();
    Expression* test = TRY(asserted_expression());
    Expression* message = accept(Comma) ? TRY(asserted_expression()) : nullptr;
    return make<syntax::Assert>(start, test, message);
}

// After a header that could go on, a colon is known to be missing only at the end of the line.
Status Parser::colon(bool is_certain) {
    if (accept(Colon)) return {};
    return is_certain || at(Newline) ? fail_here("expected ':'") : fail();
}

Status Parser::indent(const Token* header, std::string_view what) {
    if (accept(Indent)) return {};
    return fail_here(
        join(arena_, {"expected an indented block after ", what, " on line ", decimal(arena_, header->range.line)}),
        Diagnostic::Kind::Indentation);
}

Result<Statements> Parser::block(const Token* header, std::string_view what, bool colon_is_certain) {
    TRY(colon(colon_is_certain));
    return suite(header, what);
}

Result<Statements> Parser::suite(const Token* header, std::string_view what) {
    ArenaVector<Statement*> body(arena_);
    if (accept(Newline)) {
        TRY(indent(header, what));
        do {
            TRY(statement(body));
        } while (!accept(Dedent));
    } else {
        TRY(simple_statements(body));
    }
    return Statements(body);
}

Result<Statements> Parser::else_block() {
    return at(Else) ? block(&advance(), "'else' statement", true) : Statements{};
}

// Each `elif` is the `else` of the one before, and they all end together.
Result<Statement*> Parser::if_statement() {
    ArenaVector<Statement*> chain(arena_);
    do {
        const Token* start = &advance();
        Expression* test = TRY(named_expression());
        const Statements body = TRY(block(start, start->kind == Elif ? "'elif' statement" : "'if' statement"));
        chain.push_back(make<syntax::If>(start, test, body));
    } while (at(Elif));
    const Statements otherwise = TRY(else_block());
    if (at(Elif)) return fail_here("'elif' block follows an 'else' block");
    const Range whole = since(list_.tokens.data());
    for (size_t i = 0; i < chain.size(); ++i) {
        chain[i]->as<syntax::If>().orelse = i + 1 < chain.size() ? Statements(&chain[i + 1], 1) : otherwise;
        chain[i]->range = chain[i]->range.through(whole);
    }
    return chain[0];
}

Result<Statement*> Parser::for_statement() {
    const Token* start = token_;
    const Tag tag = accept(Async) ? Tag::AsyncFor : Tag::For;
    const Token* header = &advance();
    Expression* target = TRY(loop_targets(false));
    Expression* iterable = TRY(star_expressions());
    TRY(colon(false));
    const Identifier comment = type_comment();
    const Statements body = TRY(suite(header, "'for' statement"));
    const Statements otherwise = TRY(else_block());
    return retagged(make<syntax::For>(start, target, iterable, body, otherwise, comment), tag);
}

// Whether the parenthesis after `with` encloses the items, rather than opening the first of them.
bool Parser::at_parenthesized_items() {
    if (!at(OpenParenthesis)) return false;
    for (const Token* token = token_ + 1; token->kind != Error && token->level >= token_->level; ++token) {
        if (token->kind == As) return true;
    }
    return look_ahead([&] { return !with_items(true).raised() && at(Colon); }) != nullptr;
}

Result<std::span<WithItem*>> Parser::with_items(bool is_parenthesized) {
    if (is_parenthesized) advance();
    ArenaVector<WithItem*> items(arena_);
    do {
        if (!items.empty() && at(Colon)) return fail(token_[-1].range, "the last 'with' item has a trailing comma");
        Expression* manager = TRY(expression());
        Expression* target = accept(As) ? TRY(star_target()) : nullptr;
        if (target != nullptr) TRY(make_target(*target, TargetUse::Assignment));
        items.push_back(make_node<WithItem>(arena_, {}, manager, target));
    } while (accept(Comma) && !at(CloseParenthesis));
    if (is_parenthesized) TRY(expect(CloseParenthesis));
    return std::span<WithItem*>(items);
}

Result<Statement*> Parser::with_statement() {
    const Token* start = token_;
    const Tag tag = accept(Async) ? Tag::AsyncWith : Tag::With;
    const Token* header = &advance();
    const std::span<WithItem*> items = TRY(with_items(at_parenthesized_items()));
    TRY(colon(false));
    const Identifier comment = type_comment();
    const Statements body = TRY(suite(header, "'with' statement"));
    return retagged(make<syntax::With>(start, items, body, comment), tag);
}

Result<ExceptHandler*> Parser::except_clause() {
    const Token* start = &advance();
    const bool is_starred = accept(Star);
    if (is_starred) TRY(require_version(11, "Exception groups are"));
    if (is_starred && (at(Colon) || at(Newline))) return fail_here("expected one or more exception types");
    const Token* types = token_;
    Expression* type = at(Colon) || at(Newline) ? nullptr : TRY(expression());
    if (at(Comma)) {
        token_ = types;
        type = TRY(element_or_tuple(&Parser::expression));
        if (accept(As)) {
            TRY(identifier());
            if (!at(Colon)) return fail();
            return fail(since(types), "multiple exception types must be parenthesized when using 'as'");
        }
        TRY(require_version(14, "except expressions without parentheses are"));
    }
    Identifier name = nullptr;
    if (accept(As)) {
        const Token* end = nullptr;
        if (const Expression* target = find_elaborate_target({Colon}, &end); target != nullptr && end->kind == Colon) {
            return fail(target->range,
                        {"cannot use except", is_starred ? "*" : "", " statement with ", describe(*target)});
        }
        name = TRY(identifier());
    }
    const Statements body = TRY(block(start, is_starred ? "'except*' statement" : "'except' statement"));
    return make<ExceptHandler>(start, type, name, body);
}

Result<Statement*> Parser::try_statement() {
    const Token* start = &advance();
    const Statements body = TRY(block(start, "'try' statement", true));
    if (!at(Except) && !at(Finally)) return fail_here("expected 'except' or 'finally' block");
    const bool is_starred = at(Except) && next_is(Star);
    ArenaVector<ExceptHandler*> handlers(arena_);
    while (at(Except)) {
        if (next_is(Star) != is_starred) {
            if (!is_starred && token_[2].kind == Colon) {
                advance();
                return fail();
            }
            return fail(token_->range.through(token_[is_starred ? 0 : 1].range),
                        "cannot have both 'except' and 'except*' on the same 'try'");
        }
        handlers.push_back(TRY(except_clause()));
    }
    const Statements otherwise = TRY(else_block());
    const Statements final_body = at(Finally) ? TRY(block(&advance(), "'finally' statement", true)) : Statements{};
    return retagged(make<syntax::Try>(start, body, handlers, otherwise, final_body),
                    is_starred ? Tag::TryStar : Tag::Try);
}

}  // namespace fathom::syntax
