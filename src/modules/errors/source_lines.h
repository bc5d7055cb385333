// Shows a line of source in a traceback, with carets under the part that failed.
#pragma once

#include <string_view>

#include "bytecode/unit.h"
#include "modules/errors/error_writer.h"

namespace fathom {

struct Source;

// Finds lines by number. It remembers where each file's lines begin, so that a long report stays linear.
class SourceLines {
public:
    explicit SourceLines(Vm& vm);

    // Writes nothing if the line cannot be found. A `range` whose `end_line` is zero gets no carets.
    void write(ErrorWriter& writer, Source& source, const SourceRange& range);

private:
    std::string_view find(Source& source, uint32_t number);

    Vm& vm_;
    Dict* files_;  // from the identity of a Source to the file read for it or None, its lines' starts, and itself
};

}  // namespace fathom
