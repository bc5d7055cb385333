#include "cli/editor/screen.h"

#include <uniwidth.h>

#include <algorithm>
#include <utility>

namespace fathom::editor {
namespace {

constexpr std::string_view kPlain = "\x1b[0m";
constexpr std::string_view kEraseBelow = "\x1b[J";
constexpr size_t kTabWidth = 4;

std::string movement(size_t count, char direction) {
    return count == 0 ? "" : "\x1b[" + std::to_string(count) + direction;
}

// What stands for a character that the terminal would obey.
Text visible(char32_t character) {
    if (character == '\t') return Text(kTabWidth, ' ');
    if (character < ' ' || character == kBackspace) return {'^', character ^ 0x40};
    return {uc_width(character, "UTF-8") < 0 ? U'?' : character};
}

// How long the stretch at the start of a prompt is that takes no room: a colour, or what \1 and \2 enclose.
size_t invisible_length(TextView prompt) {
    if (!prompt.starts_with(U"\x1b[") && !prompt.starts_with(U'\1')) return 0;
    return prompt.find(prompt[0] == kEscape ? 'm' : '\2') + 1;
}

}  // namespace

size_t width_of(TextView text) {
    size_t width = 0;
    for (const char32_t character : text) width += static_cast<size_t>(std::max(uc_width(character, "UTF-8"), 0));
    return width;
}

// The last column stays empty, because terminals differ in what they do after it.
class Screen::Layout {
public:
    Layout(const Prompts& prompts, const Draft& draft, size_t columns) : columns_(columns) {
        const Text& text = draft.text();
        const std::vector<Style> styles = highlight(text);
        start_line(prompts.first);
        for (size_t index = 0; index <= text.size(); ++index) {
            if (index == draft.cursor()) cursor = end();
            if (index != text.size())
                text[index] == '\n' ? start_line(prompts.further) : add(text[index], styles[index]);
        }
    }

    void start_line(TextView prompt, Style style = Style::Prompt) {
        start_row();
        while (!prompt.empty()) {
            const size_t length = invisible_length(prompt);
            if (length != 0) {
                Text codes(prompt.substr(0, length));
                std::erase_if(codes, [](char32_t character) { return character == '\1' || character == '\2'; });
                rows.back().push_back({codes, 0, style});
            } else {
                prompt[0] == '\n' ? start_row() : add(prompt[0], style);
            }
            prompt.remove_prefix(std::max<size_t>(length, 1));
        }
    }
    Place end() const { return {rows.size() - 1, column_}; }

    std::vector<Row> rows;
    Place cursor;

private:
    void start_row() {
        rows.emplace_back();
        column_ = 0;
    }
    void add(char32_t character, Style style) {
        Text shown = visible(character);
        const size_t width = width_of(shown);
        if (column_ + width >= columns_) start_row();
        rows.back().push_back({std::move(shown), width, style});
        column_ += width;
    }

    size_t columns_;
    size_t column_ = 0;
};

// A row of spaces wraps only if the program has left its last line unfinished.
void Screen::begin() {
    terminal_.write(std::string(terminal_.size().columns, ' ') + "\r" + std::string(kEraseBelow));
    rows_.clear();
    cursor_ = {};
    top_ = 0;
}

void Screen::erase() {
    std::string output;
    move_to({}, output);
    terminal_.write(output + std::string(kEraseBelow));
    rows_.clear();
}

void Screen::clear() {
    terminal_.write("\x1b[H\x1b[2J");
    rows_.clear();
    cursor_ = {};
}

void Screen::show(const Prompts& prompts, const Draft& draft, const std::vector<Text>& notes) {
    const Terminal::Size size = terminal_.size();
    Layout layout(prompts, draft, size.columns);
    for (const Text& note : notes) layout.start_line(note, Style::Plain);
    const size_t height = std::min(size.rows, layout.rows.size());
    const size_t row = layout.cursor.row;
    top_ = std::min({std::max(top_, row + 1 - std::min(row + 1, height)), row, layout.rows.size() - height});
    const auto first = layout.rows.begin() + static_cast<ptrdiff_t>(top_);
    paint({first, first + static_cast<ptrdiff_t>(height)}, {row - top_, layout.cursor.column});
}

void Screen::finish(const Prompts& prompts, const Draft& draft) {
    Layout layout(prompts, draft, terminal_.size().columns);
    const Place end = layout.end();
    paint(std::move(layout.rows), end);
}

void Screen::move_to(Place place, std::string& output) {
    if (place.row == cursor_.row && place.column == cursor_.column) return;
    if (place.row < cursor_.row) output += movement(cursor_.row - place.row, 'A');
    // Unlike a movement, a newline scrolls.
    if (place.row > cursor_.row) output.append(place.row - cursor_.row, '\n');
    output += '\r' + movement(place.column, 'C');
    cursor_ = place;
}

void Screen::write_cells(const Row& row, size_t first, std::string& output) {
    Style style = Style::Plain;
    for (size_t index = first; index < row.size(); ++index) {
        if (has_colour_ && row[index].style != style) {
            if (style != Style::Plain) output += kPlain;
            output += escape_for(style = row[index].style);
        }
        output += encode(row[index].text);
        cursor_.column += row[index].width;
    }
    if (style != Style::Plain) output += kPlain;
}

void Screen::paint(std::vector<Row> rows, Place cursor) {
    std::string output;
    const size_t common = std::min(rows.size(), rows_.size());
    size_t row = 0;
    while (row + 1 < common && rows[row] == rows_[row]) ++row;
    size_t same = 0;
    size_t column = 0;
    for (; row < common && same < std::min(rows[row].size(), rows_[row].size()); ++same) {
        if (rows[row][same] != rows_[row][same]) break;
        column += rows[row][same].width;
    }
    if (rows != rows_) {
        move_to({row, column}, output);
        if (row < common && (same < rows_[row].size() || row + 1 < rows_.size())) output += kEraseBelow;
        write_cells(rows[row], same, output);
        while (++row < rows.size()) {
            move_to({row, 0}, output);
            write_cells(rows[row], 0, output);
        }
    }
    move_to(cursor, output);
    terminal_.write(output);
    rows_ = std::move(rows);
}

}  // namespace fathom::editor
