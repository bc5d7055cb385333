// `__annotate__` and `__annotations__` of classes and modules, and what functions share with them.
// https://docs.python.org/3.15/reference/datamodel.html#object.__annotate__
#pragma once

#include "runtime/object.h"

namespace fathom {

struct Module;

// For a value that is being assigned to `__annotate__`.
Status check_annotate(Vm& vm, Value annotate);
// What `annotate` gives, or a new dict if it is empty or not callable.
Result<Dict*> evaluate_annotations(Vm& vm, Value annotate);

Result<Value> get_class_annotate(Vm& vm, Type& self);
Status set_class_annotate(Vm& vm, Type& self, Value value);
Result<Value> get_class_annotations(Vm& vm, Type& self);
Status set_class_annotations(Vm& vm, Type& self, Value value);

Result<Value> get_module_annotate(Vm& vm, Module& self);
Status set_module_annotate(Vm& vm, Module& self, Value value);
Result<Value> get_module_annotations(Vm& vm, Module& self);
Status set_module_annotations(Vm& vm, Module& self, Value value);

}  // namespace fathom
