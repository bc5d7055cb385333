// From the bytes of a source file to text: the byte order mark, the coding line and the validity of UTF-8.
// https://docs.python.org/3.15/reference/lexical_analysis.html#encoding-declarations
#pragma once

#include <string_view>

#include "base/arena.h"
#include "base/result.h"
#include "syntax/diagnostics.h"

namespace fathom {

struct SourceText {
    std::string_view text;  // without its byte order mark
    // Empty if `text` is valid UTF-8. Otherwise the codec that a coding line names, with which the caller must decode.
    std::string_view encoding;
};

// `script_name` is given for the program's main file, whose errors are worded differently, and is empty otherwise.
Result<SourceText> decode_source(Arena& arena, std::string_view bytes, std::string_view script_name,
                                 Diagnostics& diagnostics);

}  // namespace fathom
