#include "runtime/binding/module.h"

#include "runtime/binding/definition.h"
#include "runtime/containers/dict.h"
#include "runtime/text/str.h"
#include "runtime/types/attribute_storage.h"

namespace fathom {

Dict& Module::dict() const { return slot_at(*const_cast<Module*>(this), shape()->attributes_offset).as<Dict>(); }

void Module::add(Vm& vm, std::string_view name, Value value) { dict().set(vm, intern(vm, name), value); }

void Module::add_class(Vm& vm, const ClassSpec& spec) {
    Type& type = vm.type(spec);
    dict().set(vm, *type.name, &type);
}

void Module::add_functions(Vm& vm, std::span<const Definition> functions) {
    dict().reserve(vm, dict().size() + functions.size());
    for (const Definition& definition : functions) {
        NativeFunction* function = NativeFunction::create(vm, definition);
        function->module = this;
        add(vm, definition.name(), function);
    }
}

Module* Module::create(Vm& vm, Str& name) {
    auto* module = vm.make<Module>(vm.type<Module>());
    Dict& dict = *attribute_dict(vm, *module);
    dict.is_watched = true;
    dict.set(vm, vm.name("__name__"), &name);
    for (Str* key : {&vm.name("__doc__"), &vm.name("__package__"), &vm.name("__loader__"), &vm.name("__spec__")}) {
        dict.set(vm, *key, Value::none());
    }
    return module;
}

}  // namespace fathom
