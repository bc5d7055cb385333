// The built-in descriptors, and `super`.
#pragma once

#include <cstdint>

#include "runtime/object.h"
#include "runtime/vm.h"

namespace fathom {

struct NativeFunction;

// The further classes of NativeFunction and BoundMethod.
extern const ClassSpec kMethodDescriptorClass;
extern const ClassSpec kWrapperDescriptorClass;
extern const ClassSpec kClassMethodDescriptorClass;
extern const ClassSpec kMethodWrapperClass;

// What native classes hold as `__doc__`, so that their docstrings are found only when asked for.
extern const ClassSpec kClassDocstringClass;

// A native property, or one of a class's __slots__.
struct Accessor : Object {
    static const ClassSpec kClass;  // getset_descriptor

    Field<Type> owner;
    Field<Str> name;
    Field<NativeFunction> function;  // its definition has the getter and the setter; null for a slot
    uint32_t offset;                 // of a slot

    Result<Value> get(Vm& vm, Value instance) const;
    // The empty Value deletes.
    Status set(Vm& vm, Value instance, Value value) const;

    void trace(Tracer& trace) const { trace(owner, name, function); }
};
extern const ClassSpec kMemberDescriptorClass;

// Null unless the value is an Accessor of either class.
Accessor* as_accessor(Value value);

struct Property : Object {
    static const ClassSpec kClass;

    // Each is empty if absent.
    Slot getter;
    Slot setter;
    Slot deleter;
    Slot docstring;
    Slot name;
    bool has_getters_docstring;

    void trace(Tracer& trace) const { trace(getter, setter, deleter, docstring, name); }
};

// A field of a named tuple.
struct TupleGetter : Object {
    static const ClassSpec kClass;

    int64_t index;
    Slot documentation;

    void trace(Tracer& trace) const { trace(documentation); }
};

struct FunctionWrapper : Object {
    Slot function;

    void trace(Tracer& trace) const { trace(function); }
};

struct StaticMethod : FunctionWrapper {
    static const ClassSpec kClass;
};

struct ClassMethod : FunctionWrapper {
    static const ClassSpec kClass;
};

template <class Wrapper>
Wrapper* wrap_function(Vm& vm, Value function) {
    auto* wrapper = vm.make<Wrapper>();
    wrapper->function = function;
    return wrapper;
}

struct Super : Object {
    static const ClassSpec kClass;

    Field<Type> start;  // the search begins after this class
    Slot self;          // empty if unbound
    Field<Type> self_type;

    void trace(Tracer& trace) const { trace(start, self, self_type); }
};

// What the first class after `start` in the MRO of `type` holds under this name, or empty.
Value find_after(const Type& type, const Type& start, Str& name);

}  // namespace fathom
