// A piece of compiled code. It starts at one instruction of a frame, and runs until that frame returns or it must
// leave.
//
// Whenever anything else runs, collects or stops the run, the frames and their registers are just as the interpreter
// would have them. So the native stack only ever caches what they say, and code can be left at any depth by returning.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "jit/feedback/profile.h"

namespace fathom::jit {

// Compiled code tests its fuel only now and then, so it runs only while it has more than this. The interpreter takes
// the last steps of any slice whose end matters.
inline constexpr int kFuelMargin = 64;

// Where a value is kept, for all of its life.
struct Location {
    enum class Where : uint8_t { Nowhere, Register, FloatRegister, Slot };

    Where where = Where::Nowhere;
    uint16_t index = 0;

    bool operator==(const Location&) const = default;
};

// How an exit finds or makes a value.
struct Recipe {
    enum class Make : uint8_t { Word, Float, Tuple, Product, Sum, Object };

    Make make;
    Location location;
    uint16_t part_count;  // the recipes of the node's inputs
    union {
        uint64_t word;  // of a constant, which has no location
        const uint16_t* parts;
    };
};

// How the interpreter goes on.
enum class Ending : uint8_t { Resume, AtSafepoint, Unwind };

// The interpreter's state at some point of the code, as far as it differs from what is in memory there.
struct ResumePoint {
    struct InlinedFrame {
        Code* code;
        Instruction* call;  // of the frame before
        uint16_t first_register;
        uint16_t closure;  // these two are recipes
        uint16_t continuation;
    };
    struct Assignment {
        uint16_t target;  // a register
        uint16_t recipe;
    };

    std::span<Recipe> recipes;  // parts come before wholes
    std::span<InlinedFrame> frames;
    std::span<Assignment> assignments;
    Instruction* instruction;
    uint16_t steps;
    uint16_t pushed_count;  // of inlined frames that are on the stack already
    Ending ending;
};

struct Unit;

struct ExitRecord {
    Unit* unit;
    const ResumePoint* point;
    Profile* profile;  // these two are what failed
    Site* site;
    uint32_t count;
    Reason reason;
};

struct Unit {
    // What the code takes for granted. Whatever could make one untrue calls Vm::doubt_compiled_code().
    struct GlobalAssumption {
        const Code* code;
        Str* name;
        Slot* entry;
        bool is_stored;

        bool operator==(const GlobalAssumption&) const = default;
    };
    struct StampAssumption {
        const uint32_t* place;  // in a shape or a class
        uint32_t stamp;
    };

    Profile* profile = nullptr;
    Site* site = nullptr;  // where it starts
    // The code tests this as it starts, and after each call. If it is false, the assumptions are checked again.
    bool* is_trusted = nullptr;
    bool is_discarded = false;
    bool assumes_no_test = false;
    std::vector<GlobalAssumption> globals;
    std::vector<StampAssumption> stamps;
    // All that the code refers to, the Codes of its frames included. It is discarded when any of them dies.
    std::vector<const Object*> objects;
};

}  // namespace fathom::jit
