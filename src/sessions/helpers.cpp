#include "sessions/helpers.h"

#include "modules/import/embedded_library.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/hooks.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

struct Helpers : Object {
    static const ClassSpec kClass;

    Field<Dict> modules;  // their globals, by name

    void trace(Tracer& trace) const { trace(modules); }
};
constinit const ClassSpec Helpers::kClass = describe_class<Helpers>("Helpers");

}  // namespace

Result<Value> find_helper(Vm& vm, Literal module, Literal function) {
    auto& helpers = vm.state<Helpers>();
    if (helpers.modules == nullptr) helpers.modules = Dict::create(vm);
    Value globals = helpers.modules->get(vm.name(module));
    if (!globals) {
        const Budget::Uncounted uncounted(vm);
        const Str& path = *format_text(vm, "{}/_fathom_session/{}", kEmbeddedFolder, vm.name(module));
        const std::optional<ArchivedModule> archived = find_embedded_path(vm, path.latin1());
        if (!archived) vm.internal_error("a session's helper is not embedded");
        globals = Dict::create(vm);
        globals.as<Dict>().set(vm, vm.name("__name__"), &vm.name("fathom"));
        TRY(run_code(vm, *embedded_code(vm, *archived), globals.as<Dict>(), globals));
        helpers.modules->set(vm, vm.name(module), globals);
    }
    const Value found = globals.as<Dict>().get(vm.name(function));
    if (!found) return vm.raise(RuntimeError, "the program has deleted {}", vm.name(function));
    return found;
}

}  // namespace fathom
