// The calls that the dispatch loop makes itself, beyond that of a function with just its parameters. Each function that
// gives null has changed nothing, and leaves the call to its handler.
#pragma once

#include "interpreter/fast_paths.h"
#include "interpreter/frames.h"
#include "runtime/protocols/attributes.h"
#include "runtime/types/descriptor.h"

namespace fathom::fast {

// The `__init__` of a class whose `__new__` is object's, if that is written in Python; or null.
FATHOM_INLINE Function* plain_initializer(Vm& vm, const Type& type) {
    const Value initializer = type.special(Special::Init);
    const bool is_plain = type.native == &Instance::kClass && has_default(vm, type, Special::New) && !type.is_abstract;
    return is_plain && initializer ? initializer.try_as<Function>() : nullptr;
}

FATHOM_INLINE Object* allocate_instance(Vm& vm, const Type& type) {
    if (!type.has_instances || type.special(Special::Finalize)) return nullptr;
    auto* instance = static_cast<Object*>(vm.heap.allocate_quickly(type.instance_shape->size));
    if (instance != nullptr) instance->header = type.instance_shape->instance_header;
    return instance;
}

FATHOM_INLINE bool can_enter(const Vm& vm, const Frame* caller, const Function& function, const Value* registers,
                             size_t count) {
    return takes_positionally(function, count) && has_room_for_frame(vm.execution, caller, *function.code, registers);
}

// Pushes the frame for a function with defaults, a bound method or a class. The register before the arguments is free.
FATHOM_INLINE Frame* enter(Vm& vm, Frame* caller, Value callee, Value* arguments, size_t count) {
    if (!callee.is_object()) return nullptr;
    Function* function = nullptr;
    Value continuation;
    if (callee.is<Function>()) {
        function = &callee.as<Function>();
        if (!can_enter(vm, caller, *function, arguments, count)) return nullptr;
    } else if (callee.is<BoundMethod>()) {
        function = callee.as<BoundMethod>().function.try_as<Function>();
        if (function == nullptr || !can_enter(vm, caller, *function, --arguments, ++count)) return nullptr;
        arguments[0] = callee.as<BoundMethod>().self;
    } else {
        if (!callee.is<Type>() || callee.as<Type>().is_native ||
            !has_type_default(vm, callee.as_object()->type(), Special::Call))
            return nullptr;
        function = plain_initializer(vm, callee.as<Type>());
        if (function == nullptr || !can_enter(vm, caller, *function, --arguments, ++count)) return nullptr;
        continuation = allocate_instance(vm, callee.as<Type>());
        if (!continuation) return nullptr;
        arguments[0] = continuation;
    }
    return push_with_defaults(vm, caller, *function, arguments, count, continuation);
}

FATHOM_INLINE Frame* enter_getter(Vm& vm, Frame* caller, Value object, const AttributeCache& cache) {
    if (!has_stamp(object, cache)) return nullptr;
    const Value getter = static_cast<const Property*>(cache.pointer)->getter;
    Value* const registers = caller->registers + caller->code->register_count;
    if (!getter || !getter.is<Function>() || !can_enter(vm, caller, getter.as<Function>(), registers, 1))
        return nullptr;
    registers[0] = object;
    return push_with_defaults(vm, caller, getter.as<Function>(), registers, 1, kReturnPastCache);
}

// What `len` gives, or empty.
FATHOM_INLINE Value try_length(Vm& vm, const Object& callee, const Value* arguments, size_t count) {
    const size_t* length =
        &callee == vm.internals().length_function && count == 1 ? plain_length(arguments[0]) : nullptr;
    return length != nullptr ? Value::small_int(*length) : Value();
}

// What `list.append` gives, or empty.
FATHOM_INLINE Value try_append(Vm& vm, const Object& callee, const Value* arguments, size_t count) {
    const bool is_done = &callee == vm.internals().append_function && count == 2 && append(arguments[0], arguments[1]);
    return is_done ? Value::none() : Value();
}

}  // namespace fathom::fast
