// The classes of Python functions, their cells, and bound methods.
#include "builtins/objects/annotations.h"
#include "builtins/objects/names.h"
#include "runtime/binding/binding.h"
#include "runtime/code/linked_code.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/tuple.h"
#include "runtime/guard/test_guard.h"
#include "runtime/hooks.h"

namespace fathom {
namespace {

// `types` takes the class of member descriptors from `__globals__`.
template <FixedText Name, auto Get>
consteval Definition read_only_member() {
    Definition definition = property<Name, Get>();
    definition.role = Role::Member;
    return definition;
}

// ---- function

Result<Function*> function_new(Vm& vm, Type& /*type*/, Code& code, Dict& globals, Value name, Value defaults,
                               Value closure, Value keyword_defaults) {
    if (!name.is_none() && !name.is<Str>()) return vm.raise(TypeError, "arg 3 (name) must be None or string");
    if (!defaults.is_none() && !defaults.is<Tuple>())
        return vm.raise(TypeError, "arg 4 (defaults) must be None or tuple");
    if (!closure.is<Tuple>() && (code.free_count != 0 || !closure.is_none())) {
        return vm.raise(TypeError, "arg 5 (closure) must be {}tuple", closure.is_none() ? "" : "None or ");
    }
    if (!keyword_defaults.is_none() && !keyword_defaults.is<Dict>())
        return vm.raise(TypeError, "arg 6 (kwdefaults) must be None or dict");
    const Values cells = closure.is_none() ? Values() : closure.as<Tuple>().values();
    if (cells.size() != code.free_count) {
        return vm.raise(ValueError, "{} requires closure of length {}, not {}", code.name, code.free_count,
                        cells.size());
    }
    for (const Value cell : cells) {
        if (!cell.is<Cell>()) return vm.raise(TypeError, "arg 5 (closure) expected cell, found {}", vm.type_of(cell));
    }
    Code& runnable = is_veiled_annotation(vm, code) ? disown_annotation(vm, code) : code;
    TRY(check_code_may_run(vm, runnable));
    const Code* caller = vm.execution.frame->code;
    Dict* inherited = caller != nullptr && test_guard(vm) == nullptr ? caller->builtins.get() : nullptr;
    Function* function = Function::create(vm, runnable.bound_to(vm, globals, inherited));
    function->name = name.try_as<Str>();
    if (function->name != nullptr) name_generators_after(vm, *function);
    function->defaults = defaults.try_as<Tuple>();
    function->keyword_defaults = keyword_defaults.try_as<Dict>();
    function->closure = closure.try_as<Tuple>();
    return function;
}

Str* get_name(Vm& /*vm*/, Function& self) { return self.name != nullptr ? self.name : self.code->name; }

Status set_function_name(Vm& vm, Function& self, Value value) {
    name_generators_after(vm, self);
    return set_name(vm, self.name, "__name__", value);
}

Str* get_qualified_name(Vm& /*vm*/, Function& self) {
    return self.qualified_name != nullptr ? self.qualified_name : self.code->qualified_name;
}

Status set_qualified_name(Vm& vm, Function& self, Value value) {
    name_generators_after(vm, self);
    return set_name(vm, self.qualified_name, "__qualname__", value);
}

Value get_docstring(Vm& vm, Function& self) {
    if (self.docstring) return self.docstring;
    Code& code = *self.code;
    if (!code.docstring) {
        const UnitHeader header = code.unit().header();
        code.docstring = header.has_docstring ? Str::from_utf8(vm, header.docstring) : Value::none();
    }
    return code.docstring;
}

void set_docstring(Vm& /*vm*/, Function& self, Value value) { self.docstring = value.or_none(); }

Code* get_code(Vm& /*vm*/, Function& self) { return visible_code(*self.code); }

Status set_code(Vm& vm, Function& self, Value value) {
    if (!value || !value.is<Code>()) return vm.raise(TypeError, "__code__ must be set to a code object");
    auto& code = value.as<Code>();
    if (code.free_count != self.code->free_count) {
        return vm.raise(ValueError, "{}() requires a code object with {} free vars, not {}", get_name(vm, self),
                        self.code->free_count, code.free_count);
    }
    if (party_of(*self.code) != Party::Test) TRY(check_code_may_run(vm, code));
    constexpr uint32_t kFlavors = kGenerator | kCoroutine | kAsyncGenerator;
    if (((code.flags ^ self.code->flags) & kFlavors) != 0) {
        TRY(warn(vm, DeprecationWarning,
                 *format_text(vm,
                              "Assigning a code object of non-matching type is deprecated (e.g., from a generator to a "
                              "plain function)")));
    }
    note_function_change(vm, self, code);
    if (self.annotations) self.hints(vm);
    // These were the old code's only as long as nobody could tell.
    self.name = get_name(vm, self);
    self.qualified_name = get_qualified_name(vm, self);
    self.docstring = get_docstring(vm, self);
    self.code = &code.bound_to(vm, *self.code->globals, self.code->builtins);
    name_generators_after(vm, self);
    return {};
}

Status set_defaults(Vm& vm, Function& self, Value value) {
    if (!value.is_absent_or_none() && !value.is<Tuple>())
        return vm.raise(TypeError, "__defaults__ must be set to a tuple object");
    note_function_change(vm, self, *self.code);
    self.defaults = value.or_none().try_as<Tuple>();
    return {};
}

Status set_keyword_defaults(Vm& vm, Function& self, Value value) {
    if (!value.is_absent_or_none() && !value.is<Dict>())
        return vm.raise(TypeError, "__kwdefaults__ must be set to a dict object");
    note_function_change(vm, self, *self.code);
    self.keyword_defaults = value.or_none().try_as<Dict>();
    return {};
}

Value get_keyword_defaults(Vm& vm, Function& self) {
    if (self.keyword_defaults == nullptr) return Value::none();
    return is_relied_on(vm, self) ? self.keyword_defaults->copy(vm) : self.keyword_defaults.get();
}

Value get_closure(Vm& vm, Function& self) {
    if (self.closure == nullptr || !is_relied_on(vm, self)) return self.closure.value().or_none();
    const bool is_blank = !is_veiled_annotation(vm, *self.code) && is_veiled(vm, *self.code, "variables");
    Tuple* copies = Tuple::allocate(vm, self.closure->size());
    for (size_t index = 0; index < copies->size(); ++index) {
        auto* cell = vm.make<Cell>();
        cell->value = is_blank ? Value::none() : Value((*self.closure)[index].as<Cell>().value);
        copies->slots()[index] = cell;
    }
    return copies;
}

Value get_annotate(Vm& vm, Function& self) {
    return self.annotations ? self.hints(vm).annotate.or_none() : Value::none();
}

Status set_annotate(Vm& vm, Function& self, Value value) {
    if (!value) return vm.raise(TypeError, "__annotate__ cannot be deleted");
    TRY(check_annotate(vm, value));
    FunctionHints& hints = self.hints(vm);
    hints.annotate = value.is_none() ? Value() : value;
    if (hints.annotate) hints.annotations = nullptr;
    return {};
}

Result<Dict*> get_annotations(Vm& vm, Function& self) {
    FunctionHints& hints = self.hints(vm);
    if (hints.annotations == nullptr) hints.annotations = TRY(evaluate_annotations(vm, hints.annotate));
    return hints.annotations.get();
}

Status set_annotations(Vm& vm, Function& self, Value value) {
    if (!value.is_absent_or_none() && !value.is<Dict>())
        return vm.raise(TypeError, "__annotations__ must be set to a dict object");
    FunctionHints& hints = self.hints(vm);
    hints.annotations = value.or_none().try_as<Dict>();
    hints.annotate = Value();
    return {};
}

Tuple* get_type_parameters(Vm& vm, Function& self) {
    const bool has_hints = self.annotations && !self.annotations.is<Tuple>();
    Tuple* parameters = has_hints ? self.hints(vm).type_parameters.get() : nullptr;
    return parameters != nullptr ? parameters : vm.empty_tuple;
}

Status set_type_parameters(Vm& vm, Function& self, Value value) {
    if (!value || !value.is<Tuple>()) return vm.raise(TypeError, "__type_params__ must be set to a tuple");
    self.hints(vm).type_parameters = &value.as<Tuple>();
    return {};
}

Result<Dict*> get_globals(Vm& vm, Function& self) {
    if (is_veiled_annotation(vm, *self.code)) return globals_of_annotation(vm, *self.code);
    return visible_globals(vm, *self.code);
}

Dict* get_builtins(Vm& /*vm*/, Function& self) { return self.code->builtins; }

Result<Value> call_self(Vm& vm, Value self, Values positional, Keywords keywords) {
    return call_with(vm, self, positional, keywords);
}

Result<Value> function_get(Vm& vm, Value self, Value instance, Value owner) {
    if (instance.is_none() && owner.is_none()) return vm.raise(TypeError, "__get__(None, None) is invalid");
    return instance.is_none() ? self : BoundMethod::create(vm, self, instance);
}

Str* function_repr(Vm& vm, Function& self) {
    return format_text(vm, "<function {} at 0x{x}>", get_qualified_name(vm, self), identity_of(vm, &self));
}

constexpr Definition kFunctionDefinitions[] = {
    constructor<"__new__(cls, /, code, globals, name=None, argdefs=None, closure=None, kwdefaults=None)",
                function_new>(),
    method<"__call__(self, /, *args, **kwargs)", call_self>(),
    method<"__get__(self, instance, owner=None, /)", function_get>(),
    method<"__repr__(self, /)", function_repr>(),
    property<"__name__", get_name, set_function_name>(),
    property<"__qualname__", get_qualified_name, set_qualified_name>(),
    property<"__doc__", get_docstring, set_docstring>(),
    property<"__code__", get_code, set_code>(),
    property<"__defaults__", binder::read_member<&Function::defaults>, set_defaults>(),
    property<"__kwdefaults__", get_keyword_defaults, set_keyword_defaults>(),
    property<"__annotations__", get_annotations, set_annotations>(),
    property<"__annotate__", get_annotate, set_annotate>(),
    property<"__type_params__", get_type_parameters, set_type_parameters>(),
    read_only_member<"__globals__", get_globals>(),
    read_only_member<"__builtins__", get_builtins>(),
    read_only_member<"__closure__", get_closure>(),
    mutable_member<"__module__", &Function::module>(),
};

// ---- cell

Cell* cell_new(Vm& vm, Type& /*type*/, Value contents) {
    auto* cell = vm.make<Cell>();
    cell->value = contents;
    return cell;
}

Result<Value> get_contents(Vm& vm, Cell& self) {
    return self.value ? Result<Value>(self.value) : vm.raise(ValueError, "Cell is empty");
}

template <Comparison Which>
Result<Value> cell_compare(Vm& vm, Cell& self, Value other) {
    if (!other.is<Cell>()) return Value::not_implemented();
    const Value theirs = other.as<Cell>().value;
    if (self.value && theirs) return compare(vm, Which, self.value, theirs);
    return Value::boolean(holds(Which, static_cast<bool>(self.value), static_cast<bool>(theirs)));
}

Str* cell_repr(Vm& vm, Cell& self) {
    if (!self.value) return format_text(vm, "<cell at 0x{x}: empty>", identity_of(vm, &self));
    return format_text(vm, "<cell at 0x{x}: {} object at 0x{x}>", identity_of(vm, &self), vm.type_of(self.value),
                       identity_of(vm, self.value));
}

constexpr Definition kCellDefinitions[] = {
    constructor<"__new__(cls, contents=?, /)", cell_new>(),
    method<"__repr__(self, /)", cell_repr>(),
    FATHOM_COMPARISON_METHODS(cell_compare),
    property<"cell_contents", get_contents, binder::write_member<&Cell::value>>(),
};

// ---- method

Result<BoundMethod*> method_new(Vm& vm, Type& /*type*/, Value function, Value self) {
    if (!is_callable(vm, function)) return vm.raise(TypeError, "first argument must be callable");
    if (self.is_none()) return vm.raise(TypeError, "instance must not be None");
    return BoundMethod::create(vm, function, self);
}

Result<Value> method_get_attribute(Vm& vm, BoundMethod& self, Value given_name) {
    Str& name = *TRY(attribute_name(vm, given_name));
    const Value held = name.equals("__doc__") ? Value() : find_in_type(vm, self.type(), name);
    return held ? bind_descriptor(vm, held, &self, &self.type()) : get_attribute(vm, self.function, name);
}

template <bool IsEqual>
Result<Value> method_compare(Vm& vm, BoundMethod& self, Value other) {
    if (!other.is_exactly<BoundMethod>()) return Value::not_implemented();
    const auto& theirs = other.as<BoundMethod>();
    return Value::boolean((TRY(same_or_equal(vm, self.function, theirs.function)) && self.self == theirs.self) ==
                          IsEqual);
}

Value method_get(Vm& /*vm*/, Value self, Value /*instance*/, Value /*owner*/) { return self; }

Result<Hash> method_hash(Vm& vm, BoundMethod& self) {
    return TRY(hash_of(vm, self.function)) ^ identity_hash(vm, self.self);
}

Result<Str*> method_repr(Vm& vm, BoundMethod& self) {
    Value name = TRY(find_attribute(vm, self.function, vm.name("__qualname__")));
    if (!name) name = TRY(find_attribute(vm, self.function, vm.name("__name__")));
    return format_text(vm, "<bound method {} of {}>", name && name.is<Str>() ? name.as<Str>() : vm.name("?"),
                       TRY(repr(vm, self.self)));
}

Result<Value> method_reduce(Vm& vm, BoundMethod& self) {
    const Value name = TRY(get_attribute(vm, self.function, vm.name("__name__")));
    const Type& owner = self.self.is<Type>() ? self.self.as<Type>() : vm.type_of(self.self);
    return reduce_to_getattr(vm, self.self, name.is<Str>() ? &mangled_name(vm, *owner.name, name.as<Str>()) : name);
}

constexpr Definition kMethodDefinitions[] = {
    constructor<"__new__(cls, function, instance, /)", method_new>(),
    method<"__call__(self, /, *args, **kwargs)", call_self>(),
    method<"__get__(self, instance, owner=None, /)", method_get>(),
    method<"__getattribute__(self, name, /)", method_get_attribute>(),
    method<"__eq__(self, value, /)", method_compare<true>>(),
    method<"__ne__(self, value, /)", method_compare<false>>(),
    method<"__hash__(self, /)", method_hash>(),
    method<"__repr__(self, /)", method_repr>(),
    method<"__reduce__(self, /)", method_reduce>(),
    member<"__func__", &BoundMethod::function>(),
    member<"__self__", &BoundMethod::self>(),
};

}  // namespace

constinit const ClassSpec Function::kClass =
    describe_class<Function>("function", kFunctionDefinitions, kHasDict | kWeakReferable);
constinit const ClassSpec FunctionHints::kClass = describe_class<FunctionHints>("function_hints");
constinit const ClassSpec Cell::kClass = describe_class<Cell>("cell", kCellDefinitions);
constinit const ClassSpec BoundMethod::kClass =
    describe_class<BoundMethod>("method", kMethodDefinitions, kWeakReferable);

}  // namespace fathom
