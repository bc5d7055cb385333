// The bridge between native import and importlib's machinery, which is loaded only when a program asks for it.
//
// Until then `sys` has no meta_path, path_hooks or path_importer_cache, and each module's `__spec__` and `__loader__`
// are stand-ins. Reading one of the former, or asking a stand-in for more than it knows, loads
// lib/internal/_fathom_import.py, which sets up the real things. Even after that, import stays native for as long as
// the program leaves them be.
#pragma once

#include "modules/import/finder.h"

namespace fathom {

// What a module's `__spec__` is at first.
struct SpecStandIn : Object {
    static const ClassSpec kClass;

    Field<Module> module;
    Field<Str> name;
    Field<Str> package;
    Field<Str> filename;
    Field<List> folders;
    Slot loader;
    Slot real;  // the ModuleSpec, once there is one
    ModuleLocation::Form form;
    bool is_initializing;

    void trace(Tracer& trace) const { trace(module, name, package, filename, folders, loader, real); }
};

// Sets `__spec__`, `__loader__`, `__package__`, and where they apply `__path__` and `__file__`.
SpecStandIn& describe_module(Vm& vm, Module& module, Str& name, const ModuleLocation& location);
// Whether its spec says that its body is running. This runs no Python code.
bool is_known_to_be_initializing(Vm& vm, Module& module);
// A `__loader__` for `__main__`, which has no spec. `filename` is null unless it is run from a file.
Value make_main_loader(Vm& vm, Str* filename);

Status install_machinery(Vm& vm);
// Whether the program has finders or path hooks of its own.
Result<bool> is_import_customised(Vm& vm);
// Finds and loads a module as sys.meta_path says.
Result<Value> import_through_machinery(Vm& vm, Str& name);
// importlib's two bootstrap modules expect the interpreter to hand them what they need. Others are left alone.
Status connect_bootstrap_module(Vm& vm, Str& name, Value module);

}  // namespace fathom
