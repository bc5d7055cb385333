#include "modules/itertools/itertools.h"

namespace fathom {

Result<Values> itertools::state_parts(Vm& vm, Value state, size_t count) {
    if (!state.is<Tuple>()) return vm.raise(TypeError, "state is not a tuple");
    const Values parts = state.as<Tuple>().values();
    if (parts.size() != count) {
        return vm.raise(TypeError, "function takes exactly {} arguments ({} given)", count, parts.size());
    }
    return parts;
}

Status initialize_itertools(Vm& vm, Module& module) {
    itertools::add_endless_iterators(vm, module);
    itertools::add_selecting_iterators(vm, module);
    itertools::add_combining_iterators(vm, module);
    itertools::add_splitting_iterators(vm, module);
    itertools::add_combinatoric_iterators(vm, module);
    return {};
}

}  // namespace fathom
