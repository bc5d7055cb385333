// threading.local
#include "builtins/objects/names.h"
#include "modules/thread/thread.h"
#include "runtime/binding/binding.h"
#include "runtime/collector/weak.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/hooks.h"
#include "runtime/protocols/attributes.h"
#include "runtime/types/attribute_storage.h"

namespace fathom {
namespace thread {
namespace {

// Before each access, the running thread's dict becomes the object's `__dict__`.
struct ThreadLocal : Object {
    static const ClassSpec kClass;

    Field<Dict> dicts;  // by thread identity
    Field<Tuple> positional;
    Field<Dict> keywords;

    void trace(Tracer& trace) const { trace(dicts, positional, keywords); }
};

void drop_dead_references(Vm& vm, List& references) {
    vm.poll(references.size());
    size_t kept = 0;
    for (const Value reference : references.values()) {
        if (reference.as<WeakReference>().referent != nullptr) references[kept++] = reference;
    }
    references.erase(vm, kept, references.size());
    references.reserve(vm, 2 * kept);
}

// Gives the running thread its dict, until it ends.
Status add_dict(Vm& vm, ThreadLocal& self, Dict* dict) {
    ThreadState& running = *vm.internals().thread;
    if (&running != vm.internals().main_thread) {
        if (!running.locals) running.locals = List::create(vm);
        List& used = running.locals.as<List>();
        if (!used.has_spare_slot()) drop_dead_references(vm, used);
        used.append(vm, &shared_weak_reference(vm, self));
    }
    return self.dicts->set(vm, Value::small_int(running.identity), dict);
}

Result<ThreadLocal*> local_new(Vm& vm, Type& type, Values positional, Keywords keywords) {
    if (has_default(vm, type, Special::Init) && (!positional.empty() || !keywords.empty())) {
        return vm.raise(TypeError, "Initialization arguments are not supported");
    }
    auto* local = vm.make<ThreadLocal>(type);
    local->dicts = Dict::create(vm);
    local->positional = Tuple::create(vm, positional);
    local->keywords = keywords_to_dict(vm, keywords);
    TRY(add_dict(vm, *local, attribute_dict(vm, *local)));
    return local;
}

Status select_dict(Vm& vm, ThreadLocal& self) {
    vm.guard_stack();
    const Value key = Value::small_int(thread_identity(vm));
    if (const Value known = TRY(self.dicts->get(vm, key))) {
        replace_attribute_dict(vm, self, known.as<Dict>());
        return {};
    }
    TRY(add_dict(vm, self, Dict::create(vm)));
    if (!has_default(vm, self.type(), Special::Init) &&
        call_with(vm, TRY(find_special(vm, &self, name_of(vm, Special::Init))), self.positional->values(),
                  self.keywords)
            .raised()) {
        TRY(self.dicts->remove(vm, key));
        return Raised{};
    }
    return select_dict(vm, self);
}

Result<Value> local_get(Vm& vm, ThreadLocal& self, Value name) {
    TRY(select_dict(vm, self));
    return default_get_attribute(vm, &self, *TRY(attribute_name(vm, name)));
}

Status local_set(Vm& vm, ThreadLocal& self, Value given_name, Value value) {
    Str& name = *TRY(attribute_name(vm, given_name));
    if (name.equals("__dict__"))
        return vm.raise(AttributeError, "'{}' object attribute '__dict__' is read-only", self.type());
    TRY(select_dict(vm, self));
    return default_set_attribute(vm, &self, name, value);
}

Status local_delete(Vm& vm, ThreadLocal& self, Value name) { return local_set(vm, self, name, {}); }

constexpr Definition kLocalDefinitions[] = {
    constructor<"__new__(cls, /, *args, **kwargs)", local_new>(),
    method<"__getattribute__(self, name, /)", local_get>(),
    method<"__setattr__(self, name, value, /)", local_set>(),
    method<"__delattr__(self, name, /)", local_delete>(),
};

constinit const ClassSpec ThreadLocal::kClass =
    describe_class<ThreadLocal>("_thread._local", kLocalDefinitions, kSubclassable | kHasDict | kWeakReferable);

}  // namespace

void add_local_class(Vm& vm, Module& module) { module.add_class(vm, ThreadLocal::kClass); }

}  // namespace thread

void forget_thread_locals(Vm& vm) {
    const Value key = Value::small_int(thread::thread_identity(vm));
    for (const Value reference : vm.internals().thread->locals.as<List>().values()) {
        vm.poll();
        auto* local = static_cast<thread::ThreadLocal*>(reference.as<WeakReference>().referent);
        if (local != nullptr && local->dicts->remove(vm, key).value() == attribute_dict(vm, *local)) {
            replace_attribute_dict(vm, *local, *Dict::create(vm));
        }
    }
    vm.internals().thread->locals = Value();
}

}  // namespace fathom
