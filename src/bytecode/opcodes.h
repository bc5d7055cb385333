// The instruction set. A new instruction is one row here and one handler in the interpreter; the enum, the sizes, the
// stored form and the disassembly all follow from the row.
//
// A row gives the kinds of the operands a, b and c, and says whether an inline cache follows the instruction.
// `a..` means consecutive registers from a. Every instruction reads its inputs before it writes its result, so a result
// may share a register with an input, and an instruction that raises has not written its result.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "bytecode/operators.h"

// clang-format off
#define FATHOM_BINARY_OPCODES(X)                                                                                       \
    X(Add,                 Write, Read, Read, Plain)      /* a = b + c */                                              \
    X(Subtract,            Write, Read, Read, Plain)                                                                   \
    X(Multiply,            Write, Read, Read, Plain)                                                                   \
    X(MatrixMultiply,      Write, Read, Read, Plain)                                                                   \
    X(TrueDivide,          Write, Read, Read, Plain)                                                                   \
    X(FloorDivide,         Write, Read, Read, Plain)                                                                   \
    X(Modulo,              Write, Read, Read, Plain)                                                                   \
    X(Power,               Write, Read, Read, Plain)                                                                   \
    X(ShiftLeft,           Write, Read, Read, Plain)                                                                   \
    X(ShiftRight,          Write, Read, Read, Plain)                                                                   \
    X(BitAnd,              Write, Read, Read, Plain)                                                                   \
    X(BitOr,               Write, Read, Read, Plain)                                                                   \
    X(BitXor,              Write, Read, Read, Plain)                                                                   \
    X(AddInteger,          Write, Read, Integer, Plain)   /* a = b + c, where c is a literal */                        \
    X(SubtractInteger,     Write, Read, Integer, Plain)                                                                \
    X(MultiplyInteger,     Write, Read, Integer, Plain)                                                                \
    X(FloorDivideInteger,  Write, Read, Integer, Plain)   /* c > 0 */                                                  \
    X(ModuloInteger,       Write, Read, Integer, Plain)   /* c > 0 */                                                  \
    X(ShiftRightInteger,   Write, Read, Integer, Plain)   /* 0 <= c < 63 */                                            \
    X(BitAndInteger,       Write, Read, Integer, Plain)                                                                \
    X(IntegerMultiply,     Write, Integer, Read, Plain)   /* a = b * c, where b is a literal */

// The comparisons that branch. They jump when the truth of the comparison equals the instruction's flag.
#define FATHOM_BRANCH_OPCODES(X)                                                                                       \
    X(JumpLess,                Read, Read, Target, Plain)    /* if bool(a < b) == flag: jump */                        \
    X(JumpLessEqual,           Read, Read, Target, Plain)                                                              \
    X(JumpEqual,               Read, Read, Target, Plain)                                                              \
    X(JumpNotEqual,            Read, Read, Target, Plain)                                                              \
    X(JumpGreater,             Read, Read, Target, Plain)                                                              \
    X(JumpGreaterEqual,        Read, Read, Target, Plain)                                                              \
    X(JumpLessInteger,         Read, Integer, Target, Plain)                                                           \
    X(JumpLessEqualInteger,    Read, Integer, Target, Plain)                                                           \
    X(JumpEqualInteger,        Read, Integer, Target, Plain)                                                           \
    X(JumpNotEqualInteger,     Read, Integer, Target, Plain)                                                           \
    X(JumpGreaterInteger,      Read, Integer, Target, Plain)                                                           \
    X(JumpGreaterEqualInteger, Read, Integer, Target, Plain)                                                           \
    X(JumpIs,                  Read, Read, Target, Plain)                                                              \
    X(JumpIn,                  Read, Read, Target, Plain)    /* if (a in b) == flag: jump */                           \
    X(JumpNone,                Read, Unused, Target, Plain)  /* if (a is None) == flag: jump */                        \
    X(JumpTruth,               Read, Unused, Target, Plain)  /* if bool(a) == flag: jump */

#define FATHOM_COMPILED_OPCODES(X)                                                                                     \
    X(Move,               Write, Read, Unused, Plain)     /* a = b; b may be unbound */                                \
    X(MoveTwo,            Write, Read, Read, Plain)       /* a = b; then a+1 = c */                                    \
    X(LoadConstant,       Write, Constant, Unused, Plain)                                                              \
    X(Clear,              Write, Unused, Unused, Plain)   /* unbind a; flag: this is a `del` statement */              \
    X(CheckBound,         Read, Unused, Unused, Plain)    /* UnboundLocalError if the local a is unbound */            \
    X(MakeCell,           Write, Unused, Unused, Plain)   /* a = a cell that holds a, which may be unbound */          \
    X(LoadCell,           Write, Read, Unused, Plain)     /* a = what the cell in the local b holds */                 \
    X(StoreCell,          Read, Read, Unused, Plain)      /* the cell in a holds b */                                  \
    X(DeleteCell,         Read, Unused, Unused, Plain)                                                                 \
    X(LoadFree,           Write, Free, Unused, Plain)     /* the same three, for the cells of the closure */           \
    X(StoreFree,          Free, Read, Unused, Plain)                                                                   \
    X(DeleteFree,         Free, Unused, Unused, Plain)                                                                 \
    X(LoadClosure,        Write, Free, Unused, Plain)     /* a = the cell itself */                                    \
    X(LoadGlobal,         Write, Name, Unused, Cached)                                                                 \
    X(StoreGlobal,        Read, Name, Unused, Cached)                                                                  \
    X(DeleteGlobal,       Unused, Name, Unused, Plain)                                                                 \
    X(LoadName,           Write, Name, Unused, Cached)    /* the namespace in register 0, then globals, built-ins */   \
    X(StoreName,          Read, Name, Unused, Cached)                                                                  \
    X(DeleteName,         Unused, Name, Unused, Plain)                                                                 \
    X(LoadNameOrFree,     Write, Name, Free, Plain)       /* in a class body: the namespace, then the closure */       \
    X(LoadMemberOrGlobal, Write, Name, Free, Cached)      /* in an annotation scope: __classdict__, which is c; */     \
    X(LoadMemberOrFree,   Write, Free, Free, Plain)       /* and then the globals, or the closure */                   \
    X(CheckFormat,        Read, Unused, Unused, Plain)    /* of annotations: only values can be asked for */           \
    X(MarkAnnotation,     Read, Count, Unused, Plain)     /* adds b to a, the set of annotations that have run */      \
    X(SetupAnnotations,   Unused, Unused, Unused, Plain)  /* give the namespace __annotations__ if it has none */      \
    FATHOM_BINARY_OPCODES(X)                              /* flag: in place, as in += */                               \
    X(Negate,             Write, Read, Unused, Plain)                                                                  \
    X(Positive,           Write, Read, Unused, Plain)                                                                  \
    X(Invert,             Write, Read, Unused, Plain)                                                                  \
    X(Not,                Write, Read, Unused, Plain)                                                                  \
    X(Compare,            Write, Read, Read, Plain)       /* a = b OP c; flag: the Comparison */                       \
    X(Is,                 Write, Read, Read, Plain)       /* a = (b is c) == flag */                                   \
    X(In,                 Write, Read, Read, Plain)       /* a = (b in c) == flag */                                   \
    X(Jump,               Unused, Unused, Target, Plain)  /* forward only, as are the conditional jumps */             \
    X(Loop,               Unused, Unused, Target, Plain)  /* count a step and jump backward */                         \
    X(CountSteps,         Count, Unused, Unused, Plain)   /* count a steps, for a long run of instructions */          \
    X(Milestone,          Unused, Unused, Unused, Plain)  /* see timeline.h; flag: it begins an `except` clause */     \
    FATHOM_BRANCH_OPCODES(X)                                                                                           \
    X(GetAttribute,       Write, Read, Name, Cached)      /* a = b.name */                                             \
    X(SetAttribute,       Read, Read, Name, Cached)       /* b.name = a */                                             \
    X(DeleteAttribute,    Unused, Read, Name, Plain)                                                                   \
    X(GetMethod,          Write, Read, Name, Cached)      /* a, a+1 = function, b; or b.name, unbound */               \
    X(GetSuperMethod,     Write, Unused, Name, Cached)    /* GetMethod on a(); a+1 is __class__, a+2 is self; */       \
                                                          /* flag: on a(a+1, a+2) */                                   \
    X(GetItem,            Write, Read, Read, Plain)       /* a = b[c] */                                               \
    X(GetItemInteger,     Write, Read, Integer, Plain)                                                                 \
    X(SetItem,            Read, Read, Read, Plain)        /* b[c] = a */                                               \
    X(DeleteItem,         Unused, Read, Read, Plain)                                                                   \
    X(GetSlice,           Write, Read, Read, Plain)       /* a = b[c : c+1] */                                         \
    X(BuildSlice,         Write, Read, Unused, Plain)     /* a = slice(b, b+1, b+2) */                                 \
    X(BuildTuple,         Write, Read, Count, Plain)      /* a = the c values at b.. */                                \
    X(BuildPair,          Write, Read, Read, Plain)       /* a = (b, c) */                                             \
    X(BuildList,          Write, Read, Count, Plain)                                                                   \
    X(BuildSet,           Write, Read, Count, Plain)                                                                   \
    X(BuildDict,          Write, Read, Count, Plain)      /* c pairs of key and value */                               \
    X(BuildString,        Write, Read, Count, Plain)      /* joins c strings */                                        \
    X(FormatValue,        Write, Read, Unused, Plain)     /* a = format(b); flag: 0, or the conversion s, r or a */    \
    X(FormatWithSpec,     Write, Read, Read, Plain)       /* a = format(b, c); flag: the same */                       \
    X(ListAppend,         Read, Read, Unused, Plain)      /* a.append(b) */                                            \
    X(ListExtend,         Read, Read, Unused, Plain)                                                                   \
    X(ListToTuple,        Write, Read, Unused, Plain)                                                                  \
    X(SetAdd,             Read, Read, Unused, Plain)                                                                   \
    X(SetUpdate,          Read, Read, Unused, Plain)                                                                   \
    X(DictInsert,         Read, Read, Read, Plain)        /* a[b] = c */                                               \
    X(DictUpdate,         Read, Read, Unused, Plain)      /* {**b} */                                                  \
    X(MergeKeywords,      Read, Read, Read, Plain)        /* c(**a, **b): a repeated key is an error */                \
    X(Unpack,             Write, Read, Count, Plain)      /* a.. = the c items of b, first item first */               \
    X(UnpackPair,         Write, Write, Read, Plain)      /* a, b = c */                                               \
    X(UnpackStarred,      Write, Count, Count, Plain)     /* a.. = b items of a, a list, and its last c items */       \
    X(GetIterator,        Write, Read, Unused, Plain)     /* a, a+1 = the state of a loop over b; */                   \
                                                          /* flag: the LoopFlags */                                    \
    X(ForNext,            Write, Read, Target, Plain)     /* if the loop in b, b+1 goes on: a = item, step, jump */    \
    X(EndLoop,            Read, Unused, Unused, Plain)    /* the loop in a, a+1 is left before its end */              \
    X(MakeIterator,       Write, Read, Unused, Plain)     /* a = iter(b), or b if GetIterator needs no iterator */     \
    X(Call,               Write, Read, Count, Plain)      /* a = b(the c values at b+1..) */                           \
    X(CallMethod,         Write, Read, Count, Plain)      /* b, b+1 are from GetMethod; c values at b+2.. */           \
    X(CallKeywords,       Write, Read, Count, Plain)      /* the tuple after the c values names the last of them; */   \
                                                          /* flag: b, b+1 are from GetMethod */                        \
    X(CallSpread,         Write, Read, Unused, Plain)     /* a = b(*(b+1)); flag: and **(b+2) */                       \
    X(Return,             Read, Unused, Unused, Plain)                                                                 \
    X(ReturnConstant,     Unused, Constant, Unused, Plain)                                                             \
    X(MakeFunction,       Write, Child, Read, Plain)      /* c..: the FunctionParts in flag, then a cell for each */   \
                                                          /* free name of the child */                                 \
    X(Construct,          Write, Read, Count, Plain)      /* from the c values at b..; flag: the Construction */       \
    X(LoadBuildClass,     Write, Unused, Unused, Plain)                                                                \
    X(MakeGenerator,      Unused, Unused, Unused, Plain)  /* suspend the frame, and return its generator */            \
    X(Yield,              Write, Read, Unused, Plain)     /* a = yield b; flag: an asynchronous generator's item */    \
    X(GetYieldFrom,       Write, Read, Unused, Plain)     /* a = the iterator for `yield from b` */                    \
    X(GetAwaitable,       Write, Read, Unused, Plain)     /* flag: the AwaitSite */                                    \
    X(Delegate,           Write, Read, Unused, Plain)     /* a = the result of delegating to b until it is done */     \
    X(GetAsyncIterator,   Write, Read, Unused, Plain)                                                                  \
    X(GetAsyncNext,       Write, Read, Unused, Plain)     /* a = the awaitable of b.__anext__() */                     \
    X(EndAsyncFor,        Read, Unused, Unused, Plain)    /* re-raise a, unless it is StopAsyncIteration */            \
    X(Raise,              Read, Unused, Unused, Plain)                                                                 \
    X(RaiseFrom,          Read, Read, Unused, Plain)                                                                   \
    X(RaiseCurrent,       Unused, Unused, Unused, Plain)  /* a bare `raise` */                                         \
    X(RaiseAssertion,     Read, Unused, Unused, Plain)    /* flag: a is the message; else a is not read */             \
    X(Reraise,            Read, Unused, Unused, Plain)    /* a travels on, with no new traceback entry */              \
    X(EnterHandler,       Write, Read, Unused, Plain)     /* a = the exception being handled; now that is b */         \
    X(LeaveHandler,       Read, Unused, Unused, Plain)    /* the exception being handled is a again */                 \
    X(LeaveAndReraise,    Read, Read, Unused, Plain)      /* LeaveHandler a, then Reraise b */                         \
    X(JumpUnlessCaught,   Read, Read, Target, Plain)      /* unless `except b` catches a: jump */                      \
    X(SplitGroup,         Write, Read, Read, Plain)       /* except* c: a = what matches in b, and b = the rest; */    \
                                                          /* either may be None; a match is now being handled */       \
    X(MergeGroups,        Write, Read, Read, Plain)       /* a = what to re-raise, or None: b was caught, and the */   \
                                                          /* list c holds what the clauses raised, and the rest */     \
    X(EnterContext,       Write, Read, Unused, Plain)     /* a, a+1 = b's bound exit and enter; flag: async */         \
    X(ExitContext,        Write, Read, Read, Plain)       /* a = b(type(c), c, its traceback), or b(None x 3) */       \
    X(Import,             Write, Read, Name, Plain)       /* a = import name; b is the level, b+1 the from-list */     \
    X(ImportFrom,         Write, Read, Name, Plain)                                                                    \
    X(ImportStar,         Read, Unused, Unused, Plain)                                                                 \
    X(PrintExpression,    Read, Unused, Unused, Plain)    /* sys.displayhook(a) */                                     \
    X(GetLength,          Write, Read, Unused, Plain)                                                                  \
    X(JumpUnlessSequence, Read, Unused, Target, Plain)    /* as a pattern sees it */                                   \
    X(JumpUnlessMapping,  Read, Unused, Target, Plain)                                                                 \
    X(MatchKeys,          Write, Read, Read, Plain)       /* a = a tuple of b's values for the keys c, or None */      \
    X(MatchClass,         Write, Read, Count, Plain)      /* a = a tuple of attributes, or None; b.. = subject, */     \
                                                          /* class, keyword names; c positional patterns */

// What instructions turn themselves into at run time. The compiler never emits these.
#define FATHOM_SPECIALIZED_OPCODES(X)                                                                                  \
    X(GetAttributeInline,   Write, Read, Name, Cached)       /* in the object: an attribute, or one of __slots__ */    \
    X(GetAttributeOverflow, Write, Read, Name, Cached)       /* in its overflow array */                               \
    X(GetAttributeFromDict, Write, Read, Name, Cached)       /* in its __dict__, as for a module */                    \
    X(GetAttributeOfClass,  Write, Read, Name, Cached)       /* a plain value that its class holds */                  \
    X(GetAttributeOfType,   Write, Read, Name, Cached)       /* b is itself a class */                                 \
    X(GetTupleField,        Write, Read, Name, Cached)       /* b is a named tuple */                                  \
    X(GetProperty,          Write, Read, Name, Cached)       /* a property written in Python */                        \
    X(GetNativeProperty,    Write, Read, Name, Cached)                                                                 \
    X(SetAttributeInline,   Read, Read, Name, Cached)                                                                  \
    X(SetAttributeOverflow, Read, Read, Name, Cached)                                                                  \
    X(SetAttributeInDict,   Read, Read, Name, Cached)                                                                  \
    X(AddAttributeInline,   Read, Read, Name, Cached)        /* b changes its shape */                                 \
    X(GetMethodOfClass,     Write, Read, Name, Cached)                                                                 \
    X(GetMethodPastDict,    Write, Read, Name, Cached)       /* the same, unless its __dict__ has the name */          \
    X(GetMethodInline,      Write, Read, Name, Cached)       /* an attribute of b itself */                            \
    X(GetMethodViaClass,    Write, Read, Name, Cached)       /* held by its class; flag: a class method */             \
    X(GetMethodOfType,      Write, Read, Name, Cached)       /* b is a class; flag: a class method */                  \
    X(GetMethodFromDict,    Write, Read, Name, Cached)                                                                 \
    X(AddFloats,            Write, Read, Read, Plain)                                                                  \
    X(SubtractFloats,       Write, Read, Read, Plain)                                                                  \
    X(MultiplyFloats,       Write, Read, Read, Plain)                                                                  \
    X(Charge,               Count, Count, Count, Plain)      /* only under a profile: see depth_observer.h */          \
    X(Unwind,               Unused, Unused, Unused, Plain)   /* not in any code: an exception is pending */            \
    X(Leave,                Unused, Unused, Unused, Plain)   /* not in any code: return to the native caller */

#define FATHOM_OPCODES(X) FATHOM_COMPILED_OPCODES(X) FATHOM_SPECIALIZED_OPCODES(X)
// clang-format on

namespace fathom {

#define FATHOM_AS_ENUMERATOR(name, ...) name,
enum class Op : uint8_t { FATHOM_OPCODES(FATHOM_AS_ENUMERATOR) };
#undef FATHOM_AS_ENUMERATOR

enum class Operand : uint8_t {
    Unused,
    Read,      // a register
    Write,     // a register
    Integer,   // a literal n with |n| < 2**30
    Count,     // a number of values
    Constant,  // an index into the constants; always b, with c unused
    Name,      // an index into the constants, of a string
    Free,      // an index into the closure
    Child,     // an index into the nested code units
    Target,    // the index of an instruction; always c
};

enum class Caching : uint8_t { Plain, Cached };

struct OpInfo {
    std::string_view name;
    std::array<Operand, 3> operands;
    Caching caching;
};

#define FATHOM_AS_INFO(name, a, b, c, caching) OpInfo{#name, {Operand::a, Operand::b, Operand::c}, Caching::caching},
inline constexpr OpInfo kOpInfo[] = {FATHOM_OPCODES(FATHOM_AS_INFO)};
#undef FATHOM_AS_INFO

constexpr const OpInfo& info_of(Op op) { return kOpInfo[static_cast<size_t>(op)]; }

constexpr bool has_target(Op op) { return info_of(op).operands[2] == Operand::Target; }

constexpr bool falls_through(Op op) {
    switch (op) {
        case Op::Jump:
        case Op::Loop:
        case Op::Return:
        case Op::ReturnConstant:
        case Op::Raise:
        case Op::RaiseFrom:
        case Op::RaiseCurrent:
        case Op::RaiseAssertion:
        case Op::Reraise:
        case Op::LeaveAndReraise: return false;
        default: return true;
    }
}

constexpr int distance(Op first, Op op) { return static_cast<int>(op) - static_cast<int>(first); }

constexpr bool is_binary(Op op) {
    return (op >= Op::Add && op <= Op::IntegerMultiply) || (op >= Op::AddFloats && op <= Op::MultiplyFloats);
}

constexpr BinaryOperator binary_operator_of(Op op) {
    switch (op) {
        case Op::AddFloats:
        case Op::AddInteger: return BinaryOperator::Add;
        case Op::SubtractFloats:
        case Op::SubtractInteger: return BinaryOperator::Subtract;
        case Op::MultiplyFloats:
        case Op::MultiplyInteger:
        case Op::IntegerMultiply: return BinaryOperator::Multiply;
        case Op::FloorDivideInteger: return BinaryOperator::FloorDivide;
        case Op::ModuloInteger: return BinaryOperator::Modulo;
        case Op::ShiftRightInteger: return BinaryOperator::ShiftRight;
        case Op::BitAndInteger: return BinaryOperator::BitAnd;
        default: return static_cast<BinaryOperator>(distance(Op::Add, op));
    }
}

constexpr bool is_comparing_jump(Op op) { return op >= Op::JumpLess && op <= Op::JumpGreaterEqualInteger; }

constexpr Comparison comparison_of_jump(Op op) {
    return static_cast<Comparison>(distance(Op::JumpLess, op) % distance(Op::JumpLess, Op::JumpLessInteger));
}

// Whether it reads or writes an attribute of b.
constexpr bool uses_attribute(Op op) {
    return info_of(op).caching == Caching::Cached && info_of(op).operands[1] == Operand::Read;
}

// The optional inputs of MakeFunction, in the order of their registers: a tuple, a dict, and the closure of
// `__annotate__`, whose unit is the function's first child.
enum FunctionParts : uint8_t { kHasDefaults = 1, kHasKeywordDefaults = 2, kHasAnnotations = 4 };

// The flag of Import. One that is only possibly lazy is so if `__lazy_modules__` or the mode asks for it.
enum class Laziness : uint8_t { Never, Possible, Explicit };

// What Construct makes, and from what. A lazy value is a function, or None.
enum class Construction : uint8_t {
    TypeVar,  // these four: the name, the lazy bound or constraints, and the lazy default
    ConstrainedTypeVar,
    ParamSpec,
    TypeVarTuple,
    TypeAlias,        // the type parameters, the name, and the lazy value
    GenericBase,      // the type parameters
    GenericFunction,  // the type parameters, and the function that gets them
    Interpolation,    // the value, its source, the conversion and the format
    Template,         // a tuple of strings and interpolations
};

enum LoopFlags : uint8_t {
    kIsIteratorAlready = 1,
    kLoopOwnsIterator = 2,  // each jump out of the loop passes an EndLoop
};

enum class AwaitSite : uint8_t { Await, AsyncEnter, AsyncExit };

}  // namespace fathom
