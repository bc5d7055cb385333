// Operators, comparisons and subscripts. A special method written in Python runs without leaving the dispatch loop.
#include "runtime/operators.h"

#include <algorithm>

#include "interpreter/frames.h"
#include "interpreter/instructions/handlers.h"
#include "runtime/guard/test_guard.h"
#include "runtime/objects/bytes.h"
#include "runtime/objects/dict.h"
#include "runtime/objects/list.h"
#include "runtime/objects/numbers.h"
#include "runtime/objects/set.h"
#include "runtime/objects/slice.h"
#include "runtime/objects/str.h"
#include "runtime/objects/tuple.h"
#include "runtime/protocols.h"
#include "runtime/type.h"

namespace fathom::handlers {
namespace {

int distance(Op first, Op op) { return static_cast<int>(op) - static_cast<int>(first); }

[[gnu::always_inline]] inline Value operand(Step step, size_t index) {
    const int32_t operands[] = {step.instruction->a, step.instruction->b, step.instruction->c};
    const bool is_literal = info_of(step.instruction->op).operands[index] == Operand::Integer;
    return is_literal ? integer_operand(operands[index]) : register_at(step.frame.registers, operands[index]);
}

BinaryOperator binary_operator_of(Op op) {
    switch (op) {
        case Op::AddFloats:
        case Op::AddInteger: return BinaryOperator::Add;
        case Op::SubtractFloats:
        case Op::SubtractInteger: return BinaryOperator::Subtract;
        case Op::MultiplyFloats:
        case Op::MultiplyInteger:
        case Op::IntegerMultiply: return BinaryOperator::Multiply;
        case Op::FloorDivideInteger: return BinaryOperator::FloorDivide;
        case Op::ModuloInteger: return BinaryOperator::Modulo;
        case Op::ShiftRightInteger: return BinaryOperator::ShiftRight;
        case Op::BitAndInteger: return BinaryOperator::BitAnd;
        default: return static_cast<BinaryOperator>(distance(Op::Add, op));
    }
}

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

}  // namespace

Next matrix_multiply(Vm& vm, Step step) {
    return apply_binary(vm, step, BinaryOperator::MatrixMultiply, step.b(), step.c());
}

Next apply_binary(Vm& vm, Step step, BinaryOperator operation, Value left, Value right) {
    if (is_exact_int(left) && is_exact_int(right) && operation != BinaryOperator::MatrixMultiply) {
        return step.write(TRY(integer_operation(vm, operation, {left}, {right})));
    }
    if (may_have_python_methods(left)) {
        Value first = first_binary_method(vm, operation, step.flag(), left, right);
        if (first && must_examine(vm, special_at(Special::Add, operation), first)) first = Value();
        const Value operands[] = {left, right};
        if (Function* method = python_function(first))
            return enter_method(vm, *method, operands, kFinishBinaryOperation);
        if (NativeFunction* method = native_method(first)) {
            const Value result = TRY(method->entry(vm, *method, operands, 2, nullptr));
            if (!result.is_not_implemented()) return step.write(result);
            return step.write(TRY(finish_binary_operation(vm, operation, step.flag(), left, right)));
        }
    }
    return step.write(TRY(step.flag() ? in_place_operation(vm, operation, left, right)
                                      : binary_operation(vm, operation, left, right)));
}

Next resume_binary_operation(Vm& vm, Step step, Value result) {
    if (!result.is_not_implemented()) return step.write(result);
    const BinaryOperator operation = binary_operator_of(step.instruction->op);
    return step.write(TRY(finish_binary_operation(vm, operation, step.flag(), operand(step, 1), operand(step, 2))));
}

Next unary(Vm& vm, Step step) {
    const auto operation = static_cast<UnaryOperator>(distance(Op::Negate, step.instruction->op));
    if (Function* method = python_method(step.b(), special_at(Special::Negate, operation))) {
        return enter_method(vm, *method, {step.from_b(), 1}, {});
    }
    return step.write(TRY(unary_operation(vm, operation, step.b())));
}

Next logical_not(Vm& vm, Step step) { return step.write(Value::boolean(!TRY(is_true(vm, step.b())))); }

Next jump_truth(Vm& vm, Step step) { return step.jump_if(TRY(is_true_slowly(vm, step.a())) == step.flag()); }

Next compare(Vm& vm, Step step, Comparison comparison, Value left, Value right) {
    if (may_have_python_methods(left)) {
        Function* method = python_function(first_comparison_method(vm, comparison, left, right));
        if (method != nullptr && !must_examine(vm, special_at(Special::Less, comparison), method)) {
            const Value operands[] = {left, right};
            return enter_method(vm, *method, operands, kFinishComparison);
        }
    }
    if (step.instruction->op == Op::Compare) return step.write(TRY(fathom::compare(vm, comparison, left, right)));
    return step.jump_if(TRY(comparison_holds(vm, comparison, left, right)) == step.flag());
}

Next resume_comparison(Vm& vm, Step step, Value result) {
    constexpr int kComparisonCount = 6;
    const Op op = step.instruction->op;
    if (result.is_not_implemented()) {
        const int comparison =
            op == Op::Compare ? step.instruction->flag : distance(Op::JumpLess, op) % kComparisonCount;
        const size_t first = op == Op::Compare ? 1 : 0;
        result = TRY(
            finish_comparison(vm, static_cast<Comparison>(comparison), operand(step, first), operand(step, first + 1)));
    }
    return op == Op::Compare ? step.write(result) : step.jump_if(TRY(is_true(vm, result)) == step.flag());
}

Next in(Vm& vm, Step step) { return step.write(Value::boolean(TRY(contains(vm, step.c(), step.b())) == step.flag())); }

Next jump_in(Vm& vm, Step step) { return step.jump_if(TRY(contains(vm, step.b(), step.a())) == step.flag()); }

Next get_item(Vm& vm, Step step, Value container, Value key) {
    const Value operands[] = {container, key};
    if (Function* method = python_method(container, Special::GetItem)) return enter_method(vm, *method, operands, {});
    if (NativeFunction* method =
            container.is<Dict>() ? nullptr : native_method(vm.type_of(container).special(Special::GetItem))) {
        return step.write(TRY(method->entry(vm, *method, operands, 2, nullptr)));
    }
    return step.write(TRY(fathom::get_item(vm, container, key)));
}

Next set_item(Vm& vm, Step step) {
    if (Function* method = python_method(step.b(), Special::SetItem)) {
        const Value operands[] = {step.b(), step.c(), step.a()};
        return enter_method(vm, *method, operands, kDiscardResult);
    }
    TRY(fathom::set_item(vm, step.b(), step.c(), step.a()));
    return step.next();
}

Next delete_item(Vm& vm, Step step) {
    TRY(fathom::delete_item(vm, step.b(), step.c()));
    return step.next();
}

Next get_slice(Vm& vm, Step step) {
    const Value container = step.b();
    const Value start = step.c();
    const Value stop = (&step.c())[1];
    const auto is_simple = [](Value bound) { return bound.is_small_int() || bound.is_none(); };
    const size_t* size = container.is<Dict>() || container.is<Set>() ? nullptr : plain_length(container);
    if (size == nullptr || !is_simple(start) || !is_simple(stop)) {
        return step.write(TRY(fathom::get_item(vm, container, Slice::create(vm, start, stop, Value::none()))));
    }
    const size_t begin = start.is_none() ? 0 : clamp_index(start.as_small_int(), *size);
    const size_t count = std::max(begin, stop.is_none() ? *size : clamp_index(stop.as_small_int(), *size)) - begin;
    if (container.is<List>()) return step.write(List::create(vm, container.as<List>().values().subspan(begin, count)));
    if (count == *size) return step.write(container);
    vm.poll_bytes(count * (container.is<Tuple>() ? sizeof(Value) : 1));
    if (container.is<Str>()) return step.write(substring(vm, container.as<Str>(), begin, begin + count));
    if (container.is<Bytes>()) return step.write(Bytes::create(vm, container.as<Bytes>().view().substr(begin, count)));
    return step.write(Tuple::create(vm, container.as<Tuple>().values().subspan(begin, count)));
}

}  // namespace fathom::handlers
