// The standard streams, and the built-in functions that use them: print() and input().
#include "modules/io/standard_streams.h"

#include "builtins/functions/functions.h"
#include "modules/io/buffered.h"
#include "modules/io/io_module.h"
#include "modules/io/memory_streams.h"
#include "modules/io/text_wrapper.h"
#include "runtime/containers/dict.h"
#include "runtime/host.h"

namespace fathom {
namespace {

using io::as_plain;
using io::StringIo;
using io::TextWrapper;

Result<Str*> text_of(Vm& vm, Value value) { return value.is_exactly<Str>() ? &value.as<Str>() : to_str(vm, value); }

Result<Str*> print_option(Vm& vm, Value value, const char* name, char32_t fallback) {
    if (value.is_none()) return Str::from_character(vm, fallback);
    if (!value.is<Str>()) return vm.raise(TypeError, "{} must be None or a string, not {}", name, vm.type_of(value));
    return text_of(vm, value);
}

// https://docs.python.org/3.15/library/functions.html#print
Status print(Vm& vm, Values items, Value separator_option, Value end_option, Value file, bool flushes) {
    if (file.is_none()) {
        file = vm.sys->dict().get(vm.name("stdout"));
        if (!file) return vm.raise(RuntimeError, "lost sys.stdout");
        if (file.is_none()) return {};
    }
    Str* separator = TRY(print_option(vm, separator_option, "sep", ' '));
    Str* end = TRY(print_option(vm, end_option, "end", '\n'));
    for (size_t index = 0; index < items.size(); ++index) {
        vm.poll();
        if (index != 0) TRY(write_text(vm, file, *separator));
        TRY(write_text(vm, file, *TRY(text_of(vm, items[index]))));
    }
    TRY(write_text(vm, file, *end));
    return flushes ? flush_file(vm, file) : Status();
}

Result<Value> required_stream(Vm& vm, Literal name) {
    const Value stream = vm.sys->dict().get(vm.name(name));
    if (stream.is_absent_or_none()) return vm.raise(RuntimeError, "input(): lost sys.{}", name.text);
    return stream;
}

// The Host itself delivers what the standard streams hold before it waits for input.
void flush_before_input(Vm& vm, Value stream) {
    const TextWrapper* wrapper = as_plain<TextWrapper>(stream);
    if ((wrapper != nullptr && wrapper->is_standard) || as_plain<StringIo>(stream) != nullptr) return;
    if (flush_file(vm, stream).raised()) vm.take_pending();
}

// https://docs.python.org/3.15/library/functions.html#input
Result<Value> input(Vm& vm, Value prompt) {
    const Value source = TRY(required_stream(vm, "stdin"));
    const Value output = TRY(required_stream(vm, "stdout"));
    flush_before_input(vm, TRY(required_stream(vm, "stderr")));
    if (prompt) TRY(write_text(vm, output, *TRY(text_of(vm, prompt))));
    flush_before_input(vm, output);

    if (auto* memory = as_plain<StringIo>(source); memory != nullptr && memory->position < memory->length) {
        return memory->read_line(vm, SIZE_MAX, false);
    }
    auto* wrapper = as_plain<TextWrapper>(source);
    const Value line =
        wrapper != nullptr ? TRY(wrapper->read_line(vm, SIZE_MAX)) : TRY(call_method(vm, source, vm.name("readline")));
    if (!line.is<Str>() && !line.is<Bytes>()) return vm.raise(TypeError, "object.readline() returned non-string");
    const Units units = line.is<Str>() ? Units(line.as<Str>()) : Units(line.as<Bytes>().view());
    if (units.empty()) return vm.raise(EOFError, "EOF when reading a line");
    if (units[units.size - 1] != '\n') return line;
    if (line.is<Bytes>()) return Bytes::create(vm, units.part(0, units.size - 1).bytes());
    return substring(vm, line.as<Str>(), 0, units.size - 1);
}

constexpr Definition kFunctions[] = {
    function<"print(*args, sep=None, end=None, file=None, flush=False)", print>(),
    function<"input(prompt=?, /)", input>(),
};

}  // namespace

Value create_standard_stream(Vm& vm, int descriptor) {
    const bool is_input = descriptor == kStandardInput;
    const bool is_error = descriptor == kStandardError;
    auto* file = vm.make<io::FileIo>();
    file->name = is_input ? &vm.name("<stdin>") : is_error ? &vm.name("<stderr>") : &vm.name("<stdout>");
    file->descriptor = descriptor;
    file->is_open = true;
    file->is_readable = is_input;
    file->is_writable = !is_input;

    auto* stream = vm.make<TextWrapper>();
    // As CPython sets them when the environment names no locale. UTF-8 is native, so making its codec cannot fail.
    Str& errors = is_error ? vm.name("backslashreplace") : vm.name("surrogateescape");
    stream->codec =
        io::TextCodec::create(vm, vm.name("utf-8"), errors, io::Newline::LineFeed, is_input, !is_input).value();
    stream->buffer = io::Buffered::create(vm, is_input ? io::kBufferedReaderClass : io::kBufferedWriterClass, *file);
    stream->mode = Str::from_character(vm, is_input ? 'r' : 'w');
    stream->chunk_size = io::kChunkSize;
    stream->is_readable = is_input;
    stream->is_writable = !is_input;
    stream->is_line_buffered = is_error;
    stream->is_standard = true;
    return stream;
}

Status write_text(Vm& vm, Value file, Str& text) {
    if (auto* wrapper = as_plain<TextWrapper>(file)) return wrapper->write(vm, text);
    if (auto* memory = as_plain<StringIo>(file)) return memory->write(vm, text);
    return io::discard(call_method(vm, file, vm.name("write"), &text));
}

Status flush_file(Vm& vm, Value file) { return io::discard(call_method(vm, file, vm.name("flush"))); }

Status add_input_output_builtins(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    const Value open = io::open_function(vm);
    open.as<NativeFunction>().module = &module;
    module.add(vm, "open", open);
    return {};
}

}  // namespace fathom
