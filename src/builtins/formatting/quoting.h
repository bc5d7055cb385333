// Text and bytes written as literals: repr() and ascii().
#pragma once

#include <string_view>

#include "runtime/codecs/error_handlers.h"
#include "runtime/text/str_builder.h"

namespace fathom {

Str* quote_str(Vm& vm, Str& text);
// b'...'
void append_bytes_literal(Vm& vm, StrBuilder& builder, std::string_view bytes);
constexpr bool needs_no_escape(char32_t character) { return character >= ' ' && character <= '~' && character != '\\'; }
// One character, with a backslash escape if it is not printable ASCII, or is a backslash. Returns the end of what it
// wrote, which is at most kLongestEscape long.
inline char* write_escaped(char* target, char32_t character) {
    if (needs_no_escape(character)) [[likely]] {
        *target = static_cast<char>(character);
        return target + 1;
    }
    target[0] = '\\';
    switch (character) {
        case '\\': target[1] = '\\'; break;
        case '\n': target[1] = 'n'; break;
        case '\r': target[1] = 'r'; break;
        case '\t': target[1] = 't'; break;
        default: return write_hexadecimal_escape(target, character);
    }
    return target + 2;
}
// write_escaped() for each unit, but perhaps not for the printable ones beyond ASCII.
void append_all_escaped(Vm& vm, StrBuilder& builder, Units units, bool escapes_single_quote, bool keeps_printable);
void append_str_literal(Vm& vm, StrBuilder& builder, const Str& text);

}  // namespace fathom
