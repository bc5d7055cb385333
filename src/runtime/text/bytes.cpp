// The storage of bytes and bytearray, and the buffer protocol.
#include "runtime/text/bytes.h"

#include <algorithm>
#include <bit>

#include "runtime/code/function.h"
#include "runtime/hooks.h"
#include "runtime/text/bytes_builder.h"
#include "runtime/text/units.h"
#include "runtime/types/type.h"

namespace fathom {
namespace {

using BufferFunction = Result<Buffer> (*)(Vm&, Object&);

BufferFunction buffer_function(Value value) {
    if (!value.is_object()) return nullptr;
    const ClassSpec* spec = value.as_object()->shape()->native;
    while (spec != nullptr && spec->buffer == nullptr) spec = spec->base;
    return spec != nullptr ? spec->buffer : nullptr;
}

size_t capacity_of(const ByteArray& array) {
    if (array.storage == nullptr) return 0;
    return static_cast<size_t>(array.storage->data() + array.storage->size - array.bytes);
}

// Moves the first `kept` bytes into new storage, the rest of which is unfilled.
void relocate(Vm& vm, ByteArray& array, size_t kept, size_t capacity) {
    ByteBuffer* storage = create_unfilled_buffer(vm, capacity);
    copy_bytes(storage->data(), array.bytes, kept);
    array.storage = storage;
    array.bytes = storage->data();
}

constexpr size_t kLeastSpare = 16;

// It counts no steps, which must not depend on how much memory is left. Adding the bytes pays for it.
[[gnu::noinline]] Status grow(Vm& vm, ByteArray& array, size_t total) {
    TRY(vm.check_size(total));
    // One large step is usually the only one, so only gradual growth gets much room to spare.
    const size_t capacity = ByteBuffer::size_for_growth(vm, total, array.length + array.length / 2 + kLeastSpare);
    if (array.storage != nullptr && array.bytes != array.storage->data() && array.storage->size >= capacity) {
        // A queue has walked to the end of its storage.
        array.bytes = static_cast<uint8_t*>(std::memmove(array.storage->data(), array.bytes, array.length));
        return {};
    }
    const size_t before = array.storage != nullptr ? static_cast<size_t>(array.bytes - array.storage->data()) : 0;
    if (ByteBuffer* larger = array.storage != nullptr ? array.storage->enlarge(vm, before + capacity) : nullptr) {
        array.storage = larger;
        array.bytes = larger->data() + before;
    } else {
        relocate(vm, array, array.length, capacity);
    }
    return {};
}

[[gnu::always_inline]] inline Status make_room(Vm& vm, ByteArray& array, size_t total) {
    return total <= capacity_of(array) ? Status() : grow(vm, array, total);
}

}  // namespace

Bytes* Bytes::allocate(Vm& vm, size_t length) {
    vm.poll_bytes(length);
    auto* bytes = vm.make<Bytes>(length);
    bytes->length = length;
    return bytes;
}

Bytes* allocate_unfilled_bytes(Vm& vm, size_t length) {
    vm.poll_bytes(length);
    auto* bytes = new (vm.heap.allocate_uninitialized(sizeof(Bytes) + length)) Bytes{};
    bytes->header = vm.core_header(Kind::Bytes);
    bytes->length = length;
    return bytes;
}

Bytes* Bytes::create(Vm& vm, std::string_view contents) {
    Bytes* bytes = allocate_unfilled_bytes(vm, contents.size());
    UnitWriter(bytes->data(), 1).copy(contents);
    return bytes;
}

ByteArray* ByteArray::create(Vm& vm, std::string_view contents) {
    auto* array = vm.make<ByteArray>();
    vm.poll_bytes(contents.size());
    relocate(vm, *array, 0, contents.size());
    UnitWriter(array->bytes, 1).copy(contents);
    array->length = contents.size();
    return array;
}

Status ByteArray::resize(Vm& vm, size_t new_length) {
    if (new_length < length) TRY(exports.check(vm));
    if (new_length > length) {
        const size_t added = new_length - length;
        std::memset(TRY(extend_unfilled(vm, *this, added)), 0, added);
    } else if (new_length < length && new_length + 4 * kLeastSpare < storage->size / 4 &&
               vm.has_room_for(2 * new_length)) {
        relocate(vm, *this, new_length, new_length + kLeastSpare);
    }
    length = new_length;
    return {};
}

Status ByteArray::append(Vm& vm, std::string_view more) {
    if (!more.empty()) TRY(exports.check(vm));
    if (more.size() > capacity_of(*this) - length) [[unlikely]] {
        more = apart_from(vm, more);
        TRY(grow(vm, *this, saturating_add(length, more.size())));
    }
    vm.poll_bytes(more.size());
    if (more.size() == 1) {
        bytes[length] = static_cast<uint8_t>(more[0]);
    } else if (!more.empty()) {
        std::memmove(bytes + length, more.data(), more.size());
    }
    length += more.size();
    return {};
}

std::string_view ByteArray::apart_from(Vm& vm, std::string_view other) const {
    if (storage == nullptr) return other;
    const uintptr_t offset = std::bit_cast<uintptr_t>(other.data()) - std::bit_cast<uintptr_t>(storage->data());
    return offset < storage->size ? Bytes::create(vm, other)->view() : other;
}

Result<uint8_t*> extend_unfilled(Vm& vm, ByteArray& array, size_t count) {
    if (count != 0) TRY(array.exports.check(vm));
    TRY(make_room(vm, array, saturating_add(array.length, count)));
    vm.poll_bytes(count);
    array.length += count;
    return array.bytes + array.length - count;
}

Status repeat_in_place(Vm& vm, ByteArray& array, size_t count) {
    const size_t size = array.size();
    if (size == 0 || count == 0) return array.resize(vm, 0);
    UnitWriter writer(TRY(extend_unfilled(vm, array, saturating_multiply(size, count - 1))), 1);
    writer.repeat({array.bytes, size, 1}, count - 1);
    return {};
}

Bytes* take_as_bytes(Vm& vm, ByteArray& array) {
    static_assert(sizeof(Bytes) == sizeof(ByteBuffer));
    constexpr size_t kShortestTaken = size_t{1} << 20;
    if (array.length < kShortestTaken || array.bytes != array.storage->data() ||
        !is_worth_keeping(array.length, array.storage->size)) {
        return nullptr;
    }
    vm.poll_bytes(array.length);  // as the copy would count
    auto* bytes = new (array.storage.get()) Bytes{};
    bytes->header = vm.core_header(Kind::Bytes);
    bytes->length = std::exchange(array.length, 0);
    array.storage = nullptr;
    array.bytes = nullptr;
    return bytes;
}

bool has_buffer(Value value) {
    return value.is_object() && !value.as_object()->type().special(Special::Buffer).is_absent_or_none();
}

bool has_native_buffer(Value value) {
    if (!has_buffer(value) || buffer_function(value) == nullptr) return false;
    const Type& type = value.as_object()->type();
    return type.is_native || type.special(Special::Buffer).is<NativeFunction>();
}

Result<Buffer> native_buffer_of(Vm& vm, Value value) { return buffer_function(value)(vm, *value.as_object()); }

Result<Buffer> buffer_of(Vm& vm, Value value) {
    if (value.is_exactly<Bytes>()) return Buffer{value.as<Bytes>().data(), value.as<Bytes>().size()};
    if (has_native_buffer(value)) return native_buffer_of(vm, value);
    if (has_buffer(value)) return borrow_buffer(vm, value, false);
    return vm.raise(TypeError, "a bytes-like object is required, not '{}'", vm.type_of(value));
}

Result<Buffer> writable_buffer_of(Vm& vm, Value value) {
    Buffer buffer;
    if (has_buffer(value))
        buffer = TRY(has_native_buffer(value) ? native_buffer_of(vm, value) : borrow_buffer(vm, value, true));
    if (buffer.is_writable) return buffer;
    return vm.raise(TypeError, "argument must be read-write bytes-like object, not {}", vm.type_of(value));
}

}  // namespace fathom
