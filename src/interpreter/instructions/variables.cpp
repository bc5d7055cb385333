// Cells, globals, namespaces and imports.
#include <array>
#include <utility>

#include "interpreter/frames.h"
#include "interpreter/instructions/handlers.h"
#include "interpreter/lifetimes/watch.h"
#include "runtime/binding/lazy_import.h"
#include "runtime/binding/module.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/set.h"
#include "runtime/containers/tuple.h"
#include "runtime/errors/exception.h"
#include "runtime/guard/test_guard.h"
#include "runtime/hooks.h"
#include "runtime/text/str.h"

namespace fathom::handlers {
namespace {

Raised name_pending_error(Vm& vm, Str& name, Raised raised) {
    static_cast<AttributeErrorObject*>(vm.pending())->name = &name;
    return raised;
}

Raised raise_undefined(Vm& vm, Str& name) {
    return name_pending_error(vm, name, vm.raise(NameError, "name '{}' is not defined", name));
}

Raised raise_unbound_outside(Vm& vm, Str& name) {
    return name_pending_error(
        vm, name,
        vm.raise(NameError,
                 "cannot access free variable '{}' where it is not associated with a value in enclosing scope", name));
}

Raised raise_unbound(Vm& vm, InstructionView current, int32_t operand) {
    Code& code = current.code();
    const size_t local = static_cast<size_t>(operand) / sizeof(Value);
    auto& name = (*code.local_names)[local].as<Str>();
    return vm.raise(UnboundLocalError, "cannot access local variable '{}' where it is not associated with a value",
                    name);
}

Raised raise_unbound_in_closure(Vm& vm, const Code& code, int32_t index) {
    return raise_unbound_outside(vm, (*code.free_names)[static_cast<size_t>(index)].as<Str>());
}

Cell& closure_cell(InstructionView current, int32_t index) {
    return (*current.frame.closure)[static_cast<size_t>(index)].as<Cell>();
}

Value name_space(InstructionView current) { return current.frame.registers[0]; }

// The value, or empty.
Result<Value> find_in_mapping(Vm& vm, Value mapping, Str& name) {
    if (mapping.is_exactly<Dict>()) return mapping.as<Dict>().get(name);
    const Result<Value> found = fathom::get_item(vm, mapping, &name);
    return found.raised() && vm.catch_pending(KeyError) ? Value() : found;
}

// A program that has outrun the close watch is caught up with where it reaches new code, or prints.
bool starts_watch(Vm& vm, InstructionView current) {
    if (!vm.internals().lifetimes.may_have_mortals() || current.code().source->is_embedded) return false;
    // It runs again after the pause, and must get past a watch that has ended at once.
    if (std::exchange(vm.internals().lifetimes.last_to_start_watch, nullptr) == current.instruction) return false;
    const bool is_print = &current.name_b() == &vm.name("print");
    const bool is_new = cache_of<GlobalCache>(current.instruction).epoch == 0;
    if (is_new || is_print) start_watch(vm, is_new ? Occasion::FirstTime : Occasion::Effect);
    if (!vm.pauses()) return false;
    vm.internals().lifetimes.last_to_start_watch = current.instruction;
    return true;
}

std::array<Dict*, 2> homes_of(Vm& vm, const Code& code, Str& name) {
    Dict& globals = *code.globals;
    return {globals.is_guarded ? &home_of_global(vm, globals, name) : &globals, code.builtins.get()};
}

bool is_watched_name(Vm& vm, const Str& name) {
    return vm.internals().lifetimes.has_had_mortals && name.equals("print");
}

Next load_from_globals(Vm& vm, InstructionView current, bool may_cache) {
    if (starts_watch(vm, current)) return pause_at(vm, current.instruction);
    Str& name = current.name_b();
    for (Dict* dict : homes_of(vm, current.code(), name)) {
        if (dict->is_derived()) {
            Value value = TRY(find_in_mapping(vm, dict, name));
            if (value && is_lazy_import(value)) value = TRY(resolve_binding(vm, dict, name, value.as<LazyImport>()));
            if (value) return current.write_past_cache(value);
            may_cache = false;
        } else if (DictEntry* entry = dict->find(name)) {
            if (is_lazy_import(entry->value))
                return current.write_past_cache(TRY(resolve_binding(vm, dict, name, entry->value.as<LazyImport>())));
            // An epoch that has passed makes the next use come here again.
            const bool is_watched = is_watched_name(vm, name);
            if (may_cache)
                cache_of<GlobalCache>(current.instruction) = {is_watched ? 1 : vm.globals_epoch, &entry->value};
            return current.write_past_cache(entry->value);
        }
    }
    return raise_undefined(vm, name);
}

// What the class around an annotation scope has under this name, or empty.
Result<Value> find_member(Vm& vm, InstructionView current, Str& name) {
    const Value members = closure_cell(current, current.instruction->c).value;
    if (!members) return raise_unbound_in_closure(vm, current.code(), current.instruction->c);
    return find_in_mapping(vm, members, name);
}

}  // namespace

Next raise_unbound_local(Vm& vm, InstructionView current) { return raise_unbound(vm, current, current.instruction->a); }

Next raise_unbound_cell(Vm& vm, InstructionView current) { return raise_unbound(vm, current, current.instruction->b); }

Next raise_unbound_free(Vm& vm, InstructionView current) {
    return raise_unbound_in_closure(vm, current.code(), current.instruction->b);
}

Next make_cell(Vm& vm, InstructionView current) {
    auto* cell = vm.make<Cell>();
    cell->value = current.a();
    return current.write(cell);
}

Next delete_cell(Vm& vm, InstructionView current) {
    auto& cell = current.a().as<Cell>();
    if (!cell.value) return raise_unbound_local(vm, current);
    cell.value = Value();
    return continue_after_delete(vm, current);
}

Next delete_free(Vm& vm, InstructionView current) {
    Cell& cell = closure_cell(current, current.instruction->a);
    if (!cell.value) return raise_unbound_in_closure(vm, current.code(), current.instruction->a);
    cell.value = Value();
    return continue_after_delete(vm, current);
}

Slot* entry_to_load(Vm& vm, const Code& code, Str& name) {
    for (Dict* dict : homes_of(vm, code, name)) {
        if (dict->is_derived() || is_watched_name(vm, name)) break;
        if (DictEntry* entry = dict->find(name)) return is_lazy_import(entry->value) ? nullptr : &entry->value;
    }
    return nullptr;
}

Slot* entry_to_store(const Code& code, Str& name) {
    Dict& globals = *code.globals;
    DictEntry* entry = globals.is_frozen || globals.is_guarded || globals.is_derived() ? nullptr : globals.find(name);
    return entry != nullptr ? &entry->value : nullptr;
}

Next load_global(Vm& vm, InstructionView current) { return load_from_globals(vm, current, true); }

Next store_global(Vm& vm, InstructionView current) {
    Dict& globals = *current.code().globals;
    if (globals.is_frozen) return vm.raise(TypeError, "frozendict object does not support item assignment");
    if (DictEntry* entry = globals.is_guarded ? nullptr : globals.find(current.name_b())) {
        entry->value = current.a();
        cache_of<GlobalCache>(current.instruction) = {vm.globals_epoch, &entry->value};
    } else {
        globals.set(vm, current.name_b(), current.a());
    }
    return current.next_past_cache();
}

Next delete_global(Vm& vm, InstructionView current) {
    Dict& globals = *current.code().globals;
    if (globals.is_frozen) return vm.raise(TypeError, "frozendict object does not support item deletion");
    Dict& home =
        globals.is_guarded && !globals.get(current.name_b()) ? home_of_global(vm, globals, current.name_b()) : globals;
    if (!home.remove(vm, current.name_b())) return raise_undefined(vm, current.name_b());
    return continue_after_delete(vm, current);
}

Next load_name(Vm& vm, InstructionView current) {
    if (name_space(current) == current.code().globals) return load_global(vm, current);
    if (const Value value = TRY(find_in_mapping(vm, name_space(current), current.name_b())))
        return current.write_past_cache(value);
    return load_from_globals(vm, current, false);
}

Next store_name(Vm& vm, InstructionView current) {
    const Value names = name_space(current);
    if (names == current.code().globals && names.is_exactly<Dict>()) return store_global(vm, current);
    TRY(fathom::set_item(vm, names, &current.name_b(), current.a()));
    return current.next_past_cache();
}

Next delete_name(Vm& vm, InstructionView current) {
    if (name_space(current) == current.code().globals && current.code().globals->is_guarded)
        return delete_global(vm, current);
    if (fathom::delete_item(vm, name_space(current), &current.name_b()).raised())
        return raise_undefined(vm, current.name_b());
    return continue_after_delete(vm, current);
}

Next load_name_or_free(Vm& vm, InstructionView current) {
    if (const Value value = TRY(find_in_mapping(vm, name_space(current), current.name_b())))
        return current.write(value);
    if (const Value value = closure_cell(current, current.instruction->c).value) return current.write(value);
    return raise_unbound_in_closure(vm, current.code(), current.instruction->c);
}

Next load_member_or_global(Vm& vm, InstructionView current) {
    if (const Value value = TRY(find_member(vm, current, current.name_b()))) return current.write_past_cache(value);
    return load_from_globals(vm, current, false);
}

Next load_member_or_free(Vm& vm, InstructionView current) {
    const int32_t index = current.instruction->b;
    auto& name = (*current.code().free_names)[static_cast<size_t>(index)].as<Str>();
    if (const Value value = TRY(find_member(vm, current, name))) return current.write(value);
    if (const Value value = closure_cell(current, index).value) return current.write(value);
    return raise_unbound_outside(vm, name);
}

Next check_format(Vm& vm, InstructionView current) {
    const Value value_with_fake_globals = Value::small_int(2);
    if (!TRY(comparison_holds(vm, Comparison::Greater, current.a(), value_with_fake_globals))) return current.next();
    return vm.raise(NotImplementedError);
}

Next mark_annotation(Vm& vm, InstructionView current) {
    if (!current.a().is_exactly<Set>()) return vm.raise(TypeError, "__conditional_annotations__ must be a set");
    TRY(current.a().as<Set>().add(vm, Value::small_int(current.instruction->b)));
    return current.next();
}

Next setup_annotations(Vm& vm, InstructionView current) {
    Str& name = vm.name("__annotations__");
    if (!TRY(find_in_mapping(vm, name_space(current), name)))
        TRY(fathom::set_item(vm, name_space(current), &name, Dict::create(vm)));
    return current.next();
}

Next load_build_class(Vm& vm, InstructionView current) {
    const Value function = TRY(find_in_mapping(vm, current.code().builtins, vm.name("__build_class__")));
    return function ? current.write(function) : vm.raise(NameError, "__build_class__ not found");
}

Next import_module(Vm& vm, InstructionView current) {
    const Value locals = (current.code().flags & kOptimized) != 0 ? Value::none() : name_space(current);
    const auto offset = static_cast<uint32_t>(current.instruction - current.code().entry);
    const ImportRequest request{
        current.name_c(), *current.code().globals, locals, current.from_b()[1], current.b(), offset};
    const auto laziness = static_cast<Laziness>(current.instruction->flag);
    // An import of a test's may be one of its checks, which the program must not be able to put off.
    if (laziness == Laziness::Never || party_of(current.code()) == Party::Test) {
        return current.write(TRY(import_name(vm, request)));
    }
    return current.write(TRY(import_lazily(vm, request, laziness == Laziness::Explicit)));
}

Next import_from(Vm& vm, InstructionView current) {
    return current.write(TRY(fathom::import_from(vm, current.b(), current.name_c())));
}

Next import_star(Vm& vm, InstructionView current) {
    TRY(fathom::import_star(vm, current.a(), name_space(current)));
    return current.next();
}

Next print_expression(Vm& vm, InstructionView current) {
    const Value hook = vm.sys->dict().get(vm.name("displayhook"));
    if (!hook) return vm.raise(RuntimeError, "lost sys.displayhook");
    TRY(fathom::call(vm, hook, current.a()));
    return current.next();
}

}  // namespace fathom::handlers
