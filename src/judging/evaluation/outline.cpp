// See outline.h.
#include "judging/evaluation/outline.h"

#include <algorithm>
#include <cctype>

namespace fathom {
namespace {

// `start` is at the opening quote. Returns the position after the closing one.
size_t skip_string(std::string_view source, size_t start) {
    const std::string triple(3, source[start]);
    const std::string_view quote = source.substr(start, source.substr(start).starts_with(triple) ? 3 : 1);
    for (size_t position = start + quote.size(); position < source.size(); ++position) {
        if (source[position] == '\\') {
            ++position;
        } else if (source.substr(position).starts_with(quote)) {
            return position + quote.size();
        }
    }
    return source.size();
}

// Takes a logical line off the source. What is inside its strings and brackets is left out, as are comments.
std::string take_line(std::string_view& source) {
    std::string line;
    size_t depth = 0;
    size_t position = 0;
    while (position < source.size() && (source[position] != '\n' || depth != 0)) {
        const char byte = source[position];
        if (byte == '#') {
            position = std::min(source.find('\n', position), source.size());
        } else if (byte == '\\') {
            position = std::min(source.find('\n', position), source.size()) + 1;
        } else {
            if (depth == 0) line += byte;
            if (byte == '(' || byte == '[' || byte == '{') ++depth;
            if ((byte == ')' || byte == ']' || byte == '}') && depth != 0) --depth;
            position = byte == '"' || byte == '\'' ? skip_string(source, position) : position + 1;
        }
    }
    source.remove_prefix(std::min(position + 1, source.size()));
    return line;
}

std::string_view take_until(std::string_view& text, char separator) {
    const std::string_view part = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(part.size() + 1, text.size()));
    return part;
}

void skip_spaces(std::string_view& text) { text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size())); }

std::string take_name(std::string_view& text) {
    skip_spaces(text);
    const auto is_in_name = [](unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_' || byte > '~'; };
    std::string name(text.begin(), std::find_if_not(text.begin(), text.end(), is_in_name));
    text.remove_prefix(name.size());
    skip_spaces(text);
    return name;
}

void add_statement(Outline& outline, std::string_view statement) {
    const std::string first = take_name(statement);
    if (first == "def" || first == "class") {
        const std::string name = take_name(statement);
        outline.definitions.insert(name);
        if (first == "class") outline.classes.insert(name);
    } else if (first == "from") {
        outline.packages.insert(take_name(statement));
    } else if (first == "import") {
        while (!statement.empty()) {
            std::string_view clause = take_until(statement, ',');
            outline.packages.insert(take_name(clause));
        }
    } else if (statement.starts_with('=') && !statement.starts_with("==")) {
        outline.definitions.insert(first);
    } else if (statement.starts_with('(')) {
        outline.calls.insert(first);
    }
}

}  // namespace

Outline outline_of(std::string_view source) {
    Outline outline;
    while (!source.empty()) {
        const std::string line = take_line(source);
        if (line.empty() || std::isspace(static_cast<unsigned char>(line[0])) != 0) continue;
        for (std::string_view rest = line; !rest.empty(); ++outline.statement_count) {
            add_statement(outline, take_until(rest, ';'));
        }
    }
    outline.packages.erase("");  // of a relative import
    return outline;
}

}  // namespace fathom
