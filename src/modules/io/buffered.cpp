// https://docs.python.org/3.15/library/io.html#buffered-streams
#include "modules/io/buffered.h"

#include <unistd.h>

#include <cerrno>

#include "builtins/text/memory_view.h"
#include "interpreter/threads.h"
#include "modules/io/memory_streams.h"
#include "runtime/errors/exception.h"
#include "runtime/text/bytes_builder.h"

namespace fathom::io {
namespace {

// The most that is asked of the raw stream at once, so that read(10**12) of a small file needs little memory.
constexpr size_t kLargestRawRead = size_t{1} << 20;
constexpr size_t kLargestAddressable = size_t{1} << 47;

Result<Value> raw_of(Vm& vm, const Buffered& self) {
    if (self.raw) return self.raw;
    return vm.raise(ValueError,
                    self.is_detached ? "raw stream has been detached" : "I/O operation on uninitialized object");
}

template <class... Parts>
Result<Value> call_raw(Vm& vm, const Buffered& self, Literal method, const Parts&... parts) {
    return call_method(vm, TRY(raw_of(vm, self)), vm.name(method), parts...);
}

Result<bool> buffered_closed(Vm& vm, Buffered& self) {
    if (const FileIo* file = self.plain_file()) return !file->is_open;
    return is_closed(vm, TRY(raw_of(vm, self)));
}

Status check_open(Vm& vm, Buffered& self, const char* message) {
    return TRY(buffered_closed(vm, self)) ? vm.raise(ValueError, message) : Status();
}

Result<int64_t> check_position(Vm& vm, Value answer) {
    const int64_t position = TRY(to_int64(vm, answer, ValueError));
    if (position < 0) return vm.raise(OSError, "Raw stream returned invalid position {}", position);
    return position;
}

// ---- Writing

// Threads may take turns inside the raw stream's methods, and must not both hand it the same bytes.
template <class Work>
auto exclusively(Vm& vm, Buffered& self, const Work& work) -> decltype(work()) {
    const uint64_t identity = vm.internals().thread->identity;
    if (self.writing_thread == identity) return work();
    const auto is_free = [&] { return self.writing_thread == 0; };
    TRY(wait_for_condition(vm, is_free));
    const auto leave = [&] { self.writing_thread = 0; };
    const Budget::Repair repair(vm, leave);
    self.writing_thread = identity;
    const auto result = work();
    leave();
    return result;
}

Raised raise_blocked(Vm& vm, size_t written) {
    const Value error =
        TRY(call(vm, &vm.type(BlockingIOError), Value::small_int(EAGAIN),
                 format_text(vm, "write could not complete without blocking"), Value::small_int(written)));
    return vm.raise(error.as<ExceptionObject>());
}

size_t unwritten_size(const Buffered& self) { return self.output != nullptr ? self.output->size() : 0; }

// Hands the output to the raw stream until at most `kept` bytes are left. False if the raw stream would block.
Result<bool> drain_output(Vm& vm, Buffered& self, size_t kept) {
    while (unwritten_size(self) > kept) {
        ByteArray& output = *self.output;
        const size_t offered = std::min(output.size(), kLargestRawRead);
        vm.poll(1 + offered / 64);
        const Value view = TRY(MemoryView::of(vm, Bytes::create(vm, output.view().substr(0, offered))));
        const Value answer = TRY(call_raw(vm, self, "write", view));
        if (answer.is_none()) return false;
        const int64_t count = TRY(to_int64(vm, answer, ValueError));
        if (count < 0 || static_cast<size_t>(count) > offered) {
            return vm.raise(OSError, "raw write() returned invalid length {} (should have been between 0 and {})",
                            count, offered);
        }
        const size_t done = std::min(static_cast<size_t>(count), output.size());
        output.bytes += done;
        output.length -= done;
    }
    return true;
}

Status write_out(Vm& vm, Buffered& self) {
    if (unwritten_size(self) == 0) return {};
    return TRY(exclusively(vm, self, [&] { return drain_output(vm, self, 0); })) ? Status() : raise_blocked(vm, 0);
}

Status write_out_dropped(Vm& vm, Object& stream) {
    if (write_out(vm, static_cast<Buffered&>(stream)).raised()) vm.take_pending();
    return {};
}

Result<size_t> write_through_buffer(Vm& vm, Buffered& self, std::string_view bytes) {
    TRY(check_open(vm, self, "write to closed file"));
    if (!self.watcher && !self.is_watched && self.type().is_native) {
        self.watcher = watch_stream(vm, self, write_out_dropped);
    }
    // What is already here goes first, by itself. Then a write that is larger than the buffer goes on until it fits.
    bool is_flowing = unwritten_size(self) + bytes.size() <= self.capacity || TRY(drain_output(vm, self, 0));
    if (self.output == nullptr) self.output = ByteArray::create(vm, {});
    TRY(self.output->append(vm, bytes));
    is_flowing = is_flowing && TRY(drain_output(vm, self, self.capacity));
    if (is_flowing || unwritten_size(self) <= self.capacity) return bytes.size();
    const size_t refused = std::min(unwritten_size(self) - self.capacity, bytes.size());
    TRY(self.output->resize(vm, self.output->size() - refused));
    return raise_blocked(vm, bytes.size() - refused);
}

// Moves the raw stream back to where the program thinks it is.
Status give_back_input(Vm& vm, Buffered& self) {
    const auto ahead = static_cast<int64_t>(self.unread().size());
    self.input = nullptr;
    self.raw_position.reset();
    if (ahead != 0) TRY(call_raw(vm, self, "seek", Value::small_int(-ahead), Value::small_int(SEEK_CUR)));
    return {};
}

Result<size_t> buffered_write(Vm& vm, Buffered& self, Value data) {
    return self.write(vm, TRY(buffer_of(vm, data)).view());
}

Status writer_flush(Vm& vm, Buffered& self) {
    TRY(check_open(vm, self, "flush of closed file"));
    TRY(write_out(vm, self));
    TRY(give_back_input(vm, self));
    const FileIo* file = self.plain_file();
    return file != nullptr ? file->flush(vm) : Status();
}

// ---- Reading

// Each read makes a new object, so a small one serves a small file best.
size_t read_ahead(const Buffered& self) {
    return self.capacity == kDefaultBufferSize && self.plain_file() != nullptr ? kChunkSize : self.capacity;
}

// One read of the raw stream. Null if it would block.
Result<Bytes*> read_raw(Vm& vm, Buffered& self, size_t size) {
    TRY(write_out(vm, self));
    vm.poll();
    size = std::min(size, kLargestRawRead);
    if (const FileIo* file = self.plain_file()) {
        Bytes* bytes = TRY(file->read(vm, size));
        if (self.raw_position && bytes != nullptr) *self.raw_position += static_cast<int64_t>(bytes->size());
        return bytes;
    }
    if (self.raw && is_plain(self.raw, kBytesIoClass)) {
        return &TRY(call_raw(vm, self, "read", Value::small_int(size))).as<Bytes>();
    }
    ByteArray* room = ByteArray::create(vm, {});
    TRY(room->resize(vm, size));
    const Value answer = TRY(call_raw(vm, self, "readinto", TRY(MemoryView::of(vm, room))));
    if (answer.is_none()) return static_cast<Bytes*>(nullptr);
    const Result<int64_t> count = to_int64(vm, answer, ValueError);
    if (count.raised()) {
        ExceptionObject& cause = vm.take_pending();
        return raise_from(vm, cause, vm.raise(OSError, "raw readinto() failed"));
    }
    if (count.value() < 0 || static_cast<size_t>(count.value()) > size) {
        return vm.raise(OSError, "raw readinto() returned invalid length {} (should have been between 0 and {})",
                        count.value(), size);
    }
    return Bytes::create(vm, room->view().substr(0, static_cast<size_t>(count.value())));
}

// Returns the input that is at hand, reading once if there is none. It is empty at the end, or if that would block.
Result<std::string_view> fill_input(Vm& vm, Buffered& self, size_t wanted) {
    if (self.unread().empty()) {
        self.input = TRY(read_raw(vm, self, wanted));
        self.input_used = 0;
    }
    return self.unread();
}

std::string_view take_input(Buffered& self, size_t most) {
    const std::string_view taken = self.unread().substr(0, most);
    self.input_used += taken.size();
    return taken;
}

// What was read ahead is still there after the raw stream has been closed directly.
Status check_readable(Vm& vm, Buffered& self, const char* message) {
    return self.raw && !self.unread().empty() ? Status() : check_open(vm, self, message);
}

Result<Value> read_everything(Vm& vm, Buffered& self) {
    TRY(write_out(vm, self));
    const std::string_view start = take_input(self, SIZE_MAX);
    self.raw_position.reset();
    const Value read_all = TRY(find_attribute(vm, TRY(raw_of(vm, self)), vm.name("readall")));
    BytesBuilder contents(vm);
    contents.append(start);
    for (;;) {
        vm.poll();
        const Value piece = TRY(read_all ? call(vm, read_all) : call_raw(vm, self, "read"));
        if (!piece.is_none() && !piece.is<Bytes>()) {
            return vm.raise(TypeError, "{}() should return bytes", read_all ? "readall" : "read");
        }
        const std::string_view bytes = piece.is_none() ? std::string_view() : piece.as<Bytes>().view();
        const bool is_last = read_all || bytes.empty();
        if (is_last && contents.size() == 0) return piece;
        contents.append(bytes);
        if (is_last) return contents.finish();
    }
}

Result<Value> read_amount(Vm& vm, Buffered& self, Size size) {
    TRY(raw_of(vm, self));
    if (size.number < -1) return vm.raise(ValueError, "read length must be non-negative or -1");
    TRY(check_readable(vm, self, "read of closed file"));
    if (size.is_unlimited()) return read_everything(vm, self);
    if (size.limit() <= self.unread().size()) return Bytes::create(vm, take_input(self, size.limit()));
    const size_t unit = read_ahead(self);
    BytesBuilder contents(vm);
    while (contents.size() < size.limit()) {
        const size_t missing = size.limit() - contents.size();
        if (TRY(fill_input(vm, self, std::max(unit, missing - missing % unit))).empty()) break;
        const std::string_view piece = take_input(self, missing);
        if (piece.size() == size.limit() && piece.size() == self.input->size()) return Value(self.input);
        contents.append(piece);
    }
    return contents.size() == 0 && self.input == nullptr ? Value::none() : contents.finish();
}

Result<Value> buffered_read(Vm& vm, Buffered& self, Size size) {
    return read_with_steady_count(vm, self.plain_file(), [&] { return read_amount(vm, self, size); });
}

Result<Bytes*> buffered_read1(Vm& vm, Buffered& self, int64_t size) {
    TRY(check_readable(vm, self, "read of closed file"));
    const size_t most = size < 0 ? self.capacity : static_cast<size_t>(size);
    if (most == 0 || !self.unread().empty()) return Bytes::create(vm, take_input(self, most));
    if (most > kLargestAddressable) return vm.raise_memory_error();
    Bytes* bytes = TRY(read_raw(vm, self, most));
    return bytes != nullptr ? bytes : Bytes::create(vm, {});
}

Result<Bytes*> buffered_peek(Vm& vm, Buffered& self, int64_t /*size*/) {
    TRY(check_readable(vm, self, "peek of closed file"));
    const std::string_view ahead = TRY(fill_input(vm, self, read_ahead(self)));
    return self.input != nullptr && self.input_used == 0 ? self.input : Bytes::create(vm, ahead);
}

// What is at hand, and one read of the raw stream as well if there is much room left.
Result<Bytes*> read_once_more(Vm& vm, Buffered& self, size_t room) {
    BytesBuilder contents(vm);
    contents.append(take_input(self, room));
    const size_t missing = room - contents.size();
    if (contents.size() == 0 || missing > self.capacity) {
        TRY(fill_input(vm, self, std::max(missing, self.capacity)));
        contents.append(take_input(self, missing));
    }
    return contents.finish();
}

template <bool ReadsOnce>
Result<Value> buffered_readinto(Vm& vm, Buffered& self, Value target) {
    const auto room = static_cast<int64_t>(TRY(writable_buffer_of(vm, target)).size);
    TRY(check_readable(vm, self, "readinto of closed file"));
    const Value data = ReadsOnce && room != 0 ? TRY(read_once_more(vm, self, static_cast<size_t>(room)))
                                              : TRY(buffered_read(vm, self, {room}));
    if (data.is_none()) return data;
    const Buffer buffer = TRY(writable_buffer_of(vm, target));
    const size_t count = std::min(buffer.size, data.as<Bytes>().size());
    copy_bytes(buffer.data, data.as<Bytes>().data(), count);
    return Value::small_int(count);
}

Result<Bytes*> read_line(Vm& vm, Buffered& self, Size size) {
    TRY(check_readable(vm, self, "readline of closed file"));
    BytesBuilder line(vm);
    while (line.size() < size.limit()) {
        const std::string_view ahead =
            TRY(fill_input(vm, self, read_ahead(self))).substr(0, size.limit() - line.size());
        if (ahead.empty()) break;
        const size_t newline = ahead.find('\n');
        const bool is_last = newline != std::string_view::npos;
        const std::string_view piece = take_input(self, is_last ? newline + 1 : ahead.size());
        if (is_last && line.size() == 0) return Bytes::create(vm, piece);
        line.append(piece);
        if (is_last) break;
    }
    return line.finish();
}

Result<Bytes*> buffered_readline(Vm& vm, Buffered& self, Size size) {
    return read_with_steady_count(vm, self.plain_file(), [&] { return read_line(vm, self, size); });
}

Result<Value> buffered_next(Vm& vm, Buffered& self) {
    const Value line = self.type().is_native ? TRY(buffered_readline(vm, self, {-1}))
                                             : TRY(call_method(vm, &self, vm.name("readline")));
    if (!line.is<Bytes>()) {
        return vm.raise(OSError, "readline() should have returned a bytes object, not '{}'", vm.type_of(line));
    }
    return line.as<Bytes>().size() == 0 ? Value() : line;
}

// ---- All three classes

template <bool Reads, bool Writes>
Status buffered_init(Vm& vm, Buffered& self, Value raw, int64_t capacity) {
    self.raw = Value();
    self.is_detached = false;
    if (Reads && Writes) TRY(require_seekable(vm, raw));
    if (Reads) TRY(require_readable(vm, raw));
    if (Writes) TRY(require_writable(vm, raw));
    if (capacity <= 0) return vm.raise(ValueError, "buffer size must be strictly positive");
    TRY(vm.check_size(static_cast<size_t>(capacity)));
    self.input = nullptr;
    self.output = nullptr;
    self.raw_position.reset();
    self.capacity = static_cast<size_t>(capacity);
    self.raw = raw;
    watch_wrapper(vm, self, raw);
    return {};
}

Result<int64_t> buffered_tell(Vm& vm, Buffered& self) {
    const auto position = static_cast<uint64_t>(TRY(check_position(vm, TRY(call_raw(vm, self, "tell")))));
    return std::max<int64_t>(0, static_cast<int64_t>(position + unwritten_size(self) - self.unread().size()));
}

Result<int64_t> buffered_seek(Vm& vm, Buffered& self, Value target, int64_t whence) {
    TRY(raw_of(vm, self));
    if (whence < SEEK_SET || whence > SEEK_HOLE) return vm.raise(ValueError, "whence value {} unsupported", whence);
    TRY(check_open(vm, self, "seek of closed file"));
    TRY(require_seekable(vm, TRY(raw_of(vm, self))));
    __int128 offset = TRY(to_int64(vm, target, ValueError));
    if (self.raw_position && !self.unread().empty() && whence <= SEEK_CUR) {
        // A position among what has been read ahead needs no call.
        const __int128 first = *self.raw_position - static_cast<int64_t>(self.input->size());
        const __int128 used = whence == SEEK_CUR ? self.input_used + offset : offset - first;
        if (first >= 0 && used >= 0 && used <= self.input->size()) {
            self.input_used = static_cast<size_t>(used);
            return static_cast<int64_t>(first + used);
        }
    }
    TRY(write_out(vm, self));
    if (whence == SEEK_CUR) offset -= self.unread().size();
    const Value argument = make_int(vm, static_cast<int64_t>(std::max<__int128>(offset, INT64_MIN)));
    const int64_t position =
        TRY(check_position(vm, TRY(call_raw(vm, self, "seek", argument, Value::small_int(whence)))));
    self.input = nullptr;
    if (self.plain_file() != nullptr) self.raw_position = position;
    return position;
}

Result<Value> buffered_truncate(Vm& vm, Buffered& self, Value size) {
    TRY(check_open(vm, self, "truncate of closed file"));
    if (self.shape()->native == &kBufferedReaderClass) return raise_unsupported(vm, "truncate");
    TRY(writer_flush(vm, self));
    return call_raw(vm, self, "truncate", size);
}

Status buffered_close(Vm& vm, Buffered& self) {
    if (TRY(buffered_closed(vm, self))) return {};
    const Status closed = exclusively(vm, self, [&] {
        return run_both(
            vm, [&] { return discard(call_method(vm, &self, vm.name("flush"))); },
            [&] { return discard(call_raw(vm, self, "close")); });
    });
    self.input = nullptr;
    self.output = nullptr;
    return closed;
}

Result<Value> buffered_detach(Vm& vm, Buffered& self) {
    const Value raw = TRY(raw_of(vm, self));
    TRY(call_method(vm, &self, vm.name("flush")));
    self.raw = Value();
    self.is_detached = true;
    return raw;
}

template <FixedText Name>
Result<Value> forward_call(Vm& vm, Buffered& self) {
    return call_raw(vm, self, Name.characters);
}

template <FixedText Name>
Result<Value> forward_attribute(Vm& vm, Buffered& self) {
    return get_attribute(vm, TRY(raw_of(vm, self)), vm.name(Name.characters));
}

Result<Str*> buffered_repr(Vm& vm, Buffered& self) {
    return format_text(vm, "<{}{}>", self.type(), TRY(describe_attribute(vm, self, "name")));
}

size_t buffered_sizeof(Vm& /*vm*/, Buffered& self) { return sizeof(Buffered) + self.capacity; }

constexpr Definition kCommonDefinitions[] = {
    blank_constructor(),
    method<"seek(self, target, whence=0, /)", buffered_seek>(),
    method<"tell(self, /)", buffered_tell>(),
    method<"truncate(self, pos=None, /)", buffered_truncate>(),
    method<"close(self, /)", buffered_close>(),
    method<"detach(self, /)", buffered_detach>(),
    method<"seekable(self, /)", forward_call<"seekable">>(),
    method<"fileno(self, /)", forward_call<"fileno">>(),
    method<"isatty(self, /)", forward_call<"isatty">>(),
    method<"__repr__(self, /)", buffered_repr>(),
    method<"__sizeof__(self, /)", buffered_sizeof>(),
    method<"__getstate__(self, /)", refuse_pickling>(),
    method<"__reduce_ex__(self, protocol, /)", reduce_stream>(),
    member<"raw", &Buffered::raw>(),
    property<"closed", buffered_closed>(),
    property<"name", forward_attribute<"name">>(),
    property<"mode", forward_attribute<"mode">>(),
};

constexpr Definition kReadingDefinitions[] = {
    method<"readable(self, /)", forward_call<"readable">>(),
    method<"read(self, size=-1, /)", buffered_read>(),
    method<"read1(self, size=-1, /)", buffered_read1>(),
    method<"peek(self, size=0, /)", buffered_peek>(),
    method<"readinto(self, buffer, /)", buffered_readinto<false>>(),
    method<"readinto1(self, buffer, /)", buffered_readinto<true>>(),
    method<"readline(self, size=-1, /)", buffered_readline>(),
    next_method<buffered_next>(),
};

constexpr Definition kWritingDefinitions[] = {
    method<"writable(self, /)", forward_call<"writable">>(),
    method<"write(self, buffer, /)", buffered_write>(),
    method<"flush(self, /)", writer_flush>(),
};

template <bool Reads, bool Writes>
constexpr Definition kInitializer[] = {
    method<"__init__(self, /, raw, buffer_size=131072)", buffered_init<Reads, Writes>>()};
constexpr Definition kReaderFlush[] = {method<"flush(self, /)", forward_call<"flush">>()};

constexpr auto kReaderDefinitions =
    join_definitions(kInitializer<true, false>, kCommonDefinitions, kReadingDefinitions, kReaderFlush);
constexpr auto kWriterDefinitions =
    join_definitions(kInitializer<false, true>, kCommonDefinitions, kWritingDefinitions);
constexpr auto kRandomDefinitions =
    join_definitions(kInitializer<true, true>, kCommonDefinitions, kReadingDefinitions, kWritingDefinitions);

}  // namespace

constinit const ClassSpec kBufferedReaderClass =
    describe_stream<Buffered>("_io.BufferedReader", kReaderDefinitions, kBufferedBaseClass);
constinit const ClassSpec kBufferedWriterClass =
    describe_stream<Buffered>("_io.BufferedWriter", kWriterDefinitions, kBufferedBaseClass);
constinit const ClassSpec kBufferedRandomClass =
    describe_stream<Buffered>("_io.BufferedRandom", kRandomDefinitions, kBufferedBaseClass);

Result<size_t> Buffered::write(Vm& vm, std::string_view bytes) {
    TRY(check_open(vm, *this, "write to closed file"));
    if (input != nullptr) TRY(give_back_input(vm, *this));
    raw_position.reset();
    if (const FileIo* file = plain_file(); file != nullptr && unwritten_size(*this) == 0) [[likely]] {
        if (!file->write_lazily(vm, bytes).raised()) return bytes.size();
        return vm.catch_pending(BlockingIOError) ? raise_blocked(vm, 0) : Raised{};
    }
    // Another thread may change the original while this one waits.
    if (writing_thread != 0) bytes = Bytes::create(vm, bytes)->view();
    return exclusively(vm, *this, [&] { return write_through_buffer(vm, *this, bytes); });
}

Buffered* Buffered::create(Vm& vm, const ClassSpec& spec, FileIo& file) {
    auto* stream = vm.make<Buffered>(vm.type(spec));
    stream->raw = &file;
    stream->capacity = kDefaultBufferSize;
    return stream;
}

}  // namespace fathom::io
