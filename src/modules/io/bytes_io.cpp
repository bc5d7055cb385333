// https://docs.python.org/3.15/library/io.html#io.BytesIO
#include <unistd.h>

#include <algorithm>

#include "builtins/text/memory_view.h"
#include "modules/io/memory_streams.h"
#include "runtime/protocols/iteration.h"
#include "runtime/text/bytes_builder.h"

namespace fathom::io {
namespace {

// The contents are shared with a bytes object for as long as they do not change.
struct BytesIo : IoBase {
    Field<ByteArray> contents;  // null until they first change, or are viewed
    Field<Bytes> snapshot;      // null if they have changed since it was taken
    size_t position;
    bool has_been_viewed;  // so the contents may change at any moment

    std::string_view view() const { return snapshot != nullptr ? snapshot->view() : contents->view(); }

    ByteArray& for_changing(Vm& vm) {
        if (contents == nullptr) contents = ByteArray::create(vm, snapshot->view());
        snapshot = nullptr;
        return *contents;
    }
    Status check_unviewed(Vm& vm) const { return contents != nullptr ? contents->exports.check(vm) : Status(); }
    void replace(Bytes* bytes) {
        snapshot = bytes;
        contents = nullptr;
        has_been_viewed = false;
    }

    void trace(Tracer& trace) const { trace(contents, snapshot); }
};

Result<Bytes*> to_bytes(Vm& vm, Value source) {
    return source.is_exactly<Bytes>() ? &source.as<Bytes>() : Bytes::create(vm, TRY(buffer_of(vm, source)).view());
}

Status check_open(Vm& vm, const BytesIo& self) {
    return self.is_closed ? vm.raise(ValueError, "I/O operation on closed file.") : Status();
}

std::string_view unread(const BytesIo& self, size_t limit) {
    return self.view().substr(std::min(self.position, self.view().size()), limit);
}

Result<std::string_view> take(Vm& vm, BytesIo& self, size_t limit) {
    TRY(check_open(vm, self));
    const std::string_view taken = unread(self, limit);
    self.position += taken.size();
    return taken;
}

BytesIo* bytes_new(Vm& vm, Type& type, Values /*positional*/, Keywords /*keywords*/) {
    Bytes* nothing = Bytes::create(vm, {});
    auto* self = vm.make<BytesIo>(type);
    self->snapshot = nothing;
    return self;
}

Status bytes_init(Vm& vm, BytesIo& self, Value initial) {
    TRY(self.check_unviewed(vm));
    self.replace(initial.is_none() ? Bytes::create(vm, {}) : TRY(to_bytes(vm, initial)));
    self.position = 0;
    self.is_closed = false;
    return {};
}

Result<Bytes*> bytes_getvalue(Vm& vm, BytesIo& self) {
    TRY(check_open(vm, self));
    if (self.snapshot == nullptr && !self.has_been_viewed) {
        if (Bytes* taken = take_as_bytes(vm, *self.contents)) self.replace(taken);
    }
    Bytes* bytes = self.snapshot != nullptr ? self.snapshot : Bytes::create(vm, self.view());
    if (!self.has_been_viewed) self.snapshot = bytes;
    return bytes;
}

Result<MemoryView*> bytes_getbuffer(Vm& vm, BytesIo& self) {
    TRY(check_open(vm, self));
    self.has_been_viewed = true;
    return MemoryView::of(vm, &self.for_changing(vm));
}

Result<Bytes*> bytes_read(Vm& vm, BytesIo& self, Size size) {
    const std::string_view taken = TRY(take(vm, self, size.limit()));
    return self.snapshot != nullptr && taken.size() == self.snapshot->size() ? self.snapshot : Bytes::create(vm, taken);
}

Result<Bytes*> bytes_readline(Vm& vm, BytesIo& self, Size size) {
    const size_t length = find_line_end(unread(self, size.limit()), Newline::LineFeed);
    return Bytes::create(vm, TRY(take(vm, self, length != 0 ? length : size.limit())));
}

Result<Value> bytes_next(Vm& vm, BytesIo& self) {
    Bytes* line = TRY(bytes_readline(vm, self, {-1}));
    return line->size() == 0 ? Value() : line;
}

Result<List*> bytes_readlines(Vm& vm, BytesIo& self, Value hint) {
    if (!hint.is_none() && !is_int(hint)) {
        return vm.raise(TypeError, "integer argument expected, got '{}'", vm.type_of(hint));
    }
    const int64_t enough = hint.is_none() ? 0 : TRY(to_int64(vm, hint));
    List* lines = List::create(vm);
    for (int64_t total = 0; enough <= 0 || total < enough;) {
        vm.poll();
        const Value line = TRY(bytes_next(vm, self));
        if (!line) break;
        lines->append(vm, line);
        total += static_cast<int64_t>(line.as<Bytes>().size());
    }
    return lines;
}

Result<size_t> bytes_readinto(Vm& vm, BytesIo& self, Value target) {
    const Buffer buffer = TRY(writable_buffer_of(vm, target));
    const std::string_view taken = TRY(take(vm, self, buffer.size));
    vm.poll_bytes(taken.size());
    if (!taken.empty()) std::memmove(buffer.data, taken.data(), taken.size());
    return taken.size();
}

Result<size_t> bytes_write(Vm& vm, BytesIo& self, Value data) {
    const Buffer buffer = TRY(buffer_of(vm, data));
    TRY(check_open(vm, self));
    TRY(self.check_unviewed(vm));
    if (buffer.size == 0) return buffer.size;
    const size_t end = saturating_add(self.position, buffer.size);
    if (end > INT64_MAX) return vm.raise(OverflowError, "new buffer size too large");
    vm.poll_bytes(buffer.size);
    ByteArray& contents = self.for_changing(vm);
    if (self.position == contents.size()) {
        TRY(contents.append(vm, buffer.view()));
    } else {
        const std::string_view bytes = contents.apart_from(vm, buffer.view());
        if (end > contents.size()) TRY(contents.resize(vm, end));
        std::memcpy(contents.data() + self.position, bytes.data(), bytes.size());
    }
    self.position = end;
    return buffer.size;
}

Status bytes_writelines(Vm& vm, BytesIo& self, Value lines) {
    TRY(check_open(vm, self));
    Iteration items = TRY(iterate(vm, lines));
    while (const Value line = TRY(items.next(vm))) TRY(bytes_write(vm, self, line));
    return {};
}

Result<size_t> bytes_tell(Vm& vm, BytesIo& self) {
    TRY(check_open(vm, self));
    return self.position;
}

Result<size_t> bytes_seek(Vm& vm, BytesIo& self, int64_t offset, int64_t whence) {
    TRY(check_open(vm, self));
    if (offset < 0 && whence == SEEK_SET) return vm.raise(ValueError, "negative seek value {}", offset);
    if (whence < SEEK_SET || whence > SEEK_END) {
        return vm.raise(ValueError, "invalid whence ({}, should be 0, 1 or 2)", whence);
    }
    const size_t origin = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? self.position : self.view().size();
    int64_t position = 0;
    if (__builtin_add_overflow(origin, offset, &position)) return vm.raise(OverflowError, "new position too large");
    self.position = static_cast<size_t>(std::max<int64_t>(position, 0));
    return self.position;
}

Result<size_t> bytes_truncate(Vm& vm, BytesIo& self, Value argument) {
    const int64_t requested = TRY(to_size(vm, argument)).number;
    TRY(check_open(vm, self));
    TRY(self.check_unviewed(vm));
    if (requested < 0 && !argument.is_none()) return vm.raise(ValueError, "negative size value {}", requested);
    const size_t size = argument.is_none() ? self.position : static_cast<size_t>(requested);
    if (size < self.view().size()) TRY(self.for_changing(vm).resize(vm, size));
    return size;
}

Status bytes_close(Vm& vm, BytesIo& self) {
    TRY(self.check_unviewed(vm));
    self.replace(Bytes::create(vm, {}));
    self.is_closed = true;
    return {};
}

template <bool Answer>
Result<bool> answer_if_open(Vm& vm, BytesIo& self) {
    TRY(check_open(vm, self));
    return Answer;
}

size_t bytes_sizeof(Vm& /*vm*/, BytesIo& self) { return sizeof(BytesIo) + self.view().size(); }

Result<Tuple*> bytes_getstate(Vm& vm, BytesIo& self) {
    return Tuple::of(vm, TRY(bytes_getvalue(vm, self)), make_unsigned_int(vm, self.position),
                     pickled_attributes(vm, self));
}

Status bytes_setstate(Vm& vm, BytesIo& self, Value state) {
    if (!state.is<Tuple>() || state.as<Tuple>().size() < 3) {
        return vm.raise(TypeError, "{}.__setstate__ argument should be 3-tuple, got {}", self.type(),
                        vm.type_of(state));
    }
    const Tuple& items = state.as<Tuple>();
    TRY(check_open(vm, self));
    TRY(self.check_unviewed(vm));
    self.replace(TRY(to_bytes(vm, items[0])));
    if (!is_int(items[1])) {
        return vm.raise(TypeError, "second item of state must be an integer, not {}", vm.type_of(items[1]));
    }
    const int64_t position = TRY(to_int64(vm, items[1]));
    if (position < 0) return vm.raise(ValueError, "position value cannot be negative");
    self.position = static_cast<size_t>(position);
    return restore_attributes(vm, self, items[2], "third");
}

constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, /, *args, **kwargs)", bytes_new>(),
    method<"__init__(self, /, initial_bytes=None)", bytes_init>(),
    method<"getvalue(self, /)", bytes_getvalue>(),
    method<"getbuffer(self, /)", bytes_getbuffer>(),
    method<"read(self, size=-1, /)", bytes_read>(),
    method<"read1(self, size=-1, /)", bytes_read>(),
    method<"readline(self, size=-1, /)", bytes_readline>(),
    method<"readlines(self, size=None, /)", bytes_readlines>(),
    method<"readinto(self, buffer, /)", bytes_readinto>(),
    method<"write(self, b, /)", bytes_write>(),
    method<"writelines(self, lines, /)", bytes_writelines>(),
    method<"tell(self, /)", bytes_tell>(),
    method<"seek(self, pos, whence=0, /)", bytes_seek>(),
    method<"truncate(self, size=None, /)", bytes_truncate>(),
    method<"close(self, /)", bytes_close>(),
    method<"readable(self, /)", answer_if_open<true>>(),
    method<"writable(self, /)", answer_if_open<true>>(),
    method<"seekable(self, /)", answer_if_open<true>>(),
    method<"isatty(self, /)", answer_if_open<false>>(),
    method<"__sizeof__(self, /)", bytes_sizeof>(),
    method<"__getstate__(self, /)", bytes_getstate>(),
    method<"__setstate__(self, state, /)", bytes_setstate>(),
    iter_self_method(),
    next_method<bytes_next>(),
};

}  // namespace

constinit const ClassSpec kBytesIoClass = describe_stream<BytesIo>("_io.BytesIO", kDefinitions, kBufferedBaseClass);

}  // namespace fathom::io
