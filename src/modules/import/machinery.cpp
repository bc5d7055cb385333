// See machinery.h.
#include "modules/import/machinery.h"

#include <algorithm>

#include "base/temporary_value.h"
#include "modules/sys/sys.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/tuple.h"
#include "runtime/hooks.h"
#include "runtime/types/attribute_storage.h"

namespace fathom {
namespace {

using Form = ModuleLocation::Form;

struct MachineryState : Object {
    static const ClassSpec kClass;

    Slot module;  // _fathom_import
    // What it put in sys.meta_path and sys.path_hooks.
    Field<Tuple> finders;
    Field<Tuple> path_hooks;
    bool is_installing;

    void trace(Tracer& trace) const { trace(module, finders, path_hooks); }
};
constinit const ClassSpec MachineryState::kClass = describe_class<MachineryState>("MachineryState");

struct LoaderStandIn : Object {
    static const ClassSpec kClass;

    Field<SpecStandIn> spec;

    void trace(Tracer& trace) const { trace(spec); }
};

template <class... Parts>
Result<Value> call_machinery(Vm& vm, Str& function, const Parts&... parts) {
    TRY(install_machinery(vm));
    return call_method(vm, vm.state<MachineryState>().module, function, parts...);
}

Result<Value> real_object(Vm& vm, SpecStandIn& spec) {
    if (!spec.real) {
        spec.real = TRY(call_machinery(vm, vm.name("make_spec"), spec.name, spec.filename.value().or_none(),
                                       spec.folders.value().or_none()));
    }
    // While the module's body runs, only the stand-in knows that it does.
    if (spec.module != nullptr && !spec.is_initializing && spec.module->dict().get(vm.name("__spec__")) == &spec) {
        spec.module->dict().set(vm, vm.name("__spec__"), spec.real);
    }
    return spec.real;
}

Result<Value> real_object(Vm& vm, LoaderStandIn& loader) {
    const Value real = TRY(get_attribute(vm, TRY(real_object(vm, *loader.spec)), vm.name("loader")));
    Module* module = loader.spec->module;
    if (module != nullptr && module->dict().get(vm.name("__loader__")) == &loader) {
        module->dict().set(vm, vm.name("__loader__"), real);
    }
    return real;
}

// What import itself asks of a spec, and importlib while it starts. Empty for anything else.
Value known_attribute(Vm& vm, SpecStandIn& spec, Str& name) {
    if (name.equals("_initializing")) return Value::boolean(spec.is_initializing);
    if (spec.real) return {};
    if (name.equals("name")) return spec.name;
    if (name.equals("parent")) return spec.package;
    if (name.equals("origin"))
        return spec.form == Form::Native ? &vm.name("built-in") : spec.filename.value().or_none();
    if (name.equals("has_location")) return Value::boolean(spec.filename != nullptr);
    if (name.equals("submodule_search_locations")) return spec.folders.value().or_none();
    return {};
}

template <class StandIn>
Result<Value> forward_get(Vm& vm, StandIn& self, Str& name) {
    if constexpr (std::is_same_v<StandIn, SpecStandIn>) {
        if (const Value known = known_attribute(vm, self, name)) return known;
    }
    return get_attribute(vm, TRY(real_object(vm, self)), intern(vm, name));
}

template <class StandIn>
Status forward_set(Vm& vm, StandIn& self, Str& name, Value value) {
    return set_attribute(vm, TRY(real_object(vm, self)), intern(vm, name), value);
}

template <class StandIn>
Result<Str*> forward_repr(Vm& vm, StandIn& self) {
    return repr(vm, TRY(real_object(vm, self)));
}

template <class StandIn>
Result<Value> forward_equal(Vm& vm, StandIn& self, Value other) {
    return compare(vm, Comparison::Equal, TRY(real_object(vm, self)), other);
}

template <class StandIn>
Result<Hash> forward_hash(Vm& vm, StandIn& self) {
    return hash_of(vm, TRY(real_object(vm, self)));
}

template <class StandIn>
constexpr Definition kForwarding[5] = {
    method<"__getattribute__(self, name, /)", forward_get<StandIn>>(),
    method<"__setattr__(self, name, value, /)", forward_set<StandIn>>(),
    method<"__repr__(self, /)", forward_repr<StandIn>>(),
    method<"__eq__(self, value, /)", forward_equal<StandIn>>(),
    method<"__hash__(self, /)", forward_hash<StandIn>>(),
};

constinit const ClassSpec LoaderStandIn::kClass = describe_class<LoaderStandIn>("Loader", kForwarding<LoaderStandIn>);

SpecStandIn& make_stand_ins(Vm& vm, Str& name, const ModuleLocation& location) {
    auto& spec = *vm.make<SpecStandIn>();
    spec.name = &name;
    spec.package = location.folders != nullptr ? &name : parent_name(vm, name);
    spec.filename = location.filename;
    spec.folders = location.folders;
    spec.form = location.form;
    auto* loader = vm.make<LoaderStandIn>();
    loader->spec = &spec;
    spec.loader = loader;
    return spec;
}

Status load_machinery(Vm& vm, MachineryState& state) {
    const Budget::Uncounted uncounted(vm);
    const Value module = TRY(import_module(vm, "_fathom_import"));
    state.finders = TRY(to_tuple(vm, TRY(get_attribute(vm, module, vm.name("FINDERS")))));
    state.path_hooks = TRY(to_tuple(vm, TRY(get_attribute(vm, module, vm.name("PATH_HOOKS")))));
    const auto provide = [&](Literal name, Value value) {
        if (!sys_attribute(vm, name)) vm.sys->dict().set(vm, vm.name(name), value);
    };
    provide("meta_path", List::create(vm, state.finders->values()));
    provide("path_hooks", List::create(vm, state.path_hooks->values()));
    provide("path_importer_cache", Dict::create(vm));
    state.module = module;
    return {};
}

bool holds_just(Value list, const Tuple& items) {
    return list && list.is<List>() && list.as<List>().size() == items.size() &&
           std::equal(items.begin(), items.end(), list.as<List>().values().begin());
}

}  // namespace

constinit const ClassSpec SpecStandIn::kClass = describe_class<SpecStandIn>("ModuleSpec", kForwarding<SpecStandIn>);

SpecStandIn& describe_module(Vm& vm, Module& module, Str& name, const ModuleLocation& location) {
    SpecStandIn& spec = make_stand_ins(vm, name, location);
    spec.module = &module;
    Dict& globals = module.dict();
    globals.set(vm, vm.name("__package__"), spec.package);
    globals.set(vm, vm.name("__loader__"), spec.loader);
    globals.set(vm, vm.name("__spec__"), &spec);
    if (location.folders != nullptr) globals.set(vm, vm.name("__path__"), location.folders);
    if (location.filename != nullptr) globals.set(vm, vm.name("__file__"), location.filename);
    return spec;
}

bool is_known_to_be_initializing(Vm& vm, Module& module) {
    const Value spec = module.dict().get(vm.name("__spec__")).or_none();
    if (!spec.is_object()) return false;
    if (spec.is<SpecStandIn>()) return spec.as<SpecStandIn>().is_initializing;
    if (!vm.type_of(spec).has(kHasDict) || spec.is<Type>()) return false;
    const Value flag = attribute_dict(vm, *spec.as_object())->get(vm.name("_initializing"));
    return flag && flag != Value::boolean(false);
}

Value make_main_loader(Vm& vm, Str* filename) {
    return make_stand_ins(vm, vm.name("__main__"), {filename != nullptr ? Form::File : Form::Native, filename}).loader;
}

Status install_machinery(Vm& vm) {
    auto& state = vm.state<MachineryState>();
    if (state.module) return {};
    const TemporaryValue installing(vm, state.is_installing, true);
    return load_machinery(vm, state);
}

Result<bool> is_import_customised(Vm& vm) {
    if (!sys_attribute(vm, "meta_path") && !sys_attribute(vm, "path_hooks")) return false;
    auto& state = vm.state<MachineryState>();
    if (state.is_installing) return false;
    TRY(install_machinery(vm));
    return !holds_just(sys_attribute(vm, "meta_path"), *state.finders) ||
           !holds_just(sys_attribute(vm, "path_hooks"), *state.path_hooks);
}

Result<Value> import_through_machinery(Vm& vm, Str& name) {
    return call_machinery(vm, vm.name("find_and_load"), &name);
}

Status connect_bootstrap_module(Vm& vm, Str& name, Value module) {
    if (name.equals("_frozen_importlib")) {
        // It would otherwise look for these through the machinery that it is about to define.
        for (const std::string_view needed : {"_thread", "_warnings", "_weakref"}) TRY(import_module(vm, needed));
        TRY(call_method(vm, module, vm.name("_setup"), vm.sys, TRY(import_module(vm, "_imp"))));
    } else if (name.equals("_frozen_importlib_external")) {
        const Value bootstrap = TRY(import_module(vm, "_frozen_importlib"));
        TRY(call_method(vm, module, vm.name("_set_bootstrap_module"), bootstrap));
        TRY(set_attribute(vm, bootstrap, vm.name("_bootstrap_external"), module));
    }
    return {};
}

}  // namespace fathom
