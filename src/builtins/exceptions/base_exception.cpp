// BaseException: arguments, text, chaining, notes and pickling.
// https://docs.python.org/3.15/library/exceptions.html#BaseException
#include <algorithm>

#include "builtins/exceptions/methods.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/text/str.h"

namespace fathom {

ExceptionObject* allocate_exception(Vm& vm, Type& type, Values arguments, Keywords /*keywords*/) {
    Tuple* packed = Tuple::create(vm, arguments);
    auto* exception = vm.make<ExceptionObject>(type);
    exception->arguments = packed;
    return exception;
}

Status initialize_exception(Vm& vm, ExceptionObject& self, Values arguments, Keywords keywords) {
    if (!keywords.empty()) return vm.raise(TypeError, "{}() takes no keyword arguments", self.type());
    // Usually `__new__` has just stored the same ones.
    if (!std::equal(arguments.begin(), arguments.end(), self.arguments->begin(), self.arguments->end())) {
        self.arguments = Tuple::create(vm, arguments);
    }
    return {};
}

Result<Str*> exception_to_str(Vm& vm, ExceptionObject& self) {
    Tuple& arguments = *self.arguments;
    if (arguments.empty()) return vm.empty_str;
    return to_str(vm, arguments.size() == 1 ? arguments[0] : &arguments);
}

Result<Str*> exception_repr(Vm& vm, ExceptionObject& self) {
    Tuple& arguments = *self.arguments;
    const bool is_single = arguments.size() == 1;
    Str* text = TRY(repr(vm, is_single ? arguments[0] : &arguments));
    return format_text(vm, is_single ? "{}({})" : "{}{}", self.type().name, text);
}

Tuple* reduce_exception(Vm& vm, ExceptionObject& self, Tuple& arguments, Dict* state) {
    if (state == nullptr || state->empty()) return Tuple::of(vm, &self.type(), &arguments);
    return Tuple::of(vm, &self.type(), &arguments, state);
}

namespace {

Tuple* reduce(Vm& vm, ExceptionObject& self) {
    return reduce_exception(vm, self, *self.arguments, attribute_dict(vm, self));
}

Status set_state(Vm& vm, ExceptionObject& self, Value state) {
    if (state.is_none()) return {};
    if (!state.is<Dict>()) return vm.raise(TypeError, "state is not a dictionary");
    for (size_t position = 0; const DictEntry* entry = state.as<Dict>().next(position);) {
        vm.poll();
        const Value name = entry->key;
        const Value value = entry->value;
        if (!name.is<Str>()) return vm.raise(TypeError, "attribute name must be string, not '{}'", vm.type_of(name));
        TRY(set_attribute(vm, &self, intern(vm, name.as<Str>()), value));
    }
    return {};
}

Status add_note(Vm& vm, ExceptionObject& self, Str& note) {
    Value notes = TRY(find_attribute(vm, &self, vm.name("__notes__")));
    if (!notes) {
        notes = List::create(vm);
        TRY(set_attribute(vm, &self, vm.name("__notes__"), notes));
    }
    if (!notes.is<List>()) return vm.raise(TypeError, "Cannot add note: __notes__ is not a list");
    notes.as<List>().append(vm, &note);
    return {};
}

Tuple* get_arguments(Vm& /*vm*/, ExceptionObject& self) { return self.arguments; }

Status set_arguments(Vm& vm, ExceptionObject& self, Value value) {
    if (!value) return vm.raise(TypeError, "args may not be deleted");
    self.arguments = TRY(to_tuple(vm, value));
    return {};
}

Value get_traceback(Vm& vm, ExceptionObject& self) { return exposed_traceback(vm, self.traceback); }

Status set_traceback(Vm& vm, ExceptionObject& self, Value value) {
    if (!value) return vm.raise(TypeError, "__traceback__ may not be deleted");
    if (!value.is_none() && !value.is<Traceback>()) {
        return vm.raise(TypeError, "__traceback__ must be a traceback or None");
    }
    self.traceback = value.try_as<Traceback>();
    return {};
}

Result<Value> with_traceback(Vm& vm, ExceptionObject& self, Value traceback) {
    TRY(set_traceback(vm, self, traceback));
    return &self;
}

// What may be stored as the "cause" or the "context".
Result<ExceptionObject*> check_link(Vm& vm, Value value, std::string_view link) {
    if (!value) return vm.raise(TypeError, "__{}__ may not be deleted", link);
    if (!value.is_none() && !value.is<ExceptionObject>()) {
        return vm.raise(TypeError, "exception {} must be None or derive from BaseException", link);
    }
    return value.try_as<ExceptionObject>();
}

Value get_context(Vm& /*vm*/, ExceptionObject& self) { return self.context.value().or_none(); }

Status set_context(Vm& vm, ExceptionObject& self, Value value) {
    self.set_context(TRY(check_link(vm, value, "context")));
    return {};
}

Value get_cause(Vm& /*vm*/, ExceptionObject& self) { return self.cause.value().or_none(); }

Status set_cause(Vm& vm, ExceptionObject& self, Value value) {
    self.cause = TRY(check_link(vm, value, "cause"));
    self.suppresses_context = true;
    return {};
}

bool get_suppression(Vm& /*vm*/, ExceptionObject& self) { return self.suppresses_context; }

Status set_suppression(Vm& vm, ExceptionObject& self, Value value) {
    if (!value) return vm.raise(TypeError, "can't delete numeric/char attribute");
    if (!value.is_bool()) return vm.raise(TypeError, "attribute value type must be bool");
    self.suppresses_context = value.as_bool();
    return {};
}

constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, /, *args, **kwargs)", allocate_exception>(),
    method<"__init__(self, /, *args, **kwargs)", initialize_exception>(),
    method<"__repr__(self, /)", exception_repr>(),
    method<"__str__(self, /)", exception_to_str>(),
    method<"__reduce__(self, /)", reduce>(),
    method<"__setstate__(self, state, /)", set_state>(),
    method<"with_traceback(self, tb, /)", with_traceback>(),
    method<"add_note(self, note, /)", add_note>(),
    property<"args", get_arguments, set_arguments>(),
    property<"__traceback__", get_traceback, set_traceback>(),
    property<"__context__", get_context, set_context>(),
    property<"__cause__", get_cause, set_cause>(),
    property<"__suppress_context__", get_suppression, set_suppression>(),
};

}  // namespace

void finish_base_exception(Vm& vm, Type& type) { add_definitions(vm, type, kDefinitions); }

}  // namespace fathom
