// The class `module`.
#include "runtime/binding/module.h"

#include "builtins/objects/annotations.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/hooks.h"
#include "runtime/protocols/iteration.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

Module* module_new(Vm& vm, Type& type, Values /*positional*/, Keywords /*keywords*/) {
    auto* module = vm.make<Module>(type);
    attribute_dict(vm, *module)->is_watched = true;
    return module;
}

void module_init(Vm& vm, Module& self, Str& name, Value docstring) {
    const Dict& usual = Module::create(vm, name)->dict();
    for (size_t position = 0; const DictEntry* entry = usual.next(position);)
        self.dict().set(vm, entry->key.as<Str>(), entry->value);
    self.dict().set(vm, vm.name("__doc__"), docstring);
}

Result<Str*> repr_by_importlib(Vm& vm, Module& self) {
    const Value bootstrap = TRY(import_module(vm, "importlib._bootstrap"));
    return to_str(vm, TRY(call_method(vm, bootstrap, vm.name("_module_repr"), &self)));
}

Result<Str*> module_repr(Vm& vm, Module& self) {
    const Value name = self.dict().get(vm.name("__name__"));
    const Str* shown = name ? TRY(repr(vm, name)) : &vm.name("'?'");
    const Value file = self.dict().get(vm.name("__file__"));
    if (!file.is_absent_or_none()) return format_text(vm, "<module {} from {}>", shown, TRY(repr(vm, file)));
    const Value spec = self.dict().get(vm.name("__spec__"));
    const Value origin = spec.is_absent_or_none() ? Value() : TRY(find_attribute(vm, spec, vm.name("origin")));
    if (origin && origin.is<Str>()) return format_text(vm, "<module {} ({})>", shown, origin.as<Str>());
    if (origin && origin.is_none()) {  // a namespace package, perhaps
        return repr_by_importlib(vm, self);
    }
    const Value loader = self.dict().get(vm.name("__loader__"));
    if (!loader.is_absent_or_none()) return format_text(vm, "<module {} ({})>", shown, TRY(repr(vm, loader)));
    return format_text(vm, "<module {}>", shown);
}

Result<Value> module_dir(Vm& vm, Module& self) {
    const Value names = TRY(get_attribute(vm, &self, vm.name("__dict__")));
    if (!names.is<Dict>()) return vm.raise(TypeError, "<module>.__dict__ is not a dictionary");
    if (const Value hook = names.as<Dict>().get(vm.name("__dir__"))) return call(vm, hook);
    return to_list(vm, names);
}

constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, /, *args, **kwargs)", module_new>(),
    method<"__init__(self, /, name, doc=None)", module_init>(),
    method<"__repr__(self, /)", module_repr>(),
    method<"__dir__(self, /)", module_dir>(),
    property<"__annotations__", get_module_annotations, set_module_annotations>(),
    property<"__annotate__", get_module_annotate, set_module_annotate>(),
};

}  // namespace

constinit const ClassSpec Module::kClass =
    describe_class<Module>("module", kDefinitions, kSubclassable | kHasDict | kWeakReferable);

}  // namespace fathom
