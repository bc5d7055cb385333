// See type_arguments.h.
// https://peps.python.org/pep-0585/ and https://peps.python.org/pep-0646/
#include "builtins/types/type_arguments.h"

#include <algorithm>

#include "runtime/containers/list.h"
#include "runtime/protocols/protocols.h"
#include "runtime/types/type.h"

namespace fathom {
namespace {

// The size of `values` if it is not among them.
size_t index_of(Vm& vm, Values values, Value wanted) {
    vm.poll_bytes(values.size_bytes());
    return std::find(values.begin(), values.end(), wanted) - values.begin();
}

Tuple* as_tuple(Vm& vm, Value value) { return value.is<Tuple>() ? &value.as<Tuple>() : Tuple::of(vm, value); }

// Null unless the attribute is a tuple.
Result<Tuple*> find_tuple(Vm& vm, Value object, Str& name) {
    return TRY(find_attribute(vm, object, name)).or_none().try_as<Tuple>();
}

// `*tuple[int, str]` in a subscript stands for `int, str`.
Result<Tuple*> spread_fixed_tuples(Vm& vm, const Tuple& items) {
    List* spread = List::create(vm);
    for (const Value item : items) {
        vm.poll();
        Tuple* inner = item.is<Type>() ? nullptr : TRY(find_tuple(vm, item, vm.name("__typing_unpacked_tuple_args__")));
        if (inner != nullptr && (inner->empty() || inner->values().back() != Value::ellipsis())) {
            TRY(spread->extend(vm, inner));
        } else {
            spread->append(vm, item);
        }
    }
    return Tuple::create(vm, spread->values());
}

// One replacement for each parameter. That of a TypeVarTuple is a tuple.
Result<Tuple*> match_parameters(Vm& vm, Parameterized& generic, const Tuple& parameters, Value subscript) {
    Tuple* items = TRY(spread_fixed_tuples(vm, *as_tuple(vm, subscript)));
    for (const Value parameter : parameters) {
        vm.poll();
        const Value prepare = TRY(find_attribute(vm, parameter, vm.name("__typing_prepare_subst__")));
        if (!prepare.is_absent_or_none()) items = as_tuple(vm, TRY(call(vm, prepare, &generic, items)));
    }
    if (items->size() == parameters.size()) return items;
    return vm.raise(TypeError, "Too {} arguments for {}; actual {}, expected {}",
                    items->size() > parameters.size() ? "many" : "few", TRY(repr(vm, &generic)), items->size(),
                    parameters.size());
}

Result<Value> substitute(Vm& vm, Value argument, const Tuple& parameters, const Tuple& replacements) {
    if (const Value replace = TRY(find_attribute(vm, argument, vm.name("__typing_subst__")))) {
        const size_t index = index_of(vm, parameters.values(), argument);
        if (index < parameters.size()) return call(vm, replace, replacements[index]);
        return vm.raise(TypeError, "argument {} with __typing_subst__ was not found in __parameters__",
                        TRY(repr(vm, argument)));
    }
    const Tuple* inner = TRY(find_tuple(vm, argument, vm.name("__parameters__")));
    if (inner == nullptr || inner->empty()) return argument;
    List* subscript = List::create(vm);
    for (const Value parameter : *inner) {
        const size_t index = index_of(vm, parameters.values(), parameter);
        const Value replacement = index < parameters.size() ? replacements[index] : parameter;
        // Of the type variables, only a TypeVarTuple can be iterated.
        if (replacement.is<Tuple>() && vm.type_of(parameter).special(Special::Iter)) {
            TRY(subscript->extend(vm, replacement));
        } else {
            subscript->append(vm, replacement);
        }
    }
    return get_item(vm, argument, Tuple::create(vm, subscript->values()));
}

bool is_nested(Value argument) { return argument.is<Tuple>() || argument.is<List>(); }

Status collect_parameters(Vm& vm, const Tuple& arguments, List& found) {
    RecursionLevel level(vm);
    TRY(level.enter(" in __parameter__ calculation"));
    for (const Value argument : arguments) {
        vm.poll();
        if (argument.is<Type>()) continue;
        const bool is_variable = static_cast<bool>(TRY(find_attribute(vm, argument, vm.name("__typing_subst__"))));
        Tuple* inner = is_variable ? Tuple::of(vm, argument) : TRY(find_tuple(vm, argument, vm.name("__parameters__")));
        if (inner == nullptr && is_nested(argument)) TRY(collect_parameters(vm, *TRY(to_tuple(vm, argument)), found));
        for (const Value variable : inner != nullptr ? inner->values() : Values()) {
            if (index_of(vm, found.values(), variable) == found.size()) found.append(vm, variable);
        }
    }
    return {};
}

Result<List*> substitute_each(Vm& vm, const Tuple& arguments, const Tuple& parameters, const Tuple& replacements) {
    RecursionLevel level(vm);
    TRY(level.enter(" while substituting type parameters"));
    List* results = List::create(vm);
    for (const Value argument : arguments) {
        vm.poll();
        if (argument.is<Type>()) {
            results->append(vm, argument);
            continue;
        }
        if (is_nested(argument)) {
            List* inner = TRY(substitute_each(vm, *TRY(to_tuple(vm, argument)), parameters, replacements));
            results->append(vm, argument.is<List>() ? Value(inner) : Tuple::create(vm, inner->values()));
            continue;
        }
        const Value mark = TRY(find_attribute(vm, argument, vm.name("__typing_is_unpacked_typevartuple__")));
        const bool spreads = mark && TRY(is_true(vm, mark));
        const Value result = TRY(substitute(vm, argument, parameters, replacements));
        if (spreads && !result.is<Tuple>()) {
            return vm.raise(TypeError, "expected __typing_subst__ of {} objects to return a tuple, not {}",
                            full_type_name(vm, vm.type_of(argument)), full_type_name(vm, vm.type_of(result)));
        }
        results->append_all(vm, spreads ? result.as<Tuple>().values() : Values(&result, 1));
    }
    return results;
}

}  // namespace

Result<Tuple*> parameters_of(Vm& vm, Parameterized& generic) {
    if (generic.parameters != nullptr) return generic.parameters.get();
    List& found = *List::create(vm);
    TRY(collect_parameters(vm, *generic.arguments, found));
    generic.parameters = Tuple::create(vm, found.values());
    return generic.parameters.get();
}

Result<Tuple*> substitute_arguments(Vm& vm, Parameterized& generic, Value subscript) {
    const Tuple& parameters = *TRY(parameters_of(vm, generic));
    if (parameters.empty()) return vm.raise(TypeError, "{} is not a generic class", TRY(repr(vm, &generic)));
    const Tuple& replacements = *TRY(match_parameters(vm, generic, parameters, subscript));
    return Tuple::create(vm, TRY(substitute_each(vm, *generic.arguments, parameters, replacements))->values());
}

Status append_type_argument(Vm& vm, StrBuilder& text, Value argument) {
    vm.poll();
    if (argument == Value::ellipsis()) {
        text.append("...");
        return {};
    }
    if (argument == &vm.type(kNoneClass)) {
        text.append("None");
        return {};
    }
    const bool is_alias = TRY(find_attribute(vm, argument, vm.name("__origin__"))) &&
                          TRY(find_attribute(vm, argument, vm.name("__args__")));
    const Value name = is_alias ? Value() : TRY(find_attribute(vm, argument, vm.name("__qualname__")));
    const Value module = name ? TRY(find_attribute(vm, argument, vm.name("__module__"))) : Value();
    if (module.is_absent_or_none()) {
        text.append(*TRY(repr(vm, argument)));
        return {};
    }
    if (Str& prefix = *TRY(to_str(vm, module)); !prefix.equals("builtins")) {
        text.append(prefix);
        text.append('.');
    }
    text.append(*TRY(to_str(vm, name)));
    return {};
}

}  // namespace fathom
