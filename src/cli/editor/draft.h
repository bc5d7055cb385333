// The statement that is being typed, and the ways to change it. It knows nothing of keys or of the screen.
#pragma once

#include <cstddef>
#include <utility>

#include "cli/editor/terminal.h"

namespace fathom::editor {

class Draft {
public:
    const Text& text() const { return text_; }
    size_t cursor() const { return cursor_; }
    // With the cursor at the end.
    void replace(Text text) {
        text_ = std::move(text);
        cursor_ = text_.size();
    }

    // ---- Places, as seen from the cursor

    size_t previous() const { return cursor_ - (cursor_ != 0 ? 1 : 0); }
    size_t next() const { return cursor_ + (cursor_ != text_.size() ? 1 : 0); }
    size_t line_start() const { return line_start_of(cursor_); }
    size_t line_end() const { return line_end_of(cursor_); }
    size_t word_start() const;
    size_t word_end() const;
    // Within the indentation, it is a whole level back.
    size_t previous_stop() const;
    TextView line_so_far() const { return TextView(text_).substr(line_start(), cursor_ - line_start()); }
    bool is_in_indentation() const { return line_so_far().find_first_not_of(U" \t") == TextView::npos; }

    // ---- Changes

    void move_to(size_t place) { cursor_ = place; }
    // False if there is no such line.
    bool move_up();
    bool move_down();
    void insert(TextView text);
    // Returns what lay between the cursor and the place.
    Text erase_to(size_t place);
    void swap_characters();
    void indent();
    // The new line is indented as the last, and further after a colon.
    void break_line(bool indents);

private:
    size_t line_start_of(size_t place) const { return place == 0 ? 0 : text_.rfind('\n', place - 1) + 1; }
    size_t line_end_of(size_t place) const;

    Text text_;
    size_t cursor_ = 0;
};

}  // namespace fathom::editor
