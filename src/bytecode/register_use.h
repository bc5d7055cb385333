// Which registers an instruction reads and writes. It follows from the instruction's row in opcodes.h, and for those
// that take a run of registers, from its row here.
#pragma once

#include <array>
#include <cstdint>

#include "bytecode/unit.h"

namespace fathom {

// For each of the operands a, b and c: how many registers are read from there on, and how many written.
struct RegisterUse {
    std::array<int32_t, 3> read{};
    std::array<int32_t, 3> written{};
};

// A call also destroys its block. The run of MakeFunction depends on its child, and is all temporaries.
constexpr RegisterUse register_use(const Instruction& instruction) {
    const int32_t count = instruction.c;
    const int32_t flag = instruction.flag;
    // clang-format off
    switch (instruction.op) {
        case Op::MoveTwo:           return {{0, 1, 1},                  {2, 0, 0}};
        case Op::MakeCell:          return {{1, 0, 0},                  {1, 0, 0}};
        case Op::GetMethod:
        case Op::GetMethodOfClass:
        case Op::GetMethodPastDict:
        case Op::GetMethodInline:
        case Op::GetMethodViaClass:
        case Op::GetMethodOfType:
        case Op::GetMethodFromDict:
        case Op::GetIterator:
        case Op::EnterContext:      return {{0, 1, 0},                  {2, 0, 0}};
        case Op::GetSuperMethod:    return {{3, 0, 0},                  {2, 0, 0}};
        case Op::GetSlice:          return {{0, 1, 2},                  {1, 0, 0}};
        case Op::BuildSlice:
        case Op::MatchClass:        return {{0, 3, 0},                  {1, 0, 0}};
        case Op::BuildTuple:
        case Op::BuildList:
        case Op::BuildSet:
        case Op::BuildString:
        case Op::Construct:         return {{0, count, 0},              {1, 0, 0}};
        case Op::BuildDict:         return {{0, 2 * count, 0},          {1, 0, 0}};
        case Op::Unpack:            return {{0, 1, 0},                  {count, 0, 0}};
        case Op::UnpackStarred:     return {{1, 0, 0},                  {instruction.b + 1 + count, 0, 0}};
        case Op::ForNext:           return {{0, 2, 0},                  {1, 2, 0}};
        case Op::Call:              return {{0, 1 + count, 0},          {1, 0, 0}};
        case Op::CallMethod:        return {{0, 2 + count, 0},          {1, 0, 0}};
        case Op::CallKeywords:      return {{0, 2 + flag + count, 0},   {1, 0, 0}};
        case Op::CallSpread:        return {{0, 2 + flag, 0},           {1, 0, 0}};
        case Op::Import:            return {{0, 2, 0},                  {1, 0, 0}};
        case Op::RaiseAssertion:    return {{flag, 0, 0},               {0, 0, 0}};
        case Op::SplitGroup:        return {{0, 1, 1},                  {1, 1, 0}};
        default: break;
    }
    // clang-format on
    RegisterUse use;
    for (size_t index = 0; index < 3; ++index) {
        use.read[index] = info_of(instruction.op).operands[index] == Operand::Read ? 1 : 0;
        use.written[index] = info_of(instruction.op).operands[index] == Operand::Write ? 1 : 0;
    }
    return use;
}

}  // namespace fathom
