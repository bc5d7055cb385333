// https://docs.python.org/3.15/library/pickle.html#pickling-class-instances
#include "builtins/objects/pickling.h"

#include "runtime/containers/dict.h"
#include "runtime/hooks.h"
#include "runtime/protocols/attributes.h"
#include "runtime/protocols/iteration.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

Result<Value> from_copyreg(Vm& vm, Str& name) {
    const Value loaded = vm.modules->get(vm.name("copyreg"));
    return get_attribute(vm, loaded ? loaded : TRY(import_module(vm, "copyreg")), name);
}

bool inherits_from_object(Vm& vm, Type& type, Str& name) {
    return find_in_type(vm, type, name) == find_in_type(vm, *vm.internals().object_type, name);
}

// The values of the object's __slots__, by name.
Result<Dict*> slot_state(Vm& vm, Value self) {
    Type& type = vm.type_of(self);
    Dict* state = Dict::create(vm);
    Value names = type.dict->get(vm.name("__slotnames__"));
    if (!names && type.layout_size == type.native->size) return state;
    if (!names) names = TRY(call(vm, TRY(from_copyreg(vm, vm.name("_slotnames"))), &type));
    if (names.is_none()) return state;
    if (!names.is<List>()) {
        return vm.raise(TypeError, "{}.__slotnames__ should be a list or None, not {}", type, vm.type_of(names));
    }
    for (const Value name : *TRY(to_tuple(vm, names))) {
        if (!name.is<Str>()) return vm.raise(TypeError, "attribute name must be string, not '{}'", vm.type_of(name));
        if (const Value value = TRY(find_attribute(vm, self, intern(vm, name.as<Str>()))))
            TRY(state->set(vm, name, value));
    }
    return state;
}

struct NewArguments {
    Tuple* positional = nullptr;
    Dict* keywords = nullptr;
};

Result<NewArguments> new_arguments(Vm& vm, Value self) {
    if (const Value method = TRY(find_special(vm, self, vm.name("__getnewargs_ex__")))) {
        const Value pair = TRY(call(vm, method));
        if (!pair.is<Tuple>())
            return vm.raise(TypeError, "__getnewargs_ex__ should return a tuple, not '{}'", vm.type_of(pair));
        const auto& parts = pair.as<Tuple>();
        if (parts.size() != 2)
            return vm.raise(ValueError, "__getnewargs_ex__ should return a tuple of len 2, not {}", parts.size());
        if (!parts[0].is<Tuple>()) {
            return vm.raise(TypeError,
                            "first item of the tuple returned by __getnewargs_ex__ must be a tuple, not '{}'",
                            vm.type_of(parts[0]));
        }
        if (!parts[1].is<Dict>()) {
            return vm.raise(TypeError,
                            "second item of the tuple returned by __getnewargs_ex__ must be a dict, not '{}'",
                            vm.type_of(parts[1]));
        }
        return NewArguments{&parts[0].as<Tuple>(), &parts[1].as<Dict>()};
    }
    const Value method = TRY(find_special(vm, self, vm.name("__getnewargs__")));
    if (!method) return NewArguments{};
    const Value arguments = TRY(call(vm, method));
    if (!arguments.is<Tuple>())
        return vm.raise(TypeError, "__getnewargs__ should return a tuple, not '{}'", vm.type_of(arguments));
    return NewArguments{&arguments.as<Tuple>()};
}

Result<Value> reduce_to_new_object(Vm& vm, Value self) {
    Type& type = vm.type_of(self);
    const NewArguments arguments = TRY(new_arguments(vm, self));
    // Native data that nothing describes would be lost.
    const bool has_hidden_data = arguments.positional == nullptr && !self.is<List>() && !self.is<Dict>() &&
                                 (!self.is_object() || type.native->size > sizeof(Object));
    const bool cannot_be_made = type.native != &Instance::kClass && has_default(vm, type, Special::New);
    if (cannot_be_made || (has_hidden_data && inherits_from_object(vm, type, vm.name("__getstate__")))) {
        return vm.raise(TypeError, "cannot pickle '{}' object", type);
    }
    const bool has_keywords = arguments.keywords != nullptr && !arguments.keywords->empty();
    const Value maker = TRY(from_copyreg(vm, has_keywords ? vm.name("__newobj_ex__") : vm.name("__newobj__")));
    List& parts = *List::create(vm);
    parts.append(vm, &type);
    if (has_keywords) {
        parts.append(vm, arguments.positional);
        parts.append(vm, arguments.keywords);
    } else if (arguments.positional != nullptr) {
        TRY(parts.extend(vm, arguments.positional));
    }
    const Value state = TRY(call_method(vm, self, vm.name("__getstate__")));
    const Value list_items = self.is<List>() ? TRY(get_iterator(vm, self)) : Value::none();
    const Value dict_items =
        self.is<Dict>() ? TRY(get_iterator(vm, TRY(call_method(vm, self, vm.name("items"))))) : Value::none();
    return Tuple::of(vm, maker, Tuple::create(vm, parts.values()), state, list_items, dict_items);
}

Result<Value> reduce(Vm& vm, Value self, int64_t protocol) {
    if (protocol >= 2) return reduce_to_new_object(vm, self);
    return call(vm, TRY(from_copyreg(vm, vm.name("_reduce_ex"))), self, Value::small_int(protocol < 0 ? 0 : protocol));
}

}  // namespace

Result<Value> object_reduce(Vm& vm, Value self) { return reduce(vm, self, 0); }

Result<Value> object_reduce_with_protocol(Vm& vm, Value self, int64_t protocol) {
    Str& name = vm.name("__reduce__");
    return inherits_from_object(vm, vm.type_of(self), name) ? reduce(vm, self, protocol) : call_method(vm, self, name);
}

Result<Value> object_get_state(Vm& vm, Value self) {
    Dict* own = self.is_object() ? attribute_dict(vm, *self.as_object()) : nullptr;
    const Value attributes = own == nullptr || own->empty() ? Value::none() : own->copy(vm);
    Dict* slots = TRY(slot_state(vm, self));
    return slots->empty() ? attributes : Tuple::of(vm, attributes, slots);
}

}  // namespace fathom
