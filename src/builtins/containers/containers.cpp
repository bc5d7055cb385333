// Support for pickling containers and their iterators.

#include "builtins/containers/containers.h"

#include "runtime/code/builtins_lookup.h"

namespace fathom {

Tuple* prepend(Vm& vm, Value first, Values rest) {
    vm.poll_bytes(rest.size_bytes());
    Tuple* tuple = Tuple::allocate(vm, rest.size() + 1);
    tuple->slots()[0] = first;
    copy_slots(tuple->slots() + 1, rest.data(), rest.size());
    return tuple;
}

Result<Value> builtin_named(Vm& vm, Literal name) {
    const Value function = TRY(find_builtin(vm, vm.execution.frame->code, vm.name(name)));
    if (!function) return vm.raise(AttributeError, "{}", vm.name(name));
    return function;
}

Result<Value> pickled_state(Vm& vm, Object& object) { return call_method(vm, &object, vm.name("__getstate__")); }

Result<Value> reduce_to_iter(Vm& vm, Value remaining) {
    return Tuple::of(vm, TRY(builtin_named(vm, "iter")), Tuple::of(vm, remaining));
}

Result<Value> reduce_by_draining(Vm& vm, Value iterator) { return reduce_to_iter(vm, TRY(to_list(vm, iterator))); }

}  // namespace fathom
