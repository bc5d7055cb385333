// Codecs that are a table: the code pages.
#include <algorithm>

#include "base/unicode_properties.h"
#include "modules/codecs/codecs.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/numbers/numbers.h"
#include "runtime/text/lanes.h"

namespace fathom {
namespace {

constexpr char32_t kUndefined = 0xFFFE;
constexpr std::string_view kReason = "character maps to <undefined>";

constexpr size_t kTableSize = 256;

// The inverse of a decoding table. Characters are grouped into pages by their high byte. A page only proposes a byte
// for each of its characters, and the table confirms it, so nothing need be marked as missing.
struct EncodingMap : Object {
    static const ClassSpec kClass;

    uint16_t table[kTableSize];
    uint8_t page_numbers[kTableSize];
    Field<Bytes> pages;

    size_t place_of(char32_t character) const {
        return page_numbers[character >> 8 & 0xFF] * kTableSize + (character & 0xFF);
    }

    // Encodes the first characters, while each has a byte, and returns how many.
    size_t encode(BytesBuilder& output, Units text) const {
        const size_t before = output.size();
        const size_t count =
            text.visit([this, target = output.extend(text.size), proposals = pages->data()](auto units) {
                for (size_t index = 0; index < units.size(); ++index) {
                    const char32_t character = units[index];
                    const uint8_t byte = proposals[place_of(character)];
                    if (table[byte] != character || character == kUndefined) return index;
                    target[index] = byte;
                }
                return units.size();
            });
        output.truncate(before + count);
        return count;
    }

    void trace(Tracer& trace) const { trace(pages); }

    // The characters must fit 16 bits.
    static EncodingMap* create(Vm& vm, Units characters) {
        auto* map = vm.make<EncodingMap>();
        std::ranges::fill(map->table, kUndefined);
        UnitWriter(map->table, sizeof(uint16_t)).copy(characters);
        size_t page_count = 1;
        for (const uint16_t character : map->table) {
            uint8_t& number = map->page_numbers[character >> 8];
            if (character >= kTableSize && number == 0) number = static_cast<uint8_t>(page_count++);
        }
        Bytes* pages = Bytes::allocate(vm, page_count * kTableSize);
        for (size_t byte = 0; byte < kTableSize; ++byte)
            pages->data()[map->place_of(map->table[byte])] = static_cast<uint8_t>(byte);
        map->pages = pages;
        return map;
    }
};
constinit const ClassSpec EncodingMap::kClass = describe_class<EncodingMap>("EncodingMap");

Result<Bytes*> encode_by_table(Vm& vm, Str& text, Str* errors, const EncodingMap& map) {
    // Each run takes room for all that it is offered, so it is not offered much.
    constexpr size_t kLongestRun = 1024;
    BytesBuilder output(vm);
    output.reserve(text.size());
    TRY(encode_characters(
        vm, output, text, errors, {"charmap", kReason},
        [&](char32_t character) -> Result<bool> {
            return map.encode(output, {&character, 1, sizeof character}) == 1;
        },
        [&](Units rest) { return map.encode(output, rest.part(0, std::min(rest.size, kLongestRun))); }));
    return output.finish();
}

// Decodes the next bytes, while the table, which has all 256 entries, defines them.
template <class Unit>
void decode_defined(Decoder& decoder, std::span<const Unit> table) {
    // A block starts out short, because the next byte may well be undefined.
    Unit block[1024];
    for (size_t most = 16; decoder.has_more(); most = std::min(most * 4, std::size(block))) {
        const size_t count = std::min(decoder.remaining(), most);
        const uint8_t* bytes = Units(decoder.input).data + decoder.position;
#pragma GCC unroll 8
        for (size_t index = 0; index < count; ++index) block[index] = table[bytes[index]];
        size_t good = count;
        if constexpr (sizeof(Unit) > 1) {
            good = lanes::find_far(std::span<const Unit>(block, count),
                                   [](auto some) { return some == Unit{kUndefined}; });
        }
        const Units characters(block, good, sizeof(Unit));
        decoder.output.append(characters, character_bound(characters));
        decoder.position += good;
        if (good < count) break;
    }
}

// None for a code that the mapping lacks.
Result<Value> look_up(Vm& vm, Value mapping, char32_t code) {
    const Result<Value> image = get_item(vm, mapping, Value::small_int(code));
    return image.raised() && vm.catch_pending(LookupError) ? Value::none() : image;
}

Result<bool> encode_character(Vm& vm, BytesBuilder& output, Value mapping, char32_t character) {
    const Value image = TRY(look_up(vm, mapping, character));
    if (image.is_none()) return false;
    if (image.is<Bytes>()) {
        output.append(image.as<Bytes>().view());
        return true;
    }
    if (!is_int(image)) {
        return vm.raise(TypeError, "character mapping must return integer, bytes or None, not {}", vm.type_of(image));
    }
    const int64_t byte = TRY(to_clamped_int64(vm, image));
    if (byte < 0 || byte > 0xFF) return vm.raise(TypeError, "character mapping must be in range(256)");
    output.append(static_cast<uint32_t>(byte));
    return true;
}

bool append_if_defined(StrBuilder& output, char32_t character) {
    if (character != kUndefined) output.append(character);
    return character != kUndefined;
}

Result<bool> decode_byte(Vm& vm, StrBuilder& output, Value mapping, char32_t byte) {
    if (mapping.is_exactly<Str>()) {
        return byte < mapping.as<Str>().size() && append_if_defined(output, mapping.as<Str>()[byte]);
    }
    const Value image = TRY(look_up(vm, mapping, byte));
    if (image.is_none()) return false;
    if (const Str* text = image.try_as<Str>()) {
        if (text->size() == 1) return append_if_defined(output, (*text)[0]);
        output.append(*text);
        return true;
    }
    if (!is_int(image)) return vm.raise(TypeError, "character mapping must return integer, None or str");
    const int64_t code = TRY(to_clamped_int64(vm, image));
    if (code < 0 || code > unicode::kLargestCodePoint) {
        return vm.raise(TypeError, "character mapping must be in range(0x110000)");
    }
    return append_if_defined(output, static_cast<char32_t>(code));
}

}  // namespace

Result<Bytes*> encode_by_map(Vm& vm, Str& text, Str* errors, Value mapping) {
    if (mapping.is_none()) return encode_latin1(vm, text, errors);
    if (mapping.is<EncodingMap>()) return encode_by_table(vm, text, errors, mapping.as<EncodingMap>());
    BytesBuilder output(vm);
    // What an exact dict has given for each of the first characters: a byte plus one, or zero.
    uint16_t known[256] = {};
    const auto encode = [&](char32_t character) -> Result<bool> {
        const size_t before = output.size();
        const bool is_encoded = TRY(encode_character(vm, output, mapping, character));
        if (mapping.is_exactly<Dict>() && character < std::size(known) && output.size() == before + 1) {
            known[character] = static_cast<uint16_t>(Units(output.view())[before] + 1);
        }
        // An error handler may change the mapping.
        if (!is_encoded) std::fill(std::begin(known), std::end(known), 0);
        return is_encoded;
    };
    output.reserve(text.size());
    TRY(encode_characters(vm, output, text, errors, {"charmap", kReason}, encode, [&](Units rest) {
        size_t count = 0;
        for (; count < rest.size && rest[count] < std::size(known) && known[rest[count]] != 0; ++count) {
            output.append(known[rest[count]] - 1U);
        }
        return count;
    }));
    return output.finish();
}

Result<Str*> decode_by_map(Vm& vm, std::string_view bytes, Str* errors, Value mapping) {
    if (mapping.is_none()) return str_from_units(vm, bytes);
    Decoder decoder(vm, "charmap", bytes, errors);
    decoder.output.reserve(bytes.size());
    while (decoder.has_more()) {
        if (mapping.is_exactly<Str>() && mapping.as<Str>().size() >= kTableSize) {
            Units(mapping.as<Str>()).visit([&](auto table) { decode_defined(decoder, table); });
            if (decoder.remaining() == 0) break;
        }
        if (TRY(decode_byte(vm, decoder.output, mapping, decoder.peek()))) {
            ++decoder.position;
        } else {
            TRY(decoder.fail(1, kReason));
        }
    }
    return decoder.finish().text;
}

Result<Value> invert_decoding_table(Vm& vm, Str& table) {
    if (table.empty()) return vm.raise(TypeError, "bad argument type for built-in operation");
    const Units characters = Units(table).part(0, std::min(table.size(), kTableSize));
    // As in CPython, an unusual table gives a dict.
    if (characters[0] == 0 && characters.width <= sizeof(uint16_t)) return EncodingMap::create(vm, characters);
    Dict* mapping = Dict::create(vm);
    for (size_t byte = 0; byte < characters.size; ++byte) {
        if (table[byte] != kUndefined) TRY(mapping->set(vm, Value::small_int(table[byte]), Value::small_int(byte)));
    }
    return mapping;
}

}  // namespace fathom
