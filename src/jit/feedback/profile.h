// What has been seen of one Code, an instruction at a time. It is only ever a guess: compiled code checks all of it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "jit/feedback/flow.h"
#include "jit/feedback/kinds.h"

namespace fathom::jit {

// Why compiled code leaves.
enum class Reason : uint8_t {
    // Guesses that failed. The instruction is compiled otherwise next time.
    Kind,       // a value of a kind, a class or a function that had not been seen
    Value,      // an overflow, an index out of range, a missing key
    Guess,      // a divisor that had always been the same
    Sign,       // a number that had never been negative
    Hoisting,   // a check that was moved out of a loop
    LoopKinds,  // the kind of a variable as a turn starts
    Depth,      // no room for the frame of an inlined call
    Width,      // an int of over 128 bits
    NotANumber,
    Unreached,
    // These say nothing against the code.
    Collection,
    Poll,
    Doubt,
    Stack,
    Transfer,  // to where other code starts
    Raised,
    Test,
};
constexpr bool is_failure(Reason reason) { return reason <= Reason::Unreached; }
const char* name_of(Reason reason);

struct Site {
    static constexpr size_t kMostSeen = 4;

    // Compiled code that starts here; or else, if other code may jump here, a stub that leaves.
    const void* entry;
    // Weak references: to the shapes of the object, the callees, or the divisors. See observer.cpp.
    std::array<Value, kMostSeen> seen;
    std::array<Kinds, 4> kinds;  // of the observed_registers()
    uint16_t hits;               // while observed
    uint16_t visits;             // since it was last compiled, by an interpreter that would have entered compiled code
    uint16_t futility;           // how much more often it was entered in vain than not
    uint16_t failures;           // a bit for each Reason that is one
    uint8_t kind_failures;
    uint8_t compilations;
    bool has_seen_more : 1;
    bool is_compiled : 1;
    bool is_refused : 1;

    bool has_failed(Reason reason) const { return (failures >> static_cast<int>(reason) & 1) != 0; }
    // Whether failed checks should lead to the instruction's handler, rather than out of the code.
    bool needs_slow_path() const { return has_failed(Reason::Value) || kind_failures >= 2; }
    size_t seen_count() const { return static_cast<size_t>(std::ranges::count_if(seen, &Value::operator bool)); }
};

struct Profile {
    Code* code;
    std::span<Site> sites;  // by offset
    std::optional<Flow> flow;
    bool has_met_nans = false;  // whose identity a program can see, so its floats stay boxed
    bool has_young_references = false;
    uint16_t hopeless_visits = 0;  // since its code was last of use
    uint64_t end_of_rest = 0;      // in slices
    size_t unit_count = 0;

    const Flow& find_flow() { return flow ? *flow : flow.emplace(*code); }
    Site& site_of(const Instruction& instruction) const {
        return sites[static_cast<size_t>(&instruction - code->entry)];
    }
};

// The registers whose kinds a Site has, or -1. They are the operands that are read, in their places. But of a call
// they are the three after the callee and then the callee, and ForNext has its cursor in the third place.
std::array<int, 4> observed_registers(const Instruction& instruction);
void observe(Vm& vm, Profile& profile, const Frame& frame, const Instruction& instruction);

}  // namespace fathom::jit
