// BufferedRWPair: a buffered reader and a buffered writer behind one object.
// https://docs.python.org/3.15/library/io.html#io.BufferedRWPair
#include "modules/io/buffered.h"

namespace fathom::io {
namespace {

struct BufferedPair : IoBase {
    Slot reader;  // both are empty before `__init__`
    Slot writer;

    void trace(Tracer& trace) const { trace(reader, writer); }
};

constexpr auto kReader = &BufferedPair::reader;
constexpr auto kWriter = &BufferedPair::writer;

Status pair_init(Vm& vm, BufferedPair& self, Value reader, Value writer, int64_t capacity) {
    TRY(require_readable(vm, reader));
    TRY(require_writable(vm, writer));
    const Value buffered_reader = TRY(call(vm, &vm.type(kBufferedReaderClass), reader, make_int(vm, capacity)));
    self.writer = TRY(call(vm, &vm.type(kBufferedWriterClass), writer, make_int(vm, capacity)));
    self.reader = buffered_reader;
    return {};
}

Result<Value> call_half(Vm& vm, Value half, Literal method, Values arguments = {}) {
    if (!half) return vm.raise(ValueError, "I/O operation on uninitialized object");
    if (arguments.size() == 1) return call_method(vm, half, vm.name(method), arguments[0]);
    return call_with(vm, TRY(get_attribute(vm, half, vm.name(method))), arguments);
}

template <auto Half, FixedText Name>
Result<Value> forward(Vm& vm, BufferedPair& self, Values arguments) {
    return call_half(vm, self.*Half, Name.characters, arguments);
}

Status pair_close(Vm& vm, BufferedPair& self) {
    return run_both(
        vm, [&] { return discard(call_half(vm, self.writer, "close")); },
        [&] { return discard(call_half(vm, self.reader, "close")); });
}

Result<Value> pair_isatty(Vm& vm, BufferedPair& self) {
    const Value answer = TRY(call_half(vm, self.writer, "isatty"));
    return answer != Value::boolean(false) ? answer : call_half(vm, self.reader, "isatty");
}

Result<bool> pair_closed(Vm& vm, BufferedPair& self) {
    if (!self.writer) return vm.raise(RuntimeError, "the BufferedRWPair object is being garbage-collected");
    return is_closed(vm, self.writer);
}

constexpr Definition kDefinitions[] = {
    blank_constructor(),
    method<"__init__(self, reader, writer, buffer_size=8192, /)", pair_init>(),
    method<"read(self, /, *args)", forward<kReader, "read">>(),
    method<"read1(self, /, *args)", forward<kReader, "read1">>(),
    method<"peek(self, /, *args)", forward<kReader, "peek">>(),
    method<"readinto(self, /, *args)", forward<kReader, "readinto">>(),
    method<"readinto1(self, /, *args)", forward<kReader, "readinto1">>(),
    method<"readable(self, /, *args)", forward<kReader, "readable">>(),
    method<"write(self, /, *args)", forward<kWriter, "write">>(),
    method<"flush(self, /, *args)", forward<kWriter, "flush">>(),
    method<"writable(self, /, *args)", forward<kWriter, "writable">>(),
    method<"close(self, /)", pair_close>(),
    method<"isatty(self, /)", pair_isatty>(),
    method<"__getstate__(self, /)", refuse_pickling>(),
    property<"closed", pair_closed>(),
};

}  // namespace

constinit const ClassSpec kBufferedPairClass =
    describe_stream<BufferedPair>("_io.BufferedRWPair", kDefinitions, kBufferedBaseClass);

}  // namespace fathom::io
