#include "runtime/objects/function.h"

#include "runtime/definition.h"
#include "runtime/lookup.h"
#include "runtime/objects/code.h"
#include "runtime/objects/descriptor.h"
#include "runtime/objects/dict.h"
#include "runtime/objects/str.h"

namespace fathom {

Function* Function::create(Vm& vm, Code& code) {
    const Shape& shape = *vm.type<Function>().instance_shape;
    auto* function = vm.make_with_header<Function>(shape.instance_header, shape.size);
    function->code = &code;
    function->module = code.globals->get(vm.name("__name__"));
    return function;
}

NativeFunction* NativeFunction::create(Vm& vm, const Definition& definition, Type* owner) {
    const ClassSpec* spec = &kClass;
    if (definition.role == Role::ClassMethod) spec = &kClassMethodDescriptorClass;
    if (definition.role == Role::Method) {
        const bool is_special = definition.name.starts_with("__") && intern(vm, definition.name).special != 0;
        spec = is_special ? &kWrapperDescriptorClass : &kMethodDescriptorClass;
    }
    auto* function = vm.make<NativeFunction>(vm.type(*spec));
    function->entry = definition.entry;
    function->definition = &definition;
    function->owner = owner;
    function->binds_self = definition.role == Role::Method;
    return function;
}

BoundMethod* BoundMethod::create(Vm& vm, Value function, Value self) {
    auto* method = vm.make<BoundMethod>();
    method->function = function;
    method->self = self;
    return method;
}

bool is_plain_method(Value value) {
    return value.is<Function>() || (value.is<NativeFunction>() && value.as<NativeFunction>().binds_self);
}

}  // namespace fathom
