// CPython up to 3.9.9. The first overflow raises, and sets a flag. While the flag is set nothing raises: a thread may
// go 50 levels further, and then the process aborts. Only falling below a low-water mark clears the flag.
#include "profiles/rules/profile.h"

namespace fathom::profiles {
namespace {

constexpr RouteBytes kRoutes{
    .call = 416,
    .keyword_call = 736,
    .star_call = 496,
    .operator_method = 592,
    .get_item = 544,
    .call_method = 816,
    .initializer = 592,
    .property = 544,
    .missing_attribute = 896,
    .cache_wrapper = 992,
    .sort_key = 5088,
    .generator_loop = 368,
    .yield_from = 384,
};

constexpr std::string_view kDirectClasses[] = {"dict", "frozenset", "list", "range", "set", "tuple"};

size_t low_water_mark(size_t limit) { return limit > 200 ? limit - 50 : 3 * (limit / 4); }

Ruling enter(Standing& standing, const Load& load) {
    const size_t depth = count_all_levels(load);
    if (standing.has_overflowed) return depth > standing.limit + kGraceLevels ? Ruling::Abort : Ruling::Proceed;
    standing.has_overflowed = depth > standing.limit;
    return standing.has_overflowed ? Ruling::Raise : Ruling::Proceed;
}

void leave(Standing& standing, const Load& load) {
    if (count_all_levels(load) < low_water_mark(standing.limit)) standing.has_overflowed = false;
}

}  // namespace

extern constexpr Profile kCpython39{
    .name = "cpython3.9",
    .title = "CPython 3.9.9",
    .hidden_calls = {.error_building = ErrorBuilding::WhenCaught, .direct_classes = kDirectClasses},
    .stack = linux_stack(kRoutes, 176, 96, 80),
    .depth = count_all_levels,
    .enter = enter,
    .leave = leave,
    .mark = low_water_mark,
};

}  // namespace fathom::profiles
