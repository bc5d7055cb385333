#include "modules/import/deferred.h"

#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/hooks.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

struct DeferredModule : Object {
    static const ClassSpec kClass;

    Field<Str> name;
    Field<Str> binding;
    Field<Dict> globals;

    void trace(Tracer& trace) const { trace(name, binding, globals); }
};

Result<Value> resolve(Vm& vm, DeferredModule& self) {
    const Budget::Uncounted uncounted(vm);
    const Value module =
        TRY(import_name(vm, *self.name, *self.globals, Value::none(), Value::none(), Value::small_int(0)));
    if (self.globals->get(*self.binding) == &self) self.globals->set(vm, *self.binding, module);
    return module;
}

Result<Value> get_through(Vm& vm, DeferredModule& self, Str& name) {
    return get_attribute(vm, TRY(resolve(vm, self)), intern(vm, name));
}

Status set_through(Vm& vm, DeferredModule& self, Str& name, Value value) {
    return set_attribute(vm, TRY(resolve(vm, self)), intern(vm, name), value);
}

Status delete_through(Vm& vm, DeferredModule& self, Str& name) { return set_through(vm, self, name, Value()); }

Result<Str*> show(Vm& vm, DeferredModule& self) { return repr(vm, TRY(resolve(vm, self))); }

constexpr Definition kDefinitions[] = {
    method<"__getattribute__(self, name, /)", get_through>(),
    method<"__setattr__(self, name, value, /)", set_through>(),
    method<"__delattr__(self, name, /)", delete_through>(),
    method<"__repr__(self, /)", show>(),
};

constinit const ClassSpec DeferredModule::kClass = describe_class<DeferredModule>("_imp.DeferredModule", kDefinitions);

}  // namespace

Result<Value> defer_import(Vm& vm, Str& name, Str& binding) {
    Dict* globals = current_globals(vm);
    if (globals == nullptr) return vm.raise(RuntimeError, "defer_import() needs a calling module");
    auto* deferred = vm.make<DeferredModule>();
    deferred->name = &name;
    deferred->binding = &binding;
    deferred->globals = globals;
    return deferred;
}

}  // namespace fathom
