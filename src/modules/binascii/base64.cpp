// Base32, Base64 and uuencoding, in which each character stands for a fixed number of bits.
#include <algorithm>
#include <numeric>

#include "modules/binascii/binascii.h"
#include "runtime/text/bytes_builder.h"

namespace fathom::binascii {
namespace {

constexpr std::string_view kBase32Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
constexpr std::string_view kUuDigits = R"( !"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_)";
constexpr Alphabet<5> kBase32(kBase32Digits);

// The fewest digits that hold whole bytes.
template <size_t Bits>
constexpr size_t kGroupSize = 8 / std::gcd(size_t{8}, Bits);

template <size_t Bits>
Result<Bytes*> encode(Vm& vm, const Alphabet<Bits>& usual, std::string_view input, std::string_view other_digits,
                      bool is_padded, Integer columns, std::string_view ending) {
    constexpr size_t kGroup = kGroupSize<Bits>;
    const size_t width = TRY(line_width(vm, columns, kGroup));
    const size_t count = usual.digits_for(input.size());
    const size_t size = is_padded ? (count + kGroup - 1) / kGroup * kGroup : count;
    Bytes* output = Bytes::allocate(vm, size + ending.size());
    usual.write(vm, input, output->data());
    if (!other_digits.empty()) respell(vm, {output->data(), count}, usual, other_digits);
    std::fill(output->data() + count, output->data() + size, '=');
    std::copy(ending.begin(), ending.end(), output->data() + size);
    return width == 0 || size <= width ? output : wrap(vm, output->view().substr(0, size), width, ending);
}

Result<Bytes*> encode_base64(Vm& vm, Value data, bool is_padded, Integer columns, bool ends_line, Value alphabet) {
    const std::string_view input = TRY(buffer_of(vm, data)).view();
    const std::string_view digits = alphabet ? TRY(digits_to_write(vm, alphabet, kBase64Digits)) : "";
    return encode(vm, kBase64, input, digits, is_padded, columns, ends_line ? "\n" : "");
}

Result<Bytes*> encode_base32(Vm& vm, Value data, bool is_padded, Integer columns, Value alphabet) {
    const std::string_view input = TRY(buffer_of(vm, data)).view();
    const std::string_view digits = alphabet ? TRY(digits_to_write(vm, alphabet, kBase32Digits)) : "";
    return encode(vm, kBase32, input, digits, is_padded, columns, "");
}

// Turns digits into bytes.
template <size_t Bits>
class DigitReader {
public:
    explicit DigitReader(BytesBuilder& output) : output_(output) {}

    void add(uint32_t digit) {
        bits_ = bits_ << Bits | digit;
        ++count_;
        if (spare_bit_count() < Bits) output_.append(bits_ >> spare_bit_count());
    }
    // Takes as many whole groups as `input` begins with, and says how many characters they had.
    size_t add_groups(const DigitValues& values, std::string_view input) {
        if (place() != 0) return 0;
        const size_t size = output_.size();
        const size_t taken = values.read_groups<Bits>(input, output_.extend(input.size() / 8 * Bits));
        output_.truncate(size + taken / 8 * Bits);
        count_ += taken;
        return taken;
    }

    size_t count() const { return count_; }
    size_t place() const { return count_ % kGroupSize<Bits>; }
    // No encoder ends with a digit that is no part of a byte.
    bool has_idle_digit() const { return spare_bit_count() >= Bits; }
    uint32_t spare_bits() const { return bits_ & ((1U << spare_bit_count()) - 1); }

private:
    size_t spare_bit_count() const { return count_ * Bits % 8; }

    BytesBuilder& output_;
    uint32_t bits_ = 0;
    size_t count_ = 0;
};

struct Rules {
    Ignored ignored;
    bool is_padded;
    bool is_canonical;
};

template <size_t Bits>
Status check_ending(Vm& vm, const DigitReader<Bits>& digits, size_t padding, const Rules& rules) {
    if (digits.has_idle_digit()) {
        return EncodingError::raise(
            vm, "Invalid base{}-encoded string: number of data characters ({}) cannot be {} more than a multiple of {}",
            1 << Bits, digits.count(), Bits == 6 ? "1" : "1, 3, or 6", kGroupSize<Bits>);
    }
    if (rules.is_padded && digits.place() != 0 && digits.place() + padding < kGroupSize<Bits>) {
        return EncodingError::raise(vm, "Incorrect padding");
    }
    if (rules.is_canonical && digits.spare_bits() != 0) return EncodingError::raise(vm, "Non-zero padding bits");
    return {};
}

template <size_t Bits>
Result<Bytes*> decode(Vm& vm, std::string_view input, const DigitValues& values, const Rules& rules) {
    BytesBuilder output(vm);
    DigitReader<Bits> digits(output);
    size_t padding = 0;
    for (size_t position = 0; position < input.size(); ++position) {
        const size_t taken = padding == 0 ? digits.add_groups(values, input.substr(position, kPieceSize)) : 0;
        vm.poll(1 + taken / 16);
        position += taken;
        if (position == input.size()) break;
        const char character = input[position];
        if (const uint8_t digit = values.value_of(character); digit != kNoDigit) {
            if (padding != 0 && !rules.ignored.has('=')) {
                const bool is_whole = digits.place() + padding == kGroupSize<Bits>;
                return EncodingError::raise(
                    vm, is_whole ? "Excess data after padding" : "Discontinuous padding not allowed");
            }
            padding = 0;
            digits.add(digit);
        } else if (character == '=' && rules.is_padded) {
            const bool fits = digits.place() + ++padding <= kGroupSize<Bits> && digits.place() != 0;
            if (rules.ignored.has('=')) continue;
            if (digits.has_idle_digit()) break;
            if (!fits)
                return EncodingError::raise(vm, "{} padding not allowed", digits.count() == 0 ? "Leading" : "Excess");
        } else if (!rules.ignored.has(character)) {
            if (character == '=') return EncodingError::raise(vm, "Padding not allowed");
            return EncodingError::raise(vm, "Only base{} data is allowed", 1 << Bits);
        }
    }
    TRY(check_ending(vm, digits, padding, rules));
    return output.finish();
}

template <size_t Bits>
Result<Bytes*> decode_with_digits(Vm& vm, std::string_view input, std::string_view digits, const Rules& rules) {
    DigitValues values(digits);
    if (rules.is_padded) values.forget('=');
    return decode<Bits>(vm, input, values, rules);
}

Result<Bytes*> decode_base64(Vm& vm, Value data, Value strict_mode, bool is_padded, Value alphabet, Value ignored,
                             bool is_canonical) {
    const std::string_view input = TRY(ascii_of(vm, data));
    const bool is_strict = strict_mode ? TRY(is_true(vm, strict_mode)) : static_cast<bool>(ignored);
    const Ignored named = TRY(Ignored::from(vm, ignored));
    const Rules rules{is_strict ? named : Ignored::everything(), is_padded, is_canonical};
    if (!alphabet) return decode<6>(vm, input, kBase64, rules);
    return decode_with_digits<6>(vm, input, TRY(digits_to_read(vm, alphabet, kBase64Digits, "a2b_base64")), rules);
}

Result<Bytes*> decode_base32(Vm& vm, Value data, bool is_padded, Value alphabet, Value ignored, bool is_canonical) {
    const std::string_view input = TRY(ascii_of(vm, data));
    const Rules rules{TRY(Ignored::from(vm, ignored)), is_padded, is_canonical};
    if (!alphabet) return decode<5>(vm, input, kBase32, rules);
    return decode_with_digits<5>(vm, input, TRY(digits_to_read(vm, alphabet, kBase32Digits, "a2b_base32")), rules);
}

Result<Bytes*> encode_uu(Vm& vm, Value data, bool uses_backtick) {
    const Buffer input = TRY(buffer_of(vm, data));
    if (input.size > 45) return EncodingError::raise(vm, "At most 45 bytes at once");
    const size_t size = 1 + (input.size + 2) / 3 * 4;
    Bytes* line = Bytes::allocate(vm, size + 1);
    std::fill_n(line->data(), size, kBase64Digits[0]);
    line->data()[0] = static_cast<uint8_t>(kBase64Digits[input.size]);
    kBase64.write(vm, input.view(), line->data() + 1);
    respell(vm, {line->data(), size}, kBase64, kUuDigits);
    if (uses_backtick) std::replace(line->data(), line->data() + size, ' ', '`');
    line->data()[size] = '\n';
    return line;
}

Result<Bytes*> decode_uu(Vm& vm, Value data) {
    std::string_view rest = TRY(ascii_of(vm, data));
    if (rest.empty()) return EncodingError::raise(vm, "Missing length byte");
    // Mail may have lost the spaces at the end of a line.
    const auto take = [&rest] {
        const char character = rest.empty() ? ' ' : rest[0];
        rest.remove_prefix(rest.empty() ? 0 : 1);
        return character;
    };
    const auto size = static_cast<size_t>((take() - ' ') & 63);
    BytesBuilder output(vm);
    for (DigitReader<6> digits(output); output.size() < size;) {
        char character = take();
        if (character == '\n' || character == '\r') character = ' ';
        if (character < ' ' || character > '`') return EncodingError::raise(vm, "Illegal char");
        digits.add(static_cast<uint32_t>(character - ' ') & 63);
    }
    vm.poll(rest.size() / 4);
    if (rest.find_first_not_of(" `\r\n") != std::string_view::npos) return EncodingError::raise(vm, "Trailing garbage");
    return output.finish();
}

constexpr Definition kFunctions[] = {
    function<"b2a_base64(data, /, *, padded=True, wrapcol=0, newline=True, alphabet=?)", encode_base64>(),
    function<"a2b_base64(data, /, *, strict_mode=?, padded=True, alphabet=?, ignorechars=?, canonical=False)",
             decode_base64>(),
    function<"b2a_base32(data, /, *, padded=True, wrapcol=0, alphabet=?)", encode_base32>(),
    function<"a2b_base32(data, /, *, padded=True, alphabet=?, ignorechars=b'', canonical=False)", decode_base32>(),
    function<"b2a_uu(data, /, *, backtick=False)", encode_uu>(),
    function<"a2b_uu(data, /)", decode_uu>(),
};

}  // namespace

void add_base32_and_base64(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    const auto add = [&](std::string_view name, std::string_view digits) {
        module.add(vm, name, Bytes::create(vm, digits));
    };
    add("BASE64_ALPHABET", kBase64Digits);
    add("URLSAFE_BASE64_ALPHABET", "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_");
    add("CRYPT_ALPHABET", "./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz");
    add("UU_ALPHABET", kUuDigits);
    add("BINHEX_ALPHABET", R"(!"#$%&'()*+,-012345689@ABCDEFGHIJKLMNPQRSTUVXYZ[`abcdefhijklmpqr)");
    add("BASE32_ALPHABET", kBase32Digits);
    add("BASE32HEX_ALPHABET", "0123456789ABCDEFGHIJKLMNOPQRSTUV");
}

}  // namespace fathom::binascii
