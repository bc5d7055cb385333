// The methods that classify characters, and those that change their case.
#include "builtins/text/text.h"
#include "runtime/objects/str_builder.h"

namespace fathom {
namespace {

using namespace unicode;  // NOLINT(google-build-using-namespace): the properties are this file's vocabulary

// ---- Classes

template <class Predicate>
bool holds_for_all(Vm& vm, const Text& text, Predicate predicate) {
    for (size_t index = 0; index < text.size; ++index) {
        if (index % 8 == 7) vm.poll();
        if (!predicate(text[index])) return false;
    }
    return true;
}

template <Property Wanted>
bool text_is(Vm& vm, Text self) {
    return (!self.empty() || Wanted == kPrintable) && holds_for_all(vm, self, [&self](char32_t unit) {
               return Wanted == kSpace ? self.is_space(unit) : self.has(unit, Wanted);
           });
}

bool text_is_ascii(Vm& vm, Text self) {
    if (self.is_str()) return self.bound < 0x80;
    vm.poll_bytes(self.size);
    return character_bound(self) < 0x80;
}

// There is a cased character, and every one is in the wanted case.
template <Property Wanted>
bool text_is_in_case(Vm& vm, Text self) {
    bool has_cased = false;
    const bool is_consistent = holds_for_all(vm, self, [&](char32_t unit) {
        if (!self.has(unit, kCased)) return true;
        has_cased = true;
        return self.has(unit, Wanted);
    });
    return is_consistent && has_cased;
}

bool text_is_title(Vm& vm, Text self) {
    bool has_cased = false;
    bool is_in_word = false;
    const bool is_consistent = holds_for_all(vm, self, [&](char32_t unit) {
        const bool was_in_word = std::exchange(is_in_word, self.has(unit, kCased));
        has_cased |= is_in_word;
        return !is_in_word || self.has(unit, kLower) == was_in_word;
    });
    return is_consistent && has_cased;
}

bool str_is_identifier(Vm& vm, Text self) {
    return !self.empty() && has(self[0], kIdentifierStart) && text_is<kIdentifierContinue>(vm, self);
}

// ---- Conversions

enum class Conversion : uint8_t { Lower, Upper, Fold, Swap, Capitalize, Title };

// The case that `conversion` gives to the unit at `index`.
[[gnu::always_inline]] inline Case case_for(Conversion conversion, const Text& text, size_t index) {
    switch (conversion) {
        case Conversion::Lower: return Case::Lower;
        case Conversion::Upper: return Case::Upper;
        case Conversion::Fold: return Case::Folded;
        case Conversion::Swap: return text.has(text[index], kUpper) ? Case::Lower : Case::Upper;
        case Conversion::Capitalize: return index == 0 ? Case::Title : Case::Lower;
        case Conversion::Title: return index != 0 && text.has(text[index - 1], kCased) ? Case::Lower : Case::Title;
    }
    return Case::Lower;
}

// A capital sigma has a lower case of its own at the end of a word.
bool ends_word(Vm& vm, const Text& text, size_t position) {
    size_t before = position;
    for (; before > 0 && has(text[before - 1], kCaseIgnorable); --before) vm.poll();
    if (before == 0 || !has(text[before - 1], kCased)) return false;
    size_t after = position + 1;
    for (; after < text.size && has(text[after], kCaseIgnorable); ++after) vm.poll();
    return after == text.size || !has(text[after], kCased);
}

Str* convert_unicode(Vm& vm, Str& source, Conversion conversion) {
    const Text text = source;
    StrBuilder builder(vm);
    for (size_t index = 0; index < text.size; ++index) {
        vm.poll();
        const char32_t character = text[index];
        const Case target = case_for(conversion, text, index);
        if (conversion == Conversion::Swap && has(character, kTitle)) {
            builder.append(character);
        } else if (character == U'Σ' && target == Case::Lower && ends_word(vm, text, index)) {
            builder.append(U'ς');
        } else {
            const CaseMapping mapping = map_case(character, target);
            for (uint32_t part = 0; part < mapping.count; ++part) builder.append(mapping.characters[part]);
        }
    }
    return builder.finish();
}

// Changes the case of those of eight bytes that are among the 26 from `first` on. Adding to the low seven bits of a
// byte carries into the eighth exactly if the byte has reached a threshold.
constexpr uint64_t flip_letters(uint64_t word, uint64_t first) {
    constexpr uint64_t kOnes = 0x0101010101010101;
    const uint64_t low_bits = word & kOnes * 0x7F;
    const uint64_t reached_first = low_bits + kOnes * (0x80 - first);
    const uint64_t passed_last = low_bits + kOnes * (0x80 - first - 26);
    return word ^ (reached_first & ~passed_last & ~word & kOnes * 0x80) >> 2;
}

template <Conversion Which>
Result<Value> text_convert(Vm& vm, Text self) {
    if (!self.is_ascii_or_bytes()) return convert_unicode(vm, *static_cast<Str*>(self.owner), Which);
    if (self.is_str() && self.size == 1) {
        return Str::from_character(vm, map_ascii_case(self.data[0], case_for(Which, self, 0)));
    }
    vm.poll(self.size / 16);
    Draft result = TRY(self.draft(vm, self.size, self.bound));
    uint8_t* target = result.writer.take(self.size);
    size_t index = 0;
    if constexpr (Which == Conversion::Lower || Which == Conversion::Upper || Which == Conversion::Fold) {
        for (; index + 8 <= self.size; index += 8) {
            const uint64_t word =
                flip_letters(load_unaligned<uint64_t>(self.data + index), Which == Conversion::Upper ? 'a' : 'A');
            std::memcpy(target + index, &word, sizeof word);
        }
    }
    for (; index < self.size; ++index) target[index] = map_ascii_case(self.data[index], case_for(Which, self, index));
    return result.object;
}

constexpr Definition kMethods[] = {
    method<"isalnum(self, /)", text_is<kAlphanumeric>>(),
    method<"isalpha(self, /)", text_is<kAlpha>>(),
    method<"isascii(self, /)", text_is_ascii>(),
    method<"isdigit(self, /)", text_is<kDigit>>(),
    method<"islower(self, /)", text_is_in_case<kLower>>(),
    method<"isspace(self, /)", text_is<kSpace>>(),
    method<"istitle(self, /)", text_is_title>(),
    method<"isupper(self, /)", text_is_in_case<kUpper>>(),
    method<"capitalize(self, /)", text_convert<Conversion::Capitalize>>(),
    method<"lower(self, /)", text_convert<Conversion::Lower>>(),
    method<"swapcase(self, /)", text_convert<Conversion::Swap>>(),
    method<"title(self, /)", text_convert<Conversion::Title>>(),
    method<"upper(self, /)", text_convert<Conversion::Upper>>(),
};

constexpr Definition kUnicodeMethods[] = {
    method<"casefold(self, /)", text_convert<Conversion::Fold>>(), method<"isdecimal(self, /)", text_is<kDecimal>>(),
    method<"isidentifier(self, /)", str_is_identifier>(),          method<"isnumeric(self, /)", text_is<kNumeric>>(),
    method<"isprintable(self, /)", text_is<kPrintable>>(),
};

}  // namespace

void add_casing_methods(Vm& vm, Type& type) { add_definitions(vm, type, kMethods); }

void add_unicode_casing_methods(Vm& vm, Type& type) { add_definitions(vm, type, kUnicodeMethods); }

}  // namespace fathom
