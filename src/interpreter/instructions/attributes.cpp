// Attributes and methods. Each handler does the work in full, and rewrites its instruction into the form that suits
// the object in hand. When a specialised form meets another shape it comes back here, and that costs one probe of the
// lookup cache, so a site that sees many shapes needs no state of its own.
#include "runtime/protocols/attributes.h"

#include "interpreter/frames.h"
#include "interpreter/instructions/handlers.h"
#include "runtime/binding/definition.h"
#include "runtime/binding/lazy_import.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/tuple.h"
#include "runtime/protocols/protocols.h"
#include "runtime/text/str.h"
#include "runtime/types/attribute_storage.h"
#include "runtime/types/descriptor.h"

namespace fathom::handlers {
namespace {

using Access = Lookup::Access;

void specialize(InstructionView current, Op op, uint32_t stamp, uint32_t position, const void* pointer = nullptr,
                bool flag = false) {
    if (stamp == 0) return;
    current.instruction->flag = flag ? 1 : 0;
    current.instruction->op = op;
    cache_of<AttributeCache>(current.instruction) = {stamp, position, pointer};
}

void specialize_for_offset(InstructionView current, Op op, const Lookup& lookup) {
    if (lookup.stamp == 0) return;
    current.instruction->op = op;
    cache_of<OffsetCache>(current.instruction) = {{lookup.stamp, lookup.position}, {lookup.stamp, lookup.position}};
}

bool has_class(Value value, const ClassSpec& spec) {
    return value.is_object() && value.as_object()->shape()->native == &spec && value.as_object()->type().is_native;
}

// Specialises on the entry's place in the object's dict, if it is there.
bool specialize_for_dict(Vm& vm, InstructionView current, Op op, const Lookup& lookup) {
    const Shape& shape = vm.shape_of(current.b());
    if (!shape.is_dictionary || shape.attributes_offset == 0 || lookup.class_comes_first()) return false;
    Dict& dict = *attribute_dict(vm, *current.b().as_object());
    const DictEntry* entry = dict.find(current.name_c());
    if (entry == nullptr) return false;
    if (entry->key == lookup.name && !is_lazy_import(entry->value))
        specialize(current, op, lookup.stamp, static_cast<uint32_t>(entry - dict.table->entries()), lookup.name);
    return true;
}

// Where to find what the class holds, if reading it binds nothing; or null.
const Slot* unbound_entry(const Lookup& lookup) {
    if (lookup.access == Access::ClassValue) return lookup.class_entry;
    if (lookup.access != Access::Descriptor || !has_class(lookup.class_value(), StaticMethod::kClass)) return nullptr;
    const Slot& function = lookup.class_value().as<StaticMethod>().function;
    return function ? &function : nullptr;
}

// Where to find the function of a class method; or null.
const Slot* class_method_entry(Vm& vm, const Lookup& lookup) {
    if (vm.internals().depth_observer != nullptr) return nullptr;  // a profile must see the bound method
    const Value held = lookup.class_value();
    if (const NativeFunction* native = held.try_as<NativeFunction>()) {
        return native->definition->role == Role::ClassMethod ? lookup.class_entry : nullptr;
    }
    if (!has_class(held, ClassMethod::kClass)) return nullptr;
    const Slot& function = held.as<ClassMethod>().function;
    return function && function.is<Function>() ? &function : nullptr;
}

// `op` is GetAttributeOfType or GetMethodOfType.
void specialize_for_type(Vm& vm, InstructionView current, Op op) {
    Type* type = current.b().try_as<Type>();
    if (type == nullptr || !has_type_default(vm, type->type(), Special::GetAttribute)) return;
    const Lookup meta = look_up(vm, *type->shape(), current.name_c());
    const Lookup own = look_up_in_mro(vm, *type, current.name_c());
    if (meta.class_comes_first() || meta.stamp == 0 || own.stamp == 0 || own.access == Access::Missing) return;
    const Slot* found = own.access == Access::Method ? own.class_entry : unbound_entry(own);
    const bool binds_class = found == nullptr && op == Op::GetMethodOfType;
    if (binds_class) found = class_method_entry(vm, own);
    if (found != nullptr) specialize(current, op, meta.stamp, own.stamp, found, binds_class);
}

void specialize_for_descriptor(Vm& vm, InstructionView current, const Lookup& lookup) {
    // `__getattr__` would have to catch what the getter raises.
    if (vm.type_of(current.b()).special(Special::GetMissingAttribute)) return;
    const Value held = lookup.class_value();
    if (has_class(held, Property::kClass)) {
        specialize(current, Op::GetProperty, lookup.stamp, 0, held.as_object());
    } else if (held == vm.internals().object_type->special(Special::Class) && current.b().is_object()) {
        specialize(current, Op::GetAttributeOfClass, lookup.stamp, 0, &current.b().as_object()->shape()->type);
    } else if (has_class(held, TupleGetter::kClass) && current.b().is<Tuple>()) {
        const auto index = static_cast<uint64_t>(held.as<TupleGetter>().index);
        if (index < UINT32_MAX) specialize(current, Op::GetTupleField, lookup.stamp, static_cast<uint32_t>(index));
    } else if (const Accessor* accessor = as_accessor(held); accessor != nullptr && accessor->function != nullptr) {
        specialize(current, Op::GetNativeProperty, lookup.stamp, 0, accessor->function.get());
    }
}

bool cache_holds(Vm& vm, InstructionView current) {
    return vm.shape_of(current.b()).stamp == cache_of<AttributeCache>(current.instruction).stamp;
}

template <class T>
T& cached_object(InstructionView current) {
    return *static_cast<T*>(const_cast<void*>(cache_of<AttributeCache>(current.instruction).pointer));
}

Next write_method(InstructionView current, Value function, Value self) {
    current.from_a()[1] = self;
    return current.write_past_cache(function);
}

}  // namespace

Next get_attribute(Vm& vm, InstructionView current) {
    const Value object = current.b();
    Shape& shape = vm.shape_of(object);
    if (has_default(vm, *shape.type, Special::GetAttribute)) {
        const Lookup lookup = look_up(vm, shape, current.name_c());
        if (lookup.is_inline()) {
            specialize_for_offset(current, Op::GetAttributeInline, lookup);
            if (const Value value = slot_at(*object.as_object(), lookup.position))
                return current.write_past_cache(value);
        } else if (lookup.access == Access::Overflow && shape.attributes_offset != 0) {
            specialize(current, Op::GetAttributeOverflow, lookup.stamp, lookup.position);
        } else if (lookup.access == Access::DataDescriptor) {
            specialize_for_descriptor(vm, current, lookup);
        } else if (const Slot* entry = shape.is_dictionary ? nullptr : unbound_entry(lookup)) {
            specialize(current, Op::GetAttributeOfClass, lookup.stamp, 0, entry);
            return current.write_past_cache(*entry);
        } else {
            specialize_for_dict(vm, current, Op::GetAttributeFromDict, lookup);
        }
    } else if (object.is<Type>() && has_type_default(vm, *shape.type, Special::GetAttribute) &&
               look_up(vm, shape, current.name_c()).access == Access::DataDescriptor) {
        specialize_for_descriptor(vm, current, look_up(vm, shape, current.name_c()));
    } else {
        specialize_for_type(vm, current, Op::GetAttributeOfType);
    }
    return current.write_past_cache(TRY(fathom::get_attribute(vm, object, current.name_c())));
}

Next get_property(Vm& vm, InstructionView current) {
    if (!cache_holds(vm, current)) return get_attribute(vm, current);
    const Value getter = cached_object<Property>(current).getter;
    if (!getter || !getter.is<Function>()) return get_attribute(vm, current);
    return enter_method(vm, getter.as<Function>(), {current.from_b(), 1}, kReturnPastCache);
}

Next get_native_property(Vm& vm, InstructionView current) {
    if (!cache_holds(vm, current)) return get_attribute(vm, current);
    auto& getter = cached_object<NativeFunction>(current);
    return current.write_past_cache(TRY(getter.entry(vm, getter, current.from_b(), 1, nullptr)));
}

Next set_attribute(Vm& vm, InstructionView current) {
    const Value object = current.b();
    Shape& shape = vm.shape_of(object);
    Str& name = current.name_c();
    if (has_default(vm, *shape.type, Special::SetAttribute)) {
        const Lookup lookup = look_up(vm, shape, name);
        if (lookup.is_inline()) {
            specialize_for_offset(current, Op::SetAttributeInline, lookup);
            slot_at(*object.as_object(), lookup.position) = current.a();
            return current.next_past_cache();
        }
        if (lookup.access == Access::Overflow && shape.attributes_offset != 0) {
            specialize(current, Op::SetAttributeOverflow, lookup.stamp, lookup.position);
        } else if (lookup.access == Access::DataDescriptor && has_class(lookup.class_value(), Property::kClass)) {
            const Value setter = lookup.class_value().as<Property>().setter;
            const Value operands[] = {object, current.a()};
            if (setter && setter.is<Function>())
                return enter_method(vm, setter.as<Function>(), operands, kDiscardResult);
        } else if (lookup.access >= Access::Method && !shape.is_dictionary &&
                   shape.attribute_count < shape.inline_capacity) {
            if (const Shape* larger = shape_with(vm, shape, name)) {
                Lookup place{};
                locate_attribute(*larger, shape.attribute_count, place);
                specialize(current, Op::AddAttributeInline, lookup.stamp, place.position, larger);
                slot_at(*object.as_object(), place.position) = current.a();
                object.as_object()->set_shape(*larger);
                return current.next_past_cache();
            }
        } else {
            specialize_for_dict(vm, current, Op::SetAttributeInDict, lookup);
        }
    }
    TRY(fathom::set_attribute(vm, object, name, current.a()));
    return current.next_past_cache();
}

Next delete_attribute(Vm& vm, InstructionView current) {
    TRY(fathom::set_attribute(vm, current.b(), current.name_c(), {}));
    return continue_after_delete(vm, current);
}

Next get_method(Vm& vm, InstructionView current) {
    const Value object = current.b();
    Shape& shape = vm.shape_of(object);
    if (has_default(vm, *shape.type, Special::GetAttribute)) {
        const Lookup lookup = look_up(vm, shape, current.name_c());
        if (shape.is_dictionary) {
            if (!specialize_for_dict(vm, current, Op::GetMethodFromDict, lookup) && lookup.access == Access::Method &&
                shape.attributes_offset != 0) {
                specialize(current, Op::GetMethodPastDict, lookup.stamp, 0, lookup.class_value().as_object());
            }
        } else if (lookup.access == Access::Method) {
            if (lookup.stamp != 0) {
                current.instruction->op = Op::GetMethodOfClass;
                cache_of<MethodCache>(current.instruction) = {lookup.stamp, lookup.stamp,
                                                              lookup.class_value().as_object()};
            }
            return write_method(current, lookup.class_value(), object);
        } else if (lookup.is_inline()) {
            specialize_for_offset(current, Op::GetMethodInline, lookup);
        } else if (const Slot* entry = unbound_entry(lookup)) {
            specialize(current, Op::GetMethodViaClass, lookup.stamp, 0, entry, false);
            return write_method(current, *entry, {});
        } else if (const Slot* function =
                       lookup.access == Access::Descriptor ? class_method_entry(vm, lookup) : nullptr) {
            specialize(current, Op::GetMethodViaClass, lookup.stamp, 0, function, true);
            return write_method(current, *function, shape.type);
        }
    } else {
        specialize_for_type(vm, current, Op::GetMethodOfType);
    }
    bool needs_self = false;
    const Value method = TRY(fathom::get_method(vm, object, current.name_c(), needs_self));
    return write_method(current, method, needs_self ? object : Value());
}

Next get_super_method(Vm& vm, InstructionView current) {
    const Value factory = current.a();
    const Value start = current.from_a()[1];
    const Value self = current.from_a()[2];
    Str& name = current.name_c();
    if (factory == &vm.type<Super>() && start.is<Type>()) {
        const bool is_class = self.is<Type>() && self.as<Type>().is_subtype_of(start.as<Type>());
        Type& type = is_class ? self.as<Type>() : vm.type_of(self);
        if (const Value held = name.equals("__class__") ? Value() : find_after(type, start.as<Type>(), name)) {
            if (is_class || !is_plain_method(held)) {
                return write_method(current, TRY(bind_descriptor(vm, held, is_class ? Value() : self, &type)), {});
            }
            if (!self.is<Type>()) {
                const uint32_t stamp = look_up(vm, vm.shape_of(self), name).stamp;
                specialize(current, Op::GetSuperMethod, stamp, start.as<Type>().stamp, held.as_object(),
                           current.flag());
            }
            return write_method(current, held, self);
        }
    }
    const bool has_arguments = current.flag() || (factory == &vm.type<Super>() && start.is<Type>());
    const Value proxy = TRY(has_arguments ? fathom::call(vm, factory, start, self) : fathom::call(vm, factory));
    return write_method(current, TRY(fathom::get_attribute(vm, proxy, name)), {});
}

}  // namespace fathom::handlers
