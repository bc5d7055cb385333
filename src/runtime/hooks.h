// The calls that go against the order of the layers. The runtime declares them here, and nowhere else; a higher layer
// defines each, and the linker binds them, so they cost no indirection and appear in the call graph.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/function_ref.h"
#include "runtime/errors/exception_ids.h"
#include "runtime/object.h"

namespace fathom {

struct Code;
struct ExceptionObject;
struct Frame;
struct Function;
struct Instruction;
struct LazyImport;
struct Module;
enum class Construction : uint8_t;
enum class Interest : uint8_t;

// ---- Defined in src/interpreter

// Fills Vm::labels, at first and whenever Vm::is_tracing or Vm::is_observing has changed.
void choose_labels(Vm& vm);
Result<Value> run_function(Vm& vm, Function& function, const Arguments& arguments);
// Runs module-level code, an expression or a class body. `locals` is any mapping, and `closure` may be null.
Result<Value> run_code(Vm& vm, Code& code, Dict& globals, Value locals, Tuple* closure = nullptr);
// Iteration::next_refused() for a generator.
Result<Value> drain_generator(Vm& vm, Object& generator, FunctionRef<bool(Value)> take);
bool is_finished_generator(const Object& object);
// The frame that is `depth` calls out from the running one, as a frame object; empty if there is none.
Value frame_object_at(Vm& vm, size_t depth);
// Of the running frame; null or empty if there is none.
Dict* current_globals(Vm& vm);
Result<Value> current_locals(Vm& vm);
// Has check_changes_are_undone() called when the program next returns to its test. False if that cannot be noticed.
bool watch_return_to_test(Vm& vm);
// Runs the finalizers and weak reference callbacks that collections have queued.
void run_pending_finalizers(Vm& vm);
// A full collection, and then its finalizers.
void collect_and_finalize(Vm& vm);
// For a native function that the running instruction has called itself: has `function` give the call's result once the
// dispatch loop has returned, when no stale word on the native stack can fool a collection. False for any other call.
bool finish_between_loops(Vm& vm, Value callee, size_t (*function)(Vm&, size_t), size_t argument);
// For an object whose death the program could notice: it has gained a finalizer, or else a weak reference.
void note_mortal(Vm& vm, Object& object, Interest interest, bool has_finalizer);
// Before a file operation or a wait: finalizes those that have died. It may run any Python code.
void finalize_before_effect(Vm& vm);
// Whether the object has a finalizer that has not been called.
bool awaits_finalizer(Vm& vm, const Object& object);
// Runs the finalizers of all objects that have one, for the end of the program.
void run_final_finalizers(Vm& vm);
// For the end of a run: cuts generators and frame objects loose from stacks that are about to go. It does not allocate.
void abandon_frames(Vm& vm);
// Looks at the timers, and in the main thread runs the handlers that are due.
Status run_signal_handlers(Vm& vm);
// The same in the middle of long native work.
Status interrupt_native_work(Vm& vm);
// Sleeps, letting other threads run. No signal interrupts it.
void sleep_thread(Vm& vm, uint64_t nanoseconds);
// A word that each thread has its own copy of, empty at first: its contextvars.Context.
Value& thread_context(Vm& vm);

// ---- Defined in src/jit

// For the interpreter, at a safepoint: the innermost frame's code has used up a slice of steps.
void sample_running_code(Vm& vm);
// Before each instruction, while Vm::is_observing.
void observe_instruction(Vm& vm, const Frame& frame, const Instruction& instruction);
// For code that natives have called many times. No slice may ever end in it.
void warm_called_code(Vm& vm, Code& code);
// Runs compiled code from an instruction of the innermost frame, if there is any. Gives the instruction with which the
// interpreter goes on, in whichever frame is innermost then.
Instruction* run_compiled_code(Vm& vm, Instruction* start);
// For Vm::doubt_compiled_code().
void withdraw_trust(Vm& vm);
// For a variable that is changed from outside its frame.
void discard_compiled_code(Vm& vm, const Code& code);
// For the collector, once it has marked: compiled code keeps nothing alive.
void forget_dead_code(Vm& vm, bool is_full_collection);
// Between runs, when none of it is on a stack.
void tidy_compiled_code(Vm& vm);

// ---- Defined in src/builtins

// For every id but ExceptionGroup.
const ClassSpec& exception_class(ExceptionId id);
// Fills the `builtins` module.
Status initialize_builtins(Vm& vm, Module& module);
// `except*`: what in `exception` matches, wrapped in a group if it is not one, and the rest. Either may be None.
Status split_exception(Vm& vm, Value exception, Value classes, Value& matched, Value& rest);
// The end of `except*`: what to raise, or None, given what was caught, and a list of what each clause raised or
// re-raised and of what no clause matched. Entries may be None.
Result<Value> merge_exceptions(Vm& vm, Value caught, List& results);
// Gives a native class that exposes its bytes `__buffer__`, and perhaps `__release_buffer__`.
void add_buffer_methods(Vm& vm, Type& type);
// The bytes of an object whose `__buffer__` is not native. They have been released again when this returns.
Result<Buffer> borrow_buffer(Vm& vm, Value owner, bool for_writing);
// origin[arguments], as types.GenericAlias
Result<Value> make_generic_alias(Vm& vm, Value origin, Value arguments);
// left | right, as typing.Union, or NotImplemented
Result<Value> make_union(Vm& vm, Value left, Value right);
// The members of a typing.Union, or null for any other value.
Tuple* union_members(Value value);
// What the instruction Construct makes of its inputs.
Result<Value> construct_for_syntax(Vm& vm, Construction construction, Values parts);

// ---- Defined in src/profiles, for the recursion report

// Makes room for the snapshot, since a run that is out of memory could not.
void prepare_recursion_snapshot(Vm& vm);
// These two look at the frames of the running thread. They do not allocate.
void note_recursion_error(Vm& vm, ExceptionObject& error);
void note_stopped_recursion(Vm& vm);

// ---- Defined in src/modules

// Whether it is a future of asyncio whose finalizer has nothing to report.
bool is_settled_future(const Object& object);
// Whether it is a file object of the library's that has been closed. It runs no Python code.
bool is_finished_file(Vm& vm, Object& object);
// For a thread that is ending: drops its values in every `threading.local`.
void forget_thread_locals(Vm& vm);
// Creates `sys` and sys.modules, sets Vm::sys and Vm::modules, and registers both modules.
Status initialize_sys(Vm& vm, Module& builtins);
// The `import` statement, which honours a replaced `__import__`.
struct ImportRequest {
    Str& name;
    Dict& globals;
    Value locals;
    Value from_list;
    Value level;
    uint32_t offset = 0;  // of the instruction
};
Result<Value> import_name(Vm& vm, const ImportRequest& request);
// The same, or a LazyImport if the statement or the program's settings ask for one.
Result<Value> import_lazily(Vm& vm, const ImportRequest& request, bool is_explicit);
// Makes the import, and puts its result in the place of `lazy` among the names, if they are given.
Result<Value> resolve_binding(Vm& vm, Dict* names, Str& name, LazyImport& lazy);
// For an attribute that is a LazyImport or, if `held` is empty, missing. Empty if it stays missing.
Result<Value> resolve_module_attribute(Vm& vm, Module& module, Str& name, Value held);
Raised raise_missing_in_module(Vm& vm, Module& module, Str& name);
Result<Value> import_from(Vm& vm, Value module, Str& name);
Status import_star(Vm& vm, Value module, Value locals);
// For the pending error: marks it if the module is a standard one, which on CPython may have the name.
void mark_missing_attribute(Vm& vm, Module& module, Str& name);
// importlib.import_module(name), for native code.
Result<Value> import_module(Vm& vm, std::string_view name);
// warnings.warn(message, category, stack_level)
Status warn(Vm& vm, ExceptionId category, Str& message, int stack_level = 1);
struct WarningPlace {
    Str& filename;
    int32_t line;
    Str* module;            // may be null
    std::string_view text;  // of the line, if it is in a file
};
// Issues a SyntaxWarning of the compiler's.
Status warn_about_syntax(Vm& vm, Str& message, const WarningPlace& place);
// Takes the pending exception, which has nowhere to go, to sys.unraisablehook. `object` may be empty. With a
// message, it is shown at the end of that.
void report_unraisable(Vm& vm, Value object, std::string_view message = {});
// Prints an exception with its traceback, causes and contexts, as the default sys.excepthook does.
void print_exception(Vm& vm, Value exception, Value file);

}  // namespace fathom
