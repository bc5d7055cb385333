// One view of a str, bytes or bytearray, through which the three classes share their methods.
//
// A Text keeps the units that it shows alive. If Python code resizes a bytearray meanwhile, its Text is out of date,
// but still safe to read.
#pragma once

#include "base/unicode_properties.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/slice.h"
#include "runtime/text/bytes.h"
#include "runtime/text/units.h"

namespace fathom {

// A new object, and the means to fill it.
struct Draft {
    Value object;
    UnitWriter writer;
};

// Calls `body`, which may run Python code. If `owner` is a bytearray, resizing it meanwhile raises BufferError.
template <class Body>
[[gnu::always_inline]] inline auto without_resizing(Vm& vm, Object& owner, const Body& body) {
    if (owner.kind() != Kind::ByteArray) return body();
    const Hold hold(vm, static_cast<ByteArray&>(owner).exports.hold_count);
    return body();
}

struct Text : Units {
    Text(Str& text) : Units(text), kind(Kind::Str), bound(text.character_bound()), owner(&text) {}
    Text(std::string_view bytes, Object& source) : Units(bytes), kind(source.kind()), bound(0xFF), owner(&source) {}

    // For a str, bytes or bytearray.
    [[gnu::always_inline]] static Text of(Value value) {
        if (value.as_object()->kind() == Kind::Str) return value.as<Str>();
        return {value.is<Bytes>() ? value.as<Bytes>().view() : value.as<ByteArray>().view(), *value.as_object()};
    }

    bool is_str() const { return kind == Kind::Str; }
    // Bytes beyond ASCII have no properties.
    bool is_ascii_or_bytes() const { return !is_str() || bound < 0x80; }
    bool has(char32_t unit, unicode::Property property) const {
        return (unit < 0x80 || is_str()) && unicode::has(unit, property);
    }
    bool is_space(char32_t unit) const {
        if (unit > ' ') return unit >= 0x80 && has(unit, unicode::kSpace);
        return unit == ' ' || unit - '\t' < 5 || (unit >= 0x1C && is_str());
    }

    // Another string, or the bytes of any object that has some. A str raises `complaint`, with the value's type in it.
    [[gnu::always_inline]] Result<Text> operand(Vm& vm, Value value,
                                                const char* complaint = "must be str, not {}") const {
        if (is_str() && value.is<Str>()) [[likely]] {
            return Text(value.as<Str>());
        }
        if (is_str()) return vm.raise(TypeError, complaint, vm.type_of(value));
        return value.is_exactly<Bytes>() ? of(value) : bytes_operand(vm, value);
    }

    // These make exact instances of this text's built-in class.
    Value piece(Vm& vm, size_t begin, size_t end) const {
        return is_str() ? quick_substring(vm, *static_cast<Str*>(owner), begin, end) : piece_of_bytes(vm, begin, end);
    }
    Value whole(Vm& vm) const { return piece(vm, 0, size); }
    Value select(Vm& vm, const Selection& selection) const;
    // For a str, `largest` is as for Str::allocate(). It checks the size.
    [[gnu::always_inline]] Result<Draft> draft(Vm& vm, size_t length, char32_t largest) const {
        const uint8_t unit_width = width_for(largest);
        TRY(vm.check_size(saturating_multiply(length, unit_width)));
        const Value object = is_str() ? Str::allocate(vm, length, largest) : TRY(allocate_bytes(vm, kind, length));
        return Draft{object, UnitWriter(const_cast<uint8_t*>(of(object).data), unit_width)};
    }
    // For a draft whose `largest` may have been too high.
    Value narrowed(Vm& vm, Value drafted) const;

    Kind kind;
    char32_t bound;
    Object* owner;

private:
    Result<Text> bytes_operand(Vm& vm, Value value) const;
    static Result<Value> allocate_bytes(Vm& vm, Kind kind, size_t length);
    Value piece_of_bytes(Vm& vm, size_t begin, size_t end) const;
};

// For `self` only.
template <>
struct Parameter<Text> : Parameter<Value> {
    static Text get(const NativeCall& /*call*/, Value word) { return Text::of(word); }
};

// A str that may be left out, but may not be None.
struct OptionalStr {
    Str* text;
};

template <>
struct Parameter<OptionalStr> {
    static bool convert(const NativeCall& call, size_t index, Value& word) {
        return !word || Parameter<Str&>::convert(call, index, word);
    }
    static OptionalStr get(const NativeCall& /*call*/, Value word) { return {word ? &word.as<Str>() : nullptr}; }
};

// An integer from 0 to 255.
Result<uint8_t> to_byte(Vm& vm, Value value, std::string_view complaint = "byte must be in range(0, 256)");

// The methods that all three classes have, by subject.
void add_searching_methods(Vm& vm, Type& type);
void add_splitting_methods(Vm& vm, Type& type);
void add_layout_methods(Vm& vm, Type& type);
void add_casing_methods(Vm& vm, Type& type);
// All of those, and the sequence protocol.
void add_text_methods(Vm& vm, Type& type);
// casefold(), and the predicates that bytes lack.
void add_unicode_casing_methods(Vm& vm, Type& type);

}  // namespace fathom
