// property, staticmethod, classmethod, super, and the descriptors of native properties and __slots__.
#include <algorithm>

#include "builtins/documentation/documentation.h"
#include "builtins/objects/names.h"
#include "runtime/binding/binding.h"
#include "runtime/code/code.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/tuple.h"
#include "runtime/protocols/attributes.h"
#include "runtime/types/descriptor.h"

namespace fathom {
namespace {

Value unless_none(Value value) { return value.is_none() ? Value() : value; }

// ---- getset_descriptor and member_descriptor

Result<Value> accessor_get(Vm& vm, Accessor& self, Value instance, Value owner) {
    if (instance.is_none() && owner.is_none()) return vm.raise(TypeError, "__get__(None, None) is invalid");
    return instance.is_none() ? &self : self.get(vm, instance);
}

Status accessor_set(Vm& vm, Accessor& self, Value instance, Value value) { return self.set(vm, instance, value); }

Status accessor_delete(Vm& vm, Accessor& self, Value instance) { return self.set(vm, instance, {}); }

Str* accessor_repr(Vm& vm, Accessor& self) {
    if (self.owner->base == nullptr && !self.name->equals("__class__"))
        return format_text(vm, "<attribute '{}'>", self.name);
    return format_text(vm, "<{} '{}' of '{}' objects>", Value(&self).is<Accessor>() ? "attribute" : "member", self.name,
                       *self.owner);
}

Str* accessor_qualified_name(Vm& vm, Accessor& self) {
    return format_text(vm, "{}.{}", self.owner->qualified_name, self.name);
}

Value accessor_docstring(Vm& vm, Accessor& self) {
    return self.function != nullptr ? docstring_of(vm, *self.function) : Value::none();
}

Result<Value> accessor_reduce(Vm& vm, Accessor& self) { return reduce_to_getattr(vm, self.owner, self.name); }

constexpr Definition kAccessorDefinitions[] = {
    method<"__get__(self, instance, owner=None, /)", accessor_get>(),
    method<"__set__(self, instance, value, /)", accessor_set>(),
    method<"__delete__(self, instance, /)", accessor_delete>(),
    method<"__repr__(self, /)", accessor_repr>(),
    method<"__reduce__(self, /)", accessor_reduce>(),
    property<"__qualname__", accessor_qualified_name>(),
    property<"__doc__", accessor_docstring>(),
    member<"__name__", &Accessor::name>(),
    member<"__objclass__", &Accessor::owner>(),
};

// ---- property

Status property_init(Vm& vm, Property& self, Value getter, Value setter, Value deleter, Value docstring) {
    self.getter = unless_none(getter);
    self.setter = unless_none(setter);
    self.deleter = unless_none(deleter);
    self.docstring = docstring;
    self.name = Value();
    self.has_getters_docstring = false;
    if (docstring.is_none() && self.getter) {
        docstring = TRY(find_attribute(vm, getter, vm.name("__doc__"))).or_none();
        self.has_getters_docstring = !docstring.is_none();
    }
    self.docstring = self.type().is_native ? docstring : Value();
    // A subclass has a `__doc__` of its own, which would hide the member.
    if (self.type().is_native || !set_attribute(vm, &self, vm.name("__doc__"), docstring).raised()) return {};
    return !self.has_getters_docstring && vm.catch_pending(AttributeError) ? Status() : Raised{};
}

// Empty if it has none.
Result<Value> find_property_name(Vm& vm, const Property& self) {
    return self.name || !self.getter ? Value(self.name) : find_attribute(vm, self.getter, vm.name("__name__"));
}

Result<Value> get_property_name(Vm& vm, Property& self) {
    if (const Value name = TRY(find_property_name(vm, self))) return name;
    return vm.raise(AttributeError, "'property' object has no attribute '__name__'");
}

void set_property_name(Vm& /*vm*/, Property& self, Value name) { self.name = name; }

Raised raise_missing_function(Vm& vm, const Property& self, Value instance, std::string_view role) {
    const Value name = TRY(find_property_name(vm, self));
    const Str* owner = TRY(repr(vm, vm.type_of(instance).qualified_name));
    if (!name) return vm.raise(AttributeError, "property of {} object has no {}", owner, role);
    return vm.raise(AttributeError, "property {} of {} object has no {}", TRY(repr(vm, name)), owner, role);
}

Result<Value> property_get(Vm& vm, Property& self, Value instance, Value owner) {
    if (instance.is_none() && owner.is_none()) return vm.raise(TypeError, "__get__(None, None) is invalid");
    if (instance.is_none()) return &self;
    return self.getter ? call(vm, self.getter, instance) : raise_missing_function(vm, self, instance, "getter");
}

Status property_set(Vm& vm, Property& self, Value instance, Value value) {
    if (!self.setter) return raise_missing_function(vm, self, instance, "setter");
    TRY(call(vm, self.setter, instance, value));
    return {};
}

Status property_delete(Vm& vm, Property& self, Value instance) {
    if (!self.deleter) return raise_missing_function(vm, self, instance, "deleter");
    TRY(call(vm, self.deleter, instance));
    return {};
}

template <size_t Replaced>
Result<Value> property_with(Vm& vm, Property& self, Value function) {
    Value parts[] = {self.getter.or_none(), self.setter.or_none(), self.deleter.or_none(), self.docstring.or_none()};
    if (!function.is_none()) parts[Replaced] = function;
    if (self.has_getters_docstring && !parts[0].is_none()) parts[3] = Value::none();
    const Value copy = TRY(call_with(vm, &self.type(), parts));
    if (copy.is<Property>()) copy.as<Property>().name = self.name;
    return copy;
}

Status property_set_name(Vm& vm, Property& self, Values arguments) {
    if (arguments.size() != 2) {
        return vm.raise(TypeError, "__set_name__() takes 2 positional arguments but {} were given", arguments.size());
    }
    self.name = arguments[1];
    return {};
}

Result<bool> property_is_abstract(Vm& vm, Property& self) {
    return TRY(is_abstract(vm, self.getter)) || TRY(is_abstract(vm, self.setter)) || TRY(is_abstract(vm, self.deleter));
}

constexpr Definition kPropertyDefinitions[] = {
    blank_constructor(),
    method<"__init__(self, /, fget=None, fset=None, fdel=None, doc=None)", property_init>(),
    method<"__get__(self, instance, owner=None, /)", property_get>(),
    method<"__set__(self, instance, value, /)", property_set>(),
    method<"__delete__(self, instance, /)", property_delete>(),
    method<"__set_name__(self, /, *args)", property_set_name>(),
    method<"getter(self, function, /)", property_with<0>>(),
    method<"setter(self, function, /)", property_with<1>>(),
    method<"deleter(self, function, /)", property_with<2>>(),
    property<"__isabstractmethod__", property_is_abstract>(),
    property<"__name__", get_property_name, set_property_name>(),
    member<"fget", &Property::getter>(),
    member<"fset", &Property::setter>(),
    member<"fdel", &Property::deleter>(),
    mutable_member<"__doc__", &Property::docstring>(),
};

// ---- staticmethod and classmethod

Status wrapper_init(Vm& vm, FunctionWrapper& self, Value function) {
    if (self.function == function) return {};
    self.function = function;
    for (Str* name : {&vm.name("__module__"), &vm.name("__name__"), &vm.name("__qualname__"), &vm.name("__doc__")}) {
        if (const Value value = TRY(find_attribute(vm, function, *name))) TRY(set_attribute(vm, &self, *name, value));
    }
    return {};
}

Result<Value> wrapper_new(Vm& vm, Type& type, Value function) {
    auto* self = vm.make<FunctionWrapper>(type);
    TRY(wrapper_init(vm, *self, function));
    return self;
}

Result<Value> wrapped_function(Vm& vm, FunctionWrapper& self) {
    return self.function ? Result<Value>(self.function)
                         : vm.raise(RuntimeError, "uninitialized {} object", self.type().native->name);
}

// Annotations are taken from the function only when they are asked for, since that evaluates them.
template <FixedText Name>
Result<Value> get_forwarded(Vm& vm, FunctionWrapper& self) {
    Str& name = vm.name(Name.characters);
    if (const Value own = attribute_dict(vm, self)->get(name)) return own;
    const Value value = TRY(get_attribute(vm, self.function.or_none(), name));
    attribute_dict(vm, self)->set(vm, name, value);
    return value;
}

template <FixedText Name>
Status set_forwarded(Vm& vm, FunctionWrapper& self, Value value) {
    Str& name = vm.name(Name.characters);
    Dict& own = *attribute_dict(vm, self);
    if (!value) return own.remove(vm, name) ? Status() : raise_missing_attribute(vm, &self, name);
    own.set(vm, name, value);
    return {};
}

Result<Str*> wrapper_repr(Vm& vm, FunctionWrapper& self) {
    return format_text(vm, "<{}({})>", self.type().native->name,
                       self.function ? TRY(repr(vm, self.function)) : &vm.name("<NULL>"));
}

Result<bool> wrapper_is_abstract(Vm& vm, FunctionWrapper& self) { return is_abstract(vm, self.function); }

Result<Value> static_method_get(Vm& vm, FunctionWrapper& self, Value /*instance*/, Value /*owner*/) {
    return wrapped_function(vm, self);
}

Result<Value> static_method_call(Vm& vm, FunctionWrapper& self, Values positional, Keywords keywords) {
    return call_with(vm, TRY(wrapped_function(vm, self)), positional, keywords);
}

Result<Value> class_method_get(Vm& vm, FunctionWrapper& self, Value instance, Value owner) {
    const Value function = TRY(wrapped_function(vm, self));
    if (instance.is_none() && owner.is_none()) return vm.raise(TypeError, "__get__(None, None) is invalid");
    return BoundMethod::create(vm, function, owner.is_none() ? &vm.type_of(instance) : owner);
}

constexpr Definition kWrapperDefinitions[] = {
    constructor<"__new__(cls, function, /)", wrapper_new>(),
    method<"__init__(self, function, /)", wrapper_init>(),
    method<"__repr__(self, /)", wrapper_repr>(),
    property<"__isabstractmethod__", wrapper_is_abstract>(),
    property<"__annotations__", get_forwarded<"__annotations__">, set_forwarded<"__annotations__">>(),
    property<"__annotate__", get_forwarded<"__annotate__">, set_forwarded<"__annotate__">>(),
    generic_alias_method(),
    member<"__func__", &FunctionWrapper::function>(),
    member<"__wrapped__", &FunctionWrapper::function>(),
};
constexpr Definition kStaticOnly[] = {
    method<"__get__(self, instance, owner=None, /)", static_method_get>(),
    method<"__call__(self, /, *args, **kwargs)", static_method_call>(),
};
constexpr Definition kClassOnly[] = {method<"__get__(self, instance, owner=None, /)", class_method_get>()};
constexpr auto kStaticMethodDefinitions = join_definitions(kWrapperDefinitions, kStaticOnly);
constexpr auto kClassMethodDefinitions = join_definitions(kWrapperDefinitions, kClassOnly);

// ---- super

// The class whose MRO is searched.
Result<Type*> type_for_super(Vm& vm, Type& start, Value object) {
    if (object.is<Type>() && object.as<Type>().is_subtype_of(start)) return &object.as<Type>();
    if (vm.type_of(object).is_subtype_of(start)) return &vm.type_of(object);
    const Value claimed = TRY(find_attribute(vm, object, vm.name("__class__")));
    if (claimed && claimed.is<Type>() && claimed.as<Type>().is_subtype_of(start)) return &claimed.as<Type>();
    return vm.raise(TypeError, "super(type, obj): obj ({} {}) is not an instance or subtype of type ({}).",
                    object.is<Type>() ? "type" : "instance of",
                    object.is<Type>() ? object.as<Type>() : vm.type_of(object), start);
}

// super() without arguments reads them from its caller.
Status read_super_arguments(Vm& vm, Value& start, Value& object) {
    const Frame& frame = *vm.execution.frame;
    if (frame.code == nullptr) return vm.raise(RuntimeError, "super(): no current frame");
    const Code& code = *frame.code;
    if (code.positional_count == 0) return vm.raise(RuntimeError, "super(): no arguments");
    object = frame.registers[0];
    if (object && code.local_kinds()[0] == LocalKind::Cell) object = object.as<Cell>().value;
    if (!object) return vm.raise(RuntimeError, "super(): arg[0] deleted");
    const auto* found = std::ranges::find(*code.free_names, Value(&vm.name("__class__")));
    if (found == code.free_names->end()) return vm.raise(RuntimeError, "super(): __class__ cell not found");
    start = (*frame.closure)[static_cast<size_t>(found - code.free_names->begin())].as<Cell>().value;
    if (!start) return vm.raise(RuntimeError, "super(): empty __class__ cell");
    if (!start.is<Type>()) return vm.raise(RuntimeError, "super(): __class__ is not a type ({})", vm.type_of(start));
    return {};
}

Status super_init(Vm& vm, Super& self, Value start, Value object) {
    if (!start) TRY(read_super_arguments(vm, start, object));
    if (!start.is<Type>()) return vm.raise(TypeError, "super() argument 1 must be a type, not {}", vm.type_of(start));
    Type* type = object.is_absent_or_none() ? nullptr : TRY(type_for_super(vm, start.as<Type>(), object));
    self.start = &start.as<Type>();
    self.self = type != nullptr ? object : Value();
    self.self_type = type;
    return {};
}

Result<Value> super_get_attribute(Vm& vm, Super& self, Value given_name) {
    Str& name = *TRY(attribute_name(vm, given_name));
    if (self.self_type != nullptr && !name.equals("__class__")) {
        if (const Value held = find_after(*self.self_type, *self.start, name)) {
            return bind_descriptor(vm, held, self.self == self.self_type.value() ? Value() : self.self, self.self_type);
        }
    }
    return default_get_attribute(vm, &self, name);
}

Result<Value> super_get(Vm& vm, Super& self, Value instance, Value /*owner*/) {
    if (instance.is_none() || self.self || self.start == nullptr) return &self;
    return call(vm, &self.type(), self.start, instance);
}

Str* super_repr(Vm& vm, Super& self) {
    const Piece start = self.start != nullptr ? Piece(*self.start) : Piece("NULL");
    if (self.self_type == nullptr) return format_text(vm, "<super: <class '{}'>, NULL>", start);
    return format_text(vm, "<super: <class '{}'>, <{} object>>", start, *self.self_type);
}

constexpr Definition kSuperDefinitions[] = {
    blank_constructor(),
    method<"__init__(self, type=?, obj=?, /)", super_init>(),
    method<"__getattribute__(self, name, /)", super_get_attribute>(),
    method<"__get__(self, instance, owner=None, /)", super_get>(),
    method<"__repr__(self, /)", super_repr>(),
    member<"__thisclass__", &Super::start>(),
    member<"__self__", &Super::self>(),
    member<"__self_class__", &Super::self_type>(),
};

}  // namespace

constinit const ClassSpec Accessor::kClass = describe_class<Accessor>("getset_descriptor", kAccessorDefinitions);
constinit const ClassSpec kMemberDescriptorClass = describe_class<Accessor>("member_descriptor", kAccessorDefinitions);
constinit const ClassSpec Property::kClass = describe_class<Property>("property", kPropertyDefinitions, kSubclassable);
constinit const ClassSpec StaticMethod::kClass =
    describe_class<StaticMethod>("staticmethod", kStaticMethodDefinitions, kSubclassable | kHasDict);
constinit const ClassSpec ClassMethod::kClass =
    describe_class<ClassMethod>("classmethod", kClassMethodDefinitions, kSubclassable | kHasDict);
constinit const ClassSpec Super::kClass = describe_class<Super>("super", kSuperDefinitions, kSubclassable);

}  // namespace fathom
