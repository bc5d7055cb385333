// CPython 3.12.0 to 3.12.2. Only Python frames count against the recursion limit. Native levels count against a second
// limit, which a program cannot change.
#include "profiles/rules/profile.h"

namespace fathom::profiles {
namespace {

constexpr size_t kNativeLimit = 1500;
constexpr size_t kUnitsPerReentry = 2;

constexpr RouteBytes kRoutes{
    .call = 0,
    .keyword_call = 0,
    .star_call = 0,
    .operator_method = 608,
    .get_item = 0,
    .call_method = 768,
    .initializer = 800,
    .property = 0,
    .missing_attribute = 560,
    .cache_wrapper = 528,
    .sort_key = 4992,
    .generator_loop = 0,
    .yield_from = 0,
};

constexpr std::string_view kDirectClasses[] = {"bool", "dict",  "enumerate", "filter", "float", "frozenset", "list",
                                               "map",  "range", "reversed",  "set",    "super", "tuple",     "type"};

size_t native_units(const Load& load) { return load.hidden_calls + kUnitsPerReentry * load.reentries; }

Ruling enter(Standing& standing, const Load& load) {
    const Ruling native = rule_strictly(standing, native_units(load), kNativeLimit, Ruling::RaiseAtNativeLimit);
    return native != Ruling::Proceed ? native : rule_strictly(standing, load.frames, standing.limit);
}

}  // namespace

extern constexpr Profile kCpython312{
    .name = "cpython3.12",
    .title = "CPython 3.12.1",
    .native_limit = kNativeLimit,
    .hidden_calls =
        {
            .warming = Warming::ByItself,
            .runs_to_warm = 2,
            .error_building = ErrorBuilding::WhenRaised,
            .specializes_kept_comparisons = true,
            .comprehension_has_frame = false,
            .creating_generator_has_frame = true,
            .range_compares = false,
            .direct_classes = kDirectClasses,
        },
    .stack = linux_stack(kRoutes, 144, 176, 64),
    .depth = count_frames,
    .native_units = native_units,
    .enter = enter,
};

}  // namespace fathom::profiles
