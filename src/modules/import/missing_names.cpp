// See missing_names.h.
#include "modules/import/missing_names.h"

#include "modules/import/finder.h"
#include "modules/import/loader.h"
#include "modules/import/standard_names.h"
#include "modules/sys/sys.h"
#include "runtime/hooks.h"
#include "runtime/text/utf8.h"

namespace fathom {
namespace {

Result<Value> spec_attribute(Vm& vm, Value module, Literal name) {
    const Value spec = module.is<Module>() ? module.as<Module>().dict().get(vm.name("__spec__")) : Value();
    return spec ? TRY(find_attribute(vm, spec, vm.name(name))).or_none() : Value::none();
}

// The module's file, or null.
Result<Str*> origin_of(Vm& vm, Value module) {
    if (!TRY(is_true(vm, TRY(spec_attribute(vm, module, "has_location"))))) return nullptr;
    return TRY(spec_attribute(vm, module, "origin")).try_as<Str>();
}

bool lies_beside_program(Vm& vm, Str& origin) {
    Str* program_folder = vm.state<SysState>().program_folder;
    std::string_view path = to_utf8(vm, origin);
    constexpr std::string_view kInitializer = "/__init__.py";
    if (path.ends_with(kInitializer)) path.remove_suffix(kInitializer.size());
    return program_folder != nullptr && path.substr(0, path.rfind('/')) == absolute_folder(vm, *program_folder);
}

}  // namespace

Result<bool> is_initializing(Vm& vm, Value module) {
    return is_true(vm, TRY(spec_attribute(vm, module, "_initializing")));
}

Result<std::string_view> advise_renaming(Vm& vm, Value module) {
    Str* origin = TRY(origin_of(vm, module));
    if (origin == nullptr || !lies_beside_program(vm, *origin)) return std::string_view();
    Str* name = module.as<Module>().dict().get(vm.name("__name__")).or_none().try_as<Str>();
    if (name != nullptr && is_standard_module(to_utf8(vm, *name))) {
        return to_utf8(vm, *format_text(vm,
                                        "consider renaming '{}' since it has the same name as the standard library "
                                        "module named '{}' and prevents importing that standard library module",
                                        origin, name));
    }
    if (!TRY(is_initializing(vm, module))) return std::string_view();
    return to_utf8(
        vm,
        *format_text(vm, "consider renaming '{}' if it has the same name as a library you intended to import", origin));
}

Raised raise_missing_in_module(Vm& vm, Module& module, Str& name) {
    Str* module_name = module.dict().get(vm.name("__name__")).or_none().try_as<Str>();
    if (module_name == nullptr) return vm.raise(AttributeError, "module has no attribute '{}'", name);
    if (const std::string_view advice = TRY(advise_renaming(vm, &module)); !advice.empty()) {
        return vm.raise(AttributeError, "module '{}' has no attribute '{}' ({})", module_name, name, advice);
    }
    constexpr std::string_view kReason = "(most likely due to a circular import)";
    if (TRY(is_initializing(vm, &module))) {
        Str* origin = TRY(origin_of(vm, &module));
        return vm.raise(AttributeError, "partially initialized module '{}'{} has no attribute '{}' {}", module_name,
                        origin != nullptr ? format_text(vm, " from '{}'", origin) : vm.empty_str, name, kReason);
    }
    if (const Value child = vm.modules->get(*format_text(vm, "{}.{}", module_name, name));
        child && TRY(is_initializing(vm, child))) {
        return vm.raise(AttributeError, "cannot access submodule '{}' of module '{}' {}", name, module_name, kReason);
    }
    return vm.raise(AttributeError, "module '{}' has no attribute '{}'", module_name, name);
}

}  // namespace fathom
