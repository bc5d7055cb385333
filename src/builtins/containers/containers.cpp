// Support for pickling containers and their iterators.

#include "builtins/containers/containers.h"

namespace fathom {

Result<Value> builtin_named(Vm& vm, Literal name) {
    const Value function = vm.builtins->get(vm.name(name));
    if (!function) return vm.raise(AttributeError, "{}", vm.name(name));
    return function;
}

Result<Value> pickled_state(Vm& vm, Object& object) { return call_method(vm, &object, vm.name("__getstate__")); }

Result<Value> reduce_to_iter(Vm& vm, Value remaining) {
    return Tuple::of(vm, TRY(builtin_named(vm, "iter")), Tuple::of(vm, remaining));
}

Result<Value> reduce_by_draining(Vm& vm, Value iterator) { return reduce_to_iter(vm, TRY(to_list(vm, iterator))); }

}  // namespace fathom
