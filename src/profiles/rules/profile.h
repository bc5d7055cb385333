// A recursion profile: how one other runtime counts depth, as a table and a small state machine.
//
// A profile knows nothing of Fathom's interpreter. The simulation (../simulation) works out what each instruction would
// ask of that runtime, and the profile rules on it. To add one, define it in a file of its own, and list it in
// profile.cpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace fathom::profiles {

// What one thread has in progress.
struct Load {
    uint32_t frames = 0;
    uint32_t hidden_calls = 0;  // native calls, comparisons, reprs and the like
    uint32_t reentries = 0;     // those frames that native code entered
    uint64_t stack_bytes = 0;
};

// The state of the machine, for one thread.
struct Standing {
    size_t limit = 0;
    bool has_overflowed = false;
    bool is_building_exception = false;
};

enum class Ruling : uint8_t { Proceed, Raise, RaiseAtNativeLimit, Abort };

// How far CPython lets a thread pass a limit before it aborts, when it lets it pass at all.
inline constexpr size_t kGraceLevels = 50;

// Bytes of native stack for one cycle through each way into a Python frame. Zero: the evaluator is not re-entered.
struct RouteBytes {
    uint16_t call;
    uint16_t keyword_call;
    uint16_t star_call;
    uint16_t operator_method;  // also any way that has no figure of its own
    uint16_t get_item;
    uint16_t call_method;
    uint16_t initializer;
    uint16_t property;
    uint16_t missing_attribute;
    uint16_t cache_wrapper;
    uint16_t sort_key;
    uint16_t generator_loop;
    uint16_t yield_from;
};

struct NativeStack {
    uint64_t size;
    // Builds differ, so a peak between these two decides nothing.
    uint64_t surely_fits;
    uint64_t surely_overflows;
    RouteBytes routes;
    // For each level of a nest of containers.
    uint16_t nested_repr = 0;
    uint16_t nested_comparison = 0;
    uint16_t nested_hash = 0;
    // If not zero, each throw takes this much, and no stack is given back until a handler finishes.
    uint16_t kept_per_throw = 0;
};

constexpr NativeStack linux_stack(const RouteBytes& routes, uint16_t repr, uint16_t comparison, uint16_t hash) {
    constexpr uint64_t kMebibyte = uint64_t{1} << 20;
    return {8 * kMebibyte, 7 * kMebibyte / 2, 18 * kMebibyte, routes, repr, comparison, hash};
}

// When an instruction becomes specialised, and so stops making some hidden calls.
enum class Warming : uint8_t { Never, WithItsCode, ByItself };

// When an error that the interpreter raises is made into an object, if that call can fail.
enum class ErrorBuilding : uint8_t { WhenCaught, WhenChained, WhenRaised };

struct HiddenCalls {
    Warming warming = Warming::Never;
    uint8_t runs_to_warm = 0;
    ErrorBuilding error_building = ErrorBuilding::WhenChained;
    bool specializes_kept_comparisons = false;  // and not only those that feed a branch
    bool comprehension_has_frame = true;
    bool creating_generator_has_frame = false;
    bool range_compares = true;
    // The built-in classes that are called without a level.
    std::span<const std::string_view> direct_classes = {};
};

struct Profile {
    std::string_view name;
    std::string_view title;
    bool is_model = false;  // nothing in it was measured on the runtime itself
    bool has_default_limit = true;
    size_t native_limit = 0;  // if native levels have a counter of their own
    HiddenCalls hidden_calls = {};
    NativeStack stack;

    // What counts against the recursion limit, and against `native_limit`.
    size_t (*depth)(const Load&);
    size_t (*native_units)(const Load&) = nullptr;
    // A thread wants to grow to this load.
    Ruling (*enter)(Standing&, const Load&);
    // A thread has shrunk to this load.
    void (*leave)(Standing&, const Load&) = nullptr;
    // sys.setrecursionlimit(limit) is refused from this depth on. For a profile with `leave`, it is the low-water mark.
    size_t (*mark)(size_t limit) = [](size_t limit) { return limit; };
};

std::span<const Profile* const> all_profiles();
// Null if there is none.
const Profile* find_profile(std::string_view name);

// ---- What several profiles share

inline size_t count_frames(const Load& load) { return load.frames; }
inline size_t count_all_levels(const Load& load) { return size_t{load.frames} + load.hidden_calls; }

// The rule of CPython 3.10 and later, for one counter: only the building of an exception may pass the limit.
inline Ruling rule_strictly(const Standing& standing, size_t count, size_t limit, Ruling refusal = Ruling::Raise) {
    if (!standing.is_building_exception) return count > limit ? refusal : Ruling::Proceed;
    return count > limit + kGraceLevels ? Ruling::Abort : Ruling::Proceed;
}

}  // namespace fathom::profiles
