// Python classes, native and user-defined alike.
#pragma once

#include <cstdint>

#include "runtime/object.h"
#include "runtime/types/specials.h"

namespace fathom {

// The next item, or the empty Value when there are no more.
using NextFunction = Result<Value> (*)(Vm&, Object&);
// The same for an iterator of pairs, without the tuple. If it leaves `second` empty, the result is the whole item.
using NextPairFunction = Result<Value> (*)(Vm&, Object&, Value& second);

struct Type : Object {
    static constexpr Kind kKind = Kind::Type;
    using KindOwner = Type;
    static const ClassSpec kClass;

    Field<Shape> instance_shape;  // of a new instance
    NextFunction next;            // set while `__next__` is native
    NextPairFunction next_pair;
    // Does all that calling this class does, with any arguments. It is given the class's `__new__` as its callee, and
    // the arguments without the class. Only some native classes have one, and it never changes.
    NativeEntry direct_entry;
    const ClassSpec* native;  // this class's own description, or that of its nearest native base
    uint16_t flags;           // ClassFlags
    bool is_native;
    bool is_abstract;
    bool has_instances;
    bool is_of_test;     // a test or its referee made it
    bool is_of_session;  // it was made under a Timeline, and not by an import of the embedded library
    // Identifies the present state of this class and its bases, for caches. Zero until a cache asks.
    uint32_t stamp;
    uint32_t layout_size;  // the native struct and all __slots__
    Field<Type> base;      // the base whose layout this class extends; null for object
    Field<Tuple> bases;
    Field<Tuple> mro;  // never null, but empty until mro() has returned, and for good if that failed
    Field<Dict> dict;  // read it freely; write through set_type_attribute()
    Field<Str> name;
    Field<Str> qualified_name;
    Field<Tuple> slot_names;
    Field<List> subclasses;  // weak references
    Field<Shape> dictionary_shape;
    Field<Shape> stamped_shapes;
    Slot abc_state;  // for the _abc module
    Slot specials[kSpecialCount];

    // The method as the class holds it, not bound; empty if it has none.
    Value special(Special which) const { return specials[static_cast<size_t>(which)]; }
    bool has(ClassFlags flag) const { return (flags & flag) != 0; }
    bool is_subtype_of(const Type& other) const { return this == &other || has_ancestor(other); }
    bool has_ancestor(const Type& other) const;

    void trace(Tracer& trace) const;
};

// An instance of `object`, or of a class that has no other native base.
struct Instance : Object {
    static constexpr Kind kKind = Kind::Instance;
    using KindOwner = Instance;
    static const ClassSpec kClass;  // object
};

extern const ClassSpec kNoneClass;
extern const ClassSpec kNotImplementedClass;
extern const ClassSpec kEllipsisClass;

// Searches the MRO, through a cache, and runs no Python code. `name` must be interned. Empty if there is none.
Value find_in_type(Vm& vm, Type& type, Str& name);
// Stores into the class's own dict and keeps caches right, even for a native class. The empty Value deletes.
void set_type_attribute(Vm& vm, Type& type, Str& name, Value value);
// "module.qualname", or just the latter for built-ins: what a repr shows.
Str* full_type_name(Vm& vm, Type& type);
// As `class name(base): pass` in `module` would: for a native module's exception classes.
Result<Type*> create_subclass(Vm& vm, std::string_view module, std::string_view name, Values bases);
// The direct subclasses that are alive.
List* subclasses_of(Vm& vm, Type& type);

}  // namespace fathom
