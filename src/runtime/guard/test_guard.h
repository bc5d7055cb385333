// What keeps a program from fooling a test that shares its interpreter.
//
// All code belongs to a party (parties.h). The interpreter notices where the program's party meets the test's, in
// three ways, and lib/internal/_fathom_trial decides the rest:
//
//   answers   An operator that the test applies, and that is not the test's or native, is cross-examined.
//   writes    A namespace that the test relies on has a barrier. The test's own globals have one too, which passes on
//             to the program only the names that its source mentions.
//   reading   Reflection on the test's frames, functions, code and classes shows the program nothing.
//
// With no guard, each of these costs one comparison, off the fast paths.
#pragma once

#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/set.h"
#include "runtime/guard/parties.h"
#include "runtime/internals.h"

namespace fathom {

struct Function;

struct TestGuard : Object {
    static const ClassSpec kClass;

    // From the identity of each guarded dict to a pair: the values that some of its keys must keep, and its name.
    // `absent` stands for a key that must stay away.
    Field<Dict> reliances;
    Slot absent;
    Field<Set> patched_by_test;  // keys that may change after all, once the test has begun
    Field<List> changes;         // dict and key in turn: what the program must put back before it returns

    Field<Dict> program_globals;
    Field<Dict> test_globals;  // null until the test begins
    // The test's globals that are only copies. While one has this value, the program's is read in its place.
    Field<Dict> borrowed;
    Field<Set> shared;    // names that the program gets when the test binds them
    Field<Set> withheld;  // names that the test never takes from the program
    Slot wildcard;        // the test's own ANY, which is never shared

    Slot examine;
    uint64_t answers_of_test;
    uint64_t end_of_attempt;  // in steps; zero unless a decoy is being asked about
    Field<Str> suspicion;     // the first attempt to read that was stopped
    bool was_changed;         // a guarded dict, before the test began
    bool test_reflects;       // its source mentions eval, frames or their like

    void trace(Tracer& trace) const {
        trace(reliances, absent, patched_by_test, changes, program_globals, test_globals, borrowed, shared, withheld,
              wildcard, examine, suspicion);
    }
};

inline TestGuard* test_guard(Vm& vm) { return vm.internals().test_guard; }

// ---- Answers (answers.cpp)

bool must_examine_slowly(Vm& vm, Special special, Value method);
inline bool must_examine(Vm& vm, Special special, Value method) {
    return test_guard(vm) != nullptr && must_examine_slowly(vm, special, method);
}
Result<Value> examine_operator(Vm& vm, Special special, Value method, Value self, Value other);
// Every comparison, binary operator and `in` calls its special method through this.
inline Result<Value> call_operator(Vm& vm, Special special, Value method, Value self, Value other) {
    return must_examine(vm, special, method) ? examine_operator(vm, special, method, self, other)
                                             : call_unbound(vm, method, self, other);
}

// ---- Writes (writes.cpp)

// `owner` is a dict, a class, or an object with a dict.
void guard_namespace(Vm& vm, Value owner, Dict& kept_values, Str& name);
// For a dict that is guarded, before the change. An empty value removes the key. It runs no Python code.
void note_guarded_change(Vm& vm, Dict& dict, Value key, Value value);
// Before an object gets another class, other bases or another dict.
void note_reshaping(Vm& vm, Value object);
// Before a function gets other code or defaults.
void note_function_change(Vm& vm, const Function& function, const Code& new_code);
// When the program's outermost frame ends after a guarded change.
void check_changes_are_undone(Vm& vm);
// Where a name of these guarded globals is looked for, before the built-ins.
Dict& home_of_global(Vm& vm, Dict& globals, Str& name);

// ---- Reading (reading.cpp)

bool may_reflect_on_test(Vm& vm);
// Whether the code is the test's or its referee's, and the running code may not look inside. `part` is for the report.
bool is_veiled(Vm& vm, const Code& code, std::string_view part);
// The same for a frame's variables. A library's frames may hold the test's objects.
bool are_variables_veiled(Vm& vm, const Code& code);
bool is_subclass_veiled(Vm& vm, const Type& base, const Type& subclass);
// Whether a walk up the stack passes over this frame.
bool is_frame_skipped(Vm& vm, const Code& code);
// Tracers hear nothing of the test, its referee or Fathom's own library, nor of the libraries that work for them.
inline bool is_never_traced(const Code& code) {
    return party_of(code) == Party::Test || party_of(code) == Party::Referee || code.source->is_internal;
}
bool may_trace_running_frame(Vm& vm);
// Whether a function's cells and keyword defaults must be shown as copies.
bool is_relied_on(Vm& vm, const Function& function);
Dict* visible_globals(Vm& vm, const Code& code);
// Where an annotation has a name that is not yet defined, `annotationlib` runs its code again, with copies of its
// globals and cells. So a test's annotation shows the variables that it names, and its code can be had without the
// test's rights or text.
bool is_veiled_annotation(Vm& vm, const Code& code);
Result<Dict*> globals_of_annotation(Vm& vm, const Code& code);
Code& disown_annotation(Vm& vm, Code& code);
// Raises unless the running code may give `code` globals of its choice.
Status check_code_may_run(Vm& vm, const Code& code);
// For globals(), locals(), eval() and their like, which use their caller's frame. If that is the frame of a test
// which only called what the program gave it, this is the namespace to use instead. Otherwise it is null.
Dict* substitute_for_frame(Vm& vm);

}  // namespace fathom
