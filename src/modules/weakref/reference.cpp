// weakref.ref, and the `_weakref` module.
// https://docs.python.org/3.15/library/weakref.html
#include "modules/weakref/proxy.h"
#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

WeakReference* first_reference(Vm& vm, Value object) {
    return is_weak_referable(object) ? first_weak_reference(vm, *object.as_object()) : nullptr;
}

// References of a native class that have no callback are all alike, so an object has only one of each.
Result<WeakReference*> find_or_make(Vm& vm, Type& type, Value object, Value callback) {
    if (!is_weak_referable(object)) {
        return vm.raise(TypeError, "cannot create weak reference to '{}' object", vm.type_of(object));
    }
    if (callback.is_absent_or_none() && &type == &vm.type<WeakReference>()) {
        return &shared_weak_reference(vm, *object.as_object());
    }
    if (callback.is_absent_or_none() && type.is_native) {
        for (WeakReference* other = first_reference(vm, object); other != nullptr; other = other->next) {
            vm.poll();
            if (&other->type() == &type && !other->callback) return other;
        }
    }
    auto* reference = vm.make<WeakReference>(type);
    if (!callback.is_none()) reference->callback = callback;
    attach_weak_reference(vm, *reference, *object.as_object());
    return reference;
}

Result<WeakReference*> refer_to(Vm& vm, Type& type, Value object, Value callback) {
    WeakReference* reference = TRY(find_or_make(vm, type, object, callback));
    note_interest(vm, *reference);
    return reference;
}

// Keywords are for a subclass's `__init__`.
Result<WeakReference*> create(Vm& vm, Type& type, Value object, Value callback, Keywords /*keywords*/) {
    return refer_to(vm, type, object, callback);
}

Status initialize(Vm& vm, WeakReference& /*self*/, Value /*object*/, Value /*callback*/, Keywords keywords) {
    return keywords.empty() ? Status() : vm.raise(TypeError, "ref() takes no keyword arguments");
}

Value dereference(Vm& /*vm*/, WeakReference& self) { return Value(self.referent).or_none(); }

// The hash outlives the referent, so that a dead reference can still be taken out of a dict.
Result<Hash> reference_hash(Vm& vm, WeakReference& self) {
    if (!self.has_hash) {
        if (self.referent == nullptr) return vm.raise(TypeError, "weak object has gone away");
        self.cached_hash = TRY(hash_of(vm, self.referent));
        self.has_hash = true;
    }
    return self.cached_hash;
}

template <Comparison Which>
Result<Value> reference_compare(Vm& vm, WeakReference& self, Value value) {
    const auto* other = value.try_as<WeakReference>();
    if (other == nullptr) return Value::not_implemented();
    if (self.referent != nullptr && other->referent != nullptr)
        return compare(vm, Which, self.referent, other->referent);
    return Value::boolean((&self == other) == (Which == Comparison::Equal));
}

Result<Str*> reference_repr(Vm& vm, WeakReference& self) {
    const Value referent = self.referent;
    if (!referent) return format_text(vm, "<weakref at 0x{x}; dead>", identity_of(vm, &self));
    const Str* name = TRY(find_special(vm, referent, vm.name("__name__"))).or_none().try_as<Str>();
    return format_text(vm, "<weakref at 0x{x}; to '{}' at 0x{x}{}>", identity_of(vm, &self),
                       qualified_type_name(vm, referent), identity_of(vm, referent),
                       name != nullptr ? format_text(vm, " ({})", name) : vm.empty_str);
}

constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, ob, callback=?, /, **kwargs)", create>(),
    method<"__init__(self, ob, callback=?, /, **kwargs)", initialize>(),
    method<"__call__(self, /)", dereference>(),
    method<"__hash__(self, /)", reference_hash>(),
    method<"__eq__(self, value, /)", reference_compare<Comparison::Equal>>(),
    method<"__ne__(self, value, /)", reference_compare<Comparison::NotEqual>>(),
    method<"__repr__(self, /)", reference_repr>(),
    member<"__callback__", &WeakReference::callback>(),
    generic_alias_method(),
};

Result<WeakReference*> make_proxy(Vm& vm, Value object, Value callback) {
    return refer_to(vm, vm.type(is_callable(vm, object) ? kCallableProxyClass : kProxyClass), object, callback);
}

// References that have been dropped stay on their object's chain until a collection, which this is worth.
void forget_dropped_references(Vm& vm, Value object) {
    if (first_reference(vm, object) != nullptr) is_surely_reachable(vm, *object.as_object());
}

List* list_references(Vm& vm, Value object) {
    forget_dropped_references(vm, object);
    List* references = List::create(vm);
    for (WeakReference* each = first_reference(vm, object); each != nullptr; each = each->next) {
        vm.poll();
        const bool is_shared = &each->type() == &vm.type<WeakReference>() && !each->callback;
        references->insert(vm, is_shared ? 0 : references->size(), each);
    }
    return references;
}

size_t count_references(Vm& vm, Value object) {
    forget_dropped_references(vm, object);
    size_t count = 0;
    for (const WeakReference* each = first_reference(vm, object); each != nullptr; each = each->next, ++count)
        vm.poll();
    return count;
}

Status remove_dead_reference(Vm& vm, Dict& dict, Value key) {
    DictEntry* entry = TRY(dict.find(vm, key, TRY(hash_of(vm, key))));
    if (entry == nullptr) return {};
    if (!entry->value.is<WeakReference>()) return vm.raise(TypeError, "not a weakref");
    if (entry->value.as<WeakReference>().referent == nullptr) dict.remove_entry(vm, *entry);
    return {};
}

constexpr Definition kFunctions[] = {
    function<"proxy(object, callback=?, /)", make_proxy>(),
    function<"getweakrefs(object, /)", list_references>(),
    function<"getweakrefcount(object, /)", count_references>(),
    function<"_remove_dead_weakref(dct, key, /)", remove_dead_reference>(),
};

}  // namespace

constinit const ClassSpec WeakReference::kClass =
    describe_class<WeakReference>("weakref.ReferenceType", kDefinitions, kSubclassable);

Status initialize_weakref(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    module.add(vm, "ref", &vm.type<WeakReference>());
    for (const ClassSpec* spec : {&WeakReference::kClass, &kProxyClass, &kCallableProxyClass})
        module.add_class(vm, *spec);
    return {};
}

}  // namespace fathom
