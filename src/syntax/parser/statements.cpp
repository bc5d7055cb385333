// Statements and blocks, but for assignments, definitions and `match`.
#include "syntax/parser/grammar.h"

namespace fathom::syntax {

Status Parser::statement(ArenaVector<Statement*>& into) {
    Statement* compound = TRY(compound_statement());
    if (compound == nullptr) return simple_statements(into);
    into.push_back(compound);
    return {};
}

Result<Statement*> Parser::compound_statement() {
    arena_.budget().guard_stack();
    const Token* start = token_;
    if (at(Async)) TRY(require_version(5, "Async statements are"));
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
        case TokenKind::Raise: {
            advance();
            Expression* exception = at_expression() ? TRY(expression()) : nullptr;
            Expression* cause = exception != nullptr && accept(From) ? TRY(expression()) : nullptr;
            return make<syntax::Raise>(start, exception, cause);
        }
        case TokenKind::Assert: {
            advance();
            Expression* test = TRY(expression());
            Expression* message = accept(Comma) ? TRY(expression()) : nullptr;
            return make<syntax::Assert>(start, test, message);
        }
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

Result<Identifier> Parser::dotted_name() {
    const Identifier first = TRY(identifier());
    if (!at(Dot)) return first;
    TextWriter path(arena_);
    path.add(first->text);
    while (accept(Dot)) {
        path.add('.');
        path.add(TRY(identifier())->text);
    }
    return identifiers_.intern(path.text());
}

Result<Alias*> Parser::alias(bool is_dotted) {
    const Token* start = token_;
    const Identifier name = TRY(is_dotted ? dotted_name() : identifier());
    const Identifier new_name = accept(As) ? TRY(identifier()) : nullptr;
    return make<Alias>(start, name, new_name);
}

// In this and the next, `start` is the word `lazy` if there is one.
Result<Statement*> Parser::import_statement(const Token* start) {
    const int32_t is_lazy = start != &advance() ? 1 : 0;
    ArenaVector<Alias*> names(arena_);
    do {
        names.push_back(TRY(alias(true)));
    } while (accept(Comma));
    return make<syntax::Import>(start, names, is_lazy);
}

Result<Statement*> Parser::from_statement(const Token* start) {
    const int32_t is_lazy = start != &advance() ? 1 : 0;
    int32_t level = 0;
    while (at(Dot) || at(Ellipsis)) level += static_cast<int32_t>(advance().length);
    const Identifier module = level > 0 && at(TokenKind::Import) ? nullptr : TRY(dotted_name());
    TRY(expect(TokenKind::Import));
    ArenaVector<Alias*> names(arena_);
    if (at(Star)) {
        names.push_back(make<Alias>(&advance(), identifiers_.intern("*")));
        return make<ImportFrom>(start, module, names, level, is_lazy);
    }
    const bool is_parenthesized = accept(OpenParenthesis);
    do {
        if (!names.empty() && at(Newline))
            return fail_here("trailing comma not allowed without surrounding parentheses");
        names.push_back(TRY(alias(false)));
    } while (accept(Comma) && !at(CloseParenthesis));
    if (is_parenthesized) TRY(expect(CloseParenthesis));
    return make<ImportFrom>(start, module, names, level, is_lazy);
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
    Expression* target = TRY(loop_targets());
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
    if (is_parenthesized) {
        TRY(require_version(9, "Parenthesized context managers are"));
        advance();
    }
    ArenaVector<WithItem*> items(arena_);
    do {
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
    if (is_starred) TRY(require_version(11, "Except* expressions are"));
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
    const Identifier name = accept(As) ? TRY(identifier()) : nullptr;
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
        const bool lacks_type = next_is(Star) && token_[2].kind == Colon;  // the clause reports that
        if (next_is(Star) != is_starred && !lacks_type) {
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
