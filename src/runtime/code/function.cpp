#include "runtime/code/function.h"

#include <algorithm>

#include "runtime/binding/definition.h"
#include "runtime/code/code.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/tuple.h"
#include "runtime/internals.h"
#include "runtime/text/str.h"
#include "runtime/types/descriptor.h"
#include "runtime/types/lookup.h"

namespace fathom {
namespace {

// A constructor that fails may leave its object half made, and no finalizer must see that.
Result<Value> construct(Vm& vm, NativeFunction& callee, const Value* values, size_t count, Tuple* keyword_names) {
    vm.guard_stack();
    const NativeEntry entry = callee.definition->entry;
    const Type* type = count != 0 ? values[0].try_as<Type>() : nullptr;
    if (type == nullptr || !type->special(Special::Finalize)) return entry(vm, callee, values, count, keyword_names);
    Finalizables& finalizables = vm.internals().finalizables;
    const size_t added_before = finalizables.added_count;
    const Result<Value> made = entry(vm, callee, values, count, keyword_names);
    if (!made.raised() || finalizables.added_count < added_before) return made;
    const std::span recent =
        finalizables.entries().last(std::min(finalizables.added_count - added_before, finalizables.count));
    const auto kept_end = std::remove_if(recent.begin(), recent.end(), [&](Finalizables::Entry made_entry) {
        const bool is_unfinished = &made_entry.object()->type() == type;
        if (is_unfinished && made_entry.is_due()) --finalizables.due_count;
        return is_unfinished;
    });
    finalizables.count -= recent.end() - kept_end;
    return made;
}

}  // namespace

Function* Function::create(Vm& vm, Code& code) {
    const Shape& shape = *vm.type<Function>().instance_shape;
    auto* function = vm.make_with_header<Function>(shape.instance_header, shape.size);
    function->code = &code;
    function->module = code.globals->get(vm.name("__name__"));
    return function;
}

FunctionHints& Function::hints(Vm& vm) {
    if (annotations && !annotations.is<Tuple>()) return annotations.as<FunctionHints>();
    auto* made = vm.make<FunctionHints>();
    if (annotations) {
        Code* inner = Code::create(vm, *code->source, code->unit().child(0));
        inner->globals = code->globals.get();
        inner->builtins = code->builtins.get();
        Function* annotate = create(vm, *inner);
        if (inner->free_count != 0) annotate->closure = &annotations.as<Tuple>();
        made->annotate = annotate;
    }
    annotations = made;
    return *made;
}

NativeFunction* NativeFunction::create(Vm& vm, const Definition& definition, Type* owner) {
    const ClassSpec* spec = &kClass;
    if (definition.role == Role::ClassMethod) spec = &kClassMethodDescriptorClass;
    if (definition.role == Role::Method) {
        const bool is_special = definition.name().starts_with("__") && intern(vm, definition.name()).special != 0 &&
                                definition.name() != "__format__";
        spec = is_special ? &kWrapperDescriptorClass : &kMethodDescriptorClass;
    }
    auto* function = vm.make<NativeFunction>(vm.type(*spec));
    function->entry = definition.role == Role::Constructor ? construct : definition.entry;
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

bool is_library_function(Value value) {
    return value && value.is<Function>() && value.as<Function>().code->source->is_embedded;
}

bool is_plain_method(Value value) {
    return value.is<Function>() || (value.is<NativeFunction>() && value.as<NativeFunction>().binds_self);
}

}  // namespace fathom
