// What a run under a profile leaves behind. It has a fixed size and points only to constants, so it needs no budget,
// and outlives the run however that ends.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "profiles/rules/profile.h"

namespace fathom::profiles {

// What asked for a level or for stack: {"the call of ", "len"}, or {"a comparison"}.
struct Culprit {
    const char* phrase = "a Python call";
    std::string_view name = {};
    bool ignores_limit = false;
};

struct Moment {
    uint64_t time = 0;  // in instructions and levels entered
    uint32_t line = 0;  // in the main program; zero if none of it is running
    size_t depth = 0;
    size_t limit = 0;
    Load load;
    Culprit culprit;
};

// One RecursionError.
struct Overflow {
    Moment raised;
    bool is_hidden_call = false;
    bool is_at_native_limit = false;
    std::optional<Moment> caught;

    bool is_caught_in_place() const { return caught && caught->load.frames == raised.load.frames; }
};

struct Crash {
    enum class Kind : uint8_t { Abort, StackOverflow };

    Kind kind;
    Moment moment;
    bool was_building_exception = false;
    // Of the stack, what exceptions in flight were keeping.
    uint64_t kept_throws = 0;
    uint64_t kept_frames = 0;
};

// Depth over the run, in slices of equal length. When they run out, each pair becomes one.
class Timeline {
public:
    struct Mark {
        uint32_t line = 0;
        uint32_t depth = 0;  // zero: there is no mark
    };
    struct Slice {
        uint32_t lowest = UINT32_MAX;
        uint32_t highest = 0;
        uint32_t limit = 0;
        uint32_t stack_bytes = 0;
        // The first of each in the slice.
        Mark raised;
        Mark caught;
    };

    // Time never runs backward.
    Slice& at(uint64_t time);
    std::span<const Slice> slices() const { return {slices_.data(), count_}; }
    uint64_t slice_length() const { return uint64_t{1} << shift_; }

private:
    std::array<Slice, 512> slices_;
    size_t count_ = 0;
    int shift_ = 0;
};

struct Record {
    explicit Record(const Profile& rules) : profile(&rules) {}

    // Whether another build of the same runtime might end differently, for its use of native stack.
    bool is_uncertain() const {
        return peak_stack_bytes > profile->stack.surely_fits && peak_stack_bytes <= profile->stack.surely_overflows;
    }

    const Profile* profile;
    std::optional<Crash> crash;
    std::optional<Overflow> first_overflow;
    std::optional<Overflow> last_overflow;
    uint64_t overflow_count = 0;
    uint64_t throw_count = 0;  // with the rethrows, if the profile has them
    size_t peak_depth = 0;
    size_t peak_native_units = 0;
    size_t most_grace_used = 0;
    uint64_t peak_stack_bytes = 0;  // after an overflow, what the program went on to ask for
    Timeline timeline;
};

}  // namespace fathom::profiles
