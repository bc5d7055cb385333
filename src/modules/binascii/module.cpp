// The `binascii` module: Base64, uuencoding, hexadecimal and checksums.
#include "runtime/binding/module.h"

#include <algorithm>

#include "modules/binascii/binascii.h"
#include "modules/support/alphabet.h"
#include "modules/support/checksums.h"
#include "modules/support/digits.h"
#include "runtime/text/bytes_builder.h"
#include "runtime/text/str.h"

namespace fathom {
namespace binascii {

Result<std::string_view> ascii_of(Vm& vm, Value data) {
    if (const Str* text = data.try_as<Str>()) {
        if (!text->is_ascii) return vm.raise(ValueError, "string argument should contain only ASCII characters");
        return text->latin1();
    }
    if (has_buffer(data)) {
        const Result<Buffer> buffer = buffer_of(vm, data);
        if (!buffer.raised()) return buffer.value().view();
        vm.take_pending();
    }
    return vm.raise(TypeError, "argument should be bytes, buffer or ASCII string, not '{}'", vm.type_of(data));
}

namespace {

// ---- Base64 and uuencoding, which both write three bytes as four characters of six bits

constexpr Alphabet<6> kUu(R"( !"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_)");

size_t encoded_size(const Buffer& input) { return (input.size + 2) / 3 * 4; }

// Turns digits of six bits into bytes.
class DigitReader {
public:
    explicit DigitReader(BytesBuilder& output) : output_(output) {}

    void add(uint32_t digit) {
        bits_ = bits_ << 6 | digit;
        const size_t place = count_++ % 4;
        if (place != 0) output_.append(bits_ >> (6 - 2 * place));
    }
    // Takes as many whole groups of Base64 as `input` begins with, and says how many characters they had.
    size_t add_base64_groups(std::string_view input) {
        if (count_ % 4 != 0) return 0;
        const size_t size = output_.size();
        const size_t taken = kBase64.read_groups(input, output_.extend(input.size() / 8 * 6));
        output_.truncate(size + taken / 8 * 6);
        count_ += taken;
        return taken;
    }
    size_t count() const { return count_; }

private:
    BytesBuilder& output_;
    uint32_t bits_ = 0;
    size_t count_ = 0;
};

Result<Bytes*> encode_base64(Vm& vm, Value data, bool ends_line) {
    const Buffer input = TRY(buffer_of(vm, data));
    Bytes* output = Bytes::allocate(vm, encoded_size(input) + (ends_line ? 1 : 0));
    kBase64.write_padded(vm, input.view(), output->data());
    if (ends_line) output->data()[encoded_size(input)] = '\n';
    return output;
}

Result<Bytes*> decode_base64(Vm& vm, Value data, bool is_strict) {
    const std::string_view input = TRY(ascii_of(vm, data));
    if (is_strict && input.starts_with('=')) return EncodingError::raise(vm, "Leading padding not allowed");
    BytesBuilder output(vm);
    DigitReader digits(output);
    size_t padding = 0;
    for (size_t position = 0; position < input.size(); ++position) {
        const size_t taken = padding == 0 ? digits.add_base64_groups(input.substr(position, kPieceSize)) : 0;
        vm.poll(1 + taken / 16);
        position += taken;
        if (position == input.size()) break;
        const char character = input[position];
        if (const uint8_t digit = kBase64.value_of(character); digit != kNoDigit) {
            if (is_strict && padding != 0) return EncodingError::raise(vm, "Discontinuous padding not allowed");
            padding = 0;
            digits.add(digit);
        } else if (character != '=') {
            if (is_strict) return EncodingError::raise(vm, "Only base64 data is allowed");
        } else if (digits.count() % 4 + ++padding == 4 && padding <= 2) {
            if (is_strict && position + 1 != input.size()) return EncodingError::raise(vm, "Excess data after padding");
            return output.finish();
        }
    }
    if (digits.count() % 4 == 0) return output.finish();
    if (digits.count() % 4 != 1) return EncodingError::raise(vm, "Incorrect padding");
    return EncodingError::raise(
        vm, "Invalid base64-encoded string: number of data characters ({}) cannot be 1 more than a multiple of 4",
        digits.count());
}

Result<Bytes*> encode_uu(Vm& vm, Value data, bool uses_backtick) {
    const Buffer input = TRY(buffer_of(vm, data));
    if (input.size > 45) return EncodingError::raise(vm, "At most 45 bytes at once");
    const size_t size = 1 + encoded_size(input);
    Bytes* line = Bytes::allocate(vm, size + 1);
    line->data()[0] = static_cast<uint8_t>(' ' + input.size);
    std::fill_n(line->data() + 1, encoded_size(input), ' ');
    kUu.write(vm, input.view(), line->data() + 1);
    if (uses_backtick) std::replace(line->data(), line->data() + size, ' ', '`');
    line->data()[size] = '\n';
    return line;
}

Result<Bytes*> decode_uu(Vm& vm, Value data) {
    std::string_view rest = TRY(ascii_of(vm, data));
    // Mail may have lost the spaces at the end of a line.
    const auto take = [&rest](char missing) {
        const char character = rest.empty() ? missing : rest[0];
        rest.remove_prefix(rest.empty() ? 0 : 1);
        return character;
    };
    const auto size = static_cast<size_t>((take('\0') - ' ') & 63);
    BytesBuilder output(vm);
    for (DigitReader digits(output); output.size() < size;) {
        char character = take(' ');
        if (character == '\n' || character == '\r') character = ' ';
        if (character < ' ' || character > '`') return EncodingError::raise(vm, "Illegal char");
        digits.add(static_cast<uint32_t>(character - ' ') & 63);
    }
    vm.poll(rest.size() / 4);
    if (rest.find_first_not_of(" `\r\n") != std::string_view::npos) return EncodingError::raise(vm, "Trailing garbage");
    return output.finish();
}

// ---- Hexadecimal

Result<Bytes*> encode_hex(Vm& vm, Value data, Value separator, Value group_size) {
    const Buffer input = TRY(buffer_of(vm, data));
    if (separator) {
        const Value text = TRY(call_method(vm, Bytes::create(vm, input.view()), vm.name("hex"), separator, group_size));
        return Bytes::create(vm, text.as<Str>().latin1());
    }
    Bytes* output = Bytes::allocate(vm, 2 * input.size);
    write_hex(vm, input.view(), reinterpret_cast<char*>(output->data()));
    return output;
}

Result<Bytes*> decode_hex(Vm& vm, Value data) {
    const std::string_view input = TRY(ascii_of(vm, data));
    if (input.size() % 2 != 0) return EncodingError::raise(vm, "Odd-length string");
    Bytes* output = Bytes::allocate(vm, input.size() / 2);
    for (size_t index = 0; index < output->size(); ++index) {
        vm.poll();
        const int high = hex_digit_value(static_cast<uint8_t>(input[2 * index]));
        const int low = hex_digit_value(static_cast<uint8_t>(input[2 * index + 1]));
        if (high < 0 || low < 0) return EncodingError::raise(vm, "Non-hexadecimal digit found");
        output->data()[index] = static_cast<uint8_t>(high * 16 + low);
    }
    return output;
}

// CRC-16/CCITT, whose polynomial is x**16 + x**12 + x**5 + 1.
Result<uint32_t> checksum_ccitt(Vm& vm, Value data, Integer start) {
    const Buffer input = TRY(buffer_of(vm, data));
    uint32_t sum = TRY(low_word(vm, start)) & UINT16_MAX;
    for (const uint8_t byte : std::span(input.data, input.size)) {
        vm.poll();
        uint32_t quotient = sum >> 8 ^ byte;
        quotient ^= quotient >> 4;
        sum = (sum << 8 ^ quotient << 12 ^ quotient << 5 ^ quotient) & UINT16_MAX;
    }
    return sum;
}

constexpr Definition kFunctions[] = {
    function<"b2a_base64(data, /, *, newline=True)", encode_base64>(),
    function<"a2b_base64(data, /, *, strict_mode=False)", decode_base64>(),
    function<"b2a_uu(data, /, *, backtick=False)", encode_uu>(),
    function<"a2b_uu(data, /)", decode_uu>(),
    function<"b2a_hex(data, sep=?, bytes_per_sep=1)", encode_hex>(),
    function<"hexlify(data, sep=?, bytes_per_sep=1)", encode_hex>(),
    function<"a2b_hex(hexstr, /)", decode_hex>(),
    function<"unhexlify(hexstr, /)", decode_hex>(),
    function<"b2a_qp(data, quotetabs=False, istext=True, header=False)", encode_quoted_printable>(),
    function<"a2b_qp(data, header=False)", decode_quoted_printable>(),
    function<"crc32(data, crc=0, /)", checksum<crc32_z>>(),
    function<"crc_hqx(data, crc, /)", checksum_ccitt>(),
};

}  // namespace
}  // namespace binascii

Status initialize_binascii(Vm& vm, Module& module) {
    module.add_functions(vm, binascii::kFunctions);
    module.add(vm, "Error", TRY(binascii::EncodingError::get(vm)));
    module.add(vm, "Incomplete", TRY(ModuleError<"binascii", "Incomplete">::get(vm)));
    return {};
}

}  // namespace fathom
