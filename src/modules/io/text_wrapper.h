// TextIOWrapper: text over a stream of bytes. It reads a chunk ahead, and holds no output back.
#pragma once

#include "modules/io/buffered.h"
#include "modules/io/text_codec.h"

namespace fathom::io {

struct TextWrapper : IoBase {
    static const ClassSpec kClass;

    Slot buffer;             // empty before `__init__` and after detach()
    Field<TextCodec> codec;  // null before the first `__init__`
    Slot mode;               // empty unless open() or the program has set it
    // The chunk that was read last. Its text came from `chunk_bytes`, with a decoder that started in `chunk_flags`.
    Field<Str> chunk;  // null if there is none
    size_t chunk_used;
    Field<Bytes> chunk_bytes;  // null if tell() cannot be asked about this chunk
    uint64_t chunk_flags;
    size_t chunk_size;
    bool is_detached;
    bool is_readable;
    bool is_writable;
    bool is_line_buffered;
    bool writes_through;
    bool is_iterating;
    // A standard stream learns these two when asked, so that making it takes no system call.
    bool is_standard;
    bool is_seekable;

    Units unread() const { return chunk != nullptr ? Units(*chunk).part(chunk_used, chunk->size()) : Units(""); }
    void forget_chunk() {
        chunk = nullptr;
        chunk_bytes = nullptr;
    }

    Result<Value> attached_buffer(Vm& vm) const;
    template <class... Parts>
    Result<Value> call_buffer(Vm& vm, Literal method, const Parts&... parts) const {
        return call_method(vm, TRY(attached_buffer(vm)), vm.name(method), parts...);
    }
    Status check_open(Vm& vm);
    Result<bool> can_seek(Vm& vm) const;

    // The buffer, if ASCII may go to it as it is, in pieces of any size, with nothing else to be done. Otherwise null.
    Buffered* ascii_writer() const;
    Status write(Vm& vm, Str& text);
    // Replaces the chunk with the next one. False at the end of the stream, though the chunk may then hold text.
    Result<bool> read_chunk(Vm& vm, size_t least_size = 0);
    Result<Str*> read(Vm& vm, size_t limit);
    Result<Str*> read_line(Vm& vm, size_t limit);
    // The next line of a plain file, if it is short, and has been read ahead. Otherwise null.
    Str* take_short_line(Vm& vm, bool keeps_ending);
    Result<Str*> assemble_line(Vm& vm, size_t limit);

    void trace(Tracer& trace) const { trace(buffer, codec, mode, chunk, chunk_bytes); }
};

// tell() and seek()
Result<Value> text_position(Vm& vm, TextWrapper& self);
Result<Value> seek_text(Vm& vm, TextWrapper& self, Value cookie, int64_t whence);

}  // namespace fathom::io
