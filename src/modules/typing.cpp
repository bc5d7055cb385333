// The `_typing` module: the classes that syntax makes, and the function that makes calling a NewType cheap.
#include "builtins/typing/typing.h"
#include "builtins/types/type_arguments.h"
#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"

namespace fathom {
namespace {

constexpr Definition kFunctions[] = {function<"_idfunc(x, /)", binder::return_self>()};

}  // namespace

Status initialize_typing(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    for (const ClassSpec* spec : {&kTypeVarClass, &kTypeVarTupleClass, &kParamSpecClass, &kParamSpecArgsClass,
                                  &kParamSpecKwargsClass, &TypeAlias::kClass, &kUnionClass}) {
        module.add_class(vm, *spec);
    }
    module.add(vm, "Generic", TRY(generic_class(vm)));
    module.add(vm, "NoDefault", no_default(vm));
    return {};
}

}  // namespace fathom
