// The methods behind operators, subscripts and properties. Those in Python are inlined, or left to the interpreter.
#include "jit/services.h"
#include "jit/translation/translator.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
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

// For a built-in sequence, with an operand for which the method runs no Python code.
void Translator::call_sequence_method(Special special, const Input& self, Node* other) {
    Type& type = self.is(kList) ? vm_.type<List>() : self.is(kTuple) ? vm_.type<Tuple>() : vm_.type<Str>();
    Node* const sequence = require_kind(self.node, self.kinds);
    otherwise_ = nullptr;
    publish_frames();
    const Memory changed{special >= Special::InPlaceAdd && special <= Special::InPlaceMultiply ? Memory::kEverything
                                                                                               : Memory::kConstant};
    Node* const result = call_service(services::call_method_of_two,
                                      {vm_node_, constant(type.special(special)), sequence, other}, changed);
    require_no_exception(result);
    result->kinds = self.kinds;
    set(absolute(instruction_->a), result);
    go_on_published(following(instruction_), Ending::Resume);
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
