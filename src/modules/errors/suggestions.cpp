// See suggestions.h. The library's `traceback` gives the same advice, but takes far longer to import than most programs
// take to run, and a program may have broken it.
#include "modules/errors/suggestions.h"

#include <algorithm>
#include <string_view>

#include "builtins/exceptions/layouts.h"
#include "modules/import/embedded_library.h"
#include "modules/import/standard_names.h"
#include "modules/sys/sys.h"
#include "runtime/binding/lazy_import.h"
#include "runtime/code/code.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/errors/spelling.h"
#include "runtime/guard/test_guard.h"
#include "runtime/host.h"
#include "runtime/protocols/protocols.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

// What someone who knows another language, or has the wrong type in hand, is told.
struct Hint {
    std::string_view type;
    std::string_view names;  // each between spaces
    std::string_view advice;
};

constexpr Hint kHints[] = {
    {"list", " push ", "Did you mean '.append'?"},
    {"list", " concat addAll ", "Did you mean '.extend'?"},
    {"list", " contains ", "Use 'x in list'."},
    {"list", " add ", "Did you mean to use a 'set' object?"},
    {"str", " toUpperCase ", "Did you mean '.upper'?"},
    {"str", " toLowerCase ", "Did you mean '.lower'?"},
    {"str", " trimStart ", "Did you mean '.lstrip'?"},
    {"str", " trimEnd ", "Did you mean '.rstrip'?"},
    {"dict", " keySet ", "Did you mean '.keys'?"},
    {"dict", " entrySet entries ", "Did you mean '.items'?"},
    {"dict", " putAll ", "Did you mean '.update'?"},
    {"dict", " put ", "Use d[k] = v."},
    {"tuple", " append extend insert remove ", "Did you mean to use a 'list' object?"},
    {"frozenset", " add remove discard update ", "Did you mean to use a 'set' object?"},
    {"frozendict", " update ", "Did you mean to use a 'dict' object?"},
    {"float", " __or__ __and__ __xor__ __lshift__ __rshift__ ",
     "Did you mean to use an 'int' object? Bitwise operators are not supported by 'float'."},
};

std::string_view find_hint(Vm& vm, Value object, Str& name) {
    const std::string_view word = to_utf8(vm, *format_text(vm, " {} ", name));
    for (const Hint& hint : kHints) {
        if (vm.type_of(object).native->name == hint.type && hint.names.find(word) != std::string_view::npos)
            return hint.advice;
    }
    return {};
}

const Traceback* innermost_entry(Vm& vm, const Traceback* entry) {
    for (; entry != nullptr && entry->next != nullptr; entry = entry->next) vm.poll();
    // The names and values in a guarded test's frames, and in the library's that serve it, are not the program's to
    // see.
    const bool is_hidden = entry != nullptr && test_guard(vm) != nullptr && party_of(*entry->code) != Party::Program;
    return is_hidden ? nullptr : entry;
}

Result<Value> variables_of(Vm& vm, const Traceback& entry) {
    // A copy that stands only for the last of the entry's repeats.
    auto* last = vm.make<Traceback>();
    last->code = entry.code;
    last->offset = entry.offset;
    last->frame = entry.frame;
    last->has_ended = entry.has_ended;
    return get_attribute(vm, TRY(get_attribute(vm, last, vm.name("tb_frame"))), vm.name("f_locals"));
}

// Empty if there is no such variable.
Result<Value> self_among(Vm& vm, Value variables) {
    return TRY(contains(vm, variables, &vm.name("self"))) ? get_item(vm, variables, &vm.name("self")) : Value();
}

bool is_private(const Str& name) { return !name.empty() && name[0] == '_'; }

bool is_unresolved(Value object, Str& name) {
    return object.is<Module>() && is_lazy_import(object.as<Module>().dict().get(name));
}

Result<List*> attribute_names(Vm& vm, Value object, bool has_private) {
    const Value lister = TRY(find_special(vm, object, vm.name("__dir__")));
    List* names = List::create(vm);
    if (!lister) return names;
    for (const Value each : TRY(to_list(vm, TRY(call(vm, lister))))->values()) {
        vm.poll();
        Str* name = each.try_as<Str>();
        if (name == nullptr || is_unresolved(object, *name)) continue;
        if (has_private || !is_private(*name)) names->append(vm, exact_str(vm, *name));
    }
    TRY(sort_list(vm, *names, {}, false));
    return names;
}

// Without running any code of the program's.
bool evidently_has(Vm& vm, Value object, Str& name) {
    if (find_in_type(vm, vm.type_of(object), name)) return true;
    if (object.is<Type>()) return static_cast<bool>(find_in_type(vm, object.as<Type>(), name));
    Dict* own = object.is_object() ? attribute_dict(vm, *object.as_object()) : nullptr;
    return own != nullptr && own->get(name) && !is_unresolved(object, name);
}

// "inner.name", if one of the first few plain attributes has what was wanted.
Str* find_nested(Vm& vm, Value object, Str& wanted, const List& names) {
    constexpr size_t kLongestName = 40;
    size_t tries_left = names.size() > kTooManyNames || wanted.size() > kLongestName ? 0 : 20;
    for (size_t index = 0; index < names.size() && tries_left > 0; ++index) {
        Str& name = intern(vm, names[index].as<Str>());
        if (is_private(name)) continue;
        --tries_left;
        const Value shared = find_in_type(vm, vm.type_of(object), name);
        if (shared && find_in_type(vm, vm.type_of(shared), vm.name("__get__"))) continue;
        const Result<Value> inner = get_attribute(vm, object, name);
        if (inner.raised()) {
            vm.take_pending();
        } else if (evidently_has(vm, inner.value(), wanted)) {
            return format_text(vm, "{}.{}", name, wanted);
        }
    }
    return nullptr;
}

Result<Str*> ask_about(Vm& vm, Str* suggestion) {
    if (suggestion == nullptr) return nullptr;
    if (suggestion->is_ascii) return format_text(vm, ". Did you mean: '{}'?", suggestion);
    return format_text(vm, ". Did you mean: '{}' ({})?", suggestion, TRY(ascii_repr(vm, suggestion)));
}

Result<Str*> advise_on_attribute(Vm& vm, AttributeErrorObject& error, Str& name) {
    const Value object = error.object.or_none();
    if (const std::string_view hint = find_hint(vm, object, name); !hint.empty()) return format_text(vm, ". {}", hint);
    const Traceback* entry = innermost_entry(vm, error.traceback);
    const bool is_own = entry != nullptr && TRY(self_among(vm, TRY(variables_of(vm, *entry)))) == object;
    const List& names = *TRY(attribute_names(vm, object, is_own || is_private(name)));
    Str* found = nearest_name(vm, name, names.values());
    if (found == nullptr) found = find_nested(vm, object, name, names);
    if (found == nullptr) return nullptr;
    if (found->is_ascii) return format_text(vm, ". Did you mean '.{}' instead of '.{}'?", found, name);
    return format_text(vm, ". Did you mean '.{}' ({}) instead of '.{}' ({})?", found, TRY(ascii_repr(vm, found)), name,
                       TRY(ascii_repr(vm, &name)));
}

Result<Str*> suggest_variable(Vm& vm, const Traceback& entry, Str& name) {
    const Value variables = TRY(variables_of(vm, entry));
    if (const Value self = TRY(self_among(vm, variables))) {
        const Result<Value> attribute = find_attribute(vm, self, name);
        if (attribute.raised()) vm.take_pending();
        if (!attribute.raised() && attribute.value()) return format_text(vm, "self.{}", name);
    }
    NearestName nearest(vm, name);
    for (const Value scope : {variables, entry.code->globals.value(), entry.code->builtins.value()}) {
        if (scope) nearest.consider_all(TRY(to_list(vm, scope))->values());
    }
    return nearest.result();
}

Result<Str*> advise_on_variable(Vm& vm, ExceptionObject& error, Str& name) {
    const Traceback* entry = innermost_entry(vm, error.traceback);
    Str* question = entry != nullptr ? TRY(ask_about(vm, TRY(suggest_variable(vm, *entry, name)))) : nullptr;
    if (!is_standard_module(to_utf8(vm, name))) return question;
    if (question == nullptr) return format_text(vm, ". Did you forget to import '{}'?", name);
    return format_text(vm, "{} Or did you forget to import '{}'?", question, name);
}

Result<Str*> advise_on_imported_name(Vm& vm, ImportErrorObject& error, Str& name) {
    Str* module_name = error.name.or_none().try_as<Str>();
    if (module_name == nullptr) return nullptr;
    // As __import__() gives it, this is the outermost package.
    const std::string_view path = to_utf8(vm, *module_name);
    const Value module = vm.modules->get(intern(vm, path.substr(0, path.find('.'))));
    if (!module) return nullptr;
    return ask_about(vm, nearest_name(vm, name, TRY(attribute_names(vm, module, is_private(name)))->values()));
}

// `prefix` is empty, or a package's name with a dot.
void consider_folder(Vm& vm, NearestName& nearest, Str& folder, std::string_view prefix) {
    const std::string_view path = folder.empty() ? "." : to_utf8(vm, folder);
    if (path.starts_with(kEmbeddedFolder) || path.find('\0') != std::string_view::npos) return;
    const auto visit = [&](std::string_view entry) {
        vm.poll();
        if (entry.ends_with(".py")) entry.remove_suffix(3);
        if (entry.find('.') == std::string_view::npos)
            nearest.consider(to_utf8(vm, *format_text(vm, "{}{}", prefix, entry)));
    };
    vm.host().list_folder(path, visit, Purpose::Import);
}

Result<Str*> advise_on_module(Vm& vm, Str& name) {
    const std::string_view path = to_utf8(vm, name);
    if (is_standard_module(path)) return nullptr;
    const std::string_view prefix = path.substr(0, path.rfind('.') + 1);
    const Value package = prefix.empty() ? Value() : vm.modules->get(intern(vm, prefix.substr(0, prefix.size() - 1)));
    const Value folders = prefix.empty() ? sys_attribute(vm, "path")
                          : package      ? TRY(find_attribute(vm, package, vm.name("__path__")))
                                         : Value();
    if (!folders) return nullptr;
    NearestName nearest(vm, name);
    for (const Value folder : TRY(to_list(vm, folders))->values()) {
        vm.poll();
        if (folder.is<Str>()) consider_folder(vm, nearest, folder.as<Str>(), prefix);
    }
    if (prefix.empty()) for_each_standard_module([&](std::string_view module) { nearest.consider(module); });
    const Archive library = embedded_library();
    for (size_t index = 0; !prefix.empty() && index < library.size(); ++index) {
        const std::string_view module = library[index].name;
        if (module.starts_with(prefix) && module.find('.', prefix.size()) == std::string_view::npos)
            nearest.consider(module);
    }
    return ask_about(vm, nearest.result());
}

Str* as_name(Vm& vm, Value value) {
    return value && value.is<Str>() ? &intern(vm, *exact_str(vm, value.as<Str>())) : nullptr;
}

}  // namespace

Result<Str*> advise(Vm& vm, ExceptionObject& exception) {
    if (is_exception(vm, &exception, ImportError)) {
        auto& error = static_cast<ImportErrorObject&>(exception);
        if (Str* name = as_name(vm, error.name_from)) return advise_on_imported_name(vm, error, *name);
        Str* name = is_exception(vm, &exception, ModuleNotFoundError) ? as_name(vm, error.name) : nullptr;
        return name != nullptr ? advise_on_module(vm, *name) : nullptr;
    }
    const bool is_attribute = is_exception(vm, &exception, AttributeError);
    if (!is_attribute && !is_exception(vm, &exception, NameError)) return nullptr;
    auto& error = static_cast<AttributeErrorObject&>(exception);
    Str* name = as_name(vm, error.name);
    if (name == nullptr) return nullptr;
    return is_attribute ? advise_on_attribute(vm, error, *name) : advise_on_variable(vm, error, *name);
}

}  // namespace fathom
