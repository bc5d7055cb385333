// The model of IronPython on the CLR. There is no recursion limit unless the program sets one. The stack holds every
// frame and every throw until a handler finishes, and the process ends when it is full.
#pragma once

#include "profiles/rules/profile.h"

namespace fathom::profiles {

struct ClrFigures {
    uint16_t frame_bytes;
    uint16_t throw_bytes;
    uint32_t frames_under_one_throw;  // the most that fit, which gives the size of the stack
};

constexpr Profile clr_profile(std::string_view name, std::string_view title, ClrFigures figures) {
    const uint16_t frame = figures.frame_bytes;
    const uint64_t size = uint64_t{figures.frames_under_one_throw} * frame + figures.throw_bytes;
    return {
        .name = name,
        .title = title,
        .is_model = true,
        .has_default_limit = false,
        .hidden_calls = {.comprehension_has_frame = false},
        .stack = {.size = size,
                  .surely_fits = size,
                  .surely_overflows = size,
                  .routes = {frame, frame, frame, frame, frame, frame, frame, frame, frame, frame, frame, frame, frame},
                  .kept_per_throw = figures.throw_bytes},
        .depth = count_frames,
        .enter = [](Standing& standing,
                    const Load& load) { return load.frames > standing.limit ? Ruling::Raise : Ruling::Proceed; },
    };
}

}  // namespace fathom::profiles
