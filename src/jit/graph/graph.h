// The compiler's picture of a unit: blocks of nodes in static single assignment form, at about the level of a machine.
// A small int keeps its tag, so only floats are ever converted.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "base/arena.h"
#include "jit/unit.h"

namespace fathom::jit {

// A row gives the form of the result, and whether the node may be shared, moved or dropped:
//   Pure     all three, anywhere
//   Reading  all three, but only where its checks hold and what it reads is unchanged
//   Check    shared and moved in the same way. If it fails it takes its exit, or its block's second successor.
//   Fixed    none; it may have an exit too
// clang-format off
#define FATHOM_NODES(X)                                                                                                \
    X(Constant,         Word,    Pure)     /* `immediate`; a Float if `form` says so */                                \
    X(TheVm,            Word,    Pure)                                                                                 \
    X(Phi,              Word,    Pure)     /* one input for each predecessor; perhaps a Float */                       \
    X(Tuple,            Virtual, Pure)     /* one that has not been made */                                            \
    X(Product,          Virtual, Pure)     /* the int a * b + c, of small ints, which has not been made */             \
    X(Sum,              Virtual, Pure)     /* a + b, which only an exit needs until the turn ends */                   \
    X(Object,           Virtual, Pure)     /* the words of one that only an exit needs: see sinking.cpp */             \
    X(Load,             Word,    Reading)  /* from base + index * size + `immediate`; the index is optional */         \
    X(Fetch,            Word,    Fixed)    /* the same, of memory that changes unseen; dropped if unused */            \
    X(Store,            None,    Fixed)    /* value, base and index */                                                 \
    X(Barrier,          None,    Fixed)    /* the same inputs: marks the card if the value is a pointer */             \
    X(Add,              Word,    Check)    /* these three fail if they overflow */                                     \
    X(Subtract,         Word,    Check)                                                                                \
    X(Multiply,         Word,    Check)                                                                                \
    X(WrappingAdd,      Word,    Pure)                                                                                 \
    X(WrappingSubtract, Word,    Pure)                                                                                 \
    X(WrappingMultiply, Word,    Pure)                                                                                 \
    X(MultiplyHigh,     Word,    Pure)     /* unsigned */                                                              \
    X(And,              Word,    Pure)                                                                                 \
    X(Or,               Word,    Pure)                                                                                 \
    X(Xor,              Word,    Pure)                                                                                 \
    X(ShiftLeft,        Word,    Pure)                                                                                 \
    X(ShiftRight,       Word,    Pure)     /* keeps the sign */                                                        \
    X(ShiftRightZeros,  Word,    Pure)                                                                                 \
    X(Tag,              Word,    Pure)     /* 2a + 1 */                                                                \
    X(Quotient,         Word,    Reading)  /* these two: of a natural number, by a positive one */              \
    X(Remainder,        Word,    Reading)                                                                              \
    X(ProductModulo,    Word,    Reading)  /* (a * b + c) mod d, which is not negative */                              \
    X(Select,           Word,    Pure)     /* c if `condition` holds of a and b, else d */                             \
    X(FloatAdd,         Float,   Pure)                                                                                 \
    X(FloatSubtract,    Float,   Pure)                                                                                 \
    X(FloatMultiply,    Float,   Pure)                                                                                 \
    X(FloatDivide,      Float,   Pure)                                                                                 \
    X(FloatLesser,      Float,   Pure)     /* a if a < b, else b */                                                    \
    X(FloatGreater,     Float,   Pure)     /* a if a > b, else b */                                                    \
    X(SquareRoot,       Float,   Pure)                                                                                 \
    X(IntToFloat,       Float,   Pure)                                                                                 \
    X(FloatToInt,       Word,    Pure)     /* toward zero; the least word if it does not fit */                        \
    X(BitsOfFloat,      Word,    Pure)                                                                                 \
    X(FloatOfBits,      Float,   Pure)                                                                                 \
    X(Unbox,            Float,   Check)    /* of a float but NaN; with `immediate`, of an int that is exact too */     \
    X(Box,              Word,    Fixed)    /* fails for a NaN, or if a collection is due; dropped if unused */         \
    X(Allocate,         Word,    Fixed)    /* `immediate` bytes; fails if a collection is due */                       \
    X(Test,             None,    Check)    /* `condition` holds of a and b */                                          \
    X(HasKind,          None,    Check)    /* the object's header ends in `immediate`: 16 bits, or else a Uint8 */     \
    X(HasHeader,        None,    Check)                                                                                \
    X(Compute,          Word,    Reading)  /* calls the function `immediate`, which changes nothing */                 \
    X(CallService,      Word,    Fixed)    /* calls the function `immediate`, which may count steps */                 \
    X(CallCompiled,     Word,    Fixed)    /* a, or else the address at `immediate`; gives as Stubs::enter does */          \
    X(CountSteps,       None,    Fixed)                                                                                \
    X(Poll,             None,    Fixed)    /* counts, and fails if the margin of fuel cannot be kept */                \
    X(CheckTrust,       None,    Fixed)                                                                                \
    X(CheckStack,       None,    Fixed)                                                                                \
    X(Leave,            None,    Fixed)    /* takes its exit */                                                        \
    X(Transfer,         None,    Fixed)    /* to the code whose address lies at `immediate` */                         \
    X(Return,           None,    Fixed)
// clang-format on

#define FATHOM_AS_ENUMERATOR(name, ...) name,
enum class Do : uint8_t { FATHOM_NODES(FATHOM_AS_ENUMERATOR) };
#undef FATHOM_AS_ENUMERATOR

enum class Form : uint8_t { None, Word, Float, Virtual };
enum class Nature : uint8_t { Pure, Reading, Check, Fixed };

struct NodeInfo {
    const char* name;
    Form form;
    Nature nature;
};
#define FATHOM_AS_INFO(name, form, nature) NodeInfo{#name, Form::form, Nature::nature},
inline constexpr NodeInfo kNodeInfo[] = {FATHOM_NODES(FATHOM_AS_INFO)};
#undef FATHOM_AS_INFO

// Each is followed by its opposite.
enum class Condition : uint8_t {
    Equal,
    NotEqual,
    Less,
    NotLess,
    Greater,
    NotGreater,
    Below,  // unsigned
    NotBelow,
    NoBits,  // in common
    SomeBits,
    FloatEqual,
    FloatNotEqual,
    FloatLess,
    FloatNotLess,
    FloatAtMost,
    FloatNotAtMost,
};
constexpr Condition opposite(Condition condition) {
    return static_cast<Condition>(static_cast<uint8_t>(condition) ^ 1);
}

enum class Storage : uint8_t { Word, Int32, Uint32, Int16, Uint16, Int8, Uint8, Double };
constexpr int size_of(Storage storage) {
    constexpr int kSizes[] = {8, 4, 4, 2, 2, 1, 1, 8};
    return kSizes[static_cast<size_t>(storage)];
}

// A part of memory. Two do not overlap if they have no area in common, or have different keys, neither of them zero.
struct Memory {
    enum Area : uint16_t {
        kConstant = 0,
        kSizes = 1 << 0,  // the lengths of sequences, and where their items lie
        kItems = 1 << 1,
        kRawItems = 1 << 2,
        kKeys = 1 << 3,    // of dicts and sets, with their tables and lengths
        kValues = 1 << 4,  // of dicts; a global's key is its address
        kFields = 1 << 5,  // the key is the offset
        kHeaders = 1 << 6,
        kCells = 1 << 7,
        kPositions = 1 << 8,  // of iterators
        kDeques = 1 << 9,
        kRest = 1 << 10,  // what only the runtime changes
        kEverything = (1 << 11) - 1,
    };

    uint16_t areas = kConstant;
    uint64_t key = 0;

    bool overlaps(const Memory& other) const {
        return (areas & other.areas) != 0 && (key == other.key || key == 0 || other.key == 0);
    }
};

struct Block;
struct Node;

// A function whose code is being translated: the unit's own, or one that is inlined.
struct Activation {
    const Activation* caller;
    Profile* profile;
    Instruction* call;  // in the caller
    int first_register;
    int depth;
    Node* closure;
    Node* continuation;
};

// What becomes a ResumePoint.
struct Snapshot {
    const Activation* activation;
    Instruction* instruction;
    std::span<uint16_t> targets;
    // For the targets; and then, unless they are pushed, the closure and continuation of each inlined frame, inner
    // first.
    std::span<Node*> values;
    int steps;
    bool are_frames_pushed;
    Ending ending;
    const ResumePoint* point = nullptr;
};

struct Exit {
    Snapshot* snapshot = nullptr;  // null if the state is all in memory, and Tier::next says where to go on
    Profile* profile = nullptr;
    Site* site = nullptr;
    Reason reason = Reason::Transfer;
    bool exists = false;
};

struct Node {
    Do op;
    Form form;
    Condition condition = Condition::Equal;
    Storage storage = Storage::Word;
    Kinds kinds = kAnyKind;  // if it is a Value
    uint32_t id;
    int64_t immediate = 0;
    std::span<Node*> inputs;
    Memory memory;          // what it reads; or for a Fixed node, what it writes
    Node* after = nullptr;  // a check that makes it safe, other than one of its inputs
    Exit exit;
    Block* block = nullptr;
    Node* replacement = nullptr;
    Location location;
    uint32_t preserved = 0;  // for a call: the registers that hold values across it, with the floats in the high half

    const NodeInfo& info() const { return kNodeInfo[static_cast<size_t>(op)]; }
    bool is(Do other) const { return op == other; }
    bool is_constant() const { return is(Do::Constant); }
    bool is_constant(int64_t word) const { return is_constant() && immediate == word; }
    bool is_call() const { return is(Do::Compute) || is(Do::CallService) || is(Do::CallCompiled); }
    bool needs_location() const {
        return (form == Form::Word || form == Form::Float) && !is_constant() && !is(Do::TheVm);
    }
    bool computes_as(const Node& other) const;
};

struct Loop {
    Block* preheader;
    Snapshot* at_entry;  // the state at the end of the preheader
    // optimize() finds these, and the loop of each block.
    Loop* outer = nullptr;
    int depth = 0;
    std::vector<Memory> writes = {};
};

struct Block {
    std::vector<Node*> phis;
    std::vector<Node*> nodes;
    std::vector<Block*> predecessors;
    // The second is where the last node goes if it fails. That block has no other predecessor, and nor has the first.
    Block* successors[2] = {};
    Loop* loop = nullptr;
    bool is_cold = false;
    bool is_placed = false;
    uint32_t index = 0;  // in Graph::blocks

    bool is_in(const Loop& other) const {
        const Loop* each = loop;
        while (each != nullptr && each != &other) each = each->outer;
        return each != nullptr;
    }
};

struct Graph {
    explicit Graph(Budget& budget) : arena(budget) {}

    Arena arena;
    std::deque<Block> all_blocks;
    std::vector<Block*> blocks;  // each after those that dominate it
    std::deque<Loop> loops;      // outer ones first
    uint32_t node_count = 0;
    uint32_t slot_count = 0;

    Node* make(Do op, std::span<Node* const> inputs, int64_t immediate = 0);

    template <class T>
    std::span<T> allocate(size_t count) {
        return {static_cast<T*>(arena.allocate(count * sizeof(T))), count};
    }
};

// Visits what the node's exit needs, with the parts of what is virtual in its place.
void for_each_exit_value(const Node& node, FunctionRef<void(Node&)> visit);
// The blocks of each loop lie together, and the cold ones last.
std::vector<const Block*> order_for_layout(const Graph& graph);
std::string describe(const Graph& graph);

// Removes needless phis, moves what it can out of loops, and drops what is not used.
void optimize(Graph& graph);
// A part of that. True if it has changed anything.
bool sink_allocations(Graph& graph);

// Bit n stands for the register n, and bit 16 + n for the float register n.
struct RegisterFile {
    uint32_t available;
    uint32_t kept_by_services;  // compiled code keeps none
};
// Gives each value its Location.
void allocate_registers(Graph& graph, const RegisterFile& file);

}  // namespace fathom::jit
