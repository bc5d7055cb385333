#include "modules/errors/suggestions.h"

#include "runtime/code/code.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/errors/spelling.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

Result<Str*> suggest_attribute(Vm& vm, Str& name, Value object) {
    const Value list_names = TRY(find_special(vm, object, vm.name("__dir__")));
    if (!list_names) return nullptr;
    List* names = TRY(to_list(vm, TRY(call(vm, list_names))));
    TRY(sort_list(vm, *names, {}, false));
    return nearest_name(vm, name, names->values());
}

Result<Str*> suggest_variable(Vm& vm, Str& name, const Traceback* innermost) {
    for (; innermost->next != nullptr; innermost = innermost->next) vm.poll();
    Code& code = *innermost->code;
    TRY(code.link(vm));
    if (Str* local = nearest_name(vm, name, code.local_names->values())) return local;
    for (Dict* scope : {code.globals.get(), code.builtins.get()}) {
        if (scope == nullptr) continue;
        if (Str* global = nearest_name(vm, name, TRY(to_list(vm, scope))->values())) return global;
    }
    return nullptr;
}

}  // namespace

Result<Str*> suggest_name(Vm& vm, ExceptionObject& exception) {
    const bool is_variable = &exception.type() == &vm.type(NameError);
    if (!is_variable && &exception.type() != &vm.type(AttributeError)) return nullptr;
    auto& error = static_cast<AttributeErrorObject&>(exception);
    Str* name = error.name.or_none().try_as<Str>();
    if (name == nullptr) return nullptr;
    if (is_variable) return error.traceback != nullptr ? suggest_variable(vm, *name, error.traceback) : nullptr;
    return error.object ? suggest_attribute(vm, *name, error.object) : nullptr;
}

}  // namespace fathom
