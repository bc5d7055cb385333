// Making classes, and changing how they are related.
#pragma once

#include "runtime/types/type.h"

namespace fathom {

// type.__new__(metaclass, name, bases, namespace, **keywords), once the metaclass is known to be the most derived.
Result<Type*> create_class(Vm& vm, Type& metaclass, Str& name, Tuple& bases, Dict& names, const Keywords& keywords);
Result<Type*> most_derived_metaclass(Vm& vm, Type& metaclass, Tuple& bases);
// The base whose layout a class with these bases extends.
Result<Type*> choose_layout_base(Vm& vm, Tuple& bases);
// The C3 linearisation: type.mro().
Result<List*> linearize(Vm& vm, Type& type);
// Sets the MRO, through the metaclass's mro(), and all that follows from it.
Status update_mro(Vm& vm, Type& type);
// `type.__bases__ = bases`
Status replace_bases(Vm& vm, Type& type, Tuple& bases);
// Whether an instance of one class can become an instance of the other.
bool have_same_layout(const Type& first, const Type& second);

// Records that what `ancestor` holds affects `type`.
void add_subclass(Vm& vm, Type& ancestor, Type& type);
// The class and all that depend on it, each once.
List* class_and_descendants(Vm& vm, Type& type);
// Resolves all special methods from the MRO.
void update_specials(Vm& vm, Type& type);
// The `__dict__` and `__weakref__` attributes of all the classes that a program makes.
Value shared_dict_accessor(Vm& vm);
Value shared_weak_reference_accessor(Vm& vm);
void add_definition(Vm& vm, Type& type, const Definition& definition);
Status check_class_name(Vm& vm, Str& name);

}  // namespace fathom
