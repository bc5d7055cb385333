// The construction, concatenation and hexadecimal form of bytes and bytearray.
#include "builtins/text/bytes_methods.h"

#include "builtins/formatting/formatting.h"
#include "builtins/text/memory_view.h"
#include "builtins/text/translation.h"
#include "runtime/protocols/complaints.h"
#include "runtime/protocols/iteration.h"
#include "runtime/text/bytes_builder.h"
#include "runtime/text/hex_digits.h"

namespace fathom {
namespace {

Result<char32_t> to_separator(Vm& vm, Value separator) {
    if (TRY(length_of(vm, separator)) != 1) return vm.raise(ValueError, "sep must be length 1.");
    if (!separator.is<Str>() && !separator.is<Bytes>()) return vm.raise(TypeError, "sep must be str or bytes.");
    const Text text = Text::of(separator);
    if (text.size != 1) return vm.raise(ValueError, "sep must be length 1.");
    if (text[0] >= 0x80) return vm.raise(ValueError, "sep must be ASCII.");
    return text[0];
}

Raised reject_digit(Vm& vm, size_t position) {
    return vm.raise(ValueError, "non-hexadecimal number found in fromhex() arg at position {}", position);
}

Result<std::string_view> hexadecimal_text(Vm& vm, Value source) {
    if (has_buffer(source)) return TRY(buffer_of(vm, source)).view();
    if (!source.is<Str>()) {
        return vm.raise(TypeError, "fromhex() argument must be str or bytes-like, not {}",
                        qualified_type_name(vm, source));
    }
    const Str& text = source.as<Str>();
    for (size_t position = 0; !text.is_ascii; ++position) {
        vm.poll();
        if (text[position] >= 0x80) return reject_digit(vm, position);
    }
    return text.latin1();
}

Result<Value> bytes_from_hexadecimal(Vm& vm, Type& type, Value source) {
    const std::string_view digits = TRY(hexadecimal_text(vm, source));
    BytesBuilder builder(vm);
    uint8_t* const first = builder.extend(digits.size() / 2);
    uint8_t* target = first;
    for (size_t position = 0; position < digits.size(); ++position) {
        if (position % 256 < 2) vm.poll(16);
        const int high = hex_digit_value(digits[position]);
        if (high < 0 && (digits[position] == ' ' || digits[position] - 9U < 5)) continue;
        if (high < 0) return reject_digit(vm, position);
        if (++position == digits.size())
            return vm.raise(ValueError, "fromhex() arg must contain an even number of hexadecimal digits");
        const int low = hex_digit_value(digits[position]);
        if (low < 0) return reject_digit(vm, position);
        *target++ = static_cast<uint8_t>(high * 16 + low);
    }
    builder.truncate(static_cast<size_t>(target - first));
    const Value made =
        type.native->kind == Kind::Bytes ? Value(builder.finish()) : Value(ByteArray::create(vm, builder.view()));
    return type.is_native ? made : call(vm, &type, made);
}

Result<Str*> bytes_hexadecimal(Vm& vm, Text self, Value separator, int64_t group_size) {
    return without_resizing(vm, *self.owner, [&] { return to_hexadecimal(vm, self.bytes(), separator, group_size); });
}

Result<Str*> bytes_decode(Vm& vm, Text self, OptionalStr encoding, OptionalStr errors) {
    return decode_text(vm, self.bytes(), encoding.text, errors.text);
}

Result<Value> bytes_add(Vm& vm, Text self, Value other) {
    if (!has_buffer(other)) return vm.raise(TypeError, "can't concat {} to {}", vm.type_of(other), self.owner->type());
    const Text right = TRY(self.operand(vm, other));
    if (right.empty()) return self.whole(vm);
    Draft result = TRY(self.draft(vm, self.size + right.size, self.bound));
    result.writer.copy(self);
    result.writer.copy(right);
    return result.object;
}

constexpr Definition kMethods[] = {
    method<"__add__(self, value, /)", bytes_add>().as_last_resort(),
    method<"__mod__(self, value, /)", percent_format>(),
    method<"__rmod__(self, value, /)", reflected_percent_format>(),
    method<"decode(self, /, encoding=?, errors=?)", bytes_decode>(),
    method<"hex(self, /, sep=?, bytes_per_sep=1)", bytes_hexadecimal>(),
    method<"translate(self, table, /, delete=?)", bytes_translate>(),
    class_method<"fromhex(cls, string, /)", bytes_from_hexadecimal>(),
    static_method<"maketrans(frm, to, /)", bytes_make_translation>(),
};

}  // namespace

Result<Bytes*> zero_bytes(Vm& vm, Kind kind, Value source) {
    const Result<int64_t> count = to_int64(vm, source);
    if (count.raised()) return vm.catch_pending(TypeError) ? Result<Bytes*>(nullptr) : Raised{};
    if (count.value() < 0) return vm.raise(ValueError, "negative count");
    constexpr int64_t kLongestInCPython = INT64_MAX - 33;
    if (kind == Kind::Bytes && count.value() > kLongestInCPython)
        return vm.raise(OverflowError, "byte string is too large");
    TRY(vm.check_size(static_cast<size_t>(count.value())));
    return Bytes::allocate(vm, static_cast<size_t>(count.value()));
}

Result<Bytes*> call_bytes_method(Vm& vm, Value value) {
    if (value.is_exactly<Bytes>()) return &value.as<Bytes>();
    const Value method = TRY(find_special(vm, value, vm.name("__bytes__")));
    if (!method) return nullptr;
    const Value result = TRY(call(vm, method));
    if (result.is<Bytes>()) return &result.as<Bytes>();
    return raise_wrong_result(vm, value, "__bytes__", "a bytes", result);
}

Result<std::string_view> collect_bytes(Vm& vm, Kind kind, Value iterable, std::string_view refusal) {
    const std::string_view complaint =
        kind == Kind::Bytes ? "bytes must be in range(0, 256)" : "byte must be in range(0, 256)";
    BytesBuilder builder(vm);
    const Result<Iteration> started = iterate(vm, iterable);
    if (started.raised() && vm.catch_pending(TypeError)) return vm.raise(TypeError, refusal, vm.type_of(iterable));
    Iteration items = TRY(started);
    const auto take_byte = [&builder](Value item) {
        const bool is_byte = item.is_small_int() && static_cast<uint64_t>(item.as_small_int()) <= 0xFF;
        if (is_byte) builder.append(static_cast<uint32_t>(item.as_small_int()));
        return is_byte;
    };
    while (const Value item = TRY(items.next_refused(vm, take_byte))) builder.append(TRY(to_byte(vm, item, complaint)));
    return builder.finish()->view();
}

Result<std::string_view> initial_bytes(Vm& vm, Kind kind, Value source, Str* encoding, Str* errors) {
    if (source && source.is<Str>()) {
        if (encoding == nullptr) return vm.raise(TypeError, "string argument without an encoding");
        return TRY(encode_text(vm, source.as<Str>(), encoding, errors))->view();
    }
    if (encoding != nullptr || errors != nullptr) {
        return vm.raise(TypeError, "{} without a string argument", encoding != nullptr ? "encoding" : "errors");
    }
    if (!source) return std::string_view();
    if (const Bytes* zeros = has_index(vm, source) ? TRY(zero_bytes(vm, kind, source)) : nullptr) return zeros->view();
    if (has_buffer(source)) return gather_bytes(vm, source);
    return collect_bytes(
        vm, kind, source,
        kind == Kind::Bytes ? "cannot convert '{}' object to bytes" : "cannot convert '{}' object to bytearray");
}

Result<Str*> to_hexadecimal(Vm& vm, std::string_view bytes, Value separator, int64_t group_size) {
    const char32_t between = separator ? TRY(to_separator(vm, separator)) : 0;
    if (bytes.empty()) return vm.empty_str;
    const size_t magnitude = group_size < 0 ? -static_cast<size_t>(group_size) : static_cast<size_t>(group_size);
    const size_t group = separator && magnitude != 0 ? magnitude : bytes.size();
    const size_t size = 2 * bytes.size() + (separator ? (bytes.size() - 1) / group : 0);
    TRY(vm.check_size(size));
    vm.poll(bytes.size() / 8);
    Str* text = Str::allocate(vm, size, 0x7F);
    if (!separator) {
        write_hex_digits(bytes, text->units<char>());
        return text;
    }
    UnitWriter writer(*text);
    size_t left_in_group = group_size < 0 ? group : (bytes.size() - 1) % group + 1;
    for (const uint8_t byte : Units(bytes).typed<uint8_t>()) {
        if (left_in_group == 0) {
            writer.put(between);
            left_in_group = group;
        }
        --left_in_group;
        for (const int digit : {byte >> 4, byte & 15}) writer.put(static_cast<char32_t>(kLowerHexDigits[digit]));
    }
    return text;
}

void add_bytes_methods(Vm& vm, Type& type) {
    add_text_methods(vm, type);
    add_definitions(vm, type, kMethods);
}

}  // namespace fathom
