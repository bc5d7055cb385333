// What other native code needs from the `sys` module.
#pragma once

#include "runtime/binding/module.h"
#include "runtime/containers/dict.h"

namespace fathom {

// What `sys` holds besides its attributes.
struct SysState : Object {
    static const ClassSpec kClass;

    Field<List> audit_hooks;
    Field<Str> program_folder;  // what sys.path began with, or null
    double switch_interval;     // zero until it is set
    bool is_finalizing;

    void trace(Tracer& trace) const { trace(audit_hooks, program_folder); }
};

// Empty if the program has deleted it.
inline Value sys_attribute(Vm& vm, Literal name) { return vm.sys->dict().get(vm.name(name)); }

// Calls the hooks of sys.addaudithook().
Status audit(Vm& vm, Str& event, Values arguments);

// The parts of the module.
void add_sys_facts(Vm& vm, Module& sys);
void add_default_flags(Vm& vm, Module& sys);
Value make_abi_info(Vm& vm);
void add_sys_hooks(Vm& vm, Module& sys);
void add_sys_tracing(Vm& vm, Module& sys);
Result<Module*> create_monitoring(Vm& vm);

}  // namespace fathom
