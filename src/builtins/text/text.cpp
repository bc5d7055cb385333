// Pieces of a Text, and the sequence protocol of str, bytes and bytearray.
#include "builtins/text/text.h"

#include <algorithm>

#include "builtins/containers/containers.h"
#include "builtins/containers/sequence.h"
#include "runtime/text/bytes_builder.h"

namespace fathom {
namespace {

// Copies the `count` bytes before `end`, last first.
void copy_reversed(uint8_t* target, const uint8_t* end, size_t count) {
    size_t done = 0;
    for (; done + 8 <= count; done += 8) {
        const uint64_t word = __builtin_bswap64(load_unaligned<uint64_t>(end - done - 8));
        std::memcpy(target + done, &word, sizeof word);
    }
    if (done == count) return;
    if (count >= 4) {
        // The rest is under eight bytes, so two halves of a word cover it.
        for (const size_t place : {std::min(done, count - 4), count - 4}) {
            const uint32_t half = __builtin_bswap32(load_unaligned<uint32_t>(end - place - 4));
            std::memcpy(target + place, &half, sizeof half);
        }
        return;
    }
    for (; done < count; ++done) target[done] = *(end - done - 1);
}

// As for Str::allocate(). The search ends at the first character that needs the text's own width.
char32_t largest_selected(const Text& text, const Selection& selection) {
    if (text.is_ascii_or_bytes()) return text.bound;
    const char32_t narrower = text.width == 1 ? 0x7F : text.width == 2 ? 0xFF : 0xFFFF;
    char32_t bits = 0;
    for (size_t index = 0; index < selection.count && bits <= narrower; ++index) bits |= text[selection[index]];
    return bits > narrower ? text.bound : bits;
}

size_t text_length(Vm& /*vm*/, Text self) { return self.size; }

Result<Value> text_subscript(Vm& vm, Value self, Value key) {
    if (const Slice* slice = key.try_as<Slice>()) {
        const size_t& length = self.is<ByteArray>() ? self.as<ByteArray>().length
                               : self.is<Str>()     ? self.as<Str>().length
                                                    : self.as<Bytes>().length;
        Selection selection{};
        TRY(select_items(vm, *slice, length, selection));
        return Text::of(self).select(vm, selection);
    }
    if (!key.is_small_int() && !has_index(vm, key)) {
        if (self.is<Str>()) return vm.raise(TypeError, "string indices must be integers, not '{}'", vm.type_of(key));
        return vm.raise(TypeError, "{} indices must be integers or slices, not {}",
                        self.is<Bytes>() ? "byte" : "bytearray", vm.type_of(key));
    }
    const int64_t index = TRY(to_int64(vm, key, IndexError));
    const Text text = Text::of(self);
    const size_t position = wrap_index(index, text.size);
    if (position >= text.size) {
        return vm.raise(IndexError, "{}index out of range",
                        text.is_str()      ? "string "
                        : self.is<Bytes>() ? ""
                                           : "bytearray ");
    }
    return text.is_str() ? Value(Str::from_character(vm, text[position])) : Value::small_int(text[position]);
}

Result<Value> text_repeat(Vm& vm, Value self, Value times) {
    const size_t count = TRY(repeat_count(vm, times));
    const Text text = Text::of(self);
    if (count <= 1 || text.empty()) return text.piece(vm, 0, count * text.size);
    const size_t size = saturating_multiply(text.size, count);
    if (size > INT64_MAX && text.kind != Kind::ByteArray) {
        return vm.raise(OverflowError, text.is_str() ? "repeated string is too long" : "repeated bytes are too long");
    }
    Draft result = TRY(text.draft(vm, size, text.bound));
    result.writer.repeat(text, count);
    return result.object;
}

constexpr Definition kSequenceMethods[] = {
    method<"__len__(self, /)", text_length>(),
    method<"__getitem__(self, key, /)", text_subscript>(),
    method<"__iter__(self, /)", iterate_text>(),
    method<"__mul__(self, value, /)", text_repeat>().as_last_resort(),
    method<"__rmul__(self, value, /)", text_repeat>().as_last_resort(),
};

}  // namespace

Result<Text> Text::bytes_operand(Vm& vm, Value value) const {
    const Buffer buffer = TRY(without_resizing(vm, *owner, [&] { return buffer_of(vm, value); }));
    return Text(buffer.view(), *value.as_object());
}

Value Text::piece_of_bytes(Vm& vm, size_t begin, size_t end) const {
    if (kind == Kind::ByteArray) return ByteArray::create(vm, part(begin, end).bytes());
    if (end - begin == size && Value(owner).is_exactly<Bytes>()) return owner;
    return Bytes::create(vm, part(begin, end).bytes());
}

Result<Value> Text::allocate_bytes(Vm& vm, Kind kind, size_t length) {
    if (kind == Kind::Bytes) return allocate_unfilled_bytes(vm, length);
    auto* array = vm.make<ByteArray>();
    TRY(extend_unfilled(vm, *array, length));
    return array;
}

Value Text::narrowed(Vm& vm, Value drafted) const {
    if (!is_str()) return drafted;
    const Str& text = drafted.as<Str>();
    return text.is_ascii || character_bound(text) == text.character_bound() ? drafted : str_from_units(vm, text);
}

Value Text::select(Vm& vm, const Selection& selection) const {
    if (selection.count == 0) return piece(vm, 0, 0);
    if (selection.step == 1 || selection.count == 1) return piece(vm, selection[0], selection[0] + selection.count);
    vm.poll(selection.count / 8);
    // It is no larger than this text, so it fits.
    const char32_t largest = largest_selected(*this, selection);
    Draft result = draft(vm, selection.count, largest).value();
    if (width == 1 && selection.step == -1) {
        copy_reversed(result.writer.take(selection.count), data + selection[0] + 1, selection.count);
    } else if (width_for(largest) != width) {
        for (size_t index = 0; index < selection.count; ++index) result.writer.put((*this)[selection[index]]);
    } else {
        visit([&]<class Unit>(std::span<const Unit> units) {
            auto* target = reinterpret_cast<Unit*>(result.writer.take(selection.count));
            const Selection chosen = selection;  // which no store of a byte can then be thought to change
            for (size_t index = 0; index < chosen.count; ++index) target[index] = units[chosen[index]];
        });
    }
    return result.object;
}

Result<uint8_t> to_byte(Vm& vm, Value value, std::string_view complaint) {
    const int64_t number = value.is_small_int() ? value.as_small_int() : TRY(to_clamped_int64(vm, value));
    if (number < 0 || number > 0xFF) return vm.raise(ValueError, complaint);
    return static_cast<uint8_t>(number);
}

void add_text_methods(Vm& vm, Type& type) {
    add_definitions(vm, type, kSequenceMethods);
    add_searching_methods(vm, type);
    add_splitting_methods(vm, type);
    add_layout_methods(vm, type);
    add_casing_methods(vm, type);
}

}  // namespace fathom
