// Parses format specifications, and applies them to strings.
#include "builtins/formatting/format_spec.h"

#include <algorithm>

#include "base/unicode_properties.h"
#include "runtime/types/type.h"

namespace fathom {
namespace {

constexpr char32_t kEnd = 0xFFFFFFFF;

bool is_alignment(char32_t character) {
    return character == '<' || character == '>' || character == '^' || character == '=';
}

// A presentation type as messages quote it.
Str* show_code(Vm& vm, char32_t code) {
    return code > ' ' && code < 0x80 ? Str::from_character(vm, code) : format_text(vm, "\\x{x}", uint32_t{code});
}

class SpecReader {
public:
    SpecReader(Vm& vm, const Str& text) : vm_(vm), text_(text) {}

    size_t remaining() const { return text_.size() - position_; }
    char32_t peek(size_t ahead = 0) const { return ahead < remaining() ? text_[position_ + ahead] : kEnd; }
    char32_t take() { return text_[position_++]; }
    bool accept(char32_t wanted) {
        if (peek() != wanted) return false;
        ++position_;
        return true;
    }

    // -1 if there are no digits.
    Result<int64_t> number() {
        int64_t number = -1;
        for (int digit = 0; remaining() != 0 && (digit = unicode::decimal_value(peek())) >= 0; ++position_) {
            vm_.poll();
            if (__builtin_mul_overflow(std::max<int64_t>(number, 0), 10, &number) ||
                __builtin_add_overflow(number, digit, &number)) {
                return vm_.raise(ValueError, "Too many decimal digits in format string");
            }
        }
        return number;
    }

    // Zero if there is none.
    Result<char> grouping() {
        if (peek() != ',' && peek() != '_') return '\0';
        const char32_t separator = take();
        if (peek() == (separator == ',' ? U'_' : U','))
            return vm_.raise(ValueError, "Cannot specify both ',' and '_'.");
        return static_cast<char>(separator);
    }

private:
    Vm& vm_;
    const Str& text_;
    size_t position_ = 0;
};

bool allows_grouping(char32_t type, char grouping) {
    const auto is_among = [type](std::string_view types) {
        return type < 0x80 && types.find(static_cast<char>(type)) != std::string_view::npos;
    };
    return type == 0 || is_among("dfeEgGF%") || (grouping == '_' && is_among("boxX"));
}

}  // namespace

Result<FormatSpec> parse_format_spec(Vm& vm, Str& spec, Type& for_type) {
    const bool is_for_text = for_type.native->kind == Kind::Str;
    FormatSpec parsed;
    SpecReader reader(vm, spec);
    const bool has_fill = is_alignment(reader.peek(1));
    if (has_fill) parsed.fill = reader.take();
    const bool has_alignment = is_alignment(reader.peek());
    parsed.align = static_cast<char>(has_alignment ? reader.take() : is_for_text ? '<' : '>');
    if (const char32_t sign = reader.peek(); sign == '+' || sign == '-' || sign == ' ') {
        parsed.sign = static_cast<char>(reader.take());
    }
    parsed.z = reader.accept('z');
    parsed.alternate = reader.accept('#');
    parsed.zero = !has_fill && reader.accept('0');
    if (parsed.zero) parsed.fill = '0';
    if (parsed.zero && !has_alignment && !is_for_text) parsed.align = '=';
    parsed.width = static_cast<size_t>(std::max<int64_t>(TRY(reader.number()), 0));
    parsed.grouping = TRY(reader.grouping());
    if (reader.accept('.')) {
        parsed.precision = TRY(reader.number());
        parsed.fraction_grouping = TRY(reader.grouping());
        if (parsed.precision < 0 && parsed.fraction_grouping == 0)
            return vm.raise(ValueError, "Format specifier missing precision");
    }
    if (reader.remaining() > 1) {
        return vm.raise(ValueError, "Invalid format specifier '{}' for object of type '{}'", spec, for_type);
    }
    parsed.type = reader.remaining() == 1 ? reader.take() : is_for_text ? 's' : 0;
    if (parsed.grouping != 0 && !allows_grouping(parsed.type, parsed.grouping)) {
        return vm.raise(ValueError, "Cannot specify '{}' with '{}'.", parsed.grouping, show_code(vm, parsed.type));
    }
    if (parsed.fraction_grouping != 0 && parsed.type == 'n') {
        return vm.raise(ValueError, "Cannot specify '{}' with 'n'.", parsed.fraction_grouping);
    }
    TRY(vm.check_size(parsed.width));
    return parsed;
}

Raised raise_unknown_format_code(Vm& vm, char32_t code, Type& for_type) {
    return vm.raise(ValueError, "Unknown format code '{}' for object of type '{}'", show_code(vm, code), for_type);
}

void append_padded(StrBuilder& builder, const FormatSpec& spec, const Str& text, size_t length) {
    const Padding padding = padding_for(spec, length);
    if (padding.before != 0) builder.append_repeated(spec.fill, padding.before);
    builder.append(text, 0, length);
    if (padding.after != 0) builder.append_repeated(spec.fill, padding.after);
}

Status append_formatted_str(Vm& vm, StrBuilder& builder, Str& text, const FormatSpec& spec) {
    if (spec.type != 's') return raise_unknown_format_code(vm, spec.type, text.type());
    const char* misfit = spec.sign == ' '    ? "Space"
                         : spec.sign != 0    ? "Sign"
                         : spec.z            ? "Negative zero coercion (z)"
                         : spec.alternate    ? "Alternate form (#)"
                         : spec.align == '=' ? "'=' alignment"
                                             : nullptr;
    if (misfit != nullptr) return vm.raise(ValueError, "{} not allowed in string format specifier", misfit);
    append_padded(builder, spec, text, std::min(text.size(), static_cast<size_t>(spec.precision)));
    return {};
}

}  // namespace fathom
