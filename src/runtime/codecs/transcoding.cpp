// ASCII, Latin-1 and UTF-8, and the way from an encoding's name to them or to the registry.
#include "runtime/codecs/transcoding.h"

#include <algorithm>

#include "base/unicode_properties.h"
#include "base/utf8_sequences.h"
#include "runtime/codecs/registry.h"
#include "runtime/hooks.h"
#include "runtime/text/lanes.h"
#include "runtime/text/utf8.h"

namespace fathom {
namespace {

// False if the replacement is no good either.
Result<bool> append_replacement(Vm& vm, BytesBuilder& output, Value replacement, const EncodingRules& rules,
                                EncodeCharacter encode) {
    if (const Bytes* bytes = replacement.try_as<Bytes>()) {
        output.append(bytes->view());
        return bytes->size() % rules.unit_size == 0;
    }
    const Str& text = replacement.as<Str>();
    for (size_t index = 0; index < text.size(); ++index) {
        vm.poll();
        if (text[index] > rules.largest_in_replacement || !TRY(encode(text[index]))) return false;
    }
    return true;
}

bool is_named(const Str* errors, std::string_view name) { return errors != nullptr && errors->equals(name); }

Bytes* drop_high_characters(Vm& vm, Units text, char32_t largest) {
    return encode_each(vm, text, [largest](char* target, char32_t character) {
        *target = static_cast<char>(character);
        return target + (character <= largest ? 1 : 0);
    });
}

// Copies units, with `substitute` for each that exceeds `largest`.
template <class Target, class Unit>
void replace_high_units(Target* target, std::span<const Unit> units, Unit largest, Target substitute) {
    lanes::generate(target, units.size(), [=](size_t index) {
        return units[index] <= largest ? static_cast<Target>(units[index]) : substitute;
    });
}

Result<Bytes*> encode_low_characters(Vm& vm, Str& text, Str* errors, const EncodingRules& rules, char32_t largest) {
    if (text.character_bound() <= largest) return Bytes::create(vm, text.latin1());
    if (is_named(errors, "ignore")) return drop_high_characters(vm, text, largest);
    if (is_named(errors, "backslashreplace")) return encode_with_escapes(vm, text, largest);
    if (is_named(errors, "replace")) {
        Bytes* bytes = allocate_unfilled_bytes(vm, text.size());
        Units(text).visit([&]<class Unit>(std::span<const Unit> units) {
            replace_high_units<uint8_t>(bytes->data(), units, static_cast<Unit>(largest), '?');
        });
        return bytes;
    }
    BytesBuilder output(vm);
    TRY(encode_characters(
        vm, output, text, errors, rules,
        [&](char32_t character) -> Result<bool> {
            if (character <= largest) output.append(character);
            return character <= largest;
        },
        [&](Units rest) {
            const size_t count = rest.visit([largest]<class Unit>(std::span<const Unit> units) {
                return lanes::find(units, 0,
                                   [beyond = static_cast<Unit>(~largest)](auto some) { return (some & beyond) != 0; });
            });
            UnitWriter(output.extend(count), 1).copy(rest.part(0, count));
            return count;
        }));
    return output.finish();
}

// Decodes up to the first flaw, or the end.
void decode_valid_utf8(Vm& vm, Decoder& decoder) {
    constexpr size_t kBlockSize = 512;
    uint32_t block[kBlockSize + lanes::kBytes];
    const std::span input = Units(decoder.input).typed<uint8_t>();
    size_t position = decoder.position;
    for (bool goes_on = true; goes_on;) {
        size_t count = 0;
        char32_t bits = 0;
        utf8::Sequence next{};
        while (count < kBlockSize && position < input.size()) {
            if (input[position] < 0x80 && position + lanes::kBytes <= input.size()) {
                // All of them are copied, but only those that are ASCII are kept.
                const auto some = lanes::load(&input[position]);
                using Widened [[gnu::vector_size(4 * lanes::kBytes)]] = uint32_t;
                const auto widened = __builtin_convertvector(some, Widened);
                std::memcpy(block + count, &widened, sizeof widened);
                constexpr uint64_t kHighBits = 0x8080808080808080;
                const lanes::Halves others{load_unaligned<uint64_t>(&input[position]) & kHighBits,
                                           load_unaligned<uint64_t>(&input[position + 8]) & kHighBits};
                if (!others.any()) {
                    count += lanes::kBytes;
                    position += lanes::kBytes;
                    continue;
                }
                count += others.first();
                position += others.first();
            }
            next = utf8::read_sequence({&decoder.input[position], input.size() - position}, utf8::Surrogates::Refused);
            if (next.flaw != utf8::Flaw::None) break;
            position += next.size;
            block[count++] = next.character;
            bits |= next.character;
        }
        vm.poll(1 + count / 8);
        decoder.output.append({block, count, sizeof(uint32_t)}, bits);
        goes_on = next.flaw == utf8::Flaw::None && position < input.size();
    }
    decoder.position = position;
}

Result<KnownEncoding> choose_encoding(Vm& vm, Str* encoding, Str* errors) {
    for (const Str* name : {encoding, errors}) {
        if (name == nullptr) continue;
        vm.poll_bytes(name->size());
        if (to_utf8(vm, *name).find('\0') != std::string_view::npos) {
            return vm.raise(ValueError, "embedded null character");
        }
    }
    if (encoding == nullptr) return KnownEncoding::Utf8;
    return encoding->is_ascii ? recognize_encoding(encoding->latin1()) : KnownEncoding::Other;
}

}  // namespace

size_t find_surrogate(Units units) {
    const auto is_surrogate = [](auto some) { return some >> 11 == 0xD800 >> 11; };
    if (units.width == 1) return units.size;
    return units.width == 2 ? lanes::find_far(units.typed<uint16_t>(), is_surrogate)
                            : lanes::find_far(units.typed<uint32_t>(), is_surrogate);
}

Status encode_characters(Vm& vm, BytesBuilder& output, Str& text, Str* errors, const EncodingRules& rules,
                         EncodeCharacter encode, EncodeRun encode_run) {
    CodecErrors handler(vm, rules.name, errors);
    for (size_t position = 0; position < text.size();) {
        const size_t easy = encode_run(Units(text).part(position, text.size()));
        vm.poll(1 + easy / 8);
        position += easy;
        if (position == text.size()) break;
        const size_t begin = position++;
        if (TRY(encode(text[begin]))) continue;
        const size_t written = output.size();
        for (; rules.unit_size == 1 && position < text.size() && !TRY(encode(text[position])); ++position) vm.poll();
        output.truncate(written);
        const Repair repair = TRY(handler.repair(text, begin, position, rules.reason));
        if (!TRY(append_replacement(vm, output, repair.replacement, rules, encode))) {
            return handler.raise(text, begin, position, rules.reason);
        }
        position = repair.resume;
    }
    return {};
}

Bytes* encode_with_escapes(Vm& vm, Units text, char32_t largest) {
    return encode_each(vm, text, [largest](char* target, char32_t character) {
        if (character > largest) [[unlikely]] {
            return write_hexadecimal_escape(target, character);
        }
        *target = static_cast<char>(character);
        return target + 1;
    });
}

bool Decoder::copy_ascii() {
    if (peek() >= 0x80) return false;
    const std::string_view ascii = input.substr(position, ascii_prefix_size(input.substr(position)));
    output.append(ascii);
    position += ascii.size();
    return true;
}

Status Decoder::fail(size_t begin, size_t end, std::string_view reason) {
    const Repair repair = TRY(errors_.repair(input, begin, end, reason));
    output.append(repair.replacement.as<Str>());
    position = repair.resume;
    return {};
}

Result<Bytes*> encode_ascii(Vm& vm, Str& text, Str* errors) {
    return encode_low_characters(vm, text, errors, {"ascii", "ordinal not in range(128)"}, 0x7F);
}

Result<Bytes*> encode_latin1(Vm& vm, Str& text, Str* errors) {
    return encode_low_characters(vm, text, errors, {"latin-1", "ordinal not in range(256)"}, 0xFF);
}

Result<Bytes*> encode_utf8(Vm& vm, Str& text, Str* errors) {
    if (text.is_ascii) return Bytes::create(vm, text.latin1());
    if (find_surrogate(text) == text.size()) {
        vm.poll(text.size() / 4);
        Bytes* bytes = allocate_unfilled_bytes(vm, utf8_size(text));
        write_utf8(bytes->data(), text);
        return bytes;
    }
    BytesBuilder output(vm);
    constexpr EncodingRules kRules{"utf-8", "surrogates not allowed", 1, 0x7F};
    TRY(encode_characters(
        vm, output, text, errors, kRules,
        [&](char32_t character) -> Result<bool> {
            if (unicode::is_surrogate(character)) return false;
            utf8::write_sequence(output.extend(utf8::sequence_size(character)), character);
            return true;
        },
        [&](Units rest) {
            const Units run = rest.part(0, find_surrogate(rest));
            write_utf8(output.extend(utf8_size(run)), run);
            return run.size;
        }));
    return output.finish();
}

Result<Str*> decode_ascii(Vm& vm, std::string_view bytes, Str* errors) {
    if (ascii_prefix_size(bytes) == bytes.size()) return Str::from_ascii(vm, bytes);
    if (is_named(errors, "ignore")) return Str::from_ascii(vm, drop_high_characters(vm, bytes, 0x7F)->view());
    if (is_named(errors, "replace")) {
        Str* text = Str::allocate(vm, bytes.size(), kReplacementCharacter);
        replace_high_units<uint16_t, uint8_t>(text->units<uint16_t>(), Units(bytes).typed<uint8_t>(), 0x7F,
                                              kReplacementCharacter);
        return text;
    }
    Decoder decoder(vm, "ascii", bytes, errors);
    while (decoder.has_more()) {
        if (!decoder.copy_ascii()) TRY(decoder.fail(1, "ordinal not in range(128)"));
    }
    return decoder.finish().text;
}

Result<Decoded> decode_utf8(Vm& vm, std::string_view bytes, Str* errors, bool is_final) {
    if (ascii_prefix_size(bytes) == bytes.size()) return Decoded{Str::from_ascii(vm, bytes), bytes.size()};
    Decoder decoder(vm, "utf-8", bytes, errors);
    constexpr size_t kMostReserved = size_t{1} << 16;  // since the characters may be few and wide
    decoder.output.reserve(std::min(bytes.size(), kMostReserved));
    decoder.copy_ascii();
    while (decoder.has_more()) {
        decode_valid_utf8(vm, decoder);
        if (decoder.remaining() == 0) break;
        const std::string_view rest = decoder.input.substr(decoder.position);
        const utf8::Sequence sequence = utf8::read_sequence(rest, utf8::Surrogates::Refused);
        // The start of a surrogate waits too, because "surrogatepass" needs all of it.
        if (!is_final && utf8::read_sequence(rest, utf8::Surrogates::Allowed).flaw == utf8::Flaw::Truncated) break;
        TRY(decoder.fail(sequence.size, sequence.flaw == utf8::Flaw::InvalidStart ? "invalid start byte"
                                        : sequence.flaw == utf8::Flaw::Truncated  ? "unexpected end of data"
                                                                                  : "invalid continuation byte"));
    }
    return decoder.finish();
}

Result<Bytes*> encode_text(Vm& vm, Str& text, Str* encoding, Str* errors) {
    switch (TRY(choose_encoding(vm, encoding, errors))) {
        case KnownEncoding::Ascii: return encode_ascii(vm, text, errors);
        case KnownEncoding::Latin1: return encode_latin1(vm, text, errors);
        case KnownEncoding::Utf8: return encode_utf8(vm, text, errors);
        default: break;
    }
    Tuple* codec = TRY(lookup_text_codec(vm, *encoding, "codecs.encode()"));
    const Value result = TRY(apply_codec(vm, *codec, CodecDirection::Encode, &text, *encoding, errors));
    if (result.is<Bytes>()) return &result.as<Bytes>();
    if (result.is<ByteArray>()) {
        TRY(warn(vm, RuntimeWarning,
                 *format_text(vm,
                              "encoder {} returned bytearray instead of bytes; use codecs.encode() to encode to "
                              "arbitrary types",
                              encoding)));
        return Bytes::create(vm, result.as<ByteArray>().view());
    }
    return vm.raise(TypeError,
                    "'{}' encoder returned '{}' instead of 'bytes'; use codecs.encode() to encode to arbitrary types",
                    encoding, vm.type_of(result));
}

Result<Str*> decode_text(Vm& vm, std::string_view bytes, Str* encoding, Str* errors) {
    switch (TRY(choose_encoding(vm, encoding, errors))) {
        case KnownEncoding::Ascii: return decode_ascii(vm, bytes, errors);
        case KnownEncoding::Latin1: return str_from_units(vm, bytes);
        case KnownEncoding::Utf8: return TRY(decode_utf8(vm, bytes, errors)).text;
        default: break;
    }
    if (bytes.empty()) return vm.empty_str;
    Bytes* input = Bytes::create(vm, bytes);
    Tuple* codec = TRY(lookup_text_codec(vm, *encoding, "codecs.decode()"));
    const Value result = TRY(apply_codec(vm, *codec, CodecDirection::Decode, input, *encoding, errors));
    if (result.is<Str>()) return &result.as<Str>();
    return vm.raise(TypeError,
                    "'{}' decoder returned '{}' instead of 'str'; use codecs.decode() to decode to arbitrary types",
                    encoding, vm.type_of(result));
}

}  // namespace fathom
