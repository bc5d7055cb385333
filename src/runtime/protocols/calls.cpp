// Calling any value from native code.
#include "runtime/protocols/calls.h"

#include <algorithm>

#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/containers/dict.h"
#include "runtime/hooks.h"
#include "runtime/protocols/attributes.h"
#include "runtime/protocols/protocols.h"
#include "runtime/text/str.h"
#include "runtime/types/descriptor.h"

namespace fathom {
namespace {

constexpr Definition kBlankConstructor = blank_constructor();

template <class Use>
Result<Value> with_first(Vm& vm, Value first, const Arguments& arguments, const Use& use) {
    const size_t count = value_count(arguments);
    const ArgumentBuffer values(vm, count + 1);
    values[0] = first;
    for (size_t index = 0; index < count; ++index) values[index + 1] = arguments.values[index];
    return use(values.data(), arguments.positional_count + 1);
}

Result<Value> call_native(Vm& vm, NativeFunction& function, const Arguments& arguments) {
    return function.entry(vm, function, arguments.values, arguments.positional_count, arguments.keyword_names);
}

// A module may have been mistaken for its function or class of the same name.
Raised raise_not_callable(Vm& vm, Value value) {
    const Type& type = vm.type_of(value);
    const Value name = value.is_exactly<Module>() ? value.as<Module>().dict().get(vm.name("__name__")) : Value();
    const Value namesake = name && name.is<Str>() ? value.as<Module>().dict().get(name.as<Str>()) : Value();
    if (!namesake || !is_callable(vm, namesake)) return vm.raise(TypeError, "'{}' object is not callable", type);
    return vm.raise(TypeError, "'{}' object is not callable. Did you mean: '{}.{}(...)'?", type, name.as<Str>(),
                    name.as<Str>());
}

[[gnu::noinline]] Result<Value> call_other(Vm& vm, Value callable, const Arguments& arguments) {
    if (const BoundMethod* method = callable.try_as<BoundMethod>()) {
        return call_with_first(vm, method->function, method->self, arguments);
    }
    const Type& type = vm.type_of(callable);
    const Value method = type.special(Special::Call);
    if (!method) return raise_not_callable(vm, callable);
    RecursionLevel level(vm);
    TRY(level.enter(" while calling a Python object"));
    return with_first(vm, callable, arguments, [&](Value* values, size_t count) {
        if (callable.is<Type>() && has_type_default(vm, type, Special::Call)) {
            return instantiate(vm, values, count, arguments.keyword_names);
        }
        return call_unbound_with(vm, method, {values, count, arguments.keyword_names});
    });
}

[[gnu::noinline]] Result<Value> bind_and_call(Vm& vm, Value method, const Arguments& arguments) {
    RecursionLevel level(vm);
    TRY(level.enter(" while calling a Python object"));
    const Value self = arguments.values[0];
    const Value bound = TRY(bind_descriptor(vm, method, self, &vm.type_of(self)));
    return call_with(vm, bound,
                     Arguments{arguments.values + 1, arguments.positional_count - 1, arguments.keyword_names});
}

}  // namespace

Result<Value> call_with(Vm& vm, Value callable, const Arguments& arguments) {
    vm.guard_stack();
    if (callable.is<Function>()) return run_function(vm, callable.as<Function>(), arguments);
    if (callable.is<NativeFunction>()) return call_native(vm, callable.as<NativeFunction>(), arguments);
    if (callable.is<Type>() && callable.as<Type>().direct_entry != nullptr)
        return call_directly(vm, callable.as<Type>(), arguments);
    return call_other(vm, callable, arguments);
}

Result<Value> call_class_of(Vm& vm, NativeFunction& constructor, const Value* values, size_t count,
                            Tuple* keyword_names) {
    return call_other(vm, constructor.owner, {values, count, keyword_names});
}

Result<Value> call_unbound_with(Vm& vm, Value method, const Arguments& self_and_arguments) {
    vm.guard_stack();
    if (method.is<NativeFunction>() && method.as<NativeFunction>().binds_self) {
        return call_native(vm, method.as<NativeFunction>(), self_and_arguments);
    }
    if (method.is<Function>()) return run_function(vm, method.as<Function>(), self_and_arguments);
    return bind_and_call(vm, method, self_and_arguments);
}

Result<Value> call_with_first(Vm& vm, Value callable, Value first, const Arguments& arguments) {
    return with_first(vm, first, arguments, [&](const Value* values, size_t count) {
        return call_with(vm, callable, Arguments{values, count, arguments.keyword_names});
    });
}

Result<Arguments> flatten_arguments(Vm& vm, Values positional, Dict* keywords) {
    if (keywords == nullptr || keywords->empty()) return Arguments{positional.data(), positional.size()};
    Tuple* names = Tuple::allocate(vm, keywords->size());
    Slot* values = SlotArray::create(vm, positional.size() + keywords->size())->slots();
    copy_slots(values, positional.data(), positional.size());
    size_t index = 0;
    for (size_t position = 0; const DictEntry* entry = keywords->next(position); ++index) {
        if (index % 8 == 7) vm.poll(8);
        if (!entry->key.is<Str>()) return vm.raise(TypeError, "keywords must be strings");
        values[positional.size() + index] = entry->value;
        names->slots()[index] = &intern(vm, entry->key.as<Str>());
    }
    return Arguments{values, positional.size(), names};
}

Result<Value> call_with(Vm& vm, Value callable, Values positional, Dict* keywords) {
    return call_with(vm, callable, TRY(flatten_arguments(vm, positional, keywords)));
}

Result<Value> call_with(Vm& vm, Value callable, Values positional, const Keywords& keywords) {
    if (keywords.empty()) return call_with(vm, callable, positional);
    const ArgumentBuffer values(vm, positional.size() + keywords.size());
    copy_slots(values.data(), positional.data(), positional.size());
    copy_slots(values.data() + positional.size(), keywords.values, keywords.size());
    return call_with(vm, callable, Arguments{values.data(), positional.size(), Tuple::create(vm, keywords.names)});
}

Result<Value> call_method_with(Vm& vm, Str& name, const Arguments& self_and_arguments) {
    bool needs_self = false;
    const Value method = TRY(get_method(vm, self_and_arguments.values[0], name, needs_self));
    const size_t skipped = needs_self ? 0 : 1;
    return call_with(vm, method,
                     Arguments{self_and_arguments.values + skipped, self_and_arguments.positional_count - skipped,
                               self_and_arguments.keyword_names});
}

Result<Value> instantiate(Vm& vm, Value* values, size_t count, Tuple* keyword_names) {
    Type& type = values[0].as<Type>();
    const Arguments arguments{values, count, keyword_names};
    if (&type == vm.internals().type_type && value_count(arguments) == 2 && count == 2) return &vm.type_of(values[1]);
    Value constructor = type.special(Special::New);
    if (!constructor) return vm.raise(TypeError, "cannot create '{}' instances", type);
    if (!constructor.is<NativeFunction>()) {
        const bool is_static =
            constructor.is_object() && constructor.as_object()->shape()->native == &StaticMethod::kClass;
        constructor = is_static && constructor.as<StaticMethod>().function
                          ? constructor.as<StaticMethod>().function
                          : TRY(bind_descriptor(vm, constructor, {}, &type));
    }
    const NativeFunction* native = constructor.try_as<NativeFunction>();
    const bool is_blank =
        native != nullptr && native->definition->entry == kBlankConstructor.entry && native->owner == &type;
    const Value made = is_blank ? vm.make<Object>(type) : TRY(call_with(vm, constructor, arguments));
    return initialize_instance(vm, made, values, count, keyword_names);
}

Result<Value> initialize_instance(Vm& vm, Value made, Value* values, size_t count, Tuple* keyword_names) {
    const Type& type = values[0].as<Type>();
    const Type& made_type = vm.type_of(made);
    const Value initializer = made_type.special(Special::Init);
    if (has_default(vm, made_type, Special::Init) || !initializer || !made_type.is_subtype_of(type)) return made;
    values[0] = made;
    record_store(values);  // a long ArgumentBuffer is in the heap
    const Value returned = TRY(call_unbound_with(vm, initializer, {values, count, keyword_names}));
    if (!returned.is_none())
        return vm.raise(TypeError, "__init__() should return None, not '{}'", vm.type_of(returned));
    return made;
}

bool is_callable(Vm& vm, Value value) { return static_cast<bool>(vm.type_of(value).special(Special::Call)); }

Dict* keywords_to_dict(Vm& vm, const Keywords& keywords) {
    Dict* dict = Dict::create(vm);
    for (size_t index = 0; index < keywords.size(); ++index) {
        dict->set(vm, keywords.names[index].as<Str>(), keywords.values[index]);
    }
    return dict;
}

Result<Str*> describe_callee(Vm& vm, Value callee) {
    const Value name = TRY(find_attribute(vm, callee, vm.name("__qualname__")));
    if (!name || !name.is<Str>()) return to_str(vm, callee);
    const Value module = TRY(find_attribute(vm, callee, vm.name("__module__")));
    if (!module || !module.is<Str>() || module.as<Str>().equals("builtins"))
        return format_text(vm, "{}()", name.as<Str>());
    return format_text(vm, "{}.{}()", module.as<Str>(), name.as<Str>());
}

}  // namespace fathom
