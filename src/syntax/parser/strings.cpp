// String literals, f-strings and t-strings, and the joining of adjacent ones.
// https://docs.python.org/3.15/reference/lexical_analysis.html#f-strings
#include <algorithm>

#include "syntax/parser/escapes.h"
#include "syntax/parser/grammar.h"

namespace fathom::syntax {

// What the letters before the quotes ask for.
struct Parser::StringPrefix {
    explicit StringPrefix(std::string_view token) {
        for (; token[size] != '"' && token[size] != '\''; ++size) {
            const int letter = token[size] | 0x20;
            is_raw |= letter == 'r';
            is_bytes |= letter == 'b';
            is_template |= letter == 't';
        }
    }

    std::string_view name() const { return is_template ? "t-string" : "f-string"; }

    size_t size = 0;
    bool is_raw = false;
    bool is_bytes = false;
    bool is_template = false;
};

// The values of a joined string so far, and the literal text that has come since the last of them.
struct Parser::StringPieces {
    explicit StringPieces(Arena& arena) : values(arena), writer(arena) {}

    // Most literals are their own text, which needs no copy.
    void add_text(std::string_view more, const Range& place) {
        range = has_text ? range.through(place) : place;
        if (has_text) {
            if (writer.size() == 0) writer.add(text);
            writer.add(more);
        }
        text = has_text ? writer.text() : more;
        has_text = true;
    }

    ArenaVector<Expression*> values;
    TextWriter writer;
    std::string_view text;
    Range range;
    Identifier kind = nullptr;
    bool has_text = false;
    bool is_bytes = false;
};

std::string_view Parser::template_name(const Token& opening) const { return StringPrefix(text_of(opening)).name(); }

Expression* Parser::pending_literal(const StringPieces& pieces) {
    const Datum datum{.kind = pieces.is_bytes ? Datum::Kind::Bytes : Datum::Kind::String, .text = pieces.text};
    return make_node<Literal>(arena_, pieces.range, arena_.make<Datum>(datum), pieces.kind);
}

Expressions Parser::flush(StringPieces& pieces) {
    if (pieces.has_text && !pieces.text.empty()) pieces.values.push_back(pending_literal(pieces));
    pieces.writer.take();
    pieces.has_text = false;
    pieces.kind = nullptr;
    return pieces.values;
}

void Parser::warn_about_escape(const Token& token, std::string_view escape) {
    const char* start = text_of(token).data();
    const std::string_view before(start, escape.data());
    const size_t newline = before.rfind('\n');
    const int32_t line = token.range.line + static_cast<int32_t>(std::ranges::count(before, '\n'));
    const auto column = static_cast<int32_t>(newline == std::string_view::npos ? token.range.column + before.size()
                                                                               : before.size() - newline - 1);
    const std::string_view fact =
        join(arena_, {"\"", escape, "\" is an invalid ", escape.size() > 2 ? "octal " : "", "escape sequence. "});
    const std::string_view advice = join(arena_, {"Did you mean \"\\", escape, "\"? A raw string is also an option."});
    warn(token, {line, column, line, column + 1},
         join(arena_, {fact, "Such sequences will not work in the future. ", advice}), join(arena_, {fact, advice}));
}

// `body` is a part of the token in hand.
Result<std::string_view> Parser::unescaped(std::string_view body, const StringPrefix& prefix) {
    if (prefix.is_raw || body.find('\\') == std::string_view::npos) return body;
    TextWriter decoded(arena_);
    const EscapeProblems problems = decode_escapes(arena_, body, prefix.is_bytes, decoded);
    if (!problems.error.empty()) {
        // A template's text is blamed on its closing quotes.
        while (!at(String) && !at(TemplateEnd) && !at(Error) && !at(End)) advance();
        return fail_here(problems.error);
    }
    if (!problems.unknown_escape.empty()) warn_about_escape(*token_, problems.unknown_escape);
    return decoded.text();
}

Status Parser::plain_string(StringPieces& pieces, const StringPrefix& prefix) {
    std::string_view body = text_of(*token_).substr(prefix.size);
    const size_t quotes = body.size() >= 6 && body[0] == body[1] ? 3 : 1;
    body = body.substr(quotes, body.size() - 2 * quotes);
    if (prefix.is_bytes && !is_ascii(body)) return fail_here("bytes can only contain ASCII literal characters");
    if (!pieces.has_text && text_of(*token_)[0] == 'u') pieces.kind = identifiers_.intern("u");
    const std::string_view text = TRY(unescaped(body, prefix));
    pieces.add_text(text, advance().range);
    return {};
}

// The source between two tokens, without its comments.
std::string_view Parser::source_between(const Token* first, const Token* last) {
    TextWriter source(arena_);
    for (const Token* token = first; token != last; ++token) {
        if (token != first) source.add(text_of(*token));
        const size_t end = token->offset + token->length;
        for (std::string_view gap = script_.text.substr(end, token[1].offset - end); !gap.empty();) {
            arena_.budget().poll();
            const size_t comment = std::min(gap.find('#'), gap.size());
            source.add(gap.substr(0, comment));
            gap.remove_prefix(std::min(gap.find('\n', comment), gap.size()));
        }
    }
    return source.text();
}

Raised Parser::fail_in_field(const StringPrefix& prefix, std::string_view problem) {
    return fail_here(join(arena_, {prefix.name(), ": ", problem}));
}

Result<Expression*> Parser::field_expression(const StringPrefix& prefix) {
    if (at(Equal) || at(Exclamation) || at(Colon) || at(CloseBrace)) {
        return fail_in_field(prefix, join(arena_, {"valid expression required before '", text_of(*token_), "'"}));
    }
    const Token* start = token_;
    const Result<Expression*> value = descend(&Parser::yield_or_star_expressions);
    if (value.raised()) {
        if (is_tentative_ || !failure_.message.empty()) return value;
        token_ = start;
        const Token* end = nullptr;
        if (look_at(&Parser::yield_or_star_expressions, &end) == nullptr) {
            return fail_in_field(prefix, "expecting a valid expression after '{'");
        }
        token_ = end;
    } else if (at(Equal) || at(Exclamation) || at(Colon) || at(CloseBrace)) {
        return value;
    }
    return fail_in_field(prefix, "expecting '=', or '!', or ':', or '}'");
}

// From the exclamation mark on.
Result<int32_t> Parser::conversion(const StringPrefix& prefix) {
    const Token& mark = advance();
    if (at(Colon) || at(CloseBrace)) return fail_in_field(prefix, "missing conversion character");
    if (!at(TokenKind::Name)) return fail_in_field(prefix, "invalid conversion character");
    if (token_->offset != mark.offset + 1) {
        return fail(mark.range.through(token_->range),
                    {prefix.name(), ": conversion type must come right after the exclamation mark"});
    }
    const std::string_view letter = identifiers_.intern_normalized(text_of(*token_))->text;
    if (letter != "s" && letter != "r" && letter != "a") {
        return fail_in_field(prefix,
                             join(arena_, {"invalid conversion character '", letter, "': expected 's', 'r', or 'a'"}));
    }
    advance();
    if (!at(Colon) && !at(CloseBrace)) return fail_in_field(prefix, "expecting ':' or '}'");
    return letter[0];
}

Status Parser::field(StringPieces& pieces, const StringPrefix& prefix, bool is_interpolation) {
    const Token* start = &advance();
    Expression* value = TRY(field_expression(prefix));
    const Token* after_value = token_;
    const bool shows_source = accept(Equal);
    if (shows_source) {
        if (!at(Exclamation) && !at(Colon) && !at(CloseBrace))
            return fail_in_field(prefix, "expecting '!', or ':', or '}'");
        pieces.add_text(source_between(start, token_),
                        {start->range.line, start->range.end_column, token_->range.line, token_->range.column});
    }
    const int32_t letter = at(Exclamation) ? TRY(conversion(prefix)) : shows_source && !at(Colon) ? 'r' : -1;
    Expression* specification = nullptr;
    if (at(Colon)) {
        const Token* colon = &advance();
        StringPieces inner(arena_);
        TRY(template_parts(inner, prefix, false));
        specification = make<JoinedStr>(colon, flush(inner));
    }
    if (!accept(CloseBrace)) return fail_in_field(prefix, "expecting '}', or format specs");
    flush(pieces);
    if (is_interpolation) {
        const Datum source{.kind = Datum::Kind::String, .text = source_between(start, after_value)};
        pieces.values.push_back(make<Interpolation>(start, value, arena_.make<Datum>(source), letter, specification));
    } else {
        pieces.values.push_back(make<FormattedValue>(start, value, letter, specification));
    }
    return {};
}

// Text and fields, to the end of the template or of a format specification.
Status Parser::template_parts(StringPieces& pieces, const StringPrefix& prefix, bool has_interpolations) {
    arena_.budget().guard_stack();
    while (at(TemplateText) || at(OpenBrace)) {
        if (at(OpenBrace)) {
            TRY(field(pieces, prefix, has_interpolations));
            continue;
        }
        const std::string_view text = TRY(unescaped(text_of(*token_), prefix));
        if (!text.empty()) pieces.add_text(text, token_->range);
        advance();
    }
    return {};
}

Result<Expression*> Parser::strings() {
    const Token* first = token_;
    const StringPrefix opening(text_of(*first));
    StringPieces pieces(arena_);
    pieces.is_bytes = opening.is_bytes;
    bool has_fields = false;
    bool mixes_bytes = false;
    for (Range previous; at_string();) {
        const Token* start = token_;
        const StringPrefix prefix = start == first ? opening : StringPrefix(text_of(*start));
        mixes_bytes |= prefix.is_bytes != opening.is_bytes;
        if (at(String)) {
            TRY(plain_string(pieces, prefix));
        } else {
            advance();
            has_fields = true;
            TRY(template_parts(pieces, prefix, prefix.is_template));
            if (!at(TemplateEnd)) return fail();
            if (prefix.is_template) TRY(require_version(14, "t-strings are"));
            advance();
        }
        if (prefix.is_template != opening.is_template) {
            return fail(previous.through(since(start)), "cannot mix t-string literals with string or bytes literals");
        }
        previous = start->range;
    }
    if (mixes_bytes) return fail_here("cannot mix bytes and nonbytes literals");
    if (!has_fields) return pending_literal(pieces);
    if (opening.is_template) return make<TemplateStr>(first, flush(pieces));
    return make<JoinedStr>(first, flush(pieces));
}

}  // namespace fathom::syntax
