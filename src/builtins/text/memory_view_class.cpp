// The class `memoryview`. Each method converts its arguments first, which may release the view or resize its exporter,
// and only then asks where the bytes are.
#include "builtins/containers/sequence.h"
#include "builtins/text/bytes_methods.h"
#include "builtins/text/memory_view.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"

namespace fathom {
namespace {

using Dimension = MemoryView::Dimension;

bool is_byte_code(char code) { return code == 'B' || code == 'b' || code == 'c'; }

Result<MemoryView*> view_new(Vm& vm, Type& /*type*/, Value source) { return MemoryView::of(vm, source); }

Result<MemoryView*> view_from_flags(Vm& vm, Type& /*type*/, Value source, int64_t flags) {
    return MemoryView::of(vm, source, flags);
}

// ---- Subscripts

enum class KeyForm : uint8_t { Indexes, Slices, Invalid };

KeyForm classify(Vm& vm, Values keys) {
    size_t indexes = 0;
    size_t slices = 0;
    for (const Value key : keys) {
        vm.poll();
        indexes += key.is_small_int() || has_index(vm, key) ? 1 : 0;
        slices += key.is<Slice>() ? 1 : 0;
    }
    return indexes == keys.size() ? KeyForm::Indexes : slices == keys.size() ? KeyForm::Slices : KeyForm::Invalid;
}

// The distance in bytes from the first item to the one that `key`, an index or a tuple of them, selects.
[[gnu::noinline]] Result<int64_t> any_item_distance(Vm& vm, const MemoryView& self, Value key) {
    if (self.dimension_count == 0) {
        if (key == Value::ellipsis() || key == vm.empty_tuple) return 0;
        return vm.raise(TypeError, "invalid indexing of 0-dim memory");
    }
    const Values keys = key.is<Tuple>() ? key.as<Tuple>().values() : Values(&key, 1);
    const KeyForm form = classify(vm, keys);
    if (form == KeyForm::Invalid) return vm.raise(TypeError, "memoryview: invalid slice key");
    if (form == KeyForm::Slices) return vm.raise(NotImplementedError, "multi-dimensional slicing is not implemented");
    if (keys.size() < self.dimension_count) {
        return vm.raise(NotImplementedError, "{}sub-views are not implemented",
                        key.is<Tuple>() ? "" : "multi-dimensional ");
    }
    if (keys.size() > self.dimension_count) {
        return vm.raise(TypeError, "cannot index {}-dimension view with {}-element tuple", self.dimension_count,
                        keys.size());
    }
    int64_t distance = 0;
    for (size_t level = 0; level < keys.size(); ++level) {
        const Dimension dimension = self.dimensions()[level];
        const size_t position = wrap_index(TRY(to_int64(vm, keys[level], IndexError)), dimension.extent);
        if (position >= dimension.extent) return vm.raise(IndexError, "index out of bounds on dimension {}", level + 1);
        distance += static_cast<int64_t>(position) * dimension.stride;
    }
    return distance;
}

Result<int64_t> item_distance(Vm& vm, const MemoryView& self, Value key) {
    const bool is_position = self.dimension_count == 1 && key.is_small_int() &&
                             static_cast<size_t>(key.as_small_int()) < self.dimensions()[0].extent;
    return is_position ? key.as_small_int() * self.dimensions()[0].stride : any_item_distance(vm, self, key);
}

Result<MemoryView*> slice_of(Vm& vm, const MemoryView& self, const Slice& slice) {
    TRY(self.check_shareable(vm));
    MemoryView* part = self.derive(vm, self.dimension_count);
    Dimension& outer = part->dimensions()[0];
    const Selection selection = TRY(slice.unpack(vm)).select(outer.extent);
    if (selection.count != 0) part->offset += static_cast<size_t>(selection.start * outer.stride);
    outer.extent = selection.count;
    // A stride can overflow only if there is no second item for it to lead to.
    if (__builtin_mul_overflow(outer.stride, selection.step, &outer.stride)) outer.stride = self.item_size;
    return part;
}

Result<Value> view_subscript(Vm& vm, MemoryView& self, Value key) {
    TRY(self.check_usable(vm));
    if (self.dimension_count == 0 && key == Value::ellipsis()) return &self;
    if (self.dimension_count != 0 && key.is<Slice>()) return slice_of(vm, self, key.as<Slice>());
    const int64_t distance = TRY(item_distance(vm, self, key));
    return unpack_item(vm, self, TRY(self.locate(vm)) + distance);
}

bool have_same_shape(const MemoryView& left, const MemoryView& right) {
    if (left.dimension_count != right.dimension_count) return false;
    for (size_t level = 0; level < left.dimension_count; ++level) {
        if (left.dimensions()[level].extent != right.dimensions()[level].extent) return false;
        if (left.dimensions()[level].extent == 0) break;
    }
    return true;
}

Status copy_items(Vm& vm, const MemoryView& target, const MemoryView& source) {
    if (source.code != target.code || !have_same_shape(source, target)) {
        return vm.raise(ValueError, "memoryview assignment: lvalue and rvalue have different structures");
    }
    const std::string_view bytes = TRY(source.gather(vm));
    uint8_t* first = TRY(target.locate(vm));
    vm.poll_bytes(bytes.size());
    if (target.is_c_contiguous()) {
        if (!bytes.empty()) std::memmove(first, bytes.data(), bytes.size());
        return {};
    }
    const Bytes* snapshot = Bytes::create(vm, bytes);  // the two may overlap
    const Dimension dimension = target.dimensions()[0];
    for (size_t index = 0; index < dimension.extent; ++index) {
        vm.poll();
        copy_bytes(first + static_cast<int64_t>(index) * dimension.stride, snapshot->data() + index * target.item_size,
                   target.item_size);
    }
    return {};
}

Status assign_slice(Vm& vm, MemoryView& self, const Slice& slice, Value value) {
    if (!has_buffer(value)) TRY(buffer_of(vm, value));
    MemoryView& source = *TRY(MemoryView::of(vm, value));
    MemoryView& target = *TRY(slice_of(vm, self, slice));
    TRY(self.check_usable(vm));
    TRY(copy_items(vm, target, source));
    target.release(vm);
    source.release(vm);
    return {};
}

// The empty Value asks to delete.
Status view_assign(Vm& vm, MemoryView& self, Value key, Value value) {
    TRY(self.check_usable(vm));
    if (!self.is_writable) return vm.raise(TypeError, "cannot modify read-only memory");
    if (!value) return vm.raise(TypeError, "cannot delete memory");
    if (key.is<Slice>() && self.dimension_count == 1) return assign_slice(vm, self, key.as<Slice>(), value);
    const Values keys = key.is<Tuple>() ? key.as<Tuple>().values() : Values(&key, 1);
    if (!key.is_small_int() && self.dimension_count != 0 && classify(vm, keys) == KeyForm::Slices) {
        return vm.raise(NotImplementedError, "memoryview slice assignments are currently restricted to ndim = 1");
    }
    const int64_t distance = TRY(item_distance(vm, self, key));
    PackedItem bits{};
    TRY(pack_item(vm, self, value, bits));
    uint8_t* item = TRY(self.locate(vm)) + distance;
    if (self.item_size == 1) {
        *item = static_cast<uint8_t>(bits[0]);
    } else {
        std::memcpy(item, bits.data(), std::min<size_t>(self.item_size, sizeof bits));
    }
    return {};
}

Status view_delete(Vm& vm, MemoryView& self, Value key) { return view_assign(vm, self, key, Value()); }

Result<size_t> view_length(Vm& vm, MemoryView& self) {
    TRY(self.check_usable(vm));
    if (self.dimension_count == 0) return vm.raise(TypeError, "0-dim memory has no length");
    return self.dimensions()[0].extent;
}

// ---- Conversions

Result<Value> nested_list(Vm& vm, const MemoryView& view, const uint8_t* first, std::span<const Dimension> dimensions) {
    if (dimensions.empty()) return unpack_item(vm, view, first);
    vm.guard_stack();
    TRY(vm.check_size(saturating_multiply(dimensions[0].extent, sizeof(Value))));
    List* items = List::allocate(vm, dimensions[0].extent);
    for (size_t index = 0; index < items->size(); ++index) {
        vm.poll();
        const uint8_t* item = first + static_cast<int64_t>(index) * dimensions[0].stride;
        (*items)[index] = TRY(dimensions.size() == 1 ? unpack_item(vm, view, item)
                                                     : nested_list(vm, view, item, dimensions.subspan(1)));
    }
    return items;
}

Result<Value> view_to_list(Vm& vm, MemoryView& self) {
    return nested_list(vm, self, TRY(self.locate(vm)), self.dimensions());
}

Result<Bytes*> view_to_bytes(Vm& vm, MemoryView& self, Str* order) {
    TRY(self.check_usable(vm));
    if (order != nullptr && !order->equals("C") && !order->equals("F") && !order->equals("A")) {
        return vm.raise(ValueError, "order must be 'C', 'F' or 'A'");
    }
    return Bytes::create(vm, TRY(self.gather(vm, order != nullptr && order->equals("F"))));
}

Result<Str*> view_hexadecimal(Vm& vm, MemoryView& self, Value separator, int64_t group_size) {
    const Hold hold(vm, self.hold_count);
    return to_hexadecimal(vm, TRY(self.gather(vm)), separator, group_size);
}

Result<MemoryView*> view_to_read_only(Vm& vm, MemoryView& self) {
    MemoryView* view = TRY(MemoryView::of(vm, &self));
    view->is_writable = false;
    return view;
}

Result<Values> shape_argument(Vm& vm, const MemoryView& self, Value shape) {
    if (!shape.is<List>() && !shape.is<Tuple>()) return vm.raise(TypeError, "shape must be a list or a tuple");
    const Values extents = shape.is<List>() ? shape.as<List>().values() : shape.as<Tuple>().values();
    if (extents.size() > MemoryView::kMostDimensions) {
        return vm.raise(ValueError, "memoryview: number of dimensions must not exceed {}", MemoryView::kMostDimensions);
    }
    if (self.dimension_count != 1 && extents.size() != 1) {
        return vm.raise(TypeError, "memoryview: cast must be 1D -> ND or ND -> 1D");
    }
    return extents;
}

// Lays the view out as a C array.
Status reshape(Vm& vm, MemoryView& view, Values extents, size_t byte_size) {
    size_t size = view.item_size;
    for (size_t level = extents.size(); level-- > 0;) {
        if (!is_int(extents[level]))
            return vm.raise(TypeError, "memoryview.cast(): elements of shape must be integers");
        const int64_t extent = TRY(to_int64(vm, extents[level]));
        if (extent <= 0) return vm.raise(ValueError, "memoryview.cast(): elements of shape must be integers > 0");
        view.dimensions()[level] = {static_cast<size_t>(extent), static_cast<int64_t>(size)};
        size = saturating_multiply(size, static_cast<size_t>(extent));
        if (size > INT64_MAX) return vm.raise(ValueError, "memoryview.cast(): product(shape) > SSIZE_MAX");
    }
    if (size != byte_size) return vm.raise(TypeError, "memoryview: product(shape) * itemsize != buffer size");
    return {};
}

Result<MemoryView*> view_cast(Vm& vm, MemoryView& self, Str& format, Value shape) {
    TRY(self.check_shareable(vm));
    if (!self.is_c_contiguous()) return vm.raise(TypeError, "memoryview: casts are restricted to C-contiguous views");
    if ((shape || self.dimension_count != 1) && self.item_count() == 0) {
        return vm.raise(TypeError, "memoryview: cannot cast view with zeros in shape or strides");
    }
    const Values extents = shape ? TRY(shape_argument(vm, self, shape)) : Values();
    const char code = code_of_format(format.is_ascii ? format.latin1() : "");
    if (code == 0) {
        return vm.raise(ValueError,
                        "memoryview: destination format must be a native format prefixed with an optional '@'");
    }
    if (!is_byte_code(self.code) && !is_byte_code(code)) {
        return vm.raise(TypeError, "memoryview: cannot cast between two non-byte formats");
    }
    MemoryView* view = self.derive(vm, shape ? extents.size() : 1);
    view->format = exact_str(vm, format);
    view->code = code;
    view->item_size = size_of_item(code);
    if (self.byte_size() % view->item_size != 0) {
        return vm.raise(TypeError, "memoryview: length is not a multiple of itemsize");
    }
    if (shape) {
        TRY(reshape(vm, *view, extents, self.byte_size()));
    } else {
        view->dimensions()[0] = {self.byte_size() / view->item_size, view->item_size};
    }
    return view;
}

// ---- Comparison

Result<bool> have_equal_items(Vm& vm, const MemoryView& left, const MemoryView& right) {
    if (!have_same_shape(left, right) || size_of_item(left.code) == 0 || size_of_item(right.code) == 0) return false;
    const Units left_bytes = TRY(left.gather(vm));
    const Units right_bytes = TRY(right.gather(vm));
    vm.poll_bytes(left_bytes.size);
    if (left.code == right.code && is_byte_code(left.code)) return left_bytes.bytes() == right_bytes.bytes();
    for (size_t index = 0, count = left.item_count(); index < count; ++index) {
        vm.poll();
        const Value first = TRY(unpack_item(vm, left, left_bytes.data + index * left.item_size));
        const Value second = TRY(unpack_item(vm, right, right_bytes.data + index * right.item_size));
        if (!TRY(comparison_holds(vm, Comparison::Equal, first, second))) return false;
    }
    return true;
}

template <Comparison Which>
Result<Value> view_compare(Vm& vm, MemoryView& self, Value other) {
    if constexpr (!is_equality(Which)) return Value::not_implemented();
    const bool is_released = !self.exporter || (other.is<MemoryView>() && !other.as<MemoryView>().exporter);
    if (!is_released && !has_buffer(other)) return Value::not_implemented();
    if (is_released) return Value::boolean(holds(Which, other == &self, true));
    const Result<MemoryView*> viewed = other.is<MemoryView>() ? &other.as<MemoryView>() : MemoryView::of(vm, other);
    if (viewed.raised()) {
        vm.take_pending();
        return Value::not_implemented();
    }
    const bool is_equal = TRY(have_equal_items(vm, self, *viewed.value()));
    if (other != viewed.value()) viewed.value()->release(vm);
    return Value::boolean(holds(Which, is_equal, true));
}

Result<uint32_t> view_hash(Vm& vm, MemoryView& self) {
    if (self.cached_hash != 0) return self.cached_hash;
    TRY(self.check_usable(vm));
    if (self.is_writable) return vm.raise(ValueError, "cannot hash writable memoryview object");
    if (!is_byte_code(self.code)) {
        return vm.raise(ValueError, "memoryview: hashing is restricted to formats 'B', 'b' or 'c'");
    }
    const Hold hold(vm, self.hold_count);
    TRY(hash_of(vm, self.shown_exporter()));
    const std::string_view bytes = TRY(self.gather(vm));
    vm.poll_bytes(bytes.size());
    return self.cached_hash = hash_bytes(bytes.data(), bytes.size());
}

// ---- Iteration

struct ViewIterator : Object {
    static const ClassSpec kClass;

    Field<MemoryView> view;
    size_t position;

    void trace(Tracer& trace) const { trace(view); }
};

Result<Value> next_item_of_view(Vm& vm, ViewIterator& self) {
    const Dimension dimension = self.view->dimensions()[0];
    if (self.position == dimension.extent) return Value();
    const uint8_t* first = TRY(self.view->locate(vm));
    return unpack_item(vm, *self.view, first + static_cast<int64_t>(self.position++) * dimension.stride);
}

constexpr Definition kIteratorMethods[] = {iter_self_method(), next_method<next_item_of_view>()};
constinit const ClassSpec ViewIterator::kClass = describe_class<ViewIterator>("memory_iterator", kIteratorMethods);

Result<Value> view_iterate(Vm& vm, MemoryView& self) {
    TRY(self.check_usable(vm));
    if (self.dimension_count == 0) return vm.raise(TypeError, "invalid indexing of 0-dim memory");
    if (self.dimension_count != 1) {
        return vm.raise(NotImplementedError, "multi-dimensional sub-views are not implemented");
    }
    auto* iterator = vm.make<ViewIterator>();
    iterator->view = &self;
    return iterator;
}

Result<size_t> view_count(Vm& vm, MemoryView& self, Value wanted) {
    const Value items = TRY(view_iterate(vm, self));
    size_t count = 0;
    while (const Value item = TRY(next_item(vm, items))) count += TRY(same_or_equal(vm, item, wanted)) ? 1 : 0;
    return count;
}

Result<size_t> view_index(Vm& vm, MemoryView& self, Value wanted, Value start, Value stop) {
    const int64_t begin = TRY(search_bound(vm, start, 0));
    const int64_t end = TRY(search_bound(vm, stop, INT64_MAX));
    TRY(self.check_usable(vm));
    if (self.dimension_count == 0) return vm.raise(TypeError, "invalid lookup on 0-dim memory");
    if (self.dimension_count != 1) return vm.raise(NotImplementedError, "multi-dimensional lookup is not implemented");
    const size_t size = self.dimensions()[0].extent;
    for (size_t index = clamp_index(begin, size); index < clamp_index(end, size); ++index) {
        vm.poll();
        if (TRY(same_or_equal(vm, TRY(view_subscript(vm, self, make_unsigned_int(vm, index))), wanted))) return index;
    }
    return vm.raise(ValueError, "memoryview.index(x): x not found");
}

// ---- Lifetime and attributes

Status view_release(Vm& vm, MemoryView& self) {
    if (self.hold_count != 0) {
        return vm.raise(BufferError, "memoryview has {} exported buffer{}", self.hold_count,
                        self.hold_count == 1 ? "" : "s");
    }
    self.release(vm);
    return {};
}

Result<MemoryView*> view_enter(Vm& vm, MemoryView& self) {
    TRY(self.check_usable(vm));
    return &self;
}

Status view_exit(Vm& vm, MemoryView& self, Values /*exception*/) { return view_release(vm, self); }

Str* view_repr(Vm& vm, MemoryView& self) {
    return format_text(vm, "<{}memory at 0x{x}>", self.exporter ? "" : "released ", identity_of(vm, &self));
}

// A field or a const method, which a released view refuses.
template <auto Member>
Result<Value> read(Vm& vm, MemoryView& self) {
    TRY(self.check_usable(vm));
    if constexpr (std::is_member_function_pointer_v<decltype(Member)>) {
        return to_python(vm, (self.*Member)());
    } else {
        return to_python(vm, self.*Member);
    }
}

template <auto Member>
Result<Tuple*> read_dimensions(Vm& vm, MemoryView& self) {
    TRY(self.check_usable(vm));
    Tuple* numbers = Tuple::allocate(vm, self.dimension_count);
    for (size_t level = 0; level < numbers->size(); ++level) {
        numbers->slots()[level] = make_int(vm, static_cast<int64_t>(self.dimensions()[level].*Member));
    }
    return numbers;
}

Result<Tuple*> view_suboffsets(Vm& vm, MemoryView& self) {
    TRY(self.check_usable(vm));
    return vm.empty_tuple;
}

Result<bool> view_is_read_only(Vm& vm, MemoryView& self) {
    TRY(self.check_usable(vm));
    return !self.is_writable;
}

Result<Buffer> view_buffer(Vm& vm, Object& object) {
    const auto& self = static_cast<MemoryView&>(object);
    uint8_t* first = TRY(self.locate(vm));
    if (!self.is_c_contiguous()) return vm.raise(BufferError, "memoryview: underlying buffer is not C-contiguous");
    return Buffer{first, self.byte_size(), self.is_writable, self.code, self.item_size};
}

constexpr Definition kMethods[] = {
    constructor<"__new__(cls, /, object)", view_new>(),
    FATHOM_COMPARISON_METHODS(view_compare),
    method<"__hash__(self, /)", view_hash>(),
    method<"__repr__(self, /)", view_repr>(),
    method<"__len__(self, /)", view_length>(),
    method<"__getitem__(self, key, /)", view_subscript>(),
    method<"__setitem__(self, key, value, /)", view_assign>(),
    method<"__delitem__(self, key, /)", view_delete>(),
    method<"__iter__(self, /)", view_iterate>(),
    method<"__enter__(self, /)", view_enter>(),
    method<"__exit__(self, /, *exc_info)", view_exit>(),
    method<"cast(self, /, format, shape=?)", view_cast>(),
    method<"count(self, value, /)", view_count>(),
    method<"index(self, value, start=0, stop=?, /)", view_index>(),
    class_method<"_from_flags(cls, /, object, flags)", view_from_flags>(),
    generic_alias_method(),
    method<"hex(self, /, sep=?, bytes_per_sep=1)", view_hexadecimal>(),
    method<"release(self, /)", view_release>(),
    method<"tobytes(self, /, order=None)", view_to_bytes>(),
    method<"tolist(self, /)", view_to_list>(),
    method<"toreadonly(self, /)", view_to_read_only>(),
    property<"c_contiguous", read<&MemoryView::is_c_contiguous>>(),
    property<"contiguous", read<&MemoryView::is_c_contiguous>>(),
    property<"f_contiguous", read<&MemoryView::is_fortran_contiguous>>(),
    property<"format", read<&MemoryView::format>>(),
    property<"itemsize", read<&MemoryView::item_size>>(),
    property<"nbytes", read<&MemoryView::byte_size>>(),
    property<"ndim", read<&MemoryView::dimension_count>>(),
    property<"obj", read<&MemoryView::shown_exporter>>(),
    property<"readonly", view_is_read_only>(),
    property<"shape", read_dimensions<&Dimension::extent>>(),
    property<"strides", read_dimensions<&Dimension::stride>>(),
    property<"suboffsets", view_suboffsets>(),
};

}  // namespace

constinit const ClassSpec MemoryView::kClass =
    describe_class<MemoryView>("memoryview", kMethods, kWeakReferable | kMatchesSequence, {.buffer = view_buffer});

}  // namespace fathom
