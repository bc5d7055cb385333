// What an instruction would ask of CPython, given the values that it is about to work on.
//
// Fathom takes native levels of its own for containers inside containers, and for calls from native code, and those are
// counted as they happen. An Operation holds the rest: the levels that Fathom's shortcuts never take.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "interpreter/instruction_view.h"
#include "profiles/simulation/record.h"

namespace fathom::profiles {

enum class Hidden : uint8_t { Call, Comparison, Repr, Str };

// The end of the RecursionError's message, which is also how Fathom's own levels are known.
constexpr std::string_view where_of(Hidden kind) {
    constexpr std::string_view kTexts[] = {" while calling a Python object", " in comparison",
                                           " while getting the repr of an object",
                                           " while getting the str of an object"};
    return kTexts[static_cast<size_t>(kind)];
}

using Route = uint16_t RouteBytes::*;

struct Operation {
    Culprit culprit = {};
    // How a Python frame that it runs is entered.
    Route route = &RouteBytes::operator_method;
    // Levels that it holds for as long as it runs.
    uint8_t held = 0;
    Hidden held_kind = Hidden::Call;
    bool is_held_by_fathom_too = false;
    // Levels on top of those, which it gives back at once.
    uint8_t brief = 0;
    Hidden first_brief_kind = Hidden::Call;
    Hidden further_brief_kind = Hidden::Call;
    bool builds_exception = false;
    bool writes_output = false;
    // If it flushes standard output: the levels, on top of those held, that it takes when there is nothing to write.
    uint8_t flush_levels = 0;
    // How deeply the tuples that it hashes are nested. That takes stack, but no level.
    uint32_t hashed_nesting = 0;
};

struct Situation {
    Vm& vm;
    const Profile& profile;
    InstructionView current;
    Op previous;  // what ran last in this frame
    bool is_warm;
};

Operation describe_operation(const Situation& situation);

// ---- Calls

struct CallSite {
    Value callee;
    Arguments arguments;
    bool is_spread = false;  // then the arguments are unknown
};

// Empty if the instruction is not a call.
std::optional<CallSite> call_site_of(InstructionView current);
Operation describe_call(const Situation& situation, const CallSite& call);
// The call of a built-in class, as far as it goes for any class of that name.
uint8_t levels_to_call_class(const Profile& profile, std::string_view name);

enum class Effect : uint8_t { None, Output, Other };
// What the call does outside the program.
Effect effect_of(Vm& vm, const CallSite& call);

// ---- Nested values. These look only at built-in containers.

// The levels that repr() takes, its own included.
uint8_t levels_to_show(Value value);
// The levels that a comparison takes below its own.
uint8_t levels_inside_comparison(Value left, Value right, bool is_equality);
// The levels that looking for an item in a sequence, or a key in a dict or set, takes.
uint8_t levels_to_search(Vm& vm, Value container, Value item);
uint32_t tuple_nesting(Vm& vm, Value value);
// The items of an exact list or tuple.
std::optional<Values> items_of(Value value);
void add_comparison(Operation& operation, uint8_t levels);
// Adds to an operation the str() or repr() of a value.
void add_conversion(Operation& operation, Hidden kind, Value value);

}  // namespace fathom::profiles
