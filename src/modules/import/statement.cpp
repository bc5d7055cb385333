// See statement.h.
// https://docs.python.org/3.15/reference/simple_stmts.html#import
#include "modules/import/statement.h"

#include "builtins/exceptions/layouts.h"
#include "modules/import/absences.h"
#include "modules/import/finder.h"
#include "modules/import/lazy.h"
#include "modules/import/loader.h"
#include "modules/import/missing_names.h"
#include "runtime/binding/binding.h"
#include "runtime/binding/lazy_import.h"
#include "runtime/code/builtins_lookup.h"
#include "runtime/code/code.h"
#include "runtime/containers/dict.h"
#include "runtime/hooks.h"
#include "runtime/protocols/iteration.h"

namespace fathom {
namespace {

// The package that relative imports in these globals start from.
Result<Str*> package_of(Vm& vm, Value globals) {
    if (!globals) return vm.raise(KeyError, "'__name__' not in globals");
    if (!globals.is<Dict>()) return vm.raise(TypeError, "globals must be a dict");
    Dict& names = globals.as<Dict>();
    if (const Value package = names.get(vm.name("__package__")); !package.is_absent_or_none()) {
        return package.is<Str>() ? Result<Str*>(&package.as<Str>()) : vm.raise(TypeError, "package must be a string");
    }
    if (const Value spec = names.get(vm.name("__spec__")); !spec.is_absent_or_none()) {
        Str* parent = TRY(get_attribute(vm, spec, vm.name("parent"))).try_as<Str>();
        return parent != nullptr ? Result<Str*>(parent) : vm.raise(TypeError, "__spec__.parent must be a string");
    }
    TRY(warn(vm, ImportWarning,
             vm.name("can't resolve package from __spec__ or __package__, falling back on __name__ and __path__")));
    const Value name = names.get(vm.name("__name__"));
    if (!name) return vm.raise(KeyError, "'__name__' not in globals");
    if (!name.is<Str>()) return vm.raise(TypeError, "__name__ must be a string");
    return names.get(vm.name("__path__")) ? &name.as<Str>() : parent_name(vm, name.as<Str>());
}

Result<Str*> resolve_relative(Vm& vm, Str& name, Value globals, int64_t level) {
    Str* package = TRY(package_of(vm, globals));
    if (package->empty()) return vm.raise(ImportError, "attempted relative import with no known parent package");
    while (--level > 0) {
        vm.poll();
        package = parent_name(vm, *package);
        if (package->empty()) return vm.raise(ImportError, "attempted relative import beyond top-level package");
    }
    return name.empty() ? package : format_text(vm, "{}.{}", package, name);
}

Result<Str*> module_name(Vm& vm, Value module) {
    return to_str(vm, TRY(get_attribute(vm, module, vm.name("__name__"))));
}

// A name that is neither an attribute nor a submodule is left for import_from() to report.
Status import_submodule(Vm& vm, Value package, Str& name) {
    if (TRY(find_module_attribute(vm, package, intern(vm, name)))) return {};
    Str& full_name = *format_text(vm, "{}.{}", TRY(module_name(vm, package)), name);
    if (!import_absolute(vm, full_name).raised() || catch_missing_module(vm, full_name)) return {};
    return Raised{};
}

// `names` is a from-list, or the `__all__` that its star stands for.
Status import_submodules(Vm& vm, Value package, Value names, bool is_from_list) {
    vm.guard_stack();
    Iteration items = TRY(iterate(vm, names));
    while (const Value name = TRY(items.next(vm))) {
        if (!name.is<Str>()) {
            if (is_from_list) return vm.raise(TypeError, "Item in ``from list'' must be str, not {}", vm.type_of(name));
            return vm.raise(TypeError, "Item in {}.__all__ must be str, not {}", TRY(module_name(vm, package)),
                            vm.type_of(name));
        }
        if (!name.as<Str>().equals("*")) {
            TRY(import_submodule(vm, package, name.as<Str>()));
        } else if (is_from_list) {
            const Value all = TRY(find_module_attribute(vm, package, vm.name("__all__")));
            if (all) TRY(import_submodules(vm, package, all, false));
        }
    }
    return {};
}

Result<Value> builtin_import(Vm& vm, Value given_name, Value globals, Value /*locals*/, Value from_list,
                             int64_t level) {
    if (!given_name.is<Str>()) return vm.raise(TypeError, "module name must be a string");
    Str& name = *exact_str(vm, given_name.as<Str>());
    Str& absolute = *TRY(absolute_module_name(vm, name, globals, level));
    const Value module = TRY(import_absolute(vm, absolute));
    if (from_list && TRY(is_true(vm, from_list))) {
        if (TRY(find_module_attribute(vm, module, vm.name("__path__")))) {
            TRY(import_submodules(vm, module, from_list, true));
        }
        return module;
    }
    // `import a.b.c` binds `a`.
    const int64_t dot = find_substring(vm, name, *Str::from_character(vm, '.'), 0, name.size());
    if (dot < 0) return module;
    return import_absolute(vm, *substring(vm, absolute, 0, absolute.size() - name.size() + dot));
}

constexpr Definition kImport[] = {
    function<"__import__(name, globals=?, locals=None, fromlist=?, level=0)", builtin_import>(),
};

Raised raise_missing_name(Vm& vm, Value module, Str* package, Str& name) {
    Str* shown_name = TRY(repr(vm, &name));
    Str* shown_package = TRY(repr(vm, package != nullptr ? package : &vm.name("<unknown module name>")));
    Str* path =
        module.is<Module>() ? module.as<Module>().dict().get(vm.name("__file__")).or_none().try_as<Str>() : nullptr;
    const Value folders = module.is<Module>() ? module.as<Module>().dict().get(vm.name("__path__")) : Value();
    const std::string_view cause = folders && folders.is<List>() ? TRY(blame_extension(vm, name, folders)) : "";
    const std::string_view advice = cause.empty() ? TRY(advise_renaming(vm, module)) : "";
    Str* message = format_text(vm, "cannot import name {} from {} ({})", shown_name, shown_package,
                               !advice.empty()   ? Piece(advice)
                               : path != nullptr ? Piece(path)
                                                 : Piece("unknown location"));
    if (cause.empty() && advice.empty() && TRY(is_initializing(vm, module))) {
        message = format_text(
            vm, "cannot import name {} from partially initialized module {} (most likely due to a circular import)",
            shown_name, shown_package);
        if (path != nullptr) message = format_text(vm, "{} ({})", message, path);
    }
    if (!cause.empty()) message = format_text(vm, "{}; {}", message, cause);
    const Raised raised = raise_import_error(vm, ImportError, *message, package, path);
    static_cast<ImportErrorObject&>(*vm.pending()).name_from = &name;
    if (!cause.empty() && package != nullptr) {
        mark_missing_module(vm, *format_text(vm, "{}.{}", package, name), cause, *vm.pending());
    } else if (module.is<Module>()) {
        mark_missing_attribute(vm, module.as<Module>(), name);
    }
    return raised;
}

}  // namespace

void add_import_builtin(Vm& vm, Module& builtins) { builtins.add_functions(vm, kImport); }

Result<Str*> absolute_module_name(Vm& vm, Str& name, Value globals, int64_t level) {
    if (level < 0) return vm.raise(ValueError, "level must be >= 0");
    if (level == 0 && name.empty()) return vm.raise(ValueError, "Empty module name");
    return level == 0 ? &name : resolve_relative(vm, name, globals, level);
}

bool catch_missing_module(Vm& vm, Str& name) {
    if (!vm.pending_is(ModuleNotFoundError) || vm.modules->get(name).is_none()) return false;
    const Str* missing = static_cast<ImportErrorObject*>(vm.pending())->name.or_none().try_as<Str>();
    return missing != nullptr && missing->equals(name) && vm.catch_pending(ModuleNotFoundError);
}

Result<Value> call_importer(Vm& vm, const Code* code, const ImportRequest& request) {
    const Value importer = TRY(find_builtin(vm, code, vm.name("__import__")));
    if (!importer) return vm.raise(ImportError, "__import__ not found");
    return call(vm, importer, &request.name, &request.globals, request.locals, request.from_list, request.level);
}

Result<Value> import_name(Vm& vm, const ImportRequest& request) {
    return call_importer(vm, vm.execution.frame->code, request);
}

Result<Value> import_from(Vm& vm, Value module, Str& name) {
    if (is_lazy_import(module)) return lazy_member(vm, module.as<LazyImport>(), name);
    if (const Value value = TRY(find_module_attribute(vm, module, name))) return value;
    // In a circular import, a submodule is in sys.modules before it is an attribute of its package.
    Str* package = TRY(find_module_attribute(vm, module, vm.name("__name__"))).or_none().try_as<Str>();
    const Value submodule = package != nullptr ? vm.modules->get(*format_text(vm, "{}.{}", package, name)) : Value();
    if (submodule) return submodule;
    return raise_missing_name(vm, module, package, name);
}

Status import_star(Vm& vm, Value module, Value locals) {
    const Value all = TRY(find_module_attribute(vm, module, vm.name("__all__")));
    const Value source = all ? all : TRY(find_attribute(vm, module, vm.name("__dict__")));
    if (!source) return vm.raise(ImportError, "from-import-* object has no __dict__ and no __all__");
    const Tuple& names = *TRY(to_tuple(vm, source));
    Dict* plain_locals = locals.is_exactly<Dict>() ? &locals.as<Dict>() : nullptr;
    for (const Value item : names) {
        vm.poll();
        if (!item.is<Str>()) {
            return vm.raise(TypeError, "{} in {}.{} must be str, not {}", all ? "Item" : "Key",
                            TRY(module_name(vm, module)), all ? "__all__" : "__dict__", vm.type_of(item));
        }
        Str& name = intern(vm, item.as<Str>());
        if (!all && !name.empty() && name[0] == '_') continue;
        Value value = module.is_exactly<Module>() ? module.as<Module>().dict().get(name) : Value();
        if (value && is_lazy_import(value)) value = TRY(get_attribute(vm, module, name));
        if (!value && module.is_exactly<Module>() && plain_locals != nullptr && plain_locals == current_globals(vm))
            value = postponed_member(vm, module.as<Module>(), name, *plain_locals);
        if (!value) value = TRY(get_attribute(vm, module, name));
        if (plain_locals != nullptr) {
            plain_locals->set(vm, name, value);
        } else {
            TRY(set_item(vm, locals, &name, value));
        }
    }
    return {};
}

}  // namespace fathom
