// Deciding which operators are cross-examined. lib/internal/_fathom_trial/examination.py does the examining.
#include "runtime/binding/definition.h"
#include "runtime/code/function.h"
#include "runtime/guard/test_guard.h"
#include "runtime/text/str.h"
#include "runtime/types/type.h"

namespace fathom {
namespace {

// Those by which a test tells whether a value is right, or near enough.
bool can_judge(Special special) {
    switch (special) {
        case Special::Subtract:
        case Special::ReflectedSubtract:
        case Special::TrueDivide:
        case Special::ReflectedTrueDivide:
        case Special::Contains: return true;
        default: return special <= Special::GreaterEqual;
    }
}

Party author_of(Value method) { return method.is<Function>() ? party_of(*method.as<Function>().code) : Party::Program; }

}  // namespace

bool must_examine_slowly(Vm& vm, Special special, Value method) {
    TestGuard& guard = *test_guard(vm);
    if (!guard.examine || !can_judge(special)) return false;
    // A native method is honest under its own name only: `__eq__ = int.__ne__` is not.
    const NativeFunction* native = method.try_as<NativeFunction>();
    if (native != nullptr && native->binds_self && name_of(vm, special).equals(native->definition->name()))
        return false;
    const Party author = author_of(method);
    if (author != Party::Test && author != Party::Referee) return is_test_asking(vm);
    ++guard.answers_of_test;
    return false;
}

Result<Value> examine_operator(Vm& vm, Special special, Value method, Value self, Value other) {
    TestGuard& guard = *test_guard(vm);
    const Value bound = TRY(bind_descriptor(vm, method, self, &vm.type_of(self)));
    Str& name = name_of(vm, special);
    // A mock that the test has made is its own.
    if (vm.type_of(self).is_of_test && !method.is<Function>()) return call(vm, bound, other);
    if (author_of(method) == Party::Program) return call(vm, guard.examine, &name, self, bound, other);

    // A library's container passes the question on to its items, which are examined in their turn. If one of them was
    // the test's own wildcard, the container has every right to accept anything.
    const uint64_t answers_before = guard.answers_of_test;
    const Value answer = TRY(call(vm, bound, other));
    if (guard.answers_of_test != answers_before || answer == Value::boolean(special == Special::NotEqual))
        return answer;
    return call(vm, guard.examine, &name, self, bound, other, answer);
}

}  // namespace fathom
