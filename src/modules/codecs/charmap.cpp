// Codecs that are a table: the code pages.
#include <algorithm>

#include "base/unicode_properties.h"
#include "modules/codecs/codecs.h"
#include "runtime/objects/dict.h"
#include "runtime/objects/numbers.h"

namespace fathom {
namespace {

constexpr char32_t kUndefined = 0xFFFE;
constexpr std::string_view kReason = "character maps to <undefined>";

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
        if (mapping.is_exactly<Str>()) {
            decoder.emit_while([input = Units(decoder.input), table = Units(mapping.as<Str>())](size_t& position,
                                                                                                char32_t& character) {
                if (position == input.size || input.data[position] >= table.size) return false;
                character = table[input.data[position]];
                position += character != kUndefined ? 1 : 0;
                return character != kUndefined;
            });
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

Result<Dict*> invert_decoding_table(Vm& vm, Str& table) {
    if (table.empty()) return vm.raise(TypeError, "bad argument type for built-in operation");
    Dict* mapping = Dict::create(vm);
    mapping->reserve(vm, std::min<size_t>(table.size(), 256));
    for (size_t byte = 0; byte < std::min<size_t>(table.size(), 256); ++byte) {
        if (table[byte] != kUndefined) TRY(mapping->set(vm, Value::small_int(table[byte]), Value::small_int(byte)));
    }
    return mapping;
}

}  // namespace fathom
