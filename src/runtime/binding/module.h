// Modules, and the description of native ones.
#pragma once

#include <string_view>

#include "runtime/object.h"

namespace fathom {

// Its attributes are always in a dict, which is watched.
struct Module : Object {
    static constexpr Kind kKind = Kind::Module;
    using KindOwner = Module;
    static const ClassSpec kClass;

    Dict& dict() const;

    void add(Vm& vm, std::string_view name, Value value);
    // Under the last part of its name.
    void add_class(Vm& vm, const ClassSpec& spec);
    void add_functions(Vm& vm, std::span<const Definition> functions);

    // With __name__, and None for __doc__, __package__, __loader__ and __spec__.
    static Module* create(Vm& vm, Str& name);
};

// A native module is a function that fills a new Module. modules/registry.cpp lists them.
using ModuleInitializer = Status (*)(Vm&, Module&);

}  // namespace fathom
