// A borrowed callable. Unlike std::function it owns no memory, so it may sit on a stack that a limit drops.
#pragma once

#include <type_traits>

namespace fathom {

template <class Signature>
class FunctionRef;

template <class Return, class... Parameters>
class FunctionRef<Return(Parameters...)> {
public:
    template <class Callable>
    requires(!std::is_same_v<Callable, FunctionRef>) FunctionRef(const Callable& callable)
        : callable_(&callable), invoke_([](const void* target, Parameters... parameters) -> Return {
              return (*static_cast<const Callable*>(target))(static_cast<Parameters>(parameters)...);
          }) {}

    Return operator()(Parameters... parameters) const {
        return invoke_(callable_, static_cast<Parameters>(parameters)...);
    }

private:
    const void* callable_;
    Return (*invoke_)(const void*, Parameters...);
};

}  // namespace fathom
