// The geometry of a memoryview, and the conversion of its items.
#include "builtins/text/memory_view.h"

#include <algorithm>

#include "runtime/numbers/conversions.h"
#include "runtime/numbers/numbers.h"
#include "runtime/protocols/protocols.h"
#include "runtime/text/units.h"
#include "runtime/types/type.h"

namespace fathom {
namespace {

bool is_signed_code(char code) {
    return code == 'b' || code == 'h' || code == 'i' || code == 'l' || code == 'q' || code == 'n';
}

// Whether the dimensions, from the one that varies fastest, leave no gaps.
template <class Iterator>
bool is_dense(Iterator first, Iterator last, size_t item_size) {
    for (auto expected = static_cast<int64_t>(item_size); first != last; ++first) {
        if (first->extent > 1 && first->stride != expected) return false;
        expected *= static_cast<int64_t>(first->extent);
    }
    return true;
}

Raised reject_item(Vm& vm, const MemoryView& view, ExceptionId kind) {
    std::string_view format = view.format->latin1();
    if (format.starts_with('@')) format.remove_prefix(1);
    return vm.raise(kind, "memoryview: invalid {} for format '{}'", kind == TypeError ? "type" : "value", format);
}

// Rewords the error of a conversion.
Raised reject_conversion(Vm& vm, const MemoryView& view) {
    if (vm.catch_pending(TypeError)) return reject_item(vm, view, TypeError);
    if (vm.catch_pending(OverflowError) || vm.catch_pending(ValueError)) return reject_item(vm, view, ValueError);
    return {};
}

Raised reject_format(Vm& vm, const MemoryView& view) {
    return vm.raise(NotImplementedError, "memoryview: format {} not supported", view.format);
}

Result<int64_t> pack_integer(Vm& vm, const MemoryView& view, Value value) {
    const Result<Integer> converted = value.is_small_int() ? Integer{value} : to_integer(vm, value);
    if (converted.raised()) return reject_conversion(vm, view);
    const Value integer = converted.value().value;
    __int128 number = integer.as_small_int();
    if (const BigInt* large = integer.try_as<BigInt>()) {
        if (large->size() > 1) return reject_item(vm, view, ValueError);
        number = large->is_negative() ? -__int128{large->limbs()[0]} : __int128{large->limbs()[0]};
    }
    const __int128 range = __int128{1} << (8 * view.item_size);
    const __int128 least = is_signed_code(view.code) || (view.code == 'P' && number < 0) ? -range / 2 : 0;
    if (number < least || number >= least + range) return reject_item(vm, view, ValueError);
    return static_cast<int64_t>(number);
}

Result<int64_t> pack_word(Vm& vm, const MemoryView& view, Value value) {
    if (view.code == '?') return TRY(is_true(vm, value)) ? 1 : 0;
    if (view.code == 'c') {
        if (!value.is<Bytes>()) return reject_item(vm, view, TypeError);
        if (value.as<Bytes>().size() != 1) return reject_item(vm, view, ValueError);
        return value.as<Bytes>().data()[0];
    }
    if (view.code != 'f' && view.code != 'd' && view.code != 'e') return pack_integer(vm, view, value);
    const Result<double> number = to_double(vm, value);
    if (number.raised()) return reject_conversion(vm, view);
    if (view.code == 'd') return std::bit_cast<int64_t>(number.value());
    if (view.code == 'f') return std::bit_cast<uint32_t>(static_cast<float>(number.value()));
    const uint16_t bits = floats::to_half(number.value());
    if (std::isinf(floats::from_half(bits)) && !std::isinf(number.value())) return reject_item(vm, view, ValueError);
    return bits;
}

}  // namespace

size_t MemoryView::item_count() const {
    size_t count = 1;
    for (const Dimension& dimension : dimensions()) count *= dimension.extent;
    return count;
}

bool MemoryView::is_c_contiguous() const {
    const std::span<Dimension> all = dimensions();
    if (all.size() == 1) return all[0].extent == 1 || all[0].stride == item_size;
    return item_count() == 0 || is_dense(all.rbegin(), all.rend(), item_size);
}

bool MemoryView::is_fortran_contiguous() const {
    const std::span<Dimension> all = dimensions();
    return all.size() == 1 ? is_c_contiguous() : item_count() == 0 || is_dense(all.begin(), all.end(), item_size);
}

Status MemoryView::check_usable(Vm& vm) const {
    return exporter ? Status() : vm.raise(ValueError, "operation forbidden on released memoryview object");
}

Status MemoryView::check_shareable(Vm& vm) const {
    TRY(check_usable(vm));
    return is_restricted ? vm.raise(ValueError, "cannot create new view on restricted memoryview") : Status();
}

Result<uint8_t*> MemoryView::locate(Vm& vm) const {
    TRY(check_usable(vm));
    vm.guard_stack();
    const Buffer present = exporter.is<ByteArray>()
                               ? Buffer{exporter.as<ByteArray>().data(), exporter.as<ByteArray>().size()}
                               : TRY(native_buffer_of(vm, exporter));
    size_t end = offset + item_size;
    for (const Dimension& dimension : dimensions()) {
        if (dimension.extent == 0) return present.data;
        if (dimension.stride > 0) end += (dimension.extent - 1) * static_cast<size_t>(dimension.stride);
    }
    if (end > present.size) return vm.raise(BufferError, "memoryview: the underlying object has shrunk");
    return present.data + offset;
}

Result<std::string_view> MemoryView::gather(Vm& vm, bool in_fortran_order) const {
    const uint8_t* first = TRY(locate(vm));
    const size_t count = item_count();
    if (in_fortran_order ? is_fortran_contiguous() : is_c_contiguous()) return Units(first, byte_size(), 1).bytes();
    Bytes* bytes = Bytes::allocate(vm, byte_size());
    const std::span<Dimension> all = dimensions();
    for (size_t index = 0; index < count; ++index) {
        vm.poll();
        const uint8_t* item = first;
        for (size_t level = 0, rest = index; level < all.size(); ++level) {
            const Dimension& dimension = all[in_fortran_order ? level : all.size() - 1 - level];
            item += static_cast<int64_t>(rest % dimension.extent) * dimension.stride;
            rest /= dimension.extent;
        }
        copy_bytes(bytes->data() + index * item_size, item, item_size);
    }
    return bytes->view();
}

MemoryView* MemoryView::derive(Vm& vm, size_t new_dimension_count) const {
    ByteBuffer* new_layout = ByteBuffer::create(vm, new_dimension_count * sizeof(Dimension));
    auto* view = vm.make<MemoryView>();
    view->exporter = exporter;
    view->loan = loan;
    if (loan != nullptr) ++loan->view_count;
    view->format = format;
    view->offset = offset;
    view->dimension_count = static_cast<uint8_t>(new_dimension_count);
    view->item_size = item_size;
    view->code = code;
    view->is_writable = is_writable;
    view->layout = new_layout;
    std::copy_n(dimensions().begin(), std::min(dimension_count, view->dimension_count), view->dimensions().begin());
    return view;
}

Result<Buffer> ViewForwarder::buffer(Vm& vm, Object& self) {
    vm.guard_stack();
    if (MemoryView* view = static_cast<ViewForwarder&>(self).view) return buffer_of(vm, view);
    return vm.raise(ValueError, "operation forbidden on released {} object", self.type().name);
}

Result<MemoryView*> MemoryView::of_native(Vm& vm, Value source) {
    const bool is_forwarder = vm.type_of(source).native->buffer == ViewForwarder::buffer;
    if (is_forwarder && source.as<ViewForwarder>().view != nullptr) source = source.as<ViewForwarder>().view;
    if (const MemoryView* other = source.try_as<MemoryView>()) {
        TRY(other->check_shareable(vm));
        return other->derive(vm, other->dimension_count);
    }
    const Buffer buffer = TRY(native_buffer_of(vm, source));
    auto* view = vm.make<MemoryView>();
    view->exporter = source;
    view->format = buffer.format == 'F'   ? &vm.name("Zf")
                   : buffer.format == 'D' ? &vm.name("Zd")
                                          : Str::from_character(vm, static_cast<char32_t>(buffer.format));
    view->item_size = buffer.item_size;
    view->code = buffer.format;
    view->is_writable = buffer.is_writable;
    view->layout = ByteBuffer::create(vm, sizeof(Dimension));
    view->dimension_count = 1;
    view->dimensions()[0] = {buffer.size / buffer.item_size, buffer.item_size};
    if (buffer.exports != nullptr) {
        view->loan = &buffer.exports->lend(vm);
        ++view->loan->view_count;
    }
    return view;
}

Result<std::string_view> gather_bytes(Vm& vm, Value source) {
    if (const MemoryView* view = source.try_as<MemoryView>()) return view->gather(vm);
    if (has_native_buffer(source) || !has_buffer(source)) return TRY(buffer_of(vm, source)).view();
    MemoryView* view = TRY(MemoryView::of(vm, source));
    const Bytes* copy = Bytes::create(vm, TRY(view->gather(vm)));
    view->release(vm);
    return copy->view();
}

uint8_t size_of_item(char code) {
    static constexpr auto kSizes = [] {
        std::array<uint8_t, 256> sizes{};
        uint8_t size = 1;
        for (const std::string_view codes : {"cbB?", "hHe", "iIf", "lLqQnNdPF", "D"}) {
            for (const uint8_t each : codes) sizes[each] = size;
            size *= 2;
        }
        return sizes;
    }();
    return kSizes[static_cast<uint8_t>(code)];
}

Result<Value> unpack_item(Vm& vm, const MemoryView& view, const uint8_t* item) {
    switch (view.code) {
        case 'B': return Value::small_int(*item);
        case 'c': return Bytes::create(vm, Units(item, 1, 1).bytes());
        case '?': return Value::boolean(*item != 0);
        case 'f': return make_float(vm, load_unaligned<float>(item));
        case 'd': return make_float(vm, load_unaligned<double>(item));
        case 'e': return make_float(vm, floats::from_half(load_unaligned<uint16_t>(item)));
        case 'F': return make_complex(vm, load_unaligned<float>(item), load_unaligned<float>(item + sizeof(float)));
        case 'D': return make_complex(vm, load_unaligned<double>(item), load_unaligned<double>(item + sizeof(double)));
        default: break;
    }
    if (size_of_item(view.code) == 0) return reject_format(vm, view);
    const uint64_t bits = view.item_size == 8   ? load_unaligned<uint64_t>(item)
                          : view.item_size == 4 ? load_unaligned<uint32_t>(item)
                          : view.item_size == 2 ? load_unaligned<uint16_t>(item)
                                                : *item;
    if (!is_signed_code(view.code)) return make_unsigned_int(vm, bits);
    const int unused_bits = 64 - 8 * view.item_size;
    return make_int(vm, static_cast<int64_t>(bits << unused_bits) >> unused_bits);
}

Status pack_item(Vm& vm, const MemoryView& view, Value value, PackedItem& packed) {
    if (size_of_item(view.code) == 0) return reject_format(vm, view);
    if (view.code != 'F' && view.code != 'D') {
        packed[0] = TRY(pack_word(vm, view, value));
        return {};
    }
    const Result<ComplexNumber> number = to_complex(vm, value);
    if (number.raised()) return reject_conversion(vm, view);
    const auto [real, imaginary] = number.value();
    const std::array narrow = {static_cast<float>(real), static_cast<float>(imaginary)};
    packed = view.code == 'D' ? std::bit_cast<PackedItem>(number.value()) : PackedItem{std::bit_cast<int64_t>(narrow)};
    return {};
}

char code_of_format(std::string_view format) {
    if (format.starts_with('@')) format.remove_prefix(1);
    if (format == "Zf" || format == "Zd") return format == "Zf" ? 'F' : 'D';
    return format.size() == 1 && format != "F" && format != "D" && size_of_item(format[0]) != 0 ? format[0] : '\0';
}

}  // namespace fathom
