// UnicodeEncodeError, UnicodeDecodeError and UnicodeTranslateError.
// https://docs.python.org/3.15/library/exceptions.html#UnicodeError
#include "base/digits.h"
#include "builtins/exceptions/methods.h"
#include "runtime/binding/binding.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str_builder.h"

namespace fathom {
namespace {

// The arguments are (encoding, object, start, end, reason); a translation has no encoding.
template <ExceptionId Id>
Status initialize(Vm& vm, UnicodeErrorObject& self, Values arguments, Keywords keywords) {
    TRY(initialize_exception(vm, self, arguments, keywords));
    self.encoding = self.object = self.reason = Value();
    constexpr size_t kObject = Id == UnicodeTranslateError ? 0 : 1;
    if (arguments.size() != kObject + 4) {
        return vm.raise(TypeError, "function takes exactly {} arguments ({} given)", kObject + 4, arguments.size());
    }
    const auto text_at = [&](size_t index) -> Result<Value> {
        const Value argument = arguments[index];
        if (argument.is<Str>()) return argument;
        if (argument.is_none()) return vm.raise(TypeError, "argument {} must be str, not None", index + 1);
        return vm.raise(TypeError, "argument {} must be str, not {}", index + 1, vm.type_of(argument));
    };
    const Value encoding = Id == UnicodeTranslateError ? Value() : TRY(text_at(0));
    Value object = Id == UnicodeDecodeError ? arguments[kObject] : TRY(text_at(kObject));
    self.start = TRY(to_int64(vm, arguments[kObject + 1]));
    self.end = TRY(to_int64(vm, arguments[kObject + 2]));
    const Value reason = TRY(text_at(kObject + 3));
    if (Id == UnicodeDecodeError && !object.is<Bytes>()) object = Bytes::create(vm, TRY(buffer_of(vm, object)).view());
    self.encoding = encoding;
    self.object = object;
    self.reason = reason;
    return {};
}

// "character '\xe9' in position 3", or "bytes in position 3-5".
Str* describe_place(Vm& vm, UnicodeErrorObject& self, bool is_decoding) {
    const Value object = self.object.or_none();
    const auto start = static_cast<uint64_t>(self.start);
    const auto last = static_cast<int64_t>(static_cast<uint64_t>(self.end) - 1);
    StrBuilder unit(vm);
    char digits[kLongestEscape];
    if (last == self.start && is_decoding && object.is<Bytes>() && start < object.as<Bytes>().size()) {
        unit.append("byte 0x");
        unit.append(std::string_view(digits, write_hex_number(digits, object.as<Bytes>().data()[start], 2)));
    } else if (last == self.start && !is_decoding && object.is<Str>() && start < object.as<Str>().size()) {
        unit.append("character '");
        unit.append(std::string_view(digits, write_hexadecimal_escape(digits, object.as<Str>()[start])));
        unit.append('\'');
    } else {
        return format_text(vm, "{} in position {}-{}", is_decoding ? "bytes" : "characters", self.start, last);
    }
    return format_text(vm, "{} in position {}", unit.finish(), self.start);
}

template <ExceptionId Id>
Result<Str*> error_to_str(Vm& vm, UnicodeErrorObject& self) {
    if (!self.object) return vm.empty_str;
    Str* reason = TRY(to_str(vm, self.reason.or_none()));
    Str* encoding = Id == UnicodeTranslateError ? nullptr : TRY(to_str(vm, self.encoding.or_none()));
    if (!self.object) return vm.raise(TypeError, "UnicodeError 'object' attribute is not set");
    if (Id == UnicodeDecodeError ? !self.object.is<Bytes>() : !self.object.is<Str>()) {
        return vm.raise(TypeError, "UnicodeError 'object' attribute must be a {}",
                        Id == UnicodeDecodeError ? "bytes" : "string");
    }
    if (Id == UnicodeTranslateError) {
        return format_text(vm, "can't translate {}: {}", describe_place(vm, self, false), reason);
    }
    return format_text(vm, "'{}' codec can't {} {}: {}", encoding, Id == UnicodeDecodeError ? "decode" : "encode",
                       describe_place(vm, self, Id == UnicodeDecodeError), reason);
}

template <int64_t UnicodeErrorObject::*Position>
int64_t get_position(Vm& /*vm*/, UnicodeErrorObject& self) {
    return self.*Position;
}

template <int64_t UnicodeErrorObject::*Position>
Status set_position(Vm& vm, UnicodeErrorObject& self, Value value) {
    if (!value) return vm.raise(TypeError, "can't delete numeric/char attribute");
    if (!is_int(value)) return vm.raise(TypeError, "an integer is required");
    self.*Position = TRY(to_int64(vm, value));
    return {};
}

template <ExceptionId Id>
constexpr Definition kDefinitions[7] = {
    method<"__init__(self, /, *args, **kwargs)", initialize<Id>>(),
    method<"__str__(self, /)", error_to_str<Id>>(),
    mutable_member<"encoding", &UnicodeErrorObject::encoding>(),
    mutable_member<"object", &UnicodeErrorObject::object>(),
    mutable_member<"reason", &UnicodeErrorObject::reason>(),
    property<"start", get_position<&UnicodeErrorObject::start>, set_position<&UnicodeErrorObject::start>>(),
    property<"end", get_position<&UnicodeErrorObject::end>, set_position<&UnicodeErrorObject::end>>(),
};

}  // namespace

void finish_unicode_encode_error(Vm& vm, Type& type) { add_definitions(vm, type, kDefinitions<UnicodeEncodeError>); }
void finish_unicode_decode_error(Vm& vm, Type& type) { add_definitions(vm, type, kDefinitions<UnicodeDecodeError>); }
void finish_unicode_translate_error(Vm& vm, Type& type) {
    add_definitions(vm, type, kDefinitions<UnicodeTranslateError>);
}

}  // namespace fathom
