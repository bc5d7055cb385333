// Finding names in classes, and keeping what was found true when classes change.
#include "runtime/types/lookup.h"

#include <algorithm>
#include <utility>

#include "runtime/binding/definition.h"
#include "runtime/collector/weak.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/internals.h"
#include "runtime/protocols/attributes.h"
#include "runtime/text/str.h"
#include "runtime/types/attribute_storage.h"
#include "runtime/types/descriptor.h"
#include "runtime/types/hierarchy.h"

namespace fathom {
namespace {

uint32_t next_stamp(Vm& vm) {
    uint32_t& last = vm.internals().last_stamp;
    return last == UINT32_MAX ? 0 : ++last;
}

// A class has a stamp only if all its ancestors do, so invalidation may stop at a class that has none.
uint32_t stamp_of(Vm& vm, Type& type) {
    if (type.stamp != 0) return type.stamp;
    const Values ancestors = type.mro->values();
    for (size_t index = ancestors.size(); index-- > 0;) {
        auto& ancestor = ancestors[index].as<Type>();
        if (ancestor.stamp == 0) ancestor.stamp = next_stamp(vm);
    }
    return type.stamp;
}

uint32_t stamp_of(Vm& vm, Shape& shape) {
    if (shape.stamp != 0 || stamp_of(vm, *shape.type) == 0) return shape.stamp;
    shape.stamp = next_stamp(vm);
    if (shape.stamp == 0) return 0;
    shape.next_stamped = shape.type->stamped_shapes;
    shape.type->stamped_shapes = &shape;
    return shape.stamp;
}

Lookup remember(Vm& vm, const Lookup& lookup) {
    if (lookup.stamp != 0) vm.internals().lookup_entry(lookup.stamp, *lookup.name) = lookup;
    return lookup;
}

const Slot* search_mro(const Type& type, Str& name) {
    for (const Value ancestor : *type.mro) {
        if (const DictEntry* entry = ancestor.as<Type>().dict->find(name)) return &entry->value;
    }
    return nullptr;
}

Lookup::Access classify(Vm& vm, Value held) {
    if (!held) return Lookup::Access::Missing;
    if (is_plain_method(held)) return Lookup::Access::Method;
    const Type& type = vm.type_of(held);
    if (type.special(Special::Set) || type.special(Special::Delete)) return Lookup::Access::DataDescriptor;
    return type.special(Special::Get) ? Lookup::Access::Descriptor : Lookup::Access::ClassValue;
}

[[gnu::noinline]] Lookup compute_lookup(Vm& vm, Shape& shape, Str& name) {
    const Type& type = *shape.type;
    Lookup lookup{&name, search_mro(type, name), stamp_of(vm, shape), 0, Lookup::Access::Missing};
    lookup.access = classify(vm, lookup.class_value());
    lookup.is_final = !shape.is_dictionary && has_default(vm, type, Special::GetAttribute) &&
                      has_default(vm, type, Special::SetAttribute);
    if (lookup.access == Lookup::Access::DataDescriptor) {
        const Accessor* accessor = as_accessor(lookup.class_value());
        if (accessor != nullptr && accessor->function == nullptr && !type.has(kVariableSize) &&
            type.is_subtype_of(*accessor->owner)) {
            lookup.access = Lookup::Access::Member;
            lookup.position = accessor->offset;
        }
        return remember(vm, lookup);
    }
    for (const Shape* link = &shape; link->parent != nullptr; link = link->parent) {
        if (link->name == &name) locate_attribute(shape, link->attribute_count - 1, lookup);
    }
    return remember(vm, lookup);
}

// Appends the living classes that depend directly on `type`.
void append_subclasses(Vm& vm, const Type& type, List& found) {
    if (type.subclasses == nullptr) return;
    for (size_t index = 0; index < type.subclasses->size(); ++index) {
        const auto& reference = (*type.subclasses)[index].as<WeakReference>();
        if (reference.referent != nullptr) found.append(vm, reference.referent);
    }
}

void update_next(Type& type) {
    const Value method = type.special(Special::Next);
    const NativeFunction* native = method ? method.try_as<NativeFunction>() : nullptr;
    const bool applies = native != nullptr && native->binds_self && type.is_subtype_of(*native->owner);
    const NextFunctions* stepping =
        applies && native->definition->role == Role::Method ? native->definition->stepping : nullptr;
    type.next = stepping != nullptr ? stepping->next : nullptr;
    type.next_pair = stepping != nullptr ? stepping->next_pair : nullptr;
}

void update_special(Vm& vm, Type& type, Str& name) {
    const auto special = static_cast<Special>(name.special - 1);
    const List& affected = *class_and_descendants(vm, type);
    bool has_instances = false;
    for (const Value each : affected.values()) {
        auto& descendant = each.as<Type>();
        const Slot* entry = search_mro(descendant, name);
        descendant.specials[name.special - 1] = entry != nullptr ? Value(*entry) : Value();
        update_next(descendant);
        has_instances |= descendant.has_instances;
    }
    // Those instances may be held by other classes, and have just become descriptors, or ceased to be.
    if (has_instances && (special == Special::Get || special == Special::Set || special == Special::Delete)) {
        invalidate_lookups(vm, *vm.internals().object_type);
    }
}

}  // namespace

Lookup look_up(Vm& vm, Shape& shape, Str& name) {
    const Lookup& cached = vm.internals().lookup_entry(shape.stamp, name);
    return cached.name == &name && cached.stamp == shape.stamp ? cached : compute_lookup(vm, shape, name);
}

Lookup look_up_in_mro(Vm& vm, Type& type, Str& name) {
    const Lookup& cached = vm.internals().lookup_entry(type.stamp, name);
    if (cached.name == &name && cached.stamp == type.stamp) return cached;
    const Slot* entry = search_mro(type, name);
    return remember(vm,
                    {&name, entry, stamp_of(vm, type), 0, classify(vm, entry != nullptr ? Value(*entry) : Value())});
}

Value find_in_type(Vm& vm, Type& type, Str& name) { return look_up_in_mro(vm, type, name).class_value(); }

Str& name_of(Vm& vm, Special special) { return *vm.internals().special_names[static_cast<size_t>(special)]; }

void invalidate_lookups(Vm& vm, Type& type) {
    if (type.stamp == 0) return;
    vm.guard_stack();
    vm.doubt_compiled_code();
    type.stamp = 0;  // first, since an mro() of the program's own can make these references a cycle
    for (size_t index = 0; type.subclasses != nullptr && index < type.subclasses->size(); ++index) {
        Object* subclass = (*type.subclasses)[index].as<WeakReference>().referent;
        if (subclass != nullptr) invalidate_lookups(vm, static_cast<Type&>(*subclass));
    }
    while (Shape* shape = type.stamped_shapes) {
        shape->stamp = 0;
        type.stamped_shapes = shape->next_stamped;
        shape->next_stamped = nullptr;
    }
}

void set_type_attribute(Vm& vm, Type& type, Str& name, Value value) {
    // Caches hold the entry, not its value, so a counter on a class costs them nothing.
    DictEntry* entry = type.dict->find(name);
    if (entry != nullptr && name.special == 0 && classify(vm, value) == Lookup::Access::ClassValue &&
        classify(vm, entry->value) == Lookup::Access::ClassValue) {
        return type.dict->replace(vm, *entry, value);
    }
    const Budget::Undivided undivided(vm);
    invalidate_lookups(vm, type);
    if (value) {
        type.dict->set(vm, name, value);
    } else {
        type.dict->remove(vm, name);
    }
    if (name.special != 0) update_special(vm, type, name);
}

void update_specials(Vm& /*vm*/, Type& type) {
    Values ancestors = type.mro->values();
    const Type* base = type.base;
    if (base != nullptr && ancestors[0] == &type && std::ranges::equal(ancestors.subspan(1), base->mro->values())) {
        copy_slots(type.specials, base->specials, kSpecialCount);
        ancestors = ancestors.first(1);
    } else {
        std::ranges::fill(type.specials, Value());
    }
    for (size_t index = ancestors.size(); index-- > 0;) {
        const Dict& dict = *ancestors[index].as<Type>().dict;
        for (size_t position = 0; const DictEntry* entry = dict.next(position);) {
            const Str* name = entry->key.try_as<Str>();
            if (name != nullptr && name->special != 0) type.specials[name->special - 1] = entry->value;
        }
    }
    update_next(type);
}

void add_subclass(Vm& vm, Type& ancestor, Type& type) {
    if (ancestor.subclasses == nullptr) ancestor.subclasses = List::create(vm);
    List& references = *ancestor.subclasses;
    if (!references.has_spare_slot()) {
        // How many have died depends on when collections came.
        const Budget::Uncounted uncounted(vm);
        const Slot* kept_end = std::remove_if(references.items, references.items + references.size(),
                                              [](Value each) { return each.as<WeakReference>().referent == nullptr; });
        references.erase(vm, kept_end - references.items, references.size());
        references.reserve(vm, 2 * references.size());
    }
    references.append(vm, &shared_weak_reference(vm, type));
}

List* class_and_descendants(Vm& vm, Type& type) {
    List& found = *List::create(vm);
    found.append(vm, &type);
    if (type.subclasses == nullptr) return &found;
    AddressTable seen;
    List& pending = *List::create(vm);
    for (size_t index = 0; index < found.size(); ++index) {
        append_subclasses(vm, found[index].as<Type>(), pending);
        while (!pending.empty()) {
            Object& subclass = *pending.pop().as_object();
            if (&subclass == &type || seen.find(&subclass) != nullptr) continue;
            seen.insert(vm, Value(&subclass).word(), subclass);
            found.append(vm, &subclass);
        }
    }
    // A subclass has a longer MRO than its bases, so this puts bases first.
    std::sort(found.items + 1, found.items + found.size(),
              [](Value left, Value right) { return left.as<Type>().mro->size() < right.as<Type>().mro->size(); });
    return &found;
}

List* subclasses_of(Vm& vm, Type& type) {
    List& dependants = *List::create(vm);
    append_subclasses(vm, type, dependants);
    List* direct = List::create(vm);
    for (const Value each : dependants.values()) {
        const Tuple& bases = *each.as<Type>().bases;
        if (std::ranges::find(bases, Value(&type)) != bases.end()) direct->append(vm, each);
    }
    return direct;
}

}  // namespace fathom
