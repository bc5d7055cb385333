// The `newline` argument of text streams: where lines end, and how their endings are translated.
#pragma once

#include <cstring>

#include "modules/io/io_base.h"
#include "runtime/text/units.h"

namespace fathom::io {

enum class Newline : uint8_t {
    Translated,    // None: any ending is read as "\n"
    Untranslated,  // "": any ending ends a line, and stays as it is
    LineFeed,
    CarriageReturn,
    Both,
};

inline bool is_universal(Newline newline) { return newline <= Newline::Untranslated; }
// Of text that has been decoded.
inline bool ends_only_at_line_feed(Newline newline) {
    return newline == Newline::Translated || newline == Newline::LineFeed;
}

// Null is None. False if the text is not one of the five.
bool parse_newline(const Str* text, Newline& newline);
Value newline_argument(Vm& vm, Newline newline);

size_t find_any_line_end(Units text, Newline newline);
// The length of the first line, with its ending; zero if the text has no ending.
inline size_t find_line_end(Units text, Newline newline) {
    if (text.width != 1 || !ends_only_at_line_feed(newline) || text.empty()) {
        return find_any_line_end(text, newline);
    }
    const void* found = std::memchr(text.data, '\n', text.size);
    return found != nullptr ? static_cast<size_t>(static_cast<const uint8_t*>(found) - text.data) + 1 : 0;
}

bool contains_character(Units text, char character);
// The text with each "\n" as the stream writes it.
Str* expand_newlines(Vm& vm, Str& text, Newline newline);

// Reads universal newlines in text that comes in pieces. It never ends a piece between "\r" and "\n".
struct NewlineReader {
    bool translates;
    bool holds_return;
    uint8_t endings_seen;

    Str* read(Vm& vm, Str& piece, bool is_final);
    // The `newlines` attribute.
    Value describe_endings(Vm& vm) const;
};

extern const ClassSpec kNewlineDecoderClass;

}  // namespace fathom::io
