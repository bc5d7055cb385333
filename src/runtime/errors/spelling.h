// "Did you mean": the known name that is nearest to a misspelt one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "runtime/vm.h"

namespace fathom {

// With this many names or more to choose from, none is suggested.
inline constexpr size_t kTooManyNames = 750;

class NearestName {
public:
    NearestName(Vm& vm, const Str& wanted);

    void consider(std::string_view candidate);
    // Passes over what is no string.
    void consider_all(Values candidates);
    // Null if none is near enough.
    Str* result() const { return count_ < kTooManyNames ? nearest_ : nullptr; }

private:
    Vm& vm_;
    std::string_view wanted_;
    Str* nearest_ = nullptr;
    size_t distance_ = SIZE_MAX;
    size_t count_ = 0;
};

Str* nearest_name(Vm& vm, const Str& name, Values candidates);

}  // namespace fathom
