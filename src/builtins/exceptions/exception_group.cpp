// Exception groups, and the two halves of `except*`.
// https://peps.python.org/pep-0654/
#include <algorithm>

#include "builtins/exceptions/methods.h"
#include "runtime/binding/binding.h"
#include "runtime/code/code.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/hooks.h"
#include "runtime/text/str.h"

namespace fathom {

ExceptionGroupObject* as_exception_group(Vm& vm, Value value) {
    return is_exception(vm, value, BaseExceptionGroup) ? &value.as<ExceptionGroupObject>() : nullptr;
}

namespace {

using Condition = FunctionRef<Result<bool>(Value)>;

bool is_sequence(Vm& vm, Value value) { return !value.is<Dict>() && vm.type_of(value).special(Special::GetItem); }

Result<Value> create(Vm& vm, Type& requested, Values arguments, Keywords /*keywords*/) {
    if (arguments.size() != 2) {
        return vm.raise(TypeError, "BaseExceptionGroup.__new__() takes exactly 2 arguments ({} given)",
                        arguments.size());
    }
    const Value message = arguments[0];
    if (!message.is<Str>()) {
        return vm.raise(TypeError, "BaseExceptionGroup.__new__() argument 1 must be str, not {}",
                        message.is_none() ? Piece("None") : Piece(vm.type_of(message)));
    }
    if (!is_sequence(vm, arguments[1])) return vm.raise(TypeError, "second argument (exceptions) must be a sequence");
    Tuple* members = TRY(to_tuple(vm, arguments[1]));
    if (members->empty()) return vm.raise(ValueError, "second argument (exceptions) must be a non-empty sequence");
    bool holds_only_errors = true;
    for (size_t index = 0; index < members->size(); ++index) {
        vm.poll();
        if (!(*members)[index].is<ExceptionObject>()) {
            return vm.raise(ValueError, "Item {} of second argument (exceptions) is not an exception", index);
        }
        holds_only_errors = holds_only_errors && is_exception(vm, (*members)[index], Exception);
    }
    Type& type = holds_only_errors && &requested == &vm.type(BaseExceptionGroup) ? vm.type(ExceptionGroup) : requested;
    if (!holds_only_errors && type.is_subtype_of(vm.type(Exception))) {
        if (&type != &vm.type(ExceptionGroup)) return vm.raise(TypeError, "Cannot nest BaseExceptions in '{}'", type);
        return vm.raise(TypeError, "Cannot nest BaseExceptions in an ExceptionGroup");
    }
    // The sequence may change later.
    Str* members_repr = arguments[1].is<List>() || arguments[1].is<Tuple>() ? nullptr : TRY(repr(vm, arguments[1]));
    auto* group = static_cast<ExceptionGroupObject*>(allocate_exception(vm, type, arguments, {}));
    group->message = &message.as<Str>();
    group->exceptions = members;
    group->members_repr = members_repr;
    return group;
}

Result<Value> make_group(Vm& vm, Str* message, Value members) {
    const Value arguments[] = {message, members};
    return create(vm, vm.type(BaseExceptionGroup), arguments, {});
}

// A group that only BaseException.__new__ has touched has neither field.
Str* message_of(Vm& vm, ExceptionGroupObject& self) { return self.message != nullptr ? self.message : vm.empty_str; }
Tuple& members_of(Vm& vm, ExceptionGroupObject& self) {
    return self.exceptions != nullptr ? *self.exceptions : *vm.empty_tuple;
}

Result<Str*> group_to_str(Vm& vm, ExceptionGroupObject& self) {
    const size_t count = members_of(vm, self).size();
    Str* message = TRY(to_str(vm, message_of(vm, self)));
    return format_text(vm, "{} ({} sub-exception{})", message, count, count > 1 ? "s" : "");
}

Result<Str*> group_repr(Vm& vm, ExceptionGroupObject& self) {
    Str* members = self.members_repr;
    if (members == nullptr) {
        const Value tuple = &members_of(vm, self);
        const bool was_list = self.arguments->size() == 2 && (*self.arguments)[1].is<List>();
        members = TRY(repr(vm, was_list ? TRY(to_list(vm, tuple)) : tuple));
    }
    return format_text(vm, "{}({}, {})", self.type().name, TRY(repr(vm, message_of(vm, self))), members);
}

Result<Value> derive(Vm& vm, ExceptionGroupObject& self, Value members) {
    return make_group(vm, message_of(vm, self), members);
}

// A group like `original` that holds only `members`, or None if there are none.
Result<Value> narrow(Vm& vm, ExceptionGroupObject& original, List& members) {
    if (members.empty()) return Value::none();
    ExceptionGroupObject* part = as_exception_group(vm, TRY(call_method(vm, &original, vm.name("derive"), &members)));
    if (part == nullptr) return vm.raise(TypeError, "derive must return an instance of BaseExceptionGroup");
    // Once exposed, the entries are no longer folded into, and so can be shared.
    if (original.traceback != nullptr) part->traceback = &exposed_traceback(vm, original.traceback).as<Traceback>();
    part->set_context(original.context);
    part->cause = original.cause;
    part->suppresses_context = true;
    const Value notes = TRY(find_attribute(vm, &original, vm.name("__notes__")));
    if (notes && is_sequence(vm, notes)) TRY(set_attribute(vm, part, vm.name("__notes__"), TRY(to_list(vm, notes))));
    return part;
}

// The part of `exception` that meets the condition, or None. What does not meet it goes to `rest`, unless that is null.
Result<Value> partition(Vm& vm, Value exception, Condition condition, Value* rest) {
    if (rest != nullptr) *rest = Value::none();
    if (TRY(condition(exception))) return exception;
    ExceptionGroupObject* group = as_exception_group(vm, exception);
    if (group == nullptr) {
        if (rest != nullptr) *rest = exception;
        return Value::none();
    }
    List* matches = List::create(vm);
    List* others = List::create(vm);
    for (const Value member : members_of(vm, *group)) {
        vm.poll();
        RecursionLevel level(vm);
        TRY(level.enter(" in exceptiongroup_split_recursive"));
        Value other = Value::none();
        const Value match = TRY(partition(vm, member, condition, rest != nullptr ? &other : nullptr));
        if (!match.is_none()) matches->append(vm, match);
        if (!other.is_none()) others->append(vm, other);
    }
    const Value matched = TRY(narrow(vm, *group, *matches));
    if (rest != nullptr) *rest = TRY(narrow(vm, *group, *others));
    return matched;
}

// `classes` is a tuple, or else stands alone.
Values each_of(const Value& classes) {
    return classes.is<Tuple>() ? classes.as<Tuple>().values() : Values(&classes, 1);
}

bool are_exception_classes(Vm& vm, Values classes) {
    vm.poll(classes.size());
    return std::all_of(classes.begin(), classes.end(), [&](Value each) { return is_exception_class(vm, each); });
}

bool is_instance_of_any(Vm& vm, Value exception, Values classes) {
    vm.poll(classes.size());
    const Type& type = vm.type_of(exception);
    return std::any_of(classes.begin(), classes.end(), [&](Value each) { return type.is_subtype_of(each.as<Type>()); });
}

Result<Value> partition_by(Vm& vm, ExceptionGroupObject& group, Value test, Value* rest) {
    const bool is_predicate = !test.is<Type>() && is_callable(vm, test);
    if (!is_predicate && !are_exception_classes(vm, each_of(test))) {
        return vm.raise(TypeError,
                        "expected an exception type, a tuple of exception types, or a callable (other than a class)");
    }
    const auto condition = [&](Value exception) -> Result<bool> {
        if (is_predicate) return is_true(vm, TRY(call(vm, test, exception)));
        return is_instance_of_any(vm, exception, each_of(test));
    };
    return partition(vm, &group, condition, rest);
}

Result<Value> subgroup(Vm& vm, ExceptionGroupObject& self, Value test) { return partition_by(vm, self, test, nullptr); }

Result<Value> split(Vm& vm, ExceptionGroupObject& self, Value test) {
    Value rest;
    const Value matched = TRY(partition_by(vm, self, test, &rest));
    return Tuple::of(vm, matched, rest);
}

Value identity_key(Vm& vm, Value exception) { return make_unsigned_int(vm, place_of(vm, exception)); }

Status collect_leaves(Vm& vm, Value exception, Dict& leaves) {
    vm.poll();
    ExceptionGroupObject* group = as_exception_group(vm, exception);
    if (group == nullptr) return leaves.set(vm, identity_key(vm, exception), exception);
    RecursionLevel level(vm);
    TRY(level.enter(" in collect_exception_group_leaves"));
    for (const Value member : members_of(vm, *group)) TRY(collect_leaves(vm, member, leaves));
    return {};
}

// A part of the caught group that is passed on still has that group's history. Raising anything anew changes it.
bool has_same_history(const ExceptionObject& left, const ExceptionObject& right) {
    return left.traceback == right.traceback && left.cause == right.cause && left.context == right.context;
}

// The group that wraps a lone exception seems to have been raised by the `except*` clause.
void start_traceback_here(Vm& vm, ExceptionObject& group) {
    const Frame& frame = *vm.execution.frame;
    auto* entry = vm.make<Traceback>();
    entry->code = frame.code;
    entry->offset = static_cast<uint32_t>(frame.instruction - frame.code->entry);
    group.traceback = entry;
}

constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, /, *args, **kwargs)", create>(),
    method<"__repr__(self, /)", group_repr>(),
    method<"__str__(self, /)", group_to_str>(),
    method<"derive(self, excs, /)", derive>(),
    method<"split(self, condition, /)", split>(),
    method<"subgroup(self, condition, /)", subgroup>(),
    member<"message", &ExceptionGroupObject::message>(),
    member<"exceptions", &ExceptionGroupObject::exceptions>(),
    generic_alias_method(),
};

}  // namespace

void finish_exception_group(Vm& vm, Type& type) { add_definitions(vm, type, kDefinitions); }

Status split_exception(Vm& vm, Value exception, Value classes, Value& matched, Value& rest) {
    if (!are_exception_classes(vm, each_of(classes))) {
        return vm.raise(TypeError, "catching classes that do not inherit from BaseException is not allowed");
    }
    for (const Value each : each_of(classes)) {
        if (each.as<Type>().is_subtype_of(vm.type(BaseExceptionGroup))) {
            return vm.raise(TypeError, "catching ExceptionGroups with except* is not allowed. Use except instead.");
        }
    }
    const bool is_group = as_exception_group(vm, exception) != nullptr;
    if (is_instance_of_any(vm, exception, each_of(classes))) {
        matched = is_group ? exception : TRY(make_group(vm, vm.empty_str, Tuple::of(vm, exception)));
        if (!is_group) start_traceback_here(vm, matched.as<ExceptionObject>());
        rest = Value::none();
        return {};
    }
    matched = Value::none();
    rest = exception;
    if (!is_group) return {};
    const Value parts = TRY(call_method(vm, exception, vm.name("split"), classes));
    if (!parts.is_exactly<Tuple>()) {
        return vm.raise(TypeError, "{}.split must return a tuple, not {}", vm.type_of(exception), vm.type_of(parts));
    }
    const Tuple* pair = &parts.as<Tuple>();
    if (pair->size() < 2) {
        return vm.raise(TypeError, "{}.split must return a 2-tuple, got tuple of size {}", vm.type_of(exception),
                        pair->size());
    }
    const auto is_part = [](Value part) { return part.is_none() || part.is<ExceptionObject>(); };
    if (!is_part((*pair)[0]) || !is_part((*pair)[1])) {
        return vm.raise(TypeError, "{}.split must return a pair of exceptions or None", vm.type_of(exception));
    }
    if ((*pair)[0].is_none()) return {};
    matched = (*pair)[0];
    rest = (*pair)[1];
    return {};
}

Result<Value> merge_exceptions(Vm& vm, Value caught, List& results) {
    ExceptionGroupObject* group = as_exception_group(vm, caught);
    List* raised = List::create(vm);
    Dict* passed_on = Dict::create(vm);
    for (const Value result : results.values()) {
        if (result.is_none()) continue;
        // At most one clause has run for an exception that was not a group.
        if (group == nullptr) return result;
        if (has_same_history(result.as<ExceptionObject>(), *group)) {
            TRY(collect_leaves(vm, result, *passed_on));
        } else {
            raised->append(vm, result);
        }
    }
    const auto was_passed_on = [&](Value leaf) -> Result<bool> {
        return static_cast<bool>(TRY(passed_on->get(vm, identity_key(vm, leaf))));
    };
    const Value remainder = passed_on->empty() ? Value::none() : TRY(partition(vm, caught, was_passed_on, nullptr));
    if (raised->empty()) return remainder;
    if (!remainder.is_none()) raised->append(vm, remainder);
    return raised->size() == 1 ? Result<Value>((*raised)[0]) : make_group(vm, vm.empty_str, raised);
}

}  // namespace fathom
