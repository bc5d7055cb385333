// Operators, subscripts and properties that are written in Python. They are inlined, or else left to the interpreter.
#include "jit/translation/translator.h"
#include "runtime/guard/test_guard.h"
#include "runtime/types/type.h"

namespace fathom::jit {

std::function<void()> Translator::plan_method(Value method, const std::vector<Input>& arguments, Value continuation) {
    if (!method || !method.is<Function>()) return nullptr;
    Code& target = *method.as<Function>().code;
    if (is_resumable(target) || !Call{0, arguments}.arrange_for(target) || !should_inline(target)) return nullptr;
    return [=, this, &target] {
        Call call{activation_->first_register + static_cast<int>(code().register_count), arguments};
        Node* const closure = require_function(constant(method), target, call);
        inline_call(target, closure, call, constant(continuation));
    };
}

void Translator::add_method_case(Cases& cases, Shape& shape, Value method, const std::vector<Input>& arguments,
                                 Value continuation) {
    const std::function compose =
        Object{shape.instance_header}.is_derived() ? plan_method(method, arguments, continuation) : nullptr;
    cases.is_complete &= compose != nullptr;
    cases.add(compose != nullptr, [=, this, &shape] { require_shape(arguments[0].node, shape), compose(); });
}

// The right operand must be a number or of the same shape, and so has no say in which method comes first.
void Translator::add_operator_cases(Cases& cases, const Input& left, const Input& right, Value continuation,
                                    FunctionRef<Value(Value, Value)> find_method) {
    if (test_guard(vm_) != nullptr || !(right.is(kInt) || right.is(kFloat) || right.is(kOtherObject)))
        return cases.cover(kAnyKind, 0);
    unit_.assumes_no_test = true;
    for (Shape* shape : shapes_seen(cases)) {
        const Object example{shape->instance_header};
        const Value other = right.is(kInt)     ? Value::small_int(0)
                            : right.is(kFloat) ? Value::immediate_float(0)
                                               : &example;
        const size_t count = cases.list.size();
        add_method_case(cases, *shape, example.kind() == Kind::Instance ? find_method(&example, other) : Value(),
                        {left, right}, continuation);
        if (cases.list.size() == count) continue;
        cases.list.back() = [=, this, compose = cases.list.back()] {
            right.is(kInt)     ? require_kind(right.node, kInt)
            : right.is(kFloat) ? unboxed(right.node, kFloat)
                               : require_shape(right.node, *shape);
            compose();
        };
    }
}

}  // namespace fathom::jit
