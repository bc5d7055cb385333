// The module `_operator`: https://docs.python.org/3.15/library/operator.html

#include "builtins/containers/sequence.h"
#include "modules/operator/getters.h"
#include "runtime/binding/module.h"
#include "runtime/containers/dict.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

template <BinaryOperator Operation>
Result<Value> binary(Vm& vm, Value left, Value right) {
    return binary_operation(vm, Operation, left, right);
}

template <BinaryOperator Operation>
Result<Value> in_place(Vm& vm, Value left, Value right) {
    return in_place_operation(vm, Operation, left, right);
}

template <UnaryOperator Operation>
Result<Value> unary(Vm& vm, Value operand) {
    return unary_operation(vm, Operation, operand);
}

template <Comparison Which>
Result<Value> comparison(Vm& vm, Value left, Value right) {
    return compare(vm, Which, left, right);
}

template <bool Expected>
bool has_truth(Vm& /*vm*/, bool truth) {
    return truth == Expected;
}

template <bool Expected>
bool is_identical(Vm& /*vm*/, Value left, Value right) {
    return (left == right) == Expected;
}

template <bool Expected>
bool is_none(Vm& /*vm*/, Value value) {
    return value.is_none() == Expected;
}

template <Result<Value> (*Add)(Vm&, Value, Value)>
Result<Value> concatenate_sequences(Vm& vm, Value left, Value right) {
    if (!vm.type_of(left).special(Special::GetItem) || left.is<Dict>()) {
        return vm.raise(TypeError, "'{}' object can't be concatenated", vm.type_of(left));
    }
    return Add(vm, left, right);
}

Result<Value> searched_iterator(Vm& vm, Value iterable) {
    if (!is_iterable(vm, iterable)) {
        return vm.raise(TypeError, "argument of type '{}' is not iterable", vm.type_of(iterable));
    }
    return get_iterator(vm, iterable);
}

Result<size_t> count_of(Vm& vm, Value iterable, Value needle) {
    return count_in_iterator(vm, TRY(searched_iterator(vm, iterable)), needle);
}

Result<size_t> index_of(Vm& vm, Value iterable, Value needle) {
    return index_in_iterator(vm, TRY(searched_iterator(vm, iterable)), needle);
}

Result<Value> estimate_length(Vm& vm, Value object, int64_t fallback) {
    const size_t length = TRY(length_hint(vm, object, kNotFound));
    return make_int(vm, length == kNotFound ? fallback : static_cast<int64_t>(length));
}

Result<Value> call_object(Vm& vm, Value callable, Values arguments, Keywords keywords) {
    return call_with(vm, callable, arguments, keywords);
}

// The time taken depends only on the length of `right`.
bool equal_in_constant_time(Vm& vm, std::string_view left, std::string_view right) {
    vm.poll_bytes(right.size());
    volatile int difference = left.size() == right.size() ? 0 : 1;
    if (left.size() != right.size()) left = right;
    for (size_t index = 0; index < right.size(); ++index) difference = difference | (left[index] ^ right[index]);
    return difference == 0;
}

Result<bool> compare_digest(Vm& vm, Value left, Value right) {
    if (left.is<Str>() && right.is<Str>()) {
        if (!left.as<Str>().is_ascii || !right.as<Str>().is_ascii) {
            return vm.raise(TypeError, "comparing strings with non-ASCII characters is not supported");
        }
        return equal_in_constant_time(vm, left.as<Str>().latin1(), right.as<Str>().latin1());
    }
    if (!has_buffer(left) && !has_buffer(right)) {
        return vm.raise(TypeError, "unsupported operand types(s) or combination of types: '{}' and '{}'",
                        vm.type_of(left), vm.type_of(right));
    }
    const Buffer first = TRY(buffer_of(vm, left));
    return equal_in_constant_time(vm, first.view(), TRY(buffer_of(vm, right)).view());
}

using enum BinaryOperator;
using enum UnaryOperator;
using enum Comparison;

constexpr Definition kFunctions[] = {
    function<"add(a, b, /)", binary<Add>>(),
    function<"sub(a, b, /)", binary<Subtract>>(),
    function<"mul(a, b, /)", binary<Multiply>>(),
    function<"matmul(a, b, /)", binary<MatrixMultiply>>(),
    function<"truediv(a, b, /)", binary<TrueDivide>>(),
    function<"floordiv(a, b, /)", binary<FloorDivide>>(),
    function<"mod(a, b, /)", binary<Modulo>>(),
    function<"pow(a, b, /)", binary<Power>>(),
    function<"lshift(a, b, /)", binary<ShiftLeft>>(),
    function<"rshift(a, b, /)", binary<ShiftRight>>(),
    function<"and_(a, b, /)", binary<BitAnd>>(),
    function<"or_(a, b, /)", binary<BitOr>>(),
    function<"xor(a, b, /)", binary<BitXor>>(),
    function<"iadd(a, b, /)", in_place<Add>>(),
    function<"isub(a, b, /)", in_place<Subtract>>(),
    function<"imul(a, b, /)", in_place<Multiply>>(),
    function<"imatmul(a, b, /)", in_place<MatrixMultiply>>(),
    function<"itruediv(a, b, /)", in_place<TrueDivide>>(),
    function<"ifloordiv(a, b, /)", in_place<FloorDivide>>(),
    function<"imod(a, b, /)", in_place<Modulo>>(),
    function<"ipow(a, b, /)", in_place<Power>>(),
    function<"ilshift(a, b, /)", in_place<ShiftLeft>>(),
    function<"irshift(a, b, /)", in_place<ShiftRight>>(),
    function<"iand(a, b, /)", in_place<BitAnd>>(),
    function<"ior(a, b, /)", in_place<BitOr>>(),
    function<"ixor(a, b, /)", in_place<BitXor>>(),
    function<"neg(a, /)", unary<Negate>>(),
    function<"pos(a, /)", unary<Positive>>(),
    function<"inv(a, /)", unary<Invert>>(),
    function<"invert(a, /)", unary<Invert>>(),
    function<"abs(a, /)", unary<Absolute>>(),
    function<"lt(a, b, /)", comparison<Less>>(),
    function<"le(a, b, /)", comparison<LessEqual>>(),
    function<"eq(a, b, /)", comparison<Equal>>(),
    function<"ne(a, b, /)", comparison<NotEqual>>(),
    function<"gt(a, b, /)", comparison<Greater>>(),
    function<"ge(a, b, /)", comparison<GreaterEqual>>(),
    function<"truth(a, /)", has_truth<true>>(),
    function<"not_(a, /)", has_truth<false>>(),
    function<"is_(a, b, /)", is_identical<true>>(),
    function<"is_not(a, b, /)", is_identical<false>>(),
    function<"is_none(a, /)", is_none<true>>(),
    function<"is_not_none(a, /)", is_none<false>>(),
    function<"index(a, /)", to_integer>(),
    function<"concat(a, b, /)", concatenate_sequences<binary<Add>>>(),
    function<"iconcat(a, b, /)", concatenate_sequences<in_place<Add>>>(),
    function<"contains(a, b, /)", contains>(),
    function<"countOf(a, b, /)", count_of>(),
    function<"indexOf(a, b, /)", index_of>(),
    function<"getitem(a, b, /)", get_item>(),
    function<"setitem(a, b, c, /)", set_item>(),
    function<"delitem(a, b, /)", delete_item>(),
    function<"length_hint(obj, default=0, /)", estimate_length>(),
    function<"call(obj, /, *args, **kwargs)", call_object>(),
    function<"_compare_digest(a, b, /)", compare_digest>(),
};

}  // namespace

Status initialize_operator(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    module.add_class(vm, kAttributeGetterClass);
    module.add_class(vm, kItemGetterClass);
    module.add_class(vm, kMethodCallerClass);
    return {};
}

}  // namespace fathom
