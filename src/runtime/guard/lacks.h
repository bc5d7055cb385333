// Telling the Host what a program asked for that Fathom lacks or refuses.
//
// A library may try for something and do without. So the error is only marked at first, and the Host hears of it when
// it reaches the program or its test, or when something reports it.
#pragma once

#include "runtime/host.h"
#include "runtime/internals.h"

namespace fathom {

struct Traceback;

// For `return mark_lack(vm, lack, vm.raise(...))`.
Raised mark_lack(Vm& vm, const Lack& lack, Raised raised);
void mark_lack(Vm& vm, const Lack& lack, ExceptionObject& error);
// The same, with the error's message as the sentence.
Raised mark_lack(Vm& vm, std::string_view need, Raised raised);
void mark_lack(Vm& vm, std::string_view need, ExceptionObject& error);

inline bool has_marked_lack(Vm& vm) { return vm.internals().marked_lack != nullptr; }
// Call these only if there is one. They tell the Host if this is the marked error, or follows from it.
void note_lack_behind(Vm& vm, const ExceptionObject& error);
void note_lack_behind(Vm& vm, const Traceback& traceback);

}  // namespace fathom
