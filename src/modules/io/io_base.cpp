// _IOBase, _RawIOBase, _BufferedIOBase and _TextIOBase: the behaviour that a subclass gets from the few methods that it
// defines. https://docs.python.org/3.15/library/io.html#i-o-base-classes
#include "modules/io/io_base.h"

#include <algorithm>

#include "runtime/collector/lifetimes.h"
#include "runtime/containers/dict.h"
#include "runtime/errors/exception.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"
#include "runtime/protocols/iteration.h"
#include "runtime/text/bytes_builder.h"

namespace fathom::io {
namespace {

struct ErrorClass : Object {
    static const ClassSpec kClass;

    Field<Type> unsupported_operation;

    void trace(Tracer& trace) const { trace(unsupported_operation); }
};
constinit const ClassSpec ErrorClass::kClass = describe_class<ErrorClass>("_io._state");

struct StreamWatcher : Object {
    static const ClassSpec kClass;

    Field<Object> stream;
    Status (*action)(Vm&, Object&);

    void trace(Tracer& trace) const { trace(stream); }
};

Status notify_watcher(Vm& vm, StreamWatcher& self) { return self.action(vm, *self.stream); }

constexpr Definition kWatcherDefinitions[] = {method<"__del__(self, /)", notify_watcher>()};
constinit const ClassSpec StreamWatcher::kClass = describe_class<StreamWatcher>("_io._watcher", kWatcherDefinitions);

template <FixedText Name>
Status unsupported(Vm& vm, Value /*self*/, Values /*arguments*/) {
    return raise_unsupported(vm, Name.view());
}

Status require(Vm& vm, Value stream, Literal method, std::string_view message) {
    if (TRY(call_method(vm, stream, vm.name(method))) != Value::boolean(true)) return raise_unsupported(vm, message);
    return {};
}

template <Status (*Require)(Vm&, Value)>
Result<bool> check_ability(Vm& vm, Value self, Values /*ignored*/) {
    TRY(Require(vm, self));
    return true;
}

Status require_open(Vm& vm, Value self) {
    const Value closed = TRY(find_attribute(vm, self, vm.name("closed")));
    if (closed && TRY(is_true(vm, closed))) return vm.raise(ValueError, "I/O operation on closed file.");
    return {};
}

Result<Value> return_if_open(Vm& vm, Value self) {
    TRY(require_open(vm, self));
    return self;
}

bool answer_no(Vm& /*vm*/, Value /*self*/) { return false; }
void answer_none(Vm& /*vm*/, Value /*self*/) {}
Status check_closed(Vm& vm, Value self, Values /*ignored*/) { return require_open(vm, self); }

Result<bool> base_isatty(Vm& vm, Value self) {
    TRY(require_open(vm, self));
    return false;
}

Status base_flush(Vm& vm, IoBase& self) {
    if (self.is_closed) return vm.raise(ValueError, "I/O operation on closed file.");
    return {};
}

Result<Value> base_tell(Vm& vm, Value self) {
    return call_method(vm, self, vm.name("seek"), Value::small_int(0), Value::small_int(1));
}

Result<Value> base_exit(Vm& vm, Value self, Values /*exception*/) { return call_method(vm, self, vm.name("close")); }

void base_finalize(Vm& vm, IoBase& self) {
    const Result<bool> closed = is_closed(vm, &self);
    if (closed.raised()) {
        vm.take_pending();  // it may be half made
    } else if (!closed.value() && call_method(vm, &self, vm.name("close")).raised()) {
        report_unraisable(vm, &self, "Exception ignored while finalizing file");
    }
}

// How many bytes the next read may take without passing the end of the line.
Result<size_t> bytes_within_line(Vm& vm, Value peek) {
    if (!peek) return size_t{1};
    const Value ahead = TRY(call(vm, peek, Value::small_int(1)));
    if (!ahead.is<Bytes>()) {
        return vm.raise(OSError, "peek() should have returned a bytes object, not '{}'", vm.type_of(ahead));
    }
    const std::string_view bytes = ahead.as<Bytes>().view();
    return bytes.empty() ? 1 : std::min(bytes.find('\n'), bytes.size() - 1) + 1;
}

Result<Bytes*> base_readline(Vm& vm, Value self, Size size) {
    const Value peek = TRY(find_attribute(vm, self, vm.name("peek")));
    BytesBuilder line(vm);
    while (line.size() < size.limit() && !line.view().ends_with('\n')) {
        vm.poll();
        const size_t wanted = std::min(TRY(bytes_within_line(vm, peek)), size.limit() - line.size());
        const Value piece = TRY(call_method(vm, self, vm.name("read"), Value::small_int(wanted)));
        if (!piece.is<Bytes>()) {
            return vm.raise(OSError, "read() should have returned a bytes object, not '{}'", vm.type_of(piece));
        }
        if (piece.as<Bytes>().size() == 0) break;
        line.append(piece.as<Bytes>().view());
    }
    return line.finish();
}

Result<Value> base_next(Vm& vm, IoBase& self) {
    const Value line = TRY(call_method(vm, &self, vm.name("readline")));
    return TRY(length_of(vm, line)) == 0 ? Value() : line;
}

Result<List*> base_readlines(Vm& vm, Value self, Size hint) {
    if (hint.number <= 0) return to_list(vm, self);
    List* lines = List::create(vm);
    Iteration items = TRY(iterate(vm, self));
    for (size_t total = 0; total <= hint.limit();) {
        const Value line = TRY(items.next(vm));
        if (!line) break;
        lines->append(vm, line);
        total = saturating_add(total, TRY(length_of(vm, line)));
    }
    return lines;
}

Status base_writelines(Vm& vm, Value self, Value lines) {
    TRY(require_open(vm, self));
    Str& write = vm.name("write");
    Iteration items = TRY(iterate(vm, lines));
    while (const Value line = TRY(items.next(vm))) TRY(call_method(vm, self, write, line));
    return {};
}

constexpr Definition kBaseDefinitions[] = {
    blank_constructor(),
    method<"seek(self, /, *args)", unsupported<"seek">>(),
    method<"truncate(self, /, *args)", unsupported<"truncate">>(),
    method<"fileno(self, /, *args)", unsupported<"fileno">>(),
    method<"tell(self, /)", base_tell>(),
    method<"flush(self, /)", base_flush>(),
    method<"close(self, /)", close_base>(),
    method<"seekable(self, /)", answer_no>(),
    method<"readable(self, /)", answer_no>(),
    method<"writable(self, /)", answer_no>(),
    method<"isatty(self, /)", base_isatty>(),
    method<"_checkClosed(self, /, *args)", check_closed>(),
    method<"_checkSeekable(self, /, *args)", check_ability<require_seekable>>(),
    method<"_checkReadable(self, /, *args)", check_ability<require_readable>>(),
    method<"_checkWritable(self, /, *args)", check_ability<require_writable>>(),
    method<"readline(self, size=-1, /)", base_readline>(),
    method<"readlines(self, hint=-1, /)", base_readlines>(),
    method<"writelines(self, lines, /)", base_writelines>(),
    method<"__enter__(self, /)", return_if_open>(),
    method<"__exit__(self, /, *args)", base_exit>(),
    method<"__iter__(self, /)", return_if_open>(),
    next_method<base_next>(),
    method<"__del__(self, /)", base_finalize>(),
    property<"closed", binder::read_member<&IoBase::is_closed>>(),
};

Result<Value> raw_read(Vm& vm, Value self, int64_t size) {
    if (size < 0) return call_method(vm, self, vm.name("readall"));
    ByteArray* room = ByteArray::create(vm, {});
    TRY(room->resize(vm, static_cast<size_t>(size)));
    const Value answer = TRY(call_method(vm, self, vm.name("readinto"), room));
    if (answer.is_none()) return answer;
    const int64_t count = TRY(to_int64(vm, answer, ValueError));
    if (count < 0 || static_cast<size_t>(count) > room->size()) {
        return vm.raise(ValueError, "readinto returned {} outside buffer size {}", count, size);
    }
    return Bytes::create(vm, room->view().substr(0, static_cast<size_t>(count)));
}

Result<Value> raw_readall(Vm& vm, Value self) {
    BytesBuilder contents(vm);
    for (;;) {
        vm.poll();
        const Value piece = TRY(call_method(vm, self, vm.name("read"), Value::small_int(kDefaultBufferSize)));
        if (piece.is_none()) return contents.size() == 0 ? piece : contents.finish();
        if (!piece.is<Bytes>()) return vm.raise(TypeError, "read() should return bytes");
        if (piece.as<Bytes>().size() == 0) return contents.finish();
        contents.append(piece.as<Bytes>().view());
    }
}

Status not_implemented(Vm& vm, Value /*self*/, Values /*arguments*/) { return vm.raise(NotImplementedError); }

constexpr Definition kRawDefinitions[] = {
    method<"read(self, size=-1, /)", raw_read>(),
    method<"readall(self, /)", raw_readall>(),
    method<"readinto(self, /, *args)", not_implemented>(),
    method<"write(self, /, *args)", not_implemented>(),
};

template <FixedText Method>
Result<size_t> read_into(Vm& vm, Value self, Value target) {
    const size_t room = TRY(writable_buffer_of(vm, target)).size;
    const Value data = TRY(call_method(vm, self, vm.name(Method.characters), Value::small_int(room)));
    if (!data.is<Bytes>()) return vm.raise(TypeError, "read() should return bytes");
    const Bytes& bytes = data.as<Bytes>();
    const Buffer buffer = TRY(writable_buffer_of(vm, target));
    if (bytes.size() > buffer.size) {
        return vm.raise(ValueError, "read() returned too much data: {} bytes requested, {} returned", buffer.size,
                        bytes.size());
    }
    copy_bytes(buffer.data, bytes.data(), bytes.size());
    return bytes.size();
}

constexpr Definition kBufferedDefinitions[] = {
    method<"detach(self, /, *args)", unsupported<"detach">>(),
    method<"read(self, /, *args)", unsupported<"read">>(),
    method<"read1(self, /, *args)", unsupported<"read1">>(),
    method<"write(self, /, *args)", unsupported<"write">>(),
    method<"readinto(self, buffer, /)", read_into<"read">>(),
    method<"readinto1(self, buffer, /)", read_into<"read1">>(),
};

constexpr Definition kTextDefinitions[] = {
    method<"detach(self, /, *args)", unsupported<"detach">>(),
    method<"read(self, /, *args)", unsupported<"read">>(),
    method<"readline(self, /, *args)", unsupported<"readline">>(),
    method<"write(self, /, *args)", unsupported<"write">>(),
    property<"encoding", answer_none>(),
    property<"errors", answer_none>(),
    property<"newlines", answer_none>(),
};

}  // namespace

constinit const ClassSpec IoBase::kClass =
    describe_class<IoBase>("_io._IOBase", kBaseDefinitions, kSubclassable | kHasDict | kWeakReferable);
constinit const ClassSpec kRawBaseClass =
    describe_class<IoBase>("_io._RawIOBase", kRawDefinitions, kSubclassable, {.base = &IoBase::kClass});
constinit const ClassSpec kBufferedBaseClass =
    describe_class<IoBase>("_io._BufferedIOBase", kBufferedDefinitions, kSubclassable, {.base = &IoBase::kClass});
constinit const ClassSpec kTextBaseClass =
    describe_class<IoBase>("_io._TextIOBase", kTextDefinitions, kSubclassable, {.base = &IoBase::kClass});

Result<Size> to_size(Vm& vm, Value value) {
    if (value.is_small_int()) return Size{value.as_small_int()};
    if (value.is_none()) return Size{-1};
    if (!has_index(vm, value)) {
        return vm.raise(TypeError, "argument should be integer or None, not '{}'", vm.type_of(value));
    }
    return Size{TRY(to_int64(vm, value))};
}

Value watch_stream(Vm& vm, Object& stream, Status (*action)(Vm&, Object& stream)) {
    auto* watcher = vm.make<StreamWatcher>();
    watcher->stream = &stream;
    watcher->action = action;
    return watcher;
}

void watch_wrapper(Vm& vm, IoBase& wrapper, Value inner) {
    if (wrapper.is_watched || !wrapper.type().is_native || vm.type_of(inner).is_native) return;
    wrapper.is_watched = true;
    watch_for_death(vm, wrapper, interest_of(vm.execution.frame) != Interest::None ? Interest::Files : Interest::None);
}

Result<Type*> unsupported_operation_class(Vm& vm) {
    auto& state = vm.state<ErrorClass>();
    if (state.unsupported_operation == nullptr) {
        const Value bases[] = {&vm.type(OSError), &vm.type(ValueError)};
        state.unsupported_operation = TRY(create_subclass(vm, "io", "UnsupportedOperation", bases));
    }
    return state.unsupported_operation.get();
}

Raised raise_unsupported(Vm& vm, std::string_view message) {
    return vm.raise(*TRY(unsupported_operation_class(vm)), "{}", message);
}

Result<bool> is_closed(Vm& vm, Value stream) { return is_true(vm, TRY(get_attribute(vm, stream, vm.name("closed")))); }

Result<bool> ask(Vm& vm, Value stream, Literal method) {
    return is_true(vm, TRY(call_method(vm, stream, vm.name(method))));
}

Status require_readable(Vm& vm, Value stream) {
    return require(vm, stream, "readable", "File or stream is not readable.");
}

Status require_writable(Vm& vm, Value stream) {
    return require(vm, stream, "writable", "File or stream is not writable.");
}

Status require_seekable(Vm& vm, Value stream) {
    return require(vm, stream, "seekable", "File or stream is not seekable.");
}

Status run_both(Vm& vm, FunctionRef<Status()> first, FunctionRef<Status()> second) {
    if (!first().raised()) return second();
    ExceptionObject& earlier = vm.take_pending();
    if (!second().raised()) return vm.reraise(earlier);
    if (vm.pending() != &earlier) vm.pending()->set_context(&earlier);
    return Raised{};
}

Status close_base(Vm& vm, IoBase& self) {
    if (self.is_closed) return {};
    const Status flushed = discard(call_method(vm, &self, vm.name("flush")));
    self.is_closed = true;
    return flushed;
}

Result<Str*> describe_attribute(Vm& vm, Object& stream, Literal name) {
    const Result<Value> found = find_attribute(vm, &stream, vm.name(name));
    if (found.raised() && !vm.catch_pending(ValueError)) return Raised{};  // a detached stream raises that
    if (found.raised() || !found.value()) return vm.empty_str;
    const ReprGuard guard(vm, stream);
    if (guard.is_reentered()) return vm.raise(RuntimeError, "reentrant call inside {}.__repr__", stream.type());
    return format_text(vm, " {}={}", name.text, TRY(repr(vm, found.value())));
}

Result<Value> refuse_pickling(Vm& vm, Value self) {
    return vm.raise(TypeError, "cannot pickle '{}' object", vm.type_of(self));
}

Result<Value> reduce_stream(Vm& vm, Value self, int64_t protocol) {
    const Value inherited = TRY(get_attribute(vm, vm.internals().object_type, vm.name("__reduce_ex__")));
    return call(vm, inherited, self, make_int(vm, std::max<int64_t>(protocol, 2)));
}

Value pickled_attributes(Vm& vm, Object& stream) {
    const Dict* attributes = attribute_dict(vm, stream);
    return attributes->empty() ? Value::none() : attributes->copy(vm);
}

Status restore_attributes(Vm& vm, Object& stream, Value attributes, std::string_view ordinal) {
    if (attributes.is_none()) return {};
    if (!attributes.is<Dict>()) {
        return vm.raise(TypeError, "{} item of state should be a dict, got a {}", ordinal, vm.type_of(attributes));
    }
    return attribute_dict(vm, stream)->update(vm, attributes);
}

}  // namespace fathom::io
