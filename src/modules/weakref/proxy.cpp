// See proxy.h. Each method finds the referent, and hands it to the ordinary protocol.
#include "modules/weakref/proxy.h"

#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/errors/exception.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

// What a proxy stands for. Any other value stands for itself.
Result<Value> unwrap(Vm& vm, Value value) {
    const ClassSpec* spec = vm.type_of(value).native;
    if (spec != &kProxyClass && spec != &kCallableProxyClass) return value;
    if (Object* referent = value.as<WeakReference>().referent) return referent;
    return vm.raise(ReferenceError, "weakly-referenced object no longer exists");
}

template <BinaryOperator Operator>
Result<Value> plain(Vm& vm, Value left, Value right) {
    return binary_operation(vm, Operator, TRY(unwrap(vm, left)), TRY(unwrap(vm, right)));
}

template <BinaryOperator Operator>
Result<Value> reflected(Vm& vm, Value right, Value left) {
    return plain<Operator>(vm, left, right);
}

template <BinaryOperator Operator>
Result<Value> in_place(Vm& vm, Value left, Value right) {
    return in_place_operation(vm, Operator, TRY(unwrap(vm, left)), TRY(unwrap(vm, right)));
}

template <UnaryOperator Operator>
Result<Value> unary(Vm& vm, Value self) {
    return unary_operation(vm, Operator, TRY(unwrap(vm, self)));
}

template <Comparison Which>
Result<Value> proxy_compare(Vm& vm, Value left, Value right) {
    return compare(vm, Which, TRY(unwrap(vm, left)), TRY(unwrap(vm, right)));
}

Result<bool> proxy_truth(Vm& vm, Value self) { return is_true(vm, TRY(unwrap(vm, self))); }
Result<Integer> proxy_index(Vm& vm, Value self) { return to_integer(vm, TRY(unwrap(vm, self))); }
Result<Str*> proxy_to_str(Vm& vm, Value self) { return to_str(vm, TRY(unwrap(vm, self))); }
Result<size_t> proxy_length(Vm& vm, Value self) { return length_of(vm, TRY(unwrap(vm, self))); }
Result<Value> proxy_iterate(Vm& vm, Value self) { return get_iterator(vm, TRY(unwrap(vm, self))); }
Result<bool> proxy_contains(Vm& vm, Value self, Value key) { return contains(vm, TRY(unwrap(vm, self)), key); }
Result<Value> proxy_get_item(Vm& vm, Value self, Value key) { return get_item(vm, TRY(unwrap(vm, self)), key); }
Status proxy_set_item(Vm& vm, Value self, Value key, Value value) {
    return set_item(vm, TRY(unwrap(vm, self)), key, value);
}
Status proxy_delete_item(Vm& vm, Value self, Value key) { return delete_item(vm, TRY(unwrap(vm, self)), key); }

template <class T>
Result<Value> convert(Vm& vm, Value self) {
    return call(vm, &vm.type<T>(), TRY(unwrap(vm, self)));
}

Result<Value> proxy_get(Vm& vm, Value self, Str& name) {
    return get_attribute(vm, TRY(unwrap(vm, self)), intern(vm, name));
}

Status proxy_set(Vm& vm, Value self, Str& name, Value value) {
    return set_attribute(vm, TRY(unwrap(vm, self)), intern(vm, name), value);
}

Status proxy_delete(Vm& vm, Value self, Str& name) { return proxy_set(vm, self, name, {}); }

Result<Value> proxy_bytes(Vm& vm, Value self) { return call_method(vm, TRY(unwrap(vm, self)), vm.name("__bytes__")); }

Result<Value> proxy_reversed(Vm& vm, Value self) {
    return call_method(vm, TRY(unwrap(vm, self)), vm.name("__reversed__"));
}

Result<Value> proxy_next(Vm& vm, Value self) {
    const Value iterator = TRY(unwrap(vm, self));
    const Value next = vm.type_of(iterator).special(Special::Next);
    if (!next) return vm.raise(TypeError, "Weakref proxy referenced a non-iterator '{}' object", vm.type_of(iterator));
    return call_unbound(vm, next, iterator);
}

Result<Value> proxy_call(Vm& vm, Value self, Values positional, Keywords keywords) {
    return call_with(vm, TRY(unwrap(vm, self)), positional, keywords);
}

Str* proxy_repr(Vm& vm, WeakReference& self) {
    if (self.referent == nullptr) return format_text(vm, "<weakproxy at 0x{x}; dead>", identity_of(vm, &self));
    return format_text(vm, "<weakproxy at 0x{x}; to '{}' at 0x{x}>", identity_of(vm, &self),
                       qualified_type_name(vm, self.referent), identity_of(vm, self.referent));
}

#define FATHOM_FORWARD_OPERATOR(name, which)                                         \
    method<"__" name "__(self, value, /)", plain<BinaryOperator::which>>(),          \
        method<"__r" name "__(self, value, /)", reflected<BinaryOperator::which>>(), \
        method<"__i" name "__(self, value, /)", in_place<BinaryOperator::which>>()

constexpr Definition kDefinitions[] = {
    FATHOM_FORWARD_OPERATOR("add", Add),
    FATHOM_FORWARD_OPERATOR("sub", Subtract),
    FATHOM_FORWARD_OPERATOR("mul", Multiply),
    FATHOM_FORWARD_OPERATOR("matmul", MatrixMultiply),
    FATHOM_FORWARD_OPERATOR("truediv", TrueDivide),
    FATHOM_FORWARD_OPERATOR("floordiv", FloorDivide),
    FATHOM_FORWARD_OPERATOR("mod", Modulo),
    FATHOM_FORWARD_OPERATOR("pow", Power),
    FATHOM_FORWARD_OPERATOR("lshift", ShiftLeft),
    FATHOM_FORWARD_OPERATOR("rshift", ShiftRight),
    FATHOM_FORWARD_OPERATOR("and", BitAnd),
    FATHOM_FORWARD_OPERATOR("or", BitOr),
    FATHOM_FORWARD_OPERATOR("xor", BitXor),
    method<"__divmod__(self, value, /)", plain<BinaryOperator::DivMod>>(),
    method<"__rdivmod__(self, value, /)", reflected<BinaryOperator::DivMod>>(),
    method<"__neg__(self, /)", unary<UnaryOperator::Negate>>(),
    method<"__pos__(self, /)", unary<UnaryOperator::Positive>>(),
    method<"__invert__(self, /)", unary<UnaryOperator::Invert>>(),
    method<"__abs__(self, /)", unary<UnaryOperator::Absolute>>(),
    FATHOM_COMPARISON_METHODS(proxy_compare),
    method<"__bool__(self, /)", proxy_truth>(),
    method<"__index__(self, /)", proxy_index>(),
    method<"__int__(self, /)", convert<BigInt>>(),
    method<"__float__(self, /)", convert<BoxedFloat>>(),
    method<"__str__(self, /)", proxy_to_str>(),
    method<"__bytes__(self, /)", proxy_bytes>(),
    method<"__repr__(self, /)", proxy_repr>(),
    method<"__len__(self, /)", proxy_length>(),
    method<"__contains__(self, key, /)", proxy_contains>(),
    method<"__getitem__(self, key, /)", proxy_get_item>(),
    method<"__setitem__(self, key, value, /)", proxy_set_item>(),
    method<"__delitem__(self, key, /)", proxy_delete_item>(),
    method<"__iter__(self, /)", proxy_iterate>(),
    method<"__next__(self, /)", proxy_next>(),
    method<"__reversed__(self, /)", proxy_reversed>(),
    method<"__getattribute__(self, name, /)", proxy_get>(),
    method<"__setattr__(self, name, value, /)", proxy_set>(),
    method<"__delattr__(self, name, /)", proxy_delete>(),
    // Last, so that the class that cannot be called may leave it out.
    method<"__call__(self, /, *args, **kwargs)", proxy_call>(),
};
#undef FATHOM_FORWARD_OPERATOR

}  // namespace

constinit const ClassSpec kProxyClass =
    describe_class<WeakReference>("weakref.ProxyType", std::span(kDefinitions).first(std::size(kDefinitions) - 1));
constinit const ClassSpec kCallableProxyClass =
    describe_class<WeakReference>("weakref.CallableProxyType", kDefinitions);

}  // namespace fathom
