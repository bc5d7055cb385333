// Making Types from ClassSpecs, and the first types of all.
//
// A class is first declared, which needs no other object and lets instances be made, and then defined, which needs
// strings, dicts and functions. At start-up the classes of those are declared before any is defined.
#include <algorithm>

#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/code/code.h"
#include "runtime/collector/weak.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/set.h"
#include "runtime/containers/slice.h"
#include "runtime/containers/tuple.h"
#include "runtime/errors/exception.h"
#include "runtime/guard/test_guard.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"
#include "runtime/types/attribute_storage.h"
#include "runtime/types/descriptor.h"
#include "runtime/types/hierarchy.h"

namespace fathom {
namespace {

constexpr uint16_t kUninheritedFlags = kSubclassable | kMutableClass | kUnhashable;

Type& declare(Vm& vm, const ClassSpec& spec, Type* base) {
    auto& type = *vm.make_with_header<Type>(vm.core_header(Kind::Type), sizeof(Type));
    type.native = &spec;
    type.direct_entry = spec.direct_entry;
    type.is_native = type.has_instances = true;
    type.base = base;
    type.mro = vm.empty_tuple;
    type.flags = spec.flags | (base != nullptr ? base->flags & ~kUninheritedFlags : 0);
    if (spec.kind == Kind::Str || spec.kind == Kind::Tuple || spec.kind == Kind::BigInt || spec.kind == Kind::Bytes) {
        type.flags |= kVariableSize;
    }
    type.layout_size = spec.size;
    if (spec.size % sizeof(Slot) != 0 || (base != nullptr && spec.size < base->layout_size)) {
        vm.internal_error("a native class's layout does not extend that of its base");
    }
    type.instance_shape = create_root_shape(vm, type, 0);
    VmInternals::register_type(vm, spec, type);
    return type;
}

// The shared accessors can be applied to any object.
Status require_dict(Vm& vm, Value self) {
    return vm.type_of(self).has(kHasDict) ? Status() : vm.raise(AttributeError, "This object has no __dict__");
}

Result<Value> get_dict(Vm& vm, Value self) {
    if (self.is<Type>()) return make_mapping_proxy(vm, self.as<Type>().dict);
    TRY(require_dict(vm, self));
    return attribute_dict(vm, *self.as_object());
}

Status set_dict(Vm& vm, Value self, Value dict) {
    TRY(require_dict(vm, self));
    if (self.is<Module>()) return vm.raise(AttributeError, "readonly attribute");
    if (!dict && (vm.type_of(self).native->flags & kHasDict) != 0) return vm.raise(TypeError, "cannot delete __dict__");
    if (dict && !dict.is<Dict>()) {
        return vm.raise(TypeError, "__dict__ must be set to a dictionary, not a '{}'", vm.type_of(dict));
    }
    note_reshaping(vm, self);
    replace_attribute_dict(vm, *self.as_object(), dict ? dict.as<Dict>() : *Dict::create(vm));
    return {};
}

Result<Value> get_weak_reference(Vm& vm, Value self) {
    if (!vm.type_of(self).has(kWeakReferable)) return vm.raise(AttributeError, "This object has no __weakref__");
    return Value(first_weak_reference(vm, *self.as_object())).or_none();
}

constexpr Definition kDictAccessor = property<"__dict__", get_dict, set_dict>();
constexpr Definition kWeakReferenceAccessor = property<"__weakref__", get_weak_reference>();

Value create_accessor(Vm& vm, Type& owner, const Definition& definition) {
    auto* accessor =
        vm.make<Accessor>(vm.type(definition.role == Role::Member ? kMemberDescriptorClass : Accessor::kClass));
    accessor->owner = &owner;
    accessor->name = &intern(vm, definition.name());
    accessor->function = NativeFunction::create(vm, definition, &owner);
    return accessor;
}

struct SharedAccessors : Object {
    static const ClassSpec kClass;

    Slot dict;
    Slot weak_reference;

    void trace(Tracer& trace) const { trace(dict, weak_reference); }
};
constinit const ClassSpec SharedAccessors::kClass = describe_class<SharedAccessors>("shared_accessors");

Value shared_accessor(Vm& vm, Slot& kept, const Definition& definition) {
    if (!kept) kept = create_accessor(vm, *vm.internals().object_type, definition);
    return kept;
}

void define(Vm& vm, Type& type) {
    const ClassSpec& spec = *type.native;
    const size_t dot = spec.name.rfind('.');
    type.name = type.qualified_name = &intern(vm, spec.name.substr(dot + 1));
    Type* base = type.base;
    type.bases = base != nullptr ? Tuple::of(vm, base) : vm.empty_tuple;
    const Values ancestors = base != nullptr ? base->mro->values() : Values();
    type.mro = Tuple::allocate(vm, ancestors.size() + 1);
    type.mro->slots()[0] = &type;
    copy_slots(type.mro->slots() + 1, ancestors.data(), ancestors.size());

    Dict& dict = *Dict::create(vm);
    type.dict = &dict;
    dict.reserve(vm, spec.definition_count + 2);
    for (const Definition& definition : std::span(spec.definitions, spec.definition_count)) {
        add_definition(vm, type, definition);
    }
    if (spec.buffer != nullptr) add_buffer_methods(vm, type);
    Str& hash_name = name_of(vm, Special::Hash);
    if (type.has(kUnhashable) || (dict.get(name_of(vm, Special::Equal)) && !dict.get(hash_name))) {
        dict.set(vm, hash_name, Value::none());
    }
    if (type.has(kHasDict) && !base->has(kHasDict) && !dict.get(vm.name("__dict__"))) {
        dict.set(vm, vm.name("__dict__"), create_accessor(vm, type, kDictAccessor));
    }
    if (Str& name = vm.name("__doc__"); !dict.get(name)) {
        // `object` is defined first.
        dict.set(vm, name,
                 base == nullptr ? vm.make<Object>(vm.type(kClassDocstringClass))
                                 : vm.internals().object_type->dict->get(name));
    }
    update_specials(vm, type);
    if (base != nullptr) add_subclass(vm, *base, type);
}

void finish(Vm& vm, Type& type) {
    if (type.native->finish != nullptr) type.native->finish(vm, type);
}

Value create_attribute(Vm& vm, Type& type, const Definition& definition) {
    if (definition.role == Role::Property || definition.role == Role::Member)
        return create_accessor(vm, type, definition);
    NativeFunction* function = NativeFunction::create(vm, definition, &type);
    if (definition.role == Role::StaticMethod) return wrap_function<StaticMethod>(vm, function);
    return function;
}

void name_specials(Vm& vm) {
#define FATHOM_AS_NAME(name, spelling) "__" #spelling "__",
    static constexpr std::string_view kNames[] = {FATHOM_SPECIALS(FATHOM_AS_NAME)};
#undef FATHOM_AS_NAME
    for (size_t index = 0; index < kSpecialCount; ++index) {
        Str& name = intern(vm, kNames[index]);
        name.special = static_cast<uint8_t>(index + 1);
        vm.internals().special_names[index] = &name;
    }
}

const ClassSpec& class_of_immediate(Value value) {
    if (value.is_small_int()) return BigInt::kClass;
    if (value.is_immediate_float()) return BoxedFloat::kClass;
    if (value.is_bool()) return kBoolClass;
    if (value.is_not_implemented()) return kNotImplementedClass;
    return value == Value::ellipsis() ? kEllipsisClass : kNoneClass;
}

}  // namespace

const ClassSpec* core_class(Kind kind) {
    switch (kind) {
        case Kind::Instance: return &Instance::kClass;
        case Kind::Type: return &Type::kClass;
        case Kind::Str: return &Str::kClass;
        case Kind::BigInt: return &BigInt::kClass;
        case Kind::Float: return &BoxedFloat::kClass;
        case Kind::Tuple: return &Tuple::kClass;
        case Kind::List: return &List::kClass;
        case Kind::Dict: return &Dict::kClass;
        case Kind::Set: return &Set::kClass;
        case Kind::Bytes: return &Bytes::kClass;
        case Kind::ByteArray: return &ByteArray::kClass;
        case Kind::Range: return &Range::kClass;
        case Kind::Slice: return &Slice::kClass;
        case Kind::Cell: return &Cell::kClass;
        case Kind::Code: return &Code::kClass;
        case Kind::Function: return &Function::kClass;
        case Kind::NativeFunction: return &NativeFunction::kClass;
        case Kind::BoundMethod: return &BoundMethod::kClass;
        case Kind::Module: return &Module::kClass;
        case Kind::Traceback: return &Traceback::kClass;
        default: return nullptr;
    }
}

Value shared_dict_accessor(Vm& vm) { return shared_accessor(vm, vm.state<SharedAccessors>().dict, kDictAccessor); }

Value shared_weak_reference_accessor(Vm& vm) {
    return shared_accessor(vm, vm.state<SharedAccessors>().weak_reference, kWeakReferenceAccessor);
}

void add_definition(Vm& vm, Type& type, const Definition& definition) {
    type.dict->set(vm, intern(vm, definition.name()), create_attribute(vm, type, definition));
}

void add_definitions(Vm& vm, Type& type, std::span<const Definition> definitions) {
    invalidate_lookups(vm, type);
    for (const Definition& definition : definitions) add_definition(vm, type, definition);
    const List& affected = *class_and_descendants(vm, type);
    for (const Value each : affected.values()) update_specials(vm, each.as<Type>());
}

Type& Vm::find_type(const ClassSpec& spec) {
    if (Object* found = find_constant(&spec)) return static_cast<Type&>(*found);
    guard_stack();
    const Uncounted uncounted(*this);
    const Undivided undivided(*this);
    Type& base = spec.base != nullptr ? type(*spec.base) : *internals_->object_type;
    if (Object* found = find_constant(&spec)) return static_cast<Type&>(*found);  // the base's `finish` made it
    Type& made = declare(*this, spec, &base);
    define(*this, made);
    finish(*this, made);
    return made;
}

Status VmInternals::bootstrap(Vm& vm) {
    VmInternals& internals = vm.internals();
    for (const Kind kind : {Kind::SlotArray, Kind::ByteBuffer}) {
        vm.core_headers_[static_cast<size_t>(kind)] = static_cast<uint64_t>(kind);
    }
    internals.constants.reserve(vm, 256);
    internals.interned.reserve(vm, 1024);
    internals.weak_references.reserve(vm, 128);

    Type* first_types[kKindCount + 8];
    size_t count = 0;
    const auto declare_early = [&](const ClassSpec& spec) -> Type& {
        return *(first_types[count++] = &declare(vm, spec, internals.object_type));
    };
    for (size_t kind = 0; kind < kKindCount; ++kind) {
        const ClassSpec* spec = core_class(static_cast<Kind>(kind));
        if (spec == nullptr) continue;
        Type& type = declare_early(*spec);
        vm.core_headers_[kind] = type.instance_shape->instance_header;
        if (spec == &Instance::kClass) internals.object_type = &type;
        if (spec == &Type::kClass) internals.type_type = &type;
    }
    internals.object_type->header = internals.type_type->header = vm.core_header(Kind::Type);
    for (const ClassSpec* spec :
         {&kMethodDescriptorClass, &kWrapperDescriptorClass, &kClassMethodDescriptorClass, &Accessor::kClass,
          &kMemberDescriptorClass, &StaticMethod::kClass, &WeakReference::kClass, &kClassDocstringClass}) {
        declare_early(*spec);
    }

    vm.empty_tuple = vm.make<Tuple>();
    for (Type* type : std::span(first_types, count)) type->mro = vm.empty_tuple;
    vm.empty_str = vm.make<Str>(sizeof(Slot));
    vm.empty_str->data = vm.empty_str + 1;
    vm.empty_str->width = 1;
    vm.empty_str->is_ascii = true;
    name_specials(vm);
    for (Type* type : std::span(first_types, count)) define(vm, *type);
    for (size_t word = 0; word < Vm::kImmediateShapeCount; ++word) {
        vm.immediate_shapes_[word] = vm.type(class_of_immediate(Value::from_word(word))).instance_shape;
    }
    for (size_t id = 0; id < ExceptionGroup; ++id) {
        vm.exception_types_[id] = &vm.type(exception_class(static_cast<ExceptionId>(id)));
    }
    for (Type* type : std::span(first_types, count)) finish(vm, *type);
    Shape& bound_native = *create_root_shape(vm, vm.type(kMethodWrapperClass), 0);
    bound_native.type = &vm.type<NativeFunction>();
    internals.bound_native_shape = &bound_native;
    internals.super_type = &vm.type<Super>();
    const Value group_bases[] = {&vm.type(BaseExceptionGroup), &vm.type(Exception)};
    vm.exception_types_[ExceptionGroup] = TRY(create_subclass(vm, "builtins", "ExceptionGroup", group_bases));
    return {};
}

bool has_native_class(const Object& object, const ClassSpec& spec) {
    for (const ClassSpec* link = object.shape()->native; link != nullptr; link = link->base) {
        if (link == &spec) return true;
    }
    return false;
}

}  // namespace fathom
