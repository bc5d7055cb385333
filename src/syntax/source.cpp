#include "syntax/source.h"

#include <algorithm>
#include <cctype>

#include "base/utf8_sequences.h"
#include "syntax/text.h"

namespace fathom {
namespace {

using syntax::join;

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

std::string_view without_leading(std::string_view text, std::string_view skipped) {
    return text.substr(std::min(text.find_first_not_of(skipped), text.size()));
}

std::string_view encoding_in_comment(std::string_view comment) {
    for (size_t place = 0; (place = comment.find("coding")) != std::string_view::npos;) {
        comment.remove_prefix(place + 6);
        if (!comment.starts_with(':') && !comment.starts_with('=')) continue;
        const std::string_view rest = without_leading(comment.substr(1), " \t");
        const auto* end = std::find_if_not(rest.begin(), rest.end(), [](unsigned char byte) {
            return (byte < 0x80 && std::isalnum(byte) != 0) || byte == '-' || byte == '_' || byte == '.';
        });
        if (end != rest.begin()) return {rest.begin(), end};
    }
    return {};
}

// The declaration is on the first line, or on the second if the first holds no code.
std::string_view declared_encoding(std::string_view text) {
    for (int line_number = 1; line_number <= 2; ++line_number) {
        const std::string_view whole = text.substr(0, text.find_first_of("\r\n"));
        const std::string_view line = without_leading(whole, " \t\f");
        if (!line.empty() && line[0] != '#') break;
        if (const std::string_view name = encoding_in_comment(line); !name.empty()) return name;
        text.remove_prefix(whole.size());
        text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(1, text.size()));
    }
    return {};
}

// Whether `name` is `family` in any case, perhaps with a suffix such as "-unix".
bool belongs_to(std::string_view name, std::string_view family) {
    const auto plain = [](char byte) { return byte == '_' ? '-' : static_cast<char>(std::tolower(byte)); };
    if (name.size() < family.size() || (name.size() > family.size() && plain(name[family.size()]) != '-')) return false;
    return std::equal(family.begin(), family.end(), name.begin(),
                      [&](char left, char right) { return left == plain(right); });
}

std::string_view canonical_encoding(std::string_view name) {
    if (belongs_to(name, "utf-8")) return "utf-8";
    const bool is_latin =
        belongs_to(name, "latin-1") || belongs_to(name, "iso-8859-1") || belongs_to(name, "iso-latin-1");
    return is_latin ? "iso-8859-1" : name;
}

int32_t line_at(std::string_view text, size_t offset) {
    return 1 + static_cast<int32_t>(std::count(text.begin(), text.begin() + offset, '\n'));
}

std::string_view line_before(std::string_view text, size_t offset) {
    const std::string_view before = text.substr(0, offset);
    return before.substr(before.rfind('\n') + 1);
}

// The line around `offset`, without its end, and with U+FFFD for what is not UTF-8.
std::string_view readable_line(Arena& arena, std::string_view text, size_t offset) {
    std::string_view line = text.substr(offset - line_before(text, offset).size());
    line = line.substr(0, line.find_first_of("\r\n"));
    syntax::TextWriter readable(arena);
    while (!line.empty()) {
        arena.budget().poll();
        const utf8::Sequence next = utf8::read_sequence(line, utf8::Surrogates::Refused);
        readable.add_code_point(next.flaw == utf8::Flaw::None ? next.character : U'\uFFFD');
        line.remove_prefix(next.size);
    }
    return readable.text();
}

Diagnostic describe_bad_byte(Arena& arena, std::string_view text, size_t offset, std::string_view script_name) {
    syntax::TextWriter digits(arena);
    digits.add_hexadecimal(static_cast<uint8_t>(text[offset]), 2);
    const int32_t line = line_at(text, offset);
    const auto column = static_cast<int32_t>(utf8::count_characters(line_before(text, offset)) + 1);
    const std::string_view message =
        join(arena, {"Non-UTF-8 code starting with '\\x", digits.text(), script_name.empty() ? "'" : "' in file ",
                     script_name, " on line ", syntax::decimal(arena, line),
                     ", but no encoding declared; see https://peps.python.org/pep-0263/ for details"});
    return {Diagnostic::Kind::Syntax, message, line, column, line, column, readable_line(arena, text, offset)};
}

}  // namespace

Result<SourceText> decode_source(Arena& arena, std::string_view bytes, std::string_view script_name,
                                 Diagnostics& diagnostics) {
    arena.budget().poll_bytes(bytes.size());
    const bool has_mark = bytes.starts_with(kByteOrderMark);
    const std::string_view text = bytes.substr(has_mark ? kByteOrderMark.size() : 0);
    const std::string_view declared = declared_encoding(text);
    const std::string_view encoding = canonical_encoding(declared);
    if (!encoding.empty() && encoding != "utf-8") {
        if (!has_mark) return SourceText{text, encoding};
        const size_t place = declared.data() - text.data();
        const int32_t number = line_at(text, place);
        const std::string_view line = readable_line(arena, text, place);
        return diagnostics.fail({Diagnostic::Kind::Syntax, join(arena, {"encoding problem: ", encoding, " with BOM"}),
                                 number, 0, number, static_cast<int32_t>(utf8::count_characters(line)), line});
    }
    if (const size_t bad = syntax::is_ascii(text) ? text.size() : utf8::valid_size(text); bad != text.size()) {
        return diagnostics.fail(describe_bad_byte(arena, text, bad, script_name));
    }
    if (const size_t null = text.find('\0'); null != std::string_view::npos && !script_name.empty()) {
        const int32_t line = line_at(text, null);
        return diagnostics.fail({Diagnostic::Kind::Syntax, "source code cannot contain null bytes", line, 0, line, 0,
                                 line_before(text, null)});
    }
    return SourceText{text, {}};
}

}  // namespace fathom
