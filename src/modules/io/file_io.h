// FileIO: a raw stream over one of the Host's descriptors.
#pragma once

#include "modules/io/io_base.h"
#include "modules/support/host_calls.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"

namespace fathom::io {

struct FileIo : IoBase {
    static const ClassSpec kClass;

    Slot name;  // empty once deleted
    Slot watcher;
    Field<FileIo> next_dropped;
    int descriptor;
    bool is_open;
    bool is_readable;
    bool is_writable;
    bool is_appending;
    bool is_created;
    bool is_truncated;
    bool closes_descriptor;
    bool is_known_seekable;

    Status check_open(Vm& vm) const {
        return is_open ? Status() : vm.raise(ValueError, "I/O operation on closed file");
    }
    // Null if it would block.
    Result<Bytes*> read(Vm& vm, size_t size) const;
    // The Host may hold the bytes back until flush().
    Status write_lazily(Vm& vm, std::string_view bytes) const;
    Status flush(Vm& vm) const;

    void trace(Tracer& trace) const { trace(name, watcher, next_dropped); }
};

// Closes the files that collections have found unreachable. It is put off until a descriptor is wanted, because the
// finalizer of a file's owner may run after the file's own, and may still write to it.
void close_dropped_files(Vm& vm);

// Runs `read`, which gives text or bytes from `file`, and counts steps for the result alone. How many pieces a pipe
// cuts its contents into varies from run to run, and the count must not. `file` is null for any other stream.
template <class Read>
auto read_with_steady_count(Vm& vm, const FileIo* file, const Read& read) -> decltype(read()) {
    if (file == nullptr || may_wait_for_input(vm, file->descriptor)) return read();
    const auto contents = TRY([&] {
        const Budget::Uncounted uncounted(vm);
        return read();
    }());
    const Value value = contents;
    vm.poll();
    vm.poll_bytes(value.is<Str>() ? value.as<Str>().size() : value.is<Bytes>() ? value.as<Bytes>().size() : 0);
    return contents;
}

}  // namespace fathom::io
