// repr, str, ascii and format.
#include "base/digits.h"
#include "runtime/internals.h"
#include "runtime/numbers/numbers.h"
#include "runtime/protocols/complaints.h"
#include "runtime/protocols/protocols.h"
#include "runtime/text/str_builder.h"
#include "runtime/types/type.h"

namespace fathom {
namespace {

Result<Str*> convert(Vm& vm, Value value, Special special, std::string_view where) {
    if (value.is_small_int()) return integer_to_str(vm, {value});
    if (value.is_immediate_float()) return double_to_str(vm, value.as_immediate_float());
    RecursionLevel level(vm);
    TRY(level.enter(where));
    vm.poll();
    const Value method = vm.type_of(value).special(special);
    if (!method) return format_text(vm, "<{} object at 0x{x}>", vm.type_of(value), identity_of(vm, value));
    const Value text = TRY(call_unbound(vm, method, value));
    if (text.is<Str>()) return &text.as<Str>();
    return raise_wrong_result(vm, value, name_of(vm, special), "a str", text);
}

}  // namespace

Result<Str*> repr(Vm& vm, Value value) {
    return convert(vm, value, Special::Repr, " while getting the repr of an object");
}

Result<Str*> to_str(Vm& vm, Value value) {
    if (value.is_exactly<Str>()) return &value.as<Str>();
    return convert(vm, value, Special::Str, " while getting the str of an object");
}

Result<Str*> ascii_repr(Vm& vm, Value value) {
    Str& text = *TRY(repr(vm, value));
    if (text.is_ascii) return &text;
    StrBuilder escaped(vm);
    for (size_t index = 0; index < text.size(); ++index) {
        vm.poll();
        const char32_t character = text[index];
        if (character < 0x80) {
            escaped.append(character);
            continue;
        }
        char escape[kLongestEscape];
        escaped.append(std::string_view(escape, write_hexadecimal_escape(escape, character)));
    }
    return escaped.finish();
}

Result<Str*> format_value(Vm& vm, Value value, Str& spec) {
    if (spec.empty() && (!value.is_object() || value.is_exactly<Str>())) return to_str(vm, value);
    const Value method = vm.type_of(value).special(Special::Format);
    if (!method) return vm.raise(TypeError, "Type {} doesn't define __format__", vm.type_of(value));
    const Value text = TRY(call_unbound(vm, method, value, &spec));
    if (!text.is<Str>()) return raise_wrong_result(vm, value, "__format__", "a str", text);
    return &text.as<Str>();
}

namespace {

// Each thread has a repr of its own in progress.
uintptr_t repr_key(Vm& vm, const Object& container) {
    return Value(&container).word() + (vm.internals().thread->identity << 48);
}

AddressTable::Entry* find_in_repr(Vm& vm, const Object& container) {
    return vm.internals().containers_in_repr.find(repr_key(vm, container), [](const Object&) { return true; });
}

}  // namespace

ReprGuard::ReprGuard(Vm& vm, Object& container)
    : vm_(vm), container_(container), is_reentered_(find_in_repr(vm, container) != nullptr) {
    if (!is_reentered_) vm.internals().containers_in_repr.insert(vm, repr_key(vm, container), container);
}

ReprGuard::~ReprGuard() {
    if (!is_reentered_) vm_.internals().containers_in_repr.erase(*find_in_repr(vm_, container_));
}

}  // namespace fathom
