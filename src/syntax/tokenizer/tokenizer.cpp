#include "syntax/tokenizer/tokenizer.h"

#include <unictype.h>

#include <algorithm>
#include <cstring>

#include "syntax/text.h"
#include "syntax/tokenizer/scanner.h"

namespace fathom::syntax {
namespace {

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

// Removes `word` and the blanks after it, if the text starts with it.
bool strip_word(std::string_view& text, std::string_view word) {
    if (!text.starts_with(word)) return false;
    text.remove_prefix(std::min(text.find_first_not_of(" \t", word.size()), text.size()));
    return true;
}

}  // namespace

Scanner::Scanner(Arena& arena, const Script& script, const CompileOptions& options, Diagnostics& diagnostics,
                 TokenList& list)
    : arena_(arena),
      script_(script),
      options_(options),
      diagnostics_(diagnostics),
      list_(list),
      cursor_(script.text.data()),
      end_(cursor_ + script.text.size()),
      line_start_(cursor_),
      line_(script.text.empty() ? 0 : 1),
      templates_(arena) {
    // Enough for most sources, since moving the tokens would cost as much as making them.
    constexpr size_t kMostReserved = size_t{1} << 16;
    list.tokens.reserve(std::min(script.text.size() / 5 + 16, kMostReserved));
}

void Scanner::run() {
    if (scan_indentation().raised() || scan_tokens().raised()) return add_error();
    if (level_ > 0) {
        (void)fail_at_end();
        return add_error();
    }
    // An interactive statement is ended by the end of its text.
    const bool is_single = options_.mode == CompileMode::Single && !list_.tokens.empty();
    if (is_single) add_marker(TokenKind::Newline);
    if (is_single && indent_count_ > 1 && !options_.keep_blocks_open) {
        for (; indent_count_ > 1; --indent_count_) add_marker(TokenKind::Dedent);
        add_marker(TokenKind::Newline);
    }
    add_marker(TokenKind::End);
}

void Scanner::add_error() {
    add_marker(TokenKind::Error);
    const bool is_bracket_to_blame = templates_.empty() || list_.error.end_offset <= 0;
    if (level_ > 0 && is_bracket_to_blame) list_.open_bracket = &list_.tokens[brackets_[level_ - 1]];
}

// A malformed token. The caret stands under the last character that was read.
Raised Scanner::fail(std::string_view message) {
    std::string_view text = script_.line(line_);
    if (text.ends_with('\n')) text.remove_suffix(1);
    list_.error = {Diagnostic::Kind::Syntax, message, line_, characters_read(), line_, characters_read(), text};
    list_.error_comes_first = templates_.empty();
    return {};
}

Raised Scanner::fail_between(std::string_view message, int32_t first_column, int32_t end_column) {
    (void)fail(message);
    const auto offset_of = [&](int32_t bytes) {
        return static_cast<int32_t>(utf8::count_characters({line_start_, line_start_ + bytes})) + 1;
    };
    list_.error.offset = offset_of(first_column);
    list_.error.end_offset = offset_of(end_column);
    return {};
}

Raised Scanner::fail_layout(Diagnostic::Kind kind, std::string_view message, int32_t offset, int32_t end_offset) {
    list_.error = {kind, message, line_, offset, line_, end_offset, script_.line(line_)};
    return {};
}

// The parser words this differently if a bracket is open.
Raised Scanner::fail_at_end() {
    (void)fail_layout(Diagnostic::Kind::Syntax, "unexpected EOF while parsing", characters_read(), -1);
    list_.error.is_incomplete_input = true;
    return {};
}

Status Scanner::continue_line() {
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
bool Scanner::scan_comment() {
    std::string_view comment(cursor_, end_);
    comment = comment.substr(0, comment.find('\n'));
    arena_.budget().poll_bytes(comment.size());
    start_token(cursor_);
    cursor_ += comment.size();
    if (list_.is_lenient) {
        add(TokenKind::Comment);
        start_token(cursor_);
    }
    if (!options_.reads_type_comments || !strip_word(comment, "#") || !strip_word(comment, "type:")) return false;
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

Result<Scanner::Indentation> Scanner::measure_indentation() {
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
Status Scanner::scan_indentation() {
    Indentation width = TRY(measure_indentation());
    while (peek() == '#' || peek() == '\n') {
        if ((peek() == '#' && scan_comment()) || peek() != '\n') return {};
        if (list_.is_lenient) add_marker(TokenKind::LineBreak);
        ++cursor_;
        begin_line();
        width = TRY(measure_indentation());
    }
    size_t kept = indent_count_;
    while (width.wide < indents_[kept - 1].wide) --kept;
    const Indentation& outer = indents_[kept - 1];
    const bool is_deeper = width.wide > outer.wide;
    if (is_deeper && kept < indent_count_) {
        const auto length = static_cast<int32_t>(utf8::count_characters(script_.line(line_)));
        return fail_layout(Diagnostic::Kind::Indentation, "unindent does not match any outer indentation level", length,
                           -1);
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
Status Scanner::end_line() {
    if (level_ == 0 || list_.is_lenient) add(level_ == 0 ? TokenKind::Newline : TokenKind::LineBreak);
    if (level_ == 0) ++list_.tokens.back().range.end_column;
    ++cursor_;
    begin_line();
    return level_ == 0 ? scan_indentation() : Status();
}

Status Scanner::scan_tokens() {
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

Raised Scanner::fail_character(char32_t code_point) {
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

Status Scanner::scan_word() {
    skip_while([](char byte) { return is_ascii_name_part(byte); });
    while (is_name_part(peek())) {
        arena_.budget().poll();
        const bool is_first = cursor_ == start_;
        const char32_t point = next_code_point(cursor_);
        const bool fits = is_first ? uc_is_property_xid_start(point) : uc_is_property_xid_continue(point);
        if (!fits && !list_.is_lenient) return fail_character(point);
    }
    const std::string_view word(start_, cursor_);
    if ((peek() == '"' || peek() == '\'') && resembles_prefix(word)) return scan_prefixed_string(word);
    add(classify_word(word));
    return {};
}

Status Scanner::open_bracket(TokenKind kind) {
    if (level_ == kMostBrackets) return fail("too many nested parentheses");
    brackets_[level_++] = static_cast<uint32_t>(list_.tokens.size());
    add(kind);
    return {};
}

Status Scanner::close_bracket(TokenKind kind, TokenKind opening_kind) {
    const std::string_view closing(start_, 1);
    if (is_directly_in_field()) return close_field();
    if (level_ == 0 && !list_.is_lenient) return fail(join(arena_, {"unmatched '", closing, "'"}));
    if (level_ > 0) --level_;
    if (!list_.is_lenient && list_.tokens[brackets_[level_]].kind != opening_kind) {
        const Token& opening = list_.tokens[brackets_[level_]];
        const bool is_far = opening.range.line != line_;
        return fail(join(arena_, {"closing parenthesis '", closing, "' does not match opening parenthesis '",
                                  script_.text.substr(opening.offset, 1), is_far ? "' on line " : "'",
                                  is_far ? decimal(arena_, opening.range.line) : ""}));
    }
    add(kind);
    return {};
}

Status Scanner::scan_punctuation() {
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
        case ':':
            if (is_directly_in_field()) {
                add(Colon);
                templates_.back().is_in_specification = true;
                return scan_template_text();
            }
            kind = accept('=') ? ColonEqual : Colon;
            break;
        case '=': kind = accept('=') ? EqualEqual : Equal; break;
        case '!': kind = accept('=') ? NotEqual : Exclamation; break;
        case '-': kind = accept('>') ? Arrow : Minus; break;
        case '*': kind = accept('*') ? DoubleStar : Star; break;
        case '/': kind = accept('/') ? DoubleSlash : Slash; break;
        case '<':
            kind = accept('<') ? ShiftLeft : accept('=') ? LessEqual : Less;
            if (kind == Less && !list_.is_lenient && accept('>')) kind = NotEqual;
            break;
        case '>': kind = accept('>') ? ShiftRight : accept('=') ? GreaterEqual : Greater; break;
        case '.':
            kind = peek() == '.' && peek(1) == '.' ? Ellipsis : Dot;
            if (kind == Ellipsis) cursor_ += 2;
            break;
        default:
            if (!is_printable(first) && first != '\r') return fail_character(first);
    }
    if (kind <= Caret && accept('=')) {
        add(AugmentedAssign, static_cast<Infix>(kind));
    } else {
        add(kind);
    }
    return {};
}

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
    Scanner(arena, script, options, diagnostics, list).run();
}

}  // namespace fathom::syntax
