// The built-in functions that consume iterables: https://docs.python.org/3.15/library/functions.html

#include "builtins/functions/functions.h"
#include "builtins/functions/summation.h"
#include "builtins/iterators/iterators.h"
#include "interpreter/lifetimes/sole_generators.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/frozen_dict.h"
#include "runtime/containers/set.h"
#include "runtime/containers/slice.h"
#include "runtime/protocols/iteration.h"
#include "runtime/sorting/ordering.h"

namespace fathom {
namespace {

// any() stops at the first true item, and all() at the first false one.
template <bool Decisive>
Result<bool> find_truth(Vm& vm, Value iterable) {
    Iteration items = TRY(iterate(vm, iterable));
    const auto is_indecisive = [](Value item) {
        return item == Value::boolean(!Decisive) || (item.is_small_int() && (item != Value::small_int(0)) != Decisive);
    };
    while (const Value item = TRY(items.next_refused(vm, is_indecisive))) {
        if (TRY(is_true(vm, item)) == Decisive) return Decisive;
    }
    return !Decisive;
}

Result<Value> builtin_iter(Vm& vm, Value object, Value sentinel) {
    if (!sentinel) return get_iterator(vm, object);
    if (!is_callable(vm, object)) return vm.raise(TypeError, "iter(v, w): v must be callable");
    return create_callable_iterator(vm, object, sentinel);
}

Result<Value> take_next(Vm& vm, Value iterator, Value fallback) {
    const Value method = vm.type_of(iterator).special(Special::Next);
    if (!method) return vm.raise(TypeError, "'{}' object is not an iterator", vm.type_of(iterator));
    // Only the method itself raises a StopIteration that carries a value.
    if (!fallback) return call_unbound(vm, method, iterator);
    const Value item = TRY(next_item(vm, iterator));
    return item ? item : fallback;
}

// A generator that was made for this call alone dies with it.
template <class Outcome>
Outcome drop_argument(Vm& vm, Value iterable, Outcome outcome) {
    if (iterable.is<Generator>() && iterable.as<Generator>().has_sole_owner) drop_sole_generator(vm, iterable);
    return outcome;
}

Result<Value> builtin_next(Vm& vm, Value iterator, Value fallback) {
    return drop_argument(vm, iterator, take_next(vm, iterator, fallback));
}

template <bool Decisive>
Result<bool> any_or_all(Vm& vm, Value iterable) {
    return drop_argument(vm, iterable, find_truth<Decisive>(vm, iterable));
}

// ---- min and max. `Better` is how a new item must compare with the best so far.

template <Comparison Better>
Result<bool> is_better(Vm& vm, Value candidate, Value best) {
    if (are_small_ints(candidate, best)) return holds(Better, candidate.as_small_int(), best.as_small_int());
    if (candidate.is_immediate_float() && best.is_immediate_float()) {
        return holds(Better, candidate.as_immediate_float(), best.as_immediate_float());
    }
    const Order order = plain_order(vm, candidate, best);
    if (order != Order::Unknown) return holds(Better, order, Order::Equal);
    return comparison_holds(vm, Better, candidate, best);
}

// Empty if there are no items.
template <Comparison Better>
Result<Value> best_item(Vm& vm, Value iterable, Value key) {
    Iteration items = TRY(iterate(vm, iterable));
    Value best;
    Value best_score;
    const auto take_number = [&best](Value item) {
        if (are_small_ints(item, best)) {
            best = holds(Better, item.as_small_int(), best.as_small_int()) ? item : best;
        } else if (item.is_immediate_float() && best.is_immediate_float()) {
            best = holds(Better, item.as_immediate_float(), best.as_immediate_float()) ? item : best;
        } else {
            return false;
        }
        return true;
    };
    if (key.is_none()) {
        while (const Value item = TRY(items.next_refused(vm, take_number))) {
            if (!best || TRY(is_better<Better>(vm, item, best))) best = item;
        }
        return best;
    }
    while (const Value item = TRY(items.next(vm))) {
        const Value score = TRY(call(vm, key, item));
        if (best && !TRY(is_better<Better>(vm, score, best_score))) continue;
        best = item;
        best_score = score;
    }
    return best;
}

template <Comparison Better>
[[gnu::noinline]] Result<Value> extremum_slowly(Vm& vm, Values arguments, Value key, Value fallback) {
    const char* name = Better == Comparison::Less ? "min" : "max";
    if (arguments.empty()) return vm.raise(TypeError, "{} expected at least 1 argument, got 0", name);
    if (arguments.size() == 1) {
        const Value best = TRY(best_item<Better>(vm, arguments[0], key));
        if (!best && !fallback) return vm.raise(ValueError, "{}() iterable argument is empty", name);
        return best ? best : fallback;
    }
    if (fallback) {
        return vm.raise(TypeError, "Cannot specify a default for {}() with multiple positional arguments", name);
    }
    if (!key.is_none()) return best_item<Better>(vm, Tuple::create(vm, arguments), key);
    Value best = arguments[0];
    for (const Value item : arguments.subspan(1)) {
        vm.poll();
        if (TRY(is_better<Better>(vm, item, best))) best = item;
    }
    return best;
}

template <Comparison Better>
[[gnu::always_inline]] inline Result<Value> extremum(Vm& vm, Values arguments, Value key, Value fallback) {
    if (arguments.size() == 2 && key.is_none() && !fallback && are_small_ints(arguments[0], arguments[1])) {
        return holds(Better, arguments[1].as_small_int(), arguments[0].as_small_int()) ? arguments[1] : arguments[0];
    }
    return extremum_slowly<Better>(vm, arguments, key, fallback);
}

Result<List*> builtin_sorted(Vm& vm, Value iterable, Value key, bool reverse) {
    List* list = TRY(to_list(vm, iterable));
    TRY(sort_list(vm, *list, key, reverse));
    return list;
}

constexpr Definition kSorted = function<"sorted(iterable, /, *, key=None, reverse=False)", builtin_sorted>();

// sorted() counts its arguments as a function without keywords does.
consteval Definition sorted_function() {
    Definition definition = kSorted;
    definition.entry = [](Vm& vm, NativeFunction& callee, const Value* values, size_t count,
                          Tuple* keyword_names) -> Result<Value> {
        if (count != 1) return vm.raise(TypeError, "sorted expected 1 argument, got {}", count);
        constexpr NativeEntry kEntry = kSorted.entry;
        return kEntry(vm, callee, values, count, keyword_names);
    };
    return definition;
}

constexpr Definition kFunctions[] = {
    function<"all(iterable, /)", any_or_all<false>>(),
    function<"any(iterable, /)", any_or_all<true>>(),
    function<"iter(object, sentinel=?, /)", builtin_iter>(),
    function<"next(iterator, default=?, /)", builtin_next>(),
    function<"max(*args, key=None, default=?)", extremum<Comparison::Greater>>(),
    function<"min(*args, key=None, default=?)", extremum<Comparison::Less>>(),
    sorted_function(),
    function<"sum(iterable, /, start=0)", builtin_sum>(),
};

}  // namespace

Status add_container_builtins(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    for (const ClassSpec* spec :
         {&Dict::kClass, &kEnumerateClass, &kFilterClass, &FrozenDict::kClass, &kFrozenSetClass, &List::kClass,
          &kMapClass, &Range::kClass, &kReversedClass, &Set::kClass, &Slice::kClass, &Tuple::kClass, &kZipClass}) {
        module.add_class(vm, *spec);
    }
    return {};
}

}  // namespace fathom
