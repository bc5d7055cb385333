// How a text stream turns bytes into text and back, a piece at a time. UTF-8, ASCII and Latin-1 are native, and need no
// import. Any other encoding uses its codec's incremental classes.
#pragma once

#include "modules/io/newlines.h"
#include "runtime/codecs/registry.h"

namespace fathom::io {

// A decoder is in the same state after reading `undecoded` from a fresh start with these flags.
struct DecoderState {
    Bytes* undecoded;  // may be null
    uint64_t flags;    // zero in the initial state of a codec without a byte order mark

    size_t undecoded_size() const { return undecoded != nullptr ? undecoded->size() : 0; }
};

struct TextCodec : Object {
    static const ClassSpec kClass;

    Field<Str> encoding;
    Field<Str> errors;
    Slot encoder;  // these two are empty for a native encoding, and for a direction that is not used
    Slot decoder;
    Field<Bytes> undecoded;  // native UTF-8: the start of a character
    KnownEncoding native;    // Other unless it is one of the three
    Newline newline;
    NewlineReader newline_reader;

    bool is_native() const { return native != KnownEncoding::Other; }

    // The bytes stay alive as long as a local points at them.
    Result<std::string_view> encode(Vm& vm, Str& text) const;
    // Whether the next output is at the start of the file, where a byte order mark belongs.
    Status restart_encoder(Vm& vm, bool is_at_start) const;

    Result<Str*> decode(Vm& vm, std::string_view bytes, bool is_final);
    Result<DecoderState> decoder_state(Vm& vm) const;
    Status set_decoder_state(Vm& vm, DecoderState state);
    Status reset_decoder(Vm& vm);

    void trace(Tracer& trace) const { trace(encoding, errors, encoder, decoder, undecoded); }

    static Result<TextCodec*> create(Vm& vm, Str& encoding, Str& errors, Newline newline, bool reads, bool writes);
};

}  // namespace fathom::io
