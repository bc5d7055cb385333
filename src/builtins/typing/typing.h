// The objects that the syntax of generics makes, and that `typing` takes from `_typing`. They leave the rules of
// substitution to that module. https://docs.python.org/3.15/library/typing.html#building-generic-types-and-type-aliases
#pragma once

#include "bytecode/opcodes.h"
#include "runtime/object.h"
#include "runtime/vm.h"

namespace fathom {

// A value that was given, or that a function computes when it is first needed. It may have neither.
struct LazyValue {
    Slot value;
    Slot function;

    // Empty if it has neither.
    Result<Value> get(Vm& vm);
    // What `evaluate_bound` and its like show: a function of the format, or None.
    Value evaluator(Vm& vm) const;
    void trace(Tracer& trace) const { trace(value, function); }
};

// The layout of TypeVar, ParamSpec and TypeVarTuple.
struct TypeVariable : Object {
    Field<Str> name;
    LazyValue bound;
    LazyValue constraints;
    LazyValue default_value;
    bool is_covariant;
    bool is_contravariant;
    bool infers_variance;

    void trace(Tracer& trace) const {
        trace(name);
        for (const LazyValue* part : {&bound, &constraints, &default_value}) part->trace(trace);
    }
};

struct TypeAlias : Object {
    static const ClassSpec kClass;

    Field<Str> name;
    Field<Str> qualified_name;
    Field<Tuple> type_parameters;
    LazyValue value;
    Slot module;  // empty while it is that of the function

    void trace(Tracer& trace) const {
        trace(name, qualified_name, type_parameters, module);
        value.trace(trace);
    }
};

extern const ClassSpec kTypeVarClass;
extern const ClassSpec kParamSpecClass;
extern const ClassSpec kTypeVarTupleClass;
extern const ClassSpec kParamSpecArgsClass;
extern const ClassSpec kParamSpecKwargsClass;

Value no_default(Vm& vm);
Result<Type*> generic_class(Vm& vm);

// An attribute of `typing`, which is imported if need be.
Result<Value> from_typing(Vm& vm, Literal name);
// The value as a type: None becomes its class, and a string a forward reference.
Result<Value> check_type(Vm& vm, Value value, Literal complaint);
// typing.Unpack[value]
Result<Value> unpacked(Vm& vm, Value value);
// `__iter__`, which yields that once.
Result<Value> iterate_unpacked(Vm& vm, Value self);
// Type parameters as a subscript, in which each TypeVarTuple is unpacked.
Result<Tuple*> as_subscript(Vm& vm, Tuple& parameters);
// `__name__` of the calling code, or None.
Value calling_module(Vm& vm);

// These take the inputs of Construct.
Value make_type_parameter(Vm& vm, Construction construction, Values parts);
Value make_type_alias(Vm& vm, Values parts);

}  // namespace fathom
