// The methods that classify characters, and those that change their case.
#include "builtins/text/text.h"
#include "runtime/text/lanes.h"
#include "runtime/text/str_builder.h"

namespace fathom {
namespace {

using namespace unicode;  // NOLINT(google-build-using-namespace): the properties are this file's vocabulary

// ---- Classes

template <class Predicate>
bool holds_for_all(Vm& vm, const Units& text, Predicate predicate) {
    constexpr size_t kStride = 1024;
    return text.visit([&](auto units) {
        for (size_t count = 0; count < units.size();) {
            const size_t end = std::min(units.size(), count + kStride);
            vm.poll((end - count) / 8);
            while (count < end && predicate(units[count])) ++count;
            if (count < end) return false;
        }
        return true;
    });
}

// A test for lanes: the ASCII characters that have the property, in bytes as in a str.
template <Property Wanted>
constexpr auto kAsciiWith = [](auto units) {
    using lanes::within;
    if constexpr (Wanted == kLower) return within(units, 'a', 'z');
    if constexpr (Wanted == kUpper) return within(units, 'A', 'Z');
    if constexpr (Wanted == kAlpha) return within(units | 0x20, 'a', 'z');
    if constexpr (Wanted == kDecimal || Wanted == kDigit || Wanted == kNumeric) return within(units, '0', '9');
    if constexpr (Wanted == kAlphanumeric || Wanted == kIdentifierContinue) {
        return within(units | 0x20, 'a', 'z') | within(units, '0', '9');
    }
    if constexpr (Wanted == kSpace) return within(units, '\t', '\r') | (units == ' ');
    if constexpr (Wanted == kPrintable) return within(units, ' ', '~');
};

template <Property Wanted>
[[gnu::noinline]] bool all_have(Vm& vm, Value self) {
    const Text text = Text::of(self);
    const size_t passed = text.visit(
        [](auto units) { return lanes::find(units, 0, [](auto some) { return ~kAsciiWith<Wanted>(some); }); });
    vm.poll(passed / 16);
    if (passed == text.size) return passed != 0 || Wanted == kPrintable;
    return text.is_str() &&
           holds_for_all(vm, text.part(passed, text.size), [](char32_t unit) { return has(unit, Wanted); });
}

template <Property Wanted>
bool text_is(Vm& vm, Value self) {
    if (self.is<Str>() && self.as<Str>().size() == 1) return has(self.as<Str>()[0], Wanted);
    return all_have<Wanted>(vm, self);
}

bool text_is_ascii(Vm& vm, Text self) {
    if (self.is_str()) return self.bound < 0x80;
    vm.poll_bytes(self.size);
    return character_bound(self) < 0x80;
}

// There is a cased character, and every one is in the wanted case.
template <Property Wanted>
bool text_is_in_case(Vm& vm, Text self) {
    if (self.is_ascii_or_bytes() && self.size > 1) {
        vm.poll(self.size / 16);
        return !lanes::any_of(self.typed<uint8_t>(), kAsciiWith < Wanted == kLower ? kUpper : kLower >) &&
               lanes::any_of(self.typed<uint8_t>(), kAsciiWith<Wanted>);
    }
    bool has_cased = false;
    const bool is_consistent = holds_for_all(vm, self, [&](char32_t unit) {
        if (!self.has(unit, kCased)) return true;
        has_cased = true;
        return self.has(unit, Wanted);
    });
    return is_consistent && has_cased;
}

bool is_ascii_title(Vm& vm, std::span<const uint8_t> units) {
    const auto is_misplaced = [](auto before, auto some) {
        const auto is_in_word = kAsciiWith<kAlpha>(before);
        return (is_in_word & kAsciiWith<kUpper>(some)) | (~is_in_word & kAsciiWith<kLower>(some));
    };
    if (units.empty() || lanes::holds(units[0], kAsciiWith<kLower>)) return false;
    size_t index = 1;
    for (; index + lanes::kBytes <= units.size(); index += lanes::kBytes) {
        vm.poll();
        if (lanes::halves(is_misplaced(lanes::load(&units[index - 1]), lanes::load(&units[index]))).any()) return false;
    }
    for (; index < units.size(); ++index) {
        if (is_misplaced(lanes::load<uint8_t, 1>(&units[index - 1]), lanes::load<uint8_t, 1>(&units[index]))[0] != 0)
            return false;
    }
    return lanes::any_of(units, kAsciiWith<kUpper>);
}

bool text_is_title(Vm& vm, Text self) {
    if (self.is_ascii_or_bytes()) return is_ascii_title(vm, self.typed<uint8_t>());
    bool has_cased = false;
    bool is_in_word = false;
    const bool is_consistent = holds_for_all(vm, self, [&](char32_t unit) {
        const bool was_in_word = std::exchange(is_in_word, has(unit, kCased));
        has_cased |= is_in_word;
        return !is_in_word || has(unit, kLower) == was_in_word;
    });
    return is_consistent && has_cased;
}

bool str_is_identifier(Vm& vm, Text self) {
    return !self.empty() && has(self[0], kIdentifierStart) && all_have<kIdentifierContinue>(vm, self.owner);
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

template <Conversion Which>
Str* convert_unicode(Vm& vm, Str& source) {
    const Text text = source;
    StrBuilder builder(vm);
    builder.reserve(text.size);
    for (size_t index = 0; index < text.size; ++index) {
        const char32_t character = text[index];
        const Case target = case_for(Which, text, index);
        if (index % 8 == 0) vm.poll(4);
        if (character < 0x80) {
            builder.append(char32_t{map_ascii_case(static_cast<uint8_t>(character), target)});
        } else if (Which == Conversion::Swap && has(character, kTitle)) {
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

constexpr bool is_ascii_letter(uint8_t byte) { return static_cast<uint8_t>((byte | 0x20) - 'a') < 26; }

// The bit that is set in lower case, as the conversion leaves it in a letter that is not the first unit.
template <Conversion Which>
constexpr uint8_t lower_case_bit(uint8_t previous, uint8_t letter) {
    if constexpr (Which == Conversion::Title) return is_ascii_letter(previous) ? 0x20 : 0;
    if constexpr (Which == Conversion::Swap) return ~letter & 0x20;
    return Which == Conversion::Upper ? 0 : 0x20;
}

template <Conversion Which>
Result<Value> text_convert(Vm& vm, Text self) {
    if (!self.is_ascii_or_bytes()) return convert_unicode<Which>(vm, *static_cast<Str*>(self.owner));
    if (self.empty()) return self.whole(vm);
    const uint8_t first = map_ascii_case(self.data[0], case_for(Which, self, 0));
    if (self.is_str() && self.size == 1) return Str::from_character(vm, first);
    vm.poll(self.size / 16);
    Draft result = TRY(self.draft(vm, self.size, self.bound));
    result.writer.put(first);
    lanes::generate(result.writer.take(self.size - 1), self.size - 1, [bytes = self.data](size_t previous) {
        const uint8_t byte = bytes[previous + 1];
        const uint8_t changeable = is_ascii_letter(byte) ? 0x20 : 0;
        return byte ^ (changeable & (byte ^ lower_case_bit<Which>(bytes[previous], byte)));
    });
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
