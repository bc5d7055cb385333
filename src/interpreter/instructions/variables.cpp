// Cells, globals, namespaces and imports.
#include "interpreter/frames.h"
#include "interpreter/instructions/handlers.h"
#include "runtime/guard/test_guard.h"
#include "runtime/hooks.h"
#include "runtime/objects/dict.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/module.h"
#include "runtime/objects/str.h"
#include "runtime/objects/tuple.h"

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

Raised raise_unbound(Vm& vm, Step step, int32_t operand) {
    Code& code = step.code();
    const size_t local = static_cast<size_t>(operand) / sizeof(Value);
    auto& name = (*code.local_names)[local].as<Str>();
    // To an inlined comprehension, the function's variables are free ones.
    size_t scope_count = 0;
    const auto offset = static_cast<uint32_t>(step.instruction - code.entry);
    for_each_apparent_frame(vm, code, offset, [&](Str& /*name*/, SourceRange /*position*/) { ++scope_count; });
    if (scope_count > 1 && code.local_kinds()[local] < LocalKind::Hidden) return raise_unbound_outside(vm, name);
    return vm.raise(UnboundLocalError, "cannot access local variable '{}' where it is not associated with a value",
                    name);
}

Raised raise_unbound_in_closure(Vm& vm, const Code& code, int32_t index) {
    return raise_unbound_outside(vm, (*code.free_names)[static_cast<size_t>(index)].as<Str>());
}

Cell& closure_cell(Step step, int32_t index) { return (*step.frame.closure)[static_cast<size_t>(index)].as<Cell>(); }

Value name_space(Step step) { return step.frame.registers[0]; }

// The value, or empty.
Result<Value> find_in_mapping(Vm& vm, Value mapping, Str& name) {
    if (mapping.is_exactly<Dict>()) return mapping.as<Dict>().get(name);
    const Result<Value> found = fathom::get_item(vm, mapping, &name);
    return found.raised() && vm.catch_pending(KeyError) ? Value() : found;
}

Next load_from_globals(Vm& vm, Step step, bool may_cache) {
    Str& name = step.name_b();
    Dict& globals = *step.code().globals;
    for (Dict* dict :
         {globals.is_guarded ? &home_of_global(vm, globals, name) : &globals, step.code().builtins.get()}) {
        if (dict->is_derived()) {
            if (const Value value = TRY(find_in_mapping(vm, dict, name))) return step.write_past_cache(value);
            may_cache = false;
        } else if (DictEntry* entry = dict->find(name)) {
            if (could_show_lifetimes(vm) && &name == &vm.name("print"))
                return continue_before_printing(vm, step.write_past_cache(entry->value));
            if (may_cache) cache_of<GlobalCache>(step.instruction) = {vm.globals_epoch, &entry->value};
            return step.write_past_cache(entry->value);
        }
    }
    return raise_undefined(vm, name);
}

}  // namespace

Next raise_unbound_local(Vm& vm, Step step) { return raise_unbound(vm, step, step.instruction->a); }

Next raise_unbound_cell(Vm& vm, Step step) { return raise_unbound(vm, step, step.instruction->b); }

Next raise_unbound_free(Vm& vm, Step step) { return raise_unbound_in_closure(vm, step.code(), step.instruction->b); }

Next make_cell(Vm& vm, Step step) {
    auto* cell = vm.make<Cell>();
    cell->value = step.a();
    return step.write(cell);
}

Next delete_cell(Vm& vm, Step step) {
    auto& cell = step.a().as<Cell>();
    if (!cell.value) return raise_unbound_local(vm, step);
    cell.value = Value();
    return continue_after_delete(vm, step);
}

Next delete_free(Vm& vm, Step step) {
    Cell& cell = closure_cell(step, step.instruction->a);
    if (!cell.value) return raise_unbound_in_closure(vm, step.code(), step.instruction->a);
    cell.value = Value();
    return continue_after_delete(vm, step);
}

Next load_global(Vm& vm, Step step) { return load_from_globals(vm, step, true); }

Next store_global(Vm& vm, Step step) {
    Dict& globals = *step.code().globals;
    if (DictEntry* entry = globals.is_guarded ? nullptr : globals.find(step.name_b())) {
        entry->value = step.a();
        cache_of<GlobalCache>(step.instruction) = {vm.globals_epoch, &entry->value};
    } else {
        globals.set(vm, step.name_b(), step.a());
    }
    return step.next_past_cache();
}

Next delete_global(Vm& vm, Step step) {
    Dict& globals = *step.code().globals;
    Dict& home =
        globals.is_guarded && !globals.get(step.name_b()) ? home_of_global(vm, globals, step.name_b()) : globals;
    if (!home.remove(vm, step.name_b())) return raise_undefined(vm, step.name_b());
    return continue_after_delete(vm, step);
}

Next load_name(Vm& vm, Step step) {
    if (name_space(step) == step.code().globals) return load_global(vm, step);
    if (const Value value = TRY(find_in_mapping(vm, name_space(step), step.name_b())))
        return step.write_past_cache(value);
    return load_from_globals(vm, step, false);
}

Next store_name(Vm& vm, Step step) {
    const Value names = name_space(step);
    if (names == step.code().globals && names.is_exactly<Dict>()) return store_global(vm, step);
    TRY(fathom::set_item(vm, names, &step.name_b(), step.a()));
    return step.next_past_cache();
}

Next delete_name(Vm& vm, Step step) {
    if (name_space(step) == step.code().globals && step.code().globals->is_guarded) return delete_global(vm, step);
    if (fathom::delete_item(vm, name_space(step), &step.name_b()).raised()) return raise_undefined(vm, step.name_b());
    return continue_after_delete(vm, step);
}

Next load_name_or_free(Vm& vm, Step step) {
    if (const Value value = TRY(find_in_mapping(vm, name_space(step), step.name_b()))) return step.write(value);
    if (const Value value = closure_cell(step, step.instruction->c).value) return step.write(value);
    return raise_unbound_in_closure(vm, step.code(), step.instruction->c);
}

Next setup_annotations(Vm& vm, Step step) {
    Str& name = vm.name("__annotations__");
    if (!TRY(find_in_mapping(vm, name_space(step), name)))
        TRY(fathom::set_item(vm, name_space(step), &name, Dict::create(vm)));
    return step.next();
}

Next load_build_class(Vm& vm, Step step) {
    const Value function = TRY(find_in_mapping(vm, step.code().builtins, vm.name("__build_class__")));
    return function ? step.write(function) : vm.raise(NameError, "__build_class__ not found");
}

Next import_module(Vm& vm, Step step) {
    const Value locals = (step.code().flags & kOptimized) != 0 ? Value::none() : name_space(step);
    return step.write(TRY(import_name(vm, step.name_c(), *step.code().globals, locals, step.from_b()[1], step.b())));
}

Next import_from(Vm& vm, Step step) { return step.write(TRY(fathom::import_from(vm, step.b(), step.name_c()))); }

Next import_star(Vm& vm, Step step) {
    TRY(fathom::import_star(vm, step.a(), name_space(step)));
    return step.next();
}

Next print_expression(Vm& vm, Step step) {
    const Value hook = vm.sys->dict().get(vm.name("displayhook"));
    if (!hook) return vm.raise(RuntimeError, "lost sys.displayhook");
    TRY(fathom::call(vm, hook, step.a()));
    return step.next();
}

}  // namespace fathom::handlers
