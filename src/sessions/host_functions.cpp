// See host_functions.h.
#include "sessions/host_functions.h"

#include "interpreter/halt.h"
#include "modules/sys/program.h"
#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/errors/exception.h"
#include "runtime/text/str.h"
#include "sessions/caller_link.h"
#include "sessions/helpers.h"
#include "sessions/plain_values.h"

namespace fathom {
namespace {

struct HostFunction : Object {
    static const ClassSpec kClass;

    Slot name;
    Slot whole_name;
    Slot docstring;
    Slot signature;  // as plain data, or None
    CallerLink* link;

    void trace(Tracer& trace) const { trace(name, whole_name, docstring, signature); }
};

Result<Value> call_function(Vm& /*vm*/, HostFunction& self, Values arguments, Keywords keywords) {
    return self.link->call(self.whole_name.as<Str>(), arguments, keywords);
}

Str* describe_function(Vm& vm, HostFunction& self) {
    return format_text(vm, "<host function {}>", self.whole_name.as<Str>());
}

// With it, `help` takes it for a function.
Value leave_unbound(Vm& /*vm*/, HostFunction& self, Value /*instance*/, Value /*owner*/) { return &self; }

Result<Value> get_signature(Vm& vm, HostFunction& self) {
    return call(vm, TRY(find_helper(vm, "tools", "make_signature")), self.signature);
}

// These are for `awaitable` in lib/internal/_fathom_session/tools.py.

uint64_t new_ticket(Vm& /*vm*/, HostFunction& self) { return self.link->new_ticket(); }

Result<bool> start_call(Vm& vm, HostFunction& self, int64_t ticket, Values arguments, Keywords keywords) {
    vm.guard_stack();
    TRY(self.link->start_call(static_cast<uint64_t>(ticket), self.whole_name.as<Str>(), arguments, keywords, true));
    return self.link->appoint_courier();
}

Result<Value> take_answer(Vm& /*vm*/, HostFunction& self, int64_t ticket) {
    return self.link->take_answer(static_cast<uint64_t>(ticket));
}

void cancel_call(Vm& /*vm*/, HostFunction& self, int64_t ticket) { self.link->cancel(static_cast<uint64_t>(ticket)); }

Result<uint64_t> await_any_answer(Vm& /*vm*/, HostFunction& self) { return self.link->await_any_answer(); }

constexpr Definition kDefinitions[] = {
    method<"__call__(self, /, *args, **kwargs)", call_function>(),
    method<"__repr__(self, /)", describe_function>(),
    method<"__get__(self, instance, owner=None, /)", leave_unbound>(),
    member<"__name__", &HostFunction::name>(),
    member<"__qualname__", &HostFunction::whole_name>(),
    member<"__doc__", &HostFunction::docstring>(),
    property<"__signature__", get_signature>(),
    method<"_new_ticket(self, /)", new_ticket>(),
    method<"_start(self, ticket, /, *args, **kwargs)", start_call>(),
    method<"_take_answer(self, ticket, /)", take_answer>(),
    method<"_cancel(self, ticket, /)", cancel_call>(),
    method<"_await_any_answer(self, /)", await_any_answer>(),
};

constinit const ClassSpec HostFunction::kClass =
    describe_class<HostFunction>("host_function", kDefinitions, kWeakReferable | kHasDict);

struct Bindings : Object {
    static const ClassSpec kClass;

    // From a whole name to the module that holds it or None, its last part, and its value. Holders come first.
    Field<Dict> all;

    void trace(Tracer& trace) const { trace(all); }
};
constinit const ClassSpec Bindings::kClass = describe_class<Bindings>("Bindings");

Str& last_part_of(Vm& vm, Str& whole_name) {
    const std::string_view text = to_utf8(vm, whole_name);
    return intern(vm, text.substr(text.rfind('.') + 1));
}

void add_binding(Vm& vm, Dict& bindings, Str& whole_name, Value value) {
    const std::string_view text = to_utf8(vm, whole_name);
    Value holder = Value::none();
    for (size_t end = text.find('.'); end != std::string_view::npos; end = text.find('.', end + 1)) {
        vm.poll_bytes(end);
        Str& prefix = *Str::from_utf8(vm, text.substr(0, end));
        Value binding = bindings.get(prefix);
        if (!binding || !binding.as<Tuple>()[2].is<Module>()) {
            binding = Tuple::of(vm, holder, &last_part_of(vm, prefix), Module::create(vm, prefix));
            bindings.set(vm, prefix, binding);
        }
        holder = binding.as<Tuple>()[2];
    }
    bindings.set(vm, whole_name, Tuple::of(vm, holder, &last_part_of(vm, whole_name), value));
}

// [name, "class", its family], or [name, "plain" or "awaitable", docstring, signature]
Status announce(Vm& vm, CallerLink& link, Dict& bindings, Values parts) {
    if (parts.size() < 3 || !parts[0].is<Str>() || !parts[1].is<Str>()) refuse_message(vm);
    Str& name = parts[0].as<Str>();
    if (parts[1].as<Str>().equals("class")) {
        add_binding(vm, bindings, name, TRY(call(vm, TRY(find_helper(vm, "tools", "make_class")), parts[2])));
        return {};
    }
    auto* function = vm.make<HostFunction>();
    function->name = &last_part_of(vm, name);
    function->whole_name = &name;
    function->docstring = parts[2];
    function->signature = parts.back();
    function->link = &link;
    const bool is_awaitable = parts[1].as<Str>().equals("awaitable");
    add_binding(vm, bindings, name,
                is_awaitable ? TRY(call(vm, TRY(find_helper(vm, "tools", "awaitable")), function)) : function);
    return {};
}

}  // namespace

Status bind_host_functions(Vm& vm, CallerLink& link, WireReader& reader) {
    auto& bindings = vm.state<Bindings>();
    if (bindings.all == nullptr) bindings.all = Dict::create(vm);
    for (const Value each : TRY(read_value_of<List>(vm, reader))->values()) {
        if (!each.is<List>()) refuse_message(vm);
        TRY(announce(vm, link, *bindings.all, each.as<List>().values()));
    }
    Dict& globals = main_globals(vm);
    for (size_t position = 0; const DictEntry* entry = bindings.all->next(position);) {
        const Tuple& binding = entry->value.as<Tuple>();
        Dict& holder = binding[0].is_none() ? globals : binding[0].as<Module>().dict();
        if (holder.get(binding[1].as<Str>()) != binding[2]) holder.set(vm, binding[1].as<Str>(), binding[2]);
    }
    return {};
}

Raised raise_host_exception(Vm& vm, WireReader& reader) {
    const List& parts = *TRY(read_value_of<List>(vm, reader));
    const Value exception = TRY(call_with(vm, TRY(find_helper(vm, "tools", "make_exception")), parts.values()));
    // The program may have given a stand-in a `__new__` of its own.
    if (!exception.is<ExceptionObject>()) return vm.raise(TypeError, "exceptions must derive from BaseException");
    return vm.raise(exception.as<ExceptionObject>());
}

Raised halt_for_host(Vm& vm) {
    const Value base = &vm.type(SystemExit);
    const Value exception = TRY(call(vm, TRY(create_subclass(vm, "fathom", "Stop", {&base, 1}))));
    return begin_halt(vm, exception.as<ExceptionObject>());
}

}  // namespace fathom
