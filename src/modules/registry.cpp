#include "modules/registry.h"

namespace fathom {

#define FATHOM_NATIVE_MODULE(name, function) Status function(Vm&, Module&);
#include "modules/registry.def"
#undef FATHOM_NATIVE_MODULE

std::span<const NativeModule> native_modules() {
    static constexpr NativeModule kModules[] = {
#define FATHOM_NATIVE_MODULE(name, function) {name, function},
#include "modules/registry.def"
#undef FATHOM_NATIVE_MODULE
    };
    return kModules;
}

}  // namespace fathom
