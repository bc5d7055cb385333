#include "compiler/docstrings.h"

#include <algorithm>

#include "syntax/text.h"

namespace fathom::compiler {
namespace {

std::string_view expand_tabs(Arena& arena, std::string_view text) {
    constexpr size_t kTabSize = 8;
    if (text.find('\t') == std::string_view::npos) return text;
    ArenaVector<char> expanded(arena);
    size_t column = 0;
    for (const char byte : text) {
        arena.budget().poll();
        const size_t count = byte == '\t' ? kTabSize - column % kTabSize : 1;
        expanded.insert(expanded.end(), count, byte == '\t' ? ' ' : byte);
        const bool continues_character = (byte & 0xC0) == 0x80;
        column = byte == '\n' || byte == '\r' ? 0 : column + (continues_character ? 0 : count);
    }
    return syntax::join(arena, {{expanded.data(), expanded.size()}});
}

// With its newline.
std::string_view take_line(Budget& budget, std::string_view& text) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    budget.poll();
    text.remove_prefix(line.size());
    return line;
}

size_t indentation_of(std::string_view line) { return std::min(line.find_first_not_of(' '), line.size()); }

}  // namespace

std::string_view dedent_docstring(Arena& arena, std::string_view text) {
    text = expand_tabs(arena, text);
    text.remove_prefix(indentation_of(text));
    std::string_view rest = text;
    const std::string_view first = take_line(arena.budget(), rest);
    size_t margin = SIZE_MAX;
    for (std::string_view lines = rest; !lines.empty();) {
        const std::string_view line = take_line(arena.budget(), lines);
        const size_t indentation = indentation_of(line);
        if (line.substr(indentation) != "\n") margin = std::min(margin, indentation);
    }
    if (margin == 0 || margin == SIZE_MAX) return text;
    char* const begin = static_cast<char*>(arena.allocate(text.size()));
    char* end = std::copy(first.begin(), first.end(), begin);
    while (!rest.empty()) {
        std::string_view line = take_line(arena.budget(), rest);
        line.remove_prefix(std::min(margin, indentation_of(line)));
        end = std::copy(line.begin(), line.end(), end);
    }
    return {begin, end};
}

}  // namespace fathom::compiler
