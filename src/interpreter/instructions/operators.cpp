// Operators, comparisons and subscripts. A special method written in Python runs without leaving the dispatch loop.
#include "runtime/protocols/operators.h"

#include <algorithm>

#include "interpreter/fast_paths.h"
#include "interpreter/frames.h"
#include "interpreter/instructions/handlers.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/set.h"
#include "runtime/containers/slice.h"
#include "runtime/containers/tuple.h"
#include "runtime/guard/test_guard.h"
#include "runtime/numbers/numbers.h"
#include "runtime/protocols/protocols.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"
#include "runtime/types/type.h"

namespace fathom::handlers {
namespace {

// Only an instance of a class that a program defined can have a special method in Python.
bool may_have_python_methods(Value value) { return value.is_object() && value.as_object()->is_derived(); }

Function* python_function(Value method) { return method ? method.try_as<Function>() : nullptr; }

NativeFunction* native_method(Value method) {
    NativeFunction* native = method ? method.try_as<NativeFunction>() : nullptr;
    return native != nullptr && native->binds_self ? native : nullptr;
}

Function* python_method(Value self, Special special) {
    return may_have_python_methods(self) ? python_function(self.as_object()->type().special(special)) : nullptr;
}

[[gnu::always_inline]] inline Result<bool> is_among(Vm& vm, Value container, Value item) {
    const Answer answer = fast::search_sequence(container, item);
    return answer != Answer::Unknown ? Result<bool>(answer == Answer::Yes) : contains(vm, container, item);
}

}  // namespace

Next matrix_multiply(Vm& vm, InstructionView current) {
    return apply_binary(vm, current, BinaryOperator::MatrixMultiply, current.b(), current.c());
}

Next apply_binary(Vm& vm, InstructionView current, BinaryOperator operation, Value left, Value right) {
    if (is_exact_int(left) && is_exact_int(right) && operation != BinaryOperator::MatrixMultiply) {
        return current.write(TRY(integer_operation(vm, operation, {left}, {right})));
    }
    if (may_have_python_methods(left)) {
        Value first = first_binary_method(vm, operation, current.flag(), left, right);
        if (first && must_examine(vm, special_at(Special::Add, operation), first)) first = Value();
        const Value operands[] = {left, right};
        if (Function* method = python_function(first))
            return enter_method(vm, *method, operands, kFinishBinaryOperation);
        if (NativeFunction* method = native_method(first)) {
            const Value result = TRY(method->entry(vm, *method, operands, 2, nullptr));
            if (!result.is_not_implemented()) return current.write(result);
            return current.write(TRY(finish_binary_operation(vm, operation, current.flag(), left, right)));
        }
    }
    return current.write(TRY(current.flag() ? in_place_operation(vm, operation, left, right)
                                            : binary_operation(vm, operation, left, right)));
}

Next resume_binary_operation(Vm& vm, InstructionView current, Value result) {
    if (!result.is_not_implemented()) return current.write(result);
    const BinaryOperator operation = binary_operator_of(current.instruction->op);
    return current.write(
        TRY(finish_binary_operation(vm, operation, current.flag(), current.operand(1), current.operand(2))));
}

Next unary(Vm& vm, InstructionView current) {
    const auto operation = static_cast<UnaryOperator>(distance(Op::Negate, current.instruction->op));
    if (Function* method = python_method(current.b(), special_at(Special::Negate, operation))) {
        return enter_method(vm, *method, {current.from_b(), 1}, {});
    }
    return current.write(TRY(unary_operation(vm, operation, current.b())));
}

Next logical_not(Vm& vm, InstructionView current) {
    return current.write(Value::boolean(!TRY(is_true(vm, current.b()))));
}

Next jump_truth(Vm& vm, InstructionView current) {
    return current.jump_if(TRY(is_true_slowly(vm, current.a())) == current.flag());
}

Next compare(Vm& vm, InstructionView current, Comparison comparison, Value left, Value right) {
    if (may_have_python_methods(left)) {
        Function* method = python_function(first_comparison_method(vm, comparison, left, right));
        if (method != nullptr && !must_examine(vm, special_at(Special::Less, comparison), method)) {
            const Value operands[] = {left, right};
            return enter_method(vm, *method, operands, kFinishComparison);
        }
    }
    if (current.instruction->op == Op::Compare) return current.write(TRY(fathom::compare(vm, comparison, left, right)));
    return current.jump_if(TRY(comparison_holds(vm, comparison, left, right)) == current.flag());
}

Next resume_comparison(Vm& vm, InstructionView current, Value result) {
    const Op op = current.instruction->op;
    if (result.is_not_implemented()) {
        const Comparison comparison =
            op == Op::Compare ? static_cast<Comparison>(current.instruction->flag) : comparison_of_jump(op);
        const size_t first = op == Op::Compare ? 1 : 0;
        result = TRY(finish_comparison(vm, comparison, current.operand(first), current.operand(first + 1)));
    }
    return op == Op::Compare ? current.write(result) : current.jump_if(TRY(is_true(vm, result)) == current.flag());
}

Next in(Vm& vm, InstructionView current) {
    return current.write(Value::boolean(TRY(is_among(vm, current.c(), current.b())) == current.flag()));
}

Next jump_in(Vm& vm, InstructionView current) {
    return current.jump_if(TRY(is_among(vm, current.b(), current.a())) == current.flag());
}

Next get_item(Vm& vm, InstructionView current, Value container, Value key) {
    const Value operands[] = {container, key};
    if (Function* method = python_method(container, Special::GetItem)) return enter_method(vm, *method, operands, {});
    if (NativeFunction* method =
            container.is<Dict>() ? nullptr : native_method(vm.type_of(container).special(Special::GetItem))) {
        return current.write(TRY(method->entry(vm, *method, operands, 2, nullptr)));
    }
    return current.write(TRY(fathom::get_item(vm, container, key)));
}

Next set_item(Vm& vm, InstructionView current) {
    if (Function* method = python_method(current.b(), Special::SetItem)) {
        const Value operands[] = {current.b(), current.c(), current.a()};
        return enter_method(vm, *method, operands, kDiscardResult);
    }
    TRY(fathom::set_item(vm, current.b(), current.c(), current.a()));
    return current.next();
}

Next delete_item(Vm& vm, InstructionView current) {
    TRY(fathom::delete_item(vm, current.b(), current.c()));
    return current.next();
}

Next get_slice(Vm& vm, InstructionView current) {
    const Value container = current.b();
    const Value start = current.c();
    const Value stop = (&current.c())[1];
    const auto is_simple = [](Value bound) { return bound.is_small_int() || bound.is_none(); };
    const size_t* size = container.is<Dict>() || container.is<Set>() ? nullptr : plain_length(container);
    if (size == nullptr || !is_simple(start) || !is_simple(stop)) {
        return current.write(TRY(fathom::get_item(vm, container, Slice::create(vm, start, stop, Value::none()))));
    }
    const size_t begin = start.is_none() ? 0 : clamp_index(start.as_small_int(), *size);
    const size_t count = std::max(begin, stop.is_none() ? *size : clamp_index(stop.as_small_int(), *size)) - begin;
    if (container.is<List>())
        return current.write(List::create(vm, container.as<List>().values().subspan(begin, count)));
    if (count == *size) return current.write(container);
    vm.poll_bytes(count * (container.is<Tuple>() ? sizeof(Value) : 1));
    if (container.is<Str>()) return current.write(substring(vm, container.as<Str>(), begin, begin + count));
    if (container.is<Bytes>())
        return current.write(Bytes::create(vm, container.as<Bytes>().view().substr(begin, count)));
    return current.write(Tuple::create(vm, container.as<Tuple>().values().subspan(begin, count)));
}

}  // namespace fathom::handlers
