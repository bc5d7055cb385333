// Base85 and Ascii85, which write four bytes as five digits.
#include <algorithm>
#include <array>
#include <cstring>

#include "modules/binascii/binascii.h"
#include "runtime/text/bytes_builder.h"

namespace fathom::binascii {
namespace {

constexpr uint32_t kBase = 85;
constexpr uint32_t kPairCount = kBase * kBase;
constexpr uint32_t kFourSpaces = 0x20202020;

constexpr std::string_view kBase85Digits =
    "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
constexpr std::string_view kAscii85Digits =
    R"(!"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstu)";

// Whether four zeros are written `z`, as always in Ascii85, and four spaces `y`.
struct Folding {
    bool zeros = false;
    bool spaces = false;
};

class Base85 : public DigitValues {
public:
    consteval explicit Base85(std::string_view digits) : DigitValues(digits) {
        for (size_t pair = 0; pair < kPairCount; ++pair) pairs_[pair] = {digits[pair / kBase], digits[pair % kBase]};
    }

    void write(Vm& vm, std::string_view input, Folding folding, bool pads, BytesBuilder& output) const {
        const size_t groups = input.size() / 4;
        output.reserve(groups * 5 + 8);
        in_pieces(vm, groups, [&](size_t begin, size_t count) {
            const size_t size = output.size();
            uint8_t* const start = output.extend(count * 5);
            uint8_t* target = start;
            for (const char* source = input.data() + begin * 4; count != 0; --count, source += 4) {
                target = write_group(source, target, folding);
            }
            output.truncate(size + static_cast<size_t>(target - start));
        });
        char bytes[4] = {};
        const size_t rest = input.substr(groups * 4).copy(bytes, 4);
        if (rest == 0) return;
        uint8_t digits[16] = {};  // five, but the compiler cannot tell that no wider copy reads them
        const uint8_t* end = write_group(bytes, digits, pads ? folding : Folding());
        output.append({reinterpret_cast<const char*>(digits), pads ? static_cast<size_t>(end - digits) : rest + 1});
    }

private:
    [[gnu::always_inline]] uint8_t* write_group(const char* bytes, uint8_t* digits, Folding folding) const {
        uint32_t word = 0;
        std::memcpy(&word, bytes, 4);
        word = __builtin_bswap32(word);
        if ((word == 0 && folding.zeros) || (word == kFourSpaces && folding.spaces)) [[unlikely]] {
            *digits = word == 0 ? 'z' : 'y';
            return digits + 1;
        }
        const uint32_t high = word / kPairCount;
        *digits = static_cast<uint8_t>(pairs_[high / kPairCount][1]);
        std::memcpy(digits + 1, pairs_[high % kPairCount].data(), 2);
        std::memcpy(digits + 3, pairs_[word % kPairCount].data(), 2);
        return digits + 5;
    }

    std::array<std::array<char, 2>, kPairCount> pairs_ = {};
};

constexpr Base85 kBase85(kBase85Digits);
constexpr Base85 kAscii85(kAscii85Digits);

Result<Bytes*> encode_base85(Vm& vm, Value data, bool pads, Integer columns, Value alphabet) {
    const std::string_view input = TRY(buffer_of(vm, data)).view();
    const size_t width = TRY(line_width(vm, columns, 5));
    const std::string_view digits = TRY(digits_to_write(vm, alphabet, kBase85Digits));
    BytesBuilder output(vm);
    kBase85.write(vm, input, {}, pads, output);
    Bytes* text = output.finish();
    if (alphabet) respell(vm, {text->data(), text->size()}, kBase85, digits);
    return width == 0 ? text : wrap(vm, text->view(), width);
}

Result<Bytes*> encode_ascii85(Vm& vm, Value data, bool folds_spaces, Integer columns, bool pads, bool is_framed) {
    const std::string_view input = TRY(buffer_of(vm, data)).view();
    size_t width = TRY(line_width(vm, columns, 1));
    BytesBuilder output(vm);
    if (is_framed) output.append("<~");
    kAscii85.write(vm, input, {true, folds_spaces}, pads, output);
    if (!is_framed) return width == 0 ? output.finish() : wrap(vm, output.view(), width);
    // Neither mark may be split.
    if (width == 1) width = 2;
    const bool has_room = width == 0 || (output.size() - 1) % width + 3 <= width;
    return wrap(vm, output.view(), width, has_room ? "~>" : "\n~>");
}

class Decoder {
public:
    Decoder(Vm& vm, const DigitValues& values, Folding folding, bool is_canonical)
        : vm_(vm), output_(vm), values_(values), folding_(folding), is_canonical_(is_canonical) {}

    Result<Bytes*> decode(std::string_view input, const Ignored& ignored) {
        for (; position_ < input.size(); ++position_) {
            if (place_ == 0) add_groups(input.substr(position_, kPieceSize));
            if (position_ == input.size()) break;
            vm_.poll();
            TRY(add_character(input[position_], ignored));
        }
        if (place_ != 0) TRY(add_short_group());
        return output_.finish();
    }

private:
    bool is_ascii85() const { return folding_.zeros; }

    static void store(uint64_t word, uint8_t* bytes) {
        const uint32_t swapped = __builtin_bswap32(static_cast<uint32_t>(word));
        std::memcpy(bytes, &swapped, 4);
    }

    // As many as there are with nothing unusual about them.
    void add_groups(std::string_view input) {
        const size_t size = output_.size();
        uint8_t* bytes = output_.extend(input.size() / 5 * 4);
        const int64_t least = is_ascii85() && is_canonical_ ? 1 : 0;
        size_t taken = 0;
        for (; taken + 5 <= input.size(); taken += 5, bytes += 4) {
            int64_t word = 0;
            int64_t signs = 0;
#pragma GCC unroll 5
            for (size_t index = 0; index < 5; ++index) {
                const int64_t value = values_.signed_value_of(input[taken + index]);
                word = word * kBase + value;
                signs |= value;
            }
            if (((word - least) | word | signs) >> 32 != 0) break;
            store(static_cast<uint64_t>(word), bytes);
        }
        output_.truncate(size + taken / 5 * 4);
        position_ += taken;
        vm_.poll(taken / 16);
    }

    Status add_character(char character, const Ignored& ignored) {
        if (const uint8_t digit = values_.value_of(character); digit != kNoDigit) {
            TRY(add_digit(digit));
            if (place_ != 5) return {};
            if (word_ == 0 && is_ascii85() && is_canonical_) {
                return EncodingError::raise(vm_, "Non-canonical encoding, use 'z' for all-zero groups");
            }
            store(word_, output_.extend(4));
            word_ = place_ = 0;
        } else if ((character == 'z' && folding_.zeros) || (character == 'y' && folding_.spaces)) {
            if (place_ != 0) return EncodingError::raise(vm_, "'{}' inside Ascii85 5-tuple", character);
            store(character == 'y' ? kFourSpaces : 0, output_.extend(4));
        } else if (!ignored.has(character)) {
            return is_ascii85() ? EncodingError::raise(vm_, "Non-Ascii85 digit found: {}", character)
                                : EncodingError::raise(vm_, "bad Base85 character at position {}", position_);
        }
        return {};
    }

    Status add_digit(uint32_t digit) {
        word_ = word_ * kBase + digit;
        ++place_;
        if (word_ <= UINT32_MAX) return {};
        if (is_ascii85()) return EncodingError::raise(vm_, "Ascii85 overflow");
        return EncodingError::raise(vm_, "Base85 overflow in hunk starting at byte {}", position_ / 5 * 5);
    }

    // The encoder filled it with zeros, and left out as many digits.
    Status add_short_group() {
        const size_t size = place_ - 1;
        uint64_t unit = 1;  // of the last digit that is there
        for (; place_ != 5; unit *= kBase) {
            TRY(add_digit(kBase - 1));
            if (place_ != 5) ++position_;
        }
        if (size == 0) return EncodingError::raise(vm_, "Incomplete {} group", is_ascii85() ? "Ascii85" : "Base85");
        const size_t filler_bits = 8 * (4 - size);
        if (is_canonical_ && (word_ >> filler_bits << filler_bits) / unit != word_ / unit) {
            return EncodingError::raise(vm_, "Non-zero padding bits");
        }
        store(word_, output_.extend(4));
        output_.truncate(output_.size() - 4 + size);
        return {};
    }

    Vm& vm_;
    BytesBuilder output_;
    const DigitValues& values_;
    Folding folding_;
    bool is_canonical_;
    size_t position_ = 0;
    size_t place_ = 0;
    uint64_t word_ = 0;
};

Result<Bytes*> decode_base85(Vm& vm, Value data, Value alphabet, Value ignored, bool is_canonical) {
    const std::string_view input = TRY(ascii_of(vm, data));
    const DigitValues values = alphabet ? DigitValues(TRY(digits_to_read(vm, alphabet, kBase85Digits, "a2b_base85")))
                                        : static_cast<const DigitValues&>(kBase85);
    return Decoder(vm, values, {}, is_canonical).decode(input, TRY(Ignored::from(vm, ignored)));
}

Result<Bytes*> decode_ascii85(Vm& vm, Value data, bool folds_spaces, bool is_framed, Value ignored, bool is_canonical) {
    std::string_view input = TRY(ascii_of(vm, data));
    if (is_framed) {
        if (!input.ends_with("~>"))
            return EncodingError::raise(vm, "Ascii85 encoded byte sequences must end with b'~>'");
        input.remove_suffix(2);
        if (input.starts_with("<~")) input.remove_prefix(2);
    }
    return Decoder(vm, kAscii85, {true, folds_spaces}, is_canonical).decode(input, TRY(Ignored::from(vm, ignored)));
}

constexpr Definition kFunctions[] = {
    function<"b2a_base85(data, /, *, pad=False, wrapcol=0, alphabet=?)", encode_base85>(),
    function<"a2b_base85(data, /, *, alphabet=?, ignorechars=b'', canonical=False)", decode_base85>(),
    function<"b2a_ascii85(data, /, *, foldspaces=False, wrapcol=0, pad=False, adobe=False)", encode_ascii85>(),
    function<"a2b_ascii85(data, /, *, foldspaces=False, adobe=False, ignorechars=b'', canonical=False)",
             decode_ascii85>(),
};

}  // namespace

void add_base85(Vm& vm, Module& module) {
    constexpr std::string_view kZ85Digits =
        "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#";
    module.add_functions(vm, kFunctions);
    module.add(vm, "BASE85_ALPHABET", Bytes::create(vm, kBase85Digits));
    module.add(vm, "ASCII85_ALPHABET", Bytes::create(vm, kAscii85Digits));
    module.add(vm, "Z85_ALPHABET", Bytes::create(vm, kZ85Digits));
}

}  // namespace fathom::binascii
