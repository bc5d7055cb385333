// See preloading.h.
#include "modules/import/preloading.h"

#include "modules/import/finder.h"
#include "modules/import/loader.h"
#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/containers/dict.h"
#include "runtime/hooks.h"

namespace fathom {
namespace {

struct PreloadState : Object {
    static const ClassSpec kClass;

    Field<Dict> initial;    // sys.modules, as it was before
    Field<Dict> waiting;    // from name to module
    Field<Dict> imports;    // from name to the list of names that its body imported
    Field<List> recording;  // of the body that is running; null unless modules are being preloaded

    void trace(Tracer& trace) const { trace(initial, waiting, imports, recording); }
};
constinit const ClassSpec PreloadState::kClass = describe_class<PreloadState>("PreloadState");

// Importing a submodule is what makes it an attribute of its package.
void bind_submodule(Vm& vm, Str& name, Value package, Value module) {
    if (!package || !package.is<Module>()) return;
    Dict& attributes = package.as<Module>().dict();
    Str& child = intern(vm, *last_name(vm, name));
    if (module) {
        attributes.set(vm, child, module);
    } else {
        attributes.remove(vm, child);
    }
}

bool lists_name(Value names, const Str& name) {
    if (!names) return false;
    for (const Value item : names.as<List>().values()) {
        if (item.as<Str>().equals(name)) return true;
    }
    return false;
}

void hide_module(Vm& vm, PreloadState& state, Str& name, Value module) {
    state.waiting->set(vm, name, module);
    Str& package = *parent_name(vm, name);
    const Value package_imports = state.imports->get(package);
    if (!package_imports || lists_name(package_imports, name)) return;
    if (state.imports->get(name)) {
        bind_submodule(vm, name, vm.modules->get(package), Value());
    } else {
        package_imports.as<List>().append(vm, &name);  // its parent put it there by hand, as `os` does with `os.path`
    }
}

// Returns whether `random` was among them.
bool reveal_with_imports(Vm& vm, PreloadState& state, Str& name) {
    vm.guard_stack();
    const Value module = state.waiting->get(name);
    if (!module || vm.modules->get(name)) return false;
    state.waiting->find(name)->value = Value();
    vm.modules->set(vm, name, module);
    const Value imports = state.imports->get(name);
    if (!imports) return false;
    bool has_random = name.equals("random");
    Str& package = *parent_name(vm, name);
    if (!package.empty()) {
        has_random |= reveal_with_imports(vm, state, package);
        bind_submodule(vm, name, vm.modules->get(package), module);
    }
    for (const Value imported : imports.as<List>().values()) {
        has_random |= reveal_with_imports(vm, state, imported.as<Str>());
    }
    return has_random;
}

}  // namespace

void preload_modules(Vm& vm, std::span<const std::string_view> names) {
    auto& state = vm.state<PreloadState>();
    state.initial = vm.modules->copy(vm);
    state.waiting = Dict::create(vm);
    state.imports = Dict::create(vm);
    state.recording = List::create(vm);
    for (const std::string_view name : names) {
        if (import_module(vm, name).raised()) vm.take_pending();
        vm.collect();  // so that what stays lies on few pages
    }
}

void hide_preloaded_modules(Vm& vm) {
    auto& state = vm.state<PreloadState>();
    state.recording = nullptr;
    for (size_t position = 0; const DictEntry* entry = vm.modules->next(position);) {
        Str& name = entry->key.as<Str>();
        if (!state.initial->get(name)) hide_module(vm, state, name, entry->value);
    }
    vm.modules->clear(vm);
    vm.modules->reserve(vm, state.initial->size() + state.waiting->size());
    for (size_t position = 0; const DictEntry* entry = state.initial->next(position);) {
        vm.modules->set(vm, entry->key.as<Str>(), entry->value);
    }
}

Result<Value> reveal_preloaded_module(Vm& vm, Str& name) {
    auto& state = vm.state<PreloadState>();
    if (state.waiting == nullptr || !state.waiting->get(name)) return Value();
    const Budget::Uncounted uncounted(vm);
    const Budget::Undivided undivided(vm);
    if (reveal_with_imports(vm, state, name)) TRY(reseed_random(vm));
    return vm.modules->get(name);
}

Status reseed_random(Vm& vm) {
    const Budget::Uncounted uncounted(vm);
    if (const Value random = vm.modules->get(vm.name("random"))) TRY(call_method(vm, random, vm.name("seed")));
    return {};
}

void note_import(Vm& vm, Str& name) {
    List* recording = vm.state<PreloadState>().recording;
    if (recording != nullptr && !lists_name(recording, name)) recording->append(vm, &name);
}

ImportRecording::ImportRecording(Vm& vm, Str& name) : vm_(vm), outer_(vm.state<PreloadState>().recording) {
    if (outer_ == nullptr) return;
    auto& state = vm.state<PreloadState>();
    state.recording = List::create(vm);
    state.imports->set(vm, name, &*state.recording);
}

ImportRecording::~ImportRecording() {
    if (outer_ != nullptr) vm_.state<PreloadState>().recording = outer_;
}

}  // namespace fathom
