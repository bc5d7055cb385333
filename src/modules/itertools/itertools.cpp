#include "modules/itertools/itertools.h"

namespace fathom {

Status initialize_itertools(Vm& vm, Module& module) {
    itertools::add_endless_iterators(vm, module);
    itertools::add_selecting_iterators(vm, module);
    itertools::add_combining_iterators(vm, module);
    itertools::add_splitting_iterators(vm, module);
    itertools::add_combinatoric_iterators(vm, module);
    return {};
}

}  // namespace fathom
