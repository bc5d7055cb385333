// Chooses the quotes of a literal, and escapes what is between them.
#include "builtins/text/quoting.h"

#include "base/unicode_properties.h"
#include "runtime/codecs/error_handlers.h"
#include "runtime/objects/units.h"

namespace fathom {
namespace {

char32_t choose_quote(Units units) {
    bool has_single = false;
    for (size_t index = 0; index < units.size; ++index) {
        if (units[index] == '"') return '\'';
        has_single |= units[index] == '\'';
    }
    return has_single ? '"' : '\'';
}

}  // namespace

void append_escaped(StrBuilder& builder, char32_t character) {
    if (character >= ' ' && character <= '~' && character != '\\') return builder.append(character);
    switch (character) {
        case '\\': return builder.append("\\\\");
        case '\n': return builder.append("\\n");
        case '\r': return builder.append("\\r");
        case '\t': return builder.append("\\t");
        default: return append_hexadecimal_escape(builder, character);
    }
}

Str* quote_str(Vm& vm, Str& text) {
    const Units units = text;
    const char32_t quote = choose_quote(units);
    StrBuilder builder(vm);
    builder.append(quote);
    for (size_t index = 0; index < units.size; ++index) {
        if (index % 8 == 7) vm.poll();
        const char32_t character = units[index];
        if (character == quote) builder.append('\\');
        if (character != '\\' && unicode::has(character, unicode::kPrintable)) {
            builder.append(character);
        } else {
            append_escaped(builder, character);
        }
    }
    builder.append(quote);
    return builder.finish();
}

void append_bytes_literal(Vm& vm, StrBuilder& builder, std::string_view bytes, bool always_escapes_single_quote) {
    const Units units = bytes;
    const char32_t quote = choose_quote(units);
    builder.append('b');
    builder.append(quote);
    for (size_t index = 0; index < units.size; ++index) {
        if (index % 8 == 7) vm.poll();
        if (units[index] == '\'' && (quote == '\'' || always_escapes_single_quote)) builder.append('\\');
        append_escaped(builder, units[index]);
    }
    builder.append(quote);
}

}  // namespace fathom
