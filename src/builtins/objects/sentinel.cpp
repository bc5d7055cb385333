#include "builtins/objects/sentinel.h"

#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/hooks.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

Sentinel* sentinel_new(Vm& vm, Type& /*type*/, Str& name, Str* shown) {
    auto* sentinel = vm.make<Sentinel>();
    sentinel->name = &name;
    sentinel->shown = shown != nullptr ? shown : &name;
    Dict* globals = current_globals(vm);
    sentinel->module = globals != nullptr ? globals->get(vm.name("__name__")).or_none() : Value::none();
    return sentinel;
}

Str* sentinel_repr(Vm& /*vm*/, Sentinel& self) { return self.shown; }
// Pickled by its name, as a global of its module.
Str* sentinel_reduce(Vm& /*vm*/, Sentinel& self) { return self.name; }
Value sentinel_deep_copy(Vm& /*vm*/, Value self, Value /*memo*/) { return self; }
Result<Value> sentinel_reflected_or(Vm& vm, Value self, Value other) { return make_union(vm, other, self); }

Result<Value> get_module(Vm& vm, Sentinel& self) {
    if (!self.module) return vm.raise(AttributeError, "'sentinel' object has no attribute '__module__'");
    return self.module;
}

Status set_module(Vm& vm, Sentinel& self, Value module) {
    if (!module && !self.module) return vm.raise(AttributeError, "__module__");
    self.module = module;
    return {};
}

constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, name, /, *, repr=None)", sentinel_new>(),
    method<"__repr__(self, /)", sentinel_repr>(),
    method<"__or__(self, value, /)", make_union>(),
    method<"__ror__(self, value, /)", sentinel_reflected_or>(),
    method<"__copy__(self, /)", binder::return_self>(),
    method<"__deepcopy__(self, memo, /)", sentinel_deep_copy>(),
    method<"__reduce__(self, /)", sentinel_reduce>(),
    member<"__name__", &Sentinel::name>(),
    property<"__module__", get_module, set_module>(),
};

}  // namespace

constinit const ClassSpec Sentinel::kClass = describe_class<Sentinel>("sentinel", kDefinitions);

}  // namespace fathom
