// https://docs.python.org/3.15/library/io.html#io.StringIO
#include <unistd.h>

#include <algorithm>

#include "modules/io/memory_streams.h"
#include "runtime/containers/tuple.h"

namespace fathom::io {
namespace {

constexpr size_t kLeastCapacity = 48;

Status check_initialized(Vm& vm, const StringIo& self) {
    return self.is_initialized ? Status() : vm.raise(ValueError, "I/O operation on uninitialized object");
}

Status check_open(Vm& vm, const StringIo& self) {
    TRY(check_initialized(vm, self));
    return self.is_closed ? vm.raise(ValueError, "I/O operation on closed file") : Status();
}

void share(StringIo& self, Str& text) {
    self.storage = &text;
    self.characters = text.units<uint8_t>();
    self.length = text.size();
    self.capacity = 0;
    self.largest = text.character_bound();
}

// Makes the storage writable, with room for `size` characters up to `largest`.
[[gnu::noinline]] Status reserve(Vm& vm, StringIo& self, size_t size, char32_t largest) {
    largest = std::max(largest, self.largest);
    const uint8_t width = width_for(largest);
    if (size > self.capacity || width != width_for(self.largest)) {
        TRY(vm.check_size(saturating_multiply(size, width)));
        const size_t wanted = self.length + self.length / 2 + kLeastCapacity;
        const size_t capacity =
            ByteBuffer::size_for_growth(vm, std::max(size, self.length) * width, wanted * width) / width;
        const bool only_grows = self.capacity != 0 && width == width_for(self.largest);
        vm.poll_bytes((only_grows ? 0 : self.length) * width);
        ByteBuffer* storage = only_grows ? self.storage.as<ByteBuffer>().enlarge(vm, capacity * width) : nullptr;
        if (storage == nullptr) {
            storage = ByteBuffer::create(vm, capacity * width);
            UnitWriter(storage->data(), width).copy(self.units());
        }
        self.storage = storage;
        self.characters = storage->data();
        self.capacity = capacity;
    }
    self.largest = largest;
    return {};
}

Str* translate(Vm& vm, StringIo& self, Str& text) {
    if (self.newline == Newline::LineFeed) return &text;
    return is_universal(self.newline) ? self.newline_reader.read(vm, text, true)
                                      : expand_newlines(vm, text, self.newline);
}

Units unread(const StringIo& self, size_t limit) {
    const size_t begin = std::min(self.position, self.length);
    return self.units().part(begin, begin + std::min(limit, self.length - begin));
}

Str* make_text(Vm& vm, const StringIo& self, Units part) {
    if (self.capacity == 0 && part.size == self.length) return exact_str(vm, self.storage.as<Str>());
    return self.largest < 0x80 ? Str::from_ascii(vm, part.bytes()) : str_from_units(vm, part);
}

Status string_init(Vm& vm, StringIo& self, Value initial, Value newline) {
    if (!newline) newline = Str::from_character(vm, '\n');
    if (!newline.is_none() && !newline.is<Str>()) {
        return vm.raise(TypeError, "newline must be str or None, not {}", vm.type_of(newline));
    }
    Newline parsed{};
    if (!parse_newline(newline.try_as<Str>(), parsed)) {
        return vm.raise(ValueError, "illegal newline value: {}", TRY(repr(vm, newline)));
    }
    if (!initial.is_none() && !initial.is<Str>()) {
        return vm.raise(TypeError, "initial_value must be str or None, not {}", vm.type_of(initial));
    }
    self.newline = parsed;
    self.newline_reader = {parsed == Newline::Translated, false, 0};
    share(self, initial.is_none() ? *vm.empty_str : *translate(vm, self, initial.as<Str>()));
    self.position = 0;
    self.is_closed = false;
    self.is_initialized = true;
    return {};
}

Result<Str*> string_getvalue(Vm& vm, StringIo& self) {
    TRY(check_open(vm, self));
    return make_text(vm, self, self.units());
}

Result<Str*> string_read(Vm& vm, StringIo& self, Size size) {
    TRY(check_open(vm, self));
    const Units part = unread(self, size.limit());
    self.position += part.size;
    return make_text(vm, self, part);
}

Result<Str*> string_readline(Vm& vm, StringIo& self, Size size) { return self.read_line(vm, size.limit()); }

Result<Value> string_next(Vm& vm, StringIo& self) {
    TRY(check_open(vm, self));
    const Value line =
        self.type().is_native ? TRY(self.read_line(vm, SIZE_MAX)) : TRY(call_method(vm, &self, vm.name("readline")));
    if (!line.is<Str>()) {
        return vm.raise(OSError, "readline() should have returned a str object, not '{}'", vm.type_of(line));
    }
    return line.as<Str>().empty() ? Value() : line;
}

Result<size_t> string_write(Vm& vm, StringIo& self, Value text) {
    TRY(check_initialized(vm, self));
    if (!text.is<Str>()) return vm.raise(TypeError, "string argument expected, got '{}'", vm.type_of(text));
    TRY(self.write(vm, text.as<Str>()));
    return text.as<Str>().size();
}

Result<size_t> string_tell(Vm& vm, StringIo& self) {
    TRY(check_open(vm, self));
    return self.position;
}

Result<size_t> string_seek(Vm& vm, StringIo& self, int64_t position, int64_t whence) {
    TRY(check_open(vm, self));
    if (whence < SEEK_SET || whence > SEEK_END) {
        return vm.raise(ValueError, "Invalid whence ({}, should be 0, 1 or 2)", whence);
    }
    if (position < 0 && whence == SEEK_SET) return vm.raise(ValueError, "Negative seek position {}", position);
    if (position != 0 && whence != SEEK_SET) return vm.raise(OSError, "Can't do nonzero cur-relative seeks");
    if (whence != SEEK_CUR) self.position = whence == SEEK_END ? self.length : static_cast<size_t>(position);
    return self.position;
}

Result<size_t> string_truncate(Vm& vm, StringIo& self, Value argument) {
    const int64_t requested = TRY(to_size(vm, argument)).number;
    TRY(check_open(vm, self));
    if (requested < 0 && !argument.is_none()) return vm.raise(ValueError, "Negative size value {}", requested);
    const size_t size = argument.is_none() ? self.position : static_cast<size_t>(requested);
    if (size >= self.length) return size;
    if (self.capacity == 0) {
        share(self, *substring(vm, self.storage.as<Str>(), 0, size));
    } else {
        self.length = size;
    }
    return size;
}

void string_close(Vm& vm, StringIo& self) {
    self.is_closed = true;
    share(self, *vm.empty_str);
}

template <bool Answer>
Result<bool> answer_if_open(Vm& vm, StringIo& self) {
    TRY(check_open(vm, self));
    return Answer;
}

// Unlike other streams, it may be flushed after it is closed.
void string_flush(Vm& /*vm*/, StringIo& /*self*/) {}

Result<bool> string_closed(Vm& vm, StringIo& self) {
    TRY(check_initialized(vm, self));
    return self.is_closed;
}

Result<Value> string_newlines(Vm& vm, StringIo& self) {
    TRY(check_open(vm, self));
    return self.newline_reader.describe_endings(vm);
}

Result<Tuple*> string_getstate(Vm& vm, StringIo& self) {
    return Tuple::of(vm, TRY(string_getvalue(vm, self)), newline_argument(vm, self.newline),
                     make_unsigned_int(vm, self.position), pickled_attributes(vm, self));
}

Status string_setstate(Vm& vm, StringIo& self, Value state) {
    if (self.is_closed) return vm.raise(ValueError, "I/O operation on closed file");
    if (!state.is<Tuple>() || state.as<Tuple>().size() < 4) {
        return vm.raise(TypeError, "{}.__setstate__ argument should be 4-tuple, got {}", self.type(),
                        vm.type_of(state));
    }
    const Tuple& items = state.as<Tuple>();
    TRY(string_init(vm, self, items[0], items[1]));
    if (items[0].is<Str>()) share(self, items[0].as<Str>());  // it was translated before it was saved
    if (!is_int(items[2])) {
        return vm.raise(TypeError, "third item of state must be an integer, got {}", vm.type_of(items[2]));
    }
    const int64_t position = TRY(to_int64(vm, items[2]));
    if (position < 0) return vm.raise(ValueError, "position value cannot be negative");
    self.position = static_cast<size_t>(position);
    return restore_attributes(vm, self, items[3], "fourth");
}

constexpr Definition kDefinitions[] = {
    blank_constructor(),
    method<"__init__(self, /, initial_value=None, newline=?)", string_init>(),
    method<"getvalue(self, /)", string_getvalue>(),
    method<"read(self, size=-1, /)", string_read>(),
    method<"readline(self, size=-1, /)", string_readline>(),
    method<"write(self, s, /)", string_write>(),
    method<"tell(self, /)", string_tell>(),
    method<"seek(self, pos, whence=0, /)", string_seek>(),
    method<"truncate(self, pos=None, /)", string_truncate>(),
    method<"flush(self, /)", string_flush>(),
    method<"close(self, /)", string_close>(),
    method<"readable(self, /)", answer_if_open<true>>(),
    method<"writable(self, /)", answer_if_open<true>>(),
    method<"seekable(self, /)", answer_if_open<true>>(),
    method<"__getstate__(self, /)", string_getstate>(),
    method<"__setstate__(self, state, /)", string_setstate>(),
    next_method<string_next>(),
    property<"closed", string_closed>(),
    property<"newlines", string_newlines>(),
    property<"line_buffering", answer_if_open<false>>(),
};

}  // namespace

constinit const ClassSpec StringIo::kClass = describe_stream<StringIo>("_io.StringIO", kDefinitions, kTextBaseClass);

Status StringIo::write(Vm& vm, Str& text) {
    TRY(check_open(vm, *this));
    if (text.empty()) return {};
    const Str& stored = *translate(vm, *this, text);
    return store(vm, stored, stored.character_bound());
}

Status StringIo::store(Vm& vm, Units text, char32_t bound) {
    vm.poll_bytes(text.byte_size());
    const size_t end = saturating_add(position, text.size);
    if (end > capacity || bound > largest) [[unlikely]] {
        TRY(reserve(vm, *this, end, bound));
    }
    const uint8_t width = width_for(largest);
    if (position > length) [[unlikely]] {
        vm.poll_bytes(position - length);
        std::memset(characters + length * width, 0, (position - length) * width);
    }
    UnitWriter(characters + position * width, width).copy(text);
    position = end;
    length = std::max(length, end);
    return {};
}

Result<Str*> StringIo::read_line(Vm& vm, size_t limit, bool keeps_line_feed) {
    TRY(check_open(vm, *this));
    Units line = unread(*this, limit);
    if (const size_t size = find_line_end(line, newline)) line.size = size;
    position += line.size;
    if (!keeps_line_feed && !line.empty() && line[line.size - 1] == '\n') --line.size;
    return make_text(vm, *this, line);
}

}  // namespace fathom::io
