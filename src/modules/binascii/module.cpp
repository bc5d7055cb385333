// The `binascii` module: hexadecimal and checksums, and the encodings of the other files.
#include "runtime/binding/module.h"

#include "modules/binascii/binascii.h"
#include "modules/support/checksums.h"
#include "modules/support/digits.h"
#include "runtime/text/str.h"

namespace fathom {
namespace binascii {

namespace {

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

Result<Bytes*> decode_hex(Vm& vm, Value data, Value ignored_characters) {
    const std::string_view input = TRY(ascii_of(vm, data));
    const Ignored ignored = TRY(Ignored::from(vm, ignored_characters));
    Bytes* output = Bytes::allocate(vm, (input.size() + 1) / 2);
    uint8_t* const bytes = output->data();
    size_t count = 0;
    for (const char character : input) {
        vm.poll();
        if (const int digit = hex_digit_value(static_cast<uint8_t>(character)); digit >= 0) {
            bytes[count / 2] = static_cast<uint8_t>(bytes[count / 2] << 4 | digit);
            ++count;
        } else if (!ignored.has(character)) {
            return EncodingError::raise(vm, "Non-hexadecimal digit found");
        }
    }
    if (count % 2 != 0) return EncodingError::raise(vm, "Odd number of hexadecimal digits");
    return count == input.size() ? output : Bytes::create(vm, output->view().substr(0, count / 2));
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
    function<"b2a_hex(data, sep=?, bytes_per_sep=1)", encode_hex>(),
    function<"hexlify(data, sep=?, bytes_per_sep=1)", encode_hex>(),
    function<"a2b_hex(hexstr, /, *, ignorechars=b'')", decode_hex>(),
    function<"unhexlify(hexstr, /, *, ignorechars=b'')", decode_hex>(),
    function<"b2a_qp(data, quotetabs=False, istext=True, header=False)", encode_quoted_printable>(),
    function<"a2b_qp(data, header=False)", decode_quoted_printable>(),
    function<"crc32(data, crc=0, /)", checksum<crc32_z>>(),
    function<"crc_hqx(data, crc, /)", checksum_ccitt>(),
};

}  // namespace
}  // namespace binascii

Status initialize_binascii(Vm& vm, Module& module) {
    module.add_functions(vm, binascii::kFunctions);
    binascii::add_base32_and_base64(vm, module);
    binascii::add_base85(vm, module);
    module.add(vm, "Error", TRY(binascii::EncodingError::get(vm)));
    module.add(vm, "Incomplete", TRY(ModuleError<"binascii", "Incomplete">::get(vm)));
    return {};
}

}  // namespace fathom
