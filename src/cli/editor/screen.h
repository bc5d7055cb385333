// Shows a draft on the terminal. It remembers what is there, and writes only from the first difference on.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "cli/editor/draft.h"
#include "cli/editor/highlighting.h"

namespace fathom::editor {

struct Prompts {
    Text first;
    Text further;
};

class Screen {
public:
    explicit Screen(const Terminal& terminal) : terminal_(terminal) {}

    // Starts afresh, on a row of its own.
    void begin();
    // The notes are rows below the draft. Of a draft that is too tall, it shows the part around the cursor.
    void show(const Prompts& prompts, const Draft& draft, const std::vector<Text>& notes);
    // Shows the whole draft, and leaves the cursor at its end.
    void finish(const Prompts& prompts, const Draft& draft);
    // Makes the next show() write everything: where the draft was, or at the top of an empty screen.
    void erase();
    void clear();

private:
    struct Cell {
        Text text;
        size_t width;
        Style style;

        bool operator==(const Cell&) const = default;
    };
    using Row = std::vector<Cell>;
    struct Place {
        size_t row = 0;
        size_t column = 0;
    };
    class Layout;

    void paint(std::vector<Row> rows, Place cursor);
    void move_to(Place place, std::string& output);
    void write_cells(const Row& row, size_t first, std::string& output);

    const Terminal& terminal_;
    const bool has_colour_ = wants_colour();
    std::vector<Row> rows_;
    Place cursor_;
    size_t top_ = 0;  // the first row of the draft that is shown
};

// How many columns the text takes.
size_t width_of(TextView text);

}  // namespace fathom::editor
