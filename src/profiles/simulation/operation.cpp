// The hidden calls of every instruction that is not itself a call.
#include "profiles/simulation/operation.h"

#include "bytecode/operators.h"
#include "interpreter/generator.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/set.h"
#include "runtime/errors/exception.h"
#include "runtime/numbers/numbers.h"

namespace fathom::profiles {
namespace {

bool is_between(Op op, Op first, Op last) { return op >= first && op <= last; }

bool is_one_digit(Value value) {
    constexpr int64_t kDigitBase = int64_t{1} << 30;
    return value.is_small_int() && value.as_small_int() > -kDigitBase && value.as_small_int() < kDigitBase;
}

Operation describe_comparison(const Situation& situation, Comparison comparison, Value left, Value right,
                              bool branches) {
    const bool has_special_form = (is_one_digit(left) && is_one_digit(right)) ||
                                  (is_exact_float(left) && is_exact_float(right)) ||
                                  (left.is_exactly<Str>() && right.is_exactly<Str>() && is_equality(comparison));
    if (has_special_form && situation.is_warm &&
        (branches || situation.profile.hidden_calls.specializes_kept_comparisons)) {
        return {};
    }
    return {.culprit = {"a comparison"},
            .held = 1,
            .held_kind = Hidden::Comparison,
            .is_held_by_fathom_too = true,
            .brief = levels_inside_comparison(left, right, is_equality(comparison)),
            .first_brief_kind = Hidden::Comparison,
            .further_brief_kind = Hidden::Comparison};
}

Operation describe_branch(const Situation& situation) {
    const InstructionView current = situation.current;
    const Op op = current.instruction->op;
    const bool has_literal = op >= Op::JumpLessInteger;
    const auto comparison = static_cast<Comparison>(static_cast<int>(op) -
                                                    static_cast<int>(has_literal ? Op::JumpLessInteger : Op::JumpLess));
    return describe_comparison(situation, comparison, current.a(),
                               has_literal ? integer_operand(current.instruction->b) : current.b(), true);
}

bool is_hashed(Value container) { return container.is<Dict>() || container.is<Set>(); }

Operation describe_search(Vm& vm, Value container, Value item) {
    Operation operation{.culprit = {"the comparison in a lookup"},
                        .hashed_nesting = is_hashed(container) ? tuple_nesting(vm, item) : 0};
    add_comparison(operation, levels_to_search(vm, container, item));
    return operation;
}

Operation describe_format(InstructionView current) {
    Operation operation{.culprit = {"an f-string"}};
    const Value value = current.b();
    const bool has_spec = current.instruction->op == Op::FormatWithSpec;
    if (current.flag()) {
        add_conversion(operation, current.instruction->flag == 's' ? Hidden::Str : Hidden::Repr, value);
    } else if (!has_spec && (value.is_exactly<Str>() || is_exact_int(value))) {
        add_conversion(operation, Hidden::Str, value);
    } else {
        operation.held = 1;  // the call of `__format__`
        if (!has_spec) add_conversion(operation, Hidden::Str, value);
    }
    return operation;
}

Operation describe_raise(bool makes_instance) {
    return {.culprit = {"building the exception for a `raise`"},
            .route = &RouteBytes::initializer,
            .held = static_cast<uint8_t>(makes_instance),
            .is_held_by_fathom_too = true};
}

// A route that only the specialised instruction takes, if the profile has such a thing.
Route when_warm(const Situation& situation, Route route) {
    return situation.is_warm || situation.profile.stack.routes.*route != 0 ? route : &RouteBytes::operator_method;
}

}  // namespace

Operation describe_operation(const Situation& situation) {
    Vm& vm = situation.vm;
    const InstructionView current = situation.current;
    const Op op = current.instruction->op;
    if (const std::optional<CallSite> call = call_site_of(current)) return describe_call(situation, *call);
    if (is_between(op, Op::JumpLess, Op::JumpGreaterEqualInteger)) return describe_branch(situation);
    if (op == Op::GetAttribute || is_between(op, Op::GetAttributeInline, Op::GetNativeProperty)) {
        return {.culprit = {"a property or `__getattr__`"}, .route = when_warm(situation, &RouteBytes::property)};
    }
    switch (op) {
        case Op::Compare:
            return describe_comparison(situation, static_cast<Comparison>(current.instruction->flag), current.b(),
                                       current.c(), false);
        case Op::In:
        case Op::JumpIn: {
            const Value container = op == Op::In ? current.c() : current.b();
            if (!is_hashed(container) && !items_of(container)) return {.culprit = {"an `in` test"}};
            return describe_search(vm, container, op == Op::In ? current.b() : current.a());
        }
        case Op::GetItem:
        case Op::SetItem:
            if (current.b().is_exactly<Dict>()) return describe_search(vm, current.b(), current.c());
            if (op == Op::SetItem) return {.culprit = {"a subscript"}};
            [[fallthrough]];
        case Op::GetItemInteger:
            return {.culprit = {"a subscript"}, .route = when_warm(situation, &RouteBytes::get_item)};
        case Op::FormatValue:
        case Op::FormatWithSpec: return describe_format(current);
        case Op::Raise:
        case Op::RaiseFrom: return describe_raise(is_exception_class(vm, current.a()));
        case Op::RaiseAssertion: return describe_raise(true);
        case Op::GetSuperMethod:
            return {.culprit = {"the call of ", "super"}, .brief = levels_to_call_class(situation.profile, "super")};
        case Op::ForNext:
            return {.culprit = {"a current of a `for` loop"},
                    .route = current.b().is<Generator>() ? when_warm(situation, &RouteBytes::generator_loop)
                                                         : &RouteBytes::operator_method};
        case Op::Delegate:
            return {.culprit = {"a `yield from` or `await`"},
                    .route = current.b().is<Generator>() ? &RouteBytes::yield_from : &RouteBytes::operator_method};
        case Op::ExitContext:
            return {.culprit = {"the call of ", "__exit__"},
                    .route = current.c().is_none() ? &RouteBytes::call : &RouteBytes::operator_method};
        default: return {.culprit = {"a special method"}};
    }
}

}  // namespace fathom::profiles
