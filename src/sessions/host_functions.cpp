// See host_functions.h.
#include "sessions/host_functions.h"

#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/errors/exception.h"
#include "runtime/text/str.h"
#include "sessions/plain_values.h"
#include "sessions/session_runner.h"

namespace fathom {
namespace {

struct HostFunction : Object {
    static const ClassSpec kClass;

    Slot name;
    SessionRunner* session;

    void trace(Tracer& trace) const { trace(name); }
};

Result<Value> call_function(Vm& /*vm*/, HostFunction& self, Values arguments, Keywords keywords) {
    return self.session->call_host(self.name.as<Str>(), arguments, keywords);
}

Str* describe_function(Vm& vm, HostFunction& self) {
    return format_text(vm, "<host function {}>", self.name.as<Str>());
}

constexpr Definition kDefinitions[] = {
    method<"__call__(self, /, *args, **kwargs)", call_function>(),
    method<"__repr__(self, /)", describe_function>(),
    member<"__name__", &HostFunction::name>(),
};

constinit const ClassSpec HostFunction::kClass =
    describe_class<HostFunction>("host_function", kDefinitions, kWeakReferable | kHasDict);

struct StandIns : Object {
    static const ClassSpec kClass;

    Field<Dict> classes;  // by base and name

    void trace(Tracer& trace) const { trace(classes); }
};
constinit const ClassSpec StandIns::kClass = describe_class<StandIns>("StandIns");

// Exception, if the caller's Python has a class that this one lacks.
Type& built_in_exception(Vm& vm, const Str& name) {
    for (size_t id = 0; id < kExceptionCount; ++id) {
        Type& type = vm.type(static_cast<ExceptionId>(id));
        if (type.name->equals(name)) return type;
    }
    return vm.type(Exception);
}

Result<Value> exception_class_for(Vm& vm, Type& base, Str& name) {
    if (base.name->equals(name)) return &base;
    auto& known = vm.state<StandIns>();
    if (known.classes == nullptr) known.classes = Dict::create(vm);
    const Value key = Tuple::of(vm, &base, &name);
    if (const Value found = TRY(known.classes->get(vm, key))) return found;
    Dict* attributes = Dict::create(vm);
    attributes->set(vm, vm.name("__module__"), &vm.name("builtins"));
    const Value created = TRY(call(vm, &vm.type<Type>(), &name, Tuple::of(vm, &base), attributes));
    TRY(known.classes->set(vm, key, created));
    return created;
}

Result<Value> create_exception(Vm& vm, WireReader& reader) {
    Type& base = built_in_exception(vm, TRY(read_plain_value(vm, reader)).as<Str>());
    Str& name = TRY(read_plain_value(vm, reader)).as<Str>();
    const List& arguments = TRY(read_plain_value(vm, reader)).as<List>();
    const Value message = TRY(read_plain_value(vm, reader));
    const Result<Value> exact = call_with(vm, TRY(exception_class_for(vm, base, name)), arguments.values());
    if (!exact.raised()) return exact;
    // Some classes insist on arguments that are not plain data.
    vm.take_pending();
    return call(vm, TRY(exception_class_for(vm, vm.type(Exception), name)), message);
}

}  // namespace

Value make_host_function(Vm& vm, SessionRunner& session, Str& name) {
    auto* function = vm.make<HostFunction>();
    function->name = &name;
    function->session = &session;
    return function;
}

Raised raise_host_exception(Vm& vm, WireReader& reader) {
    const Value exception = TRY(create_exception(vm, reader));
    // The program may have given a stand-in a `__new__` of its own.
    if (!exception.is<ExceptionObject>()) return vm.raise(TypeError, "exceptions must derive from BaseException");
    return vm.raise(exception.as<ExceptionObject>());
}

}  // namespace fathom
