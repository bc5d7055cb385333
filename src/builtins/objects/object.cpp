// The class `object`, and the classes of None, NotImplemented and Ellipsis.
#include "builtins/objects/names.h"
#include "builtins/objects/pickling.h"
#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/containers/dict.h"
#include "runtime/guard/test_guard.h"
#include "runtime/protocols/attributes.h"
#include "runtime/protocols/iteration.h"
#include "runtime/types/attribute_storage.h"
#include "runtime/types/hierarchy.h"

namespace fathom {
namespace {

Raised raise_abstract(Vm& vm, Type& type) {
    List& names = *TRY(to_list(vm, TRY(get_attribute(vm, &type, vm.name("__abstractmethods__")))));
    TRY(sort_list(vm, names, {}, false));
    const Value joined = TRY(call_method(vm, &vm.name("', '"), vm.name("join"), &names));
    return vm.raise(TypeError,
                    "Can't instantiate abstract class {} without an implementation for abstract method{} '{}'", type,
                    names.size() > 1 ? "s" : "", joined.as<Str>());
}

// Spare arguments are an error in whichever of `__new__` and `__init__` the class has not overridden the partner of.
Result<Value> object_new(Vm& vm, Type& type, Values positional, Keywords keywords) {
    if (type.native != &Instance::kClass) return vm.raise(TypeError, "cannot create '{}' instances", type);
    if (!positional.empty() || !keywords.empty()) {
        if (!has_default(vm, type, Special::New)) {
            return vm.raise(TypeError, "object.__new__() takes exactly one argument (the type to instantiate)");
        }
        if (has_default(vm, type, Special::Init)) return vm.raise(TypeError, "{}() takes no arguments", type);
    }
    if (type.is_abstract) return raise_abstract(vm, type);
    return vm.make<Instance>(type);
}

Status object_init(Vm& vm, Value self, Values positional, Keywords keywords) {
    if (positional.empty() && keywords.empty()) return {};
    const Type& type = vm.type_of(self);
    const bool is_overridden = !has_default(vm, type, Special::Init);
    if (!is_overridden && !has_default(vm, type, Special::New)) return {};
    return vm.raise(TypeError, "{}.__init__() takes exactly one argument (the instance to initialize)",
                    is_overridden ? *vm.internals().object_type : type);
}

Str* object_repr(Vm& vm, Value self) {
    return format_text(vm, "<{} object at 0x{x}>", full_type_name(vm, vm.type_of(self)), identity_of(vm, self));
}

Result<Str*> object_str(Vm& vm, Value self) {
    return vm.type_of(self).special(Special::Repr) ? repr(vm, self) : object_repr(vm, self);
}

Result<Str*> object_format(Vm& vm, Value self, Str& spec) {
    if (!spec.empty())
        return vm.raise(TypeError, "unsupported format string passed to {}.__format__", vm.type_of(self));
    return to_str(vm, self);
}

template <Comparison Which>
Result<Value> object_compare(Vm& vm, Value self, Value other) {
    if (Which == Comparison::Equal && self == other) return Value::boolean(true);
    const Value equal = Which == Comparison::NotEqual ? vm.type_of(self).special(Special::Equal) : Value();
    const Value result = equal ? TRY(call_operator(vm, Special::Equal, equal, self, other)) : Value::not_implemented();
    return result.is_not_implemented() ? result : Value::boolean(!TRY(is_true(vm, result)));
}

Result<Value> object_get_attribute(Vm& vm, Value self, Value name) {
    return default_get_attribute(vm, self, *TRY(attribute_name(vm, name)));
}

Status object_set_attribute(Vm& vm, Value self, Value name, Value value) {
    // A class has caches to keep right.
    if (self.is<Type>()) {
        return vm.raise(TypeError, "can't apply this {} to {} object", value ? "__setattr__" : "__delattr__",
                        vm.type_of(self));
    }
    return default_set_attribute(vm, self, *TRY(attribute_name(vm, name)), value);
}

Status object_delete_attribute(Vm& vm, Value self, Value name) { return object_set_attribute(vm, self, name, {}); }

Result<List*> object_dir(Vm& vm, Value self) {
    const Value own = TRY(find_attribute(vm, self, vm.name("__dict__")));
    Dict* names = own && own.is<Dict>() ? own.as<Dict>().copy(vm) : Dict::create(vm);
    if (const Value type = TRY(find_attribute(vm, self, vm.name("__class__")))) TRY(add_class_names(vm, *names, type));
    return to_list(vm, names);
}

size_t object_size(Vm& vm, Value self) {
    return self.is_object() ? vm.heap.cell_size(self.as_object()) : sizeof(Value);
}

Status object_init_subclass(Vm& vm, Type& type, Keywords keywords) {
    if (keywords.empty()) return {};
    return vm.raise(TypeError, "{}.__init_subclass__() takes no keyword arguments", type.qualified_name);
}

Value object_subclass_hook(Vm& /*vm*/, Type& /*type*/, Value /*subclass*/) { return Value::not_implemented(); }

Type* get_class(Vm& vm, Value self) { return &vm.type_of(self); }

Status set_class(Vm& vm, Value self, Value value) {
    if (!value) return vm.raise(TypeError, "can't delete __class__ attribute");
    if (!value.is<Type>())
        return vm.raise(TypeError, "__class__ must be set to a class, not '{}' object", vm.type_of(value));
    const Type& old_type = vm.type_of(self);
    auto& new_type = value.as<Type>();
    const bool are_modules = self.is<Module>() && new_type.native == &Module::kClass;
    if (!are_modules && (old_type.is_native || new_type.is_native)) {
        return vm.raise(TypeError, "__class__ assignment only supported for mutable types or ModuleType subclasses");
    }
    if (new_type.mro->empty() || old_type.native != new_type.native || !have_same_layout(old_type, new_type)) {
        return vm.raise(TypeError, "__class__ assignment: '{}' object layout differs from '{}'", new_type, old_type);
    }
    note_reshaping(vm, self);
    // Shapes belong to a class, so the attributes move to a dict.
    Object& object = *self.as_object();
    const bool has_dict = attribute_dict(vm, object) != nullptr;
    if (new_type.special(Special::Finalize) && !old_type.special(Special::Finalize)) watch_instance(vm, object);
    object.set_shape(has_dict ? dictionary_shape(vm, new_type) : *new_type.instance_shape);
    new_type.has_instances = true;
    return {};
}

constexpr Definition kObjectDefinitions[] = {
    constructor<"__new__(cls, /, *args, **kwargs)", object_new>(),
    method<"__init__(self, /, *args, **kwargs)", object_init>(),
    method<"__repr__(self, /)", object_repr>(),
    method<"__str__(self, /)", object_str>(),
    method<"__format__(self, format_spec, /)", object_format>(),
    method<"__hash__(self, /)", identity_hash>(),
    FATHOM_COMPARISON_METHODS(object_compare),
    method<"__getattribute__(self, name, /)", object_get_attribute>(),
    method<"__setattr__(self, name, value, /)", object_set_attribute>(),
    method<"__delattr__(self, name, /)", object_delete_attribute>(),
    method<"__dir__(self, /)", object_dir>(),
    method<"__sizeof__(self, /)", object_size>(),
    method<"__reduce__(self, /)", object_reduce>(),
    method<"__reduce_ex__(self, protocol, /)", object_reduce_with_protocol>(),
    method<"__getstate__(self, /)", object_get_state>(),
    class_method<"__init_subclass__(cls, /, **kwargs)", object_init_subclass>(),
    class_method<"__subclasshook__(cls, subclass, /)", object_subclass_hook>(),
    property<"__class__", get_class, set_class>(),
};

template <uint64_t Word>
Result<Value> singleton_new(Vm& vm, Type& type, Values positional, Keywords keywords) {
    if (positional.empty() && keywords.empty()) return Value::from_word(Word);
    return vm.raise(TypeError, "{} takes no arguments",
                    Word == Value::ellipsis().word() ? Piece("EllipsisType") : Piece(type));
}

Str* singleton_name(Vm& vm, Value self) {
    return self.is_none()              ? &vm.name("None")
           : self.is_not_implemented() ? &vm.name("NotImplemented")
                                       : &vm.name("Ellipsis");
}

constexpr Definition kNoneDefinitions[] = {
    constructor<"__new__(cls, /, *args, **kwargs)", singleton_new<Value::none().word()>>(),
    method<"__repr__(self, /)", singleton_name>(),
    method<"__bool__(self, /)", is_true>(),
    method<"__hash__(self, /)", hash_of>(),
};

template <uint64_t Word>
constexpr Definition kSingletonDefinitions[] = {
    constructor<"__new__(cls, /, *args, **kwargs)", singleton_new<Word>>(),
    method<"__repr__(self, /)", singleton_name>(),
    method<"__reduce__(self, /)", singleton_name>(),
};
constexpr Definition kRefusedTruth[] = {method<"__bool__(self, /)", is_true>()};
constexpr auto kNotImplementedDefinitions =
    join_definitions(kSingletonDefinitions<Value::not_implemented().word()>, kRefusedTruth);

}  // namespace

constinit const ClassSpec Instance::kClass = describe_class<Instance>("object", kObjectDefinitions, kSubclassable);
constinit const ClassSpec kNoneClass = describe_class<Object>("NoneType", kNoneDefinitions);
constinit const ClassSpec kNotImplementedClass =
    describe_class<Object>("NotImplementedType", kNotImplementedDefinitions);
constinit const ClassSpec kEllipsisClass =
    describe_class<Object>("ellipsis", kSingletonDefinitions<Value::ellipsis().word()>);

Status add_class_names(Vm& vm, Dict& names, Value type) {
    RecursionLevel level(vm);
    TRY(level.enter(" while listing the names of a class"));
    vm.poll();
    if (const Value own = TRY(find_attribute(vm, type, vm.name("__dict__")))) TRY(names.update_from_mapping(vm, own));
    const Value bases = TRY(find_attribute(vm, type, vm.name("__bases__")));
    if (!bases) return {};
    for (const Value base : *TRY(to_tuple(vm, bases))) TRY(add_class_names(vm, names, base));
    return {};
}

Result<bool> is_abstract(Vm& vm, Value value) {
    const Value flag = value ? TRY(find_attribute(vm, value, vm.name("__isabstractmethod__"))) : value;
    return flag ? is_true(vm, flag) : false;
}

Str& mangled_name(Vm& vm, Str& owner, Str& name) {
    const auto has_underscores = [&name](size_t index) { return name[index] == '_' && name[index + 1] == '_'; };
    if (name.size() < 2 || !has_underscores(0) || has_underscores(name.size() - 2)) return name;
    size_t begin = 0;
    for (; begin < owner.size() && owner[begin] == '_'; ++begin) vm.poll();
    return begin == owner.size() ? name : *format_text(vm, "_{}{}", substring(vm, owner, begin, owner.size()), name);
}

Result<Value> reduce_to_getattr(Vm& vm, Value object, Value name) {
    const Value getattr = TRY(get_item(vm, vm.builtins, &vm.name("getattr")));
    return Tuple::of(vm, getattr, Tuple::of(vm, object, name));
}

}  // namespace fathom
