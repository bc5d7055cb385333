// For the processors that have only the interpreter.
#include "jit/backend.h"

namespace fathom::jit::backend {

const RegisterFile& register_file() {
    static constexpr RegisterFile kNone{};
    return kNone;
}

bool install_stubs(Vm& /*vm*/, CodeSpace& /*space*/, Stubs& /*stubs*/) { return false; }

const void* emit(Vm& /*vm*/, const Graph& /*graph*/, Unit& /*unit*/, CodeSpace& /*space*/, const Stubs& /*stubs*/) {
    return nullptr;
}

}  // namespace fathom::jit::backend
