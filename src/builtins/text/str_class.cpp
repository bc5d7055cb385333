// The class `str`. The methods that it shares with bytes are added through text.h.
#include "builtins/formatting/format_spec.h"
#include "builtins/formatting/formatting.h"
#include "builtins/formatting/quoting.h"
#include "builtins/text/text.h"
#include "builtins/text/translation.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/tuple.h"

namespace fathom {
namespace {

Result<Str*> decode_object(Vm& vm, Value source, Str* encoding, Str* errors) {
    if (source.is<Str>()) return vm.raise(TypeError, "decoding str is not supported");
    if (!has_buffer(source)) {
        return vm.raise(TypeError, "decoding to str: need a bytes-like object, {} found", vm.type_of(source));
    }
    return decode_text(vm, TRY(buffer_of(vm, source)).view(), encoding, errors);
}

Result<Str*> str_new(Vm& vm, Type& type, Value source, OptionalStr encoding, OptionalStr errors) {
    const bool decodes = encoding.text != nullptr || errors.text != nullptr;
    Str* text = !source   ? vm.empty_str
                : decodes ? TRY(decode_object(vm, source, encoding.text, errors.text))
                          : TRY(to_str(vm, source));
    if (type.native == &Str::kClass && type.is_native) return text;
    vm.poll_bytes(text->byte_size());
    Str* instance = vm.make<Str>(type, text->byte_size());
    instance->length = text->length;
    instance->data = instance + 1;
    instance->width = text->width;
    instance->is_ascii = text->is_ascii;
    UnitWriter(*instance).copy(*text);
    return instance;
}

Result<Str*> call_str(Vm& vm, Type& /*type*/, Value source) { return to_str(vm, source); }

template <Comparison Which>
Result<Value> str_compare(Vm& vm, Str& self, Value other) {
    if (!other.is<Str>()) return Value::not_implemented();
    vm.poll_bytes(std::min(self.size(), other.as<Str>().size()));
    if constexpr (is_equality(Which)) return Value::boolean(holds(Which, self.equals(other.as<Str>()), true));
    return Value::boolean(holds(Which, compare_strs(self, other.as<Str>()), 0));
}

Result<Str*> str_add(Vm& vm, Str& self, Value other) {
    if (other.is<Str>()) return concatenate(vm, self, other.as<Str>());
    return vm.raise(TypeError, "can only concatenate str (not \"{}\") to str", vm.type_of(other));
}

Result<Str*> str_apply_format(Vm& vm, Str& self, Str& spec) {
    if (spec.empty()) return to_str(vm, &self);
    StrBuilder builder(vm);
    TRY(append_formatted_str(vm, builder, self, TRY(parse_format_spec(vm, spec, self.type()))));
    return builder.finish();
}

Result<Bytes*> str_encode(Vm& vm, Str& self, OptionalStr encoding, OptionalStr errors) {
    return encode_text(vm, self, encoding.text, errors.text);
}

Tuple* str_new_arguments(Vm& vm, Str& self) { return Tuple::of(vm, str_from_units(vm, self)); }

// What CPython reports: its header, the characters and a terminator.
size_t str_size_of(Vm& /*vm*/, Str& self) { return (self.is_ascii ? 40 : 56) + self.byte_size() + self.width; }

constexpr Definition kMethods[] = {
    constructor<"__new__(cls, /, object=?, encoding=?, errors=?)", str_new>(),
    FATHOM_COMPARISON_METHODS(str_compare),
    method<"__hash__(self, /)", counted_hash>(),
    method<"__repr__(self, /)", quote_str>(),
    method<"__str__(self, /)", exact_str>(),
    method<"__format__(self, format_spec, /)", str_apply_format>(),
    method<"__add__(self, value, /)", str_add>().as_last_resort(),
    method<"__mod__(self, value, /)", percent_format>(),
    method<"__rmod__(self, value, /)", reflected_percent_format>(),
    method<"__getnewargs__(self, /)", str_new_arguments>(),
    method<"__sizeof__(self, /)", str_size_of>(),
    method<"encode(self, /, encoding=?, errors=?)", str_encode>(),
    method<"format(self, /, *args, **kwargs)", str_format>(),
    method<"format_map(self, mapping, /)", str_format_map>(),
    method<"translate(self, table, /)", str_translate>(),
    static_method<"maketrans(x, y=?, z=?, /)", str_make_translation>(),
};

void finish_str(Vm& vm, Type& type) {
    add_text_methods(vm, type);
    add_unicode_casing_methods(vm, type);
}

}  // namespace

constinit const ClassSpec Str::kClass =
    describe_class<Str>("str", kMethods, kSubclassable | kVariableSize | kMatchesSelf,
                        {.finish = finish_str, .direct_entry = direct_entry<call_str>});

}  // namespace fathom
