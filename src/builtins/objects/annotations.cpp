#include "builtins/objects/annotations.h"

#include "runtime/binding/module.h"
#include "runtime/containers/dict.h"
#include "runtime/protocols/attributes.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

Status check_mutable(Vm& vm, const Type& type, std::string_view name) {
    if (type.has(kMutableClass)) return {};
    return vm.raise(TypeError, "cannot set '{}' attribute of immutable type '{}'", name, type);
}

void discard(Vm& vm, Type& type, Str& name) {
    if (type.dict->get(name)) set_type_attribute(vm, type, name, {});
}

Result<Dict*> namespace_of(Vm& vm, Module& module) {
    const Value names = TRY(get_attribute(vm, &module, vm.name("__dict__")));
    if (!names.is<Dict>()) return vm.raise(TypeError, "<module>.__dict__ is not a dictionary");
    return &names.as<Dict>();
}

Result<bool> is_being_imported(Vm& vm, Dict& names) {
    const Value spec = names.get(vm.name("__spec__"));
    const Value flag = spec ? TRY(find_attribute(vm, spec, vm.name("_initializing"))) : Value();
    return flag && TRY(is_true(vm, flag));
}

}  // namespace

Status check_annotate(Vm& vm, Value annotate) {
    if (!annotate) return vm.raise(TypeError, "cannot delete __annotate__ attribute");
    if (annotate.is_none() || is_callable(vm, annotate)) return {};
    return vm.raise(TypeError, "__annotate__ must be callable or None");
}

Result<Dict*> evaluate_annotations(Vm& vm, Value annotate) {
    if (!annotate || !is_callable(vm, annotate)) return Dict::create(vm);
    const Value values = TRY(call(vm, annotate, Value::small_int(1)));
    if (!values.is<Dict>())
        return vm.raise(TypeError, "__annotate__() must return a dict, not {}", qualified_type_name(vm, values));
    return &values.as<Dict>();
}

// A class keeps both under other names, so that its instances and subclasses do not inherit them. What its body binds
// under the plain names comes first.

Result<Value> get_class_annotate(Vm& vm, Type& self) {
    if (self.is_native) return raise_missing_attribute(vm, &self, vm.name("__annotate__"));
    Value held = self.dict->get(vm.name("__annotate__"));
    if (!held) held = self.dict->get(vm.name("__annotate_func__"));
    if (held) return bind_descriptor(vm, held, {}, &self);
    set_type_attribute(vm, self, vm.name("__annotate_func__"), Value::none());
    return Value::none();
}

Status set_class_annotate(Vm& vm, Type& self, Value value) {
    TRY(check_annotate(vm, value));
    TRY(check_mutable(vm, self, "__annotate__"));
    set_type_attribute(vm, self, vm.name("__annotate_func__"), value);
    if (!value.is_none()) discard(vm, self, vm.name("__annotations_cache__"));
    return {};
}

Result<Value> get_class_annotations(Vm& vm, Type& self) {
    if (self.is_native) return raise_missing_attribute(vm, &self, vm.name("__annotations__"));
    Value held = self.dict->get(vm.name("__annotations__"));
    if (!held) held = self.dict->get(vm.name("__annotations_cache__"));
    if (held) return bind_descriptor(vm, held, {}, &self);
    Dict* values = TRY(evaluate_annotations(vm, TRY(get_attribute(vm, &self, vm.name("__annotate__")))));
    set_type_attribute(vm, self, vm.name("__annotations_cache__"), values);
    return values;
}

Status set_class_annotations(Vm& vm, Type& self, Value value) {
    TRY(check_mutable(vm, self, "__annotations__"));
    Str& plain = vm.name("__annotations__");
    Str& cache = vm.name("__annotations_cache__");
    const bool has_plain = static_cast<bool>(self.dict->get(plain));
    if (!value && !has_plain && !self.dict->get(cache)) return vm.raise_with(AttributeError, &plain);
    set_type_attribute(vm, self, has_plain ? plain : cache, value);
    if (has_plain) discard(vm, self, cache);
    discard(vm, self, vm.name("__annotate_func__"));
    discard(vm, self, vm.name("__annotate__"));
    return {};
}

Result<Value> get_module_annotate(Vm& vm, Module& self) {
    Dict& names = *TRY(namespace_of(vm, self));
    Str& name = vm.name("__annotate__");
    if (!names.get(name)) names.set(vm, name, Value::none());
    return names.get(name);
}

Status set_module_annotate(Vm& vm, Module& self, Value value) {
    TRY(check_annotate(vm, value));
    Dict& names = *TRY(namespace_of(vm, self));
    names.set(vm, vm.name("__annotate__"), value);
    if (!value.is_none()) names.remove(vm, vm.name("__annotations__"));
    return {};
}

Result<Value> get_module_annotations(Vm& vm, Module& self) {
    Dict& names = *TRY(namespace_of(vm, self));
    Str& name = vm.name("__annotations__");
    if (const Value held = names.get(name)) return held;
    const bool may_grow = TRY(is_being_imported(vm, names));
    Dict* values = TRY(evaluate_annotations(vm, names.get(vm.name("__annotate__"))));
    if (!may_grow) names.set(vm, name, values);
    return values;
}

Status set_module_annotations(Vm& vm, Module& self, Value value) {
    Dict& names = *TRY(namespace_of(vm, self));
    Str& name = vm.name("__annotations__");
    if (value) {
        names.set(vm, name, value);
    } else if (!names.remove(vm, name)) {
        return vm.raise_with(AttributeError, &name);
    }
    names.remove(vm, vm.name("__annotate__"));
    return {};
}

}  // namespace fathom
