// What type variables and aliases share, NoDefault, and Generic.
#include "builtins/typing/typing.h"

#include "builtins/types/type_arguments.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/hooks.h"
#include "runtime/text/str.h"
#include "runtime/types/hierarchy.h"

namespace fathom {
namespace {

// ---- The evaluator of a value that was given

struct ConstantEvaluator : Object {
    static const ClassSpec kClass;

    Slot value;

    void trace(Tracer& trace) const { trace(value); }
};

Result<Value> evaluate_constant(Vm& vm, ConstantEvaluator& self, int64_t format) {
    constexpr int64_t kStringFormat = 4;
    if (format != kStringFormat) return Value(self.value);
    StrBuilder text(vm);
    const Tuple* items = self.value.is_exactly<Tuple>() ? &self.value.as<Tuple>() : nullptr;
    if (items == nullptr) {
        TRY(append_type_argument(vm, text, self.value));
        return text.finish();
    }
    for (size_t index = 0; index < items->size(); ++index) {
        if (index != 0) text.append(", ");
        TRY(append_type_argument(vm, text, (*items)[index]));
    }
    return format_text(vm, "({})", text.finish());
}

Result<Str*> evaluator_repr(Vm& vm, ConstantEvaluator& self) {
    return format_text(vm, "<constevaluator {}>", TRY(repr(vm, self.value)));
}

constexpr Definition kEvaluatorDefinitions[] = {
    method<"__call__(self, format, /)", evaluate_constant>(),
    method<"__repr__(self, /)", evaluator_repr>(),
};
constinit const ClassSpec ConstantEvaluator::kClass =
    describe_class<ConstantEvaluator>("_typing._ConstEvaluator", kEvaluatorDefinitions);

// ---- NoDefault

struct NoDefault : Object {
    static const ClassSpec kClass;
};

Result<Value> no_default_new(Vm& vm, Type& /*type*/, Values positional, Keywords keywords) {
    if (!positional.empty() || !keywords.empty()) return vm.raise(TypeError, "NoDefaultType takes no arguments");
    return no_default(vm);
}

Str* no_default_repr(Vm& vm, NoDefault& /*self*/) { return &vm.name("typing.NoDefault"); }

Str* no_default_reduce(Vm& vm, NoDefault& /*self*/) { return &vm.name("NoDefault"); }

constexpr Definition kNoDefaultDefinitions[] = {
    constructor<"__new__(cls, /, *args, **kwargs)", no_default_new>(),
    method<"__repr__(self, /)", no_default_repr>(),
    method<"__reduce__(self, /)", no_default_reduce>(),
};
constinit const ClassSpec NoDefault::kClass = describe_class<NoDefault>("NoDefaultType", kNoDefaultDefinitions);

// ---- Generic. It is an ordinary class with no slots, so that it can be mixed with any layout.

struct TypingState : Object {
    static const ClassSpec kClass;

    Field<Type> generic;

    void trace(Tracer& trace) const { trace(generic); }
};
constinit const ClassSpec TypingState::kClass = describe_class<TypingState>("typing_state");

template <FixedText Name>
Result<Value> delegate_to_typing(Vm& vm, Type& type, Values positional, Keywords keywords) {
    Tuple* arguments = Tuple::allocate(vm, 1 + positional.size());
    arguments->slots()[0] = &type;
    copy_slots(arguments->slots() + 1, positional.data(), positional.size());
    return call_with(vm, TRY(from_typing(vm, Name.characters)), arguments->values(), keywords);
}

constexpr Definition kGenericDefinitions[] = {
    class_method<"__class_getitem__(cls, /, *args, **kwargs)", delegate_to_typing<"_generic_class_getitem">>(),
    class_method<"__init_subclass__(cls, /, *args, **kwargs)", delegate_to_typing<"_generic_init_subclass">>(),
};

}  // namespace

Result<Value> LazyValue::get(Vm& vm) {
    if (!value && function) value = TRY(call(vm, function));
    return Value(value);
}

Value LazyValue::evaluator(Vm& vm) const {
    if (function || !value) return function.or_none();
    auto* constant = vm.make<ConstantEvaluator>();
    constant->value = value;
    return constant;
}

Value no_default(Vm& vm) { return &vm.state<NoDefault>(); }

Result<Type*> generic_class(Vm& vm) {
    auto& state = vm.state<TypingState>();
    if (state.generic != nullptr) return state.generic.get();
    Dict& names = *Dict::create(vm);
    names.set(vm, vm.name("__module__"), &vm.name("typing"));
    names.set(vm, vm.name("__slots__"), vm.empty_tuple);
    Type& generic = *TRY(create_class(vm, vm.type<Type>(), vm.name("Generic"), *vm.empty_tuple, names, {}));
    generic.is_of_test = false;
    set_type_attribute(vm, generic, vm.name("__slots__"), {});
    add_definitions(vm, generic, kGenericDefinitions);
    state.generic = &generic;
    return &generic;
}

Result<Value> from_typing(Vm& vm, Literal name) {
    return get_attribute(vm, TRY(import_module(vm, "typing")), vm.name(name));
}

Result<Value> check_type(Vm& vm, Value value, Literal complaint) {
    // `typing` needs this much before it has defined its function.
    if (value.is_none()) return &vm.type(kNoneClass);
    return call(vm, TRY(from_typing(vm, "_type_check")), value, &vm.name(complaint));
}

Result<Value> unpacked(Vm& vm, Value value) { return get_item(vm, TRY(from_typing(vm, "Unpack")), value); }

Result<Value> iterate_unpacked(Vm& vm, Value self) { return get_iterator(vm, Tuple::of(vm, TRY(unpacked(vm, self)))); }

Result<Tuple*> as_subscript(Vm& vm, Tuple& parameters) {
    Tuple* items = Tuple::create(vm, parameters.values());
    for (size_t index = 0; index < items->size(); ++index) {
        vm.poll();
        if (vm.type_of(parameters[index]).native == &kTypeVarTupleClass)
            items->slots()[index] = TRY(unpacked(vm, parameters[index]));
    }
    return items;
}

Value calling_module(Vm& vm) {
    Dict* globals = current_globals(vm);
    return globals != nullptr ? globals->get(vm.name("__name__")).or_none() : Value::none();
}

}  // namespace fathom
