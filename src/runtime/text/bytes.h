// bytes, bytearray, and access to the bytes of any object that exposes them.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "runtime/object.h"
#include "runtime/text/exports.h"

namespace fathom {

struct Bytes : Object {
    static constexpr Kind kKind = Kind::Bytes;
    using KindOwner = Bytes;
    static const ClassSpec kClass;

    size_t length;

    size_t size() const { return length; }
    uint8_t* data() { return reinterpret_cast<uint8_t*>(this + 1); }
    const uint8_t* data() const { return reinterpret_cast<const uint8_t*>(this + 1); }
    std::string_view view() const { return {reinterpret_cast<const char*>(this + 1), length}; }

    // Zeroed. Call Vm::check_size() first if the program chose the length.
    static Bytes* allocate(Vm& vm, size_t length);
    static Bytes* create(Vm& vm, std::string_view contents);
};

struct ByteArray : Object {
    static constexpr Kind kKind = Kind::ByteArray;
    using KindOwner = ByteArray;
    static const ClassSpec kClass;

    size_t length;
    uint8_t* bytes;  // inside `storage`, though perhaps not at its start; null while there is none
    Field<ByteBuffer> storage;
    Exports exports;

    size_t size() const { return length; }
    uint8_t* data() const { return bytes; }
    std::string_view view() const { return {reinterpret_cast<const char*>(bytes), length}; }
    // New bytes are zero. Growth is amortised. A change of size raises BufferError while a view is alive.
    Status resize(Vm& vm, size_t new_length);
    Status append(Vm& vm, std::string_view more);
    // `other` itself, or a copy if it lies in this array's storage, where a change would disturb it.
    std::string_view apart_from(Vm& vm, std::string_view other) const;

    void trace(Tracer& trace) const { trace(storage, exports.loan); }

    static ByteArray* create(Vm& vm, std::string_view contents);
};

// An object's contiguous bytes. They lie in the heap, and a local that points at them keeps them alive, so using a
// Buffer is safe even after Python code has resized its object. Its contents then mean nothing.
struct Buffer {
    uint8_t* data = nullptr;
    size_t size = 0;
    bool is_writable = false;
    char format = 'B';  // a `struct` code, with 'F' and 'D' for "Zf" and "Zd"
    uint8_t item_size = 1;
    Exports* exports = nullptr;  // of an object that can be resized

    std::string_view view() const { return {reinterpret_cast<const char*>(data), size}; }
};

bool has_buffer(Value value);
// Raises "a bytes-like object is required, not 'str'". These two may run Python code: a class's `__buffer__`.
Result<Buffer> buffer_of(Vm& vm, Value value);
Result<Buffer> writable_buffer_of(Vm& vm, Value value);
// Whether its `__buffer__` is that of its native class, so that they run none.
bool has_native_buffer(Value value);
// What the object's native class exposes, whatever its `__buffer__` is. That class must expose something.
Result<Buffer> native_buffer_of(Vm& vm, Value value);

// str.encode() and bytes.decode(). A null encoding is UTF-8, and null errors are "strict".
Result<Bytes*> encode_text(Vm& vm, Str& text, Str* encoding, Str* errors);
Result<Str*> decode_text(Vm& vm, std::string_view bytes, Str* encoding, Str* errors);

}  // namespace fathom
