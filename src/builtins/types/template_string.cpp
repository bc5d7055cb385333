#include "builtins/types/template_string.h"

#include "runtime/binding/binding.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/hooks.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

// ---- Interpolation

struct Interpolation : Object {
    static const ClassSpec kClass;

    Slot value;
    Slot expression;
    Slot conversion;
    Slot format_spec;

    Tuple* fields(Vm& vm) const { return Tuple::of(vm, value, expression, conversion, format_spec); }
    void trace(Tracer& trace) const { trace(value, expression, conversion, format_spec); }
};

Result<Value> interpolation_new(Vm& vm, Type& /*type*/, Value value, Str& expression, Value conversion,
                                Str& format_spec) {
    if (!conversion.is_none()) {
        const Str* letter = conversion.try_as<Str>();
        if (letter == nullptr)
            return vm.raise(TypeError, "Interpolation() argument 'conversion' must be str, not {}",
                            full_type_name(vm, vm.type_of(conversion)));
        if (!letter->equals("s") && !letter->equals("a") && !letter->equals("r"))
            return vm.raise(ValueError, "Interpolation() argument 'conversion' must be one of 's', 'a' or 'r'");
    }
    return make_interpolation(vm, value, &expression, conversion, &format_spec);
}

Result<Str*> interpolation_repr(Vm& vm, Interpolation& self) {
    return format_text(vm, "Interpolation{}", TRY(repr(vm, self.fields(vm))));
}

Tuple* interpolation_reduce(Vm& vm, Interpolation& self) { return Tuple::of(vm, &self.type(), self.fields(vm)); }

void add_match_arguments(Vm& vm, Type& type) {
    set_type_attribute(
        vm, type, vm.name("__match_args__"),
        Tuple::of(vm, &vm.name("value"), &vm.name("expression"), &vm.name("conversion"), &vm.name("format_spec")));
}

constexpr Definition kInterpolationDefinitions[] = {
    constructor<"__new__(cls, /, value, expression='', conversion=None, format_spec='')", interpolation_new>(),
    method<"__repr__(self, /)", interpolation_repr>(),
    method<"__reduce__(self, /)", interpolation_reduce>(),
    generic_alias_method(),
    member<"value", &Interpolation::value>(),
    member<"expression", &Interpolation::expression>(),
    member<"conversion", &Interpolation::conversion>(),
    member<"format_spec", &Interpolation::format_spec>(),
};
constinit const ClassSpec Interpolation::kClass = describe_class<Interpolation>(
    "string.templatelib.Interpolation", kInterpolationDefinitions, 0, {.finish = add_match_arguments});

// ---- Template

struct Template : Object {
    static const ClassSpec kClass;

    Field<Tuple> strings;  // one before each interpolation, and one after the last
    Field<Tuple> interpolations;

    size_t part_count() const { return strings->size() + interpolations->size(); }
    Value part(size_t index) const { return (index % 2 == 0 ? *strings : *interpolations)[index / 2]; }
    void trace(Tracer& trace) const { trace(strings, interpolations); }
};

struct TemplateIterator : Object {
    static const ClassSpec kClass;

    Field<Template> source;
    size_t position;

    void trace(Tracer& trace) const { trace(source); }
};

Result<Value> next_part(Vm& /*vm*/, TemplateIterator& self) {
    while (self.position < self.source->part_count()) {
        const Value part = self.source->part(self.position++);
        if (!part.is<Str>() || !part.as<Str>().empty()) return part;
    }
    return Value();
}

constexpr Definition kIteratorDefinitions[] = {iter_self_method(), next_method<next_part>()};
constinit const ClassSpec TemplateIterator::kClass =
    describe_class<TemplateIterator>("string.templatelib.TemplateIter", kIteratorDefinitions);

Result<Value> template_new(Vm& vm, Type& /*type*/, Values parts, Keywords keywords) {
    if (!keywords.empty()) return vm.raise(TypeError, "Template.__new__ only accepts *args arguments");
    return make_template(vm, parts);
}

TemplateIterator* iterate_template(Vm& vm, Template& self) {
    auto* iterator = vm.make<TemplateIterator>();
    iterator->source = &self;
    return iterator;
}

Result<Str*> template_repr(Vm& vm, Template& self) {
    const Str* strings = TRY(repr(vm, self.strings));
    return format_text(vm, "Template(strings={}, interpolations={})", strings, TRY(repr(vm, self.interpolations)));
}

Result<Value> template_add(Vm& vm, Template& self, Value other) {
    if (!other.is<Template>()) {
        return vm.raise(TypeError, "can only concatenate {} (not \"{}\") to {}", self.type(),
                        full_type_name(vm, vm.type_of(other)), self.type());
    }
    List* parts = List::create(vm);
    for (Template* each : {&self, &other.as<Template>()}) TRY(parts->extend(vm, each));
    return make_template(vm, parts->values());
}

Tuple* get_values(Vm& vm, Template& self) {
    Tuple* values = Tuple::allocate(vm, self.interpolations->size());
    vm.poll_bytes(values->values().size_bytes());
    for (size_t index = 0; index < values->size(); ++index)
        values->slots()[index] = (*self.interpolations)[index].as<Interpolation>().value;
    return values;
}

Result<Tuple*> template_reduce(Vm& vm, Template& self) {
    const Value library = TRY(import_module(vm, "string.templatelib"));
    const Value rebuild = TRY(get_attribute(vm, library, vm.name("_template_unpickle")));
    return Tuple::of(vm, rebuild, Tuple::of(vm, self.strings, self.interpolations));
}

constexpr Definition kTemplateDefinitions[] = {
    constructor<"__new__(cls, /, *args, **kwargs)", template_new>(),
    method<"__repr__(self, /)", template_repr>(),
    method<"__iter__(self, /)", iterate_template>(),
    method<"__add__(self, value, /)", template_add>().as_last_resort(),
    method<"__reduce__(self, /)", template_reduce>(),
    generic_alias_method(),
    member<"strings", &Template::strings>(),
    member<"interpolations", &Template::interpolations>(),
    property<"values", get_values>(),
};
constinit const ClassSpec Template::kClass =
    describe_class<Template>("string.templatelib.Template", kTemplateDefinitions);

}  // namespace

Value make_interpolation(Vm& vm, Value value, Value expression, Value conversion, Value format_spec) {
    auto* interpolation = vm.make<Interpolation>();
    interpolation->value = value;
    interpolation->expression = expression;
    interpolation->conversion = conversion;
    interpolation->format_spec = format_spec;
    return interpolation;
}

Result<Value> make_template(Vm& vm, Values parts) {
    size_t count = 0;
    for (const Value part : parts) {
        vm.poll();
        if (part.is<Str>()) continue;
        if (!part.is<Interpolation>()) {
            return vm.raise(TypeError, "Template.__new__ *args need to be of type 'str' or 'Interpolation', got {}",
                            full_type_name(vm, vm.type_of(part)));
        }
        ++count;
    }
    Tuple* strings = Tuple::allocate(vm, count + 1);
    Tuple* interpolations = Tuple::allocate(vm, count);
    for (size_t index = 0, begin = 0; index <= count; ++index) {
        vm.poll();
        size_t end = begin;
        while (end < parts.size() && parts[end].is<Str>()) ++end;
        const Values run = parts.subspan(begin, end - begin);
        strings->slots()[index] = run.empty() ? vm.empty_str : run.size() == 1 ? run[0] : TRY(concatenate(vm, run));
        if (index < count) interpolations->slots()[index] = parts[end];
        begin = end + 1;
    }
    auto* made = vm.make<Template>();
    made->strings = strings;
    made->interpolations = interpolations;
    return made;
}

}  // namespace fathom
