// The `_struct` module. Each operation is both a method of Struct and a function that takes a format first.
#include "runtime/binding/module.h"

#include <algorithm>

#include "modules/struct/format.h"
#include "runtime/containers/dict.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"

namespace fathom {
namespace structs {
namespace {

struct UnpackIterator : Object {
    static const ClassSpec kClass;

    Field<Format> format;
    Slot source;  // empty once exhausted
    size_t offset;

    void trace(Tracer& trace) const { trace(format, source); }
};

Result<size_t> iterator_remaining(Vm& vm, UnpackIterator& self) {
    const size_t size = self.source ? TRY(buffer_of(vm, self.source)).size : 0;
    return (size - std::min(size, self.offset)) / self.format->size;
}

Result<Value> iterator_next(Vm& vm, UnpackIterator& self) {
    if (TRY(iterator_remaining(vm, self)) == 0) return Value(self.source = Value());
    const uint8_t* item = TRY(buffer_of(vm, self.source)).data + self.offset;
    self.offset += self.format->size;
    return Value(self.format->unpack(vm, item));
}

constexpr Definition kIteratorDefinitions[] = {
    iter_self_method(),
    next_method<iterator_next>(),
    method<"__length_hint__(self, /)", iterator_remaining>(),
};
constinit const ClassSpec UnpackIterator::kClass =
    describe_class<UnpackIterator>("_struct.unpack_iterator", kIteratorDefinitions);

// ---- The operations

Result<Bytes*> pack(Vm& vm, Format& format, Values items) {
    if (items.size() != format.item_count) {
        return StructError::raise(vm, "pack expected {} items for packing (got {})", format.item_count, items.size());
    }
    TRY(vm.check_size(format.size));
    Bytes* packed = Bytes::allocate(vm, format.size);
    TRY(format.pack(vm, packed->data(), items));
    return packed;
}

// Where `size` bytes at `offset` begin. `verb` is "pack" or "unpack".
Result<uint8_t*> locate(Vm& vm, const Buffer& buffer, int64_t offset, size_t size, std::string_view verb) {
    const auto length = static_cast<int64_t>(buffer.size);
    if (offset < 0 && offset + static_cast<int64_t>(size) > 0) {
        return StructError::raise(vm, "{} to {} {} bytes at offset {}", verb == "pack" ? "no space" : "not enough data",
                                  verb, size, offset);
    }
    if (offset < -length) return StructError::raise(vm, "offset {} out of range for {}-byte buffer", offset, length);
    const auto begin = static_cast<size_t>(offset < 0 ? offset + length : offset);
    if (begin + size <= buffer.size) return buffer.data + begin;
    return StructError::raise(
        vm, "{}_{} requires a buffer of at least {} bytes for {}ing {} bytes at offset {} (actual buffer size is {})",
        verb, verb == "pack" ? "into" : "from", begin + size, verb, size, begin, length);
}

Status pack_into(Vm& vm, Format& format, Values arguments) {
    if (arguments.size() < 2) {
        return StructError::raise(vm, "pack_into expected {} argument", arguments.empty() ? "buffer" : "offset");
    }
    const Values items = arguments.subspan(2);
    if (items.size() != format.item_count) {
        return StructError::raise(vm, "pack_into expected {} items for packing (got {})", format.item_count,
                                  items.size());
    }
    const Result<Buffer> buffer = writable_buffer_of(vm, arguments[0]);
    if (buffer.raised()) {
        vm.take_pending();
        return vm.raise(TypeError, "argument must be read-write bytes-like object, not {}", vm.type_of(arguments[0]));
    }
    const int64_t offset = TRY(to_int64(vm, arguments[1], IndexError));
    uint8_t* target = TRY(locate(vm, buffer.value(), offset, format.size, "pack"));
    vm.poll_bytes(format.size);
    std::fill_n(target, format.size, 0);
    return format.pack(vm, target, items);
}

Result<Tuple*> unpack(Vm& vm, Format& format, Value source) {
    const Buffer buffer = TRY(buffer_of(vm, source));
    if (buffer.size != format.size) return StructError::raise(vm, "unpack requires a buffer of {} bytes", format.size);
    return format.unpack(vm, buffer.data);
}

Result<Tuple*> unpack_from(Vm& vm, Format& format, Value source, int64_t offset) {
    return format.unpack(vm, TRY(locate(vm, TRY(buffer_of(vm, source)), offset, format.size, "unpack")));
}

Result<UnpackIterator*> iterate_unpacked(Vm& vm, Format& format, Value source) {
    if (format.size == 0) return StructError::raise(vm, "cannot iteratively unpack with a struct of length 0");
    if (TRY(buffer_of(vm, source)).size % format.size != 0) {
        return StructError::raise(vm, "iterative unpacking requires a buffer of a multiple of {} bytes", format.size);
    }
    auto* iterator = vm.make<UnpackIterator>();
    iterator->format = &format;
    iterator->source = source;
    return iterator;
}

Result<size_t> size_of(Vm& /*vm*/, Format& format) { return format.size; }
Result<Str*> text_of(Vm& /*vm*/, Format& format) { return format.text.get(); }

// ---- Where they get their format

struct Struct : Object {
    static const ClassSpec kClass;

    Field<Format> format;

    void trace(Tracer& trace) const { trace(format); }
};

struct FormatCache : Object {
    static const ClassSpec kClass;
    static constexpr size_t kCapacity = 100;

    Field<Dict> formats;

    void trace(Tracer& trace) const { trace(formats); }
};
constinit const ClassSpec FormatCache::kClass = describe_class<FormatCache>("format_cache");

Result<Format*> cached_format(Vm& vm, Value source) {
    if (!source.is_exactly<Str>() && !source.is_exactly<Bytes>()) return Format::compile(vm, source);
    auto& cache = vm.state<FormatCache>();
    if (cache.formats == nullptr || cache.formats->size() > FormatCache::kCapacity) cache.formats = Dict::create(vm);
    if (const Value known = TRY(cache.formats->get(vm, source))) return &known.as<Format>();
    Dict& formats = *cache.formats;
    Format* format = TRY(Format::compile(vm, source));
    TRY(formats.set(vm, source, format));
    return format;
}

void clear_cache(Vm& vm) { vm.state<FormatCache>().formats = nullptr; }

template <auto Operation>
struct Adapted;
template <class Return, class... Rest, Return (*Operation)(Vm&, Format&, Rest...)>
struct Adapted<Operation> {
    static Return as_function(Vm& vm, Value source, Rest... rest) {
        return Operation(vm, *TRY(cached_format(vm, source)), rest...);
    }
    static Return as_method(Vm& vm, Struct& self, Rest... rest) {
        if (self.format == nullptr) return vm.raise(RuntimeError, "Struct object is not initialized");
        return Operation(vm, *self.format, rest...);
    }
};

Status struct_init(Vm& vm, Struct& self, Value source) {
    self.format = TRY(Format::compile(vm, source));
    return {};
}

constexpr Definition kDefinitions[] = {
    blank_constructor(),
    method<"__init__(self, /, format)", struct_init>(),
    method<"pack(self, /, *values)", Adapted<pack>::as_method>(),
    method<"pack_into(self, /, *arguments)", Adapted<pack_into>::as_method>(),
    method<"unpack(self, buffer, /)", Adapted<unpack>::as_method>(),
    method<"unpack_from(self, /, buffer, offset=0)", Adapted<unpack_from>::as_method>(),
    method<"iter_unpack(self, buffer, /)", Adapted<iterate_unpacked>::as_method>(),
    property<"size", Adapted<size_of>::as_method>(),
    property<"format", Adapted<text_of>::as_method>(),
};
constinit const ClassSpec Struct::kClass =
    describe_class<Struct>("_struct.Struct", kDefinitions, kSubclassable | kWeakReferable);

constexpr Definition kFunctions[] = {
    function<"pack(format, /, *values)", Adapted<pack>::as_function>(),
    function<"pack_into(format, /, *arguments)", Adapted<pack_into>::as_function>(),
    function<"unpack(format, buffer, /)", Adapted<unpack>::as_function>(),
    function<"unpack_from(format, /, buffer, offset=0)", Adapted<unpack_from>::as_function>(),
    function<"iter_unpack(format, buffer, /)", Adapted<iterate_unpacked>::as_function>(),
    function<"calcsize(format, /)", Adapted<size_of>::as_function>(),
    function<"_clearcache()", clear_cache>(),
};

}  // namespace
}  // namespace structs

Status initialize_struct(Vm& vm, Module& module) {
    module.add_functions(vm, structs::kFunctions);
    module.add_class(vm, structs::Struct::kClass);
    module.add(vm, "error", TRY(structs::StructError::get(vm)));
    return {};
}

}  // namespace fathom
