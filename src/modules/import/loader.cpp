// See loader.h.
// https://docs.python.org/3.15/reference/import.html#loading
#include "modules/import/loader.h"

#include "base/temporary_value.h"
#include "builtins/exceptions/layouts.h"
#include "modules/import/embedded_library.h"
#include "modules/import/import_lock.h"
#include "modules/import/lazy.h"
#include "modules/import/machinery.h"
#include "modules/import/precompiled.h"
#include "modules/import/preloading.h"
#include "runtime/binding/lazy_import.h"
#include "runtime/containers/dict.h"
#include "runtime/guard/parties.h"
#include "runtime/hooks.h"
#include "runtime/host.h"
#include "runtime/text/bytes.h"

namespace fathom {
namespace {

using Form = ModuleLocation::Form;

Status run_body(Vm& vm, Module& module, Code& code) {
    module.dict().set(vm, vm.name("__builtins__"), vm.builtins);
    TRY(run_code(vm, code, module.dict(), &module.dict()));
    return {};
}

Status fill_module(Vm& vm, Module& module, Str& name, const ModuleLocation& location) {
    if (location.form == Form::Native) return find_native_module(name)->initialize(vm, module);
    const std::string_view path = to_utf8(vm, *location.filename);
    if (const std::optional<ArchivedModule> archived = find_embedded_path(vm, path)) {
        const Budget::Uncounted uncounted(vm);
        TRY(run_body(vm, module, *embedded_code(vm, *archived)));
        return connect_bootstrap_module(vm, name, &module);
    }
    int result = 0;
    Bytes* bytes = read_file(vm, path, Purpose::Import, result);
    if (bytes == nullptr) return raise_host_error(vm, result, location.filename);
    Code& code = *TRY(find_or_compile_file(vm, bytes->view(), *location.filename));
    code.source->party = party_of_file(vm, *location.filename);
    return run_body(vm, module, code);
}

Result<Value> load(Vm& vm, Str& name, const ModuleLocation& location) {
    if (location.form == Form::Native || to_utf8(vm, *location.filename).starts_with(kEmbeddedFolder)) {
        if (const Value preloaded = TRY(reveal_preloaded_module(vm, name))) return preloaded;
    }
    const ImportRecording recording(vm, name);
    Module& module = *Module::create(vm, name);
    SpecStandIn& spec = describe_module(vm, module, name, location);
    vm.modules->set(vm, name, &module);
    const TemporaryValue initializing(vm, spec.is_initializing, true);
    const Status status = fill_module(vm, module, name, location);
    // The body may have put something else in its place. That goes last, after all that it imported.
    const Value loaded = vm.modules->remove(vm, name);
    TRY(status);
    if (!loaded) return vm.raise_with(KeyError, &name);
    vm.modules->set(vm, name, loaded);
    return loaded;
}

// Empty if sys.modules does not have it.
Result<Value> find_loaded(Vm& vm, Str& name) {
    const Value module = vm.modules->get(name);
    if (!module.is_none()) return module;
    Str* message = format_text(vm, "import of {} halted; None in sys.modules", name);
    return raise_import_error(vm, ModuleNotFoundError, *message, &name);
}

Status bind_in_parent(Vm& vm, Str& name, Value module) {
    // The module's body may have replaced its package.
    Str* package = parent_name(vm, name);
    const Value parent = vm.modules->get(*package);
    Str& child = intern(vm, *last_name(vm, name));
    if (!parent || !set_attribute(vm, parent, child, module).raised()) return {};
    if (!vm.catch_pending(AttributeError)) return Raised{};
    return warn(vm, ImportWarning,
                *format_text(vm, "Cannot set an attribute on '{}' for child module '{}'", package, child));
}

// `parent` is empty for a top-level module.
Result<Value> find_and_load(Vm& vm, Str& name, Value parent) {
    if (const Value loaded = TRY(find_loaded(vm, name))) return loaded;
    if (TRY(is_import_customised(vm))) return import_through_machinery(vm, name);
    const Value folders = parent ? TRY(find_module_attribute(vm, parent, vm.name("__path__"))) : Value();
    if (parent && !folders) {
        Str* message = format_text(vm, "No module named {}; {} is not a package", TRY(repr(vm, &name)),
                                   TRY(repr(vm, parent_name(vm, name))));
        return raise_import_error(vm, ModuleNotFoundError, *message, &name);
    }
    const ModuleLocation location = TRY(find_module(vm, name, folders));
    if (!location) return raise_module_not_found(vm, name, folders);
    if (location.form >= Form::Namespace) return import_through_machinery(vm, name);
    const Value module = TRY(load(vm, name, location));
    if (parent) TRY(bind_in_parent(vm, name, module));
    return module;
}

}  // namespace

Result<Value> import_absolute(Vm& vm, Str& name) {
    note_import(vm, name);
    wait_for_import(vm, name);
    if (const Value loaded = TRY(find_loaded(vm, name))) return loaded;
    LibraryLevel level(vm);
    TRY(level.enter());
    Str& package = *parent_name(vm, name);
    Value parent = package.empty() ? Value() : vm.modules->get(package);
    if (!package.empty() && !parent) parent = TRY(import_absolute(vm, package));
    const bool is_held = hold_import(vm, name);
    const Result<Value> module = find_and_load(vm, name, parent);
    if (is_held) release_import(vm, name);
    if (!module.raised()) TRY(note_loaded_module(vm, name));
    return module;
}

Result<Value> find_module_attribute(Vm& vm, Value module, Str& name) {
    if (module.is_exactly<Module>()) {
        Dict& globals = module.as<Module>().dict();
        if (const Value value = globals.get(name); value && !is_lazy_import(value)) return value;
    }
    return find_attribute(vm, module, name);
}

Result<Value> import_module(Vm& vm, std::string_view name) { return import_absolute(vm, intern(vm, name)); }

}  // namespace fathom
