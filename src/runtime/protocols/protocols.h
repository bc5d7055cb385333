// The object protocols: what the language does with any value. Each has fast paths for the built-in types, and falls
// back on special methods. Each guards the native stack, may run Python code, and raises CPython's errors.
#pragma once

#include <cstdint>
#include <string_view>

#include "bytecode/operators.h"
#include "runtime/object.h"
#include "runtime/types/specials.h"
#include "runtime/vm.h"

namespace fathom {

// ---- Calls

Result<Value> call_with(Vm& vm, Value callable, const Arguments& arguments);
inline Result<Value> call_with(Vm& vm, Value callable, Values positional) {
    return call_with(vm, callable, Arguments{positional.data(), positional.size()});
}
// callable(*positional, **keywords); `keywords` may be null.
Result<Value> call_with(Vm& vm, Value callable, Values positional, Dict* keywords);
Result<Value> call_with(Vm& vm, Value callable, Values positional, const Keywords& keywords);
// callable(first, *arguments)
Result<Value> call_with_first(Vm& vm, Value callable, Value first, const Arguments& arguments);

template <class... Parts>
Result<Value> call(Vm& vm, Value callable, const Parts&... parts) {
    const Value values[] = {Value(parts)..., Value()};
    return call_with(vm, callable, Arguments{values, sizeof...(Parts)});
}

// values[0].name(values[1], ...), without making a bound method.
Result<Value> call_method_with(Vm& vm, Str& name, const Arguments& self_and_arguments);
template <class... Parts>
Result<Value> call_method(Vm& vm, Value self, Str& name, const Parts&... parts) {
    const Value values[] = {self, Value(parts)...};
    return call_method_with(vm, name, Arguments{values, 1 + sizeof...(Parts)});
}

// Calls what a class holds (from Type::special() or find_in_type()) as a method of values[0].
Result<Value> call_unbound_with(Vm& vm, Value method, const Arguments& self_and_arguments);
template <class... Parts>
Result<Value> call_unbound(Vm& vm, Value method, Value self, const Parts&... parts) {
    const Value values[] = {self, Value(parts)...};
    return call_unbound_with(vm, method, Arguments{values, 1 + sizeof...(Parts)});
}

bool is_callable(Vm& vm, Value value);
Dict* keywords_to_dict(Vm& vm, const Keywords& keywords);

// ---- Attributes. Names must be interned: see Vm::name() and intern().

Result<Value> get_attribute(Vm& vm, Value object, Str& name);
// Empty instead of AttributeError.
Result<Value> find_attribute(Vm& vm, Value object, Str& name);
// The empty Value deletes.
Status set_attribute(Vm& vm, Value object, Str& name, Value value);
// object.__getattribute__ and object.__setattr__
Result<Value> default_get_attribute(Vm& vm, Value object, Str& name);
Status default_set_attribute(Vm& vm, Value object, Str& name, Value value);
// A method of the object's class, bound, as the language finds `__enter__` or `__round__`. Empty if there is none.
Result<Value> find_special(Vm& vm, Value object, Str& name);
// Applies the descriptor protocol to what a class holds. `instance` is empty for access through the class.
Result<Value> bind_descriptor(Vm& vm, Value descriptor, Value instance, Value owner);
// The object's `__dict__`, or null if its class has none.
Dict* attribute_dict(Vm& vm, Object& object);

Result<bool> is_instance(Vm& vm, Value object, Value classes);
Result<bool> is_subclass(Vm& vm, Value derived, Value classes);

// ---- Operators

Result<bool> is_true_slowly(Vm& vm, Value value);
inline Result<bool> is_true(Vm& vm, Value value) {
    return value.is_bool() ? Result<bool>(value.as_bool()) : is_true_slowly(vm, value);
}

Result<Value> binary_operation(Vm& vm, BinaryOperator operation, Value left, Value right);
Result<Value> in_place_operation(Vm& vm, BinaryOperator operation, Value left, Value right);
Result<Value> ternary_power(Vm& vm, Value base, Value exponent, Value modulus);
Result<Value> unary_operation(Vm& vm, UnaryOperator operation, Value operand);

Result<Value> compare(Vm& vm, Comparison comparison, Value left, Value right);
// bool(left OP right)
Result<bool> comparison_holds(Vm& vm, Comparison comparison, Value left, Value right);

// `left is right or left == right`, as containers compare.
inline Result<bool> same_or_equal(Vm& vm, Value left, Value right) {
    if (left == right) return true;
    if (left.is_small_int() && right.is_small_int()) return false;
    return comparison_holds(vm, Comparison::Equal, left, right);
}

inline Result<bool> is_less(Vm& vm, Value left, Value right) {
    if (left.is_small_int() && right.is_small_int()) return left.as_small_int() < right.as_small_int();
    return comparison_holds(vm, Comparison::Less, left, right);
}

// The same numbers as CPython's, except for strings, bytes and identities. Never -1.
using Hash = int64_t;
inline constexpr int64_t kHashModulus = (int64_t{1} << 61) - 1;
inline constexpr Hash kHashOfNone = 0xFCA86420;

Result<Hash> hash_slowly(Vm& vm, Value value);
inline Result<Hash> hash_of(Vm& vm, Value value) {
    if (value.is_small_int() && static_cast<uint64_t>(value.as_small_int()) < kHashModulus) return value.as_small_int();
    return hash_slowly(vm, value);
}
// After hashing `key` has failed: turns a TypeError into "cannot use 'list' as a <use> (...)".
[[gnu::cold]] Raised explain_unhashable(Vm& vm, Value key, std::string_view use);
// id(), and the address in a repr. It is the same in every run.
uint64_t identity_of(Vm& vm, Value value);
// The same, or zero for an object that would have to be given one.
uint64_t known_identity_of(Vm& vm, Value value);
// Cheaper, for a key that no program sees.
uint64_t place_of(Vm& vm, Value value);
constexpr Hash hash_of_identity(uint64_t identity) { return static_cast<Hash>(identity >> 4); }
Hash identity_hash(Vm& vm, Value value);

// ---- Text

Result<Str*> repr(Vm& vm, Value value);
Result<Str*> to_str(Vm& vm, Value value);
Result<Str*> ascii_repr(Vm& vm, Value value);
// The value's class as the newer messages name it: "module.qualname", unless the module is `builtins` or `__main__`.
Str* qualified_type_name(Vm& vm, Value value);
// format(value, spec)
Result<Str*> format_value(Vm& vm, Value value, Str& spec);

// Lets a container's repr notice that it has reached itself, in constant time.
class ReprGuard {
public:
    ReprGuard(Vm& vm, Object& container);
    ReprGuard(const ReprGuard&) = delete;
    ReprGuard& operator=(const ReprGuard&) = delete;
    ~ReprGuard();
    bool is_reentered() const { return is_reentered_; }

private:
    Vm& vm_;
    Object& container_;
    bool is_reentered_;
};

// ---- Containers

Result<size_t> length_of(Vm& vm, Value container);
// len(), else __length_hint__(), else `fallback`.
Result<size_t> length_hint(Vm& vm, Value iterable, size_t fallback);
Result<Value> get_item(Vm& vm, Value container, Value key);
Status set_item(Vm& vm, Value container, Value key, Value value);
Status delete_item(Vm& vm, Value container, Value key);
Result<bool> contains(Vm& vm, Value container, Value item);

Result<Value> get_iterator(Vm& vm, Value iterable);
bool is_iterable(Vm& vm, Value value);
// The next item, or the empty Value instead of StopIteration. It counts a step.
Result<Value> next_item(Vm& vm, Value iterator);
// The same for an iterator that ends with its source: a StopIteration that was raised passes on, with its value.
Result<Value> relay_item(Vm& vm, Value iterator);

}  // namespace fathom
