// Functions, native functions, bound methods, cells and the built-in descriptors.
#pragma once

#include <cstdint>

#include "runtime/object.h"
#include "runtime/vm.h"

namespace fathom {

struct Code;

struct Cell : Object {
    static constexpr Kind kKind = Kind::Cell;
    using KindOwner = Cell;
    static const ClassSpec kClass;

    Slot value;

    void trace(Tracer& trace) const { trace(value); }
};

// What only type hints need of a function.
struct FunctionHints : Object {
    static const ClassSpec kClass;

    Slot annotate;  // callable, or empty
    Field<Dict> annotations;
    Field<Tuple> type_parameters;

    void trace(Tracer& trace) const { trace(annotate, annotations, type_parameters); }
};

struct Function : Object {
    static constexpr Kind kKind = Kind::Function;
    using KindOwner = Function;
    static const ClassSpec kClass;

    Field<Code> code;  // bound to the function's globals
    Field<Tuple> closure;
    Field<Tuple> defaults;
    Field<Dict> keyword_defaults;
    Slot annotations;  // empty, the closure of an `__annotate__` that has not been asked for yet, or FunctionHints
    // These are empty while they are what the code says.
    Field<Str> name;
    Field<Str> qualified_name;
    Slot docstring;
    Slot module;

    void trace(Tracer& trace) const {
        trace(code, closure, defaults, keyword_defaults, annotations, name, qualified_name, docstring, module);
    }

    // Made on demand, from the code that the function was defined with.
    FunctionHints& hints(Vm& vm);

    // `code` must be bound.
    static Function* create(Vm& vm, Code& code);
};

// A module's function, or a class's method, as the class holds it. Its Python class depends on its role.
struct NativeFunction : Object {
    static constexpr Kind kKind = Kind::NativeFunction;
    using KindOwner = NativeFunction;
    static const ClassSpec kClass;  // builtin_function_or_method

    NativeEntry entry;
    const Definition* definition;
    Field<Type> owner;  // null for a module's function
    Slot module;        // the Module of a module's function
    bool binds_self;    // it is a method, which an instance binds

    void trace(Tracer& trace) const { trace(owner, module); }

    // For a callback that a native module hands to Python code.
    static NativeFunction* create(Vm& vm, const Definition& definition, Type* owner = nullptr);
};

struct BoundMethod : Object {
    static constexpr Kind kKind = Kind::BoundMethod;
    using KindOwner = BoundMethod;
    static const ClassSpec kClass;  // method

    Slot function;
    Slot self;

    void trace(Tracer& trace) const { trace(function, self); }

    static BoundMethod* create(Vm& vm, Value function, Value self);
};

}  // namespace fathom
