// Lines that wait for their turn. Their texts are on disk, since there may be any number.
#pragma once

#include <deque>
#include <utility>

#include "records/line_reader.h"

namespace fathom {

// All of it throws UsageError.
class LineQueue {
public:
    // The first line makes a file at this path, which at once loses its name.
    void push(Line line, const std::string& scratch_path);
    std::optional<Line> pop();

private:
    std::deque<std::pair<Line, size_t>> lines_;  // each without its text, but with the size of that
    Descriptor texts_;
    size_t offset_ = 0;
};

}  // namespace fathom
