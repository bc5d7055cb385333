#include "cli/editor/highlighting.h"

#include <unictype.h>

#include <algorithm>

namespace fathom::editor {
namespace {

constexpr TextView kKeywords =
    U" False None True and as assert async await break class continue def del elif else except finally for from global"
    U" if import in is lambda nonlocal not or pass raise return try while with yield ";
constexpr TextView kSoftKeywords = U" case lazy match type ";
constexpr TextView kBuiltins =
    U" abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile complex"
    U" delattr dict dir divmod enumerate eval exec filter float format frozendict frozenset getattr globals hasattr "
    U"hash"
    U" help hex id input int isinstance issubclass iter len list locals map max memoryview min next object oct open ord"
    U" pow print property range repr reversed round sentinel set setattr slice sorted staticmethod str sum super tuple"
    U" type vars zip ArithmeticError AssertionError AttributeError BaseException EOFError Exception ExceptionGroup"
    U" FileNotFoundError ImportError IndexError KeyError KeyboardInterrupt LookupError NameError NotImplemented"
    U" NotImplementedError OSError OverflowError RecursionError RuntimeError StopIteration SyntaxError SystemExit"
    U" TypeError ValueError ZeroDivisionError ";

bool is_among(TextView word, TextView words) { return words.find(U' ' + Text(word) + U' ') != TextView::npos; }
bool is_digit(char32_t character) { return character >= '0' && character <= '9'; }
bool is_quote(char32_t character) { return character == '"' || character == '\''; }

class Highlighter {
public:
    explicit Highlighter(TextView source) : source_(source) {}

    std::vector<Style> run() {
        std::vector<Style> styles;
        while (position_ < source_.size()) {
            const Style style = take_token();
            styles.resize(std::min(position_, source_.size()), style);
        }
        return styles;
    }

private:
    char32_t peek(size_t ahead = 0) const {
        return position_ + ahead < source_.size() ? source_[position_ + ahead] : 0;
    }

    Style take_token() {
        const char32_t first = peek();
        if (first == '#') {
            position_ = source_.find('\n', position_);
            return Style::Comment;
        }
        if (is_quote(first)) return take_string();
        if (is_digit(first) || (first == '.' && is_digit(peek(1)))) return take_number();
        if (is_word_character(first)) return take_word();
        if (first != ' ' && first != '\t') previous_ = source_.substr(position_, 1);
        ++position_;
        return Style::Plain;
    }

    Style take_string() {
        const bool is_long = peek(1) == peek() && peek(2) == peek();
        const TextView quotes = previous_ = source_.substr(position_, is_long ? 3 : 1);
        position_ += quotes.size();
        while (position_ < source_.size() && !source_.substr(position_).starts_with(quotes)) {
            if (peek() == '\n' && !is_long) return Style::String;
            position_ += peek() == '\\' ? 2 : 1;
        }
        position_ += quotes.size();
        return Style::String;
    }

    Style take_number() {
        const size_t start = position_;
        while (is_word_character(peek()) || peek() == '.') {
            const bool has_sign = (peek() == 'e' || peek() == 'E') && (peek(1) == '+' || peek(1) == '-');
            position_ += has_sign ? 2 : 1;
        }
        previous_ = source_.substr(start, position_ - start);
        return Style::Number;
    }

    Style take_word() {
        const size_t start = position_;
        while (is_word_character(peek())) ++position_;
        const TextView word = source_.substr(start, position_ - start);
        if (is_quote(peek()) && word.size() <= 2 && word.find_first_not_of(U"bfrtuBFRTU") == TextView::npos)
            return take_string();
        const TextView before = previous_;
        previous_ = word;
        if (is_among(word, kKeywords)) return Style::Keyword;
        if (before == U"def" || before == U"class") return Style::Definition;
        const bool has_subject = peek() == ' ' && (is_word_character(peek(1)) || is_quote(peek(1)) || peek(1) == '(' ||
                                                   peek(1) == '[' || peek(1) == '{');
        if (before == U"\n" && has_subject && is_among(word, kSoftKeywords)) return Style::Keyword;
        return before != U"." && is_among(word, kBuiltins) ? Style::Builtin : Style::Plain;
    }

    TextView source_;
    TextView previous_ = U"\n";
    size_t position_ = 0;
};

}  // namespace

bool is_word_character(char32_t character) { return character == '_' || uc_is_alnum(character); }

std::vector<Style> highlight(TextView source) { return Highlighter(source).run(); }

std::string_view escape_for(Style style) {
    switch (style) {
        case Style::Plain: break;
        case Style::Prompt: return "\x1b[1;35m";
        case Style::Keyword: return "\x1b[1;34m";
        case Style::Builtin: return "\x1b[36m";
        case Style::Definition: return "\x1b[1m";
        case Style::String: return "\x1b[32m";
        case Style::Number: return "\x1b[33m";
        case Style::Comment: return "\x1b[31m";
    }
    return "";
}

}  // namespace fathom::editor
