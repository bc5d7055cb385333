// Text with `{}` placeholders, for error messages and reprs. Unlike a formatting library it owns no malloc memory, and
// takes Python strings as they are, lone surrogates included.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <type_traits>

#include "runtime/object.h"

namespace fathom {

// UTF-8 text, an integer, a character, a Str, or a Type (shown by name, as in CPython's messages).
class Piece {
public:
    enum class Form : uint8_t { Text, Signed, Unsigned, Character, String, TypeName };

    Piece(std::string_view text) : form(Form::Text), pointer(text.data()), number(text.size()) {}
    Piece(const char* text) : Piece(std::string_view(text)) {}
    Piece(char character) : Piece(static_cast<char32_t>(static_cast<unsigned char>(character))) {}
    Piece(char32_t character) : form(Form::Character), number(character) {}
    template <class Number>
    requires std::is_integral_v<Number> Piece(Number value)
        : form(std::is_signed_v<Number> ? Form::Signed : Form::Unsigned), number(static_cast<uint64_t>(value)) {}
    Piece(const Str& text) : form(Form::String), pointer(&text) {}
    Piece(const Str* text) : Piece(*text) {}
    Piece(const Field<Str>& text) : Piece(*text) {}
    Piece(const Type& type) : form(Form::TypeName), pointer(&type) {}
    Piece(const Type* type) : Piece(*type) {}

    Form form;
    const void* pointer = nullptr;
    uint64_t number = 0;
};

// `{}` takes the next piece, and `{x}` takes it in hexadecimal. Any other brace stands for itself.
Str* format_pieces(Vm& vm, std::string_view format, std::initializer_list<Piece> pieces);

template <class... Pieces>
Str* format_text(Vm& vm, std::string_view format, const Pieces&... pieces) {
    return format_pieces(vm, format, {Piece(pieces)...});
}

}  // namespace fathom
