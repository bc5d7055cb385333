// The `_io` module, and open(), which stacks its streams. https://docs.python.org/3.15/library/functions.html#open
#include "modules/io/io_module.h"

#include "modules/io/buffered.h"
#include "modules/io/memory_streams.h"
#include "modules/io/text_wrapper.h"
#include "modules/support/host_calls.h"
#include "runtime/binding/module.h"
#include "runtime/hooks.h"

namespace fathom {
namespace io {
namespace {

struct OpenMode {
    char kind = '\0';  // r, w, a or x
    bool updates = false;
    bool is_binary = false;
};

Result<OpenMode> parse_mode(Vm& vm, Str& text) {
    constexpr std::string_view kLetters = "rwaxbt+";
    const std::string_view letters = text.is_ascii ? text.latin1() : "?";
    OpenMode mode;
    size_t kinds = 0;
    for (size_t index = 0; index < letters.size(); ++index) {
        const size_t rank = kLetters.find(letters[index]);
        if (rank == std::string_view::npos || letters.find(letters[index]) != index) {
            return vm.raise(ValueError, "invalid mode: '{}'", text);
        }
        if (rank < kLetters.find('b')) {
            mode.kind = letters[index];
            ++kinds;
        }
    }
    const auto has = [&](char letter) { return letters.find(letter) != std::string_view::npos; };
    if (has('t') && has('b')) return vm.raise(ValueError, "can't have text and binary mode at once");
    if (kinds > 1) return vm.raise(ValueError, "must have exactly one of create/read/write/append mode");
    mode.updates = has('+');
    mode.is_binary = has('b');
    return mode;
}

struct TextOptions {
    Str* encoding;
    Str* errors;
    Str* newline;
};

Status check_binary_options(Vm& vm, const TextOptions& options, int64_t buffering) {
    const char* extra = options.encoding != nullptr  ? "an encoding"
                        : options.errors != nullptr  ? "an errors"
                        : options.newline != nullptr ? "a newline"
                                                     : nullptr;
    if (extra != nullptr) return vm.raise(ValueError, "binary mode doesn't take {} argument", extra);
    if (buffering != 1) return {};
    return warn(vm, RuntimeWarning,
                *format_text(vm,
                             "line buffering (buffering=1) isn't supported in binary mode, the default buffer size "
                             "will be used"));
}

Result<Value> stack_streams(Vm& vm, Value raw, OpenMode mode, int64_t buffering, const TextOptions& options) {
    if (buffering == 0)
        return mode.is_binary ? Result<Value>(raw) : vm.raise(ValueError, "can't have unbuffered text I/O");
    const ClassSpec& spec = mode.updates       ? kBufferedRandomClass
                            : mode.kind == 'r' ? kBufferedReaderClass
                                               : kBufferedWriterClass;
    const Value capacity = buffering > 1 ? make_int(vm, buffering) : Value::small_int(kDefaultBufferSize);
    const Value buffered = TRY(call(vm, &vm.type(spec), raw, capacity));
    if (mode.is_binary) return buffered;
    const bool is_line_buffered = buffering == 1 || (buffering < 0 && TRY(ask(vm, raw, "isatty")));
    return call(vm, &vm.type<TextWrapper>(), buffered, Value(options.encoding).or_none(),
                Value(options.errors).or_none(), Value(options.newline).or_none(), Value::boolean(is_line_buffered));
}

Result<Value> open(Vm& vm, Value file, Str& mode_text, int64_t buffering, Str* encoding, Str* errors, Str* newline,
                   bool closes_descriptor, Value opener) {
    if (!has_index(vm, file)) file = TRY(file_system_path(vm, file));
    const OpenMode mode = TRY(parse_mode(vm, mode_text));
    const TextOptions options{encoding, errors, newline};
    if (mode.is_binary) TRY(check_binary_options(vm, options, buffering));
    Str* raw_mode =
        format_text(vm, "{}{}", std::string_view(&mode.kind, mode.kind != '\0' ? 1 : 0), mode.updates ? "+" : "");
    const Value raw = TRY(call(vm, &vm.type<FileIo>(), file, raw_mode, Value::boolean(closes_descriptor), opener));
    const Result<Value> stream = stack_streams(vm, raw, mode, buffering, options);
    if (stream.raised()) {
        TRY(run_both(
            vm, []() -> Status { return Raised{}; }, [&] { return discard(call_method(vm, raw, vm.name("close"))); }));
    }
    if (!mode.is_binary) stream.value().as<TextWrapper>().mode = &mode_text;
    return stream;
}

Result<Value> open_code(Vm& vm, Str& path) { return call(vm, open_function(vm), &path, &vm.name("rb")); }

Value text_encoding(Vm& vm, Value encoding, int64_t /*stack_level*/) {
    return encoding.is_none() ? &vm.name("utf-8") : encoding;
}

constexpr Definition kOpen =
    function<"open(file, mode='r', buffering=-1, encoding=None, errors=None, newline=None, closefd=True, opener=None)",
             open>();

constexpr Definition kFunctions[] = {
    function<"open_code(path)", open_code>(),
    function<"text_encoding(encoding, stacklevel=2, /)", text_encoding>(),
};

struct OpenFunction : Object {
    static const ClassSpec kClass;

    Field<NativeFunction> function;

    void trace(Tracer& trace) const { trace(function); }
};
constinit const ClassSpec OpenFunction::kClass = describe_class<OpenFunction>("_io._open");

}  // namespace

Value open_function(Vm& vm) {
    auto& state = vm.state<OpenFunction>();
    if (state.function == nullptr) state.function = NativeFunction::create(vm, kOpen);
    return state.function;
}

}  // namespace io

Status initialize_io(Vm& vm, Module& module) {
    using namespace io;
    for (const ClassSpec* spec :
         {&IoBase::kClass, &kRawBaseClass, &kBufferedBaseClass, &kTextBaseClass, &FileIo::kClass, &kBytesIoClass,
          &StringIo::kClass, &kBufferedReaderClass, &kBufferedWriterClass, &kBufferedRandomClass, &kBufferedPairClass,
          &TextWrapper::kClass, &kNewlineDecoderClass}) {
        module.add_class(vm, *spec);
    }
    module.add_functions(vm, kFunctions);
    module.add(vm, "open", open_function(vm));
    module.add(vm, "DEFAULT_BUFFER_SIZE", Value::small_int(kDefaultBufferSize));
    module.add(vm, "UnsupportedOperation", TRY(unsupported_operation_class(vm)));
    module.add(vm, "BlockingIOError", &vm.type(BlockingIOError));
    return {};
}

}  // namespace fathom
