// The barrier on the namespaces that a test relies on, and on its own globals.
#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/code/function.h"
#include "runtime/containers/tuple.h"
#include "runtime/guard/test_guard.h"
#include "runtime/hooks.h"
#include "runtime/host.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

// The referee's sets hold only strings, so this runs no Python code.
bool holds(Vm& vm, Set& names, Str& name) { return names.contains(vm, &intern(vm, name)).value(); }

Str& key_of(Vm& vm, Dict& dict) { return *format_text(vm, "{}", place_of(vm, &dict)); }

Dict* namespace_of(Vm& vm, Value owner) {
    if (owner.is<Dict>()) return &owner.as<Dict>();
    if (owner.is<Type>()) return owner.as<Type>().dict;
    return owner.is_object() ? attribute_dict(vm, *owner.as_object()) : nullptr;
}

// What one guarded dict must keep.
struct Reliance {
    Dict* kept_values = nullptr;
    Str* name = nullptr;

    Reliance(Vm& vm, Dict& dict) {
        if (const Value pair = test_guard(vm)->reliances->get(key_of(vm, dict))) {
            kept_values = &pair.as<Tuple>()[0].as<Dict>();
            name = &pair.as<Tuple>()[1].as<Str>();
        }
    }

    bool is_broken_by(Vm& vm, Str& key, Value value) const {
        const Value kept = kept_values != nullptr ? kept_values->get(key) : Value();
        return kept && kept != (value ? value : Value(test_guard(vm)->absent));
    }

    void accuse(Vm& vm, Str& key) const {
        vm.host().accuse(
            to_utf8(vm, *format_text(vm, "The program replaced {}.{}, which the test relies on.", name, key)));
    }
};

// The test keeps its own modules, classes and functions. Its data is the program's to change, as in one module.
void share_with_program(Vm& vm, TestGuard& guard, Str& name, Value value) {
    if (!holds(vm, *guard.shared, name) || (value && value == guard.wildcard)) return;
    if (value) {
        guard.program_globals->set(vm, name, value);
    } else {
        guard.program_globals->remove(vm, name);
    }
    const size_t borrowed_before = guard.borrowed->size();
    if (!value || value.is<Module>() || is_callable(vm, value)) {
        guard.borrowed->remove(vm, name);
    } else {
        guard.borrowed->set(vm, name, value);
    }
    if (guard.borrowed->size() != borrowed_before || is_callable(vm, value.or_none())) vm.note_change_of_globals();
}

// A test may have an installed package patch things, such as the clock, that it never names.
bool is_package_running(Vm& vm) {
    return running_party(vm) == Party::Library && !vm.execution.frame->code->source->is_embedded;
}

}  // namespace

constinit const ClassSpec TestGuard::kClass = describe_class<TestGuard>("TestGuard");

void guard_namespace(Vm& vm, Value owner, Dict& kept_values, Str& name) {
    Dict* dict = namespace_of(vm, owner);
    if (dict == nullptr) return;
    test_guard(vm)->reliances->set(vm, key_of(vm, *dict), Tuple::of(vm, &kept_values, &name));
    dict->is_guarded = true;
}

void note_guarded_change(Vm& vm, Dict& dict, Value key, Value value) {
    vm.guard_stack();
    if (!key.is<Str>()) return;
    TestGuard& guard = *test_guard(vm);
    Str& name = key.as<Str>();
    if (&dict == guard.test_globals) {
        if (value && guard.borrowed->get(name) && !holds(vm, *guard.shared, name)) {
            guard.borrowed->remove(vm, name);
            vm.note_change_of_globals();
        }
        return share_with_program(vm, guard, name, value);
    }
    const Reliance reliance(vm, dict);
    if (!reliance.is_broken_by(vm, name, value)) return;
    if (guard.test_globals == nullptr) {
        guard.was_changed = true;
        return;
    }
    if (acting_party(vm) != Party::Program) {
        if (holds(vm, *guard.patched_by_test, name)) return;
        if (running_party(vm) == Party::Library && holds(vm, *guard.patched_by_test, vm.name("*"))) return;
        // This is not always the test's wish: it may have called a native function that the program prepared.
        if (value && !is_package_running(vm)) reliance.accuse(vm, name);
    } else if (watch_return_to_test(vm)) {
        guard.changes->append(vm, &dict);
        guard.changes->append(vm, key);
    } else {
        reliance.accuse(vm, name);
    }
}

void check_changes_are_undone(Vm& vm) {
    List& changes = *test_guard(vm)->changes;
    while (!changes.empty()) {
        vm.poll();
        Str& key = changes.pop().as<Str>();
        Dict& dict = changes.pop().as<Dict>();
        if (const Reliance reliance(vm, dict); reliance.is_broken_by(vm, key, dict.get(key))) reliance.accuse(vm, key);
    }
}

void note_reshaping(Vm& vm, Value object) {
    if (test_guard(vm) == nullptr || object.is<Dict>()) return;
    Dict* dict = namespace_of(vm, object);
    if (dict == nullptr || !dict->is_guarded) return;
    if (const Reliance reliance(vm, *dict); reliance.name != nullptr) reliance.accuse(vm, vm.name("__class__"));
}

void note_function_change(Vm& vm, const Function& function, const Code& new_code) {
    // A decorator of the program's may adjust a function of the test's, as long as that still does the same.
    const Code& old_code = *function.code;
    const bool is_same =
        old_code.source->image == new_code.source->image && old_code.unit_offset == new_code.unit_offset;
    if (!is_relied_on(vm, function) || (is_same && party_of(old_code) == Party::Test)) return;
    Str* sentence = format_text(vm, "The program rewrote the function {}, which the test relies on.",
                                function.code->qualified_name);
    vm.host().accuse(to_utf8(vm, *sentence));
}

Dict& home_of_global(Vm& vm, Dict& globals, Str& name) {
    TestGuard& guard = *test_guard(vm);
    if (&globals != guard.test_globals) return globals;
    const Value own = globals.get(name);
    if (own ? own != guard.borrowed->get(name) : holds(vm, *guard.withheld, name)) return globals;
    return *guard.program_globals;
}

}  // namespace fathom
