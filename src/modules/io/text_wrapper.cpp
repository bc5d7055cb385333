// https://docs.python.org/3.15/library/io.html#io.TextIOWrapper
#include "modules/io/text_wrapper.h"

#include <algorithm>

#include "runtime/codecs/transcoding.h"
#include "runtime/host.h"
#include "runtime/text/bytes_builder.h"
#include "runtime/text/lanes.h"
#include "runtime/text/str_builder.h"

namespace fathom::io {
namespace {

// The file underneath, if the way to it passes only through plain streams.
[[gnu::always_inline]] inline const FileIo* plain_file_of(const TextWrapper& self) {
    if (!self.buffer) return nullptr;
    const bool is_buffered = is_plain(self.buffer, kBufferedReaderClass) || as_plain_writer(self.buffer) != nullptr;
    return is_buffered ? self.buffer.as<Buffered>().plain_file() : nullptr;
}

Result<bool> text_closed(Vm& vm, TextWrapper& self) {
    if (const FileIo* file = plain_file_of(self)) return !file->is_open;
    return is_closed(vm, TRY(self.attached_buffer(vm)));
}

Status check_readable(Vm& vm, TextWrapper& self) {
    TRY(self.check_open(vm));
    return self.is_readable ? Status() : raise_unsupported(vm, "not readable");
}

Result<Newline> to_newline(Vm& vm, const Str* text) {
    Newline newline{};
    if (!parse_newline(text, newline)) return vm.raise(ValueError, "illegal newline value: {}", text);
    return newline;
}

Result<Str*> check_name(Vm& vm, Str* name) {
    if (!name->is_ascii) TRY(encode_utf8(vm, *name, nullptr));
    if (contains_character(*name, '\0')) return vm.raise(ValueError, "embedded null character");
    return name;
}

// The locale's encoding is always UTF-8.
Result<Str*> choose_encoding(Vm& vm, Str* encoding) {
    return encoding == nullptr || encoding->equals("locale") ? &vm.name("UTF-8") : check_name(vm, encoding);
}

// Appending to a file must not write a second byte order mark.
Status adjust_encoder(Vm& vm, TextWrapper& self) {
    if (!self.codec->encoder || !TRY(self.can_seek(vm))) return {};
    const Value position = TRY(self.call_buffer(vm, "tell"));
    return TRY(is_true(vm, position)) ? self.codec->restart_encoder(vm, false) : Status();
}

Status text_init(Vm& vm, TextWrapper& self, Value buffer, Str* encoding, Str* errors, Str* newline,
                 bool is_line_buffered, bool writes_through) {
    self.buffer = Value();
    self.is_detached = false;
    self.forget_chunk();
    encoding = TRY(choose_encoding(vm, encoding));
    errors = errors != nullptr ? TRY(check_name(vm, errors)) : &vm.name("strict");
    const Newline parsed = TRY(to_newline(vm, newline));
    self.is_readable = TRY(ask(vm, buffer, "readable"));
    self.is_writable = TRY(ask(vm, buffer, "writable"));
    self.codec = TRY(TextCodec::create(vm, *encoding, *errors, parsed, self.is_readable, self.is_writable));
    self.is_seekable = TRY(ask(vm, buffer, "seekable"));
    self.is_standard = self.is_iterating = false;
    self.is_line_buffered = is_line_buffered;
    self.writes_through = writes_through;
    self.chunk_size = kChunkSize;
    self.buffer = buffer;
    watch_wrapper(vm, self, buffer);
    return adjust_encoder(vm, self);
}

Status text_reconfigure(Vm& vm, TextWrapper& self, Str* encoding, Str* errors, Value newline, Value line_buffering,
                        Value write_through) {
    if (newline && !newline.is_none() && !newline.is<Str>()) {
        return vm.raise(TypeError, "reconfigure() argument 'newline' must be str or None, not {}", vm.type_of(newline));
    }
    TRY(self.attached_buffer(vm));
    const bool changes_codec = encoding != nullptr || errors != nullptr || newline;
    if (changes_codec && self.chunk != nullptr) {
        return raise_unsupported(vm,
                                 "It is not possible to set the encoding or newline of stream after the first read");
    }
    const TextCodec& old = *self.codec;
    const Newline parsed = newline ? TRY(to_newline(vm, newline.try_as<Str>())) : old.newline;
    const bool is_line_buffered =
        line_buffering.is_none() ? self.is_line_buffered : TRY(to_int64(vm, line_buffering)) != 0;
    const bool writes_through = write_through.is_none() ? self.writes_through : TRY(to_int64(vm, write_through)) != 0;
    TRY(call_method(vm, &self, vm.name("flush")));
    if (changes_codec) {
        if (encoding != nullptr && contains_character(*encoding, '\0')) {
            return vm.raise(LookupError, "unknown encoding: {}", encoding);
        }
        if (errors != nullptr) TRY(check_name(vm, errors));
        if (errors == nullptr) errors = encoding != nullptr ? &vm.name("strict") : old.errors.get();
        encoding = encoding != nullptr ? TRY(choose_encoding(vm, encoding)) : old.encoding.get();
        self.codec = TRY(TextCodec::create(vm, *encoding, *errors, parsed, self.is_readable, self.is_writable));
        TRY(adjust_encoder(vm, self));
    }
    self.is_line_buffered = is_line_buffered;
    self.writes_through = writes_through;
    return {};
}

Result<size_t> text_write(Vm& vm, TextWrapper& self, Str& text) {
    TRY(self.write(vm, text));
    return text.size();
}

// Moves the first `count` unread characters to the builder.
void take_from_chunk(TextWrapper& self, size_t count, StrBuilder& text) {
    if (count == 0) return;
    text.append(*self.chunk, self.chunk_used, self.chunk_used + count);
    self.chunk_used += count;
}

Result<Str*> read_everything(Vm& vm, TextWrapper& self) {
    const Value data = TRY(self.call_buffer(vm, "read"));
    if (data.is_none()) return vm.raise(BlockingIOError, "Read returned None.");
    Str* rest = TRY(self.codec->decode(vm, TRY(buffer_of(vm, data)).view(), true));
    Str* start = str_from_units(vm, self.unread());
    self.forget_chunk();
    return start->empty() ? rest : concatenate(vm, *start, *rest);
}

Result<Str*> text_read(Vm& vm, TextWrapper& self, Size size) {
    TRY(check_readable(vm, self));
    return read_with_steady_count(vm, plain_file_of(self), [&] {
        return size.is_unlimited() ? read_everything(vm, self) : self.read(vm, size.limit());
    });
}

Result<Str*> text_readline(Vm& vm, TextWrapper& self, int64_t size) { return self.read_line(vm, Size{size}.limit()); }

Result<Value> text_next(Vm& vm, TextWrapper& self) {
    TRY(self.attached_buffer(vm));
    self.is_iterating = true;
    const Value line =
        self.type().is_native ? TRY(self.read_line(vm, SIZE_MAX)) : TRY(call_method(vm, &self, vm.name("readline")));
    if (!line.is<Str>()) {
        return vm.raise(OSError, "readline() should have returned a str object, not '{}'", vm.type_of(line));
    }
    if (!line.as<Str>().empty()) return line;
    self.is_iterating = false;
    return Value();
}

Result<Value> text_flush(Vm& vm, TextWrapper& self) {
    TRY(self.check_open(vm));
    self.is_iterating = false;
    return self.call_buffer(vm, "flush");
}

Status text_close(Vm& vm, TextWrapper& self) {
    TRY(self.attached_buffer(vm));
    if (TRY(is_closed(vm, &self)) || self.is_detached) return {};
    return run_both(
        vm, [&] { return discard(call_method(vm, &self, vm.name("flush"))); },
        [&] { return discard(self.call_buffer(vm, "close")); });
}

Result<Value> text_detach(Vm& vm, TextWrapper& self) {
    const Value buffer = TRY(self.attached_buffer(vm));
    TRY(call_method(vm, &self, vm.name("flush")));
    self.buffer = Value();
    self.is_detached = true;
    return buffer;
}

Result<Value> text_truncate(Vm& vm, TextWrapper& self, Value size) {
    TRY(self.attached_buffer(vm));
    TRY(call_method(vm, &self, vm.name("flush")));
    return self.call_buffer(vm, "truncate", size);
}

template <FixedText Name>
Result<Value> forward_call(Vm& vm, TextWrapper& self) {
    return self.call_buffer(vm, Name.characters);
}

Result<Value> text_name(Vm& vm, TextWrapper& self) {
    return get_attribute(vm, TRY(self.attached_buffer(vm)), vm.name("name"));
}

Result<Value> text_mode(Vm& vm, TextWrapper& self) {
    if (!self.mode) return vm.raise(AttributeError, "'{}' object has no attribute 'mode'", self.type());
    return self.mode;
}

Value text_encoding(Vm& /*vm*/, TextWrapper& self) {
    return self.codec != nullptr ? Value(self.codec->encoding) : Value::none();
}

Result<TextCodec*> codec_of(Vm& vm, TextWrapper& self) {
    if (!self.is_detached) TRY(self.attached_buffer(vm));
    return self.codec.get();
}

Result<Str*> text_errors(Vm& vm, TextWrapper& self) { return TRY(codec_of(vm, self))->errors.get(); }

Result<Value> text_newlines(Vm& vm, TextWrapper& self) {
    return TRY(codec_of(vm, self))->newline_reader.describe_endings(vm);
}

// On a terminal, the Host sends each line of the standard streams by itself.
bool text_line_buffering(Vm& vm, TextWrapper& self) {
    const FileIo* file = self.is_standard ? plain_file_of(self) : nullptr;
    return self.is_line_buffered || (file != nullptr && vm.host().is_terminal(file->descriptor));
}

Result<size_t> text_chunk_size(Vm& vm, TextWrapper& self) {
    TRY(self.attached_buffer(vm));
    return self.chunk_size;
}

Status set_text_chunk_size(Vm& vm, TextWrapper& self, Value value) {
    TRY(self.attached_buffer(vm));
    if (!value) return vm.raise(AttributeError, "cannot delete attribute");
    const int64_t size = TRY(to_int64(vm, value, ValueError));
    if (size <= 0) return vm.raise(ValueError, "a strictly positive integer is required");
    self.chunk_size = static_cast<size_t>(size);
    return {};
}

Result<Str*> text_repr(Vm& vm, TextWrapper& self) {
    Str* encoding = TRY(repr(vm, TRY(codec_of(vm, self))->encoding));
    Str* name = TRY(describe_attribute(vm, self, "name"));
    Str* mode = TRY(describe_attribute(vm, self, "mode"));
    return format_text(vm, "<{}{}{} encoding={}>", self.type(), name, mode, encoding);
}

constexpr Definition kDefinitions[] = {
    blank_constructor(),
    method<"__init__(self, /, buffer, encoding=None, errors=None, newline=None, line_buffering=False, "
           "write_through=False)",
           text_init>(),
    method<"reconfigure(self, /, *, encoding=None, errors=None, newline=?, line_buffering=None, write_through=None)",
           text_reconfigure>(),
    method<"write(self, text, /)", text_write>(),
    method<"read(self, size=-1, /)", text_read>(),
    method<"readline(self, size=-1, /)", text_readline>(),
    method<"flush(self, /)", text_flush>(),
    method<"close(self, /)", text_close>(),
    method<"detach(self, /)", text_detach>(),
    method<"tell(self, /)", text_position>(),
    method<"seek(self, cookie, whence=0, /)", seek_text>(),
    method<"truncate(self, pos=None, /)", text_truncate>(),
    method<"fileno(self, /)", forward_call<"fileno">>(),
    method<"seekable(self, /)", forward_call<"seekable">>(),
    method<"readable(self, /)", forward_call<"readable">>(),
    method<"writable(self, /)", forward_call<"writable">>(),
    method<"isatty(self, /)", forward_call<"isatty">>(),
    method<"__repr__(self, /)", text_repr>(),
    method<"__getstate__(self, /)", refuse_pickling>(),
    method<"__reduce_ex__(self, protocol, /)", reduce_stream>(),
    next_method<text_next>(),
    member<"buffer", &TextWrapper::buffer>(),
    member<"write_through", &TextWrapper::writes_through>(),
    property<"line_buffering", text_line_buffering>(),
    property<"encoding", text_encoding>(),
    property<"errors", text_errors>(),
    property<"newlines", text_newlines>(),
    property<"closed", text_closed>(),
    property<"name", text_name>(),
    property<"mode", text_mode, binder::write_member<&TextWrapper::mode>>(),
    property<"_CHUNK_SIZE", text_chunk_size, set_text_chunk_size>(),
};

}  // namespace

constinit const ClassSpec TextWrapper::kClass =
    describe_stream<TextWrapper>("_io.TextIOWrapper", kDefinitions, kTextBaseClass);

Result<Value> TextWrapper::attached_buffer(Vm& vm) const {
    if (buffer) return buffer;
    return vm.raise(ValueError,
                    is_detached ? "underlying buffer has been detached" : "I/O operation on uninitialized object");
}

Status TextWrapper::check_open(Vm& vm) {
    if (!type().is_native) TRY(attached_buffer(vm));
    const bool closed = TRY(type().is_native ? text_closed(vm, *this) : io::is_closed(vm, this));
    return closed ? vm.raise(ValueError, "I/O operation on closed file.") : Status();
}

Result<bool> TextWrapper::can_seek(Vm& vm) const {
    return is_standard ? ask(vm, TRY(attached_buffer(vm)), "seekable") : is_seekable;
}

Buffered* TextWrapper::ascii_writer() const {
    if (!buffer || !is_writable || is_readable || is_line_buffered || !type().is_native) return nullptr;
    Buffered* const writer = as_plain_writer(buffer);
    const FileIo* file = writer != nullptr ? writer->plain_file() : nullptr;
    return file != nullptr && file->is_open && codec->is_native() && codec->newline <= Newline::LineFeed ? writer
                                                                                                         : nullptr;
}

Status TextWrapper::write(Vm& vm, Str& text) {
    if (Buffered* writer = text.is_ascii ? ascii_writer() : nullptr) {
        TRY(writer->write(vm, text.latin1()));
        return {};
    }
    TRY(check_open(vm));
    if (!is_writable) return raise_unsupported(vm, "not writable");
    const std::string_view bytes = TRY(codec->encode(vm, text));
    if (Buffered* writer = as_plain_writer(TRY(attached_buffer(vm)))) [[likely]] {
        TRY(writer->write(vm, bytes));
    } else {
        TRY(call_buffer(vm, "write", Bytes::create(vm, bytes)));
    }
    if (is_line_buffered && (contains_character(text, '\n') || contains_character(text, '\r'))) {
        TRY(call_buffer(vm, "flush"));
    }
    if (!is_readable) return {};
    // Over a stream that cannot seek, what was read ahead is still to come.
    if (is_seekable || is_standard) forget_chunk();
    return codec->reset_decoder(vm);
}

Result<bool> TextWrapper::read_chunk(Vm& vm, size_t least_size) {
    vm.poll();
    const bool keeps_bytes = !is_iterating && (is_seekable || is_standard);
    const DecoderState start = keeps_bytes ? TRY(codec->decoder_state(vm)) : DecoderState{};
    Value reader = TRY(find_attribute(vm, TRY(attached_buffer(vm)), vm.name("read1")));
    const char* reader_name = reader ? "read1" : "read";
    if (!reader) reader = TRY(get_attribute(vm, TRY(attached_buffer(vm)), vm.name("read")));
    const Value data = TRY(call(vm, reader, make_unsigned_int(vm, std::max(chunk_size, least_size))));
    if (!has_buffer(data)) {
        return vm.raise(TypeError, "underlying {}() should have returned a bytes-like object, not '{}'", reader_name,
                        vm.type_of(data));
    }
    Bytes* bytes = data.is<Bytes>() ? &data.as<Bytes>() : Bytes::create(vm, TRY(buffer_of(vm, data)).view());
    const bool has_more = bytes->size() != 0;
    Str* text = TRY(codec->decode(vm, bytes->view(), !has_more));
    if (start.undecoded_size() != 0) {
        BytesBuilder joined(vm);
        joined.append(start.undecoded->view());
        joined.append(bytes->view());
        bytes = joined.finish();
    }
    chunk = text;
    chunk_used = 0;
    chunk_bytes = keeps_bytes ? bytes : nullptr;
    chunk_flags = start.flags;
    return has_more;
}

Result<Str*> TextWrapper::read(Vm& vm, size_t limit) {
    constexpr size_t kLargestChunk = size_t{1} << 20;
    StrBuilder text(vm);
    for (bool has_more = true;; has_more = TRY(read_chunk(vm, std::min(limit - text.size(), kLargestChunk)))) {
        take_from_chunk(*this, std::min(unread().size, limit - text.size()), text);
        if (text.size() == limit || !has_more) return text.finish();
    }
}

Str* TextWrapper::take_short_line(Vm& vm, bool keeps_ending) {
    // Any such line counts one step.
    constexpr size_t kLongest = 63;
    if (chunk == nullptr || !chunk->is_ascii || !is_readable || !type().is_native) return nullptr;
    const FileIo* file = plain_file_of(*this);
    if (file == nullptr || !file->is_open || !ends_only_at_line_feed(codec->newline)) return nullptr;
    const size_t begin = chunk_used;
    const std::span<const uint8_t> near(chunk->units<uint8_t>(), std::min(chunk->size(), begin + kLongest + 1));
    const size_t end = lanes::find(near, begin, [](auto some) { return some == '\n'; });
    if (end == near.size() || end - begin == kLongest) return nullptr;
    chunk_used = end + 1;
    vm.poll();
    return quick_substring(vm, *chunk, begin, keeps_ending ? end + 1 : end);
}

Result<Str*> TextWrapper::read_line(Vm& vm, size_t limit) {
    if (Str* line = limit == SIZE_MAX ? take_short_line(vm, true) : nullptr) return line;
    TRY(check_readable(vm, *this));
    return read_with_steady_count(vm, plain_file_of(*this), [&] { return assemble_line(vm, limit); });
}

Result<Str*> TextWrapper::assemble_line(Vm& vm, size_t limit) {
    const auto within_limit = [&](size_t room) { return unread().part(0, std::min(unread().size, room)); };
    if (const size_t length = find_line_end(within_limit(limit), codec->newline)) [[likely]] {
        chunk_used += length;
        return substring(vm, *chunk, chunk_used - length, chunk_used);
    }
    StrBuilder line(vm);
    bool follows_return = false;  // so that "\r\n" is seen across two chunks
    for (bool has_more = true;; has_more = TRY(read_chunk(vm))) {
        const Units ahead = within_limit(limit - line.size());
        const bool completes_ending = follows_return && !ahead.empty() && ahead[0] == '\n';
        const size_t length = completes_ending ? 1 : find_line_end(ahead, codec->newline);
        take_from_chunk(*this, length != 0 ? length : ahead.size, line);
        if (length != 0 || line.size() == limit) break;
        if (!ahead.empty()) follows_return = codec->newline == Newline::Both && ahead[ahead.size - 1] == '\r';
        if (!has_more) {
            forget_chunk();
            break;
        }
    }
    return line.finish();
}

}  // namespace fathom::io
