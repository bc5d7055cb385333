// The class `bytearray`: the methods that change it. The others are those of bytes_methods.h and text.h.
//
// Converting an argument may run Python code that resizes the array, so every method converts first, and only then
// looks at the size.
#include <algorithm>

#include "builtins/containers/sequence.h"
#include "builtins/formatting/quoting.h"
#include "builtins/text/bytes_methods.h"
#include "builtins/text/memory_view.h"
#include "runtime/containers/tuple.h"
#include "runtime/text/bytes_builder.h"

namespace fathom {
namespace {

// self[begin:end] = replacement
Status splice(Vm& vm, ByteArray& self, size_t begin, size_t end, std::string_view replacement) {
    replacement = self.apart_from(vm, replacement);
    const size_t tail = self.size() - end;
    const size_t new_size = begin + replacement.size() + tail;
    if (new_size != self.size()) TRY(self.exports.check(vm));
    if (begin == 0 && new_size < self.size()) {
        // Shrinking at the front moves no bytes, so that an array can serve as a queue.
        self.bytes += self.size() - new_size;
        self.length = new_size;
    } else if (new_size != self.size()) {
        vm.poll_bytes(tail);
        if (new_size > self.size()) TRY(self.resize(vm, new_size));
        std::memmove(self.bytes + new_size - tail, self.bytes + end, tail);
        TRY(self.resize(vm, new_size));
    }
    UnitWriter(self.bytes + begin, 1).copy(replacement);
    vm.poll_bytes(replacement.size());
    return {};
}

Status erase_selection(Vm& vm, ByteArray& self, const Selection& selection) {
    if (selection.count == 0) return {};
    TRY(self.exports.check(vm));
    const size_t first = selection[selection.step > 0 ? 0 : selection.count - 1];
    const auto stride = static_cast<size_t>(std::abs(selection.step));
    vm.poll(selection.count + self.size() / 64);
    for (size_t erased = 0; erased < selection.count; ++erased) {
        const size_t begin = first + erased * stride + 1;
        const size_t end = erased + 1 == selection.count ? self.size() : begin + stride - 1;
        std::memmove(self.bytes + begin - erased - 1, self.bytes + begin, end - begin);
    }
    return self.resize(vm, self.size() - selection.count);
}

Result<std::string_view> assigned_bytes(Vm& vm, Value value) {
    const Type& type = vm.type_of(value);
    if (value.is<Str>() || value.is<Complex>() || type.special(Special::Index) || type.special(Special::Int) ||
        type.special(Special::Float)) {
        return vm.raise(TypeError, "can assign only bytes, buffers, or iterables of ints in range(0, 256)");
    }
    return initial_bytes(vm, Kind::ByteArray, value, nullptr, nullptr);
}

// The empty Value deletes.
Status assign_slice(Vm& vm, ByteArray& self, const Slice& slice, Value value) {
    const SliceBounds bounds = TRY(slice.unpack(vm));
    const std::string_view given = value ? TRY(assigned_bytes(vm, value)) : std::string_view();
    const Selection selection = bounds.select(self.size());
    if (selection.step == 1) return splice(vm, self, selection[0], selection[0] + selection.count, given);
    if (given.empty()) return erase_selection(vm, self, selection);
    if (given.size() != selection.count) {
        return vm.raise(ValueError, "attempt to assign bytes of size {} to extended slice of size {}", given.size(),
                        selection.count);
    }
    const Units source = self.apart_from(vm, given);
    vm.poll(selection.count / 8);
    uint8_t* target = self.bytes;
    for (size_t index = 0; index < selection.count; ++index) target[selection[index]] = source.data[index];
    return {};
}

// The empty Value deletes.
Status bytearray_assign(Vm& vm, ByteArray& self, Value key, Value value) {
    if (const Slice* slice = key.try_as<Slice>()) return assign_slice(vm, self, *slice, value);
    if (!key.is_small_int() && !has_index(vm, key)) {
        return vm.raise(TypeError, "bytearray indices must be integers or slices, not {}", vm.type_of(key));
    }
    const int64_t index = TRY(to_int64(vm, key, IndexError));
    const uint8_t byte = value ? TRY(to_byte(vm, value)) : 0;
    const size_t position = wrap_index(index, self.size());
    if (position >= self.size()) return vm.raise(IndexError, "bytearray index out of range");
    if (!value) return splice(vm, self, position, position + 1, {});
    self.bytes[position] = byte;
    return {};
}

Status bytearray_delete(Vm& vm, ByteArray& self, Value key) { return bytearray_assign(vm, self, key, Value()); }

Status bytearray_clear(Vm& vm, ByteArray& self) { return self.resize(vm, 0); }

Status bytearray_resize(Vm& vm, ByteArray& self, int64_t size) {
    if (size < 0) return vm.raise(ValueError, "Can only resize to positive sizes, got {}", size);
    return self.resize(vm, static_cast<size_t>(size));
}

Result<Bytes*> bytearray_take_bytes(Vm& vm, ByteArray& self, Value amount) {
    if (!amount.is_none() && !has_index(vm, amount)) return vm.raise(TypeError, "n must be an integer or None");
    const int64_t given = amount.is_none() ? static_cast<int64_t>(self.size()) : TRY(to_int64(vm, amount, IndexError));
    const size_t count = wrap_index(given, self.size());
    if (count > self.size()) {
        return vm.raise(IndexError, "can't take {} bytes outside size {}", static_cast<int64_t>(count), self.size());
    }
    TRY(self.exports.check(vm));
    // Never the storage itself: a method that is under way may still be writing there.
    Bytes* taken = Bytes::create(vm, self.view().substr(0, count));
    TRY(count == self.size() ? self.resize(vm, 0) : splice(vm, self, 0, count, {}));
    return taken;
}

Status bytearray_initialize(Vm& vm, ByteArray& self, Value source, OptionalStr encoding, OptionalStr errors) {
    TRY(self.exports.check(vm));
    TRY(bytearray_clear(vm, self));
    if (source && source.is_small_int() && source.as_small_int() >= 0 && encoding.text == nullptr &&
        errors.text == nullptr) {
        return self.resize(vm, static_cast<size_t>(source.as_small_int()));
    }
    return self.append(vm, TRY(initial_bytes(vm, Kind::ByteArray, source, encoding.text, errors.text)));
}

Status bytearray_append(Vm& vm, ByteArray& self, Value item) {
    const auto byte = static_cast<char>(TRY(to_byte(vm, item)));
    return self.append(vm, {&byte, 1});
}

Status bytearray_extend(Vm& vm, ByteArray& self, Value items) {
    if (has_buffer(items)) return self.append(vm, TRY(buffer_of(vm, items)).view());
    if (items.is<Str>() && !items.as<Str>().empty())
        return vm.raise(TypeError, "expected iterable of integers; got: 'str'");
    return self.append(vm, TRY(collect_bytes(vm, Kind::ByteArray, items, "can't extend bytearray with {}")));
}

Status bytearray_insert(Vm& vm, ByteArray& self, int64_t index, Value item) {
    const auto byte = static_cast<char>(TRY(to_byte(vm, item)));
    const size_t position = clamp_index(index, self.size());
    return splice(vm, self, position, position, {&byte, 1});
}

Result<uint8_t> bytearray_pop(Vm& vm, ByteArray& self, int64_t index) {
    if (self.size() == 0) return vm.raise(IndexError, "pop from empty bytearray");
    const size_t position = wrap_index(index, self.size());
    if (position >= self.size()) return vm.raise(IndexError, "pop index out of range");
    const uint8_t byte = self.bytes[position];
    TRY(splice(vm, self, position, position + 1, {}));
    return byte;
}

Status bytearray_remove(Vm& vm, ByteArray& self, Value item) {
    const auto byte = static_cast<char>(TRY(to_byte(vm, item)));
    const size_t position = self.view().find(byte);
    vm.poll_bytes(std::min(position, self.size()));
    if (position == std::string_view::npos) return vm.raise(ValueError, "value not found in bytearray");
    return splice(vm, self, position, position + 1, {});
}

void bytearray_reverse(Vm& vm, ByteArray& self) {
    vm.poll(self.size() / 8);
    uint8_t* low = self.bytes;
    uint8_t* high = low + self.size();
    for (; high - low >= 16; low += 8, high -= 8) {
        const uint64_t words[] = {__builtin_bswap64(load_unaligned<uint64_t>(high - 8)),
                                  __builtin_bswap64(load_unaligned<uint64_t>(low))};
        std::memcpy(low, &words[0], 8);
        std::memcpy(high - 8, &words[1], 8);
    }
    std::reverse(low, high);
}

ByteArray* bytearray_copy(Vm& vm, ByteArray& self) { return ByteArray::create(vm, self.view()); }

Result<ByteArray*> bytearray_add_in_place(Vm& vm, ByteArray& self, Value other) {
    if (!has_buffer(other)) return vm.raise(TypeError, "can't concat {} to {}", vm.type_of(other), self.type());
    TRY(other.is<Bytes>() ? self.append(vm, other.as<Bytes>().view()) : bytearray_extend(vm, self, other));
    return &self;
}

Result<ByteArray*> bytearray_repeat_in_place(Vm& vm, ByteArray& self, Value times) {
    const size_t count = TRY(repeat_count(vm, times));
    TRY(repeat_in_place(vm, self, count));
    return &self;
}

template <Comparison Which>
Result<Value> bytearray_compare(Vm& vm, ByteArray& self, Value other) {
    if (!has_buffer(other)) return Value::not_implemented();
    const Result<Buffer> buffer = buffer_of(vm, other);
    if (buffer.raised()) {
        vm.take_pending();
        return Value::not_implemented();
    }
    vm.poll_bytes(std::min(self.size(), buffer.value().size));
    return Value::boolean(holds(Which, self.view(), buffer.value().view()));
}

Str* bytearray_repr(Vm& vm, ByteArray& self) {
    StrBuilder builder(vm);
    builder.append(*self.type().name);
    builder.append('(');
    append_bytes_literal(vm, builder, self.view());
    builder.append(')');
    return builder.finish();
}

// Protocols before the third have no form for bytes.
Result<Tuple*> bytearray_reduce_for(Vm& vm, ByteArray& self, int64_t protocol) {
    const Value state = TRY(call_method(vm, &self, vm.name("__getstate__")));
    Tuple* arguments = self.size() == 0 ? vm.empty_tuple
                       : protocol < 3   ? Tuple::of(vm, str_from_units(vm, self.view()), &vm.name("latin-1"))
                                        : Tuple::of(vm, Bytes::create(vm, self.view()));
    return Tuple::of(vm, &self.type(), arguments, state);
}

Result<Tuple*> bytearray_reduce(Vm& vm, ByteArray& self) { return bytearray_reduce_for(vm, self, 2); }

// These two count as CPython does, with its header and a terminator.
size_t bytearray_allocation(Vm& /*vm*/, ByteArray& self) { return self.size() == 0 ? 0 : self.storage->size + 1; }

size_t bytearray_size_of(Vm& vm, ByteArray& self) { return 64 + bytearray_allocation(vm, self); }

Result<Buffer> bytearray_buffer(Vm& /*vm*/, Object& object) {
    auto& self = static_cast<ByteArray&>(object);
    return Buffer{self.data(), self.size(), true, 'B', 1, &self.exports};
}

constexpr Definition kMethods[] = {
    blank_constructor(),
    method<"__init__(self, /, source=?, encoding=?, errors=?)", bytearray_initialize>(),
    FATHOM_COMPARISON_METHODS(bytearray_compare),
    method<"__repr__(self, /)", bytearray_repr>(),
    method<"__str__(self, /)", bytearray_repr>(),
    method<"__setitem__(self, key, value, /)", bytearray_assign>(),
    method<"__delitem__(self, key, /)", bytearray_delete>(),
    method<"__iadd__(self, value, /)", bytearray_add_in_place>().as_last_resort(),
    method<"__imul__(self, value, /)", bytearray_repeat_in_place>().as_last_resort(),
    method<"__reduce__(self, /)", bytearray_reduce>(),
    method<"__reduce_ex__(self, proto=0, /)", bytearray_reduce_for>(),
    method<"__alloc__(self, /)", bytearray_allocation>(),
    method<"__sizeof__(self, /)", bytearray_size_of>(),
    method<"append(self, item, /)", bytearray_append>(),
    method<"clear(self, /)", bytearray_clear>(),
    method<"copy(self, /)", bytearray_copy>(),
    method<"extend(self, iterable_of_ints, /)", bytearray_extend>(),
    method<"insert(self, index, item, /)", bytearray_insert>(),
    method<"pop(self, index=-1, /)", bytearray_pop>(),
    method<"remove(self, value, /)", bytearray_remove>(),
    method<"resize(self, size, /)", bytearray_resize>(),
    method<"reverse(self, /)", bytearray_reverse>(),
    method<"take_bytes(self, n=None, /)", bytearray_take_bytes>(),
};

}  // namespace

constinit const ClassSpec ByteArray::kClass =
    describe_class<ByteArray>("bytearray", kMethods, kSubclassable | kMatchesSelf | kUnhashable,
                              {.buffer = bytearray_buffer, .finish = add_bytes_methods});

}  // namespace fathom
