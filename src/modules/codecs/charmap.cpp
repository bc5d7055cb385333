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
    TRY(encode_characters(vm, output, text, errors, {"charmap", kReason},
                          [&](char32_t character) { return encode_character(vm, output, mapping, character); }));
    return output.finish();
}

Result<Str*> decode_by_map(Vm& vm, std::string_view bytes, Str* errors, Value mapping) {
    if (mapping.is_none()) return str_from_units(vm, bytes);
    Decoder decoder(vm, "charmap", bytes, errors);
    while (decoder.has_more()) {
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
    for (size_t byte = 0; byte < std::min<size_t>(table.size(), 256); ++byte) {
        if (table[byte] != kUndefined) TRY(mapping->set(vm, Value::small_int(table[byte]), Value::small_int(byte)));
    }
    return mapping;
}

}  // namespace fathom
