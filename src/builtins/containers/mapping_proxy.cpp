// A read-only view of a mapping: https://docs.python.org/3.15/library/types.html#types.MappingProxyType

#include "builtins/containers/containers.h"
#include "runtime/binding/binding.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

struct MappingProxy : Object {
    Slot mapping;

    void trace(Tracer& trace) const { trace(mapping); }
};

Result<Value> proxy_new(Vm& vm, Type& /*type*/, Value mapping) {
    if (!vm.type_of(mapping).special(Special::GetItem) || mapping.is<List>() || mapping.is<Tuple>()) {
        return vm.raise(TypeError, "mappingproxy() argument must be a mapping, not {}", vm.type_of(mapping));
    }
    return make_mapping_proxy(vm, mapping);
}

Result<Str*> proxy_repr(Vm& vm, MappingProxy& self) {
    return format_text(vm, "mappingproxy({})", TRY(repr(vm, self.mapping)));
}

Result<Str*> proxy_str(Vm& vm, MappingProxy& self) { return to_str(vm, self.mapping); }
Result<Hash> proxy_hash(Vm& vm, MappingProxy& self) { return hash_of(vm, self.mapping); }
Result<Value> proxy_iter(Vm& vm, MappingProxy& self) { return get_iterator(vm, self.mapping); }
Result<size_t> proxy_length(Vm& vm, MappingProxy& self) { return length_of(vm, self.mapping); }
Result<bool> proxy_contains(Vm& vm, MappingProxy& self, Value key) { return contains(vm, self.mapping, key); }
Result<Value> proxy_get_item(Vm& vm, MappingProxy& self, Value key) { return get_item(vm, self.mapping, key); }

// An operator hands each operand to the other's methods. The dict of a class must never get out that way, because
// caches rely on seeing every change to it.
Value fit_to_hand_out(Vm& vm, Value operand, Value other) {
    if (vm.type_of(operand).native != &kMappingProxyClass) return operand;
    const Value mapping = operand.as<MappingProxy>().mapping;
    return mapping.is_exactly<Dict>() && !other.is_exactly<Dict>() ? Value(mapping.as<Dict>().copy(vm)) : mapping;
}

template <Comparison Which>
Result<Value> proxy_compare(Vm& vm, MappingProxy& self, Value other) {
    if (!is_equality(Which)) return Value::not_implemented();
    return compare(vm, Which, fit_to_hand_out(vm, &self, other), other);
}

Result<Value> proxy_get(Vm& vm, MappingProxy& self, Value key, Value fallback) {
    return call_method(vm, self.mapping, vm.name("get"), key, fallback);
}

template <FixedText Name>
Result<Value> forward(Vm& vm, MappingProxy& self) {
    return call_method(vm, self.mapping, vm.name(Name.characters));
}

Result<Value> proxy_or(Vm& vm, Value left, Value right) {
    return binary_operation(vm, BinaryOperator::BitOr, fit_to_hand_out(vm, left, right),
                            fit_to_hand_out(vm, right, left));
}

Result<Value> proxy_reflected_or(Vm& vm, Value self, Value other) { return proxy_or(vm, other, self); }

Result<Value> proxy_or_in_place(Vm& vm, MappingProxy& self, Value /*other*/) {
    return vm.raise(TypeError, "'|=' is not supported by {}; use '|' instead", self.type());
}

constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, /, mapping)", proxy_new>(),
    method<"__repr__(self, /)", proxy_repr>(),
    method<"__str__(self, /)", proxy_str>(),
    method<"__hash__(self, /)", proxy_hash>(),
    FATHOM_COMPARISON_METHODS(proxy_compare),
    method<"__iter__(self, /)", proxy_iter>(),
    method<"__reversed__(self, /)", forward<"__reversed__">>(),
    method<"__len__(self, /)", proxy_length>(),
    method<"__contains__(self, key, /)", proxy_contains>(),
    method<"__getitem__(self, key, /)", proxy_get_item>(),
    method<"__or__(self, value, /)", proxy_or>(),
    method<"__ror__(self, value, /)", proxy_reflected_or>(),
    method<"__ior__(self, value, /)", proxy_or_in_place>(),
    method<"get(self, key, default=None, /)", proxy_get>(),
    method<"keys(self, /)", forward<"keys">>(),
    method<"values(self, /)", forward<"values">>(),
    method<"items(self, /)", forward<"items">>(),
    method<"copy(self, /)", forward<"copy">>(),
    generic_alias_method(),
};

}  // namespace

constinit const ClassSpec kMappingProxyClass =
    describe_class<MappingProxy>("mappingproxy", kDefinitions, kMatchesMapping);

Value make_mapping_proxy(Vm& vm, Value mapping) {
    auto* proxy = vm.make<MappingProxy>(vm.type(kMappingProxyClass));
    proxy->mapping = mapping;
    return proxy;
}

}  // namespace fathom
