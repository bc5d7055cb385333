// The classes of native functions: free, as a class holds them, and bound to an object.
//
// `len` and `[].append` are both of the class builtin_function_or_method, so its methods take either layout.
#include "builtins/documentation/documentation.h"
#include "builtins/objects/names.h"
#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/containers/dict.h"
#include "runtime/types/descriptor.h"

namespace fathom {
namespace {

NativeFunction& function_of(Value self) {
    return (self.is<BoundMethod>() ? self.as<BoundMethod>().function : self).as<NativeFunction>();
}

Value get_self(Vm& /*vm*/, Value self) {
    if (self.is<BoundMethod>()) return self.as<BoundMethod>().self;
    const NativeFunction& function = self.as<NativeFunction>();
    return function.definition->role == Role::Constructor ? function.owner.value() : function.module.or_none();
}

Str* get_name(Vm& vm, Value self) { return &intern(vm, function_of(self).definition->name()); }

Str* get_qualified_name(Vm& vm, Value self) {
    const Type* owner = function_of(self).owner;
    if (self.is<BoundMethod>() && &vm.type_of(self) == &vm.type<NativeFunction>()) {
        const Value object = self.as<BoundMethod>().self;
        owner = object.is<Type>() ? &object.as<Type>() : &vm.type_of(object);
    }
    return owner != nullptr ? format_text(vm, "{}.{}", owner->qualified_name, get_name(vm, self)) : get_name(vm, self);
}

Result<Value> get_module(Vm& vm, Value self) {
    if (const NativeFunction& function = function_of(self);
        function.definition->role == Role::StaticMethod && function.owner != nullptr)
        return get_attribute(vm, function.owner, vm.name("__module__"));
    const Value module = function_of(self).module;
    return module ? module.as<Module>().dict().get(vm.name("__name__")).or_none() : Value::none();
}

Value get_owner(Vm& /*vm*/, Value self) { return function_of(self).owner; }

Value get_docstring(Vm& vm, Value self) { return docstring_of(vm, function_of(self)); }
Value get_text_signature(Vm& vm, Value self) { return text_signature_of(vm, function_of(self)); }

Result<Value> native_call(Vm& vm, Value self, Values positional, Keywords keywords) {
    return call_with(vm, self, positional, keywords);
}

template <bool IsEqual>
Value native_compare(Vm& vm, Value self, Value other) {
    if (&vm.type_of(self) != &vm.type_of(other)) return Value::not_implemented();
    return Value::boolean((&function_of(self) == &function_of(other) && get_self(vm, self) == get_self(vm, other)) ==
                          IsEqual);
}

Hash native_hash(Vm& vm, Value self) {
    return identity_hash(vm, &function_of(self)) ^ identity_hash(vm, get_self(vm, self)) * 3;
}

Str* native_repr(Vm& vm, Value self) {
    const Value object = get_self(vm, self);
    const Str* name = get_name(vm, self);
    if (!self.is<BoundMethod>() && !object.is<Type>()) return format_text(vm, "<built-in function {}>", name);
    const char* format = &vm.type_of(self) == &vm.type<NativeFunction>()
                             ? "<built-in method {} of {} object at 0x{x}>"
                             : "<method-wrapper '{}' of {} object at 0x{x}>";
    return format_text(vm, format, name, vm.type_of(object), identity_of(vm, object));
}

Result<Value> native_reduce(Vm& vm, Value self) {
    if (Type& type = vm.type_of(self); type.native == &kClassMethodDescriptorClass) {
        return vm.raise(TypeError, "cannot pickle '{}' object", type);
    }
    const Value holder = self.is<BoundMethod>() ? get_self(vm, self) : get_owner(vm, self);
    return holder ? reduce_to_getattr(vm, holder, get_name(vm, self)) : get_name(vm, self);
}

Result<Value> descriptor_get(Vm& vm, NativeFunction& self, Value instance, Value owner) {
    if (instance.is_none() && owner.is_none()) return vm.raise(TypeError, "__get__(None, None) is invalid");
    const Value type = owner.is_none() ? &vm.type_of(instance) : owner;
    const Value receiver = !self.binds_self ? type : instance.is_none() ? Value() : instance;
    if (receiver && !NativeCall::check_receiver(vm, self, receiver)) return Raised{};
    return bind_descriptor(vm, &self, receiver, type);
}

Str* descriptor_repr(Vm& vm, NativeFunction& self) {
    const bool is_special = self.shape()->native == &kWrapperDescriptorClass;
    return format_text(vm, "<{} '{}' of '{}' objects>", is_special ? "slot wrapper" : "method", self.definition->name(),
                       *self.owner);
}

constexpr Definition kCommon[] = {
    method<"__call__(self, /, *args, **kwargs)", native_call>(),
    method<"__reduce__(self, /)", native_reduce>(),
    property<"__doc__", get_docstring>(),
    property<"__name__", get_name>(),
    property<"__qualname__", get_qualified_name>(),
    property<"__text_signature__", get_text_signature>(),
};
constexpr Definition kOfBound[] = {
    method<"__repr__(self, /)", native_repr>(),
    method<"__eq__(self, value, /)", native_compare<true>>(),
    method<"__ne__(self, value, /)", native_compare<false>>(),
    method<"__hash__(self, /)", native_hash>(),
    property<"__self__", get_self>(),
};
constexpr Definition kOfUnbound[] = {
    method<"__repr__(self, /)", descriptor_repr>(),
    method<"__get__(self, instance, owner=None, /)", descriptor_get>(),
};
constexpr Definition kModule[] = {property<"__module__", get_module>()};
constexpr Definition kOwner[] = {property<"__objclass__", get_owner>()};

constexpr auto kFunctionDefinitions = join_definitions(kCommon, kOfBound, kModule);
constexpr auto kWrapperDefinitions = join_definitions(kCommon, kOfBound, kOwner);
constexpr auto kDescriptorDefinitions = join_definitions(kCommon, kOfUnbound, kOwner);

}  // namespace

constinit const ClassSpec NativeFunction::kClass =
    describe_class<NativeFunction>("builtin_function_or_method", kFunctionDefinitions, kWeakReferable);
constinit const ClassSpec kMethodWrapperClass = describe_class<BoundMethod>("method-wrapper", kWrapperDefinitions);
constinit const ClassSpec kMethodDescriptorClass =
    describe_class<NativeFunction>("method_descriptor", kDescriptorDefinitions);
constinit const ClassSpec kWrapperDescriptorClass =
    describe_class<NativeFunction>("wrapper_descriptor", kDescriptorDefinitions);
constinit const ClassSpec kClassMethodDescriptorClass =
    describe_class<NativeFunction>("classmethod_descriptor", kDescriptorDefinitions);

}  // namespace fathom
