// The exceptions that add only a few fields, or their own text: StopIteration, SystemExit, KeyError, NameError,
// AttributeError, ImportError and SyntaxError.
#include <initializer_list>

#include "builtins/exceptions/methods.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/protocols/complaints.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

struct KeywordField {
    std::string_view name;
    Slot& slot;
};

// Stores each keyword argument in its field, and empties the other fields.
Status store_keywords(Vm& vm, std::string_view class_name, Keywords keywords,
                      std::initializer_list<KeywordField> fields) {
    if (keywords.size() > fields.size()) {
        return vm.raise(TypeError, "{}() takes at most {} keyword argument{} ({} given)", class_name, fields.size(),
                        fields.size() == 1 ? "" : "s", keywords.size());
    }
    for (const KeywordField& field : fields) field.slot = Value();
    for (size_t index = 0; index < keywords.size(); ++index) {
        Str& name = keywords.names[index].as<Str>();
        const KeywordField* field = fields.begin();
        while (field != fields.end() && !name.equals(field->name)) ++field;
        if (field == fields.end()) {
            List* known = List::create(vm);
            for (const KeywordField& each : fields) known->append(vm, Str::from_ascii(vm, each.name));
            return raise_unexpected_keyword(vm, *Str::from_ascii(vm, class_name), name, known->values());
        }
        field->slot = keywords.values[index];
    }
    return {};
}

Status initialize_stop_iteration(Vm& vm, StopIterationObject& self, Values arguments, Keywords keywords) {
    TRY(initialize_exception(vm, self, arguments, keywords));
    self.value = arguments.empty() ? Value() : arguments[0];
    return {};
}

Status initialize_system_exit(Vm& vm, SystemExitObject& self, Values arguments, Keywords keywords) {
    TRY(initialize_exception(vm, self, arguments, keywords));
    if (!arguments.empty()) self.code = arguments.size() == 1 ? arguments[0] : self.arguments.value();
    return {};
}

// The key is shown as a repr, so that an empty string can be seen.
Result<Str*> key_error_to_str(Vm& vm, ExceptionObject& self) {
    return self.arguments->size() == 1 ? repr(vm, (*self.arguments)[0]) : exception_to_str(vm, self);
}

Status initialize_name_error(Vm& vm, AttributeErrorObject& self, Values arguments, Keywords keywords) {
    TRY(initialize_exception(vm, self, arguments, {}));
    return store_keywords(vm, "NameError", keywords, {{"name", self.name}});
}

Status initialize_attribute_error(Vm& vm, AttributeErrorObject& self, Values arguments, Keywords keywords) {
    TRY(initialize_exception(vm, self, arguments, {}));
    return store_keywords(vm, "AttributeError", keywords, {{"name", self.name}, {"obj", self.object}});
}

// The object is left out, since it often cannot be pickled.
Dict* attribute_error_state(Vm& vm, AttributeErrorObject& self) {
    Dict* state = attribute_dict(vm, self)->copy(vm);
    if (self.name) state->set(vm, vm.name("name"), self.name);
    state->set(vm, vm.name("args"), self.arguments.value());
    return state;
}

Tuple* reduce_attribute_error(Vm& vm, AttributeErrorObject& self) {
    return reduce_exception(vm, self, *self.arguments, attribute_error_state(vm, self));
}

Status initialize_import_error(Vm& vm, ImportErrorObject& self, Values arguments, Keywords keywords) {
    TRY(initialize_exception(vm, self, arguments, {}));
    self.message = arguments.size() == 1 ? arguments[0] : Value();
    return store_keywords(vm, "ImportError", keywords,
                          {{"name", self.name}, {"path", self.path}, {"name_from", self.name_from}});
}

Result<Str*> import_error_to_str(Vm& vm, ImportErrorObject& self) {
    if (self.message && self.message.is_exactly<Str>()) return &self.message.as<Str>();
    return exception_to_str(vm, self);
}

Result<Str*> import_error_repr(Vm& vm, ImportErrorObject& self) {
    Str* text = TRY(exception_repr(vm, self));
    for (const KeywordField& field : {KeywordField{"name", self.name}, KeywordField{"path", self.path}}) {
        if (!field.slot) continue;
        const bool is_first = text->size() >= 2 && (*text)[text->size() - 2] == '(' && self.arguments->empty();
        text = format_text(vm, "{}{}{}={})", substring(vm, *text, 0, text->size() - 1), is_first ? "" : ", ",
                           field.name, TRY(repr(vm, field.slot)));
    }
    return text;
}

Tuple* reduce_import_error(Vm& vm, ImportErrorObject& self) {
    Dict* state = attribute_dict(vm, self)->copy(vm);
    if (self.name) state->set(vm, vm.name("name"), self.name);
    if (self.path) state->set(vm, vm.name("path"), self.path);
    if (self.name_from) state->set(vm, vm.name("name_from"), self.name_from);
    return reduce_exception(vm, self, *self.arguments, state);
}

Status initialize_syntax_error(Vm& vm, SyntaxErrorObject& self, Values arguments, Keywords keywords) {
    TRY(initialize_exception(vm, self, arguments, keywords));
    if (!arguments.empty()) self.message = arguments[0];
    if (arguments.size() != 2) return {};
    const Tuple& place = *TRY(to_tuple(vm, arguments[1]));
    if (place.size() < 4) return vm.raise(TypeError, "function takes at least 4 arguments ({} given)", place.size());
    if (place.size() > 7) return vm.raise(TypeError, "function takes at most 7 arguments ({} given)", place.size());
    Slot* const fields[] = {&self.filename, &self.line,       &self.offset,  &self.text,
                            &self.end_line, &self.end_offset, &self.metadata};
    for (size_t index = 0; index < std::size(fields); ++index) {
        *fields[index] = index < place.size() ? place[index] : Value();
    }
    if (place.size() == 5) return vm.raise(TypeError, "end_offset must be provided when end_lineno is provided");
    return {};
}

Str* last_path_component(Vm& vm, Str& path) {
    size_t begin = path.size();
    while (begin > 0 && path[begin - 1] != '/') --begin;
    vm.poll_bytes(path.size() - begin);
    return substring(vm, path, begin, path.size());
}

Result<Str*> syntax_error_to_str(Vm& vm, SyntaxErrorObject& self) {
    Str* path = self.filename.or_none().try_as<Str>();
    const Value line = self.line.or_none();
    Str* message = TRY(to_str(vm, self.message.or_none()));
    const int64_t number = line.is_small_int() ? line.as_small_int() : -1;
    if (path == nullptr) return is_exact_int(line) ? format_text(vm, "{} (line {})", message, number) : message;
    Str* filename = last_path_component(vm, *path);
    if (!is_exact_int(line)) return format_text(vm, "{} ({})", message, filename);
    return format_text(vm, "{} ({}, line {})", message, filename, number);
}

constexpr Definition kStopIteration[] = {
    method<"__init__(self, /, *args, **kwargs)", initialize_stop_iteration>(),
    mutable_member<"value", &StopIterationObject::value>(),
};

constexpr Definition kSystemExit[] = {
    method<"__init__(self, /, *args, **kwargs)", initialize_system_exit>(),
    mutable_member<"code", &SystemExitObject::code>(),
};

constexpr Definition kKeyError[] = {method<"__str__(self, /)", key_error_to_str>()};

constexpr Definition kNameError[] = {
    method<"__init__(self, /, *args, **kwargs)", initialize_name_error>(),
    mutable_member<"name", &AttributeErrorObject::name>(),
};

constexpr Definition kAttributeError[] = {
    method<"__init__(self, /, *args, **kwargs)", initialize_attribute_error>(),
    method<"__getstate__(self, /)", attribute_error_state>(),
    method<"__reduce__(self, /)", reduce_attribute_error>(),
    mutable_member<"name", &AttributeErrorObject::name>(),
    mutable_member<"obj", &AttributeErrorObject::object>(),
};

constexpr Definition kImportError[] = {
    method<"__init__(self, /, *args, **kwargs)", initialize_import_error>(),
    method<"__repr__(self, /)", import_error_repr>(),
    method<"__str__(self, /)", import_error_to_str>(),
    method<"__reduce__(self, /)", reduce_import_error>(),
    mutable_member<"msg", &ImportErrorObject::message>(),
    mutable_member<"name", &ImportErrorObject::name>(),
    mutable_member<"path", &ImportErrorObject::path>(),
    mutable_member<"name_from", &ImportErrorObject::name_from>(),
};

constexpr Definition kSyntaxError[] = {
    method<"__init__(self, /, *args, **kwargs)", initialize_syntax_error>(),
    method<"__str__(self, /)", syntax_error_to_str>(),
    mutable_member<"msg", &SyntaxErrorObject::message>(),
    mutable_member<"filename", &SyntaxErrorObject::filename>(),
    mutable_member<"lineno", &SyntaxErrorObject::line>(),
    mutable_member<"offset", &SyntaxErrorObject::offset>(),
    mutable_member<"text", &SyntaxErrorObject::text>(),
    mutable_member<"end_lineno", &SyntaxErrorObject::end_line>(),
    mutable_member<"end_offset", &SyntaxErrorObject::end_offset>(),
    mutable_member<"print_file_and_line", &SyntaxErrorObject::print_file_and_line>(),
    mutable_member<"_metadata", &SyntaxErrorObject::metadata>(),
};

}  // namespace

void finish_stop_iteration(Vm& vm, Type& type) { add_definitions(vm, type, kStopIteration); }
void finish_system_exit(Vm& vm, Type& type) { add_definitions(vm, type, kSystemExit); }
void finish_key_error(Vm& vm, Type& type) { add_definitions(vm, type, kKeyError); }
void finish_name_error(Vm& vm, Type& type) { add_definitions(vm, type, kNameError); }
void finish_attribute_error(Vm& vm, Type& type) { add_definitions(vm, type, kAttributeError); }
void finish_import_error(Vm& vm, Type& type) { add_definitions(vm, type, kImportError); }
void finish_syntax_error(Vm& vm, Type& type) { add_definitions(vm, type, kSyntaxError); }

Raised raise_import_error(Vm& vm, ExceptionId id, Str& message, Value name, Value path) {
    const Value arguments[] = {&message};
    auto& error = static_cast<ImportErrorObject&>(*allocate_exception(vm, vm.type(id), arguments, {}));
    error.message = &message;
    error.name = name;
    error.path = path;
    return vm.raise(error);
}

}  // namespace fathom
