// Chooses the quotes of a literal, and escapes what is between them.
#include "builtins/formatting/quoting.h"

#include "base/unicode_properties.h"
#include "runtime/text/lanes.h"
#include "runtime/text/units.h"

namespace fathom {
namespace {

// The first position from `begin` on of a backslash, a single quote, or anything but printable ASCII.
size_t skip_plain(Units units, size_t begin) {
    return units.visit([begin](auto typed) {
        return lanes::find(typed, begin,
                           [](auto some) { return ~lanes::within(some, ' ', '~') | (some == '\\') | (some == '\''); });
    });
}

char32_t choose_quote(Units units) {
    return units.visit([](auto typed) {
        const bool has_single = lanes::any_of(typed, [](auto some) { return some == '\''; });
        return has_single && !lanes::any_of(typed, [](auto some) { return some == '"'; }) ? U'"' : U'\'';
    });
}

}  // namespace

void append_all_escaped(Vm& vm, StrBuilder& builder, Units units, bool escapes_single_quote, bool keeps_printable) {
    builder.reserve(units.size);
    // Copying a run pays unless it is short and must be narrowed too.
    const bool skips = units.size >= 2 * lanes::kBytes || units.width == 1;
    for (size_t index = 0; index < units.size; ++index) {
        vm.poll();
        if (skips && units[index] < 0x80) {
            const size_t end = skip_plain(units, index);
            builder.append(units.part(index, end), 0x7F);
            index = end;
            if (index == units.size) break;
        }
        const char32_t character = units[index];
        if (character == '\'' && escapes_single_quote) builder.append('\\');
        if (character >= 0x80 ? keeps_printable && unicode::has(character, unicode::kPrintable)
                              : needs_no_escape(character)) {
            builder.append(character);
        } else {
            char escape[kLongestEscape];
            builder.append({escape, write_escaped(escape, character)});
        }
    }
}

void append_str_literal(Vm& vm, StrBuilder& builder, const Str& text) {
    const bool is_plain = text.is_ascii && skip_plain(text, 0) == text.size();
    const char32_t quote = is_plain ? '\'' : choose_quote(text);
    builder.append(quote);
    is_plain ? builder.append(text) : append_all_escaped(vm, builder, text, quote == '\'', true);
    builder.append(quote);
}

Str* quote_str(Vm& vm, Str& text) {
    StrBuilder builder(vm);
    append_str_literal(vm, builder, text);
    return builder.finish();
}

void append_bytes_literal(Vm& vm, StrBuilder& builder, std::string_view bytes) {
    const char32_t quote = choose_quote(bytes);
    builder.append('b');
    builder.append(quote);
    append_all_escaped(vm, builder, bytes, quote == '\'', false);
    builder.append(quote);
}

}  // namespace fathom
