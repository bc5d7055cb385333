// memoryview: items of another object's bytes, in any number of dimensions.
//
// Without reference counts nobody knows when a view is dropped, so an exporter's refusal to be resized while it is
// viewed is not certain: see exports.h. A view therefore holds offsets, never addresses, and each access checks them
// against the bytes that the exporter has at that moment.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "runtime/text/bytes.h"

namespace fathom {

// Some of inspect.BufferFlags.
inline constexpr int64_t kSimpleBuffer = 0;
inline constexpr int64_t kWritableBuffer = 1;
inline constexpr int64_t kAnyBuffer = 0x11C;

struct MemoryView : Object {
    static const ClassSpec kClass;
    static constexpr size_t kMostDimensions = 64;

    struct Dimension {
        size_t extent;
        int64_t stride;  // in bytes; only the first dimension's can be other than that of a C array
    };

    Slot exporter;     // never a view; empty once released
    Field<Loan> loan;  // null if nothing waits for the release
    Field<Str> format;
    size_t offset;      // of the first item, in the exporter's bytes
    size_t hold_count;  // of methods that are under way, and forbid a release
    uint32_t cached_hash;
    uint8_t dimension_count;
    uint8_t item_size;
    char code;  // as Buffer::format
    bool is_writable;
    bool is_restricted;  // it is only shown to a `__release_buffer__`, and no other view may be made of it
    Field<ByteBuffer> layout;

    std::span<Dimension> dimensions() const { return {layout->data<Dimension>(), dimension_count}; }
    size_t item_count() const;
    size_t byte_size() const { return item_count() * item_size; }
    bool is_c_contiguous() const;
    bool is_fortran_contiguous() const;

    Status check_usable(Vm& vm) const;
    // The same, before another view is made of this one.
    Status check_shareable(Vm& vm) const;
    // The address of the first item. It is good until Python code next runs.
    Result<uint8_t*> locate(Vm& vm) const;
    // The items in C's order, or in Fortran's, as adjacent bytes. They may be the exporter's own.
    Result<std::string_view> gather(Vm& vm, bool in_fortran_order = false) const;

    void trace(Tracer& trace) const { trace(exporter, loan, format, layout); }

    // It may run Python code: the `__release_buffer__` of a class.
    void release(Vm& vm);
    // The attribute `obj`.
    Value shown_exporter() const;

    // memoryview(source). Release a view that the program never sees, or the next resize of `source` must collect.
    static Result<MemoryView*> of(Vm& vm, Value source, int64_t flags = kAnyBuffer);
    // Whether it can serve a consumer that asks with these flags.
    Status check_flags(Vm& vm, int64_t flags, bool is_of_view) const;
    // The same as of(), of what the native class exposes, whatever `__buffer__` is.
    static Result<MemoryView*> of_native(Vm& vm, Value source);
    // A view of the same bytes, with room for `new_dimension_count` dimensions. Those that both have are copied.
    MemoryView* derive(Vm& vm, size_t new_dimension_count) const;
};

// An object whose buffer is that of a view. A view of it is a copy of that view, and so has the same exporter.
struct ViewForwarder : Object {
    Field<MemoryView> view;  // null once released

    void trace(Tracer& trace) const { trace(view); }

    // The buffer hook of such a class.
    static Result<Buffer> buffer(Vm& vm, Object& self);
};

// The bytes of any object that has some. Unlike buffer_of(), it accepts a view with gaps, and copies that.
Result<std::string_view> gather_bytes(Vm& vm, Value source);

// The items of a view, which are in the `struct` module's native formats.

// Zero for a code that is not supported.
uint8_t size_of_item(char code);
Result<Value> unpack_item(Vm& vm, const MemoryView& view, const uint8_t* item);
// The item's bytes come first.
using PackedItem = std::array<int64_t, 2>;
Status pack_item(Vm& vm, const MemoryView& view, Value value, PackedItem& packed);
// The code of a native format, or zero.
char code_of_format(std::string_view format);

}  // namespace fathom
