// `sys.monitoring`.
// https://docs.python.org/3.15/library/sys.monitoring.html
#include "builtins/types/simple_namespace.h"
#include "modules/sys/sys.h"
#include "runtime/protocols/protocols.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

constexpr std::string_view kEventNames[] = {"PY_START",
                                            "PY_RESUME",
                                            "PY_RETURN",
                                            "PY_YIELD",
                                            "CALL",
                                            "LINE",
                                            "INSTRUCTION",
                                            "JUMP",
                                            "BRANCH_LEFT",
                                            "BRANCH_RIGHT",
                                            "STOP_ITERATION",
                                            "RAISE",
                                            "EXCEPTION_HANDLED",
                                            "PY_UNWIND",
                                            "PY_THROW",
                                            "RERAISE",
                                            "C_RETURN",
                                            "C_RAISE",
                                            "BRANCH"};

}  // namespace

Result<Module*> create_monitoring(Vm& vm) {
    Module* module = Module::create(vm, vm.name("sys.monitoring"));
    Object* events = make_simple_namespace(vm);
    for (size_t index = 0; index < std::size(kEventNames); ++index) {
        TRY(set_attribute(vm, events, intern(vm, kEventNames[index]), Value::small_int(1 << index)));
    }
    TRY(set_attribute(vm, events, vm.name("NO_EVENTS"), Value::small_int(0)));
    module->add(vm, "events", events);
    return module;
}

}  // namespace fathom
