// CPython 3.11. The limit is that of 3.10, but a call from Python to Python takes no native stack, and code that has
// warmed up skips some hidden calls.
#include "profiles/rules/profile.h"

namespace fathom::profiles {
namespace {

constexpr RouteBytes kRoutes{
    .call = 0,
    .keyword_call = 0,
    .star_call = 368,
    .operator_method = 592,
    .get_item = 0,
    .call_method = 752,
    .initializer = 784,
    .property = 624,
    .missing_attribute = 736,
    .cache_wrapper = 512,
    .sort_key = 4992,
    .generator_loop = 384,
    .yield_from = 416,
};

constexpr std::string_view kDirectClasses[] = {"bool", "dict",  "enumerate", "filter", "float", "frozenset", "list",
                                               "map",  "range", "reversed",  "set",    "super", "tuple",     "type"};

Ruling enter(Standing& standing, const Load& load) {
    return rule_strictly(standing, count_all_levels(load), standing.limit);
}

}  // namespace

extern constexpr Profile kCpython311{
    .name = "cpython3.11",
    .title = "CPython 3.11.7",
    .hidden_calls =
        {
            .warming = Warming::WithItsCode,
            .runs_to_warm = 8,
            .creating_generator_has_frame = true,
            .direct_classes = kDirectClasses,
        },
    .stack = linux_stack(kRoutes, 144, 176, 64),
    .depth = count_all_levels,
    .enter = enter,
};

}  // namespace fathom::profiles
