// Leaving compiled code: what an exit must remember, and how it gives the interpreter its state.
#pragma once

#include "base/code_space.h"
#include "jit/graph/graph.h"

namespace fathom::jit {

// As the backend has saved them.
struct MachineState {
    uint64_t registers[16];
    uint64_t float_registers[16];
};

// After the registers have been allocated. Null if there is no room.
ExitRecord* record_exit(CodeSpace& space, Unit& unit, const Exit& exit);
void take_exit(Vm& vm, ExitRecord& record, const MachineState& machine, const uint64_t* slots);
// left * right + addend, of small ints.
Value product_of(Vm& vm, Value left, Value right, Value addend);

}  // namespace fathom::jit
