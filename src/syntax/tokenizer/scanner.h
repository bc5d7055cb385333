// The tokenizer's state, shared by its files: layout and punctuation, numbers, and strings.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/utf8_sequences.h"
#include "syntax/tokenizer/tokenizer.h"

namespace fathom::syntax {

constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

inline constexpr std::array<bool, 256> kAsciiNameParts = [] {
    std::array<bool, 256> parts = {};
    for (char byte = '0'; byte <= 'z'; ++byte) {
        parts[byte] = is_digit(byte) || byte == '_' || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
    }
    return parts;
}();

inline bool is_ascii_name_part(char byte) { return kAsciiNameParts[static_cast<uint8_t>(byte)]; }
inline bool is_name_part(char byte) { return is_ascii_name_part(byte) || (byte & 0x80) != 0; }

class Scanner {
public:
    Scanner(Arena& arena, const Script& script, const CompileOptions& options, Diagnostics& diagnostics,
            TokenList& list);

    void run();

private:
    static constexpr size_t kMostBrackets = 200;
    static constexpr size_t kMostIndents = 100;

    // Indentation is measured twice, with tabs of 8 and of 1. If the measures disagree, it is ambiguous.
    struct Indentation {
        size_t wide = 0;
        size_t narrow = 0;
    };

    // An f-string or a t-string that has been opened.
    struct Template {
        uint32_t opening;  // the index of its first token
        std::string_view quotes;
        std::string_view name;  // "f-string" or "t-string"
        bool is_raw;
        size_t outer_level;  // of brackets
        size_t open_fields = 0;
        bool is_in_specification = false;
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

    int32_t characters_read() const { return static_cast<int32_t>(utf8::count_characters({line_start_, cursor_})); }

    // Whether the innermost open bracket is the brace of a template's field.
    bool is_directly_in_field() const {
        return !templates_.empty() && level_ == templates_.back().outer_level + templates_.back().open_fields;
    }

    // tokenizer.cpp
    void add_error();
    Raised fail(std::string_view message);
    Raised fail_between(std::string_view message, int32_t first_column, int32_t end_column);
    Raised fail_layout(Diagnostic::Kind kind, std::string_view message, int32_t offset, int32_t end_offset);
    Raised fail_at_end();
    Raised fail_character(char32_t code_point);
    Status continue_line();
    bool scan_comment();
    Result<Indentation> measure_indentation();
    Status scan_indentation();
    Status end_line();
    Status scan_tokens();
    Status scan_word();
    Status open_bracket(TokenKind kind);
    Status close_bracket(TokenKind kind, TokenKind opening_kind);
    Status scan_punctuation();

    // numbers.cpp
    Raised fail_number(std::string_view name);
    Status reject_decimal_digit(std::string_view name);
    Status scan_digits(int base, std::string_view name);
    Status end_number(std::string_view name);
    Status scan_number();

    // strings.cpp
    static bool resembles_prefix(std::string_view word);
    Status scan_prefixed_string(std::string_view prefix);
    std::string_view scan_quotes();
    Status scan_string();
    int32_t return_to(const char* start, const Range& range);
    Raised fail_unterminated(const char* start, const Range& range, std::string_view what, std::string_view quotes,
                             std::string_view hint);
    Raised fail_open_string(std::string_view quotes, bool has_escaped_quote);
    Status scan_template_text();
    Result<bool> skip_template_text(const Template& current);
    Status open_field(Template& current);
    Status close_field();

    Arena& arena_;
    const Script& script_;
    const CompileOptions& options_;
    Diagnostics& diagnostics_;
    TokenList& list_;
    const char* cursor_;
    const char* end_;
    const char* line_start_;
    int32_t line_;
    const char* start_ = nullptr;
    int32_t start_line_ = 0;
    int32_t start_column_ = 0;
    size_t level_ = 0;
    size_t indent_count_ = 1;
    ArenaVector<Template> templates_;
    std::array<uint32_t, kMostBrackets> brackets_ = {};  // indexes of tokens
    std::array<Indentation, kMostIndents> indents_ = {};
};

}  // namespace fathom::syntax
