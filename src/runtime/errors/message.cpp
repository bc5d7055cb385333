#include "runtime/errors/message.h"

#include <charconv>

#include "runtime/text/str_builder.h"
#include "runtime/types/type.h"

namespace fathom {
namespace {

template <class Number>
void append_number(StrBuilder& text, Number number, int base) {
    char digits[24];
    text.append(std::string_view(digits, std::to_chars(digits, std::end(digits), number, base).ptr));
}

void append_piece(StrBuilder& text, const Piece& piece, int base) {
    switch (piece.form) {
        case Piece::Form::Text: return text.append_utf8({static_cast<const char*>(piece.pointer), piece.number});
        case Piece::Form::Signed: return append_number(text, static_cast<int64_t>(piece.number), base);
        case Piece::Form::Unsigned: return append_number(text, piece.number, base);
        case Piece::Form::Character:
            if (base != 10) return append_number(text, piece.number, base);
            return text.append(static_cast<char32_t>(piece.number));
        case Piece::Form::String: return text.append(*static_cast<const Str*>(piece.pointer));
        case Piece::Form::TypeName: break;
    }
    const auto& type = *static_cast<const Type*>(piece.pointer);
    if (type.is_native) return text.append(type.native->name);
    text.append(*type.name);
}

}  // namespace

Str* format_pieces(Vm& vm, std::string_view format, std::initializer_list<Piece> pieces) {
    StrBuilder text(vm);
    for (const Piece& piece : pieces) {
        size_t brace = format.find('{');
        while (brace != std::string_view::npos && !format.substr(brace).starts_with("{}") &&
               !format.substr(brace).starts_with("{x}")) {
            brace = format.find('{', brace + 1);
        }
        if (brace == std::string_view::npos) vm.internal_error("a message has more pieces than placeholders");
        const bool is_hexadecimal = format[brace + 1] == 'x';
        text.append_utf8(format.substr(0, brace));
        append_piece(text, piece, is_hexadecimal ? 16 : 10);
        format.remove_prefix(brace + (is_hexadecimal ? 3 : 2));
    }
    text.append_utf8(format);
    return text.finish();
}

}  // namespace fathom
