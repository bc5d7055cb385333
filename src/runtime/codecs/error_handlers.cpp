// The standard error handlers, the table of handlers by name, and the protocol for calling one.
#include "runtime/codecs/error_handlers.h"

#include <algorithm>

#include "base/character_names.h"
#include "base/unicode_properties.h"
#include "base/utf8_sequences.h"
#include "runtime/binding/binding.h"
#include "runtime/codecs/registry.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/tuple.h"
#include "runtime/errors/exception.h"
#include "runtime/text/bytes_builder.h"

namespace fathom {
namespace {

// In the order of kStandardHandlers.
enum class Handler : uint8_t {
    Strict,
    Ignore,
    Replace,
    BackslashReplace,
    SurrogateEscape,
    SurrogatePass,
    XmlReplace,
    NameReplace,
    Other,
};

constexpr Repair kBeyondRepair{};

bool is_escaped_byte(char32_t character) { return character >= 0xDC80 && character <= 0xDCFF; }

// How an encoding would lay out a surrogate, if it allowed one.
class SurrogateForm {
public:
    explicit SurrogateForm(std::string_view encoding) : encoding_(recognize_encoding(encoding)) {}

    // Zero for an encoding that has no such form.
    size_t size() const {
        using enum KnownEncoding;
        return encoding_ < Utf8 ? 0 : encoding_ == Utf8 ? 3 : encoding_ <= Utf16Big ? 2 : 4;
    }
    void write(uint8_t* target, char32_t surrogate) const {
        if (encoding_ == KnownEncoding::Utf8) {
            utf8::write_sequence(target, surrogate);
            return;
        }
        for (size_t index = 0; index < size(); ++index) target[index] = static_cast<uint8_t>(surrogate >> shift(index));
    }
    char32_t read(std::string_view bytes) const {
        if (bytes.size() < size()) return 0;
        if (encoding_ == KnownEncoding::Utf8) return utf8::read_sequence(bytes, utf8::Surrogates::Allowed).character;
        char32_t character = 0;
        for (size_t index = 0; index < size(); ++index) character |= Units(bytes)[index] << shift(index);
        return character;
    }

private:
    size_t shift(size_t index) const {
        const bool is_big = encoding_ == KnownEncoding::Utf16Big || encoding_ == KnownEncoding::Utf32Big;
        return 8 * (is_big ? size() - 1 - index : index);
    }

    KnownEncoding encoding_;
};

void append_hexadecimal_escape(StrBuilder& builder, char32_t character) {
    char escape[kLongestEscape];
    builder.append({escape, write_hexadecimal_escape(escape, character)});
}

void append_substitute(StrBuilder& builder, Handler handler, char32_t character) {
    unicode::NameBuffer buffer;
    const std::string_view name = handler == Handler::NameReplace ? unicode::name_of(character, buffer) : "";
    if (handler == Handler::Replace) {
        builder.append('?');
    } else if (handler == Handler::XmlReplace) {
        builder.append("&#");
        builder.append_integer(character);
        builder.append(';');
    } else if (!name.empty()) {
        builder.append("\\N{");
        builder.append(name);
        builder.append('}');
    } else {
        append_hexadecimal_escape(builder, character);
    }
}

Repair repair_surrogates(Vm& vm, Handler handler, std::string_view encoding, Units faulty, size_t end) {
    BytesBuilder bytes(vm);
    const SurrogateForm form(handler == Handler::SurrogatePass ? encoding : "");
    for (size_t index = 0; index < faulty.size; ++index) {
        vm.poll();
        const char32_t character = faulty[index];
        if (handler == Handler::SurrogateEscape && is_escaped_byte(character)) {
            bytes.append(character);
        } else if (form.size() != 0 && unicode::is_surrogate(character)) {
            form.write(bytes.extend(form.size()), character);
        } else {
            return kBeyondRepair;
        }
    }
    return {bytes.finish(), end};
}

Repair repair_text(Vm& vm, Handler handler, std::string_view encoding, Str& text, size_t begin, size_t end) {
    if (handler == Handler::Strict || handler == Handler::Other) return kBeyondRepair;
    if (handler == Handler::Ignore) return {vm.empty_str, end};
    if (handler == Handler::Replace && end - begin == 1) return {Str::from_character(vm, '?'), end};
    if (handler == Handler::SurrogateEscape || handler == Handler::SurrogatePass) {
        return repair_surrogates(vm, handler, encoding, Units(text).part(begin, end), end);
    }
    StrBuilder builder(vm);
    for (size_t index = begin; index < end; ++index) {
        vm.poll();
        append_substitute(builder, handler, text[index]);
    }
    return {builder.finish(), end};
}

Repair repair_bytes(Vm& vm, Handler handler, std::string_view encoding, Units bytes, size_t begin, size_t end) {
    StrBuilder builder(vm);
    switch (handler) {
        case Handler::Ignore: return {vm.empty_str, end};
        case Handler::Replace: return {Str::from_character(vm, kReplacementCharacter), end};
        case Handler::BackslashReplace:
            for (size_t index = begin; index < end; ++index) append_hexadecimal_escape(builder, bytes[index]);
            return {builder.finish(), end};
        case Handler::SurrogateEscape:
            for (size_t index = begin; index < std::min(end, begin + 4) && bytes[index] >= 0x80; ++index) {
                builder.append(static_cast<char32_t>(0xDC00 + bytes[index]));
            }
            return builder.size() == 0 ? kBeyondRepair : Repair{builder.finish(), begin + builder.size()};
        case Handler::SurrogatePass: {
            const SurrogateForm form(encoding);
            const char32_t character = form.read(bytes.bytes().substr(begin));
            if (!unicode::is_surrogate(character)) return kBeyondRepair;
            return {Str::from_character(vm, character), begin + form.size()};
        }
        default: return kBeyondRepair;
    }
}

// ---- The same handlers, as functions that take an exception

template <class T>
Result<T*> exception_attribute(Vm& vm, Value exception, Str& name) {
    const Value value = TRY(get_attribute(vm, exception, name));
    if (value.is<T>()) return &value.as<T>();
    if (value.is_none()) return vm.raise(TypeError, "UnicodeError '{}' attribute is not set", name);
    return vm.raise(TypeError, "UnicodeError '{}' attribute must be a {}", name,
                    T::kKind == Kind::Str ? "string" : "bytes");
}

Result<size_t> exception_position(Vm& vm, Value exception, Str& name, size_t least, size_t most) {
    const int64_t position = TRY(to_int64(vm, TRY(get_attribute(vm, exception, name))));
    return std::min(std::max(static_cast<size_t>(std::max<int64_t>(position, 0)), least), most);
}

Result<Value> handle_exception(Vm& vm, Handler handler, Value exception) {
    const Type& type = vm.type_of(exception);
    const bool is_decoding = type.is_subtype_of(vm.type(UnicodeDecodeError)) && handler < Handler::XmlReplace;
    const bool is_translating =
        type.is_subtype_of(vm.type(UnicodeTranslateError)) && handler <= Handler::BackslashReplace;
    if (!is_decoding && !is_translating && !type.is_subtype_of(vm.type(UnicodeEncodeError))) {
        return vm.raise(TypeError, "don't know how to handle {} in error callback", qualified_type_name(vm, exception));
    }
    Bytes* bytes = is_decoding ? TRY(exception_attribute<Bytes>(vm, exception, vm.name("object"))) : nullptr;
    Str* text = is_decoding ? nullptr : TRY(exception_attribute<Str>(vm, exception, vm.name("object")));
    const size_t size = is_decoding ? bytes->size() : text->size();
    const size_t end = TRY(exception_position(vm, exception, vm.name("end"), 1, size));
    const size_t begin =
        std::min(end, TRY(exception_position(vm, exception, vm.name("start"), 0, size == 0 ? 0 : size - 1)));
    std::string_view encoding;
    if (handler == Handler::SurrogatePass) {
        encoding = to_utf8(vm, *TRY(exception_attribute<Str>(vm, exception, vm.name("encoding"))));
    }

    Repair repair = kBeyondRepair;
    if (is_translating && handler == Handler::Replace) {
        StrBuilder builder(vm);
        builder.append_repeated(kReplacementCharacter, end - begin);
        repair = {builder.finish(), end};
    } else {
        repair = is_decoding ? repair_bytes(vm, handler, encoding, bytes->view(), begin, end)
                             : repair_text(vm, handler, encoding, *text, begin, end);
    }
    if (!repair.replacement) return vm.raise(exception.as<ExceptionObject>());
    return Tuple::of(vm, repair.replacement, Value::small_int(repair.resume));
}

template <Handler Which>
Result<Value> handle(Vm& vm, Value exception) {
    return handle_exception(vm, Which, exception);
}

Status handle_strictly(Vm& vm, Value exception) {
    if (!exception.is<ExceptionObject>()) return vm.raise(TypeError, "codec must pass exception instance");
    return vm.raise(exception.as<ExceptionObject>());
}

struct StandardHandler {
    std::string_view name;
    Definition definition;
};

constexpr StandardHandler kStandardHandlers[] = {
    {"strict", function<"strict_errors(error, /)", handle_strictly>()},
    {"ignore", function<"ignore_errors(error, /)", handle<Handler::Ignore>>()},
    {"replace", function<"replace_errors(error, /)", handle<Handler::Replace>>()},
    {"backslashreplace", function<"backslashreplace_errors(error, /)", handle<Handler::BackslashReplace>>()},
    {"surrogateescape", function<"surrogateescape(error, /)", handle<Handler::SurrogateEscape>>()},
    {"surrogatepass", function<"surrogatepass(error, /)", handle<Handler::SurrogatePass>>()},
    {"xmlcharrefreplace", function<"xmlcharrefreplace_errors(error, /)", handle<Handler::XmlReplace>>()},
    {"namereplace", function<"namereplace_errors(error, /)", handle<Handler::NameReplace>>()},
};

Handler handler_named(const Str* name) {
    if (name == nullptr) return Handler::Strict;
    size_t index = 0;
    while (index < std::size(kStandardHandlers) && !name->equals(kStandardHandlers[index].name)) ++index;
    return static_cast<Handler>(index);
}

struct HandlerTable : Object {
    static const ClassSpec kClass;

    Field<Dict> by_name;

    void trace(Tracer& trace) const { trace(by_name); }
};

constinit const ClassSpec HandlerTable::kClass = describe_class<HandlerTable>("_codecs.error_handlers");

Dict& handlers_by_name(Vm& vm) {
    auto& table = vm.state<HandlerTable>();
    if (table.by_name == nullptr) {
        Dict* by_name = Dict::create(vm);
        for (const StandardHandler& handler : kStandardHandlers) {
            by_name->set(vm, intern(vm, handler.name), NativeFunction::create(vm, handler.definition));
        }
        table.by_name = by_name;
    }
    return *table.by_name;
}

Result<Repair> read_answer(Vm& vm, const Tuple& answer, size_t input_size, ExceptionId overflow) {
    int64_t resume = TRY(to_int64(vm, answer[1], overflow));
    if (resume < 0) resume += static_cast<int64_t>(input_size);
    if (static_cast<size_t>(resume) > input_size) {
        return vm.raise(IndexError, "position {} from error handler out of bounds", resume);
    }
    return Repair{answer[0], static_cast<size_t>(resume)};
}

}  // namespace

Result<Value> lookup_error_handler(Vm& vm, Str& name) {
    if (const Value handler = handlers_by_name(vm).get(name)) return handler;
    return vm.raise(LookupError, "unknown error handler name '{}'", name);
}

void register_error_handler(Vm& vm, Str& name, Value handler) {
    handlers_by_name(vm).set(vm, *exact_str(vm, name), handler);
}

Result<bool> unregister_error_handler(Vm& vm, Str& name) {
    if (handler_named(&name) != Handler::Other)
        return vm.raise(ValueError, "cannot un-register built-in error handler '{}'", name);
    return static_cast<bool>(handlers_by_name(vm).remove(vm, name));
}

Status CodecErrors::describe(ExceptionId kind, Value input, size_t begin, size_t end, std::string_view reason) {
    const Value first = Value::small_int(begin);
    const Value last = Value::small_int(end);
    Str* why = Str::from_ascii(vm_, reason);
    if (exception_ == nullptr) {
        const Value made = TRY(call(vm_, &vm_.type(kind), Str::from_ascii(vm_, encoding_), input, first, last, why));
        exception_ = &made.as<ExceptionObject>();
        return {};
    }
    TRY(set_attribute(vm_, exception_, vm_.name("start"), first));
    TRY(set_attribute(vm_, exception_, vm_.name("end"), last));
    return set_attribute(vm_, exception_, vm_.name("reason"), why);
}

Result<Tuple*> CodecErrors::call_handler(bool is_encoding) {
    if (handler_named(errors_) == Handler::Strict) return vm_.raise(*exception_);
    Tuple* answer = TRY(call(vm_, TRY(lookup_error_handler(vm_, *errors_)), exception_)).try_as<Tuple>();
    if (answer != nullptr && answer->size() == 2 &&
        ((*answer)[0].is<Str>() || (is_encoding && (*answer)[0].is<Bytes>()))) {
        return answer;
    }
    return vm_.raise(TypeError, is_encoding ? "encoding error handler must return (str/bytes, int) tuple"
                                            : "decoding error handler must return (str, int) tuple");
}

Result<Repair> CodecErrors::repair(Str& text, size_t begin, size_t end, std::string_view reason) {
    vm_.poll();
    const Handler handler = handler_named(errors_);
    if (handler == Handler::SurrogateEscape && is_escaped_byte(text[begin])) {
        // What follows the escaped bytes is an error of its own.
        const size_t run_end = std::exchange(end, begin);
        while (end < run_end && is_escaped_byte(text[end])) ++end;
    }
    const Repair standard = repair_text(vm_, handler, encoding_, text, begin, end);
    if (standard.replacement) return standard;
    TRY(describe(UnicodeEncodeError, &text, begin, end, reason));
    return read_answer(vm_, *TRY(call_handler(true)), text.size(), overflow_);
}

Result<Repair> CodecErrors::repair(std::string_view& input, size_t begin, size_t end, std::string_view reason) {
    vm_.poll();
    const Repair standard = repair_bytes(vm_, handler_named(errors_), encoding_, input, begin, end);
    if (standard.replacement) return standard;
    TRY(describe(UnicodeDecodeError, exception_ == nullptr ? Bytes::create(vm_, input) : nullptr, begin, end, reason));
    const Tuple* answer = TRY(call_handler(false));
    input = TRY(exception_attribute<Bytes>(vm_, exception_, vm_.name("object")))->view();
    return read_answer(vm_, *answer, input.size(), overflow_);
}

Raised CodecErrors::raise(Str& text, size_t begin, size_t end, std::string_view reason) {
    TRY(describe(UnicodeEncodeError, &text, begin, end, reason));
    return vm_.raise(*exception_);
}

}  // namespace fathom
