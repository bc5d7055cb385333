// The `_struct` module. Each operation is both a method of Struct and a function that takes a format first.
#include "runtime/binding/module.h"

#include <algorithm>

#include <utility>
#include "builtins/text/memory_view.h"
#include "modules/struct/format.h"
#include "runtime/containers/dict.h"
#include "runtime/errors/exception.h"
#include "runtime/hooks.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"
#include "runtime/types/inheritance.h"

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
    const Buffer buffer = self.source ? TRY(buffer_of(vm, self.source)) : Buffer();
    if (buffer.size < self.offset + self.format->size) return Value(self.source = Value());
    const uint8_t* item = buffer.data + self.offset;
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

template <int BufferPosition>
Status pack_into(Vm& vm, Format& format, Value destination, int64_t offset, Values items) {
    if (items.size() != format.item_count) {
        return StructError::raise(vm, "pack_into expected {} items for packing (got {})", format.item_count,
                                  items.size());
    }
    const Result<Buffer> buffer = writable_buffer_of(vm, destination);
    if (buffer.raised()) {
        vm.take_pending();
        return vm.raise(TypeError, "pack_into() argument {} must be read-write bytes-like object, not {}",
                        BufferPosition, vm.type_of(destination));
    }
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
    if (has_buffer(source) && !source.is_exactly<Bytes>()) source = TRY(MemoryView::of(vm, source));
    if (TRY(buffer_of(vm, source)).size % format.size != 0) {
        return StructError::raise(vm, "iterative unpacking requires a buffer of a multiple of {} bytes", format.size);
    }
    auto* iterator = vm.make<UnpackIterator>();
    iterator->format = &format;
    iterator->source = source;
    return iterator;
}

Result<size_t> size_of(Vm& /*vm*/, Format& format) { return format.size; }
Result<Str*> describe(Vm& vm, Format& format) { return format_text(vm, "Struct({})", TRY(repr(vm, format.text))); }
Result<size_t> size_in_memory(Vm& /*vm*/, Format& format) { return sizeof(Format) + format.runs->size; }

// ---- Where they get their format

struct Struct : Object {
    static const ClassSpec kClass;

    Field<Format> format;
    bool has_run_init;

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

// The format among a constructor's arguments. Empty, with a complaint, unless it is the only one.
Value sole_format(Vm& vm, Values arguments, Keywords keywords, Str*& complaint) {
    const size_t count = arguments.size() + keywords.size();
    if (count == 1 && !arguments.empty()) return arguments[0];
    if (count == 1 && Value(keywords.names[0]).as<Str>().equals("format")) return keywords.values[0];
    complaint = count > 1 ? format_text(vm, "Struct() takes at most 1 argument ({} given)", count)
                          : &vm.name("Struct() missing required argument 'format' (pos 1)");
    return {};
}

// A subclass that leaves the format to its `__init__` is only warned if `__new__` cannot find it.
Result<Struct*> struct_new(Vm& vm, Type& type, Values arguments, Keywords keywords) {
    const bool has_own_new = !inherits(type, vm.type<Struct>(), Special::New);
    const bool has_own_init = !inherits(type, vm.type<Struct>(), Special::Init);
    auto* self = vm.make<Struct>(type);
    Str* complaint = nullptr;
    if (const Value source = sole_format(vm, arguments, keywords, complaint)) {
        const Result<Format*> format = Format::compile(vm, source);
        if (!format.raised()) {
            self->format = format.value();
            return self;
        }
        if (has_own_new || !has_own_init) return Raised{};
        complaint =
            format_text(vm, "Invalid 'format' argument for Struct.__new__(): {}", TRY(to_str(vm, &vm.take_pending())));
    } else if (has_own_new || (!has_own_init && arguments.size() + keywords.size() > 1)) {
        return vm.raise_with(TypeError, complaint);
    }
    TRY(warn(vm, DeprecationWarning, *complaint));
    return self;
}

bool has_format(const Struct& self, Value source) {
    const std::string_view text = self.format->text->latin1();
    return source.is<Str>() ? source.as<Str>().equals(text) : source.is<Bytes>() && source.as<Bytes>().view() == text;
}

Status struct_init(Vm& vm, Struct& self, Values arguments, Keywords keywords) {
    const bool is_first = !std::exchange(self.has_run_init, true);
    if (is_first && self.format != nullptr && inherits(self.type(), vm.type<Struct>(), Special::Init)) return {};
    Str* complaint = nullptr;
    const Value source = sole_format(vm, arguments, keywords, complaint);
    if (!source) return vm.raise_with(TypeError, complaint);
    if (self.format != nullptr) {
        if (has_format(self, source)) return {};
        TRY(warn(vm, FutureWarning,
                 is_first ? vm.name("Different format arguments for __new__() and __init__() methods of Struct")
                          : vm.name("Re-initialization of Struct by calling the __init__() method will not work in "
                                    "future Python versions")));
    }
    self.format = TRY(Format::compile(vm, source));
    return {};
}

int64_t struct_size(Vm& /*vm*/, Struct& self) {
    return self.format != nullptr ? static_cast<int64_t>(self.format->size) : -1;
}

Result<Str*> struct_text(Vm& vm, Struct& self) {
    if (self.format != nullptr) return self.format->text.get();
    return vm.raise(AttributeError, "'{}' object has no attribute 'format'", qualified_type_name(vm, &self));
}

constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, /, *args, **kwargs)", struct_new>(),
    method<"__init__(self, /, *args, **kwargs)", struct_init>(),
    method<"__repr__(self, /)", Adapted<describe>::as_method>(),
    method<"__sizeof__(self, /)", Adapted<size_in_memory>::as_method>(),
    method<"pack(self, /, *values)", Adapted<pack>::as_method>(),
    method<"pack_into(self, buffer, offset, /, *values)", Adapted<pack_into<1>>::as_method>(),
    method<"unpack(self, buffer, /)", Adapted<unpack>::as_method>(),
    method<"unpack_from(self, /, buffer, offset=0)", Adapted<unpack_from>::as_method>(),
    method<"iter_unpack(self, buffer, /)", Adapted<iterate_unpacked>::as_method>(),
    property<"size", struct_size>(),
    property<"format", struct_text>(),
};
constinit const ClassSpec Struct::kClass =
    describe_class<Struct>("_struct.Struct", kDefinitions, kSubclassable | kWeakReferable);

constexpr Definition kFunctions[] = {
    function<"pack(format, /, *values)", Adapted<pack>::as_function>(),
    function<"pack_into(format, buffer, offset, /, *values)", Adapted<pack_into<2>>::as_function>(),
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
