// https://docs.python.org/3.15/library/collections.html#collections.defaultdict

#include "builtins/containers/containers.h"
#include "builtins/containers/reprs.h"
#include "modules/collections/collections.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/frozen_dict.h"
#include "runtime/containers/set.h"
#include "runtime/protocols/quick_compare.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

struct DefaultDict : Dict {
    Slot factory;  // empty or None if there is none

    void trace(Tracer& trace) const {
        Dict::trace(trace);
        trace(factory);
    }
};

Status default_dict_init(Vm& vm, DefaultDict& self, Values arguments, Keywords keywords) {
    const Value factory = arguments.empty() ? Value::none() : arguments[0];
    if (!factory.is_none() && !is_callable(vm, factory)) {
        return vm.raise(TypeError, "first argument must be callable or None");
    }
    self.factory = factory;
    if (arguments.size() > 2)
        return vm.raise(TypeError, "dict expected at most 1 argument, got {}", arguments.size() - 1);
    return update_dict(vm, self, arguments.size() == 2 ? arguments[1] : Value(), keywords);
}

Result<Value> default_dict_missing(Vm& vm, DefaultDict& self, Value key) {
    if (self.factory.is_absent_or_none()) return vm.raise_with(KeyError, key);
    Value value = usual_default(vm, self);
    if (!value) value = TRY(call(vm, self.factory));
    // The factory may have stored the key itself.
    const Hash hash = TRY(quick_hash(vm, key));
    if (const DictEntry* entry = TRY(self.find(vm, key, hash))) return entry->value;
    self.insert_new(vm, key, hash, value);
    return value;
}

Result<Value> create_like(Vm& vm, DefaultDict& self, Value contents) {
    return call(vm, &self.type(), self.factory.or_none(), contents);
}

Result<Value> default_dict_copy(Vm& vm, DefaultDict& self) { return create_like(vm, self, &self); }

template <bool IsReflected>
Result<Value> default_dict_or(Vm& vm, DefaultDict& self, Value other) {
    if (entries_of_any_dict(other) == nullptr) return Value::not_implemented();
    const Value result = TRY(create_like(vm, self, IsReflected ? other : &self));
    if (!result.is<Dict>())
        return vm.raise(TypeError, "{}() must return a dict, not {}", self.type(), vm.type_of(result));
    TRY(result.as<Dict>().update_from_mapping(vm, IsReflected ? &self : other));
    return result;
}

Result<Str*> factory_repr(Vm& vm, Value factory) {
    if (!factory.is_object()) return repr(vm, factory);
    // It may be a method of the dict itself.
    const ReprGuard guard(vm, *factory.as_object());
    return guard.is_reentered() ? &vm.name("...") : repr(vm, factory);
}

Result<Str*> default_dict_repr(Vm& vm, DefaultDict& self) {
    Str* contents = TRY(container_repr<Dict>(vm, self));
    return format_text(vm, "{}({}, {})", short_name_of(self), TRY(factory_repr(vm, self.factory.or_none())), contents);
}

Result<Tuple*> default_dict_reduce(Vm& vm, DefaultDict& self) {
    Tuple* arguments = self.factory.is_absent_or_none() ? vm.empty_tuple : Tuple::of(vm, self.factory);
    const Value items = TRY(get_iterator(vm, TRY(call_method(vm, &self, vm.name("items")))));
    return Tuple::of(vm, &self.type(), arguments, Value::none(), Value::none(), items);
}

constexpr Definition kDefinitions[] = {
    method<"__init__(self, /, *args, **kwargs)", default_dict_init>(),
    method<"__missing__(self, key, /)", default_dict_missing>(),
    method<"__repr__(self, /)", default_dict_repr>(),
    method<"__or__(self, value, /)", default_dict_or<false>>(),
    method<"__ror__(self, value, /)", default_dict_or<true>>(),
    method<"__copy__(self, /)", default_dict_copy>(),
    method<"__reduce__(self, /)", default_dict_reduce>(),
    method<"copy(self, /)", default_dict_copy>(),
    mutable_member<"default_factory", &DefaultDict::factory>(),
    generic_alias_method(),
};

}  // namespace

Value usual_default(Vm& vm, const Dict& default_dict) {
    const Value factory = static_cast<const DefaultDict&>(default_dict).factory;
    if (factory == Value(&vm.type_of(Value::small_int(0)))) return Value::small_int(0);
    if (factory == Value(&vm.type<List>())) return List::create(vm);
    return factory == Value(&vm.type<Set>()) ? Set::create(vm) : nullptr;
}

constinit const ClassSpec kDefaultDictClass =
    describe_class<DefaultDict>("collections.defaultdict", kDefinitions, kSubclassable, {.base = &Dict::kClass});

}  // namespace fathom
