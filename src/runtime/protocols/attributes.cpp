// Getting and setting attributes, descriptors, isinstance and issubclass.
#include "runtime/protocols/attributes.h"

#include "runtime/binding/definition.h"
#include "runtime/binding/lazy_import.h"
#include "runtime/binding/module.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/tuple.h"
#include "runtime/errors/exception.h"
#include "runtime/hooks.h"
#include "runtime/protocols/protocols.h"
#include "runtime/text/str.h"
#include "runtime/types/attribute_storage.h"
#include "runtime/types/descriptor.h"

namespace fathom {
namespace {

using Access = Lookup::Access;

// The searches give the empty Value for a missing attribute, so that hasattr() and `__getattr__` need no exception.
Result<Value> search_instance(Vm& vm, Value object, Str& name) {
    const Lookup lookup = look_up(vm, vm.shape_of(object), name);
    if (lookup.access == Access::Member) return slot_at(*object.as_object(), lookup.position);
    const Value held = lookup.class_value();
    if (object.is_object() && (lookup.access != Access::DataDescriptor || !vm.type_of(held).special(Special::Get))) {
        Object& instance = *object.as_object();
        if (lookup.access == Access::DataDescriptor) attribute_dict(vm, instance);
        if (const Value own = own_attribute(vm, instance, name, lookup)) return own;
    }
    if (lookup.access == Access::Missing || lookup.access == Access::ClassValue) return held;
    return bind_descriptor(vm, held, object, &vm.type_of(object));
}

Result<Value> search_type(Vm& vm, Type& type, Str& name) {
    Type& metaclass = type.type();
    const Lookup meta = look_up_in_mro(vm, metaclass, name);
    const Value meta_value = meta.class_value();
    if (meta.access != Access::DataDescriptor || !vm.type_of(meta_value).special(Special::Get)) {
        if (const Value own = find_in_type(vm, type, name)) return bind_descriptor(vm, own, {}, &type);
    }
    return meta_value ? bind_descriptor(vm, meta_value, &type, &metaclass) : Value();
}

// Goes on from what the usual search found, which may be nothing.
Result<Value> search_module(Vm& vm, Module& module, Str& name, Value found) {
    if (found && !is_lazy_import(found)) return found;
    if (const Value resolved = TRY(resolve_module_attribute(vm, module, name, found))) return resolved;
    const Value hook = module.dict().get(name_of(vm, Special::GetMissingAttribute));
    return hook ? call(vm, hook, &name) : Value();
}

// As `__getattribute__`, then `__getattr__`.
Result<Value> search(Vm& vm, Value object, Str& name) {
    Type& type = vm.type_of(object);
    const Value fallback = type.special(Special::GetMissingAttribute);
    Result<Value> found = Value();
    if (has_default(vm, type, Special::GetAttribute)) {
        found = search_instance(vm, object, name);
    } else if (has_type_default(vm, type, Special::GetAttribute) && object.is<Type>()) {
        found = search_type(vm, object.as<Type>(), name);
    } else if (const Value method = type.special(Special::GetAttribute)) {
        found = call_unbound(vm, method, object, &name);
    }
    if (!found.raised() && object.is<Module>()) found = search_module(vm, object.as<Module>(), name, found.value());
    if (!found.raised() && found.value()) return found;
    if (!fallback || (found.raised() && !vm.catch_pending(AttributeError))) return found;
    return call_unbound(vm, fallback, object, &name);
}

// Suggestions need to know what was asked of what.
Raised describe_pending(Vm& vm, Value object, Str& name) {
    if (!vm.pending_is(AttributeError)) return {};
    auto& error = static_cast<AttributeErrorObject&>(*vm.pending());
    if (!error.name && !error.object) {
        error.name = &name;
        error.object = object;
        if (object.is<Module>()) mark_missing_attribute(vm, object.as<Module>(), name);
    }
    return {};
}

Status set_through_descriptor(Vm& vm, Value descriptor, Value object, Value value) {
    if (const Accessor* accessor = as_accessor(descriptor)) return accessor->set(vm, object, value);
    const Special special = value ? Special::Set : Special::Delete;
    const Value method = vm.type_of(descriptor).special(special);
    if (!method) return vm.raise_with(AttributeError, &name_of(vm, special));
    TRY(value ? call_unbound(vm, method, descriptor, object, value) : call_unbound(vm, method, descriptor, object));
    return {};
}

Value bind_native(Vm& vm, NativeFunction& function, Value self) {
    // What stands in for a Python function binds as one.
    if (function.definition->role == Role::StaticMethod) return BoundMethod::create(vm, &function, self);
    const bool is_special = function.shape()->native == &kWrapperDescriptorClass;
    const Shape& shape = is_special ? *vm.type(kMethodWrapperClass).instance_shape : *vm.internals().bound_native_shape;
    auto* bound = vm.make_with_header<BoundMethod>(shape.instance_header, sizeof(BoundMethod));
    bound->function = &function;
    bound->self = self;
    return bound;
}

// The classes of an object that is not a class, but has `__bases__`; or null.
Result<Tuple*> abstract_bases(Vm& vm, Value value) {
    const Value bases = TRY(find_attribute(vm, value, vm.name("__bases__")));
    return bases ? bases.try_as<Tuple>() : nullptr;
}

Result<bool> has_abstract_base(Vm& vm, Value derived, Value base) {
    if (derived == base) return true;
    RecursionLevel level(vm);
    TRY(level.enter(" in __issubclass__"));
    vm.poll();
    const Tuple* bases = TRY(abstract_bases(vm, derived));
    for (const Value each : bases != nullptr ? bases->values() : Values()) {
        if (TRY(has_abstract_base(vm, each, base))) return true;
    }
    return false;
}

using ClassCheck = Result<bool> (*)(Vm&, Value, Value);

Result<bool> check_classes(Vm& vm, Value subject, Value classes, Special special, ClassCheck check,
                           ClassCheck by_default) {
    vm.guard_stack();
    const Tuple* members = classes.is<Tuple>() ? &classes.as<Tuple>() : union_members(classes);
    const Value hook = members == nullptr ? vm.type_of(classes).special(special) : Value();
    if (members == nullptr && (!hook || hook == vm.internals().type_type->special(special))) {
        return by_default(vm, subject, classes);
    }
    RecursionLevel level(vm);
    TRY(level.enter(special == Special::InstanceCheck ? " in __instancecheck__" : " in __subclasscheck__"));
    if (members == nullptr) return is_true(vm, TRY(call_unbound(vm, hook, classes, subject)));
    for (const Value member : *members) {
        vm.poll();
        if (TRY(check(vm, subject, member))) return true;
    }
    return false;
}

}  // namespace

Raised raise_missing_attribute(Vm& vm, Value object, Str& name) {
    if (object.is<Module>()) {
        static_cast<void>(raise_missing_in_module(vm, object.as<Module>(), name));
    } else if (object.is<Type>()) {
        static_cast<void>(vm.raise(AttributeError, "type object '{}' has no attribute '{}'", object.as<Type>(), name));
    } else if (look_up(vm, vm.shape_of(object), name).access == Access::Member) {
        static_cast<void>(
            vm.raise(AttributeError, "'{}' object has no attribute '{}'", qualified_type_name(vm, object), name));
    } else {
        static_cast<void>(vm.raise(AttributeError, "'{}' object has no attribute '{}'", vm.type_of(object), name));
    }
    return describe_pending(vm, object, name);
}

Result<Value> get_attribute(Vm& vm, Value object, Str& name) {
    const Result<Value> found = search(vm, object, name);
    if (found.raised()) return describe_pending(vm, object, name);
    return found.value() ? found : raise_missing_attribute(vm, object, name);
}

Result<Value> find_attribute(Vm& vm, Value object, Str& name) {
    const Result<Value> found = search(vm, object, name);
    return found.raised() && vm.catch_pending(AttributeError) ? Value() : found;
}

Result<Value> default_get_attribute(Vm& vm, Value object, Str& name) {
    const Value found = TRY(search_instance(vm, object, name));
    return found ? Result<Value>(found) : raise_missing_attribute(vm, object, name);
}

Result<Value> type_get_attribute(Vm& vm, Type& type, Str& name) {
    const Value found = TRY(search_type(vm, type, name));
    return found ? Result<Value>(found) : raise_missing_attribute(vm, &type, name);
}

Result<Value> get_method(Vm& vm, Value object, Str& name, bool& needs_self) {
    Shape& shape = vm.shape_of(object);
    needs_self = false;
    if (has_default(vm, *shape.type, Special::GetAttribute)) {
        const Lookup lookup = look_up(vm, shape, name);
        needs_self = lookup.access == Access::Method &&
                     !(shape.is_dictionary && own_attribute(vm, *object.as_object(), name, lookup));
        if (needs_self) return lookup.class_value();
    }
    return get_attribute(vm, object, name);
}

Status default_set_attribute(Vm& vm, Value object, Str& name, Value value) {
    const Lookup lookup = look_up(vm, vm.shape_of(object), name);
    if (lookup.class_comes_first()) return set_through_descriptor(vm, lookup.class_value(), object, value);
    const Type& type = vm.type_of(object);
    if (type.has(kHasDict) && value) {
        set_own_attribute(vm, *object.as_object(), name, lookup, value);
        return {};
    }
    if (type.has(kHasDict) && attribute_dict(vm, *object.as_object())->remove(vm, name)) return {};
    if (!type.has(kHasDict) && lookup.class_entry != nullptr) {
        return vm.raise(AttributeError, "'{}' object attribute '{}' is read-only", type, name);
    }
    if (type.has(kHasDict) || !has_default(vm, type, Special::SetAttribute) ||
        !has_default(vm, type, Special::DeleteAttribute))
        return raise_missing_attribute(vm, object, name);
    static_cast<void>(vm.raise(
        AttributeError, "'{}' object has no attribute '{}' and no __dict__ for setting new attributes", type, name));
    return describe_pending(vm, object, name);
}

Status type_set_attribute(Vm& vm, Type& type, Str& name, Value value) {
    if (!type.has(kMutableClass)) {
        return vm.raise(TypeError, "cannot set {} attribute of immutable type '{}'", TRY(repr(vm, &name)), type);
    }
    const Lookup meta = look_up_in_mro(vm, type.type(), name);
    if (meta.access == Access::DataDescriptor) return set_through_descriptor(vm, meta.class_value(), &type, value);
    if (!value && !type.dict->get(name)) return raise_missing_attribute(vm, &type, name);
    set_type_attribute(vm, type, name, value);
    return {};
}

Status set_attribute(Vm& vm, Value object, Str& name, Value value) {
    const Type& type = vm.type_of(object);
    const Special special = value ? Special::SetAttribute : Special::DeleteAttribute;
    const Value method = type.special(special);
    if (!method || has_default(vm, type, special)) return default_set_attribute(vm, object, name, value);
    TRY(value ? call_unbound(vm, method, object, &name, value) : call_unbound(vm, method, object, &name));
    return {};
}

Result<Value> find_special(Vm& vm, Value object, Str& name) {
    Type& type = vm.type_of(object);
    const Value held = find_in_type(vm, type, name);
    return held ? bind_descriptor(vm, held, object, &type) : held;
}

Result<Value> bind_descriptor(Vm& vm, Value descriptor, Value instance, Value owner) {
    if (descriptor.is<Function>()) return instance ? BoundMethod::create(vm, descriptor, instance) : descriptor;
    if (NativeFunction* function = descriptor.try_as<NativeFunction>()) {
        if (function->definition->role == Role::ClassMethod) return bind_native(vm, *function, owner);
        return function->binds_self && instance ? bind_native(vm, *function, instance) : descriptor;
    }
    if (const Accessor* accessor = as_accessor(descriptor)) return instance ? accessor->get(vm, instance) : descriptor;
    const Value method = vm.type_of(descriptor).special(Special::Get);
    if (!method) return descriptor;
    return call(vm, method, descriptor, instance.or_none(), owner);
}

Result<bool> default_is_instance(Vm& vm, Value object, Value base) {
    Type& type = vm.type_of(object);
    if (base.is<Type>() && type.is_subtype_of(base.as<Type>())) return true;
    if (!base.is<Type>() && TRY(abstract_bases(vm, base)) == nullptr) {
        return vm.raise(TypeError, "isinstance() arg 2 must be a type, a tuple of types, or a union");
    }
    const bool is_honest = base.is<Type>() && shows_its_class(vm, type);
    const Value claimed = is_honest ? Value() : TRY(find_attribute(vm, object, vm.name("__class__")));
    if (!claimed) return false;
    if (!base.is<Type>()) return has_abstract_base(vm, claimed, base);
    return claimed != &type && claimed.is<Type>() && claimed.as<Type>().is_subtype_of(base.as<Type>());
}

Result<bool> default_is_subclass(Vm& vm, Value derived, Value base) {
    if (derived.is<Type>() && base.is<Type>()) return derived.as<Type>().is_subtype_of(base.as<Type>());
    if (TRY(abstract_bases(vm, derived)) == nullptr) return vm.raise(TypeError, "issubclass() arg 1 must be a class");
    if (TRY(abstract_bases(vm, base)) == nullptr) {
        return vm.raise(TypeError, "issubclass() arg 2 must be a class, a tuple of classes, or a union");
    }
    return has_abstract_base(vm, derived, base);
}

Result<bool> is_instance(Vm& vm, Value object, Value classes) {
    if (classes == &vm.type_of(object)) return true;
    if (classes.is_exactly<Type>()) return default_is_instance(vm, object, classes);
    return check_classes(vm, object, classes, Special::InstanceCheck, is_instance, default_is_instance);
}

Result<bool> is_subclass(Vm& vm, Value derived, Value classes) {
    return check_classes(vm, derived, classes, Special::SubclassCheck, is_subclass, default_is_subclass);
}

}  // namespace fathom
