#include "profiles/simulation/site.h"

#include "base/arena.h"
#include "runtime/vm.h"

namespace fathom::profiles {
namespace {

// A handler that can pass its exception on has an instruction for that, before the one that cleans up after its body.
bool catches_all(Vm& vm, const UnitBody& body, size_t index) {
    const Instruction& entry = body.instructions[index];
    for (const Instruction& later : body.instructions.subspan(index)) {
        vm.poll();
        if (later.op == Op::LeaveAndReraise && later.a == entry.a) return later.b != entry.b;
    }
    return true;
}

}  // namespace

void Site::annotate(Vm& vm, Code& code, bool is_program) {
    Arena arena(vm);
    const UnitBody body = code.unit().body(arena);
    const UnitPositions positions = code.unit().positions(arena);
    ArenaVector<Instruction*> charges(arena);
    Instruction* charge = code.entry;
    for (size_t index = 0; index < body.instructions.size(); ++index, charge = following(charge + 1)) {
        vm.poll();
        charges.push_back(charge);
        const Instruction& instruction = body.instructions[index];
        const uint32_t line = positions.ranges[index].line;
        charge->a = is_program ? static_cast<int32_t>(line) : 0;
        charge->c = static_cast<int32_t>(charge - code.entry);
        if (instruction.op == Op::EnterHandler && catches_all(vm, body, index)) charge->flag |= kCatchesAll;
        if (instruction.op == Op::Loop && positions.ranges[instruction.c].line != line) charge->flag |= kWarmingLoop;
    }
    for (const Handler& handler : body.handlers) charges[handler.target]->flag |= kLanding;
    for (const InlinedComprehension& comprehension : positions.comprehensions) {
        vm.poll(comprehension.end - comprehension.begin);
        for (size_t index = comprehension.begin; index < comprehension.end; ++index) {
            Instruction& inner = *charges[index];
            inner.c = static_cast<int32_t>(&inner - charges[comprehension.begin]);
            if (Site(inner).nesting() < UINT8_MAX >> kNestingShift) inner.flag += 1 << kNestingShift;
        }
    }
}

}  // namespace fathom::profiles
