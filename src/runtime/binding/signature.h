// A native function's Python signature, parsed when Fathom is compiled: "split(self, /, sep=None, maxsplit=-1)".
//
// It has Python's syntax, with `/`, `*`, `*args` and `**kwargs`. A default is None, True, False, an integer, a
// decimal fraction, a 'quoted ASCII string', or `?`, which passes the empty Value. So does b'', which `inspect` can
// show.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/value.h"

namespace fathom {

template <size_t Size>
struct FixedText {
    consteval FixedText(const char (&text)[Size]) {
        for (size_t index = 0; index < Size; ++index) characters[index] = text[index];
    }
    constexpr std::string_view view() const { return {characters, Size - 1}; }
    char characters[Size] = {};
};

struct Signature {
    static constexpr size_t kMostParameters = 12;

    enum class Form : uint8_t { Required, Optional, TextDefault, Variadic, VariadicKeywords };

    struct Parameter {
        uint8_t name_begin = 0;
        uint8_t name_size = 0;
        uint8_t default_size = 0;  // of a string default, which begins two characters after the name
        Form form = Form::Required;
    };

    Parameter parameters[kMostParameters];
    uint8_t name_size = 0;
    uint8_t count = 0;
    uint8_t positional_count = 0;
    uint8_t positional_only_count = 0;
    uint8_t required_count = 0;  // of the positional ones
    bool is_variadic = false;
    bool takes_any_keywords = false;
    bool requires_keywords = false;

    // These are for the one in a StoredSignature.
    const char* text() const { return reinterpret_cast<const char*>(this + 1); }
    std::string_view name() const { return {text(), name_size}; }
    std::string_view name_of(size_t index) const {
        return {text() + parameters[index].name_begin, parameters[index].name_size};
    }
};

// With its text behind it, and no pointer for each start to relocate.
template <size_t Size>
struct StoredSignature {
    Signature signature;
    FixedText<Size> text;
};

struct ParsedSignature {
    Signature signature;
    Value defaults[Signature::kMostParameters];
};

consteval Value parse_default(const char* text, size_t size) {
    if (text[0] == '?' || text[0] == 'b') return {};
    if (text[0] == 'N') return Value::none();
    if (text[0] == 'T' || text[0] == 'F') return Value::boolean(text[0] == 'T');
    int64_t digits = 0;
    int64_t scale = 0;
    for (size_t index = text[0] == '-' ? 1 : 0; index < size; ++index) {
        scale = text[index] == '.' ? 1 : scale * 10;
        if (text[index] != '.') digits = digits * 10 + (text[index] - '0');
    }
    if (text[0] == '-') digits = -digits;
    if (scale == 0) return Value::small_int(digits);
    return Value::immediate_float(static_cast<double>(digits) / static_cast<double>(scale));
}

consteval ParsedSignature parse_signature(const char* text) {
    using Form = Signature::Form;
    ParsedSignature parsed;
    Signature& signature = parsed.signature;
    size_t at = 0;
    while (text[at] != '(') ++at;
    signature.name_size = static_cast<uint8_t>(at++);
    bool is_keyword_only = false;
    while (text[at] != ')') {
        size_t begin = at;
        while (text[at] != ',' && text[at] != ')' && text[at] != '=') ++at;
        if (text[begin] == '/') {
            signature.positional_only_count = signature.count;
        } else if (text[begin] == '*' && at == begin + 1) {
            is_keyword_only = true;
        } else {
            Signature::Parameter& parameter = signature.parameters[signature.count];
            if (text[begin] == '*') {
                const bool is_double = text[begin + 1] == '*';
                parameter.form = is_double ? Form::VariadicKeywords : Form::Variadic;
                (is_double ? signature.takes_any_keywords : signature.is_variadic) = true;
                is_keyword_only = true;
                begin += is_double ? 2 : 1;
            }
            parameter.name_begin = static_cast<uint8_t>(begin);
            parameter.name_size = static_cast<uint8_t>(at - begin);
            if (text[at] == '=' && text[at + 1] == '\'') {
                begin = at += 2;
                while (text[at] != '\'') ++at;
                parameter.form = Form::TextDefault;
                parameter.default_size = static_cast<uint8_t>(at++ - begin);
            } else if (text[at] == '=') {
                begin = ++at;
                while (text[at] != ',' && text[at] != ')') ++at;
                parameter.form = Form::Optional;
                parsed.defaults[signature.count] = parse_default(text + begin, at - begin);
            }
            ++signature.count;
            if (!is_keyword_only) signature.positional_count = signature.count;
            if (parameter.form == Form::Required && is_keyword_only) signature.requires_keywords = true;
            if (parameter.form == Form::Required && !is_keyword_only) signature.required_count = signature.count;
        }
        while (text[at] == ',' || text[at] == ' ') ++at;
    }
    return parsed;
}

}  // namespace fathom
