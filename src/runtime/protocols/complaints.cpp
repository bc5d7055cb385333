#include "runtime/protocols/complaints.h"

#include "runtime/containers/dict.h"
#include "runtime/errors/exception.h"
#include "runtime/errors/spelling.h"
#include "runtime/text/str.h"
#include "runtime/types/type.h"

namespace fathom {

Raised explain_unhashable(Vm& vm, Value key, std::string_view use) {
    if (&vm.pending()->type() != &vm.type(TypeError)) return {};
    const Result<Str*> reason = to_str(vm, &vm.take_pending());
    if (reason.raised()) return {};
    return vm.raise(TypeError, "cannot use '{}' as a {} ({})", qualified_type_name(vm, key), use, reason.value());
}

Str* qualified_type_name(Vm& vm, Value value) {
    Type& type = vm.type_of(value);
    const Value module = type.is_native ? Value() : type.dict->get(vm.name("__module__"));
    const bool is_main = module && module.is<Str>() && module.as<Str>().equals("__main__");
    return is_main ? type.qualified_name.get() : full_type_name(vm, type);
}

Str* describe_wrong_result(Vm& vm, Value receiver, Piece method, std::string_view expected, Value result) {
    return format_text(vm, "{}.{}() must return {}, not {}", qualified_type_name(vm, receiver), method, expected,
                       qualified_type_name(vm, result));
}

Raised raise_wrong_result(Vm& vm, Value receiver, Piece method, std::string_view expected, Value result) {
    return vm.raise(TypeError, "{}", describe_wrong_result(vm, receiver, method, expected, result));
}

Raised reraise_with_note(Vm& vm, ExceptionObject& error, Str& note) {
    TRY(call_method(vm, &vm.type(BaseException), vm.name("add_note"), &error, &note));
    return vm.reraise(error);
}

Raised raise_unexpected_keyword(Vm& vm, const Str& callee, Str& keyword, Values parameters) {
    const Str* nearest = nearest_name(vm, keyword, parameters);
    return vm.raise(TypeError, "{}() got an unexpected keyword argument '{}'{}", callee, keyword,
                    nearest != nullptr ? format_text(vm, ". Did you mean '{}'?", nearest) : vm.empty_str);
}

}  // namespace fathom
