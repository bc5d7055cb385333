// What becomes of a warning: the filters, the registries of those already seen, and showing it.
//
// The `warnings` module holds the filters and does the showing, once it has been imported. Until then nothing here
// imports it, since many programs warn, if only of a "\d", and few of them care.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/text/str.h"

namespace fathom {

struct Source;

// The first three are what `warnings` last had, and serve if it has lost them.
struct WarningsState : Object {
    static const ClassSpec kClass;

    Field<List> filters;
    Field<Dict> once_registry;
    Field<Str> default_action;
    Slot context_variable;  // empty until `_warnings` is imported
    Slot lock;
    int64_t filters_version;

    void trace(Tracer& trace) const { trace(filters, once_registry, default_action, context_variable, lock); }

    static WarningsState& of(Vm& vm);
};

struct IssuedWarning {
    Value message;  // text, or an instance of Warning
    Value category;
    Str* filename;
    int64_t line;
    Value module = {};  // its name; if empty, filters go by the file's
    Dict* registry = nullptr;
    Value subject = Value::none();  // of a ResourceWarning
    // Where the line's text is found: in this source, or else here.
    Source* source = nullptr;
    std::string_view text = {};
};

// Raises if the filters say "error".
Status issue_warning(Vm& vm, const IssuedWarning& warning);

}  // namespace fathom
