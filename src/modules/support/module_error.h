// The exception class of a native module, such as `struct.error`: one for each interpreter, made on first use.
#pragma once

#include "runtime/binding/binding.h"

namespace fathom {

// using StructError = ModuleError<"struct", "error">;
template <FixedText ModuleName, FixedText Name, ExceptionId Base = Exception>
struct ModuleError : Object {
    static const ClassSpec kClass;

    Field<Type> error_class;

    void trace(Tracer& trace) const { trace(error_class); }

    static Result<Type*> get(Vm& vm) {
        auto& state = vm.state<ModuleError>();
        if (state.error_class == nullptr) {
            const Value bases[] = {&vm.type(Base)};
            state.error_class = TRY(create_subclass(vm, ModuleName.view(), Name.view(), bases));
        }
        return state.error_class.get();
    }

    template <class... Pieces>
    [[gnu::cold]] static Raised raise(Vm& vm, std::string_view format, const Pieces&... pieces) {
        return vm.raise(*TRY(get(vm)), format, pieces...);
    }
};

template <FixedText ModuleName, FixedText Name, ExceptionId Base>
constinit const ClassSpec ModuleError<ModuleName, Name, Base>::kClass = describe_class<ModuleError>("module_error");

}  // namespace fathom
