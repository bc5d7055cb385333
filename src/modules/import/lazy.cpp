// See lazy.h.
//
// `lazy import a.b` binds `a`, and resolving that loads only `a`. The name "a.b" waits in a table, which is consulted
// when a module lacks an attribute. So `lazy import a.b` and `lazy import a.c` share one binding, and neither loads the
// other.
#include "modules/import/lazy.h"

#include <algorithm>
#include <optional>

#include "base/temporary_value.h"
#include "modules/import/loader.h"
#include "modules/import/machinery.h"
#include "modules/import/statement.h"
#include "runtime/binding/binding.h"
#include "runtime/binding/lazy_import.h"
#include "runtime/code/builtins_lookup.h"
#include "runtime/code/code.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/set.h"
#include "runtime/containers/tuple.h"
#include "runtime/errors/exception.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"
#include "runtime/numbers/numbers.h"
#include "runtime/protocols/attributes.h"
#include "runtime/protocols/iteration.h"

namespace fathom {
namespace {

struct LazyState : Object {
    static const ClassSpec kClass;

    Field<Set> names;
    // From a submodule's name to whether it must exist: in `lazy from a import b`, `b` may be a mere attribute.
    Field<Dict> submodules;
    Slot filter;
    bool is_everything_lazy;

    void trace(Tracer& trace) const { trace(names, submodules, filter); }
};
constinit const ClassSpec LazyState::kClass = describe_class<LazyState>("LazyState");

Str& joined(Vm& vm, Str& package, Str& name) { return *format_text(vm, "{}.{}", package, name); }

Str& describe(Vm& vm, LazyImport& lazy) {
    return lazy.from_list != nullptr && lazy.members->size() == 1
               ? joined(vm, *lazy.module_name, (*lazy.members)[0].as<Str>())
               : *lazy.module_name;
}

// Null unless it has been loaded to its end. This runs no Python code.
Module* loaded_module(Vm& vm, Str& name) {
    Module* module = vm.modules->get(name).or_none().try_as<Module>();
    return module != nullptr && !is_known_to_be_initializing(vm, *module) ? module : nullptr;
}

void expect_submodule(Vm& vm, Str& name, bool must_exist) {
    auto& state = vm.state<LazyState>();
    if (state.submodules == nullptr) state.submodules = Dict::create(vm);
    if (must_exist || !state.submodules->get(name)) state.submodules->set(vm, name, Value::boolean(must_exist));
}

Status announce(Vm& vm, Str& name, Value from_list) {
    Module* module = loaded_module(vm, name);
    if (module == nullptr) TRY(lazy_module_names(vm).add(vm, &name));
    for (Str* child = &name; !parent_name(vm, *child)->empty(); child = parent_name(vm, *child)) {
        vm.poll();
        expect_submodule(vm, *child, true);
    }
    for (const Value member : from_list.is<Tuple>() ? from_list.as<Tuple>().values() : Values()) {
        vm.poll();
        if (!member.is<Str>())
            return vm.raise(TypeError, "Item in ``from list'' must be str, not {}", vm.type_of(member));
        Str& child = joined(vm, name, member.as<Str>());
        if (module != nullptr && module->dict().get(member.as<Str>())) continue;
        expect_submodule(vm, child, false);
        if (loaded_module(vm, child) == nullptr) TRY(lazy_module_names(vm).add(vm, &child));
    }
    return {};
}

// The import is made at once if the program's filter says so.
Result<Value> declare(Vm& vm, Str& name, Value globals, Value from_list, int64_t level) {
    Str& absolute = *TRY(absolute_module_name(vm, name, globals, level));
    if (from_list.is<Str>()) from_list = Tuple::of(vm, from_list);
    if (!from_list.is_none()) from_list = TRY(to_tuple(vm, from_list));
    Dict& names = globals.as<Dict>();
    if (const Value filter = vm.state<LazyState>().filter) {
        const Value importer = names.get(vm.name("__name__")).or_none();
        if (!TRY(is_true(vm, TRY(call(vm, filter, importer, &absolute, from_list))))) {
            return import_name(vm, {name, names, globals, from_list, make_int(vm, level)});
        }
    }
    TRY(announce(vm, absolute, from_list));
    vm.note_change_of_globals();  // the name may have been bound, and cached, before
    auto* lazy = vm.make<LazyImport>();
    lazy->module_name = &absolute;
    if (from_list.is<Tuple>() && !from_list.as<Tuple>().empty()) lazy->from_list = &from_list.as<Tuple>();
    lazy->members = Tuple::create(vm, {});
    lazy->globals = &names;
    lazy->code = vm.execution.frame->code;
    return lazy;
}

Result<Value> builtin_lazy_import(Vm& vm, Value name, Value globals, Value /*locals*/, Value from_list, int64_t level) {
    if (!name.is<Str>()) return vm.raise(TypeError, "module name must be a string, got {}", vm.type_of(name));
    if (globals.is_none()) globals = Value(current_globals(vm)).or_none();
    if (!globals.is<Dict>()) return vm.raise(TypeError, "expect dict for globals, got {}", vm.type_of(globals));
    return declare(vm, *exact_str(vm, name.as<Str>()), globals, from_list, level);
}

Result<Value> import_for(Vm& vm, LazyImport& lazy, Str& name, Value from_list) {
    return call_importer(vm, lazy.code, {name, *lazy.globals, lazy.globals, from_list, Value::small_int(0)});
}

// For a plain `lazy import a.b`. What is no package has no submodule to wait for, so the import is finished, to fail.
Result<Value> load_outermost(Vm& vm, LazyImport& lazy) {
    Str* outermost = lazy.module_name;
    for (; !parent_name(vm, *outermost)->empty(); outermost = parent_name(vm, *outermost)) vm.poll();
    const Value module = TRY(import_for(vm, lazy, *outermost, Value::none()));
    if (outermost == lazy.module_name || TRY(find_module_attribute(vm, module, vm.name("__path__")))) return module;
    return import_for(vm, lazy, *lazy.module_name, Value::none());
}

Result<Value> load(Vm& vm, LazyImport& lazy) {
    if (lazy.from_list == nullptr && lazy.members->empty()) return load_outermost(vm, lazy);
    // Of `from a import b, c`, each name loads only itself.
    const Value from_list =
        lazy.from_list != nullptr && !lazy.members->empty() ? lazy.members.value() : lazy.from_list.value().or_none();
    Value value = TRY(import_for(vm, lazy, *lazy.module_name, from_list));
    for (const Value member : *lazy.members) value = TRY(import_from(vm, value, member.as<Str>()));
    TRY(note_loaded_module(vm, describe(vm, lazy)));
    return value;
}

// Tells where the import was written: as the error's cause or, if it has a chain of its own, in a note.
Raised point_at_declaration(Vm& vm, LazyImport& lazy) {
    if (lazy.code == nullptr) return {};
    ExceptionObject& error = vm.take_pending();
    Code& code = *lazy.code;
    if (error.cause != nullptr || error.context != nullptr || error.suppresses_context) {
        Str* note = format_text(vm, "lazy import of '{}' declared in {} at {}:{}", describe(vm, lazy), code.name,
                                code.source->filename, position_at(vm, code, lazy.offset).line);
        TRY(call_method(vm, &error, vm.name("add_note"), note));
        return vm.reraise(error);
    }
    static_cast<void>(
        vm.raise(ImportError, "lazy import of '{}' raised an exception during resolution", describe(vm, lazy)));
    ExceptionObject& cause = vm.take_pending();
    auto* entry = vm.make<Traceback>();
    entry->code = &code;
    entry->offset = lazy.offset;
    entry->has_ended = true;
    cause.traceback = entry;
    return raise_from(vm, cause, vm.reraise(error));
}

bool is_being_resolved(Vm& vm, const LazyImport& lazy) { return lazy.resolver == vm.internals().thread; }

Result<Value> resolve(Vm& vm, LazyImport& lazy) {
    vm.guard_stack();
    if (is_being_resolved(vm, lazy)) {
        return vm.raise(ImportCycleError, "cannot import name '{}' (most likely due to a circular import)",
                        describe(vm, lazy));
    }
    // Loading the library counts no steps, whenever it comes to happen.
    std::optional<Budget::Uncounted> uncounted;
    if (lazy.code != nullptr && lazy.code->source->is_embedded) uncounted.emplace(vm);
    lazy.resolver = nullptr;  // another thread may be at it too, and may end first
    const TemporaryValue resolving(vm, lazy.resolver, vm.internals().thread);
    const Result<Value> value = load(vm, lazy);
    if (value.raised()) return point_at_declaration(vm, lazy);
    return is_lazy_import(value.value()) ? resolve(vm, value.value().as<LazyImport>()) : value;
}

Str* show(Vm& vm, LazyImport& self) { return format_text(vm, "<lazy_import '{}'>", describe(vm, self)); }

Result<Value> get_own_attribute(Vm& vm, LazyImport& self, Str& name) {
    const Result<Value> found = default_get_attribute(vm, &self, intern(vm, name));
    if (!found.raised() || !vm.catch_pending(AttributeError)) return found;
    return vm.raise(AttributeError, "cannot access attribute '{}' on unresolved lazy import '{}'", name,
                    describe(vm, self));
}

constexpr Definition kDefinitions[] = {
    method<"resolve(self, /)", resolve>(),
    method<"__repr__(self, /)", show>(),
    method<"__getattribute__(self, name, /)", get_own_attribute>(),
};

Str* get_mode(Vm& vm) { return vm.state<LazyState>().is_everything_lazy ? &vm.name("all") : &vm.name("normal"); }

Status set_mode(Vm& vm, Value mode) {
    if (!mode.is<Str>()) return vm.raise(TypeError, "mode must be a string: 'normal' or 'all'");
    const bool is_all = mode.as<Str>().equals("all");
    if (!is_all && !mode.as<Str>().equals("normal")) return vm.raise(ValueError, "mode must be 'normal' or 'all'");
    vm.state<LazyState>().is_everything_lazy = is_all;
    return {};
}

Value get_filter(Vm& vm) { return vm.state<LazyState>().filter.or_none(); }

Status set_filter(Vm& vm, Value filter) {
    if (!filter.is_none() && !is_callable(vm, filter))
        return vm.raise(ValueError, "filter provided but is not callable");
    vm.state<LazyState>().filter = filter.is_none() ? Value() : filter;
    return {};
}

constexpr Definition kBuiltin[] = {
    function<"__lazy_import__(name, globals=None, locals=None, fromlist=None, level=0)", builtin_lazy_import>(),
};

constexpr Definition kSysFunctions[] = {
    function<"get_lazy_imports()", get_mode>(),
    function<"set_lazy_imports(mode)", set_mode>(),
    function<"get_lazy_imports_filter()", get_filter>(),
    function<"set_lazy_imports_filter(filter)", set_filter>(),
};

Result<bool> is_asked_to_be_lazy(Vm& vm, Str& name, Dict& globals, int64_t level) {
    if (vm.state<LazyState>().is_everything_lazy) return true;
    const Value listed = globals.get(vm.name("__lazy_modules__"));
    return listed ? contains(vm, listed, TRY(absolute_module_name(vm, name, &globals, level))) : false;
}

}  // namespace

constinit const ClassSpec LazyImport::kClass = describe_class<LazyImport>("lazy_import", kDefinitions);

void add_lazy_import_functions(Vm& vm, Module& builtins, Module& sys) {
    builtins.add_functions(vm, kBuiltin);
    sys.add_functions(vm, kSysFunctions);
}

void make_all_imports_lazy(Vm& vm) { vm.state<LazyState>().is_everything_lazy = true; }

Set& lazy_module_names(Vm& vm) {
    auto& state = vm.state<LazyState>();
    if (state.names == nullptr) state.names = Set::create(vm);
    return *state.names;
}

Status note_loaded_module(Vm& vm, Str& name) {
    Set* names = vm.state<LazyState>().names;
    if (names != nullptr) TRY(names->discard(vm, &name));
    return {};
}

Result<Value> import_lazily(Vm& vm, const ImportRequest& request, bool is_explicit) {
    Dict& globals = request.globals;
    const bool is_at_module_level = request.locals == &globals;
    if (is_explicit && !is_at_module_level)
        return vm.raise(SyntaxError, "'lazy import' is only allowed at module level");
    const int64_t level = request.level.as_small_int();
    if (!is_explicit && !(is_at_module_level && TRY(is_asked_to_be_lazy(vm, request.name, globals, level)))) {
        return import_name(vm, request);
    }
    const Value importer = TRY(find_builtin(vm, vm.execution.frame->code, vm.name("__lazy_import__")));
    if (!importer) return vm.raise(ImportError, "__lazy_import__ not found");
    const Value declared = TRY(call(vm, importer, &request.name, &globals, &globals, request.from_list, request.level));
    if (is_lazy_import(declared) && declared.as<LazyImport>().code == vm.execution.frame->code) {
        declared.as<LazyImport>().offset = request.offset;
    }
    return declared;
}

Value lazy_member(Vm& vm, LazyImport& whole, Str& name) {
    Module* module =
        whole.from_list != nullptr && whole.members->empty() ? loaded_module(vm, *whole.module_name) : nullptr;
    if (const Value ready = module != nullptr ? module->dict().get(name) : Value()) return ready;
    List* members = List::create(vm, whole.members->values());
    members->append(vm, &name);
    auto* member = vm.make<LazyImport>();
    member->module_name = whole.module_name;
    member->members = Tuple::create(vm, members->values());
    member->globals = whole.globals;
    member->code = whole.code;
    member->offset = whole.offset;
    member->from_list = whole.from_list;
    return member;
}

// Many programs begin with `from typing import *`, and few use the names for which it loads `re`, `ast` and `os`.
Value postponed_member(Vm& vm, Module& module, Str& name, Dict& globals) {
    constexpr std::string_view kCostly[] = {"ForwardRef", "Pattern", "Match", "ContextManager", "AsyncContextManager"};
    Str& module_name = vm.name("typing");
    if (loaded_module(vm, module_name) != &module || !is_library_function(module.dict().get(vm.name("__getattr__"))) ||
        std::ranges::none_of(kCostly, [&](std::string_view each) { return name.equals(each); })) {
        return {};
    }
    vm.note_change_of_globals();
    auto* lazy = vm.make<LazyImport>();
    lazy->module_name = &module_name;
    lazy->from_list = lazy->members = Tuple::of(vm, &name);
    lazy->globals = &globals;
    return lazy;
}

Result<Value> resolve_binding(Vm& vm, Dict* names, Str& name, LazyImport& lazy) {
    const Value value = TRY(resolve(vm, lazy));
    if (DictEntry* entry = names != nullptr ? names->find(name) : nullptr; entry != nullptr && entry->value == &lazy) {
        names->replace(vm, *entry, value);
    }
    return value;
}

Result<Value> resolve_module_attribute(Vm& vm, Module& module, Str& name, Value held) {
    // Importing `a.b` asks `a` for `b`, which `lazy from . import b` has bound to this very import.
    if (held)
        return is_being_resolved(vm, held.as<LazyImport>())
                   ? Value()
                   : resolve_binding(vm, &module.dict(), name, held.as<LazyImport>());
    Dict* submodules = vm.state<LazyState>().submodules;
    Str* package = module.dict().get(vm.name("__name__")).or_none().try_as<Str>();
    if (submodules == nullptr || package == nullptr || !module.dict().get(vm.name("__path__"))) return Value();
    Str& child = joined(vm, *package, name);
    const Value must_exist = submodules->remove(vm, child);
    if (!must_exist) return Value();
    const Result<Value> imported = import_absolute(vm, child);
    if (!imported.raised()) {
        module.dict().set(vm, name, imported.value());
        return imported;
    }
    submodules->set(vm, child, must_exist);
    return must_exist == Value::boolean(false) && catch_missing_module(vm, child) ? Value() : imported;
}

}  // namespace fathom
