#include "builtins/documentation/documentation.h"

#include <string_view>

#include "documentation_lines.h"
#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/containers/dict.h"
#include "runtime/text/str_builder.h"
#include "runtime/types/descriptor.h"

namespace fathom {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

struct Entry {
    std::string_view parameters;  // from the opening parenthesis on; empty if the binding's own will do
    std::string_view text;
};

// Where `word` stands between one of the characters `before` and one of `after`.
size_t find_word(std::string_view text, std::string_view word, std::string_view before, std::string_view after) {
    for (size_t at = text.find(word, 1); at != kNowhere && at + word.size() < text.size();
         at = text.find(word, at + 1)) {
        if (before.find(text[at - 1]) != kNowhere && after.find(text[at + word.size()]) != kNowhere) return at;
    }
    return kNowhere;
}

// Takes the first section off `rest`, which is at its bracket.
std::string_view take_section(std::string_view& rest) {
    size_t end = 0;
    do {
        end = rest.find('[', end + 1);
    } while (end != kNowhere && rest[end - 1] != '\n');
    const std::string_view section = rest.substr(0, end);
    rest.remove_prefix(section.size());
    return section;
}

Entry find_entry(Vm& vm, std::string_view owner, std::string_view name) {
    vm.poll_bytes(kDocumentation.size() / 4);
    for (std::string_view rest = kDocumentation.substr(1); !rest.empty();) {
        const std::string_view section = take_section(rest);
        if (find_word(section.substr(0, section.find('\n')), owner, "[ ", "] ") == kNowhere) continue;
        const size_t at = find_word(section, name, "\n", ":(");
        if (at == kNowhere) continue;
        std::string_view line = section.substr(at + name.size());
        line = line.substr(0, line.find('\n'));
        const size_t colon = line.find(": ");
        return {line.substr(0, colon), line.substr(colon + 2)};
    }
    return {};
}

Entry entry_of(Vm& vm, const NativeFunction& function) {
    const std::string_view name = function.definition->name();
    if (function.owner != nullptr) {
        const Entry own = find_entry(vm, function.owner->native->name, name);
        return own.text.empty() ? find_entry(vm, "*", name) : own;
    }
    if (!function.module) return find_entry(vm, "builtins", name);
    const Str* module = function.module.as<Module>().dict().get(vm.name("__name__")).or_none().try_as<Str>();
    return module != nullptr && module->is_ascii ? find_entry(vm, module->latin1(), name) : Entry();
}

Entry entry_of(Vm& vm, const Type& type) {
    if (!type.is_native) return {};
    const std::string_view name = type.native->name;
    const size_t dot = name.rfind('.');
    return find_entry(vm, dot == kNowhere ? "builtins" : name.substr(0, dot), name.substr(dot + 1));
}

Value text_of(Vm& vm, const Entry& entry) {
    return entry.text.empty() ? Value::none() : Str::from_ascii(vm, entry.text);
}

// `parameters` ends in the closing parenthesis.
Str* spell(Vm& vm, std::string_view opening, std::string_view parameters) {
    StrBuilder text(vm);
    text.append(opening);
    for (size_t index = 0; index < parameters.size(); ++index) {
        text.append(parameters[index] == '?' ? "..." : parameters.substr(index, 1));
    }
    return text.finish();
}

Value describe_class_of(Vm& vm, Value /*self*/, Value instance, Value owner) {
    return docstring_of(vm, owner.is<Type>() ? owner.as<Type>() : vm.type_of(instance));
}

constexpr Definition kDefinitions[] = {method<"__get__(self, instance, owner=None, /)", describe_class_of>()};

}  // namespace

constinit const ClassSpec kClassDocstringClass = describe_class<Object>("class_docstring", kDefinitions);

Value docstring_of(Vm& vm, const NativeFunction& function) { return text_of(vm, entry_of(vm, function)); }
Value docstring_of(Vm& vm, const Type& type) { return text_of(vm, entry_of(vm, type)); }

Value text_signature_of(Vm& vm, const NativeFunction& function) {
    const Definition& definition = *function.definition;
    const bool has_receiver = definition.role != Role::Function && definition.role != Role::StaticMethod;
    if (const std::string_view given = entry_of(vm, function).parameters; !given.empty()) {
        const char* opening = !has_receiver ? "(" : given.find('/') != kNowhere ? "($self, " : "($self, /, ";
        return spell(vm, opening, given.substr(1));
    }
    const std::string_view bound = definition.text;
    return spell(vm, has_receiver ? "($" : "(", bound.substr(bound.find('(') + 1));
}

// The parameters of its own `__init__` or `__new__`, if they say something.
Value text_signature_of(Vm& vm, const Type& type) {
    if (!type.is_native) return Value::none();
    if (const std::string_view given = entry_of(vm, type).parameters; !given.empty()) return Str::from_ascii(vm, given);
    for (Str* name : {&vm.name("__init__"), &vm.name("__new__")}) {
        const NativeFunction* function = type.dict->get(*name).or_none().try_as<NativeFunction>();
        if (function == nullptr) continue;
        std::string_view text = function->definition->text;
        if (text.find("*args, **") != kNowhere) break;
        text.remove_prefix(text.find_first_of(",)"));  // the receiver
        if (text.starts_with(", /")) text.remove_prefix(3);
        if (text.starts_with(", ")) text.remove_prefix(2);
        return spell(vm, "(", text);
    }
    return Value::none();
}

}  // namespace fathom
