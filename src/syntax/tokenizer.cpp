#include "syntax/tokenizer.h"

#include <unictype.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "base/digits.h"
#include "base/utf8_sequences.h"
#include "syntax/text.h"

namespace fathom::syntax {
namespace {

constexpr size_t kMostBrackets = 200;
constexpr size_t kMostIndents = 100;

constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

constexpr std::array<bool, 256> kAsciiNameParts = [] {
    std::array<bool, 256> parts = {};
    for (char byte = '0'; byte <= 'z'; ++byte) {
        parts[byte] = is_digit(byte) || byte == '_' || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
    }
    return parts;
}();

bool is_ascii_name_part(char byte) { return kAsciiNameParts[static_cast<uint8_t>(byte)]; }
bool is_name_part(char byte) { return is_ascii_name_part(byte) || (byte & 0x80) != 0; }

// No two keywords have the same code, or the switch below would not compile.
constexpr uint8_t keyword_code(std::string_view word) {
    return static_cast<uint8_t>((word.front() * 1 + word.back() * 11 + word.size()) % 128);
}

TokenKind classify_word(std::string_view word) {
#define FATHOM_MATCH_KEYWORD(name, text)                                                                \
    case keyword_code(text):                                                                            \
        return word.size() == sizeof(text) - 1 && std::memcmp(word.data(), text, sizeof(text) - 1) == 0 \
                   ? TokenKind::name                                                                    \
                   : TokenKind::Name;
    switch (keyword_code(word)) {
        FATHOM_KEYWORDS(FATHOM_MATCH_KEYWORD)
        default: return TokenKind::Name;
    }
#undef FATHOM_MATCH_KEYWORD
}

bool is_string_prefix(std::string_view word) {
    const int first = word[0] | 0x20;
    if (word.size() == 1) return first == 'r' || first == 'b' || first == 'f' || first == 'u';
    const int second = word[1] | 0x20;
    const int other = first == 'r' ? second : second == 'r' ? first : 0;
    return word.size() == 2 && (other == 'b' || other == 'f');
}

// Removes `word` and the blanks after it, if the text starts with it.
bool strip_word(std::string_view& text, std::string_view word) {
    if (!text.starts_with(word)) return false;
    text.remove_prefix(std::min(text.find_first_not_of(" \t", word.size()), text.size()));
    return true;
}

class Tokenizer {
public:
    Tokenizer(Arena& arena, const Script& script, std::string_view part, int32_t line, const char* line_start,
              Diagnostics& diagnostics, TokenList& list)
        : arena_(arena),
          script_(script),
          diagnostics_(diagnostics),
          list_(list),
          cursor_(part.data()),
          end_(part.data() + part.size()),
          line_start_(line_start),
          line_(line) {
        // Enough for most sources, since moving the tokens would cost as much as making them.
        constexpr size_t kMostReserved = size_t{1} << 16;
        list.tokens.reserve(std::min(part.size() / 5 + 16, kMostReserved));
    }

    void run_script(const CompileOptions& options) {
        reads_type_comments_ = options.reads_type_comments;
        if (scan_indentation().raised() || scan_tokens().raised()) return add_error();
        if (level_ > 0) {
            (void)fail_at_end();
            return add_error();
        }
        // An interactive statement is ended by the end of its text.
        const bool is_single = options.mode == CompileMode::Single && !list_.tokens.empty();
        if (is_single) add_marker(TokenKind::Newline);
        if (is_single && indent_count_ > 1 && !options.keep_blocks_open) {
            for (; indent_count_ > 1; --indent_count_) add_marker(TokenKind::Dedent);
            add_marker(TokenKind::Newline);
        }
        add_marker(TokenKind::End);
    }

    void run_enclosed() {
        start_token(cursor_ - 1);
        brackets_[level_++] = 0;
        add(TokenKind::OpenParenthesis);
        if (scan_tokens().raised()) return add_error();
        start_token(cursor_++);
        --level_;
        add(TokenKind::CloseParenthesis);
        add_marker(TokenKind::End);
    }

private:
    // Indentation is measured twice, with tabs of 8 and of 1. If the measures disagree, it is ambiguous.
    struct Indentation {
        size_t wide = 0;
        size_t narrow = 0;
    };

    char peek(size_t ahead = 0) const { return ahead < static_cast<size_t>(end_ - cursor_) ? cursor_[ahead] : '\0'; }
    bool accept(char byte) {
        if (peek() != byte) return false;
        ++cursor_;
        return true;
    }
    template <class Test>
    void skip_while(const Test& is_skipped) {
        cursor_ = std::find_if_not(cursor_, end_, is_skipped);
    }
    int32_t column() const { return static_cast<int32_t>(cursor_ - line_start_); }

    // Called just after a "\n". The end of the text belongs to the last line.
    void begin_line() {
        arena_.budget().poll();
        if (cursor_ == script_.text.data() + script_.text.size()) return;
        ++line_;
        line_start_ = cursor_;
    }

    void start_token(const char* start) {
        start_ = start;
        start_line_ = line_;
        start_column_ = static_cast<int32_t>(start - line_start_);
    }

    [[gnu::always_inline]] void add(TokenKind kind, Infix infix = {}) {
        const auto length = static_cast<uint32_t>(cursor_ - start_);
        arena_.budget().poll(1 + length / 64);
        list_.tokens.push_back({kind,
                                infix,
                                static_cast<uint8_t>(level_),
                                static_cast<uint32_t>(start_ - script_.text.data()),
                                length,
                                {start_line_, start_column_, line_, column()}});
    }

    void add_marker(TokenKind kind) {
        start_token(cursor_);
        add(kind);
    }

    void add_error() {
        add_marker(TokenKind::Error);
        if (level_ > 0) list_.open_bracket = &list_.tokens[brackets_[level_ - 1]];
    }

    int32_t characters_read() const { return static_cast<int32_t>(utf8::count_characters({line_start_, cursor_})); }

    // A malformed token. The caret stands under the last character that was read.
    Raised fail(std::string_view message) {
        std::string_view text = script_.line(line_);
        if (text.ends_with('\n')) text.remove_suffix(1);
        list_.error = {Diagnostic::Kind::Syntax, message, line_, characters_read(), line_, characters_read(), text};
        list_.error_comes_first = true;
        return {};
    }

    Raised fail_layout(Diagnostic::Kind kind, std::string_view message, int32_t offset, int32_t end_offset) {
        list_.error = {kind, message, line_, offset, line_, end_offset, script_.line(line_)};
        return {};
    }

    // The parser words this differently if a bracket is open.
    Raised fail_at_end() {
        (void)fail_layout(Diagnostic::Kind::Syntax, "unexpected EOF while parsing", characters_read(), -1);
        list_.error.is_incomplete_input = true;
        return {};
    }

    Status continue_line() {
        ++cursor_;
        if (!accept('\n')) {
            return fail_layout(Diagnostic::Kind::Syntax, "unexpected character after line continuation character",
                               characters_read() + (cursor_ == end_ ? 0 : 1), 0);
        }
        if (cursor_ == end_) return fail_at_end();
        begin_line();
        return {};
    }

    // True if it was a type comment, which is a token.
    bool scan_comment() {
        std::string_view comment(cursor_, end_);
        comment = comment.substr(0, comment.find('\n'));
        arena_.budget().poll_bytes(comment.size());
        cursor_ += comment.size();
        if (!reads_type_comments_ || !strip_word(comment, "#") || !strip_word(comment, "type:")) return false;
        constexpr std::string_view kIgnore = "ignore";
        const char after = comment.size() > kIgnore.size() ? comment[kIgnore.size()] : ' ';
        const bool is_ignore = comment.starts_with(kIgnore) && (after == '_' || !is_name_part(after));
        start_token(comment.data() + (is_ignore ? kIgnore.size() : 0));
        add(TokenKind::TypeComment);
        start_token(cursor_);
        if (!is_ignore) return true;
        list_.type_ignores.push_back(list_.tokens.back());
        list_.tokens.pop_back();
        return false;
    }

    Result<Indentation> measure_indentation() {
        Indentation width;
        size_t before_backslash = 0;
        while (true) {
            const char* first = cursor_;
            skip_while([](char byte) { return byte == ' '; });
            const auto spaces = static_cast<size_t>(cursor_ - first);
            width = {width.wide + spaces, width.narrow + spaces};
            if (accept('\t')) {
                width = {(width.wide / 8 + 1) * 8, width.narrow + 1};
            } else if (accept('\f')) {
                width = {};
            } else if (peek() == '\\') {
                if (before_backslash == 0) before_backslash = width.wide;
                TRY(continue_line());
            } else {
                return before_backslash == 0 ? width : Indentation{before_backslash, before_backslash};
            }
        }
    }

    // Skips blank lines, and adds the Indent or the Dedents that the next line calls for.
    Status scan_indentation() {
        Indentation width = TRY(measure_indentation());
        while (peek() == '#' || peek() == '\n') {
            if (scan_comment() || !accept('\n')) return {};
            begin_line();
            width = TRY(measure_indentation());
        }
        size_t kept = indent_count_;
        while (width.wide < indents_[kept - 1].wide) --kept;
        const Indentation& outer = indents_[kept - 1];
        const bool is_deeper = width.wide > outer.wide;
        if (is_deeper && kept < indent_count_) {
            const auto length = static_cast<int32_t>(utf8::count_characters(script_.line(line_)));
            return fail_layout(Diagnostic::Kind::Indentation, "unindent does not match any outer indentation level",
                               length, -1);
        }
        if (is_deeper && kept == kMostIndents) {
            return fail_layout(Diagnostic::Kind::Indentation, "too many levels of indentation", 1, 0);
        }
        if (is_deeper ? width.narrow <= outer.narrow : width.narrow != outer.narrow) {
            return fail_layout(Diagnostic::Kind::Tab, "inconsistent use of tabs and spaces in indentation", 1, 0);
        }
        for (; indent_count_ > kept; --indent_count_) add_marker(TokenKind::Dedent);
        if (is_deeper) {
            indents_[indent_count_++] = width;
            add_marker(TokenKind::Indent);
        }
        return {};
    }

    // The Newline token starts at the line's comment, if it has one.
    Status end_line() {
        if (level_ == 0) add(TokenKind::Newline);
        ++cursor_;
        begin_line();
        return level_ == 0 ? scan_indentation() : Status();
    }

    Status scan_tokens() {
        while (true) {
            if (cursor_ != end_ && *cursor_ == ' ') ++cursor_;
            start_token(cursor_);
            if (cursor_ == end_) return {};
            const char first = *cursor_;
            if (is_name_part(first) && !is_digit(first)) {
                TRY(scan_word());
            } else if (first == ' ' || first == '\t' || first == '\f') {
                skip_while([](char byte) { return byte == ' ' || byte == '\t' || byte == '\f'; });
            } else if (first == '#') {
                scan_comment();
                if (peek() == '\n') TRY(end_line());
            } else if (first == '\n') {
                TRY(end_line());
            } else if (is_digit(first) || (first == '.' && is_digit(peek(1)))) {
                TRY(scan_number());
                add(TokenKind::Number);
            } else if (first == '"' || first == '\'') {
                TRY(scan_string());
            } else if (first == '\\') {
                TRY(continue_line());
            } else {
                TRY(scan_punctuation());
            }
        }
    }

    Raised fail_character(char32_t code_point) {
        TextWriter message(arena_);
        if (is_printable(code_point)) {
            message.add("invalid character '");
            message.add_code_point(code_point);
            message.add("' (U+");
        } else {
            message.add("invalid non-printable character U+");
        }
        message.add_hexadecimal(code_point, 4, true);
        if (is_printable(code_point)) message.add(')');
        return fail(message.text());
    }

    Status scan_word() {
        skip_while([](char byte) { return is_ascii_name_part(byte); });
        while (is_name_part(peek())) {
            arena_.budget().poll();
            const bool is_first = cursor_ == start_;
            const char32_t point = next_code_point(cursor_);
            if (!(is_first ? uc_is_property_xid_start(point) : uc_is_property_xid_continue(point))) {
                return fail_character(point);
            }
        }
        const std::string_view word(start_, cursor_);
        if ((peek() == '"' || peek() == '\'') && is_string_prefix(word)) return scan_string();
        add(classify_word(word));
        return {};
    }

    Status scan_string() {
        const char* first_line_start = line_start_;
        const char quote = *cursor_;
        const bool is_triple = peek(1) == quote && peek(2) == quote;
        const size_t quote_count = is_triple ? 3 : 1;
        cursor_ += quote_count;
        while (true) {
            skip_while([quote](char byte) { return byte != quote && byte != '\\' && byte != '\n'; });
            if (peek() == quote && (!is_triple || (peek(1) == quote && peek(2) == quote))) break;
            if (cursor_ == end_ || (!is_triple && *cursor_ == '\n')) {
                const bool is_at_end = cursor_ == end_;
                const std::string_view detected = decimal(arena_, std::exchange(line_, start_line_));
                line_start_ = first_line_start;
                cursor_ = start_ + 1;
                (void)fail(join(arena_, {"unterminated ", is_triple ? "triple-quoted " : "",
                                         "string literal (detected at line ", detected, ")"}));
                list_.error.is_incomplete_input = is_at_end;
                return Raised{};
            }
            if (*cursor_ == '\\' && cursor_ + 1 != end_) ++cursor_;
            if (*cursor_++ == '\n') begin_line();
        }
        cursor_ += quote_count;
        add(TokenKind::String);
        return {};
    }

    Raised fail_number(std::string_view name) { return fail(join(arena_, {"invalid ", name, " literal"})); }

    Status reject_decimal_digit(std::string_view name) {
        if (!is_digit(peek())) return {};
        ++cursor_;
        return fail(join(arena_, {"invalid digit '", {cursor_ - 1, 1}, "' in ", name, " literal"}));
    }

    // One or more digits, each of which may follow an underscore.
    Status scan_digits(int base, std::string_view name) {
        do {
            accept('_');
            if (digit_value(peek()) >= base) {
                TRY(reject_decimal_digit(name));
                return fail_number(name);
            }
            while (digit_value(peek()) < base) ++cursor_;
        } while (peek() == '_');
        return reject_decimal_digit(name);
    }

    // A keyword may touch a number, as in `1if x else 2`, though that is deprecated. Another name may not.
    Status end_number(std::string_view name) {
        if (!is_name_part(peek())) return {};
        const std::string_view rest(cursor_, end_);
        for (const std::string_view keyword : {"and", "else", "for", "if", "in", "is", "or", "not"}) {
            if (rest.starts_with(keyword) && (keyword[0] == 'i' || !is_name_part(peek(keyword.size())))) {
                diagnostics_.warnings.push_back({Diagnostic::Kind::SyntaxWarning,
                                                 join(arena_, {"invalid ", name, " literal"}), line_, column(), line_,
                                                 column()});
                return {};
            }
        }
        return fail_number(name);
    }

    Status scan_number() {
        const int marker = *cursor_ == '0' ? peek(1) | 0x20 : 0;
        if (marker == 'x' || marker == 'o' || marker == 'b') {
            const std::string_view name = marker == 'x' ? "hexadecimal" : marker == 'o' ? "octal" : "binary";
            cursor_ += 2;
            TRY(scan_digits(marker == 'x' ? 16 : marker == 'o' ? 8 : 2, name));
            return end_number(name);
        }
        if (*cursor_ != '.') TRY(scan_digits(10, "decimal"));
        const std::string_view whole(start_, cursor_);
        if (accept('.') && is_digit(peek())) TRY(scan_digits(10, "decimal"));
        if ((peek() | 0x20) == 'e') {
            const bool has_sign = peek(1) == '+' || peek(1) == '-';
            if (!has_sign && !is_digit(peek(1))) return end_number("decimal");
            cursor_ += has_sign ? 2 : 1;
            if (!is_digit(peek())) return fail_number("decimal");
            TRY(scan_digits(10, "decimal"));
        }
        if (accept('j') || accept('J')) return end_number("imaginary");
        const size_t zeros = whole.find_first_not_of("0_");
        if (cursor_ == start_ + whole.size() && zeros != 0 && zeros != std::string_view::npos) {
            (void)fail(
                "leading zeros in decimal integer literals are not permitted; use an 0o prefix for octal integers");
            list_.error.offset = start_column_ + 1;
            list_.error.end_offset = start_column_ + 1 + static_cast<int32_t>(zeros);
            return Raised{};
        }
        return end_number("decimal");
    }

    Status open_bracket(TokenKind kind) {
        if (level_ == kMostBrackets) return fail("too many nested parentheses");
        brackets_[level_++] = static_cast<uint32_t>(list_.tokens.size());
        add(kind);
        return {};
    }

    Status close_bracket(TokenKind kind, TokenKind opening_kind) {
        const std::string_view closing(start_, 1);
        if (level_ == 0) return fail(join(arena_, {"unmatched '", closing, "'"}));
        const Token& opening = list_.tokens[brackets_[--level_]];
        if (opening.kind != opening_kind) {
            const bool is_far = opening.range.line != line_;
            return fail(join(arena_, {"closing parenthesis '", closing, "' does not match opening parenthesis '",
                                      script_.text.substr(opening.offset, 1), is_far ? "' on line " : "'",
                                      is_far ? decimal(arena_, opening.range.line) : ""}));
        }
        add(kind);
        return {};
    }

    Status scan_punctuation() {
        using enum TokenKind;
        const char first = *cursor_++;
        TokenKind kind = Stray;
        switch (first) {
            case '(': return open_bracket(OpenParenthesis);
            case '[': return open_bracket(OpenBracket);
            case '{': return open_bracket(OpenBrace);
            case ')': return close_bracket(CloseParenthesis, OpenParenthesis);
            case ']': return close_bracket(CloseBracket, OpenBracket);
            case '}': return close_bracket(CloseBrace, OpenBrace);
            case ',': kind = Comma; break;
            case ';': kind = Semicolon; break;
            case '~': kind = Tilde; break;
            case '+': kind = Plus; break;
            case '@': kind = At; break;
            case '%': kind = Percent; break;
            case '&': kind = Ampersand; break;
            case '|': kind = Bar; break;
            case '^': kind = Caret; break;
            case ':': kind = accept('=') ? ColonEqual : Colon; break;
            case '=': kind = accept('=') ? EqualEqual : Equal; break;
            case '!': kind = accept('=') ? NotEqual : Stray; break;
            case '-': kind = accept('>') ? Arrow : Minus; break;
            case '*': kind = accept('*') ? DoubleStar : Star; break;
            case '/': kind = accept('/') ? DoubleSlash : Slash; break;
            case '<': kind = accept('<') ? ShiftLeft : accept('=') ? LessEqual : accept('>') ? NotEqual : Less; break;
            case '>': kind = accept('>') ? ShiftRight : accept('=') ? GreaterEqual : Greater; break;
            case '.':
                kind = peek() == '.' && peek(1) == '.' ? Ellipsis : Dot;
                if (kind == Ellipsis) cursor_ += 2;
                break;
            default:
                if (!is_printable(first)) return fail_character(first);
        }
        if (kind <= Caret && accept('=')) {
            add(AugmentedAssign, static_cast<Infix>(kind));
        } else {
            add(kind);
        }
        return {};
    }

    Arena& arena_;
    const Script& script_;
    Diagnostics& diagnostics_;
    TokenList& list_;
    const char* cursor_;
    const char* end_;
    const char* line_start_;
    int32_t line_;
    const char* start_ = nullptr;
    int32_t start_line_ = 0;
    int32_t start_column_ = 0;
    bool reads_type_comments_ = false;
    size_t level_ = 0;
    size_t indent_count_ = 1;
    std::array<uint32_t, kMostBrackets> brackets_ = {};  // indexes of tokens
    std::array<Indentation, kMostIndents> indents_ = {};
};

}  // namespace

std::string_view Script::line(int32_t number) const {
    std::string_view rest = text;
    for (; number > 1; --number) {
        const size_t newline = rest.find('\n');
        if (newline == std::string_view::npos) return rest.substr(rest.size());
        rest.remove_prefix(newline + 1);
    }
    const size_t newline = rest.find('\n');
    return newline == std::string_view::npos ? rest : rest.substr(0, newline + 1);
}

Script prepare_script(Arena& arena, std::string_view utf8, CompileMode mode) {
    char* const begin = static_cast<char*>(arena.allocate(utf8.size() + 1));
    char* end = begin;
    while (!utf8.empty()) {
        const size_t plain = std::min(utf8.find('\r'), utf8.size());
        arena.budget().poll(1 + plain / 64);
        end = std::copy_n(utf8.data(), plain, end);
        utf8.remove_prefix(plain);
        if (utf8.empty()) break;
        *end++ = '\n';
        utf8.remove_prefix(utf8.starts_with("\r\n") ? 2 : 1);
    }
    if (mode == CompileMode::Exec && (end == begin || end[-1] != '\n')) *end++ = '\n';

    return {{begin, end}};
}

void tokenize(Arena& arena, const Script& script, const CompileOptions& options, Diagnostics& diagnostics,
              TokenList& list) {
    Tokenizer(arena, script, script.text, script.text.empty() ? 0 : 1, script.text.data(), diagnostics, list)
        .run_script(options);
}

void tokenize_enclosed(Arena& arena, const Script& script, std::string_view expression, int32_t line,
                       const char* line_start, Diagnostics& diagnostics, TokenList& list) {
    Tokenizer(arena, script, expression, line, line_start, diagnostics, list).run_enclosed();
}

}  // namespace fathom::syntax
