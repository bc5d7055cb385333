// The `_string` module: the readers behind str.format(), as iterators, for string.Formatter.
#include "builtins/formatting/format_template.h"
#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/containers/tuple.h"

namespace fathom {
namespace {

struct TemplateReader : Object {
    Field<Str> text;
    Extent rest;

    Str* part(Vm& vm, Extent extent) const { return substring(vm, *text, extent.begin, extent.end); }
    void trace(Tracer& trace) const { trace(text); }
};

// (literal text, field name, format specification, conversion)
Result<Value> next_chunk(Vm& vm, TemplateReader& self) {
    if (self.rest.empty()) return Value();
    TemplateChunk chunk;
    TRY(read_template_chunk(vm, *self.text, self.rest, chunk));
    const Value none = Value::none();
    if (!chunk.has_field) return Tuple::of(vm, self.part(vm, chunk.literal), none, none, none);
    return Tuple::of(vm, self.part(vm, chunk.literal), self.part(vm, chunk.name), self.part(vm, chunk.spec),
                     chunk.conversion != 0 ? Str::from_character(vm, chunk.conversion) : none);
}

// (whether it is an attribute, its name or index)
Result<Value> next_step(Vm& vm, TemplateReader& self) {
    if (self.rest.empty()) return Value();
    const PathStep step = TRY(read_path_step(vm, *self.text, self.rest));
    return Tuple::of(vm, Value::boolean(step.is_attribute), path_key(vm, *self.text, step));
}

constexpr Definition kChunkMethods[] = {iter_self_method(), next_method<next_chunk>()};
constexpr Definition kStepMethods[] = {iter_self_method(), next_method<next_step>()};
constexpr ClassSpec kChunkReaderClass = describe_class<TemplateReader>("formatteriterator", kChunkMethods);
constexpr ClassSpec kStepReaderClass = describe_class<TemplateReader>("fieldnameiterator", kStepMethods);

Result<TemplateReader*> make_reader(Vm& vm, const ClassSpec& spec, Value text) {
    if (!text.is<Str>()) return vm.raise(TypeError, "expected str, got {}", vm.type_of(text));
    auto* reader = vm.make<TemplateReader>(vm.type(spec));
    reader->text = &text.as<Str>();
    reader->rest = {0, reader->text->size()};
    return reader;
}

Result<TemplateReader*> parse_template(Vm& vm, Value text) { return make_reader(vm, kChunkReaderClass, text); }

Result<Tuple*> split_field_name(Vm& vm, Value name) {
    TemplateReader* reader = TRY(make_reader(vm, kStepReaderClass, name));
    const PathStep start = TRY(read_path_start(vm, *reader->text, reader->rest));
    return Tuple::of(vm, path_key(vm, *reader->text, start), reader);
}

constexpr Definition kFunctions[] = {
    function<"formatter_parser(format_string, /)", parse_template>(),
    function<"formatter_field_name_split(field_name, /)", split_field_name>(),
};

}  // namespace

Status initialize_string(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    return {};
}

}  // namespace fathom
