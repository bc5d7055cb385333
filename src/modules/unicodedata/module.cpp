// The `unicodedata` module, on libunistring's tables.
#include "runtime/binding/module.h"

#include <unictype.h>
#include <uninorm.h>

#include <algorithm>
#include <cstdio>

#include "base/character_names.h"
#include "base/unicode_properties.h"
#include "modules/unicodedata/unicodedata.h"
#include "runtime/binding/binding.h"
#include "runtime/code/function.h"
#include "runtime/text/str_builder.h"

namespace fathom {

namespace {

using version_3_2::Attribute;

// In the order of libunistring's classes. It has no names of its own for the last four.
constexpr std::string_view kBidirectionalClasses[] = {"L",  "LRE", "LRO", "R",   "AL",  "RLE", "RLO", "PDF",
                                                      "EN", "ES",  "ET",  "AN",  "CS",  "NSM", "BN",  "B",
                                                      "S",  "WS",  "ON",  "LRI", "RLI", "FSI", "PDI"};
static_assert(std::size(kBidirectionalClasses) == UC_BIDI_PDI + 1);

Result<Value> or_default(Vm& vm, Value found, Value fallback, std::string_view complaint) {
    if (!found && !fallback) return vm.raise(ValueError, complaint);
    return found ? found : fallback;
}

Result<Value> digit(Vm& vm, char32_t character, Value fallback) {
    const int number = unicode::digit_value(character);
    return or_default(vm, number >= 0 ? Value::small_int(number) : Value(), fallback, "not a digit");
}

bool is_alias(std::string_view spelling, char32_t character) {
    unicode::NameBuffer buffer;
    const std::string_view name = unicode::name_of(character, buffer);
    return !std::equal(name.begin(), name.end(), spelling.begin(), spelling.end(), [](uint8_t own, uint8_t given) {
        return own == unicode::map_ascii_case(given, unicode::Case::Upper);
    });
}

Str* describe_decomposition(Vm& vm, char32_t character) {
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

// The module's functions, which `ucd_3_2_0` has too.
template <UnicodeVersion Version>
struct Database {
    static constexpr bool kIsLegacy = Version == UnicodeVersion::Legacy;

    static bool is_assigned(char32_t character) {
        return !uc_is_general_category_withtable(character, UC_CATEGORY_MASK_Cn) &&
               !(kIsLegacy && version_3_2::lacks(character));
    }

    static std::string_view attribute(Attribute which, char32_t character, std::string_view current,
                                      std::string_view if_unassigned) {
        if (!is_assigned(character)) return if_unassigned;
        const char* former = kIsLegacy ? version_3_2::former_value(which, character) : nullptr;
        return former != nullptr ? former : current;
    }

    static Str* category(Vm& vm, char32_t character) {
        const char* current = uc_general_category_name(uc_general_category(character));
        return Str::from_ascii(vm, attribute(Attribute::Category, character, current, "Cn"));
    }

    static Str* bidirectional(Vm& vm, char32_t character) {
        const std::string_view current = kBidirectionalClasses[uc_bidi_class(character)];
        return Str::from_ascii(vm, attribute(Attribute::BidirectionalClass, character, current, ""));
    }

    static int mirrored(Vm& /*vm*/, char32_t character) {
        uint32_t image = 0;
        const char* current = uc_mirror_char(character, &image) ? "Y" : "N";
        return attribute(Attribute::Mirroring, character, current, "N") == "Y" ? 1 : 0;
    }

    static Str* width(Vm& vm, char32_t character) {
        // What is kept for future ideographs is wide already.
        const bool is_for_ideograph = (character >= 0xF900 && character <= 0xFAFF) ||
                                      (character >= 0x20000 && character < 0x40000 && (character & 0xFFFF) < 0xFFFE);
        const char* if_unassigned = is_for_ideograph ? "W" : "N";
        const bool was_added = kIsLegacy && Database<UnicodeVersion::Current>::is_assigned(character);
        return Str::from_ascii(
            vm, attribute(Attribute::Width, character, east_asian_width(character), was_added ? "F" : if_unassigned));
    }

    static int combining(Vm& /*vm*/, char32_t character) {
        return is_assigned(character) ? uc_combining_class(character) : 0;
    }

    static Result<Value> decimal(Vm& vm, char32_t character, Value fallback) {
        const int number = kIsLegacy && version_3_2::counted_as_decimal(character) ? unicode::digit_value(character)
                                                                                   : unicode::decimal_value(character);
        const bool has_one = number >= 0 && is_assigned(character);
        return or_default(vm, has_one ? Value::small_int(number) : Value(), fallback, "not a decimal");
    }

    static Result<Value> numeric(Vm& vm, char32_t character, Value fallback) {
        const double number = is_assigned(character) ? unicode::numeric_value(character) : -1;
        return or_default(vm, number != -1 ? make_float(vm, number) : Value(), fallback, "not a numeric character");
    }

    static Result<Value> name(Vm& vm, char32_t character, Value fallback) {
        unicode::NameBuffer buffer;
        const std::string_view text = is_assigned(character) ? unicode::name_of(character, buffer) : "";
        return or_default(vm, text.empty() ? nullptr : Str::from_ascii(vm, text), fallback, "no such name");
    }

    static Result<Str*> lookup(Vm& vm, Str& wanted) {
        if (wanted.size() > sizeof(unicode::NameBuffer)) return vm.raise(KeyError, "name too long");
        const std::string_view spelling = to_utf8(vm, wanted);
        const std::optional<char32_t> character = unicode::character_named(spelling);
        if (character && is_assigned(*character) && !(kIsLegacy && is_alias(spelling, *character))) {
            return Str::from_character(vm, *character);
        }
        return vm.raise(KeyError, "undefined character name '{}'", wanted);
    }

    static Str* decomposition(Vm& vm, char32_t character) {
        return is_assigned(character) ? describe_decomposition(vm, character) : vm.empty_str;
    }

    static Result<Str*> normalize_to(Vm& vm, Str& form, Str& text) {
        if (text.empty()) return &text;
        const bool is_composed = form.equals("NFC") || form.equals("NFKC");
        if (!is_composed && !form.equals("NFD") && !form.equals("NFKD")) {
            return vm.raise(ValueError, "invalid normalization form");
        }
        return normalize(vm, *exact_str(vm, text), {is_composed, form[2] == 'K', Version});
    }

    static Result<bool> is_normalized(Vm& vm, Str& form, Str& text) {
        return TRY(normalize_to(vm, form, text))->equals(text);
    }
};

template <class Source, Role As>
constexpr Definition kDefinitions[] = {
    binder::define<"bidirectional(chr, /)", As, Source::bidirectional>(),
    binder::define<"category(chr, /)", As, Source::category>(),
    binder::define<"combining(chr, /)", As, Source::combining>(),
    binder::define<"decimal(chr, default=?, /)", As, Source::decimal>(),
    binder::define<"decomposition(chr, /)", As, Source::decomposition>(),
    binder::define<"digit(chr, default=?, /)", As, digit>(),
    binder::define<"east_asian_width(chr, /)", As, Source::width>(),
    binder::define<"is_normalized(form, unistr, /)", As, Source::is_normalized>(),
    binder::define<"lookup(name, /)", As, Source::lookup>(),
    binder::define<"mirrored(chr, /)", As, Source::mirrored>(),
    binder::define<"name(chr, default=?, /)", As, Source::name>(),
    binder::define<"normalize(form, unistr, /)", As, Source::normalize_to>(),
    binder::define<"numeric(chr, default=?, /)", As, Source::numeric>(),
};

Str* block_of(Vm& vm, char32_t character) {
    const uc_block_t* block = uc_block(character);
    return Str::from_ascii(vm, block != nullptr ? block->name : "No_Block");
}

bool starts_identifier(Vm& /*vm*/, char32_t character) { return uc_is_property_xid_start(character); }
bool continues_identifier(Vm& /*vm*/, char32_t character) { return uc_is_property_xid_continue(character); }

constexpr Definition kCurrentOnly[] = {
    function<"block(chr, /)", block_of>(),
    function<"isxidstart(chr, /)", starts_identifier>(),
    function<"isxidcontinue(chr, /)", continues_identifier>(),
};

Str* legacy_version(Vm& vm, Value /*self*/) { return Str::from_ascii(vm, "3.2.0"); }

constexpr Definition kLegacyProperties[] = {property<"unidata_version", legacy_version>()};
constexpr auto kLegacyMembers =
    join_definitions(kDefinitions<Database<UnicodeVersion::Legacy>, Role::StaticMethod>, kLegacyProperties);
constexpr ClassSpec kLegacyClass = describe_class<Object>("unicodedata.UCD", kLegacyMembers);

}  // namespace

Status initialize_unicodedata(Vm& vm, Module& module) {
    module.add_functions(vm, kDefinitions<Database<UnicodeVersion::Current>, Role::Function>);
    module.add_functions(vm, kCurrentOnly);
    add_grapheme_functions(vm, module);
    module.add_class(vm, kLegacyClass);
    module.add(vm, "ucd_3_2_0", vm.make<Object>(vm.type(kLegacyClass)));
    module.add(vm, "unidata_version", unicode_version(vm));
    return {};
}

}  // namespace fathom
