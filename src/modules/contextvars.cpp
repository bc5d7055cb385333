// The `_contextvars` module. Copies of a context share one dict of variables until one of them changes it.
// https://peps.python.org/pep-0567/
#include "modules/contextvars.h"

#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/containers/dict.h"
#include "runtime/hooks.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

struct Context : Object {
    static const ClassSpec kClass;

    Field<Dict> values;
    bool is_shared;
    bool is_entered;

    // For a holder that must not see later changes.
    Dict* snapshot() {
        is_shared = true;
        return values;
    }

    void trace(Tracer& trace) const { trace(values); }
};

struct Variable : Object {
    static const ClassSpec kClass;

    Field<Str> name;
    Slot fallback;

    void trace(Tracer& trace) const { trace(name, fallback); }
};

struct Token : Object {
    static const ClassSpec kClass;

    Field<Context> context;
    Field<Variable> variable;
    Slot old_value;
    bool is_used;

    void trace(Tracer& trace) const { trace(context, variable, old_value); }
};

struct Missing : Object {
    static const ClassSpec kClass;
};

// ---- Context

Context* make_context(Vm& vm, Dict* values, bool is_shared) {
    auto* context = vm.make<Context>();
    context->values = values;
    context->is_shared = is_shared;
    return context;
}

Context& current_context(Vm& vm) {
    if (!thread_context(vm)) thread_context(vm) = make_context(vm, Dict::create(vm), false);
    return thread_context(vm).as<Context>();
}

// The empty Value unsets.
Status store(Vm& vm, Context& context, Variable& variable, Value value) {
    if (context.is_shared) context.values = context.values->copy(vm);
    context.is_shared = false;
    if (value) return context.values->set(vm, &variable, value);
    TRY(context.values->remove(vm, &variable));
    return {};
}

Result<Context*> create_context(Vm& vm, Type& /*type*/, Values positional, Keywords keywords) {
    if (!positional.empty() || !keywords.empty()) return vm.raise(TypeError, "Context() does not accept any arguments");
    return make_context(vm, Dict::create(vm), false);
}

Context* copy_context(Vm& vm, Context& self) { return make_context(vm, self.snapshot(), true); }

Result<Value> run(Vm& vm, Context& self, Values arguments, Keywords keywords) {
    if (arguments.empty()) return vm.raise(TypeError, "run() missing 1 required positional argument");
    return run_in_context(vm, &self, [&] { return call_with(vm, arguments[0], arguments.subspan(1), keywords); });
}

Result<Value> look_up(Vm& vm, Context& self, Value key, Value fallback) {
    if (!key.is<Variable>()) return vm.raise(TypeError, "a ContextVar key was expected, got {}", TRY(repr(vm, key)));
    const Value value = TRY(self.values->get(vm, key));
    return value ? value : fallback;
}

Result<Value> subscript(Vm& vm, Context& self, Value key) {
    const Value value = TRY(look_up(vm, self, key, {}));
    return value ? Result<Value>(value) : vm.raise_with(KeyError, key);
}

Result<bool> has_variable(Vm& vm, Context& self, Value key) {
    return static_cast<bool>(TRY(look_up(vm, self, key, {})));
}
size_t count_variables(Vm& /*vm*/, Context& self) { return self.values->size(); }
Result<Value> iterate_variables(Vm& vm, Context& self) { return get_iterator(vm, self.snapshot()); }
Result<Value> list_keys(Vm& vm, Context& self) { return call_method(vm, self.snapshot(), vm.name("keys")); }
Result<Value> list_values(Vm& vm, Context& self) { return call_method(vm, self.snapshot(), vm.name("values")); }
Result<Value> list_items(Vm& vm, Context& self) { return call_method(vm, self.snapshot(), vm.name("items")); }

Result<Value> context_equals(Vm& vm, Context& self, Value other) {
    if (!other.is<Context>()) return Value::not_implemented();
    return compare(vm, Comparison::Equal, self.snapshot(), other.as<Context>().snapshot());
}

constexpr Definition kContextDefinitions[] = {
    constructor<"__new__(cls, /, *args, **kwargs)", create_context>(),
    method<"run(self, /, *args, **kwargs)", run>(),
    method<"copy(self, /)", copy_context>(),
    method<"get(self, key, default=None, /)", look_up>(),
    method<"keys(self, /)", list_keys>(),
    method<"values(self, /)", list_values>(),
    method<"items(self, /)", list_items>(),
    method<"__getitem__(self, key, /)", subscript>(),
    method<"__contains__(self, key, /)", has_variable>(),
    method<"__len__(self, /)", count_variables>(),
    method<"__iter__(self, /)", iterate_variables>(),
    method<"__eq__(self, value, /)", context_equals>(),
};
constinit const ClassSpec Context::kClass =
    describe_class<Context>("_contextvars.Context", kContextDefinitions, kWeakReferable);

// ---- ContextVar

Result<Variable*> create_variable(Vm& vm, Type& /*type*/, Value name, Value fallback) {
    if (!name) return vm.raise(TypeError, "ContextVar() takes exactly 1 positional argument (0 given)");
    if (!name.is<Str>()) return vm.raise(TypeError, "context variable name must be a str");
    TRY(hash_of(vm, name));
    auto* variable = vm.make<Variable>();
    variable->name = &name.as<Str>();
    variable->fallback = fallback;
    return variable;
}

Result<Value> get_value(Vm& vm, Variable& self, Value fallback) {
    const Value value = TRY(look_up(vm, current_context(vm), &self, fallback ? fallback : self.fallback));
    return value ? Result<Value>(value) : vm.raise_with(LookupError, &self);
}

Result<Token*> set_value(Vm& vm, Variable& self, Value value) {
    Context& context = current_context(vm);
    auto* token = vm.make<Token>();
    token->context = &context;
    token->variable = &self;
    token->old_value = TRY(context.values->get(vm, &self));
    TRY(store(vm, context, self, value));
    return token;
}

Status reset_value(Vm& vm, Variable& self, Value given) {
    const auto refuse = [&](ExceptionId id, std::string_view format) -> Status {
        return vm.raise(id, format, TRY(repr(vm, given)));
    };
    auto* token = given.try_as<Token>();
    if (token == nullptr) return refuse(TypeError, "expected an instance of Token, got {}");
    if (token->is_used) return refuse(RuntimeError, "{} has already been used once");
    if (token->variable != &self) return refuse(ValueError, "{} was created by a different ContextVar");
    if (token->context != &current_context(vm)) return refuse(ValueError, "{} was created in a different Context");
    token->is_used = true;
    return store(vm, *token->context, self, token->old_value);
}

Result<Str*> variable_repr(Vm& vm, Variable& self) {
    Str* fallback = self.fallback ? format_text(vm, " default={}", TRY(repr(vm, self.fallback))) : vm.empty_str;
    return format_text(vm, "<ContextVar name={}{} at 0x{x}>", TRY(repr(vm, self.name)), fallback,
                       identity_of(vm, &self));
}

constexpr Definition kVariableDefinitions[] = {
    constructor<"__new__(cls, name=?, /, *, default=?)", create_variable>(),
    method<"get(self, default=?, /)", get_value>(),
    method<"set(self, value, /)", set_value>(),
    method<"reset(self, token, /)", reset_value>(),
    method<"__repr__(self, /)", variable_repr>(),
    member<"name", &Variable::name>(),
    generic_alias_method(),
};
constinit const ClassSpec Variable::kClass = describe_class<Variable>("_contextvars.ContextVar", kVariableDefinitions);

// ---- Token

Status refuse_token(Vm& vm, Type& /*type*/, Values /*positional*/, Keywords /*keywords*/) {
    return vm.raise(RuntimeError, "Tokens can only be created by ContextVars");
}

Value get_old_value(Vm& vm, Token& self) { return self.old_value ? Value(self.old_value) : &vm.state<Missing>(); }

Result<Str*> token_repr(Vm& vm, Token& self) {
    return format_text(vm, "<Token{} var={} at 0x{x}>", self.is_used ? " used" : "", TRY(repr(vm, self.variable)),
                       identity_of(vm, &self));
}

Status leave_token(Vm& vm, Token& self, Values /*exception*/) { return reset_value(vm, *self.variable, &self); }

void finish_token(Vm& vm, Type& type) { set_type_attribute(vm, type, vm.name("MISSING"), &vm.state<Missing>()); }

constexpr Definition kTokenDefinitions[] = {
    constructor<"__new__(cls, /, *args, **kwargs)", refuse_token>(),
    method<"__repr__(self, /)", token_repr>(),
    method<"__enter__(self, /)", binder::return_self>(),
    method<"__exit__(self, /, *args)", leave_token>(),
    member<"var", &Token::variable>(),
    property<"old_value", get_old_value>(),
    generic_alias_method(),
};
constinit const ClassSpec Token::kClass =
    describe_class<Token>("_contextvars.Token", kTokenDefinitions, kUnhashable, {.finish = finish_token});

Str* missing_repr(Vm& vm, Missing& /*self*/) { return &vm.name("<Token.MISSING>"); }

constexpr Definition kMissingDefinitions[] = {method<"__repr__(self, /)", missing_repr>()};
constinit const ClassSpec Missing::kClass = describe_class<Missing>("Token.MISSING", kMissingDefinitions);

constexpr Definition kFunctions[] = {function<"copy_context()", copy_current_context>()};

}  // namespace

bool is_context(Value value) { return value.is<Context>(); }
Value copy_current_context(Vm& vm) { return copy_context(vm, current_context(vm)); }

Result<Value> run_in_context(Vm& vm, Value context, FunctionRef<Result<Value>()> body) {
    auto& self = context.as<Context>();
    if (self.is_entered) {
        return vm.raise(RuntimeError, "cannot enter context: {} is already entered", TRY(repr(vm, &self)));
    }
    Value& current = thread_context(vm);
    const auto leave = [&self, &current, previous = Value(current)] {
        current = previous;
        self.is_entered = false;
    };
    const Budget::Repair repair(vm, leave);
    self.is_entered = true;
    current = &self;
    const Result<Value> result = body();
    leave();
    return result;
}

Status initialize_contextvars(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    for (const ClassSpec* spec : {&Context::kClass, &Variable::kClass, &Token::kClass}) module.add_class(vm, *spec);
    return {};
}

}  // namespace fathom
