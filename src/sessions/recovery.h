// Keeps an interpreter whole across stops, for a session or the REPL.
//
// A stop runs no `finally`, so what the dropped code held is given back in other ways:
//  - native code undoes its own marks, with Budget::Repair and TemporaryValue;
//  - a lock lapses with the errand that took it (interpreter/threads.h);
//  - the library's Python code is tidied up by lib/internal/_fathom_recovery.py, which gets the frames and the `with`
//    blocks that were dropped. This class carries those from the end of one run to the next.
#pragma once

#include <vector>

#include "runtime/vm.h"

namespace fathom {

class Recovery {
public:
    explicit Recovery(Vm& vm) : vm_(vm) {}
    Recovery(const Recovery&) = delete;
    Recovery& operator=(const Recovery&) = delete;
    ~Recovery() { forget(); }

    // Vm::run(), noting what is dropped with it: after a stop everything, and otherwise the threads that still live.
    Stop run(FunctionRef<void()> body);
    // Call it first thing in the next Vm::run(). The program can get in its way, and then harms only itself.
    void tidy_up();

private:
    void note_threads();
    void note_frame(const Frame& frame);
    void note_block(Value exit, bool is_leaving);
    List& take_leftovers();
    void forget();

    Vm& vm_;
    // Innermost first. A frame is its code, its variables and its closure; a block is its bound exit method, and
    // whether that was being called. The collector sees them through VmInternals::leftovers.
    std::vector<Value> leftovers_;
};

}  // namespace fathom
