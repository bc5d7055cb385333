// Method resolution order, and which layouts go together.
#include "runtime/types/hierarchy.h"

#include <algorithm>
#include <utility>

#include "base/scratch.h"
#include "runtime/collector/weak.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/guard/test_guard.h"
#include "runtime/internals.h"
#include "runtime/protocols/protocols.h"
#include "runtime/text/str_builder.h"

namespace fathom {
namespace {

int storage_flags(const Type& type) { return type.flags & (kHasDict | kWeakReferable); }

// The nearest class that is native, or that adds slots to its base.
const Type& last_to_add_slots(const Type& type) {
    const Type* owner = &type;
    while (!owner->is_native && owner->slot_names->empty()) owner = owner->base;
    return *owner;
}

// The class that gave this one its layout.
const Type& layout_owner(const Type& type) {
    const Type* owner = &type;
    while (owner->base != nullptr && owner->layout_size == owner->base->layout_size &&
           owner->native->kind == owner->base->native->kind) {
        owner = owner->base;
    }
    return *owner;
}

// Two classes may each add the same slots to one layout.
bool have_same_members(const Type& first, const Type& second) {
    const Type& left = layout_owner(first);
    const Type& right = layout_owner(second);
    return &left == &right ||
           (!left.is_native && !right.is_native && &layout_owner(*left.base) == &layout_owner(*right.base) &&
            std::ranges::equal(*left.slot_names, *right.slot_names));
}

bool extends(const Type& type, const Type& other) {
    for (const Type* link = &type; link != nullptr; link = link->base) {
        if (link == &other) return true;
    }
    return false;
}

bool holds_value(Values values, Value wanted) { return std::ranges::find(values, wanted) != values.end(); }

Raised raise_inconsistent_order(Vm& vm, std::span<const Values> sequences) {
    StrBuilder names(vm);
    List& shown = *List::create(vm);
    for (const Values sequence : sequences) {
        if (sequence.empty() || holds_value(shown.values(), sequence[0])) continue;
        if (!shown.empty()) names.append(", ");
        names.append(*sequence[0].as<Type>().name);
        shown.append(vm, sequence[0]);
    }
    return vm.raise(TypeError, "Cannot create a consistent method resolution order (MRO) for bases {}", names.finish());
}

Result<Tuple*> ask_for_mro(Vm& vm, Type& type) {
    Str& name = vm.name("mro");
    const Value method = find_in_type(vm, type.type(), name);
    if (method == find_in_type(vm, *vm.internals().type_type, name)) {
        return Tuple::create(vm, TRY(linearize(vm, type))->values());
    }
    if (!method) return vm.raise_with(AttributeError, &name);
    Tuple* order = TRY(to_tuple(vm, TRY(call_unbound(vm, method, &type))));
    if (order->empty()) return vm.raise(TypeError, "type MRO must not be empty");
    for (const Value each : *order) {
        if (!each.is<Type>()) return vm.raise(TypeError, "mro() returned a non-class ('{}')", vm.type_of(each));
        if (!extends(type, layout_owner(each.as<Type>()))) {
            return vm.raise(TypeError, "mro() returned base with unsuitable layout ('{}')", each.as<Type>());
        }
    }
    // An order of the program's own may name classes that are not ancestors, and changes to those must reach us too.
    for (const Value each : *order) {
        if (each != &type && !holds_value(type.bases->values(), each)) add_subclass(vm, each.as<Type>(), type);
    }
    return order;
}

// Caches point into the dicts of all the classes in an MRO. So a former base keeps one reference to the class for as
// long as any MRO below still names it: while they are being replaced, and after an mro() that meddles or fails.
void prune_references(Vm& vm, Type& ancestor, Type& type) {
    const auto names_ancestor = [&](Value each) { return holds_value(each.as<Type>().mro->values(), &ancestor); };
    bool keeps_one = holds_value(type.bases->values(), &ancestor) ||
                     std::ranges::any_of(class_and_descendants(vm, type)->values(), names_ancestor);
    List& references = *ancestor.subclasses;
    for (size_t index = references.size(); index-- > 0;) {
        if (references[index].as<WeakReference>().referent != &type || std::exchange(keeps_one, false)) continue;
        references.erase(vm, index, index + 1);
    }
}

// `former` gets each class whose order changed, its old order, and its new one.
Status update_orders(Vm& vm, Type& type, List& former) {
    const List& affected = *class_and_descendants(vm, type);
    for (const Value each : affected.values()) {
        Tuple* old_order = each.as<Type>().mro;
        TRY(update_mro(vm, each.as<Type>()));
        former.append(vm, Tuple::of(vm, each, old_order, each.as<Type>().mro));
    }
    return {};
}

void install_order(Vm& vm, Type& type, Tuple& order) {
    invalidate_lookups(vm, type);
    type.mro = &order;
    update_specials(vm, type);
}

// This asks no mro(). One that ran may have made changes of its own, which stay, and may have cut links that are needed
// again.
void restore_orders(Vm& vm, List& former) {
    while (!former.empty()) {
        const auto& change = former.pop().as<Tuple>();
        auto& type = change[0].as<Type>();
        if (type.mro.value() != change[2]) continue;
        for (const Value each : change[1].as<Tuple>()) {
            auto& ancestor = each.as<Type>();
            if (!holds_value(class_and_descendants(vm, ancestor)->values(), &type)) add_subclass(vm, ancestor, type);
        }
        install_order(vm, type, change[1].as<Tuple>());
    }
}

void set_bases(Vm& vm, Type& type, Tuple& bases, Type& layout_base) {
    for (const Value base : bases) add_subclass(vm, base.as<Type>(), type);
    invalidate_lookups(vm, type);
    type.bases = &bases;
    type.base = &layout_base;
}

}  // namespace

bool Type::has_ancestor(const Type& other) const {
    return !mro->empty() ? holds_value(mro->values(), &other) : extends(*this, other);
}

void Type::trace(Tracer& trace) const {
    trace(instance_shape, base, bases, mro, dict, name, qualified_name, slot_names, subclasses, dictionary_shape,
          stamped_shapes, abc_state);
    trace.visit_all(specials, kSpecialCount);
}

Str* full_type_name(Vm& vm, Type& type) {
    if (type.is_native) return Str::from_ascii(vm, type.native->name);
    const Value module = type.dict->get(vm.name("__module__"));
    if (!module || !module.is<Str>()) return type.name;
    if (module.as<Str>().equals("builtins")) return type.qualified_name;
    return format_text(vm, "{}.{}", module.as<Str>(), type.qualified_name);
}

Result<Type*> most_derived_metaclass(Vm& vm, Type& metaclass, Tuple& bases) {
    Type* winner = &metaclass;
    for (const Value base : bases) {
        Type& candidate = vm.type_of(base);
        if (winner->is_subtype_of(candidate)) continue;
        if (!candidate.is_subtype_of(*winner)) {
            return vm.raise(TypeError,
                            "metaclass conflict: the metaclass of a derived class must be a (non-strict) subclass of "
                            "the metaclasses of all its bases");
        }
        winner = &candidate;
    }
    return winner;
}

Result<Type*> choose_layout_base(Vm& vm, Tuple& bases) {
    Type* chosen = nullptr;
    for (const Value each : bases) {
        if (!each.is<Type>()) return vm.raise(TypeError, "bases must be types");
        auto& base = each.as<Type>();
        if (!base.has(kSubclassable)) return vm.raise(TypeError, "type '{}' is not an acceptable base type", base);
        if (base.mro->empty()) return vm.raise(TypeError, "Cannot extend an incomplete type '{}'", base);
        if (chosen != nullptr && extends(*chosen, layout_owner(base))) continue;
        if (chosen != nullptr && !extends(base, layout_owner(*chosen))) {
            return vm.raise(TypeError, "multiple bases have instance lay-out conflict");
        }
        chosen = &base;
    }
    return chosen;
}

Result<List*> linearize(Vm& vm, Type& type) {
    const Tuple& bases = *type.bases;
    List* order = List::create(vm);
    order->append(vm, &type);
    if (bases.size() == 1) {
        TRY(order->extend(vm, bases[0].as<Type>().mro));
        return order;
    }
    // The bases keep these tuples alive, and nothing here runs Python code.
    ScratchVector<Values> sequences(vm);
    for (size_t index = 0; index < bases.size(); ++index) {
        vm.poll(index);
        const auto& base = bases[index].as<Type>();
        if (holds_value(bases.values().first(index), &base))
            return vm.raise(TypeError, "duplicate base class {}", base.name);
        sequences.push_back(base.mro->values());
    }
    sequences.push_back(bases.values());
    const auto is_ready = [&](Values candidate) {
        return !candidate.empty() && std::ranges::none_of(sequences, [&](Values sequence) {
            vm.poll_bytes(sequence.size_bytes() + 64);
            return !sequence.empty() && holds_value(sequence.subspan(1), candidate[0]);
        });
    };
    while (!std::ranges::all_of(sequences, &Values::empty)) {
        const auto ready = std::ranges::find_if(sequences, is_ready);
        if (ready == sequences.end()) return raise_inconsistent_order(vm, sequences);
        const Value next = ready->front();
        order->append(vm, next);
        for (Values& sequence : sequences) {
            if (!sequence.empty() && sequence[0] == next) sequence = sequence.subspan(1);
        }
    }
    return order;
}

Status update_mro(Vm& vm, Type& type) {
    Tuple* order = TRY(ask_for_mro(vm, type));
    vm.poll(order->size());
    install_order(vm, type, *order);
    return {};
}

bool have_same_layout(const Type& first, const Type& second) {
    if (first.layout_size != second.layout_size || storage_flags(first) != storage_flags(second)) return false;
    const Type& left = last_to_add_slots(first);
    const Type& right = last_to_add_slots(second);
    if (&left == &right) return true;
    return !left.is_native && !right.is_native && left.base == right.base &&
           std::ranges::equal(*left.slot_names, *right.slot_names);
}

Status replace_bases(Vm& vm, Type& type, Tuple& bases) {
    note_reshaping(vm, &type);
    if (type.mro->empty()) {
        return vm.raise(TypeError, "cannot change the bases of an incomplete type '{}'", type);
    }
    for (const Value base : bases) {
        if (!base.is<Type>()) {
            return vm.raise(TypeError, "{}.__bases__ must be tuple of classes, not '{}'", type, vm.type_of(base));
        }
        if (base.as<Type>().is_subtype_of(type) || extends(base.as<Type>(), type)) {
            return vm.raise(TypeError, "a __bases__ item causes an inheritance cycle");
        }
    }
    Type& new_base = *TRY(choose_layout_base(vm, bases));
    Type& old_base = *type.base;
    if (!have_same_members(new_base, old_base) || (storage_flags(new_base) & ~storage_flags(type)) != 0) {
        return vm.raise(TypeError, "__bases__ assignment: '{}' object layout differs from '{}'", new_base, old_base);
    }
    Tuple& old_bases = *type.bases;
    const Budget::Undivided undivided(vm);
    set_bases(vm, type, bases, new_base);
    List& former = *List::create(vm);
    ExceptionObject* failure = update_orders(vm, type, former).raised() ? &vm.take_pending() : nullptr;
    if (failure != nullptr) {
        // An mro() may have made a former base descend from the class.
        const auto is_descendant = [&](Value base) {
            return holds_value(class_and_descendants(vm, type)->values(), base);
        };
        if (type.bases == &bases && std::ranges::none_of(old_bases, is_descendant))
            set_bases(vm, type, old_bases, old_base);
        restore_orders(vm, former);
    }
    for (const Tuple* each : {&old_bases, &bases}) {
        for (const Value base : *each) prune_references(vm, base.as<Type>(), type);
    }
    return failure != nullptr ? Status(vm.reraise(*failure)) : Status();
}

}  // namespace fathom
