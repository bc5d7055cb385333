// The `_typing` module: the function that makes calling a NewType cheap.
#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"

namespace fathom {
namespace {

constexpr Definition kFunctions[] = {function<"_idfunc(x, /)", binder::return_self>()};

}  // namespace

Status initialize_typing(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    return {};
}

}  // namespace fathom
