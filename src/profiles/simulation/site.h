// A Charge instruction's operands: what a profile knows and remembers about the instruction that follows it.
#pragma once

#include <cstdint>

#include "profiles/rules/profile.h"
#include "runtime/code/linked_code.h"

namespace fathom::profiles {

class Site {
public:
    enum Flag : uint8_t {
        kLanding = 1,      // exceptions arrive here
        kCatchesAll = 2,   // it begins a handler that never passes its exception on
        kWarmingLoop = 4,  // it ends a loop that has no test, which CPython closes with an unconditional jump
    };

    explicit Site(Instruction& charge) : charge_(charge) {}

    // `is_program`: its lines are those that a result should name.
    static void annotate(Vm& vm, Code& code, bool is_program);

    Instruction& instruction() const { return (&charge_)[1]; }
    bool has(Flag flag) const { return (charge_.flag & flag) != 0; }
    uint32_t line() const { return static_cast<uint32_t>(charge_.a); }
    // How many inlined comprehensions it lies in.
    uint8_t nesting() const { return charge_.flag >> kNestingShift; }

    // The first site of what CPython would make a code object of: the function, or the innermost comprehension.
    Site owner() const { return Site((&charge_)[-charge_.c]); }
    void count_run() const { charge_.b += charge_.b < UINT8_MAX ? 1 : 0; }
    bool is_warm(const HiddenCalls& rules) const {
        return rules.warming != Warming::Never &&
               (rules.warming == Warming::WithItsCode ? owner().charge_.b : charge_.b) >= rules.runs_to_warm;
    }

private:
    static constexpr int kNestingShift = 3;

    Instruction& charge_;
};

}  // namespace fathom::profiles
