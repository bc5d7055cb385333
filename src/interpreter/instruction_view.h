// How an instruction's handler outside the dispatch loop sees its instruction, and says what runs next.
#pragma once

#include "runtime/code/linked_code.h"
#include "runtime/execution/frame.h"
#include "runtime/vm.h"

namespace fathom {

inline constexpr Instruction kUnwindInstruction{Op::Unwind, 0, 0, 0, 0, 0};
inline constexpr Instruction kLeaveInstruction{Op::Leave, 0, 0, 0, 0, 0};

inline bool is_pseudo(const Instruction& instruction) { return instruction.op >= Op::Unwind; }

// An instruction of whichever frame is innermost now. A handler that raises continues with Unwind, so the loop never
// has to test for failure.
struct [[nodiscard]] Next {
    Next(const Instruction* next) : instruction(const_cast<Instruction*>(next)) {}
    Next(Raised) : Next(&kUnwindInstruction) {}

    Instruction* instruction;
};

struct InstructionView {
    Frame& frame;
    Instruction* instruction;

    Value& a() const { return register_at(frame.registers, instruction->a); }
    Value& b() const { return register_at(frame.registers, instruction->b); }
    Value& c() const { return register_at(frame.registers, instruction->c); }
    // a, b or c, whether it is a register or a literal.
    [[gnu::always_inline]] Value operand(size_t place) const {
        const int32_t operands[] = {instruction->a, instruction->b, instruction->c};
        const bool is_literal = info_of(instruction->op).operands[place] == Operand::Integer;
        return is_literal ? integer_operand(operands[place]) : register_at(frame.registers, operands[place]);
    }
    // The run of registers that starts at a, or at b.
    Value* from_a() const { return &a(); }
    Value* from_b() const { return &b(); }
    size_t count() const { return static_cast<size_t>(instruction->c); }
    bool flag() const { return instruction->flag != 0; }
    Code& code() const { return *frame.code; }
    Str& name_b() const { return name_operand(code(), instruction->b); }
    Str& name_c() const { return name_operand(code(), instruction->c); }

    Next next() const { return instruction + 1; }
    Next next_past_cache() const { return instruction + 2; }
    Next jump_if(bool condition) const { return condition ? target_of(instruction) : instruction + 1; }
    Next write(Value result) const {
        a() = result;
        return next();
    }
    Next write_past_cache(Value result) const {
        a() = result;
        return next_past_cache();
    }
};

}  // namespace fathom
