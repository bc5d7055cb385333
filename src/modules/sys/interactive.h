// The steps of a REPL, between configure_sys() and shut_down() of program.h. All of them run inside Vm::run().
#pragma once

#include "runtime/code/code.h"
#include "runtime/vm.h"

namespace fathom {

Status start_interaction(Vm& vm);
// sys.ps1 and sys.ps2 as text, with a null between.
Str& interactive_prompts(Vm& vm);
// These two serve the editor, and ignore failures.
bool needs_more_lines(Vm& vm, Str& text);
Str& list_completions(Vm& vm, Str& line);
// The code to run for it, in order. A `__future__` import stays in force for the statements that follow.
Result<List*> compile_statement(Vm& vm, Str& text);
// Puts the pending exception in sys.last_value and its like, and leaves it pending.
void remember_exception(Vm& vm);

// The program's recursion limit may be too low for Fathom's own calls between statements. This raises it meanwhile.
class RoomToRecurse {
public:
    explicit RoomToRecurse(Vm& vm);
    RoomToRecurse(const RoomToRecurse&) = delete;
    RoomToRecurse& operator=(const RoomToRecurse&) = delete;
    ~RoomToRecurse() { restore_(); }

private:
    struct Restore {
        Vm& vm;
        size_t limit;

        void operator()() const { vm.set_recursion_limit(limit); }
    };

    Restore restore_;
    Budget::Repair repair_;
};

}  // namespace fathom
