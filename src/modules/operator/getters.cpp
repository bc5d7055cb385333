// attrgetter, itemgetter and methodcaller: https://docs.python.org/3.15/library/operator.html#operator.attrgetter

#include "modules/operator/getters.h"

#include "builtins/containers/containers.h"
#include "builtins/containers/reprs.h"
#include "runtime/binding/binding.h"
#include "runtime/hooks.h"

namespace fathom {
namespace {

// The layout of all three.
struct Getter : Object {
    Field<Tuple> arguments;  // as given to the class
    Field<Dict> keywords;    // the same; null if there were none
    Field<Tuple> selectors;  // what to get: items, tuples of interned names, or one interned method name

    void trace(Tracer& trace) const { trace(arguments, keywords, selectors); }
};

Getter* create_getter(Vm& vm, Type& type, Value first, Values others) {
    auto* self = vm.make<Getter>(type);
    self->arguments = prepend(vm, first, others);
    return self;
}

Result<Str*> getter_repr(Vm& vm, Getter& self) {
    const ReprGuard guard(vm, self);
    if (guard.is_reentered()) return format_text(vm, "{}(...)", self.type());
    StrBuilder text(vm);
    TRY(append_reprs(vm, text, *self.arguments));
    if (self.keywords != nullptr) TRY(append_keyword_reprs(vm, text, *self.keywords));
    return format_text(vm, "{}({})", self.type(), text.finish());
}

Result<Tuple*> getter_reduce(Vm& vm, Getter& self) {
    if (self.keywords == nullptr) return Tuple::of(vm, &self.type(), self.arguments);
    // Pickles cannot pass keywords, but a partial can.
    const Value partial = TRY(get_attribute(vm, TRY(import_module(vm, "functools")), vm.name("partial")));
    const Values arguments = self.arguments->values();
    const Value leading[] = {&self.type(), arguments[0]};
    return Tuple::of(vm, TRY(call_with(vm, partial, leading, self.keywords)), Tuple::create(vm, arguments.subspan(1)));
}

template <Result<Value> (*Select)(Vm&, Value, Value)>
Result<Value> select_each(Vm& vm, Getter& self, Value object) {
    const Tuple& selectors = *self.selectors;
    if (selectors.size() == 1) return Select(vm, object, selectors[0]);
    vm.poll(selectors.size());
    Tuple* results = Tuple::allocate(vm, selectors.size());
    for (size_t index = 0; index < selectors.size(); ++index) {
        results->slots()[index] = TRY(Select(vm, object, selectors[index]));
    }
    return results;
}

Result<Getter*> item_getter_new(Vm& vm, Type& type, Value first, Values others) {
    Getter* self = create_getter(vm, type, first, others);
    self->selectors = self->arguments.get();
    return self;
}

Tuple* split_path(Vm& vm, Str& path) {
    List* names = List::create(vm);
    for (size_t begin = 0, end = 0; end <= path.size(); ++end) {
        vm.poll();
        if (end < path.size() && path[end] != '.') continue;
        names->append(vm, &intern(vm, *substring(vm, path, begin, end)));
        begin = end + 1;
    }
    return Tuple::create(vm, names->values());
}

Result<Value> follow_path(Vm& vm, Value object, Value names) {
    for (const Value name : names.as<Tuple>()) {
        vm.poll();
        object = TRY(get_attribute(vm, object, name.as<Str>()));
    }
    return object;
}

Result<Getter*> attribute_getter_new(Vm& vm, Type& type, Value first, Values others) {
    Getter* self = create_getter(vm, type, first, others);
    const Values paths = self->arguments->values();
    self->selectors = Tuple::allocate(vm, paths.size());
    for (size_t index = 0; index < paths.size(); ++index) {
        if (!paths[index].is<Str>()) return vm.raise(TypeError, "attribute name must be a string");
        self->selectors->slots()[index] = split_path(vm, paths[index].as<Str>());
    }
    return self;
}

Result<Getter*> method_caller_new(Vm& vm, Type& type, Value name, Values arguments, Keywords keywords) {
    if (!name.is<Str>()) return vm.raise(TypeError, "method name must be a string");
    Getter* self = create_getter(vm, type, name, arguments);
    self->selectors = Tuple::of(vm, &intern(vm, name.as<Str>()));
    if (!keywords.empty()) self->keywords = keywords_to_dict(vm, keywords);
    return self;
}

Result<Value> call_chosen_method(Vm& vm, Getter& self, Value object) {
    const Value method = TRY(get_attribute(vm, object, (*self.selectors)[0].as<Str>()));
    return call_with(vm, method, self.arguments->values().subspan(1), self.keywords);
}

Str* call_signature(Vm& vm, Getter& /*self*/) { return &vm.name("(obj, /)"); }

template <auto Call>
constexpr Definition kSharedDefinitions[] = {
    method<"__call__(self, obj, /)", Call>(),
    method<"__repr__(self, /)", getter_repr>(),
    method<"__reduce__(self, /)", getter_reduce>(),
    property<"__text_signature__", call_signature>(),
};

constexpr auto kItemGetterDefinitions = join_definitions(
    {constructor<"__new__(cls, item, /, *items)", item_getter_new>()}, kSharedDefinitions<select_each<get_item>>);
constexpr auto kAttributeGetterDefinitions =
    join_definitions({constructor<"__new__(cls, attr, /, *attrs)", attribute_getter_new>()},
                     kSharedDefinitions<select_each<follow_path>>);
constexpr auto kMethodCallerDefinitions =
    join_definitions({constructor<"__new__(cls, name, /, *args, **kwargs)", method_caller_new>()},
                     kSharedDefinitions<call_chosen_method>);

}  // namespace

constinit const ClassSpec kItemGetterClass = describe_class<Getter>("operator.itemgetter", kItemGetterDefinitions);
constinit const ClassSpec kAttributeGetterClass =
    describe_class<Getter>("operator.attrgetter", kAttributeGetterDefinitions);
constinit const ClassSpec kMethodCallerClass =
    describe_class<Getter>("operator.methodcaller", kMethodCallerDefinitions);

}  // namespace fathom
