// Finds the source that a traceback shows.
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

    // As excerpt.h draws it. Empty if the lines cannot be found.
    Str* excerpt(Source& source, const SourceRange& range);
    // Without its end. Empty if there is no such line.
    std::string_view find(Source& source, uint32_t number);

private:
    Vm& vm_;
    // From the identity of a Source to the file read for it or None, its lines' starts, and itself. Also from that
    // identity with a range to its excerpt.
    Dict* known_;
};

}  // namespace fathom
