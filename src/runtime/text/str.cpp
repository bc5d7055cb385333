// Making, joining, hashing and comparing strings.
#include "runtime/text/str.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

#include "runtime/text/str_builder.h"
#include "runtime/text/units.h"
#include "runtime/text/utf8.h"

namespace fathom {
namespace {

// Below this many bytes, copying a string costs no more than making a view of it.
constexpr size_t kShortestView = 160;

// The start of the ByteBuffer that views share. Their characters follow.
struct SharedCharacters {
    size_t used;     // bytes
    size_t growths;  // how many buffers this text has outgrown

    uint8_t* bytes() { return reinterpret_cast<uint8_t*>(this + 1); }
};

[[gnu::always_inline]] inline Str* allocate_cell(Vm& vm, size_t length, char32_t largest, size_t trailing_bytes) {
    auto* text = new (vm.heap.allocate_uninitialized(sizeof(Str) + trailing_bytes)) Str{};
    text->header = vm.core_header(Kind::Str);
    text->length = length;
    text->data = text + 1;
    text->width = width_for(largest);
    text->is_ascii = largest < 0x80;
    return text;
}

[[gnu::always_inline]] inline Str* allocate_flat(Vm& vm, size_t length, char32_t largest) {
    const size_t bytes = length * width_for(largest);
    vm.poll_bytes(bytes);
    return allocate_cell(vm, length, largest, bytes);
}

[[gnu::always_inline]] inline Str* copy_of(Vm& vm, Units units, char32_t largest) {
    if (units.size == 1) return Str::from_character(vm, units[0]);
    if (units.empty()) return Str::allocate(vm, 0, 0);
    Str* text = allocate_flat(vm, units.size, largest);
    UnitWriter(*text).copy(units);
    return text;
}

SharedCharacters& shared_characters(ByteBuffer& buffer) { return *buffer.data<SharedCharacters>(); }

// The buffer whose contents end where `text` ends, if there is one.
ByteBuffer* extensible_buffer(Str& text) {
    ByteBuffer* buffer = text.is_view ? text.owner().try_as<ByteBuffer>() : nullptr;
    // A view of a part is shorter than the contents.
    return buffer != nullptr && shared_characters(*buffer).used == text.byte_size() ? buffer : nullptr;
}

Str* create_view(Vm& vm, Value owner, const uint8_t* data, size_t length, char32_t largest) {
    Str* view = allocate_cell(vm, length, largest, sizeof(Slot));
    view->data = const_cast<uint8_t*>(data);
    view->owner() = owner;
    view->is_view = true;
    return view;
}

// A view keeps its owner alive, so only a part that is over half of the owner shares its characters.
[[gnu::noinline]] Str* long_substring(Vm& vm, Str& text, Units part) {
    const char32_t largest = text.is_ascii ? 0x7F : character_bound(part);
    const Value owner = text.is_view ? Value(text.owner()) : &text;
    const size_t owned = owner.is<Str>() ? owner.as<Str>().byte_size() : owner.as<ByteBuffer>().size;
    if (text.is_derived() || width_for(largest) != text.width || part.byte_size() <= owned / 2) {
        return copy_of(vm, part, largest);
    }
    if (!text.is_ascii) vm.poll_bytes(part.byte_size());
    return create_view(vm, owner, part.data, part.size, largest);
}

// Most results are never extended, so the first buffer has nothing to spare. The spare part then doubles with each
// buffer that is outgrown, from a sixteenth of the contents up to a half.
size_t size_of_shared_buffer(Vm& vm, size_t bytes, size_t growths) {
    const size_t needed = sizeof(SharedCharacters) + bytes;
    return growths == 0
               ? needed
               : ByteBuffer::size_for_growth(vm, needed, needed + (bytes >> (5 - std::min<size_t>(growths, 4))));
}

[[gnu::noinline]] Result<Str*> concatenate_as_view(Vm& vm, Str& left, Str& right, char32_t largest) {
    const uint8_t width = width_for(largest);
    const size_t length = left.size() + right.size();
    const size_t bytes = length * width;
    TRY(vm.check_size(bytes));
    vm.poll_bytes(right.byte_size());
    ByteBuffer* buffer = extensible_buffer(left);
    if (buffer == nullptr || width != left.width || sizeof(SharedCharacters) + bytes > buffer->size) {
        const bool only_grows = buffer != nullptr && width == left.width;
        const size_t growths = buffer == nullptr ? 0 : shared_characters(*buffer).growths + 1;
        const size_t size = size_of_shared_buffer(vm, bytes, growths);
        vm.poll_bytes(bytes);
        ByteBuffer* grown = only_grows ? grow_shared_buffer(vm, *buffer, size) : create_unfilled_buffer(vm, size);
        if (grown != buffer) UnitWriter(shared_characters(*grown).bytes(), width).copy(left);
        buffer = grown;
        shared_characters(*buffer).growths = growths;
    }
    SharedCharacters& shared = shared_characters(*buffer);
    UnitWriter(shared.bytes() + left.size() * width, width).copy(right);
    shared.used = bytes;
    return create_view(vm, buffer, shared.bytes(), length, largest);
}

}  // namespace

uint32_t hash_bytes(const void* data, size_t size) {
    const uint64_t wide = XXH3_64bits(data, size);
    const auto folded = static_cast<uint32_t>(wide ^ wide >> 32);
    return folded != 0 ? folded : 1;
}

uint32_t Str::compute_hash() { return cached_hash = hash_bytes(data, byte_size()); }

Str* Str::allocate(Vm& vm, size_t length, char32_t largest) {
    if (length != 0) return allocate_flat(vm, length, largest);
    if (vm.empty_str == nullptr) vm.empty_str = allocate_cell(vm, 0, 0, 0);
    return vm.empty_str;
}

Str* Str::create_character(Vm& vm, char32_t character) {
    Str* text = allocate_cell(vm, 1, character, sizeof character);
    UnitWriter(*text).put(character);
    if (character < std::size(vm.latin1_characters)) vm.latin1_characters[character] = text;
    return text;
}

Str* Str::from_ascii(Vm& vm, std::string_view text) { return copy_of(vm, text, 0x7F); }

Str* Str::from_utf8(Vm& vm, std::string_view text) {
    if (ascii_prefix_size(text) == text.size()) return from_ascii(vm, text);
    StrBuilder builder(vm);
    builder.append_utf8(text);
    return builder.finish();
}

Str* str_from_units(Vm& vm, const Units& units) { return copy_of(vm, units, character_bound(units)); }

Str* Str::from_units(Vm& vm, std::span<const uint8_t> units) {
    return str_from_units(vm, {units.data(), units.size(), 1});
}

Str* Str::from_units(Vm& vm, std::span<const uint16_t> units) {
    return str_from_units(vm, {units.data(), units.size(), 2});
}

Str* Str::from_units(Vm& vm, std::span<const uint32_t> units) {
    return str_from_units(vm, {units.data(), units.size(), 4});
}

Str* exact_str(Vm& vm, Str& text) { return text.is_derived() ? copy_of(vm, text, text.character_bound()) : &text; }

Str* substring(Vm& vm, Str& text, size_t begin, size_t end) {
    if (end - begin == text.size()) return exact_str(vm, text);
    if (end - begin >= kShortestView) return long_substring(vm, text, Units(text).part(begin, end));
    if (text.is_ascii) return copy_of(vm, {text.units<char>() + begin, end - begin, 1}, 0x7F);
    return str_from_units(vm, Units(text).part(begin, end));
}

Result<Str*> concatenate(Vm& vm, Str& left, Str& right) {
    if (left.empty()) return exact_str(vm, right);
    if (right.empty()) return exact_str(vm, left);
    const size_t length = left.size() + right.size();
    if (left.is_ascii && right.is_ascii && length < kShortestView) [[likely]] {
        Str* result = allocate_cell(vm, length, 0x7F, length);
        copy_bytes(result->units<uint8_t>(), left.units<uint8_t>(), left.size());
        copy_bytes(result->units<uint8_t>() + left.size(), right.units<uint8_t>(), right.size());
        return result;
    }
    const char32_t largest = std::max(left.character_bound(), right.character_bound());
    if (length * width_for(largest) >= kShortestView) return concatenate_as_view(vm, left, right, largest);
    const Value parts[] = {&left, &right};
    return concatenate(vm, parts);
}

Result<Str*> concatenate(Vm& vm, Values parts) {
    vm.poll(parts.size());
    size_t length = 0;
    char32_t largest = 0;
    for (const Value part : parts) {
        length = saturating_add(length, part.as<Str>().size());
        largest = std::max(largest, part.as<Str>().character_bound());
    }
    for (const Value part : parts) {
        if (part.as<Str>().size() == length) return exact_str(vm, part.as<Str>());
        if (!part.as<Str>().empty()) break;
    }
    TRY(vm.check_size(saturating_multiply(length, width_for(largest))));
    Str* result = Str::allocate(vm, length, largest);
    UnitWriter writer(*result);
    for (const Value part : parts) writer.copy(part.as<Str>());
    return result;
}

int compare_strs(const Str& left, const Str& right) { return compare_units(left, right); }

std::string_view to_utf8(Vm& vm, const Str& text) {
    if (text.is_ascii) return text.latin1();
    vm.poll(text.size() / 4);
    const size_t size = utf8_size(text);
    ByteBuffer* buffer = create_unfilled_buffer(vm, size);
    write_utf8(buffer->data(), text);
    return {buffer->data<char>(), size};
}

}  // namespace fathom
