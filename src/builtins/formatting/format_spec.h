// The format specification mini-language, [[fill]align][sign][z][#][0][width][grouping][.[precision][grouping]][type],
// and the padding that every type shares.
#pragma once

#include <cstdint>

#include "runtime/text/str_builder.h"

namespace fathom {

struct FormatSpec {
    char32_t fill = ' ';  // '0' if `zero` is set and no fill was given
    char align = '>';     // '<', '>', '^' or '='; the default has been applied, and so has `zero`
    char sign = 0;        // '+', '-', ' ', or zero if none was given
    bool z = false;
    bool alternate = false;
    bool zero = false;
    char grouping = 0;  // ',', '_' or zero; it has been checked against `type`
    char fraction_grouping = 0;
    char32_t type = 0;       // zero if none was given, except that a string's default is 's'
    size_t width = 0;        // it has passed Vm::check_size()
    int64_t precision = -1;  // -1 if none was given
};

// Strings align to the left by default, and everything else as a number.
Result<FormatSpec> parse_format_spec(Vm& vm, Str& spec, Type& for_type);
// "Unknown format code 'q' for object of type 'int'"
Raised raise_unknown_format_code(Vm& vm, char32_t code, Type& for_type);

// How many fill characters go on each side of `length` characters. With '=', `before` goes after the sign and prefix.
struct Padding {
    size_t before = 0;
    size_t after = 0;
};

constexpr Padding padding_for(const FormatSpec& spec, size_t length) {
    if (length >= spec.width) return {};
    const size_t total = spec.width - length;
    const size_t before = spec.align == '<' ? 0 : spec.align == '^' ? total / 2 : total;
    return {before, total - before};
}

// Appends text[:length], filled to the width.
void append_padded(StrBuilder& builder, const FormatSpec& spec, const Str& text, size_t length);

// str.__format__, for a specification that has been parsed.
Status append_formatted_str(Vm& vm, StrBuilder& builder, Str& text, const FormatSpec& spec);

}  // namespace fathom
