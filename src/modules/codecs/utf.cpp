// UTF-16, UTF-32, and UTF-7 (RFC 2152), which wraps UTF-16 in base 64.
#include "base/unicode_properties.h"
#include "modules/codecs/codecs.h"
#include "modules/support/alphabet.h"
#include "runtime/text/lanes.h"

namespace fathom {
namespace {

using unicode::is_high_surrogate;
using unicode::is_low_surrogate;

constexpr char32_t kByteOrderMark = 0xFEFF;

char32_t join_surrogates(char32_t high, char32_t low) { return 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF)); }

template <class Emit>
void for_each_utf16_unit(char32_t character, Emit emit) {
    if (character < 0x10000) return emit(character);
    emit(0xD800 | (character - 0x10000) >> 10);
    emit(0xDC00 | (character & 0x3FF));
}

struct WideForm {
    size_t unit_size;
    ByteOrder order;

    std::string_view name() const {
        if (order == ByteOrder::Marked) return unit_size == 2 ? "utf-16" : "utf-32";
        if (order == ByteOrder::Little) return unit_size == 2 ? "utf-16-le" : "utf-32-le";
        return unit_size == 2 ? "utf-16-be" : "utf-32-be";
    }
    size_t shift(size_t index) const { return 8 * (order == ByteOrder::Big ? unit_size - 1 - index : index); }
    void write(BytesBuilder& output, char32_t unit) const {
        for (size_t index = 0; index < unit_size; ++index) output.append(unit >> shift(index));
    }
    char32_t read(Units bytes, size_t position) const {
        char32_t unit = 0;
        for (size_t index = 0; index < unit_size; ++index) unit |= bytes[position + index] << shift(index);
        return unit;
    }
};

// The block of units in the other byte order.
template <class Unit>
void swap_bytes(Unit* units, size_t count) {
    const auto swap = [](auto some) {
        if constexpr (sizeof(Unit) == 4) some = some << 16 | some >> 16;
        constexpr auto kLowBytes = static_cast<Unit>(0x00FF00FF);
        return (some & kLowBytes) << 8 | (some >> 8 & kLowBytes);
    };
    size_t index = 0;
    for (; (count - index) * sizeof(Unit) >= lanes::kBytes; index += lanes::kBytes / sizeof(Unit)) {
        const auto swapped = swap(lanes::load(units + index));
        std::memcpy(units + index, &swapped, sizeof swapped);
    }
    for (; index < count; ++index) units[index] = static_cast<Unit>(swap(units[index]));
}

// Encodes the first characters, while each is one unit.
template <class Unit>
size_t encode_single_units(BytesBuilder& output, Units text, ByteOrder order) {
    if (text.width > sizeof(Unit)) return 0;
    const size_t count = find_surrogate(text);
    uint8_t* target = output.extend(count * sizeof(Unit));
    UnitWriter(target, sizeof(Unit)).copy(text.part(0, count));
    if (order == ByteOrder::Big) swap_bytes(reinterpret_cast<Unit*>(target), count);
    return count;
}

// Decodes the next units, while each is one character.
template <class Unit>
void decode_single_units(Decoder& decoder, ByteOrder order) {
    // The input may not be aligned. A block starts out short, because the next unit may well be no character.
    Unit block[1024];
    for (size_t most = 8; decoder.has_more(); most = std::min(most * 4, std::size(block))) {
        const size_t count = std::min(decoder.remaining() / sizeof(Unit), most);
        std::memcpy(block, &decoder.input[decoder.position], count * sizeof(Unit));
        if (order == ByteOrder::Big) swap_bytes(block, count);
        const size_t good = lanes::find_far(std::span<const Unit>(block, count), [](auto some) {
            if constexpr (sizeof(Unit) == 2)
                return some >> 11 == 0xD800 >> 11;
            else
                return (some >> 11 == 0xD800 >> 11) | (some >> 16 > unicode::kLargestCodePoint >> 16);
        });
        const Units characters(block, good, sizeof(Unit));
        decoder.output.append(characters, character_bound(characters));
        decoder.position += characters.byte_size();
        if (good < most) break;
    }
}

// These two decode one character. At least one unit remains.
Status decode_utf32_character(Decoder& decoder, char32_t unit) {
    if (unicode::is_surrogate(unit)) return decoder.fail(4, "code point in surrogate code point range(0xd800, 0xe000)");
    if (unit > unicode::kLargestCodePoint) return decoder.fail(4, "code point not in range(0x110000)");
    decoder.emit(unit, 4);
    return {};
}

Status decode_utf16_character(Decoder& decoder, char32_t unit, WideForm form) {
    if (is_low_surrogate(unit)) return decoder.fail(2, "illegal encoding");
    if (!is_high_surrogate(unit)) {
        decoder.emit(unit, 2);
        return {};
    }
    if (decoder.remaining() < 4) return decoder.fail(decoder.remaining(), "unexpected end of data");
    const char32_t second = form.read(decoder.input, decoder.position + 2);
    if (!is_low_surrogate(second)) return decoder.fail(2, "illegal UTF-16 surrogate");
    decoder.emit(join_surrogates(unit, second), 4);
    return {};
}

bool is_base64(char32_t character) {
    return character < 0x80 && kBase64.value_of(static_cast<char>(character)) != kNoDigit;
}

bool stands_for_itself(char32_t character) {
    if (character < ' ') return character == '\t' || character == '\n' || character == '\r';
    return character < '~' && character != '+' && character != '\\';
}

// Bits go in and come out in groups of different sizes, first in first out.
class BitQueue {
public:
    void push(uint32_t bits, int count) {
        bits_ = bits_ << count | bits;
        size_ += count;
    }
    uint32_t pop(int count) {
        size_ -= count;
        const uint32_t taken = bits_ >> size_;
        bits_ &= (1U << size_) - 1;
        return taken;
    }
    int size() const { return size_; }
    bool is_zero() const { return bits_ == 0; }

private:
    uint32_t bits_ = 0;
    int size_ = 0;
};

// Encodes from `position` up to the next character that stands for itself, and returns where that is.
size_t encode_shifted(Vm& vm, BytesBuilder& output, const Str& text, size_t position) {
    BitQueue queue;
    const auto push = [&](uint32_t bits, int count) {
        queue.push(bits, count);
        while (queue.size() >= 6) output.append(static_cast<uint8_t>(kBase64Digits[queue.pop(6)]));
    };
    output.append('+');
    for (; position < text.size() && !stands_for_itself(text[position]); ++position) {
        vm.poll();
        for_each_utf16_unit(text[position], [&](char32_t unit) { push(unit, 16); });
    }
    if (queue.size() != 0) push(0, 6 - queue.size());
    if (position == text.size() || is_base64(text[position]) || text[position] == '-') output.append('-');
    return position;
}

// Decodes a plus and the `digit_count` digits after it.
Status decode_shifted(Decoder& decoder, size_t digit_count) {
    BitQueue queue;
    char32_t high = 0;  // a surrogate that waits for its partner
    for (size_t index = 1; index <= digit_count; ++index) {
        queue.push(kBase64.value_of(static_cast<char>(decoder.peek(index))), 6);
        if (queue.size() < 16) continue;
        char32_t unit = queue.pop(16);
        if (high != 0 && is_low_surrogate(unit)) {
            unit = join_surrogates(high, unit);
        } else if (high != 0) {
            decoder.output.append(high);
        }
        high = is_high_surrogate(unit) ? unit : 0;
        if (high == 0) decoder.output.append(unit);
    }
    size_t size = 1 + digit_count;
    if (size == decoder.remaining()) {
        if (high != 0 || queue.size() >= 6 || !queue.is_zero())
            return decoder.fail(size, "unterminated shift sequence");
    } else {
        const char32_t terminator = decoder.peek(size);
        if (digit_count == 0 && terminator != '-') return decoder.fail(2, "ill-formed sequence");
        if (queue.size() >= 6) return decoder.fail(size + 1, "partial character in shift sequence");
        if (!queue.is_zero()) return decoder.fail(size + 1, "non-zero padding bits in shift sequence");
        if (digit_count == 0) decoder.output.append('+');
        if (high != 0 && terminator < 0x80) decoder.output.append(high);
        if (terminator == '-') ++size;
    }
    decoder.position += size;
    return {};
}

}  // namespace

Result<Bytes*> encode_wide(Vm& vm, Str& text, Str* errors, size_t unit_size, ByteOrder order) {
    const WideForm form{unit_size, order};
    BytesBuilder output(vm);
    output.reserve((text.size() + 1) * unit_size);
    if (order == ByteOrder::Marked) form.write(output, kByteOrderMark);
    const EncodingRules rules{form.name(), "surrogates not allowed", unit_size, 0x7F};
    TRY(encode_characters(
        vm, output, text, errors, rules,
        [&](char32_t character) -> Result<bool> {
            if (unicode::is_surrogate(character)) return false;
            if (unit_size == 4) {
                form.write(output, character);
            } else {
                for_each_utf16_unit(character, [&](char32_t unit) { form.write(output, unit); });
            }
            return true;
        },
        [&](Units rest) {
            return unit_size == 2 ? encode_single_units<uint16_t>(output, rest, order)
                                  : encode_single_units<uint32_t>(output, rest, order);
        }));
    return output.finish();
}

Result<Decoded> decode_wide(Vm& vm, std::string_view bytes, Str* errors, bool is_final, size_t unit_size,
                            ByteOrder& order) {
    size_t mark_size = 0;
    for (const ByteOrder candidate : {ByteOrder::Little, ByteOrder::Big}) {
        if (order != ByteOrder::Marked || bytes.size() < unit_size) break;
        if (WideForm{unit_size, candidate}.read(bytes, 0) != kByteOrderMark) continue;
        order = candidate;
        mark_size = unit_size;
    }
    const WideForm form{unit_size, order == ByteOrder::Marked ? ByteOrder::Little : order};
    Decoder decoder(vm, form.name(), bytes, errors);
    decoder.position = mark_size;
    decoder.output.reserve(bytes.size() / unit_size);
    for (;;) {
        unit_size == 2 ? decode_single_units<uint16_t>(decoder, form.order)
                       : decode_single_units<uint32_t>(decoder, form.order);
        if (!decoder.has_more()) break;
        if (decoder.remaining() < unit_size) {
            if (!is_final) break;
            TRY(decoder.fail(decoder.remaining(), "truncated data"));
            continue;
        }
        const char32_t unit = form.read(decoder.input, decoder.position);
        if (!is_final && decoder.remaining() < 4 && is_high_surrogate(unit)) break;
        TRY(unit_size == 4 ? decode_utf32_character(decoder, unit) : decode_utf16_character(decoder, unit, form));
    }
    return decoder.finish();
}

Result<Bytes*> encode_utf7(Vm& vm, Str& text, Str* /*errors*/) {
    BytesBuilder output(vm);
    output.reserve(text.size());
    for (size_t position = 0; position < text.size();) {
        vm.poll();
        if (stands_for_itself(text[position])) {
            const size_t end = text.visit([position](auto units) {
                return lanes::find(units, position + 1, [](auto some) {
                    return (~lanes::within(some, ' ', '}') & (some != '\n')) | (some == '+') | (some == '\\');
                });
            });
            vm.poll((end - position) / 16);
            UnitWriter(output.extend(end - position), 1).copy(Units(text).part(position, end));
            position = end;
        } else if (text[position] == '+') {
            output.append("+-");
            ++position;
        } else {
            position = encode_shifted(vm, output, text, position);
        }
    }
    return output.finish();
}

Result<Decoded> decode_utf7(Vm& vm, std::string_view bytes, Str* errors, bool is_final) {
    Decoder decoder(vm, "utf7", bytes, errors);
    while (decoder.has_more()) {
        if (decoder.peek() >= 0x80) {
            TRY(decoder.fail(1, "unexpected special character"));
        } else if (decoder.peek() != '+') {
            const size_t end = lanes::find(Units(decoder.input).typed<uint8_t>(), decoder.position,
                                           [](auto some) { return (some == '+') | (some > 0x7F); });
            decoder.output.append(decoder.input.substr(decoder.position, end - decoder.position));
            decoder.position = end;
        } else {
            size_t size = 1;
            for (; size < decoder.remaining() && is_base64(decoder.peek(size)); ++size) vm.poll();
            if (size == decoder.remaining() && !is_final) break;
            TRY(decode_shifted(decoder, size - 1));
        }
    }
    return decoder.finish();
}

}  // namespace fathom
