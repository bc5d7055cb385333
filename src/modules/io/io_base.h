// The abstract classes of `_io`, and what all streams share.
//
// There are no reference counts, so a stream that a program drops may live on for a long time. Two things make that
// harmless. Native streams over a descriptor hold back no output: they hand it to the Host, which delivers it before
// anything can tell. And open() collects unreachable files when it runs out of descriptors.
#pragma once

#include <cstdint>

#include "runtime/binding/binding.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"

namespace fathom::io {

inline constexpr size_t kDefaultBufferSize = 131072;
// What text streams ask for at once, and what a buffer of the default size reads ahead from a file.
inline constexpr size_t kChunkSize = 8192;

struct IoBase : Object {
    static const ClassSpec kClass;

    bool is_closed;
    bool is_watched;  // see watch_wrapper()
};

extern const ClassSpec kRawBaseClass;
extern const ClassSpec kBufferedBaseClass;
extern const ClassSpec kTextBaseClass;

// A stream whose methods are surely the native ones: not of a subclass, and with no attribute that could hide one.
inline bool is_plain(Value value, const ClassSpec& spec) {
    if (!value.is_object()) return false;
    const Shape& shape = *value.as_object()->shape();
    return shape.native == &spec && shape.attribute_count == 0 && !shape.is_dictionary && shape.type->is_native;
}
template <class T>
T* as_plain(Value value) {
    return is_plain(value, T::kClass) ? &value.as<T>() : nullptr;
}

// How much to read. None and any negative number mean everything.
struct Size {
    int64_t number;

    bool is_unlimited() const { return number < 0; }
    size_t limit() const { return number < 0 ? SIZE_MAX : static_cast<size_t>(number); }
};
Result<Size> to_size(Vm& vm, Value value);

// A concrete class has no finalizer, though its subclasses have. An instance that turns out to need one keeps what
// this returns, which calls `action` once the stream is unreachable.
Value watch_stream(Vm& vm, Object& stream, Status (*action)(Vm&, Object& stream));
// Has `__del__` close a stream over one that Python code implements, since that can tell.
void watch_wrapper(Vm& vm, IoBase& wrapper, Value inner);
template <class T>
constexpr ClassSpec describe_stream(std::string_view name, std::span<const Definition> definitions,
                                    const ClassSpec& base) {
    const auto finish = [](Vm&, Type& type) { type.specials[static_cast<size_t>(Special::Finalize)] = Value(); };
    return describe_class<T>(name, definitions, kSubclassable, {.base = &base, .finish = finish});
}

Result<Type*> unsupported_operation_class(Vm& vm);
Raised raise_unsupported(Vm& vm, std::string_view message);

// stream.closed, and stream.readable() and the like, through the protocols.
Result<bool> is_closed(Vm& vm, Value stream);
Result<bool> ask(Vm& vm, Value stream, Literal method);
Status require_readable(Vm& vm, Value stream);
Status require_writable(Vm& vm, Value stream);
Status require_seekable(Vm& vm, Value stream);

// Runs `second` even if `first` has raised. If both raise, the first exception is the context of the second.
Status run_both(Vm& vm, FunctionRef<Status()> first, FunctionRef<Status()> second);
// _IOBase.close(): flushes, and marks the stream as closed.
Status close_base(Vm& vm, IoBase& self);
// A method's result, where only its success matters.
inline Status discard(Result<Value> result) { return result.raised() ? Status(Raised{}) : Status(); }

// " name=value" for a repr, or nothing if the stream lacks the attribute.
Result<Str*> describe_attribute(Vm& vm, Object& stream, Literal name);
// `__getstate__` of the streams that cannot be pickled.
Result<Value> refuse_pickling(Vm& vm, Value self);
// `__reduce_ex__` for a subclass that has its own state: the old protocols would try to copy the stream itself.
Result<Value> reduce_stream(Vm& vm, Value self, int64_t protocol);
// The copy of `__dict__`, or None, that ends the state of an in-memory stream; and its way back.
Value pickled_attributes(Vm& vm, Object& stream);
Status restore_attributes(Vm& vm, Object& stream, Value attributes, std::string_view ordinal);

}  // namespace fathom::io

template <>
struct fathom::Parameter<fathom::io::Size> : ConvertedParameter<io::Size, io::to_size> {};
