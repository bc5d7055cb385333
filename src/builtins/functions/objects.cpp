// The built-in functions that ask about objects, and the assembly of the `builtins` module.
#include "builtins/functions/build_class.h"
#include "builtins/functions/functions.h"
#include "builtins/objects/names.h"
#include "builtins/objects/sentinel.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/frozen_dict.h"
#include "runtime/guard/test_guard.h"
#include "runtime/hooks.h"
#include "runtime/protocols/complaints.h"
#include "runtime/protocols/iteration.h"
#include "runtime/types/descriptor.h"

namespace fathom {
namespace {

Result<Value> builtin_getattr(Vm& vm, Value object, Value given_name, Value fallback) {
    Str& name = *TRY(attribute_name(vm, given_name));
    if (!fallback) return get_attribute(vm, object, name);
    const Value found = TRY(find_attribute(vm, object, name));
    return found ? found : fallback;
}

Result<bool> builtin_hasattr(Vm& vm, Value object, Value name) {
    return static_cast<bool>(TRY(find_attribute(vm, object, *TRY(attribute_name(vm, name)))));
}

Status builtin_setattr(Vm& vm, Value object, Value name, Value value) {
    return set_attribute(vm, object, *TRY(attribute_name(vm, name)), value);
}

Status builtin_delattr(Vm& vm, Value object, Value name) { return builtin_setattr(vm, object, name, {}); }

Result<size_t> builtin_len(Vm& vm, Value container) {
    return container.is_exactly<List>() ? container.as<List>().size() : length_of(vm, container);
}

Result<Value> builtin_globals(Vm& vm) {
    if (Dict* substitute = substitute_for_frame(vm)) return substitute;
    Dict* globals = current_globals(vm);
    if (globals != nullptr && globals->is_frozen) return FrozenDict::create(vm, *globals->copy(vm));
    return globals != nullptr ? Result<Value>(globals) : vm.raise(SystemError, "globals(): no current frame");
}

Result<Value> builtin_locals(Vm& vm) {
    const Value locals = TRY(current_locals(vm));
    return locals ? Result<Value>(locals) : vm.raise(SystemError, "locals(): no current frame");
}

Result<Value> builtin_vars(Vm& vm, Value object) {
    if (!object) return builtin_locals(vm);
    const Value dict = TRY(find_attribute(vm, object, vm.name("__dict__")));
    return dict ? Result<Value>(dict) : vm.raise(TypeError, "vars() argument must have __dict__ attribute");
}

Result<List*> builtin_dir(Vm& vm, Value object) {
    const Value method = object ? TRY(find_special(vm, object, vm.name("__dir__")))
                                : TRY(get_attribute(vm, TRY(builtin_locals(vm)), vm.name("keys")));
    if (!method) return vm.raise(TypeError, "object does not provide __dir__");
    List* names = TRY(to_list(vm, TRY(call(vm, method))));
    TRY(sort_list(vm, *names, {}, false));
    return names;
}

Result<Value> builtin_aiter(Vm& vm, Value iterable) {
    const Value method = find_in_type(vm, vm.type_of(iterable), vm.name("__aiter__"));
    if (!method) return vm.raise(TypeError, "'{}' object is not an async iterable", vm.type_of(iterable));
    const Value iterator = TRY(call_unbound(vm, method, iterable));
    if (find_in_type(vm, vm.type_of(iterator), vm.name("__anext__"))) return iterator;
    return raise_wrong_result(vm, iterable, "__aiter__", "an async iterator", iterator);
}

// The rarely used built-ins are in lib/internal/_interactive.py.
Result<Value> from_library(Vm& vm, Str& name) {
    return get_attribute(vm, TRY(import_module(vm, "_interactive")), name);
}

Result<Value> builtin_anext(Vm& vm, Value iterator, Value fallback) {
    const Value method = TRY(find_special(vm, iterator, vm.name("__anext__")));
    if (!method) return vm.raise(TypeError, "'{}' object is not an async iterator", vm.type_of(iterator));
    const Value awaitable = TRY(call(vm, method));
    return fallback ? call(vm, TRY(from_library(vm, vm.name("AwaitableWithDefault"))), awaitable, fallback) : awaitable;
}

Result<Value> builtin_breakpoint(Vm& vm, Values positional, Keywords keywords) {
    const Value hook = vm.sys->dict().get(vm.name("breakpointhook"));
    if (!hook) return vm.raise(RuntimeError, "lost sys.breakpointhook");
    return call_with(vm, hook, positional, keywords);
}

constexpr Definition kFunctions[] = {
    function<"__build_class__(*args, metaclass=?, **kwargs)", build_class>(),
    function<"aiter(async_iterable, /)", builtin_aiter>(),
    function<"anext(async_iterator, default=?, /)", builtin_anext>(),
    function<"breakpoint(*args, **kws)", builtin_breakpoint>(),
    function<"callable(obj, /)", is_callable>(),
    function<"delattr(obj, name, /)", builtin_delattr>(),
    function<"dir(object=?, /)", builtin_dir>(),
    function<"getattr(object, name, default=?, /)", builtin_getattr>(),
    function<"globals()", builtin_globals>(),
    function<"hasattr(obj, name, /)", builtin_hasattr>(),
    function<"hash(obj, /)", hash_of>(),
    function<"id(obj, /)", identity_of>(),
    function<"isinstance(obj, class_or_tuple, /)", is_instance>(),
    function<"issubclass(cls, class_or_tuple, /)", is_subclass>(),
    function<"len(obj, /)", builtin_len>(),
    function<"locals()", builtin_locals>(),
    function<"repr(obj, /)", repr>(),
    function<"setattr(obj, name, value, /)", builtin_setattr>(),
    function<"vars(object=?, /)", builtin_vars>(),
};

// exit, quit, help, copyright, credits and license, which `site` adds in CPython.
struct InteractiveName : Object {
    static const ClassSpec kClass;

    Field<Str> name;

    bool exits() const { return name->equals("exit") || name->equals("quit"); }
    void trace(Tracer& trace) const { trace(name); }
};

Result<Value> interactive_call(Vm& vm, InteractiveName& self, Values positional, Value code) {
    if (!self.exits())
        return call_with(vm, TRY(from_library(vm, intern(vm, *format_text(vm, "show_{}", self.name)))), positional);
    if (positional.size() > 1)
        return vm.raise(TypeError, "{} expected at most 1 argument, got {}", self.name, positional.size());
    return vm.raise_with(SystemExit, positional.empty() ? code : positional[0]);
}

Str* interactive_repr(Vm& vm, InteractiveName& self) {
    return format_text(vm, self.exits() ? "Use {}() or Ctrl-D (i.e. EOF) to exit" : "Type {}() for more information.",
                       self.name);
}

constexpr Definition kInteractiveDefinitions[] = {
    method<"__call__(self, /, *args, code=None)", interactive_call>(),
    method<"__repr__(self, /)", interactive_repr>(),
};

constinit const ClassSpec InteractiveName::kClass =
    describe_class<InteractiveName>("interactive_name", kInteractiveDefinitions);

}  // namespace

Status add_object_builtins(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    for (const ClassSpec* spec : {&Instance::kClass, &Type::kClass, &Super::kClass, &Property::kClass,
                                  &StaticMethod::kClass, &ClassMethod::kClass, &Sentinel::kClass}) {
        module.add_class(vm, *spec);
    }
    module.add(vm, "None", Value::none());
    module.add(vm, "True", Value::boolean(true));
    module.add(vm, "False", Value::boolean(false));
    module.add(vm, "Ellipsis", Value::ellipsis());
    module.add(vm, "NotImplemented", Value::not_implemented());
    module.add(vm, "__debug__", Value::boolean(true));
    for (const std::string_view name : {"exit", "quit", "help", "copyright", "credits", "license"}) {
        auto* object = vm.make<InteractiveName>();
        object->name = &intern(vm, name);
        module.add(vm, name, object);
    }
    return {};
}

Status initialize_builtins(Vm& vm, Module& module) {
    constexpr size_t kNameCount = 170;
    module.dict().reserve(vm, kNameCount);
    for (const ModuleInitializer add :
         {add_object_builtins, add_evaluation_builtins, add_number_builtins, add_text_builtins, add_container_builtins,
          add_input_output_builtins, add_exception_builtins}) {
        TRY(add(vm, module));
    }
    return {};
}

}  // namespace fathom
