// One entry of a native class or module. binding.h makes them from typed C++ functions.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/code/function.h"
#include "runtime/types/type.h"

namespace fathom {

enum class Role : uint8_t { Function, Method, ClassMethod, StaticMethod, Constructor, Property, Member };

struct NextFunctions {
    NextFunction next;
    NextPairFunction next_pair;
};

// There are thousands, and each start copies their pages to relocate the pointers. So it is kept small.
struct Definition {
    const char* text = nullptr;   // the signature, which begins with the name; or only the name of a property
    NativeEntry entry = nullptr;  // a property's getter
    union {
        const NextFunctions* stepping = nullptr;  // of a `__next__`
        NativeEntry setter;                       // of a property; receives the empty Value to delete
    };
    uint8_t name_size = 0;
    Role role = Role::Function;
    bool is_last_resort = false;
    bool is_worded_for_keywords = false;

    constexpr std::string_view name() const { return {text, name_size}; }
    constexpr bool has_signature() const { return text[name_size] == '('; }

    // For a function that has no keyword parameters, but whose complaints in CPython are those of one that has.
    constexpr Definition worded_for_keywords() const {
        Definition copy = *this;
        copy.is_worded_for_keywords = true;
        return copy;
    }

    // For a sequence's +, *, += and *=, which are tried only after the other operand has had its turn, and which raise
    // rather than return NotImplemented.
    constexpr Definition as_last_resort() const {
        Definition copy = *this;
        copy.is_last_resort = true;
        return copy;
    }
};

}  // namespace fathom
