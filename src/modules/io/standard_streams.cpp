// The standard streams, and the built-in functions that use them: print() and input().
#include "modules/io/standard_streams.h"

#include <utility>

#include "builtins/functions/functions.h"
#include "modules/io/io_module.h"
#include "modules/io/memory_streams.h"
#include "modules/io/text_wrapper.h"
#include "runtime/containers/dict.h"
#include "runtime/host.h"
#include "runtime/internals.h"
#include "runtime/numbers/short_numerals.h"

namespace fathom {
namespace {

using io::as_plain;
using io::StringIo;
using io::TextWrapper;

constexpr Literal kStreamNames[] = {"stdin", "stdout", "stderr"};

[[gnu::noinline]] void find_stream_entries(Vm& vm) {
    VmInternals& internals = vm.internals();
    for (size_t descriptor = 0; descriptor < std::size(kStreamNames); ++descriptor) {
        internals.stream_entries[descriptor] = vm.sys->dict().find(vm.name(kStreamNames[descriptor]));
    }
    internals.epoch_of_stream_entries = vm.globals_epoch;
}

// What `sys` holds for a standard descriptor, or empty.
Value current_stream(Vm& vm, int descriptor) {
    if (vm.internals().epoch_of_stream_entries != vm.globals_epoch) find_stream_entries(vm);
    const DictEntry* entry = vm.internals().stream_entries[descriptor];
    return entry != nullptr ? Value(entry->value) : Value();
}

// Gathers the small pieces of one print(), since a write costs far more than a few characters do.
class Printer {
public:
    Printer(Vm& vm, Value file) : vm_(vm), file_(file) { find_writer(); }

    [[gnu::always_inline]] Status print(Value item) {
        if (writer_ == nullptr && memory_ == nullptr) return print_alone(item);
        if (item.is_small_int()) {
            if (size_ + kLongestShortDecimal > kCapacity) TRY(finish());
            size_ = static_cast<size_t>(write_short_decimal(gathered_ + size_, item.as_small_int()) - gathered_);
            return {};
        }
        const Str* text = item.is_exactly<Str>() ? &item.as<Str>() : nullptr;
        if (text == nullptr || !text->is_ascii || text->size() > kCapacity) return print_alone(item);
        if (size_ + text->size() > kCapacity) TRY(finish());
        copy_bytes(reinterpret_cast<uint8_t*>(gathered_ + size_), text->units<uint8_t>(), text->size());
        size_ += text->size();
        return {};
    }
    // A separator or an ending.
    [[gnu::always_inline]] Status write(Str& text) { return text.is_derived() ? write_alone(text) : print(&text); }

    Status finish() {
        const std::string_view text(gathered_, std::exchange(size_, 0));
        if (text.empty()) return {};
        if (writer_ == nullptr) return memory_->store(vm_, text, 0x7F);
        TRY(writer_->write(vm_, text));
        return {};
    }

private:
    // A write of no more counts no step.
    static constexpr size_t kCapacity = 63;

    void find_writer() {
        const TextWrapper* wrapper = as_plain<TextWrapper>(file_);
        writer_ = wrapper != nullptr ? wrapper->ascii_writer() : nullptr;
        StringIo* const memory = wrapper == nullptr ? as_plain<StringIo>(file_) : nullptr;
        memory_ = memory != nullptr && memory->takes_text_as_it_is() ? memory : nullptr;
    }

    Status print_alone(Value item) {
        TRY(finish());
        return write_alone(*TRY(to_str(vm_, item)));
    }

    Status write_alone(Str& text) {
        TRY(finish());
        TRY(write_text(vm_, file_, text));
        find_writer();  // Python code may have run
        return {};
    }

    Vm& vm_;
    Value file_;
    // One of these, if pieces may be gathered.
    io::Buffered* writer_ = nullptr;
    StringIo* memory_ = nullptr;
    size_t size_ = 0;
    char gathered_[kCapacity];
};

Result<Str*> text_of(Vm& vm, Value value) { return value.is_exactly<Str>() ? &value.as<Str>() : to_str(vm, value); }

Result<Str*> print_option(Vm& vm, Value value, const char* name, char32_t fallback) {
    if (value.is_none()) return Str::from_character(vm, fallback);
    if (!value.is<Str>()) return vm.raise(TypeError, "{} must be None or a string, not {}", name, vm.type_of(value));
    return text_of(vm, value);
}

// https://docs.python.org/3.15/library/functions.html#print
Status print(Vm& vm, Values items, Value separator_option, Value end_option, Value file, bool flushes) {
    if (file.is_none()) {
        file = current_stream(vm, kStandardOutput);
        if (!file) return vm.raise(RuntimeError, "lost sys.stdout");
        if (file.is_none()) return {};
    }
    Str* separator = TRY(print_option(vm, separator_option, "sep", ' '));
    Str* end = TRY(print_option(vm, end_option, "end", '\n'));
    Printer printer(vm, file);
    for (size_t index = 0; index < items.size(); ++index) {
        vm.poll();
        if (index != 0) TRY(printer.write(*separator));
        TRY(printer.print(items[index]));
    }
    TRY(printer.write(*end));
    TRY(printer.finish());
    return flushes ? flush_file(vm, file) : Status();
}

[[gnu::always_inline]] inline Result<Value> required_stream(Vm& vm, int descriptor) {
    const Value stream = current_stream(vm, descriptor);
    if (stream.is_absent_or_none())
        return vm.raise(RuntimeError, "input(): lost sys.{}", kStreamNames[descriptor].text);
    return stream;
}

// The Host itself delivers what the standard streams hold before it waits for input.
[[gnu::always_inline]] inline void flush_before_input(Vm& vm, Value stream) {
    const TextWrapper* wrapper = as_plain<TextWrapper>(stream);
    if ((wrapper != nullptr && wrapper->is_standard) || as_plain<StringIo>(stream) != nullptr) return;
    if (flush_file(vm, stream).raised()) vm.take_pending();
}

// https://docs.python.org/3.15/library/functions.html#input
Result<Value> input(Vm& vm, Value prompt) {
    const Value source = TRY(required_stream(vm, kStandardInput));
    const Value output = TRY(required_stream(vm, kStandardOutput));
    flush_before_input(vm, TRY(required_stream(vm, kStandardError)));
    if (prompt) TRY(write_text(vm, output, *TRY(text_of(vm, prompt))));
    flush_before_input(vm, output);

    auto* wrapper = as_plain<TextWrapper>(source);
    if (Str* line = wrapper != nullptr ? wrapper->take_short_line(vm, false) : nullptr) return line;
    if (auto* memory = as_plain<StringIo>(source); memory != nullptr && memory->position < memory->length) {
        return memory->read_line(vm, SIZE_MAX, false);
    }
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
