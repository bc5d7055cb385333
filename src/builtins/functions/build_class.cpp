// https://docs.python.org/3.15/reference/datamodel.html#customizing-class-creation
#include "builtins/functions/build_class.h"

#include "runtime/code/code.h"
#include "runtime/code/function.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/hooks.h"
#include "runtime/text/str.h"
#include "runtime/types/hierarchy.h"

namespace fathom {
namespace {

// Replaces bases such as `Generic[T]`. It returns the same tuple if there are none.
Result<Tuple*> resolve_bases(Vm& vm, Tuple& written) {
    List& resolved = *List::create(vm);
    bool has_changed = false;
    for (const Value base : written) {
        vm.poll();
        const Value method = base.is<Type>() ? Value() : TRY(find_attribute(vm, base, vm.name("__mro_entries__")));
        if (!method) {
            resolved.append(vm, base);
            continue;
        }
        const Value entries = TRY(call(vm, method, &written));
        if (!entries.is<Tuple>()) return vm.raise(TypeError, "__mro_entries__ must return a tuple");
        TRY(resolved.extend(vm, entries));
        has_changed = true;
    }
    return has_changed ? Tuple::create(vm, resolved.values()) : &written;
}

Result<Value> prepare_namespace(Vm& vm, Value metaclass, Value name, Tuple& bases, const Keywords& keywords) {
    const Value prepare =
        metaclass == &vm.type<Type>() ? Value() : TRY(find_attribute(vm, metaclass, vm.name("__prepare__")));
    if (!prepare) return Dict::create(vm);
    const Value arguments[] = {name, &bases};
    const Value names = TRY(call_with(vm, prepare, arguments, keywords));
    if (vm.type_of(names).special(Special::GetItem)) return names;
    return vm.raise(TypeError, "{}.__prepare__() must return a mapping, not {}",
                    metaclass.is<Type>() ? Piece(metaclass.as<Type>()) : Piece("<metaclass>"), vm.type_of(names));
}

Status check_class_cell(Vm& vm, const Cell& cell, Value name, Value type) {
    if (cell.value == type) return {};
    const Str* shown_name = TRY(repr(vm, name));
    const Str* shown_type = TRY(repr(vm, type));
    if (cell.value)
        return vm.raise(TypeError, "__class__ set to {} defining {} as {}", TRY(repr(vm, cell.value)), shown_name,
                        shown_type);
    return vm.raise(RuntimeError, "__class__ not set defining {} as {}. Was __classcell__ propagated to type.__new__?",
                    shown_name, shown_type);
}

}  // namespace

Result<Value> build_class(Vm& vm, Values arguments, Value metaclass, Keywords keywords) {
    if (arguments.size() < 2) return vm.raise(TypeError, "__build_class__: not enough arguments");
    if (!arguments[0].is<Function>()) return vm.raise(TypeError, "__build_class__: func must be a function");
    const auto& body = arguments[0].as<Function>();
    const Value name = arguments[1];
    if (!name.is<Str>()) return vm.raise(TypeError, "__build_class__: name is not a string");
    Tuple& written_bases = *Tuple::create(vm, arguments.subspan(2));
    Tuple& bases = *TRY(resolve_bases(vm, written_bases));
    if (!metaclass) metaclass = bases.empty() ? &vm.type<Type>() : &vm.type_of(bases[0]);
    if (metaclass.is<Type>()) metaclass = TRY(most_derived_metaclass(vm, metaclass.as<Type>(), bases));

    const Value names = TRY(prepare_namespace(vm, metaclass, name, bases, keywords));
    const Value cell = TRY(run_code(vm, *body.code, *body.code->globals, names, body.closure));
    if (&bases != &written_bases) TRY(set_item(vm, names, &vm.name("__orig_bases__"), &written_bases));
    const Value passed[] = {name, &bases, names};
    const Value type = TRY(call_with(vm, metaclass, passed, keywords));
    if (type.is<Type>() && cell.is<Cell>()) TRY(check_class_cell(vm, cell.as<Cell>(), name, type));
    return type;
}

}  // namespace fathom
