// https://docs.python.org/3.15/library/io.html#io.FileIO
#include "modules/io/file_io.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "modules/support/host_calls.h"
#include "runtime/errors/exception.h"
#include "runtime/hooks.h"
#include "runtime/text/bytes_builder.h"

namespace fathom::io {
namespace {

struct DroppedFiles : Object {
    static const ClassSpec kClass;

    Field<FileIo> first;

    void trace(Tracer& trace) const { trace(first); }
};
constinit const ClassSpec DroppedFiles::kClass = describe_class<DroppedFiles>("_io._dropped_files");

Status note_dropped(Vm& vm, Object& stream) {
    auto& file = static_cast<FileIo&>(stream);
    if (!file.is_open) return {};
    // Whoever is at the other end may be waiting for just this.
    if (vm.host().is_channel(file.descriptor)) return discard(call_method(vm, &file, vm.name("close")));
    auto& dropped = vm.state<DroppedFiles>();
    file.next_dropped = dropped.first.get();
    dropped.first = &file;
    return {};
}

// Returns what the Host says.
int release_descriptor(Vm& vm, FileIo& self) {
    if (!std::exchange(self.is_open, false)) return 0;
    if (self.closes_descriptor) return vm.host().close(self.descriptor);
    return 0;
}

// Returns the flags for Host::open().
Result<int> apply_mode(Vm& vm, FileIo& self, Str& mode) {
    int flags = 0;
    size_t kinds = 0;
    size_t pluses = 0;
    char32_t kind = 0;
    for (size_t index = 0; index < mode.size() && kinds <= 1 && pluses <= 1; ++index) {
        vm.poll();
        const char32_t letter = mode[index];
        if (letter == 'r' || letter == 'w' || letter == 'a' || letter == 'x') {
            kind = letter;
            ++kinds;
        } else if (letter == '+') {
            ++pluses;
        } else if (letter != 'b') {
            return vm.raise(ValueError, "invalid mode: {}", mode);
        }
    }
    if (kinds != 1 || pluses > 1) {
        return vm.raise(ValueError, "Must have exactly one of create/read/write/append mode and at most one plus");
    }
    self.is_readable = kind == 'r' || pluses != 0;
    self.is_writable = kind != 'r' || pluses != 0;
    self.is_appending = kind == 'a';
    self.is_created = kind == 'x';
    self.is_truncated = kind == 'w';
    if (kind != 'r') flags = O_CREAT | (kind == 'w' ? O_TRUNC : kind == 'a' ? O_APPEND : O_EXCL);
    return flags | O_CLOEXEC | (pluses != 0 ? O_RDWR : kind == 'r' ? O_RDONLY : O_WRONLY);
}

Result<int> open_by_name(Vm& vm, Value name, int flags, Value opener) {
    if (opener.is_none()) return open_descriptor(vm, name, flags, 0666);
    const Value result = TRY(call(vm, opener, name, Value::small_int(flags)));
    if (!is_int(result)) return vm.raise(TypeError, "expected integer from opener");
    const int descriptor = TRY(to_c_int(vm, result));
    if (descriptor < 0) return vm.raise(ValueError, "opener returned {}", descriptor);
    return descriptor;
}

Status file_init(Vm& vm, FileIo& self, Value name, Str& mode, bool closes_descriptor, Value opener) {
    TRY(checked(vm, release_descriptor(vm, self)));
    const bool is_descriptor = has_index(vm, name);
    if (name.is_bool()) TRY(warn(vm, RuntimeWarning, vm.name("bool is used as a file descriptor")));
    const int flags = TRY(apply_mode(vm, self, mode));
    if (!is_descriptor && !closes_descriptor) return vm.raise(ValueError, "Cannot use closefd=False with file name");
    const int descriptor = TRY(is_descriptor ? to_c_int(vm, name) : open_by_name(vm, name, flags, opener));
    if (descriptor < 0) return vm.raise(ValueError, "negative file descriptor");

    FileStatus status;
    TRY(checked(vm, vm.host().describe(descriptor, status)));
    if (status.is_folder()) {
        if (!is_descriptor) vm.host().close(descriptor);
        return raise_os_error(vm, EISDIR, name);
    }
    self.name = name;
    self.descriptor = descriptor;
    self.closes_descriptor = closes_descriptor;
    self.is_open = true;
    self.is_known_seekable = false;
    self.is_closed = false;
    if (self.is_appending) vm.host().seek(descriptor, 0, SEEK_END);
    // A standard stream that is dropped stays open: when it would close is not the program's to know.
    if (closes_descriptor && descriptor > kStandardError && !self.watcher && self.type().is_native) {
        self.watcher = watch_stream(vm, self, note_dropped);
    }
    return {};
}

Status check_readable(Vm& vm, const FileIo& self) {
    TRY(self.check_open(vm));
    return self.is_readable ? Status() : raise_unsupported(vm, "File not open for reading");
}

Status check_writable(Vm& vm, const FileIo& self) {
    TRY(self.check_open(vm));
    return self.is_writable ? Status() : raise_unsupported(vm, "File not open for writing");
}

// None if it would block before the first byte.
Result<Value> read_all_waiting(Vm& vm, FileIo& self) {
    BytesBuilder contents(vm);
    for (;;) {
        const Bytes* piece = TRY(self.read(vm, kDefaultBufferSize));
        if (piece == nullptr && contents.size() == 0) return Value::none();
        if (piece == nullptr || piece->size() == 0) return Value(contents.finish());
        contents.append(piece->view());
    }
}

Result<Value> file_readall(Vm& vm, FileIo& self) {
    TRY(check_readable(vm, self));
    if (may_wait_for_input(vm, self.descriptor)) return read_all_waiting(vm, self);
    return read_with_steady_count(vm, &self, [&]() -> Result<Value> {
        int result = 0;
        Bytes* contents = read_to_end(vm, self.descriptor, result);
        TRY(checked(vm, result));
        return contents;
    });
}

Result<Value> file_read(Vm& vm, FileIo& self, Size size) {
    TRY(check_readable(vm, self));
    return size.is_unlimited() ? file_readall(vm, self) : Value(TRY(self.read(vm, size.limit()))).or_none();
}

// None in place of EAGAIN.
Result<Value> to_count(Vm& vm, int64_t result) {
    return result == -EAGAIN ? Value::none() : Value::small_int(TRY(checked(vm, result)));
}

Result<Value> file_readinto(Vm& vm, FileIo& self, Value target) {
    const bool has_room = TRY(writable_buffer_of(vm, target)).size != 0;
    TRY(check_readable(vm, self));
    if (has_room) TRY(await_input(vm, self.descriptor));
    const Buffer buffer = TRY(writable_buffer_of(vm, target));
    return to_count(vm, vm.host().read(self.descriptor, {buffer.data, buffer.size}));
}

Result<Value> file_write(Vm& vm, FileIo& self, Value data) {
    const Buffer buffer = TRY(buffer_of(vm, data));
    TRY(check_writable(vm, self));
    if (const int result = TRY(write_waiting(vm, self.descriptor, buffer.view())); result < 0) {
        return to_count(vm, result);
    }
    TRY(self.flush(vm));
    return Value::small_int(buffer.size);
}

Result<int64_t> file_seek(Vm& vm, FileIo& self, int64_t offset, Value whence) {
    const int origin = TRY(to_c_int(vm, whence));
    TRY(self.check_open(vm));
    return checked(vm, vm.host().seek(self.descriptor, offset, origin));
}

Result<int64_t> file_tell(Vm& vm, FileIo& self) { return file_seek(vm, self, 0, Value::small_int(SEEK_CUR)); }

Result<int64_t> file_truncate(Vm& vm, FileIo& self, Value size) {
    const int64_t length = TRY(size.is_none() ? file_tell(vm, self) : to_int64(vm, size));
    TRY(check_writable(vm, self));
    TRY(checked(vm, vm.host().truncate(self.descriptor, length)));
    return length;
}

Status file_close(Vm& vm, FileIo& self) {
    return run_both(
        vm, [&] { return close_base(vm, self); },
        [&]() -> Status {
            TRY(checked(vm, release_descriptor(vm, self)));
            return {};
        });
}

template <auto Member>
Result<Value> read_if_open(Vm& vm, FileIo& self) {
    TRY(self.check_open(vm));
    return to_python(vm, self.*Member);
}

Result<bool> file_seekable(Vm& vm, FileIo& self) {
    TRY(self.check_open(vm));
    self.is_known_seekable = self.is_known_seekable || vm.host().seek(self.descriptor, 0, SEEK_CUR) >= 0;
    return self.is_known_seekable;
}

Result<bool> file_isatty(Vm& vm, FileIo& self) {
    TRY(self.check_open(vm));
    return vm.host().is_terminal(self.descriptor);
}

bool file_closed(Vm& /*vm*/, FileIo& self) { return !self.is_open; }

Str* file_mode(Vm& vm, FileIo& self) {
    const char kind = self.is_created                          ? 'x'
                      : self.is_appending                      ? 'a'
                      : self.is_readable && !self.is_truncated ? 'r'
                                                               : 'w';
    return format_text(vm, "{}b{}", kind, self.is_readable && self.is_writable ? "+" : "");
}

Result<Value> file_name(Vm& vm, FileIo& self) {
    if (!self.name) return vm.raise(AttributeError, "'{}' object has no attribute 'name'", self.type());
    return self.name;
}

size_t file_block_size(Vm& /*vm*/, FileIo& /*self*/) { return kDefaultBufferSize; }

Result<Str*> file_repr(Vm& vm, FileIo& self) {
    if (!self.is_open) return format_text(vm, "<{} [closed]>", self.type());
    Str* name = TRY(describe_attribute(vm, self, "name"));
    return format_text(vm, "<{}{} mode='{}' closefd={}>", self.type(),
                       name->empty() ? format_text(vm, " fd={}", self.descriptor) : name, file_mode(vm, self),
                       self.closes_descriptor ? "True" : "False");
}

constexpr Definition kDefinitions[] = {
    blank_constructor(),
    method<"__init__(self, /, file, mode='r', closefd=True, opener=None)", file_init>(),
    method<"read(self, size=-1, /)", file_read>(),
    method<"readall(self, /)", file_readall>(),
    method<"readinto(self, buffer, /)", file_readinto>(),
    method<"write(self, b, /)", file_write>(),
    method<"seek(self, pos, whence=0, /)", file_seek>(),
    method<"tell(self, /)", file_tell>(),
    method<"truncate(self, size=None, /)", file_truncate>(),
    method<"close(self, /)", file_close>(),
    method<"seekable(self, /)", file_seekable>(),
    method<"readable(self, /)", read_if_open<&FileIo::is_readable>>(),
    method<"writable(self, /)", read_if_open<&FileIo::is_writable>>(),
    method<"fileno(self, /)", read_if_open<&FileIo::descriptor>>(),
    method<"isatty(self, /)", file_isatty>(),
    method<"_isatty_open_only(self, /)", file_isatty>(),
    method<"__repr__(self, /)", file_repr>(),
    method<"__getstate__(self, /)", refuse_pickling>(),
    method<"__reduce_ex__(self, protocol, /)", reduce_stream>(),
    property<"closed", file_closed>(),
    property<"closefd", binder::read_member<&FileIo::closes_descriptor>>(),
    property<"mode", file_mode>(),
    property<"name", file_name, binder::write_member<&FileIo::name>>(),
    property<"_blksize", file_block_size>(),
};

}  // namespace

constinit const ClassSpec FileIo::kClass = describe_stream<FileIo>("_io.FileIO", kDefinitions, kRawBaseClass);

Result<Bytes*> FileIo::read(Vm& vm, size_t size) const {
    TRY(check_readable(vm, *this));
    return read_some(vm, descriptor, size);
}

Status FileIo::write_lazily(Vm& vm, std::string_view bytes) const {
    TRY(check_writable(vm, *this));
    TRY(checked(vm, TRY(write_waiting(vm, descriptor, bytes))));
    return {};
}

Status FileIo::flush(Vm& vm) const {
    // Whoever has closed the descriptor has flushed it too.
    if (const int result = vm.host().flush(descriptor); result != -EBADF) TRY(checked(vm, result));
    return {};
}

void close_dropped_files(Vm& vm) {
    auto& dropped = vm.state<DroppedFiles>();
    while (FileIo* file = dropped.first) {
        dropped.first = file->next_dropped.get();
        file->next_dropped = nullptr;
        release_descriptor(vm, *file);
    }
}

}  // namespace fathom::io
