// String literals: joining adjacent ones, and taking f-strings apart.
// https://docs.python.org/3.11/reference/lexical_analysis.html#formatted-string-literals
#include <algorithm>

#include "base/utf8_sequences.h"
#include "syntax/parser/escapes.h"
#include "syntax/parser/grammar.h"

namespace fathom::syntax {

class StringParser {
public:
    // The parser has moved past the tokens, which start at `first`.
    StringParser(Parser& parser, const Token* first)
        : parser_(parser), arena_(parser.arena_), first_(first), whole_(parser.since(first)) {}

    Result<Expression*> run() {
        Pieces pieces(arena_, whole_, parser_.text_of(*first_)[0] == 'u');
        bool is_formatted = false;
        for (token_ = first_; token_ != parser_.token_; ++token_) {
            const bool was_bytes = is_bytes_;
            const bool has_fields = open_token();
            if (is_bytes_ && !is_ascii(rest_)) {
                return fail("bytes can only contain ASCII literal characters");
            }
            if (token_ != first_ && is_bytes_ != was_bytes) return fail("cannot mix bytes and nonbytes literals");
            if (has_fields) TRY(parser_.require_version(6, "Format strings are"));
            // Most literals are their own text, which needs no copy.
            const bool is_alone = first_ + 1 == parser_.token_;
            if (is_alone && !has_fields && (is_raw_ || rest_.find('\\') == std::string_view::npos)) {
                return literal(pieces, rest_);
            }
            is_formatted |= has_fields;
            TRY(has_fields ? read_template(pieces, 0) : add_literal(pieces, rest_));
        }
        return is_formatted ? joined(pieces) : literal(pieces, pieces.pending.take());
    }

private:
    static constexpr size_t kMostBrackets = 200;

    // The values of a joined string so far, and the literal text that has come since the last of them.
    struct Pieces {
        Pieces(Arena& arena, const Range& place, bool has_prefix_u)
            : values(arena), pending(arena), range(place), is_marked_unicode(has_prefix_u) {}

        ArenaVector<Expression*> values;
        TextWriter pending;
        Range range;
        bool is_marked_unicode;
    };

    Raised fail(std::string_view message) { return parser_.fail_here(message); }
    char peek(size_t ahead = 0) const { return ahead < rest_.size() ? rest_[ahead] : '\0'; }
    std::string_view take(size_t count) {
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(taken.size());
        return taken;
    }
    bool accept(char byte) { return peek() == byte && !take(1).empty(); }

    // Strips the prefix and the quotes. True for an f-string.
    bool open_token() {
        rest_ = parser_.text_of(*token_);
        scanned_ = rest_.data();
        line_ = token_->range.line;
        line_start_ = scanned_ - token_->range.column;
        bool has_fields = is_raw_ = is_bytes_ = false;
        for (; rest_[0] != '"' && rest_[0] != '\''; rest_.remove_prefix(1)) {
            const int letter = rest_[0] | 0x20;
            is_raw_ |= letter == 'r';
            is_bytes_ |= letter == 'b';
            has_fields |= letter == 'f';
        }
        const size_t quotes = rest_.size() >= 6 && rest_[0] == rest_[1] ? 3 : 1;
        rest_ = rest_.substr(quotes, rest_.size() - 2 * quotes);
        return has_fields;
    }

    Status add_literal(Pieces& pieces, std::string_view text) {
        if (is_raw_) {
            pieces.pending.add(text);
            return {};
        }
        const EscapeProblems problems = decode_escapes(arena_, text, is_bytes_, pieces.pending);
        if (!problems.error.empty()) return fail(problems.error);
        if (!problems.warning.empty()) parser_.warn(*token_, problems.warning);
        return {};
    }

    Expression* literal(const Pieces& pieces, std::string_view text) {
        const Datum datum{.kind = is_bytes_ ? Datum::Kind::Bytes : Datum::Kind::String, .text = text};
        const Identifier kind = pieces.is_marked_unicode ? parser_.context_.identifiers.intern("u") : nullptr;
        return make_node<Literal>(arena_, pieces.range, arena_.make<Datum>(datum), kind);
    }

    void flush(Pieces& pieces) {
        if (pieces.pending.size() > 0) pieces.values.push_back(literal(pieces, pieces.pending.take()));
    }

    Expression* joined(Pieces& pieces) {
        flush(pieces);
        return make_node<JoinedStr>(arena_, pieces.range, pieces.values);
    }

    // How far the literal text goes: to the next brace that is not part of a \N{...}.
    size_t literal_length() {
        size_t length = 0;
        for (; length < rest_.size() && rest_[length] != '{' && rest_[length] != '}'; ++length) {
            if (rest_[length] != '\\' || is_raw_) continue;
            const char next = peek(length + 1);
            if (next == 'N' && peek(length + 2) == '{') {
                length = std::min(rest_.find('}', length), rest_.size() - 1);
            } else if (next == '{') {
                parser_.warn(*token_, "invalid escape sequence '\\{'");
            } else if (next != '}' && next != '\0') {
                ++length;
            }
        }
        return length;
    }

    // Text and fields, to the end of the token or, in a format specification, to the closing brace.
    Status read_template(Pieces& pieces, int nesting) {
        arena_.budget().guard_stack();
        while (true) {
            TRY(add_literal(pieces, take(literal_length())));
            if (rest_.empty() || (nesting > 0 && peek() == '}')) return {};
            if (nesting == 0 && peek(1) == peek()) {
                pieces.pending.add(take(2)[0]);
            } else if (accept('{')) {
                TRY(read_field(pieces, nesting));
            } else {
                return fail("f-string: single '}' is not allowed");
            }
        }
    }

    // The place of the last quote of the string that starts at `place`.
    Result<size_t> skip_string(size_t place) {
        const bool is_triple = peek(place + 1) == rest_[place] && peek(place + 2) == rest_[place];
        const std::string_view quotes = rest_.substr(place, is_triple ? 3 : 1);
        const size_t end = rest_.find(quotes, place + quotes.size());
        if (rest_.substr(place, end - place).find('\\') != std::string_view::npos) return fail_backslash();
        if (end == std::string_view::npos) return fail("f-string: unterminated string");
        return end + quotes.size() - 1;
    }

    Raised fail_backslash() { return fail("f-string expression part cannot include a backslash"); }
    Raised fail_unmatched(char bracket) { return fail(join(arena_, {"f-string: unmatched '", {&bracket, 1}, "'"})); }
    Raised fail_unclosed() { return fail("f-string: expecting '}'"); }

    Result<size_t> expression_length() {
        constexpr std::string_view kOpening = "([{";
        constexpr std::string_view kClosing = ")]}";
        char open[kMostBrackets];
        size_t level = 0;
        for (size_t place = 0; place < rest_.size(); ++place) {
            arena_.budget().poll();
            const char byte = rest_[place];
            const auto is_among = [byte](std::string_view bytes) { return bytes.find(byte) != std::string_view::npos; };
            if (byte == '\\') return fail_backslash();
            if (byte == '#') return fail("f-string expression part cannot include '#'");
            if (is_among("'\"")) {
                place = TRY(skip_string(place));
            } else if (is_among("!=<>") && peek(place + 1) == '=') {
                ++place;
            } else if (level == 0 && is_among("!=:}")) {
                return place;
            } else if (is_among(kOpening)) {
                if (level == kMostBrackets) return fail("f-string: too many nested parenthesis");
                open[level++] = byte;
            } else if (is_among(kClosing)) {
                if (level == 0) return fail_unmatched(byte);
                if (open[--level] == kOpening[kClosing.find(byte)]) continue;
                return fail(join(arena_, {"f-string: closing parenthesis '",
                                          {&byte, 1},
                                          "' does not match opening parenthesis '",
                                          {&open[level], 1},
                                          "'"}));
            }
        }
        return level > 0 ? fail_unmatched(open[level - 1]) : fail_unclosed();
    }

    // An error inside a field is shown against the field's expression alone, in parentheses.
    Raised blame_field(std::string_view source, bool is_lexical) {
        Diagnostic& error = parser_.context_.diagnostics.error;
        parser_.failure_ = {.message = error.message, .is_reported = true};
        if (error.kind == Diagnostic::Kind::Recursion) return {};
        is_lexical |= parser_.context_.has_lexical_error;
        parser_.context_.has_lexical_error = is_lexical;
        if (!is_lexical) error.message = join(arena_, {"f-string: ", error.message});
        error.is_incomplete_input = false;
        if (error.line == line_ && error.text.data() == line_start_) {
            const auto before = static_cast<int32_t>(utf8::count_characters({line_start_, source.data() - 1}));
            error.text = join(arena_, {"(", source, is_lexical ? ")" : ")\n"});
            error.offset -= before;
            error.end_offset -= error.end_offset > before ? before : 0;
        }
        return {};
    }

    Result<Expression*> parse_expression(std::string_view source) {
        if (source.find_first_not_of(" \t\n\f") == std::string_view::npos) {
            if (peek() == '}') return fail("f-string: empty expression not allowed");
            return fail(join(arena_, {"f-string: expression required before '", rest_.substr(0, 1), "'"}));
        }
        for (; scanned_ != source.data(); ++scanned_) {
            if (*scanned_ != '\n') continue;
            ++line_;
            line_start_ = scanned_ + 1;
        }
        ParseContext& context = parser_.context_;
        TokenList list(arena_.budget());
        tokenize_enclosed(arena_, context.script, source, line_, line_start_, context.diagnostics, list);
        Parser inner(context, list);
        inner.is_tentative_ = parser_.is_tentative_;
        const Result<Expression*> value = inner.parse_enclosed_expression();
        return value.raised() ? blame_field(source, list.error_comes_first) : value;
    }

    // From after the opening brace.
    Status read_field(Pieces& pieces, int nesting) {
        if (nesting >= 2) return fail("f-string: expressions nested too deeply");
        const char* start = rest_.data();
        Expression* value = TRY(parse_expression(take(TRY(expression_length()))));
        const bool shows_source = accept('=');
        if (shows_source) {
            TRY(parser_.require_version(8, "f-string: self documenting expressions are"));
            take(rest_.find_first_not_of(" \t\n\r\f\v"));
            pieces.pending.add({start, rest_.data()});
        }
        int32_t conversion = -1;
        if (accept('!')) {
            if (rest_.empty()) return fail_unclosed();
            conversion = static_cast<uint8_t>(take(1)[0]);
            if (conversion != 's' && conversion != 'r' && conversion != 'a') {
                return fail("f-string: invalid conversion character: expected 's', 'r', or 'a'");
            }
        }
        Expression* specification = nullptr;
        if (accept(':')) {
            Pieces inner(arena_, token_->range, false);
            TRY(read_template(inner, nesting + 1));
            specification = joined(inner);
        }
        if (!accept('}')) return fail_unclosed();
        if (shows_source && specification == nullptr && conversion == -1) conversion = 'r';
        flush(pieces);
        pieces.values.push_back(make_node<FormattedValue>(arena_, whole_, value, conversion, specification));
        return {};
    }

    Parser& parser_;
    Arena& arena_;
    const Token* first_;
    Range whole_;
    // The token in hand, and what is left of its body.
    const Token* token_ = nullptr;
    std::string_view rest_;
    bool is_raw_ = false;
    bool is_bytes_ = false;
    // The line on which `scanned_` lies.
    const char* scanned_ = nullptr;
    const char* line_start_ = nullptr;
    int32_t line_ = 0;
};

Result<Expression*> Parser::strings() {
    const Token* first = token_;
    while (accept(String)) {
    }
    return StringParser(*this, first).run();
}

}  // namespace fathom::syntax
