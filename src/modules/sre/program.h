// A pattern in the form that the matcher runs. The library's code is checked and translated into it once.
//
// Wherever the matcher has a choice, each way on has a guard: the characters with which that way can begin. A choice
// is remembered only if the next character passes both guards, so most patterns match without backtracking.
#pragma once

#include <cstdint>
#include <utility>

#include "base/scratch.h"
#include "modules/sre/code.h"
#include "runtime/vm.h"

namespace fathom::regex {

enum class Op : uint8_t {
    Character,      // `operand` itself
    Class,          // one character of the class `operand`
    Run,            // `minimum` to `maximum` characters of the class `operand`, as many as possible
    LazyRun,        // the same, as few as possible
    Anchor,         // `operand` is an Anchor
    Mark,           // stores the position in the register `operand`
    UndoableMark,   // the same, where a match may yet go another way and leave the group out
    Reference,      // the text of the group whose first register is `operand`
    IfGroup,        // goes to `second` unless that group has matched
    Jump,           // to `first`
    Split,          // tries `first`, then `second`
    EnterLoop,      // resets the loop whose registers begin at `operand`, and goes to its test, at `first`
    Loop,           // tries the body at `first` once more, then what follows
    LazyLoop,       // the other way round
    BeginAtomic,    // or an assertion, which steps `operand` characters back; `first` reads the next character
    BeginNegative,  // goes to `second` if what is inside fails
    EndAtomic,      // forgets the choices made since the beginning
    EndAssertion,   // the same, and returns to where the assertion stands
    EndNegative,    // undoes everything since the beginning, and fails
    Poll,           // breaks up long stretches without a choice
    Fail,
    Accept,
};

// A set of what may come next: each Latin-1 character, any wider one, or the end of the subject.
struct Guard {
    static constexpr uint32_t kWide = 256;
    static constexpr uint32_t kEnd = 257;
    static constexpr size_t kLatin1Words = 4;

    uint64_t words[kLatin1Words + 1] = {};

    bool has(uint32_t symbol) const { return (words[symbol / 64] >> (symbol % 64) & 1) != 0; }
    void add(uint32_t symbol) { words[symbol / 64] |= uint64_t{1} << (symbol % 64); }
    void add(const Guard& other) {
        for (size_t index = 0; index <= kLatin1Words; ++index) words[index] |= other.words[index];
    }
};

struct CharacterClass {
    static constexpr int16_t kNone = -1;
    static constexpr int16_t kSeveral = -2;

    bool latin1[256];
    Guard members;
    int16_t excluded;  // the one Latin-1 character that is not a member, kNone or kSeveral
    // Wider characters are tested against the item of the library's code.
    uint32_t item_offset;
    uint32_t item_size;
};

struct Instruction {
    Op op;
    Folding folding = Folding::None;  // of a Reference
    // Of a Run: giving characters back is forbidden or cannot help. The second holds for subjects of width 1.
    bool is_final = false;
    bool is_final_in_latin1 = false;
    uint32_t operand = 0;
    uint32_t first = 0;
    uint32_t second = 0;
    uint32_t minimum = 0;
    uint32_t maximum = 0;
    uint32_t guards = 0;  // the index of the guard of `first`, then of `second`; for a run, of what follows
};

// A character of the literal text with which every match begins, and where Knuth-Morris-Pratt resumes after it.
struct PrefixEntry {
    char32_t character;
    uint32_t border;
};

// How a search finds the places that are worth trying.
struct SearchPlan {
    Guard start;
    bool latin1_start[256];
    // Every match opens with `opening_length` characters, and the nth of them has bit n set here. Zero if unused.
    uint8_t opening_length;
    uint8_t latin1_opening[256];
    int64_t minimum_length;
    bool is_anchored;  // at the beginning of the subject
    // The pattern begins with an unbounded run, so after a failure the rest of that run would fail too.
    bool skips_leading_run;
    uint32_t leading_class;
};

// Registers hold positions: two for each group, from group 0; then the last group closed; then two for each loop.
struct Program {
    Field<ByteBuffer> code;
    Field<ByteBuffer> instructions;
    Field<ByteBuffer> classes;
    Field<ByteBuffer> guards;
    Field<ByteBuffer> prefix;
    size_t last_group_register;
    size_t register_count;
    SearchPlan plan;

    void trace(Tracer& trace) const { trace(code, instructions, classes, guards, prefix); }
};

// A program while it is being made.
struct Draft {
    explicit Draft(Budget& budget) : instructions(budget), classes(budget), guards(budget), prefix(budget) {}

    ScratchVector<Instruction> instructions;
    ScratchVector<CharacterClass> classes;
    ScratchVector<Guard> guards;
    ScratchVector<PrefixEntry> prefix;
    bool reads_groups = false;
};

// Fills in the guards, the prefix and the plan.
void analyze(Budget& budget, Draft& draft, SearchPlan& plan);
// `code` holds any 32-bit words. False if they are not a valid pattern.
bool translate(Vm& vm, ByteBuffer& code, size_t group_count, Program& program);

}  // namespace fathom::regex
