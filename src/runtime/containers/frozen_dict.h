// frozendict. It is no Dict to native code, so nothing that changes a dict can be handed one by mistake.
//
// Where either will do, as in json or the namespace of type(), read it like this:
//   if (Dict* entries = entries_of_any_dict(value)) ...
// Never change such entries, and never give them to the program: copy() them first.
#pragma once

#include "runtime/containers/dict.h"

namespace fathom {

struct FrozenDict : Object {
    static const ClassSpec kClass;

    Field<Dict> entries;  // several frozendicts may share them
    Hash cached_hash;

    size_t size() const { return entries->size(); }

    void trace(Tracer& trace) const { trace(entries); }

    // Takes over a dict that the program has not seen, or shares the entries of another frozendict.
    static FrozenDict* create(Vm& vm, Type& type, Dict& entries) {
        auto* frozen = vm.make<FrozenDict>(type);
        entries.is_frozen = true;
        frozen->entries = &entries;
        return frozen;
    }
    static FrozenDict* create(Vm& vm, Dict& entries) { return create(vm, vm.type<FrozenDict>(), entries); }
};

// Of a dict, a frozendict, or an instance of a subclass of either. Null for any other value.
inline Dict* entries_of_any_dict(Value value) {
    if (value.is<Dict>()) return &value.as<Dict>();
    return value.is<FrozenDict>() ? value.as<FrozenDict>().entries.get() : nullptr;
}

}  // namespace fathom
