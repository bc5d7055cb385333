// Which of the library's file objects have been closed, as far as can be told without running their code.
#include "modules/io/buffered.h"
#include "modules/io/text_wrapper.h"
#include "runtime/code/code.h"
#include "runtime/code/function.h"
#include "runtime/collector/weak.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"
#include "runtime/types/attribute_storage.h"
#include "runtime/types/lookup.h"
#include "runtime/types/type.h"

namespace fathom {
namespace {

Value stored_attribute(Vm& vm, Object& object, Literal name) {
    Str& key = vm.name(name);
    return own_attribute(vm, object, key, look_up(vm, *object.shape(), key));
}

bool holds_none(Vm& vm, Object& object, Literal name) { return stored_attribute(vm, object, name) == Value::none(); }

// The stream that this one is closed with, or empty.
Value inner_stream(Vm& vm, Object& object) {
    const Value stream = &object;
    if (io::is_plain(stream, io::kBufferedReaderClass) || io::is_plain(stream, io::kBufferedWriterClass))
        return static_cast<io::Buffered&>(object).raw;
    if (const auto* text = io::as_plain<io::TextWrapper>(stream)) return text->buffer;
    // What a GzipFile's buffer writes to.
    const Value owner = stored_attribute(vm, object, "gzip_file");
    return owner && owner.is<WeakReference>() ? Value(owner.as<WeakReference>().referent) : Value();
}

// Its `fileobj` is also None in `__init__`, until just after it has got its buffer.
bool is_closed_gzip_file(Vm& vm, Object& object) {
    if (!holds_none(vm, object, "fileobj") || stored_attribute(vm, object, "_buffer").is_absent_or_none()) return false;
    const Frame& frame = *vm.execution.frame;
    return frame.code == nullptr || frame.code->local_count == 0 || frame.registers[0] != Value(&object);
}

bool is_closed(Vm& vm, Object& object) {
    if (object.type().is_subtype_of(vm.type<io::IoBase>()) && static_cast<io::IoBase&>(object).is_closed) return true;
    if (is_closed_gzip_file(vm, object)) return true;
    // A ZipFile, and what removes a NamedTemporaryFile.
    if (holds_none(vm, object, "fp") || stored_attribute(vm, object, "cleanup_called") == Value::boolean(true))
        return true;
    // A BZ2File or an LZMAFile, which has a mode once it is open.
    const Value mode = holds_none(vm, object, "_fp") ? stored_attribute(vm, object, "_mode") : Value();
    return mode && mode.is_small_int() && mode.as_small_int() != 0;
}

}  // namespace

bool is_finished_file(Vm& vm, Object& object) {
    constexpr int kMostLayers = 4;
    Value layer = &object;
    for (int count = 0; count < kMostLayers && layer && layer.is_object(); ++count) {
        Object& file = *layer.as_object();
        const Value finalizer = file.type().special(Special::Finalize);
        if (finalizer && finalizer.is<Function>() && !is_library_function(finalizer)) return false;
        if (is_closed(vm, file)) return true;
        layer = inner_stream(vm, file);
    }
    return false;
}

}  // namespace fathom
