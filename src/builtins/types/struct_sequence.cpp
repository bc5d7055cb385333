// See struct_sequence.h. An instance is a tuple whose hidden fields follow its last item.
#include "builtins/types/struct_sequence.h"

#include <algorithm>

#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/text/str_builder.h"

namespace fathom {
namespace {

// These classes cannot be subclassed.
const StructSequenceSpec& spec_of(const Type& type) { return static_cast<const StructSequenceSpec&>(*type.native); }

struct FieldDescriptor : Object {
    static const ClassSpec kClass;

    Field<Type> owner;
    Field<Str> name;
    size_t index;

    void trace(Tracer& trace) const { trace(owner, name); }
};

Result<Value> get_field(Vm& vm, FieldDescriptor& self, Value instance, Value /*owner*/) {
    if (instance.is_none()) return &self;
    if (&vm.type_of(instance) != self.owner) {
        return vm.raise(TypeError, "descriptor '{}' for '{}' objects doesn't apply to a '{}' object", self.name,
                        *self.owner, vm.type_of(instance));
    }
    return struct_sequence_field(instance.as<Tuple>(), self.index);
}

Status refuse_change(Vm& vm, FieldDescriptor& /*self*/, Value /*instance*/, Value /*value*/) {
    return vm.raise(AttributeError, "readonly attribute");
}

Str* field_repr(Vm& vm, FieldDescriptor& self) {
    return format_text(vm, "<member '{}' of '{}' objects>", self.name, *self.owner);
}

constexpr Definition kFieldDefinitions[] = {
    method<"__get__(self, instance, owner=None, /)", get_field>(),
    method<"__set__(self, instance, value, /)", refuse_change>(),
    method<"__delete__(self, instance, value=?, /)", refuse_change>(),
    method<"__repr__(self, /)", field_repr>(),
    member<"__name__", &FieldDescriptor::name>(),
    member<"__objclass__", &FieldDescriptor::owner>(),
};
constinit const ClassSpec FieldDescriptor::kClass =
    describe_class<FieldDescriptor>("member_descriptor", kFieldDefinitions);

// The field whose name stands for an item: the item itself, or the hidden field that refines an unnamed one.
size_t named_field(const StructSequenceSpec& spec, size_t item) {
    if (!spec.fields[item].empty()) return item;
    const auto earlier = spec.fields.first(item);
    return spec.visible_count + std::count(earlier.begin(), earlier.end(), std::string_view());
}

Result<Value> create(Vm& vm, Type& type, Value sequence, Value hidden) {
    const StructSequenceSpec& spec = spec_of(type);
    if (!spec.is_constructible) return vm.raise(TypeError, "cannot create '{}' instances", type);
    if (!sequence) return vm.raise(TypeError, "structseq() missing required argument 'sequence' (pos 1)");
    if (!is_iterable(vm, sequence)) return vm.raise(TypeError, "constructor requires a sequence");
    List& values = *TRY(to_list(vm, sequence));
    if (hidden && !hidden.is<Dict>()) return vm.raise(TypeError, "{}() takes a dict as second arg, if any", type);
    if (values.size() < spec.visible_count || values.size() > spec.fields.size()) {
        const bool is_short = values.size() < spec.visible_count;
        const char* bound = spec.visible_count == spec.fields.size() ? "a" : is_short ? "an at least" : "an at most";
        return vm.raise(TypeError, "{}() takes {} {}-sequence ({}-sequence given)", type, bound,
                        is_short ? spec.visible_count : spec.fields.size(), values.size());
    }
    size_t used_count = 0;
    for (const std::string_view name : spec.fields.subspan(values.size())) {
        const Value given = hidden ? hidden.as<Dict>().get(intern(vm, name)) : Value();
        if (given) ++used_count;
        values.append(vm, given.or_none());
    }
    if (hidden && used_count < hidden.as<Dict>().size()) {
        return vm.raise(TypeError, "{}() got duplicate or unexpected field name(s)", type);
    }
    for (size_t item = 0; item < spec.visible_count; ++item) {
        if (Slot& field = values[named_field(spec, item)]; field.is_none()) field = values[item];
    }
    return make_struct_sequence(vm, spec, values.values());
}

Result<Str*> sequence_repr(Vm& vm, Tuple& self) {
    const StructSequenceSpec& spec = spec_of(self.type());
    StrBuilder text(vm);
    text.append(spec.name);
    text.append('(');
    for (size_t index = 0; index < self.size(); ++index) {
        if (index != 0) text.append(", ");
        text.append(spec.fields[named_field(spec, index)]);
        text.append('=');
        text.append(*TRY(repr(vm, self[index])));
    }
    text.append(')');
    return text.finish();
}

Tuple* reduce(Vm& vm, Tuple& self) {
    const StructSequenceSpec& spec = spec_of(self.type());
    Dict* hidden = Dict::create(vm);
    for (size_t index = self.size(); index < spec.fields.size(); ++index) {
        hidden->set(vm, intern(vm, spec.fields[index]), struct_sequence_field(self, index));
    }
    return Tuple::of(vm, &self.type(), Tuple::of(vm, Tuple::create(vm, self.values()), hidden));
}

Result<Tuple*> replace(Vm& vm, Tuple& self, Values arguments, Keywords changes) {
    const StructSequenceSpec& spec = spec_of(self.type());
    if (!arguments.empty()) return vm.raise(TypeError, "__replace__() takes no positional arguments");
    if (std::ranges::count(spec.fields, std::string_view()) != 0) {
        return vm.raise(TypeError, "__replace__() is not supported for {} because it has unnamed field(s)",
                        self.type());
    }
    Tuple* copy = make_struct_sequence(vm, spec, {self.begin(), spec.fields.size()});
    List* unknown = List::create(vm);
    for (size_t index = 0; index < changes.size(); ++index) {
        vm.poll();
        const Str& name = changes.names[index].as<Str>();
        const auto field = name.is_ascii ? std::ranges::find(spec.fields, name.latin1()) : spec.fields.end();
        if (field == spec.fields.end()) {
            unknown->append(vm, changes.names[index]);
        } else {
            copy->slots()[field - spec.fields.begin()] = changes.values[index];
        }
    }
    if (unknown->size() != 0) return vm.raise(TypeError, "Got unexpected field name(s): {}", TRY(repr(vm, unknown)));
    return copy;
}

constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, /, sequence=?, dict=?)", create>(),
    method<"__repr__(self, /)", sequence_repr>(),
    method<"__reduce__(self, /)", reduce>(),
    method<"__replace__(self, /, *args, **changes)", replace>(),
};

}  // namespace

void trace_struct_sequence(const Object& object, Tracer& trace) {
    trace.visit_all(static_cast<const Tuple&>(object).begin(), spec_of(object.type()).fields.size());
}

void finish_struct_sequence(Vm& vm, Type& type) {
    const StructSequenceSpec& spec = spec_of(type);
    add_definitions(vm, type, kDefinitions);
    List* item_names = List::create(vm);
    for (size_t index = 0; index < spec.fields.size(); ++index) {
        if (spec.fields[index].empty()) continue;
        auto* field = vm.make<FieldDescriptor>();
        field->owner = &type;
        field->name = &intern(vm, spec.fields[index]);
        field->index = index;
        set_type_attribute(vm, type, *field->name, field);
        if (index < spec.visible_count) item_names->append(vm, field->name);
    }
    set_type_attribute(vm, type, vm.name("n_sequence_fields"), Value::small_int(spec.visible_count));
    set_type_attribute(vm, type, vm.name("n_fields"), Value::small_int(spec.fields.size()));
    set_type_attribute(vm, type, vm.name("n_unnamed_fields"),
                       Value::small_int(spec.visible_count - item_names->size()));
    set_type_attribute(vm, type, vm.name("__match_args__"), Tuple::create(vm, item_names->values()));
}

Tuple* make_struct_sequence(Vm& vm, const StructSequenceSpec& spec, Values values) {
    auto* sequence = vm.make<Tuple>(vm.type(spec), spec.fields.size() * sizeof(Value));
    sequence->length = spec.visible_count;
    for (size_t index = 0; index < spec.fields.size(); ++index) {
        sequence->slots()[index] = index < values.size() ? values[index] : Value::none();
    }
    return sequence;
}

}  // namespace fathom
