// The `unicodedata` module, on libunistring's tables.
#include "runtime/objects/module.h"

#include <unictype.h>
#include <uninorm.h>

#include <cstdio>

#include "base/character_names.h"
#include "base/unicode_properties.h"
#include "modules/unicodedata/unicodedata.h"
#include "runtime/binding.h"
#include "runtime/objects/function.h"
#include "runtime/objects/str_builder.h"

namespace fathom {

template <>
struct Parameter<char32_t> {
    static bool convert(const NativeCall& call, size_t /*index*/, Value& word) {
        if (word.is<Str>() && word.as<Str>().size() == 1) return true;
        (void)call.vm.raise(TypeError, "{}() argument{} must be a unicode character, not {}", call.signature.name(),
                            call.signature.count == 1 ? "" : " 1",
                            word.is_none() ? Piece("None") : Piece(call.vm.type_of(word)));
        return false;
    }
    static char32_t get(const NativeCall& /*call*/, Value word) { return word.as<Str>()[0]; }
};

namespace {

bool is_assigned(char32_t character) { return !uc_is_general_category_withtable(character, UC_CATEGORY_MASK_Cn); }

Result<Value> or_default(Vm& vm, Value found, Value fallback, std::string_view complaint) {
    if (!found && !fallback) return vm.raise(ValueError, complaint);
    return found ? found : fallback;
}

Result<Value> decimal(Vm& vm, char32_t character, Value fallback) {
    const int digit = unicode::decimal_value(character);
    return or_default(vm, digit >= 0 ? Value::small_int(digit) : Value(), fallback, "not a decimal");
}

Result<Value> digit(Vm& vm, char32_t character, Value fallback) {
    const int digit = unicode::digit_value(character);
    return or_default(vm, digit >= 0 ? Value::small_int(digit) : Value(), fallback, "not a digit");
}

Result<Value> numeric(Vm& vm, char32_t character, Value fallback) {
    const double number = unicode::numeric_value(character);
    return or_default(vm, number != -1 ? make_float(vm, number) : Value(), fallback, "not a numeric character");
}

Result<Value> name(Vm& vm, char32_t character, Value fallback) {
    unicode::NameBuffer buffer;
    const std::string_view text = unicode::name_of(character, buffer);
    return or_default(vm, text.empty() ? nullptr : Str::from_ascii(vm, text), fallback, "no such name");
}

Result<Str*> lookup(Vm& vm, Str& wanted) {
    if (wanted.size() > sizeof(unicode::NameBuffer)) return vm.raise(KeyError, "name too long");
    const std::optional<char32_t> character = unicode::character_named(to_utf8(vm, wanted));
    if (!character) return vm.raise(KeyError, "undefined character name '{}'", wanted);
    return Str::from_character(vm, *character);
}

Str* category(Vm& vm, char32_t character) {
    return Str::from_ascii(vm, uc_general_category_name(uc_general_category(character)));
}

Str* bidirectional(Vm& vm, char32_t character) {
    return Str::from_ascii(vm, is_assigned(character) ? uc_bidi_class_name(uc_bidi_class(character)) : "");
}

int combining(Vm& /*vm*/, char32_t character) { return uc_combining_class(character); }

int mirrored(Vm& /*vm*/, char32_t character) {
    uint32_t image = 0;
    return uc_mirror_char(character, &image) ? 1 : 0;
}

// Python 3.11 calls an unassigned code point fullwidth.
Str* width(Vm& vm, char32_t character) {
    return Str::from_ascii(vm, is_assigned(character) ? east_asian_width(character) : "F");
}

Str* decomposition(Vm& vm, char32_t character) {
    // In the order of libunistring's tags.
    static constexpr std::string_view kTags[] = {
        "",      "<font>",     "<noBreak>", "<initial>", "<medial>", "<final>",  "<isolated>", "<circle>", "<super>",
        "<sub>", "<vertical>", "<wide>",    "<narrow>",  "<small>",  "<square>", "<fraction>", "<compat>"};
    const bool is_hangul_syllable = character >= 0xAC00 && character <= 0xD7A3;
    uint32_t parts[UC_DECOMPOSITION_MAX_LENGTH];
    int tag = UC_DECOMP_CANONICAL;
    const int count = is_hangul_syllable ? -1 : uc_decomposition(character, &tag, parts);
    StrBuilder builder(vm);
    builder.append(kTags[tag]);
    for (int index = 0; index < count; ++index) {
        char digits[16];
        std::snprintf(digits, sizeof digits, builder.size() == 0 ? "%04X" : " %04X", parts[index]);
        builder.append(digits);
    }
    return builder.finish();
}

Result<Str*> normalize_to(Vm& vm, Str& form, Str& text) {
    if (text.empty()) return &text;
    const bool is_composed = form.equals("NFC") || form.equals("NFKC");
    if (!is_composed && !form.equals("NFD") && !form.equals("NFKD")) {
        return vm.raise(ValueError, "invalid normalization form");
    }
    return normalize(vm, text, {is_composed, form[2] == 'K'});
}

Result<bool> is_normalized(Vm& vm, Str& form, Str& text) { return TRY(normalize_to(vm, form, text))->equals(text); }

constexpr Definition kFunctions[] = {
    function<"bidirectional(chr, /)", bidirectional>(),
    function<"category(chr, /)", category>(),
    function<"combining(chr, /)", combining>(),
    function<"decimal(chr, default=?, /)", decimal>(),
    function<"decomposition(chr, /)", decomposition>(),
    function<"digit(chr, default=?, /)", digit>(),
    function<"east_asian_width(chr, /)", width>(),
    function<"is_normalized(form, unistr, /)", is_normalized>(),
    function<"lookup(name, /)", lookup>(),
    function<"mirrored(chr, /)", mirrored>(),
    function<"name(chr, default=?, /)", name>(),
    function<"normalize(form, unistr, /)", normalize_to>(),
    function<"numeric(chr, default=?, /)", numeric>(),
};

}  // namespace

Status initialize_unicodedata(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    module.add(vm, "unidata_version", Str::from_ascii(vm, "14.0.0"));
    return {};
}

}  // namespace fathom
