// The native modules. Each row names a module, and the function in its folder that fills it.
#pragma once

#include <span>
#include <string_view>

#include "runtime/binding/module.h"

namespace fathom {

struct NativeModule {
    std::string_view name;
    ModuleInitializer initialize;
};

// `sys` and `builtins` are not among them: they exist from the start.
std::span<const NativeModule> native_modules();

}  // namespace fathom
