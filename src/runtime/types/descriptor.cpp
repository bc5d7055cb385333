#include "runtime/types/descriptor.h"

#include "runtime/binding/definition.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/tuple.h"
#include "runtime/types/attribute_storage.h"

namespace fathom {
namespace {

Status check_instance(Vm& vm, const Accessor& accessor, Value instance) {
    if (vm.type_of(instance).is_subtype_of(*accessor.owner)) return {};
    return vm.raise(TypeError, "descriptor '{}' for '{}' objects doesn't apply to a '{}' object", accessor.name,
                    *accessor.owner, vm.type_of(instance));
}

}  // namespace

Accessor* as_accessor(Value value) {
    if (!value.is_object()) return nullptr;
    const ClassSpec* native = value.as_object()->shape()->native;
    return native == &Accessor::kClass || native == &kMemberDescriptorClass ? &value.as<Accessor>() : nullptr;
}

Result<Value> Accessor::get(Vm& vm, Value instance) const {
    vm.guard_stack();
    TRY(check_instance(vm, *this, instance));
    if (function != nullptr) return function->entry(vm, *function, &instance, 1, nullptr);
    if (const Value value = member_slot(vm, *instance.as_object(), offset)) return value;
    return vm.raise(AttributeError, "'{}' object has no attribute '{}'", qualified_type_name(vm, instance), name);
}

Status Accessor::set(Vm& vm, Value instance, Value value) const {
    vm.guard_stack();
    TRY(check_instance(vm, *this, instance));
    if (function == nullptr) {
        Slot& slot = member_slot(vm, *instance.as_object(), offset);
        if (!value && !slot) return vm.raise_with(AttributeError, name);
        slot = value;
        return {};
    }
    const Definition& definition = *function->definition;
    if (definition.setter == nullptr) {
        if (definition.role == Role::Member) return vm.raise(AttributeError, "readonly attribute");
        return vm.raise(AttributeError, "attribute '{}' of '{}' objects is not writable", name, *owner);
    }
    const Value values[] = {instance, value};
    TRY(definition.setter(vm, *function, values, 2, nullptr));
    return {};
}

Value find_after(const Type& type, const Type& start, Str& name) {
    bool is_past_start = false;
    for (const Value ancestor : *type.mro) {
        if (const Value found = is_past_start ? ancestor.as<Type>().dict->get(name) : Value()) return found;
        is_past_start |= ancestor == &start;
    }
    return {};
}

}  // namespace fathom
