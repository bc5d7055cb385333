// What `list[T]` and `T | None` share: their arguments, and the type variables among them.
//
// Type variables are known here by their `__typing_*__` attributes.
#pragma once

#include "runtime/containers/tuple.h"
#include "runtime/text/str_builder.h"

namespace fathom {

struct Parameterized : Object {
    Field<Tuple> arguments;
    Field<Tuple> parameters;  // found on demand

    void trace(Tracer& trace) const { trace(arguments, parameters); }
};

struct GenericAlias : Parameterized {
    static const ClassSpec kClass;

    Slot origin;
    bool is_unpacked;  // *tuple[int]

    void trace(Tracer& trace) const {
        Parameterized::trace(trace);
        trace(origin);
    }
};

extern const ClassSpec kUnionClass;

// The type variables in the arguments, each once, in order.
Result<Tuple*> parameters_of(Vm& vm, Parameterized& generic);
// The arguments of generic[subscript].
Result<Tuple*> substitute_arguments(Vm& vm, Parameterized& generic, Value subscript);
// A class by its name, and anything else by its repr.
Status append_type_argument(Vm& vm, StrBuilder& text, Value argument);
// Union[members], which takes whatever `typing` takes for a type.
Result<Value> make_checked_union(Vm& vm, Values members);
// `__or__` and `__ror__` in those terms.
Result<Value> join_checked(Vm& vm, Value left, Value right);
Result<Value> join_checked_reflected(Vm& vm, Value right, Value left);
// `__ror__`
Result<Value> make_reflected_union(Vm& vm, Value right, Value left);

}  // namespace fathom
