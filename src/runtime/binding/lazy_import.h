// What `lazy import` binds, until the name is first read. modules/import/lazy.cpp makes and resolves it.
//
// Only slow paths look for one. So no inline cache may point at an entry of a namespace that holds one.
#pragma once

#include "runtime/object.h"

namespace fathom {

struct Code;
struct ThreadState;

struct LazyImport : Object {
    static const ClassSpec kClass;

    Field<Str> module_name;  // absolute
    Field<Tuple> from_list;  // null if there is none
    Field<Tuple> members;    // the attributes to follow from what the import gives
    Field<Dict> globals;
    Field<Code> code;  // where it was declared; may be null
    uint32_t offset;
    const ThreadState* resolver;  // the thread that is resolving it, or null

    void trace(Tracer& trace) const { trace(module_name, from_list, members, globals, code); }
};

inline bool is_lazy_import(Value value) {
    return value && value.is_object() && value.as_object()->shape()->native == &LazyImport::kClass;
}

}  // namespace fathom
