// BufferedReader, BufferedWriter and BufferedRandom, which share one layout, and BufferedRWPair.
#pragma once

#include <optional>

#include "modules/io/file_io.h"

namespace fathom::io {

extern const ClassSpec kBufferedReaderClass;
extern const ClassSpec kBufferedWriterClass;
extern const ClassSpec kBufferedRandomClass;
extern const ClassSpec kBufferedPairClass;

// It holds input that was read ahead, or output that is not yet written, but never both. The raw stream's methods may
// call back into this object, so nothing about the buffers is remembered across such a call.
struct Buffered : IoBase {
    Slot raw;  // empty before `__init__` and after detach()
    Slot watcher;
    Field<Bytes> input;  // null if there is none
    size_t input_used;
    Field<ByteArray> output;  // null until needed; over a plain FileIO it never is, since the Host buffers
    size_t capacity;
    // Of a plain FileIO, from a seek until anything but a buffered read moves it.
    std::optional<int64_t> raw_position;
    uint64_t writing_thread;  // the identity of the one that is using `output`, or zero
    bool is_detached;

    FileIo* plain_file() const { return raw ? as_plain<FileIo>(raw) : nullptr; }
    std::string_view unread() const { return input != nullptr ? input->view().substr(input_used) : std::string_view(); }

    Result<size_t> write(Vm& vm, std::string_view bytes);

    void trace(Tracer& trace) const { trace(raw, watcher, input, output); }

    // Without the checks of `__init__`.
    static Buffered* create(Vm& vm, const ClassSpec& spec, FileIo& file);
};

// The plain buffered stream that this value is, if it can be written.
inline Buffered* as_plain_writer(Value value) {
    const bool fits = is_plain(value, kBufferedWriterClass) || is_plain(value, kBufferedRandomClass);
    return fits ? &value.as<Buffered>() : nullptr;
}

}  // namespace fathom::io
