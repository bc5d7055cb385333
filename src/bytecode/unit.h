// A compiled function, class body or module, as plain data. The compiler makes units, and stores them as an image
// (image.h); the runtime reads each unit from the image when it first needs it.
//
// The registers of a frame are its named locals, parameters first, and then its temporaries. The interpreter unbinds
// the named locals on entry, and leaves the temporaries as they were. Temporaries are a stack. A callee's registers
// overlap the arguments of the call, so a call's block (callee, arguments) is the top of that stack, and the call
// destroys it. Module-level code and class bodies take one parameter: their namespace, in register 0.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "bytecode/opcodes.h"

namespace fathom {

struct Instruction {
    static constexpr uint16_t kMostTemporaries = UINT16_MAX - 1;

    Op op;
    uint8_t flag;
    // How many temporaries hold a value when the instruction starts, its inputs included. The collector scans just
    // those, and a generator saves just those.
    uint16_t live;
    int32_t a;
    int32_t b;
    int32_t c;
};

// Lines count from 1. Columns are offsets in bytes of UTF-8.
struct SourceRange {
    uint32_t line = 0;
    uint32_t end_line = 0;
    uint32_t column = 0;
    uint32_t end_column = 0;
};

// An exception raised in [begin, end) is put in a register, and control goes to `target`. Entries are sorted and
// disjoint, so finding one is a binary search. Temporaries below that register keep their values.
struct Handler {
    uint32_t begin;
    uint32_t end;
    uint32_t target;
    uint32_t exception_register;
};

// The values of `co_flags`.
enum CodeFlags : uint32_t {
    kOptimized = 0x1,
    kNewLocals = 0x2,
    kVariadic = 0x4,
    kVariadicKeywords = 0x8,
    kNested = 0x10,
    kGenerator = 0x20,
    kCoroutine = 0x80,
    kIterableCoroutine = 0x100,
    kAsyncGenerator = 0x200,
    kFutureAnnotations = 0x1000000,
    kHasDocstring = 0x4000000,
    kMethod = 0x8000000,
};

enum class LocalKind : uint8_t {
    Plain,
    Cell,    // holds a cell once MakeCell has run
    Hidden,  // the namespace, or a variable of an inlined comprehension
    HiddenCell,
};

// Text is UTF-8 throughout, in which surrogates are allowed.
struct Local {
    std::string_view name;
    LocalKind kind;
};

enum class ConstantKind : uint8_t {
    None,
    True,
    False,
    Ellipsis,
    Integer,     // `integer`
    BigInteger,  // `text`: an optional minus, then a literal without underscores, perhaps with 0x, 0o or 0b
    Float,       // `real`
    Complex,     // `real` and `imaginary`
    String,      // `text`
    Bytes,       // `text`
    Tuple,       // `items`, which are indexes of earlier constants
    FrozenSet,   // `items`
};

struct Constant {
    ConstantKind kind = ConstantKind::None;
    int64_t integer = 0;
    double real = 0;
    double imaginary = 0;
    std::string_view text = {};
    std::span<const uint32_t> items = {};
};

// The instructions [begin, end) are a comprehension that was inlined. Recursion profiles may count it as a frame.
struct InlinedComprehension {
    uint32_t begin;
    uint32_t end;
};

// What a function object needs before it is first called.
struct UnitHeader {
    std::string_view name;
    std::string_view qualified_name;
    std::string_view docstring;
    bool has_docstring = false;
    uint32_t flags = 0;
    uint32_t first_line = 0;
    // Parameters lie in this order: positional, keyword-only, *args, **kwargs. The namespace is not counted.
    uint32_t positional_count = 0;  // the positional-only ones included
    uint32_t positional_only_count = 0;
    uint32_t keyword_only_count = 0;
    uint32_t local_count = 0;
    uint32_t register_count = 0;
    uint32_t free_count = 0;
};

// What running it needs.
struct UnitBody {
    std::span<const Local> locals;
    std::span<const std::string_view> free_names;
    std::span<const Constant> constants;
    std::span<const Instruction> instructions;
    std::span<const Handler> handlers;
};

// What only tracebacks need.
struct UnitPositions {
    std::span<const SourceRange> ranges;                   // one for each instruction
    std::span<const InlinedComprehension> comprehensions;  // outer before inner
};

// A line that control passes although no instruction stands for it, as with `pass`, `try:` or `break`. Waypoints are
// numbered from 1, and 0 is none.
struct Waypoint {
    SourceRange range;
    uint32_t position;  // of the instruction that it lies before
    uint32_t next;      // the waypoint that is passed after it
};

// The waypoints that lie between an instruction and the next that is not a Jump.
struct Passage {
    uint32_t position;
    uint32_t on_fall;
    uint32_t on_jump;
    bool is_implicit;  // the instruction belongs to no line, as the return at the end of a function
};

// What only tracers need.
struct UnitRoutes {
    uint32_t first_waypoint = 0;
    std::span<const Waypoint> waypoints;
    std::span<const Passage> passages;  // in order; most instructions have none
};

// These belong to no line wherever they are.
constexpr bool is_bookkeeping(const Instruction& instruction) {
    switch (instruction.op) {
        case Op::Clear: return instruction.flag == 0;
        case Op::MakeCell:
        case Op::MakeGenerator:
        case Op::Jump:
        case Op::Loop:
        case Op::CountSteps:
        case Op::Milestone:
        case Op::EnterHandler:
        case Op::LeaveHandler:
        case Op::LeaveAndReraise:
        case Op::Reraise: return true;
        default: return false;
    }
}

struct Unit {
    UnitHeader header;
    UnitBody body;
    UnitPositions positions;
    UnitRoutes routes;
    std::span<const Unit* const> children;
};

}  // namespace fathom
