// The extent of a string literal, and the parts of f-strings and t-strings, which are both called templates here.
// https://peps.python.org/pep-0701/
#include <utility>

#include "syntax/text.h"
#include "syntax/tokenizer/scanner.h"

namespace fathom::syntax {
namespace {

constexpr size_t kMostTemplates = 149;
constexpr size_t kMostFields = 3;  // within each other's format specifications

bool has_letter(std::string_view prefix, char letter) {
    return std::ranges::any_of(prefix, [letter](char byte) { return (byte | 0x20) == letter; });
}

}  // namespace

// Whether each of its letters is one that a prefix may have, and none comes twice.
bool Scanner::resembles_prefix(std::string_view word) {
    constexpr std::string_view kLetters = "bfrtu";
    if (word.size() > kLetters.size()) return false;
    return std::ranges::count_if(kLetters, [word](char letter) { return has_letter(word, letter); }) ==
           std::ssize(word);
}

Status Scanner::scan_prefixed_string(std::string_view prefix) {
    for (const std::string_view pair : {"ub", "ur", "uf", "ut", "bf", "bt", "ft"}) {
        if (prefix.size() == 1 || !has_letter(prefix, pair[0]) || !has_letter(prefix, pair[1])) continue;
        return fail_between(
            join(arena_, {"'", pair.substr(0, 1), "' and '", pair.substr(1), "' prefixes are incompatible"}),
            start_column_, column());
    }
    const bool is_formatted = has_letter(prefix, 'f');
    if (!is_formatted && !has_letter(prefix, 't')) return scan_string();
    const std::string_view quotes = scan_quotes();
    if (templates_.size() == kMostTemplates) return fail("too many nested f-strings or t-strings");
    templates_.push_back({static_cast<uint32_t>(list_.tokens.size()), quotes, is_formatted ? "f-string" : "t-string",
                          has_letter(prefix, 'r'), level_});
    add(TokenKind::TemplateStart);
    return scan_template_text();
}

std::string_view Scanner::scan_quotes() {
    const std::string_view quotes(cursor_, peek(1) == *cursor_ && peek(2) == *cursor_ ? 3 : 1);
    cursor_ += quotes.size();
    return quotes;
}

Status Scanner::scan_string() {
    const std::string_view quotes = scan_quotes();
    const char quote = quotes[0];
    const bool is_triple = quotes.size() == 3;
    bool has_escaped_quote = false;
    while (true) {
        skip_while([quote](char byte) { return byte != quote && byte != '\\' && byte != '\n'; });
        if (peek() == quote && (!is_triple || (peek(1) == quote && peek(2) == quote))) break;
        if (cursor_ == end_ || (!is_triple && *cursor_ == '\n')) return fail_open_string(quotes, has_escaped_quote);
        if (*cursor_ == '\\' && cursor_ + 1 != end_) has_escaped_quote |= *++cursor_ == quote;
        if (*cursor_++ == '\n') begin_line();
    }
    cursor_ += quotes.size();
    add(TokenKind::String);
    return {};
}

// Goes back to the literal's first character, where the caret belongs, and gives the line on which it was given up.
int32_t Scanner::return_to(const char* start, const Range& range) {
    line_start_ = start - range.column;
    cursor_ = start + 1;
    return std::exchange(line_, range.line);
}

Raised Scanner::fail_unterminated(const char* start, const Range& range, std::string_view what, std::string_view quotes,
                                  std::string_view hint) {
    const bool is_at_end = cursor_ == end_;
    const std::string_view detected = decimal(arena_, return_to(start, range));
    (void)fail(join(arena_, {"unterminated ", quotes.size() == 3 ? "triple-quoted " : "", what,
                             " literal (detected at line ", detected, ")", hint}));
    list_.error.is_incomplete_input = is_at_end;
    return {};
}

Raised Scanner::fail_open_string(std::string_view quotes, bool has_escaped_quote) {
    const Range range = {start_line_, start_column_};
    if (templates_.empty() || templates_.back().quotes != quotes) {
        const bool has_hint = has_escaped_quote && quotes.size() == 1;
        return fail_unterminated(start_, range, "string", quotes,
                                 has_hint ? "; perhaps you escaped the end quote?" : "");
    }
    // The quotes were meant to end the template.
    const Template& current = templates_.back();
    const int32_t field_line = list_.tokens[brackets_[current.outer_level + current.open_fields - 1]].range.line;
    return_to(start_, range);
    if (field_line == line_) return fail(join(arena_, {current.name, ": expecting '}'"}));
    return fail(join(arena_, {current.name, ": expecting '}' to close '{' on line ", decimal(arena_, field_line)}));
}

// Moves to the next brace or to the closing quotes. True if it stopped after a \N{...} instead.
Result<bool> Scanner::skip_template_text(const Template& current) {
    for (bool is_in_name = false;;) {
        arena_.budget().poll();
        skip_while([&](char byte) {
            return byte != current.quotes[0] && byte != '\\' && byte != '\n' && byte != '{' && byte != '}';
        });
        const std::string_view rest(cursor_, end_);
        if (rest.empty() || (rest[0] == '\n' && current.quotes.size() == 1)) break;
        if (is_in_name && accept('}')) return true;
        if (rest[0] == '{' || rest[0] == '}' || rest.starts_with(current.quotes)) return false;
        if (!current.is_raw && rest.starts_with("\\N{")) {
            is_in_name = true;
            cursor_ += 2;
        } else if (rest[0] == '\\' && rest.size() > 1 && rest[1] != '{' && rest[1] != '}') {
            ++cursor_;
        }
        if (*cursor_++ == '\n') begin_line();
    }
    if (current.is_in_specification && accept('\n')) {
        return fail(join(arena_, {current.name, ": newlines are not allowed in format specifiers for single quoted ",
                                  current.name, "s"}));
    }
    const Token& opening = list_.tokens[current.opening];
    return fail_unterminated(script_.text.data() + opening.offset, opening.range, current.name, current.quotes, "");
}

// Reads on until a field opens or the template ends.
Status Scanner::scan_template_text() {
    Template& current = templates_.back();
    while (true) {
        start_token(cursor_);
        const bool ends_with_name = TRY(skip_template_text(current));
        const char stop = ends_with_name ? '\0' : *cursor_;
        const bool can_be_doubled =
            stop == '{' ? !current.is_in_specification : stop == '}' && current.open_fields == 0;
        if (can_be_doubled && peek(1) == stop) {
            cursor_ += 2;
            add(TokenKind::TemplateText);
            --list_.tokens.back().length;
            continue;
        }
        if (cursor_ != start_ || stop == '}') add(TokenKind::TemplateText);
        if (ends_with_name) continue;
        start_token(cursor_);
        if (stop == '{') return open_field(current);
        if (stop == '}') return {};
        cursor_ += current.quotes.size();
        add(TokenKind::TemplateEnd);
        templates_.pop_back();
        return {};
    }
}

Status Scanner::open_field(Template& current) {
    if (current.open_fields == kMostFields)
        return fail(join(arena_, {current.name, ": expressions nested too deeply"}));
    ++current.open_fields;
    current.is_in_specification = false;
    ++cursor_;
    return open_bracket(TokenKind::OpenBrace);
}

// Just after any closing bracket for which the template has no other open.
Status Scanner::close_field() {
    Template& current = templates_.back();
    if (*start_ != '}') return fail(join(arena_, {current.name, ": unmatched '", {start_, 1}, "'"}));
    if (current.open_fields == 0) return fail(join(arena_, {current.name, ": single '}' is not allowed"}));
    --current.open_fields;
    --level_;
    current.is_in_specification = false;
    add(TokenKind::CloseBrace);
    return scan_template_text();
}

}  // namespace fathom::syntax
