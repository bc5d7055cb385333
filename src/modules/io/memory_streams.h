// StringIO and BytesIO.
#pragma once

#include "modules/io/newlines.h"

namespace fathom::io {

extern const ClassSpec kBytesIoClass;

// The text is as narrow as its widest character allows. Until the first write it is the initial string itself.
struct StringIo : IoBase {
    static const ClassSpec kClass;

    Slot storage;  // the Str or ByteBuffer that `characters` points into
    uint8_t* characters;
    size_t length;
    size_t capacity;  // in characters; zero while the storage is a Str
    size_t position;
    char32_t largest;  // no character is above this
    Newline newline;
    NewlineReader newline_reader;
    bool is_initialized;

    Units units() const { return {characters, length, width_for(largest)}; }

    Status write(Vm& vm, Str& text);
    // Whether store() is all that writing does.
    bool takes_text_as_it_is() const { return is_initialized && !is_closed && newline == Newline::LineFeed; }
    // `bound` is as for Str::allocate().
    Status store(Vm& vm, Units text, char32_t bound);
    Result<Str*> read_line(Vm& vm, size_t limit, bool keeps_line_feed = true);

    void trace(Tracer& trace) const { trace(storage); }
};

}  // namespace fathom::io
