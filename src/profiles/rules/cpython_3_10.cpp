// CPython 3.10. The limit is strict: every attempt to pass it raises. Each Python call still takes native stack.
#include "profiles/rules/profile.h"

namespace fathom::profiles {
namespace {

constexpr RouteBytes kRoutes{
    .call = 416,
    .keyword_call = 416,
    .star_call = 416,
    .operator_method = 624,
    .get_item = 512,
    .call_method = 800,
    .initializer = 832,
    .property = 672,
    .missing_attribute = 752,
    .cache_wrapper = 560,
    .sort_key = 5040,
    .generator_loop = 448,
    .yield_from = 464,
};

constexpr std::string_view kDirectClasses[] = {"bool", "dict",  "filter",   "float", "frozenset", "list",
                                               "map",  "range", "reversed", "set",   "tuple",     "type"};

Ruling enter(Standing& standing, const Load& load) {
    return rule_strictly(standing, count_all_levels(load), standing.limit);
}

}  // namespace

extern constexpr Profile kCpython310{
    .name = "cpython3.10",
    .title = "CPython 3.10.13",
    .hidden_calls = {.direct_classes = kDirectClasses},
    .stack = linux_stack(kRoutes, 144, 176, 64),
    .depth = count_all_levels,
    .enter = enter,
};

}  // namespace fathom::profiles
