// The two forms of the import statement.
#include "syntax/parser/grammar.h"

namespace fathom::syntax {
namespace {

constexpr std::string_view kNoNames = "Expected one or more names after 'import'";

}  // namespace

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
    if (!accept(As)) return make<Alias>(start, name);
    if (const Expression* target = find_elaborate_target({Comma, CloseParenthesis, Semicolon, Newline})) {
        return fail(target->range, {"cannot use ", describe(*target), " as import target"});
    }
    const Identifier new_name = TRY(identifier());
    return make<Alias>(start, name, new_name);
}

Result<Statement*> Parser::import_statement(const Token* start) {
    const Token* keyword = &advance();
    if (at(Newline) && start == keyword) return fail_from(token_, kNoNames);
    ArenaVector<Alias*> names(arena_);
    bool has_new_names = false;
    do {
        names.push_back(TRY(alias(true)));
        has_new_names |= names.back()->asname != nullptr;
    } while (accept(Comma));
    if (!has_new_names && at(From) && next_is(TokenKind::Name)) {
        advance();
        TRY(dotted_name());
        return fail_from(keyword, "Did you mean to use 'from ... import ...' instead?");
    }
    return make<syntax::Import>(start, names, start != keyword ? 1 : 0);
}

// `from . lazy import x` is valid, and imports from a module named `lazy`.
void Parser::warn_about_misplaced_lazy(const Token* dots) {
    const Token& word = token_[-1];
    if (&word == dots || word.offset == token_[-2].offset + token_[-2].length) return;
    TextWriter level(arena_);
    for (; dots != &word; ++dots) level.add(text_of(*dots));
    warn(word, word.range,
         join(arena_, {"'from ", level.text(), " lazy import' is the same as 'from ", level.text(),
                       "lazy import'; did you mean 'lazy from ", level.text(), " import'?"}));
}

Result<std::span<Alias*>> Parser::imported_names() {
    if (at(Newline)) return fail_from(token_, kNoNames);
    ArenaVector<Alias*> names(arena_);
    if (at(Star)) {
        names.push_back(make<Alias>(&advance(), identifiers_.intern("*")));
        return std::span<Alias*>(names);
    }
    const bool is_parenthesized = accept(OpenParenthesis);
    do {
        if (!names.empty() && at(Newline))
            return fail_here("trailing comma not allowed without surrounding parentheses");
        names.push_back(TRY(alias(false)));
    } while (accept(Comma) && !at(CloseParenthesis));
    if (is_parenthesized) TRY(expect(CloseParenthesis));
    return std::span<Alias*>(names);
}

Result<Statement*> Parser::from_statement(const Token* start) {
    const Token* keyword = &advance();
    const bool is_lazy = start != keyword;
    int32_t level = 0;
    while (at(Dot) || at(Ellipsis)) level += static_cast<int32_t>(advance().length);
    const Identifier module = level > 0 && at(TokenKind::Import) ? nullptr : TRY(dotted_name());
    if (at_word("lazy") && next_is(TokenKind::Import)) {
        return fail_here("use 'lazy from ... ' instead of 'from ... lazy import'");
    }
    if (module != nullptr && module->text == "lazy" && !is_lazy && at(TokenKind::Import)) {
        warn_about_misplaced_lazy(keyword + 1);
    }
    TRY(expect(TokenKind::Import));
    const std::span<Alias*> names = TRY(imported_names());
    if (level == 0 && module->text == "__future__") {
        if (is_lazy) return fail(start->range, "lazy from __future__ import is not allowed");
        for (const Alias* feature : names) has_diamond_future_ |= feature->name->text == "barry_as_FLUFL";
    }
    return make<ImportFrom>(start, module, names, level, is_lazy ? 1 : 0);
}

}  // namespace fathom::syntax
