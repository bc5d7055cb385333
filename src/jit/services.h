// The functions that compiled code calls. Only run_handler() and the handlers may collect, stop the run or run Python
// code. The others do all of their work or none, and leave the rest to the interpreter.
#pragma once

#include <cstdint>

#include "interpreter/instruction_view.h"
#include "jit/unit.h"

namespace fathom {
struct DictEntry;
struct Generator;
struct Set;
}  // namespace fathom

namespace fathom::jit::services {

// ---- With the frames in order

Instruction* follow_handler(Vm& vm, const Frame* frame, Instruction* next);
// Runs an instruction, and the frames that it pushes if they have compiled code. Gives what comes next if that is in
// the same frame, and otherwise null. Either way it sets Tier::next.
template <Next (*Handler)(Vm&, InstructionView)>
Instruction* run_handler(Vm& vm, Instruction* instruction) {
    Frame* const frame = vm.execution.frame;
    return follow_handler(vm, frame, Handler(vm, {*frame, instruction}).instruction);
}
Next return_from_function(Vm& vm, InstructionView current);
Next make_generator(Vm& vm, InstructionView current);
Next next_from_generator(Vm& vm, InstructionView current);
// Pushes the frames of a generator that a `for` loop resumes, and of those that it delegates to. Gives where the code
// of the last goes on. If it gives null it has done nothing.
const void* resume_generator(Vm& vm, Generator& outermost);
// Pops them again, when that has yielded.
void suspend_generator(Vm& vm, const Generator& outermost);
// For a call that has left compiled code with no result: as run_handler() gives, for the frame that made it.
Instruction* catch_up(Vm& vm, const Frame* frame);
// The same, for a native call that has raised.
Instruction* catch_raised(Vm& vm, const Frame* frame);
// Type::next_pair, with Tier::second_item for the second.
Result<Value> next_pair(Vm& vm, Object& iterator);
Next binary(Vm& vm, InstructionView current);
Next compare(Vm& vm, InstructionView current);
Next get_item(Vm& vm, InstructionView current);
Next set_item(Vm& vm, InstructionView current);
Result<Value> call_method_of_two(Vm& vm, NativeFunction& method, Value self, Value other);
// These give zero or one, as a whole word.
uint64_t offer(Vm& vm, const Generator& generator, Value item);
uint64_t catch_stop(Vm& vm);
uint64_t make_room_on_stack(Vm& vm);

// ---- For an iterator that has a form (feedback/iterator_form.h), and no item left

void exhaust(Vm& vm, Object& iterator);

// ---- For the slow paths of nodes

uint64_t refuel(Vm& vm);
uint64_t renew_trust(Vm& vm, Unit& unit);
void* allocate(Vm& vm, size_t bytes);
Value box_float(Vm& vm, uint64_t bits);

// ---- These give empty, or zero, if a collection is due or the work is too much

Value make_product(Vm& vm, Value left, Value right, Value addend);
uint64_t make_room_in_list(Vm& vm, List& list);
// The key is missing.
uint64_t insert_entry(Vm& vm, Dict& dict, Value key, Value value);
// What a defaultdict of ints, lists or sets does with a missing key. It gives the entry, or for any other kCannotTell.
int64_t insert_default(Vm& vm, Dict& dict, Value key);
// The key is missing.
uint64_t add_to_set(Vm& vm, Set& set, Value key);
uint64_t remove_entry(Vm& vm, Dict& dict, DictEntry& entry);
// These two fail, with no exception pending, where the interpreter should raise one.
Result<Value> on_wide_ints(Vm& vm, BinaryOperator operation, Value left, Value right);
// The arguments that it does not take are empty.
Result<Value> call_leaf(Vm& vm, NativeFunction& function, Value first, Value second, Value third, Value fourth);

// ---- These change nothing

inline constexpr int64_t kCannotTell = -1;

// For a key whose hash takes neither a step nor Python code. Otherwise -1.
int64_t plain_hash(Vm& vm, Value key);
// These give one, zero, or kCannotTell.
int64_t search_sequence(Value container, Value wanted);
int64_t compare_quickly(Comparison comparison, Value left, Value right);
int64_t is_instance(Vm& vm, Value object, Value base);
int64_t is_caught(Vm& vm, const Object& exception, Value clause);
// Of a built-in container, a deque or an array; or kCannotTell.
int64_t length_of(Value container);
uint64_t are_equal_strs(const Str& left, const Str& right);
double power(double base, double exponent);
// Empty unless the result is a small int too.
Value power_of_ints(Value base, Value exponent);

}  // namespace fathom::jit::services
