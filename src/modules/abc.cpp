// The `_abc` module: the registry and the caches behind abc.ABCMeta. None of them keeps a class alive.
// https://peps.python.org/pep-3119/
#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/collector/weak.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/set.h"
#include "runtime/containers/tuple.h"
#include "runtime/protocols/iteration.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

// The bits of `__abc_tpflags__`.
constexpr int64_t kSequenceBit = 1 << 5;
constexpr int64_t kMappingBit = 1 << 6;
constexpr uint16_t kMatchFlags = kMatchesSequence | kMatchesMapping;

// A weak set of classes. Its keys are small integers, so no operation on it can fail.
class ClassSet {
public:
    bool contains(Vm& vm, const Type& type) const {
        if (references_ == nullptr) return false;
        const Value reference = references_->get(vm, key_of(vm, type)).value();
        return reference && reference.as<WeakReference>().referent == &type;
    }

    void add(Vm& vm, Type& type) {
        // Dropping the dead whenever the set has doubled keeps it in proportion to the living.
        if (references_ == nullptr || references_->size() > 2 * size_when_pruned_ + 16) {
            const List& living = *members(vm);
            references_ = Dict::create(vm);
            size_when_pruned_ = living.size();
            for (const Value member : living.values()) insert(vm, member.as<Type>());
        }
        insert(vm, type);
    }

    List* members(Vm& vm) const {
        List* living = List::create(vm);
        if (references_ == nullptr) return living;
        for (size_t position = 0; const DictEntry* entry = references_->next(position);) {
            vm.poll();
            if (Object* member = entry->value.as<WeakReference>().referent) living->append(vm, member);
        }
        return living;
    }

    void clear() { references_ = nullptr; }
    void trace(Tracer& trace) const { trace(references_); }

private:
    static Value key_of(Vm& vm, const Type& type) {
        return Value::small_int(vm.heap.offset_of(&type) / Heap::kCellAlignment);
    }
    void insert(Vm& vm, Type& type) {
        references_->set(vm, key_of(vm, type), &shared_weak_reference(vm, type)).value();
    }

    Field<Dict> references_;
    size_t size_when_pruned_;
};

struct AbstractClass : Object {
    static const ClassSpec kClass;

    ClassSet registry;
    ClassSet known_subclasses;
    // Any registration anywhere may make this wrong.
    ClassSet known_others;
    uint64_t others_version;

    void trace(Tracer& trace) const {
        for (const ClassSet* set : {&registry, &known_subclasses, &known_others}) set->trace(trace);
    }
};
constinit const ClassSpec AbstractClass::kClass = describe_class<AbstractClass>("_abc._abc_data");

struct AbcState : Object {
    static const ClassSpec kClass;

    uint64_t registration_count;
};
constinit const ClassSpec AbcState::kClass = describe_class<AbcState>("AbcState");

uint64_t cache_token(Vm& vm) { return vm.state<AbcState>().registration_count; }

AbstractClass& data_of(Vm& vm, Type& type) {
    if (!type.abc_state) type.abc_state = vm.make<AbstractClass>();
    return type.abc_state.as<AbstractClass>();
}

Result<bool> is_abstract(Vm& vm, Value value) {
    const Value flag = TRY(find_attribute(vm, value, vm.name("__isabstractmethod__")));
    return flag ? is_true(vm, flag) : false;
}

Result<Set*> find_abstract_methods(Vm& vm, Type& type) {
    Set* names = Set::create_frozen(vm);
    const Dict& own = *type.dict->copy(vm);
    for (size_t position = 0; const DictEntry* entry = own.next(position);) {
        vm.poll();
        if (TRY(is_abstract(vm, entry->value))) TRY(names->add(vm, entry->key));
    }
    for (const Value base : *type.bases) {
        const Value inherited = TRY(find_attribute(vm, base, vm.name("__abstractmethods__")));
        if (!inherited) continue;
        Iteration items = TRY(iterate(vm, inherited));
        while (const Value name = TRY(items.next(vm))) {
            if (!name.is<Str>())
                return vm.raise(TypeError, "attribute name must be string, not '{}'", vm.type_of(name));
            const Value method = TRY(find_attribute(vm, &type, intern(vm, name.as<Str>())));
            if (method && TRY(is_abstract(vm, method))) TRY(names->add(vm, name));
        }
    }
    return names;
}

// Decides which patterns of `match` the class and its subclasses meet.
void set_match_flags(Vm& vm, Type& type, uint16_t flags) {
    List* pending = List::create(vm);
    pending->append(vm, &type);
    while (!pending->empty()) {
        vm.poll();
        Type& next = pending->pop().as<Type>();
        if (next.is_native || (next.flags & kMatchFlags) == flags) continue;
        next.flags = (next.flags & ~kMatchFlags) | flags;
        for (const Value subclass : subclasses_of(vm, next)->values()) pending->append(vm, subclass);
    }
}

Status initialize_class(Vm& vm, Type& type) {
    TRY(set_attribute(vm, &type, vm.name("__abstractmethods__"), TRY(find_abstract_methods(vm, type))));
    const Value declared = type.dict->get(vm.name("__abc_tpflags__"));
    if (!declared) return {};
    const int64_t bits = declared.is_small_int() ? declared.as_small_int() & (kSequenceBit | kMappingBit) : 0;
    if (bits == (kSequenceBit | kMappingBit)) {
        return vm.raise(TypeError, "__abc_tpflags__ cannot be both Py_TPFLAGS_SEQUENCE and Py_TPFLAGS_MAPPING");
    }
    if (bits != 0) set_match_flags(vm, type, bits == kSequenceBit ? kMatchesSequence : kMatchesMapping);
    set_type_attribute(vm, type, vm.name("__abc_tpflags__"), Value());
    return {};
}

Result<Value> register_subclass(Vm& vm, Type& type, Value subclass) {
    if (!subclass.is<Type>()) return vm.raise(TypeError, "Can only register classes");
    if (TRY(is_subclass(vm, subclass, &type))) return subclass;
    if (TRY(is_subclass(vm, &type, subclass))) return vm.raise(RuntimeError, "Refusing to create an inheritance cycle");
    data_of(vm, type).registry.add(vm, subclass.as<Type>());
    ++vm.state<AbcState>().registration_count;
    if ((type.flags & kMatchFlags) != 0) set_match_flags(vm, subclass.as<Type>(), type.flags & kMatchFlags);
    return subclass;
}

// True, False, or empty if the caches do not know.
Value recall(Vm& vm, AbstractClass& data, const Type& candidate) {
    if (data.known_subclasses.contains(vm, candidate)) return Value::boolean(true);
    const bool is_other = data.others_version == cache_token(vm) && data.known_others.contains(vm, candidate);
    return is_other ? Value::boolean(false) : Value();
}

Result<bool> descends_from_any(Vm& vm, Type& candidate, const List& classes) {
    for (size_t index = 0; index < classes.size(); ++index) {
        vm.poll();
        if (TRY(is_subclass(vm, &candidate, classes[index]))) return true;
    }
    return false;
}

Result<bool> decide(Vm& vm, Type& type, Type& candidate) {
    const Value verdict = TRY(call_method(vm, &type, vm.name("__subclasshook__"), &candidate));
    if (verdict.is_bool()) return verdict.as_bool();
    if (!verdict.is_not_implemented()) {
        return vm.raise(AssertionError, "__subclasshook__ must return either False, True, or NotImplemented");
    }
    if (candidate.is_subtype_of(type)) return true;
    if (TRY(descends_from_any(vm, candidate, *data_of(vm, type).registry.members(vm)))) return true;
    const Value subclasses = TRY(call_method(vm, &type, vm.name("__subclasses__")));
    if (!subclasses.is<List>()) return vm.raise(TypeError, "__subclasses__() must return a list");
    return descends_from_any(vm, candidate, subclasses.as<List>());
}

Result<bool> check_subclass(Vm& vm, Type& type, Value subclass) {
    if (!subclass.is<Type>()) return vm.raise(TypeError, "issubclass() arg 1 must be a class");
    AbstractClass& data = data_of(vm, type);
    if (const Value known = recall(vm, data, subclass.as<Type>())) return known.as_bool();
    if (data.others_version != cache_token(vm)) {
        data.known_others.clear();
        data.others_version = cache_token(vm);
    }
    const bool is_subclass = TRY(decide(vm, type, subclass.as<Type>()));
    (is_subclass ? data.known_subclasses : data.known_others).add(vm, subclass.as<Type>());
    return is_subclass;
}

// An instance counts under the class that it claims, and under the one that it has.
Result<Value> check_instance(Vm& vm, Type& type, Value instance) {
    const Value claimed = TRY(get_attribute(vm, instance, vm.name("__class__")));
    Type& actual = vm.type_of(instance);
    const Value known = claimed == &actual ? recall(vm, data_of(vm, type), actual) : Value();
    if (known) return known;
    const Value verdict = TRY(call_method(vm, &type, vm.name("__subclasscheck__"), claimed));
    if (claimed == &actual || TRY(is_true(vm, verdict))) return verdict;
    return call_method(vm, &type, vm.name("__subclasscheck__"), &actual);
}

Result<Value> dump(Vm& vm, Type& type) {
    const AbstractClass& data = data_of(vm, type);
    List* parts = List::create(vm);
    for (const ClassSet* classes : {&data.registry, &data.known_subclasses, &data.known_others}) {
        Set* references = Set::create(vm);
        for (const Value member : classes->members(vm)->values()) {
            TRY(references->add(vm, &shared_weak_reference(vm, *member.as_object())));
        }
        parts->append(vm, references);
    }
    parts->append(vm, Value::small_int(data.others_version));
    return Tuple::create(vm, parts->values());
}

void reset_registry(Vm& vm, Type& type) { data_of(vm, type).registry.clear(); }

void reset_caches(Vm& vm, Type& type) {
    data_of(vm, type).known_subclasses.clear();
    data_of(vm, type).known_others.clear();
}

constexpr Definition kFunctions[] = {
    function<"_abc_init(cls, /)", initialize_class>(),
    function<"_abc_register(cls, subclass, /)", register_subclass>(),
    function<"_abc_instancecheck(cls, instance, /)", check_instance>(),
    function<"_abc_subclasscheck(cls, subclass, /)", check_subclass>(),
    function<"_get_dump(cls, /)", dump>(),
    function<"_reset_registry(cls, /)", reset_registry>(),
    function<"_reset_caches(cls, /)", reset_caches>(),
    function<"get_cache_token()", cache_token>(),
};

}  // namespace

Status initialize_abc(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    return {};
}

}  // namespace fathom
