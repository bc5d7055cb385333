// The codecs that write and read backslash escapes.
#include "base/character_names.h"
#include "base/digits.h"
#include "base/unicode_properties.h"
#include "builtins/formatting/quoting.h"
#include "modules/codecs/codecs.h"
#include "runtime/hooks.h"

namespace fathom {
namespace {

Bytes* encode_escaped(Vm& vm, Units units, bool escapes_single_quote) {
    StrBuilder builder(vm);
    append_all_escaped(vm, builder, units, escapes_single_quote, false);
    return Bytes::create(vm, builder.finish()->latin1());
}

// Takes the next byte, and those after it, as Latin-1.
void copy_until_backslash(Decoder& decoder) {
    const std::string_view rest = decoder.input.substr(decoder.position);
    const std::string_view plain = rest.substr(0, rest.find('\\', 1));
    decoder.output.append(plain, character_bound(plain));
    decoder.position += plain.size();
}

struct Digits {
    char32_t value = 0;
    size_t count = 0;
};

// Up to `most` digits, beginning `ahead` bytes on.
Digits read_digits(const Decoder& decoder, size_t ahead, size_t most, int base) {
    Digits digits;
    for (; digits.count < most && ahead + digits.count < decoder.remaining(); ++digits.count) {
        const int digit = hex_digit_value(decoder.peek(ahead + digits.count));
        if (digit < 0 || digit >= base) break;
        digits.value = digits.value * static_cast<char32_t>(base) + static_cast<char32_t>(digit);
    }
    return digits;
}

// The escapes that text and bytes have in common. Only the first doubtful one earns a warning.
class CommonEscapes {
public:
    // `prefix` is that of a literal.
    CommonEscapes(Vm& vm, std::string_view prefix) : vm_(vm), prefix_(prefix) {}

    // Decodes a backslash and what follows it. `mask` keeps the bits of an octal escape that fit.
    void decode(Decoder& decoder, char32_t mask) {
        constexpr std::string_view kLetters = "\\'\"abfnrtv";
        constexpr std::string_view kMeanings = "\\'\"\a\b\f\n\r\t\v";
        const char32_t letter = decoder.peek(1);
        const Digits octal = read_digits(decoder, 1, 3, 8);
        if (letter == '\n') {
            decoder.position += 2;
        } else if (const size_t index = kLetters.find(static_cast<char>(letter)); index != std::string_view::npos) {
            decoder.emit(static_cast<char32_t>(kMeanings[index]), 2);
        } else if (octal.count != 0) {
            if (octal.value > 0xFF) doubt("octal ", decoder.input.substr(decoder.position + 1, 3));
            decoder.emit(octal.value & mask, 1 + octal.count);
        } else {
            doubt("", Str::from_character(vm_, letter));
            decoder.emit('\\', 1);
        }
    }

    Status finish() const { return warning_ != nullptr ? warn(vm_, DeprecationWarning, *warning_) : Status(); }

private:
    void doubt(std::string_view kind, Piece escape) {
        if (warning_ != nullptr) return;
        warning_ =
            format_text(vm_, "{}\"\\{}\" is an invalid {}escape sequence. Such sequences will not work in the future. ",
                        prefix_, escape, kind);
    }

    Vm& vm_;
    std::string_view prefix_;
    Str* warning_ = nullptr;
};

// The next three decode one escape. They return false if it may be incomplete, and more input may come.

Result<bool> reject(Decoder& decoder, size_t size, bool is_final, std::string_view reason) {
    if (!is_final && size == decoder.remaining()) return false;
    TRY(decoder.fail(size, reason));
    return true;
}

Result<bool> decode_hexadecimal(Decoder& decoder, bool is_final, std::string_view if_too_large) {
    const char32_t letter = decoder.peek(1);
    const size_t wanted = letter == 'x' ? 2 : letter == 'u' ? 4 : 8;
    const Digits digits = read_digits(decoder, 2, wanted, 16);
    if (digits.count < wanted) {
        return reject(decoder, 2 + digits.count, is_final,
                      letter == 'x'   ? "truncated \\xXX escape"
                      : letter == 'u' ? "truncated \\uXXXX escape"
                                      : "truncated \\UXXXXXXXX escape");
    }
    if (digits.value > unicode::kLargestCodePoint) return reject(decoder, 2 + wanted, true, if_too_large);
    decoder.emit(digits.value, 2 + wanted);
    return true;
}

Result<bool> decode_named(Vm& vm, Decoder& decoder, bool is_final) {
    constexpr std::string_view kMalformed = "malformed \\N character escape";
    const std::string_view escape = decoder.input.substr(decoder.position);
    if (!escape.starts_with("\\N{")) return reject(decoder, 2, is_final, kMalformed);
    const size_t close = std::min(escape.find('}'), escape.size());
    vm.poll_bytes(close);
    if (close == escape.size() || close == 3) return reject(decoder, close, is_final, kMalformed);
    const std::optional<char32_t> character = unicode::character_named(escape.substr(3, close - 3));
    if (!character) return reject(decoder, close + 1, true, "unknown Unicode character name");
    decoder.emit(*character, close + 1);
    return true;
}

Status decode_hexadecimal_byte(Vm& vm, Decoder& decoder, const Str* errors) {
    const Digits digits = read_digits(decoder, 2, 2, 16);
    if (digits.count == 2) {
        decoder.output.append(digits.value);
    } else if (errors == nullptr || errors->equals("strict")) {
        return vm.raise(ValueError, "invalid \\x escape at position {}", decoder.position);
    } else if (errors->equals("replace")) {
        decoder.output.append('?');
    } else if (!errors->equals("ignore")) {
        return vm.raise(ValueError, "decoding error; unknown error handling code: {}", errors);
    }
    decoder.position += 2 + digits.count;
    return {};
}

}  // namespace

Result<Bytes*> encode_unicode_escapes(Vm& vm, Str& text, Str* /*errors*/) {
    if (text.is_ascii) return encode_escaped(vm, text, false);
    return encode_each(vm, text, [](char* target, char32_t character) { return write_escaped(target, character); });
}

Result<Bytes*> encode_raw_escapes(Vm& vm, Str& text, Str* /*errors*/) {
    return text.width == 1 ? Bytes::create(vm, text.latin1()) : encode_with_escapes(vm, text, 0xFF);
}

Bytes* encode_byte_escapes(Vm& vm, std::string_view bytes) { return encode_escaped(vm, bytes, true); }

Result<Decoded> decode_unicode_escapes(Vm& vm, std::string_view bytes, Str* errors, bool is_final) {
    Decoder decoder(vm, "unicodeescape", bytes, errors);
    CommonEscapes common(vm, "");
    for (bool goes_on = true; goes_on && decoder.has_more();) {
        if (decoder.peek() != '\\') {
            copy_until_backslash(decoder);
        } else if (decoder.remaining() == 1) {
            goes_on = TRY(reject(decoder, 1, is_final, "\\ at end of string"));
        } else if (const char32_t letter = decoder.peek(1); letter == 'x' || letter == 'u' || letter == 'U') {
            goes_on = TRY(decode_hexadecimal(decoder, is_final, "illegal Unicode character"));
        } else if (letter == 'N') {
            goes_on = TRY(decode_named(vm, decoder, is_final));
        } else {
            common.decode(decoder, 0777);
        }
    }
    TRY(common.finish());
    return decoder.finish();
}

Result<Decoded> decode_raw_escapes(Vm& vm, std::string_view bytes, Str* errors, bool is_final) {
    Decoder decoder(vm, "rawunicodeescape", bytes, errors);
    for (bool goes_on = true; goes_on && decoder.has_more();) {
        if (decoder.peek() != '\\' || (decoder.remaining() == 1 && is_final)) {
            copy_until_backslash(decoder);
        } else if (decoder.remaining() == 1) {
            goes_on = false;
        } else if (const char32_t letter = decoder.peek(1); letter == 'u' || letter == 'U') {
            goes_on = TRY(decode_hexadecimal(decoder, is_final, "\\Uxxxxxxxx out of range"));
        } else {
            decoder.emit('\\', 1);
            decoder.emit(letter, 1);
        }
    }
    return decoder.finish();
}

Result<Bytes*> decode_byte_escapes(Vm& vm, std::string_view bytes, Str* errors) {
    Decoder decoder(vm, "escape", bytes, errors);
    CommonEscapes common(vm, "b");
    while (decoder.has_more()) {
        if (decoder.peek() != '\\') {
            copy_until_backslash(decoder);
        } else if (decoder.remaining() == 1) {
            return vm.raise(ValueError, "Trailing \\ in string");
        } else if (decoder.peek(1) == 'x') {
            TRY(decode_hexadecimal_byte(vm, decoder, errors));
        } else {
            common.decode(decoder, 0xFF);
        }
    }
    TRY(common.finish());
    return Bytes::create(vm, decoder.finish().text->latin1());
}

}  // namespace fathom
