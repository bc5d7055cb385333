// How compiled code uses the registers of x86-64.
//
// r14 holds the Vm, and r15 the fuel less its margin. rax, rcx, rdx, xmm0 and xmm1 are scratch. A unit is called with
// no arguments, keeps no other register, and returns in rax. Its native frame has its slots, then the saved registers.
#pragma once

#define ASMJIT_STATIC
#include <asmjit/x86.h>

#include "jit/backend.h"
#include "runtime/vm.h"

namespace fathom::jit::backend {

namespace x86 = asmjit::x86;

inline constexpr x86::Gpq kVm = x86::r14;
inline constexpr x86::Gpq kFuel = x86::r15;

// Assembles one piece of code, for the place where it will lie.
class Piece : asmjit::ErrorHandler {
public:
    Piece(Vm& vm, CodeSpace& space);

    x86::Mem in_vm(const void* member) const;
    void store_fuel(const x86::Gp& scratch);
    void load_fuel();
    const char* address_here() const { return start_ + assembler.offset(); }
    // Null if anything failed.
    const void* install();

    asmjit::CodeHolder holder;
    x86::Assembler assembler;
    bool has_failed = false;

private:
    void handleError(asmjit::Error error, const char* message, asmjit::BaseEmitter* origin) override;

    Vm& vm_;
    CodeSpace& space_;
    const char* start_;
    asmjit::StringLogger logger_;
};

}  // namespace fathom::jit::backend
