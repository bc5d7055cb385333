// One entry of a native class or module. binding.h makes them from typed C++ functions.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/code/function.h"
#include "runtime/types/type.h"

namespace fathom {

enum class Role : uint8_t { Function, Method, ClassMethod, StaticMethod, Constructor, Property, Member };

struct Definition {
    std::string_view name;
    const char* signature = nullptr;
    NativeEntry entry = nullptr;   // a property's getter
    NativeEntry setter = nullptr;  // receives the empty Value to delete
    NextFunction next = nullptr;
    NextPairFunction next_pair = nullptr;
    Role role = Role::Function;
    bool is_last_resort = false;
    bool is_worded_for_keywords = false;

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
