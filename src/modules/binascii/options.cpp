// The arguments that several encodings take.
#include "modules/binascii/binascii.h"
#include "runtime/numbers/integers.h"
#include "runtime/text/bytes_builder.h"
#include "runtime/text/str.h"

namespace fathom::binascii {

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

Result<Ignored> Ignored::from(Vm& vm, Value characters) {
    Ignored ignored;
    if (!characters) return ignored;
    for (const char character : TRY(buffer_of(vm, characters)).view()) {
        vm.poll();
        ignored.members_[static_cast<uint8_t>(character)] = true;
    }
    return ignored;
}

Ignored Ignored::everything() {
    Ignored ignored;
    ignored.members_.set();
    return ignored;
}

Result<std::string_view> digits_to_write(Vm& vm, Value alphabet, std::string_view usual) {
    if (!alphabet) return usual;
    const std::string_view digits = TRY(buffer_of(vm, alphabet)).view();
    if (digits.size() != usual.size()) return vm.raise(ValueError, "alphabet must have length {}", usual.size());
    return digits;
}

Result<std::string_view> digits_to_read(Vm& vm, Value alphabet, std::string_view usual, std::string_view function) {
    if (!alphabet || alphabet.is<Bytes>()) return digits_to_write(vm, alphabet, usual);
    return vm.raise(TypeError, "{}() argument 'alphabet' must be bytes, not {}", function,
                    alphabet.is_none() ? Piece("None") : Piece(vm.type_of(alphabet)));
}

void respell(Vm& vm, std::span<uint8_t> text, const DigitValues& values, std::string_view digits) {
    in_pieces(vm, text.size(), [&](size_t begin, size_t size) {
        for (uint8_t& digit : text.subspan(begin, size)) {
            digit = static_cast<uint8_t>(digits[values.value_of(static_cast<char>(digit))]);
        }
    });
}

Result<size_t> line_width(Vm& vm, Integer columns, size_t group_size) {
    if (columns.value == Value::small_int(0)) return 0;
    if (integers::is_negative(columns)) return vm.raise(ValueError, "Cannot convert negative int");
    size_t width = 0;
    if (!integers::to_bytes(vm, columns, {reinterpret_cast<uint8_t*>(&width), sizeof width}, true, false)) {
        return vm.raise(OverflowError, "Python int too large for C size_t");
    }
    return std::max(width / group_size * group_size, group_size);
}

Bytes* wrap(Vm& vm, std::string_view text, size_t width, std::string_view ending) {
    BytesBuilder output(vm);
    output.reserve(text.size() + (width == 0 ? 0 : text.size() / width) + ending.size());
    for (; width != 0 && text.size() > width; text.remove_prefix(width)) {
        vm.poll();
        output.append(text.substr(0, width));
        output.append('\n');
    }
    output.append(text);
    output.append(ending);
    return output.finish();
}

}  // namespace fathom::binascii
