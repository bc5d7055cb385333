// Text and bytes written as literals: repr() and ascii().
#pragma once

#include <string_view>

#include "runtime/objects/str_builder.h"

namespace fathom {

Str* quote_str(Vm& vm, Str& text);
// b'...'. A bytearray's repr escapes a single quote even between double ones.
void append_bytes_literal(Vm& vm, StrBuilder& builder, std::string_view bytes, bool always_escapes_single_quote);
// One character, with a backslash escape if it is not printable ASCII, or is a backslash.
void append_escaped(StrBuilder& builder, char32_t character);
// append_escaped() for each unit, but perhaps not for the printable ones beyond ASCII.
void append_all_escaped(Vm& vm, StrBuilder& builder, Units units, bool escapes_single_quote, bool keeps_printable);
void append_str_literal(Vm& vm, StrBuilder& builder, const Str& text);

}  // namespace fathom
