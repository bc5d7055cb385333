// Pushing and popping frames.
#pragma once

#include "interpreter/continuation.h"
#include "interpreter/instruction_view.h"
#include "runtime/code/function.h"
#include "runtime/containers/tuple.h"
#include "runtime/execution/depth_observer.h"

namespace fathom {

// The dispatch loop. It runs from `start`, in the innermost frame, until a frame returns to native code.
// With no start, it only serves choose_labels().
Result<Value> dispatch(Vm& vm, Instruction* start, bool is_single = false);
// Runs just one instruction, which must not return or yield. It is how compiled code does what it has no code for.
Next run_instruction(Vm& vm, InstructionView current);
// The same, but it starts the loop again when that pauses. Native code calls this one.
Result<Value> run_frames(Vm& vm, Next start);

// If the ranges overlap, the target must not be above the source.
template <class Target>
[[gnu::always_inline]] inline void move_values(Target* target, const Value* source, size_t count) {
    for (size_t index = 0; index < count; ++index) {
        target[index] = source[index];
        asm("");  // there are few: keep the compiler from calling memmove
    }
}

inline bool has_room_for_frame(const Execution& execution, const Frame* caller, const Code& code,
                               const Value* registers) {
    return caller < execution.last_frame && registers + code.register_count <= execution.registers_end;
}

Status deepen_for_frame(Vm& vm, Code& code, Value* registers, FrameStart start);

// Call it before writing the registers.
inline Status reserve_frame(Vm& vm, Code& code, Value* registers, FrameStart start = FrameStart::Call) {
    if (has_room_for_frame(vm.execution, vm.execution.frame, code, registers)) [[likely]] {
        return {};
    }
    return deepen_for_frame(vm, code, registers, start);
}

// The first `bound_count` registers hold the arguments.
[[gnu::always_inline]] inline Frame* push_frame(Vm& vm, Frame* caller, Code& code, Tuple* closure, Value* registers,
                                                size_t bound_count, Value continuation) {
    for (size_t index = bound_count, end = code.local_count; index < end; ++index) {
        registers[index] = Value();
        asm("");  // there are few: keep the compiler from calling memset
    }
    Frame* frame = caller + 1;
    *frame = {&code, closure, registers, code.entry, continuation};
    vm.execution.frame = frame;
    return frame;
}

// Whether defaults are all that a call with so many positional arguments needs.
inline bool takes_positionally(const Function& function, size_t count) {
    const size_t missing = function.code->plain_argument_count - count;
    return missing == 0 || (function.defaults != nullptr && missing <= function.defaults->size());
}

// For such a call, whose arguments are in place.
[[gnu::always_inline]] inline Frame* push_with_defaults(Vm& vm, Frame* caller, const Function& function,
                                                        Value* registers, size_t count, Value continuation) {
    Code& code = *function.code;
    if (const size_t missing = code.plain_argument_count - count; missing != 0) {
        move_values(registers + count, function.defaults->end() - missing, missing);
    }
    return push_frame(vm, caller, code, function.closure, registers, code.plain_argument_count, continuation);
}

// Binds the arguments, which may overlap `registers`, and pushes the function's frame.
Status enter_function(Vm& vm, Function& function, const Arguments& arguments, Value* registers, Value continuation);
// The same for a special method, with registers of its own. The dispatch loop goes on in it.
Next enter_method(Vm& vm, Function& function, Values arguments, Value continuation);
// Puts each argument in its parameter's place, or raises TypeError. `parameters` starts out empty.
Status bind_arguments(Vm& vm, Function& function, const Arguments& arguments, Slot* parameters);

// Pops the innermost frame, and returns its real continuation.
Value pop_frame(Vm& vm);
// Pops the innermost frame, and does what its continuation says.
Next return_from_frame(Vm& vm, Value result);
// Takes the pending exception to its handler, or to the nearest native caller. The innermost frame gets a traceback
// entry unless it is merely passing the exception on.
Next unwind(Vm& vm, bool is_new_here);
// Makes the dispatch loop return.
Next leave_with(Vm& vm, Result<Value> result);

// What happens when a slice of steps ends, before the innermost frame's instruction runs.
Next reach_safepoint(Vm& vm);
// Gives the instruction, unless the dispatch loop must first return.
Next go_on_at(Vm& vm, Instruction* resume_at);
// Whether that would only start the next slice.
bool is_safepoint_idle(Vm& vm);
inline Next count_step(Vm& vm, InstructionView current, Instruction* next) {
    if (!vm.spend(1)) return next;
    current.frame.instruction = next;
    return reach_safepoint(vm);
}
// Makes the dispatch loop return to run_frames(), which starts it afresh at an instruction of the innermost frame.
Next pause_at(Vm& vm, Instruction* resume_at);
Next continue_after_delete(Vm& vm, InstructionView current);

}  // namespace fathom
