// The seam to the processor. Where there is no backend, the interpreter runs everything.
#pragma once

#include "base/code_space.h"
#include "jit/graph/graph.h"

namespace fathom::jit {

// Code that all units share.
struct Stubs {
    Instruction** next_instruction;  // Tier::next
    bool* must_interpret;
    // Gives what the innermost frame has returned or yielded, without popping it; or empty, and then Tier::next says
    // what follows.
    Value (*enter)(Vm&, const void* entry) = nullptr;
    // The entry of a function that has no code.
    const void* interpret = nullptr;
    const void* preserving_call = nullptr;
    const void* exit = nullptr;
};

namespace backend {

const RegisterFile& register_file();
[[nodiscard]] bool install_stubs(Vm& vm, CodeSpace& space, Stubs& stubs);
// The entry, or null if there is no room.
const void* emit(Vm& vm, const Graph& graph, Unit& unit, CodeSpace& space, const Stubs& stubs);

}  // namespace backend
}  // namespace fathom::jit
