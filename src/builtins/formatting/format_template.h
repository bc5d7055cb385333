// The syntax of str.format(): literal text and replacement fields, and the path in a field's name. The `_string`
// module shows the same two readers to programs.
#pragma once

#include <cstdint>

#include "runtime/text/str.h"

namespace fathom {

// A part of the template.
struct Extent {
    size_t begin = 0;
    size_t end = 0;

    bool empty() const { return begin == end; }
};

// Literal text, and the field that follows it, if one does.
struct TemplateChunk {
    Extent literal;
    bool has_field = false;
    bool spec_has_fields = false;
    char32_t conversion = 0;
    Extent name;
    Extent spec;
};

// Reads the next chunk of text[rest], which is not empty, into a fresh `chunk`, and takes it off `rest`.
Status read_template_chunk(Vm& vm, const Str& text, Extent& rest, TemplateChunk& chunk);

// `.attribute` or `[key]`, or what a field's name begins with.
struct PathStep {
    bool is_attribute = false;
    int64_t index = -1;  // if the name is a number, and not an attribute's
    Extent name;
};

// These take what they read off `rest` too. Only the first accepts an empty one.
Result<PathStep> read_path_start(Vm& vm, const Str& text, Extent& rest);
Result<PathStep> read_path_step(Vm& vm, const Str& text, Extent& rest);
// The step's index or name, as a Python object.
Value path_key(Vm& vm, Str& text, const PathStep& step);

}  // namespace fathom
