// The parts of the `builtins` module. Each adds its own functions and classes.
#pragma once

#include "runtime/binding/module.h"

namespace fathom {

// getattr, isinstance, len, repr, hash, id, dir, vars, globals, __build_class__, exit...; object, type, super...
Status add_object_builtins(Vm& vm, Module& module);
// compile, eval, exec
Status add_evaluation_builtins(Vm& vm, Module& module);
// abs, bin, divmod, hex, oct, pow, round; bool, int, float, complex
Status add_number_builtins(Vm& vm, Module& module);
// ascii, chr, format, ord; str, bytes, bytearray, memoryview
Status add_text_builtins(Vm& vm, Module& module);
// all, any, iter, max, min, next, sorted, sum; the containers, range, slice, enumerate, filter, map, reversed, zip
Status add_container_builtins(Vm& vm, Module& module);
// input, open, print
Status add_input_output_builtins(Vm& vm, Module& module);
// Every exception class
Status add_exception_builtins(Vm& vm, Module& module);

}  // namespace fathom
