// The loops of a piece of bytecode, and which of its variables are still to be read at each instruction.
#pragma once

#include <bitset>
#include <cstdint>
#include <vector>

#include "runtime/code/linked_code.h"

namespace fathom::jit {

// Code with more stays in the interpreter.
inline constexpr size_t kMostRegisters = 256;
using RegisterSet = std::bitset<kMostRegisters>;

inline int index_of_register(int32_t operand) { return operand / static_cast<int>(sizeof(Value)); }

// The compiler repeats a loop's ForNext in place of a jump to it. For such a copy this gives the original, and for any
// other instruction, itself.
inline Instruction* original_of(Instruction* instruction) {
    if (instruction->op != Op::ForNext || instruction[1].op != Op::Jump) return instruction;
    Instruction* const candidate = target_of(instruction + 1) - 1;
    // It may be a cache, whose distance would have to be just right.
    const bool is_same = candidate->op == Op::ForNext && candidate->b == instruction->b &&
                         target_of(candidate) == target_of(instruction);
    return is_same ? candidate : instruction;
}

// Whether the two registers at b are from GetMethod.
inline bool is_method_call(const Instruction& call) {
    return call.op == Op::CallMethod || (call.op == Op::CallKeywords && call.flag != 0);
}

// Handlers are not among them.
void for_each_successor(const Code& code, uint32_t offset, FunctionRef<void(uint32_t)> visit);
void for_each_register_read(const Instruction& instruction, FunctionRef<void(int)> visit);
void for_each_register_written(const Instruction& instruction, FunctionRef<void(int)> visit);

// Instructions are known by their offsets. They are ranked as they lie, but for a ForNext, which comes before its body.
// So each loop is a range of ranks that starts with its header.
class Flow {
public:
    struct Loop {
        uint32_t first;
        uint32_t last;
        RegisterSet read;
        RegisterSet written;

        bool holds(uint32_t rank) const { return rank >= first && rank <= last; }
    };

    explicit Flow(const Code& code);

    uint32_t size() const { return static_cast<uint32_t>(order_.size()); }
    uint32_t offset_at(uint32_t rank) const { return order_[rank]; }
    uint32_t rank_of(uint32_t offset) const { return ranks_[offset]; }
    // Outer ones come before inner ones.
    const std::vector<Loop>& loops() const { return loops_; }
    const Loop* loop_starting_at(uint32_t rank) const;
    // Handlers are not counted, so this is a guide to what is worth keeping at hand, and no more.
    const RegisterSet& live_at(uint32_t offset) const { return live_[offset]; }

private:
    void rank_instructions(const Code& code);
    void find_loops(const Code& code);
    void find_liveness(const Code& code);

    std::vector<uint32_t> order_;
    std::vector<uint32_t> ranks_;
    std::vector<Loop> loops_;
    std::vector<RegisterSet> live_;
};

}  // namespace fathom::jit
