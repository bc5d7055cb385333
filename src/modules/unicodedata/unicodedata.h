// The parts of `unicodedata` that libunistring does not answer code point by code point.
#pragma once

#include <string_view>

#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/text/str.h"

namespace fathom {

template <>
struct Parameter<char32_t> {
    static bool convert(const NativeCall& call, size_t /*index*/, Value& word) {
        if (word.is<Str>() && word.as<Str>().size() == 1) return true;
        const char* position = call.signature.count == 1 ? "" : " 1";
        if (word.is<Str>()) {
            (void)call.vm.raise(TypeError, "{}(): argument{} must be a unicode character, not a string of length {}",
                                call.signature.name(), position, word.as<Str>().size());
        } else {
            (void)call.vm.raise(TypeError, "{}() argument{} must be a unicode character, not {}", call.signature.name(),
                                position, word.is_none() ? Piece("None") : Piece(call.vm.type_of(word)));
        }
        return false;
    }
    static char32_t get(const NativeCall& /*call*/, Value word) { return word.as<Str>()[0]; }
};

enum class UnicodeVersion : bool { Current, Legacy };

struct NormalForm {
    bool is_composed;
    bool is_compatibility;
    UnicodeVersion version;
};

// Such as "14.0.0".
Str* unicode_version(Vm& vm);

Str* normalize(Vm& vm, Str& text, NormalForm form);

void add_grapheme_functions(Vm& vm, Module& module);

// For an assigned character.
std::string_view east_asian_width(char32_t character);

// The legacy version.
namespace version_3_2 {

enum class Attribute : uint8_t { Category, BidirectionalClass, Mirroring, Width };

// For a character that is assigned now.
bool lacks(char32_t character);
// As the standard abbreviates it, or null if it has not changed.
const char* former_value(Attribute attribute, char32_t character);
// For a digit that is not a decimal one now.
bool counted_as_decimal(char32_t character);
// What one of the few ideographs whose decomposition has been corrected used to become; otherwise the same character.
char32_t former_equivalent(char32_t character);

}  // namespace version_3_2

}  // namespace fathom
