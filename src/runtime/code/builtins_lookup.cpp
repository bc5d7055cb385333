#include "runtime/code/builtins_lookup.h"

#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/code/code.h"
#include "runtime/containers/dict.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

struct MappedBuiltins : Dict {
    static const ClassSpec kClass;

    Slot mapping;

    void trace(Tracer& trace) const { trace(table, mapping); }
};

Result<Value> ask_mapping(Vm& vm, MappedBuiltins& self, Value name) {
    return get_item(vm, self.mapping.or_none(), name);
}

constexpr Definition kDefinitions[] = {method<"__missing__(self, key, /)", ask_mapping>()};
constinit const ClassSpec MappedBuiltins::kClass =
    describe_class<MappedBuiltins>("mapped_builtins", kDefinitions, 0, {.base = &Dict::kClass});

}  // namespace

Dict& builtins_for(Vm& vm, Dict& globals, Dict* inherited) {
    const Value named = globals.get(vm.name("__builtins__"));
    if (!named) return inherited != nullptr ? *inherited : *vm.builtins;
    if (named.is<Module>()) return named.as<Module>().dict();
    if (named.is<Dict>()) return named.as<Dict>();
    auto* mapped = vm.make<MappedBuiltins>();
    mapped->mapping = named;
    return *mapped;
}

Result<Value> find_builtin(Vm& vm, const Code* code, Str& name) {
    Dict& builtins = code != nullptr && code->builtins != nullptr ? *code->builtins : *vm.builtins;
    if (!builtins.is_derived()) return builtins.get(vm, &name);
    const Result<Value> found = get_item(vm, &builtins, &name);
    return found.raised() && vm.catch_pending(KeyError) ? Value() : found;
}

}  // namespace fathom
