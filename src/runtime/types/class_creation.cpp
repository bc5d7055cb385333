// The `class` statement's last step: from a name, bases and a namespace to a Type.
#include <algorithm>
#include <utility>

#include "runtime/code/function.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/errors/exception.h"
#include "runtime/guard/test_guard.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"
#include "runtime/text/str.h"
#include "runtime/types/attribute_storage.h"
#include "runtime/types/descriptor.h"
#include "runtime/types/hierarchy.h"

namespace fathom {
namespace {

Str& mangle(Vm& vm, Str& class_name, Str& name) {
    const size_t size = name.size();
    const bool is_private =
        size > 2 && name[0] == '_' && name[1] == '_' && (name[size - 1] != '_' || name[size - 2] != '_');
    size_t start = 0;
    while (start < class_name.size() && class_name[start] == '_') ++start;
    if (!is_private || start == class_name.size()) return intern(vm, name);
    return intern(vm, *format_text(vm, "_{}{}", substring(vm, class_name, start, class_name.size()), name));
}

// Sets kHasDict, kWeakReferable and the names of the slots, as `__slots__` asks.
Status read_slots(Vm& vm, Type& type, Value declared) {
    const Type& base = *type.base;
    const Tuple& listed = declared.is<Str>() ? *Tuple::of(vm, declared) : *TRY(to_tuple(vm, declared));
    const Kind kind = base.native->kind;
    const bool takes_members = kind != Kind::Type && kind != Kind::BigInt && kind != Kind::Bytes;
    List& names = *List::create(vm);
    for (const Value each : listed) {
        if (!each.is<Str>()) return vm.raise(TypeError, "__slots__ items must be strings, not '{}'", vm.type_of(each));
        Str& name = *exact_str(vm, each.as<Str>());
        if (!TRY(call_method(vm, &name, vm.name("isidentifier"))).as_bool()) {
            return vm.raise(TypeError, "__slots__ must be identifiers");
        }
        if (name.equals("__dict__")) {
            if (type.has(kHasDict)) return vm.raise(TypeError, "__dict__ slot disallowed: we already got one");
            type.flags |= kHasDict;
        } else if (name.equals("__weakref__")) {
            if (type.has(kWeakReferable)) return vm.raise(TypeError, "__weakref__ slot disallowed: we already got one");
            type.flags |= kWeakReferable;
        } else {
            if (!takes_members)
                return vm.raise(TypeError, "arbitrary __slots__ not supported for subtype of '{}'", base);
            Str& mangled = mangle(vm, *type.name, name);
            if (type.dict->get(mangled) && !mangled.equals("__qualname__") && !mangled.equals("__classcell__") &&
                !mangled.equals("__classdictcell__")) {
                return vm.raise(ValueError, "'{}' in __slots__ conflicts with class variable", mangled);
            }
            names.append(vm, &mangled);
        }
    }
    TRY(sort_list(vm, names, {}, false));
    type.slot_names = Tuple::create(vm, names.values());
    return {};
}

Status lay_out(Vm& vm, Type& type) {
    const Type& base = *type.base;
    type.slot_names = vm.empty_tuple;
    if (const Value declared = type.dict->get(vm.name("__slots__"))) {
        TRY(read_slots(vm, type, declared));
        for (const Value other : *type.bases) type.flags |= other.as<Type>().flags & (kHasDict | kWeakReferable);
    } else {
        type.flags |= kHasDict;
        if (!base.has(kVariableSize) || base.native->kind == Kind::Str) type.flags |= kWeakReferable;
    }
    // A class keeps its attributes in Type::dict.
    if (base.native->kind == Kind::Type) type.flags &= ~kHasDict;
    type.layout_size = base.layout_size + static_cast<uint32_t>(type.slot_names->size() * sizeof(Slot));
    type.instance_shape = create_root_shape(vm, type, 0);
    return {};
}

void add_layout_accessors(Vm& vm, Type& type) {
    Dict& dict = *type.dict;
    const Type& base = *type.base;
    uint32_t offset = base.layout_size;
    for (const Value name : *type.slot_names) {
        auto* accessor = vm.make<Accessor>(vm.type(kMemberDescriptorClass));
        accessor->owner = &type;
        accessor->name = &name.as<Str>();
        accessor->offset = std::exchange(offset, offset + sizeof(Slot));
        dict.set(vm, name.as<Str>(), accessor);
    }
    if (type.has(kHasDict) && !base.has(kHasDict) && !dict.get(vm.name("__dict__"))) {
        dict.set(vm, vm.name("__dict__"), shared_dict_accessor(vm));
    }
    if (type.has(kWeakReferable) && !base.has(kWeakReferable) && !dict.get(vm.name("__weakref__"))) {
        dict.set(vm, vm.name("__weakref__"), shared_weak_reference_accessor(vm));
    }
}

Result<Dict*> copy_with_interned_keys(Vm& vm, Dict& names) {
    Dict* dict = Dict::create(vm);
    dict->reserve(vm, names.size() + 4);
    // A subclass such as OrderedDict may keep an order of its own.
    Dict* source = &names;
    if (names.is_derived()) {
        source = Dict::create(vm);
        TRY(source->update_from_mapping(vm, &names));
    }
    for (size_t position = 0; const DictEntry* entry = source->next(position);) {
        const Value value = entry->value;
        TRY(dict->set(vm, entry->key.is<Str>() ? &intern(vm, entry->key.as<Str>()) : Value(entry->key), value));
    }
    return dict;
}

template <class Wrapper>
Status wrap_implicitly(Vm& vm, Dict& dict, Str& name) {
    const Value function = dict.get(name);
    if (function && function.is<Function>()) dict.set(vm, name, TRY(call(vm, &vm.type<Wrapper>(), function)));
    return {};
}

// Null if there is none.
Result<Cell*> take_cell(Vm& vm, Dict& dict, Str& name) {
    const Value cell = dict.remove(vm, name);
    if (!cell || cell.is<Cell>()) return cell.or_none().try_as<Cell>();
    return vm.raise(TypeError, "{} must be a nonlocal cell, not {}", name, TRY(repr(vm, &vm.type_of(cell))));
}

Status complete_dict(Vm& vm, Type& type) {
    Dict& dict = *type.dict;
    Dict* globals = dict.get(vm.name("__module__")) ? nullptr : current_globals(vm);
    if (const Value module = globals != nullptr ? globals->get(vm.name("__name__")) : Value()) {
        dict.set(vm, vm.name("__module__"), module);
    }
    if (const Value qualified_name = dict.remove(vm, vm.name("__qualname__"))) {
        if (!qualified_name.is<Str>()) {
            return vm.raise(TypeError, "type __qualname__ must be a str, not {}", vm.type_of(qualified_name));
        }
        type.qualified_name = &qualified_name.as<Str>();
    }
    TRY(wrap_implicitly<StaticMethod>(vm, dict, name_of(vm, Special::New)));
    TRY(wrap_implicitly<ClassMethod>(vm, dict, vm.name("__init_subclass__")));
    TRY(wrap_implicitly<ClassMethod>(vm, dict, vm.name("__class_getitem__")));
    if (Cell* cell = TRY(take_cell(vm, dict, vm.name("__classcell__")))) cell->value = &type;
    // Caches point into the dict, so a program must not be able to write to it.
    if (Cell* cell = TRY(take_cell(vm, dict, vm.name("__classdictcell__"))))
        cell->value = make_mapping_proxy(vm, &dict);
    add_layout_accessors(vm, type);
    if (!dict.get(vm.name("__doc__"))) dict.set(vm, vm.name("__doc__"), Value::none());
    if (dict.get(name_of(vm, Special::Equal)) && !dict.get(name_of(vm, Special::Hash))) {
        dict.set(vm, name_of(vm, Special::Hash), Value::none());
    }
    return {};
}

Status warn_about_odd_keys(Vm& vm, Type& type) {
    for (size_t position = 0; const DictEntry* entry = type.dict->next(position);) {
        if (!entry->key.is<Str>())
            return warn(vm, RuntimeWarning, *format_text(vm, "non-string key in the __dict__ of class {}", type));
    }
    return {};
}

// Lone surrogates cannot be encoded.
Status check_encodable(Vm& vm, Str& text) {
    if (text.width > 1) TRY(call_method(vm, exact_str(vm, text), vm.name("encode")));
    return {};
}

Status tell_attributes_their_names(Vm& vm, Type& type) {
    const Dict& snapshot = *type.dict->copy(vm);
    for (size_t position = 0; const DictEntry* entry = snapshot.next(position);) {
        const Value method = TRY(find_special(vm, entry->value, vm.name("__set_name__")));
        if (!method || !call(vm, method, &type, entry->key).raised()) continue;
        ExceptionObject& error = vm.take_pending();
        Str* note = format_text(vm, "Error calling __set_name__ on '{}' instance {} in '{}'", vm.type_of(entry->value),
                                TRY(repr(vm, entry->key)), type);
        TRY(call_method(vm, &error, vm.name("add_note"), note));
        return vm.reraise(error);
    }
    return {};
}

// A library that the test calls may make a class for it, but those of a module that is being imported are the module's.
bool is_made_for_test(Vm& vm) {
    const Code* code = vm.execution.frame->code;
    if (code != nullptr && party_of(*code) == Party::Library && (code->flags & kOptimized) == 0) return false;
    return running_party(vm) == Party::Referee || (test_guard(vm) != nullptr && acting_party(vm) == Party::Test);
}

}  // namespace

Status check_class_name(Vm& vm, Str& name) {
    TRY(check_encodable(vm, name));
    if (find_substring(vm, name, *Str::from_character(vm, 0), 0, name.size()) < 0) return {};
    return vm.raise(ValueError, "type name must not contain null characters");
}

Result<Type*> create_class(Vm& vm, Type& metaclass, Str& name, Tuple& bases, Dict& names, const Keywords& keywords) {
    Tuple& actual_bases = bases.empty() ? *Tuple::of(vm, vm.internals().object_type) : bases;
    Type& base = *TRY(choose_layout_base(vm, actual_bases));
    TRY(check_class_name(vm, name));
    Dict* dict = TRY(copy_with_interned_keys(vm, names));
    if (const Value docstring = dict->get(vm.name("__doc__")); docstring && docstring.is<Str>())
        TRY(check_encodable(vm, docstring.as<Str>()));
    Type& type = *vm.make<Type>(metaclass);
    type.native = base.native;
    type.name = type.qualified_name = &name;
    type.base = &base;
    type.bases = &actual_bases;
    type.mro = vm.empty_tuple;
    type.dict = dict;
    type.is_of_test = is_made_for_test(vm);
    type.is_of_session = vm.internals().timeline != nullptr && vm.is_counting();
    type.layout_size = base.layout_size;
    type.flags = (base.flags & ~(kUnhashable | kMatchesSequence | kMatchesMapping)) | kSubclassable | kMutableClass;
    TRY(lay_out(vm, type));
    TRY(complete_dict(vm, type));
    TRY(update_mro(vm, type));
    for (const Value ancestor : *type.mro) {
        if (type.has(kMatchesSequence) || type.has(kMatchesMapping)) break;
        type.flags |= ancestor.as<Type>().flags & (kMatchesSequence | kMatchesMapping);
    }
    for (const Value each : actual_bases) add_subclass(vm, each.as<Type>(), type);

    TRY(warn_about_odd_keys(vm, type));
    TRY(tell_attributes_their_names(vm, type));
    if (!type.has_ancestor(type)) {
        return vm.raise(TypeError, "super(type, obj): obj (type {}) is not an instance or subtype of type ({}).", type,
                        type);
    }
    if (const Value hook = find_after(type, type, vm.name("__init_subclass__"))) {
        TRY(call_with(vm, TRY(bind_descriptor(vm, hook, {}, &type)), {}, keywords));
    }
    return &type;
}

Result<Type*> create_subclass(Vm& vm, std::string_view module, std::string_view name, Values bases) {
    Dict& names = *Dict::create(vm);
    names.set(vm, vm.name("__module__"), &intern(vm, module));
    Tuple& tuple = *Tuple::create(vm, bases);
    Type& metaclass = *TRY(most_derived_metaclass(vm, *vm.internals().type_type, tuple));
    return create_class(vm, metaclass, intern(vm, name), tuple, names, {});
}

}  // namespace fathom
