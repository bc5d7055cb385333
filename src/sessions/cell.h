// Running one piece of a session's code, as a notebook runs a cell, and tidying up after one that was stopped.
#pragma once

#include "runtime/object.h"

namespace fathom {

struct CellValue {
    Value value;        // of its last statement if that is an expression, and otherwise None
    bool is_displayed;  // unless a semicolon follows that
};

// Runs it in `__main__`; on an event loop, if it awaits at its top level.
Result<CellValue> run_cell(Vm& vm, Str& source, uint64_t number);

// A cell that is stopped inside `with redirect_stdout(...)` must not silence those that follow.
void note_standard_streams(Vm& vm);
void restore_standard_streams(Vm& vm);
// For a new standard input: drops what sys.stdin has read ahead.
void replace_standard_input(Vm& vm);

}  // namespace fathom
