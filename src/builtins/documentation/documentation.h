// The docstrings and signatures of native functions and classes. They are in the text files of this folder, which the
// build embeds, and are read only when a program asks.
//
// A line `[a b]` begins what the modules or classes `a` and `b` have, and `[*]` what any class may have. Each entry is
// `name: text`, and the first that fits wins. `name(parameters): text` also replaces the signature of the binding,
// where that has a default that it cannot spell. The receiver is left out. A default of `...` stands for "not given".
#pragma once

#include "runtime/object.h"

namespace fathom {

struct NativeFunction;

// Each gives a Str, or None.
Value docstring_of(Vm& vm, const NativeFunction& function);
Value docstring_of(Vm& vm, const Type& type);
// In the form that `inspect` reads.
Value text_signature_of(Vm& vm, const NativeFunction& function);
Value text_signature_of(Vm& vm, const Type& type);

}  // namespace fathom
