// The statements that have been entered, kept in ~/.fathom_history: one a line, with octal escapes.
#pragma once

#include <string>
#include <vector>

#include "cli/editor/terminal.h"

namespace fathom::editor {

class History {
public:
    History();

    // Oldest first.
    const std::vector<Text>& entries() const { return entries_; }
    void add(TextView statement);

private:
    void write(const std::string& lines, int flags) const;

    std::string path_;  // empty if there is no home
    std::vector<Text> entries_;
};

}  // namespace fathom::editor
