// Notes that say where in a nested value an error arose.
#pragma once

#include "runtime/errors/exception.h"
#include "runtime/protocols/protocols.h"
#include "runtime/text/str.h"

namespace fathom {

// Adds "when serializing list item 3" or the like to the pending exception. `key` may be empty.
[[gnu::cold, gnu::noinline]] inline Raised note_serializing(Vm& vm, Value owner, std::string_view part,
                                                            Value key = {}) {
    ExceptionObject& error = vm.take_pending();
    Str* note = format_text(vm, "when serializing {} {}", qualified_type_name(vm, owner), part);
    if (key) note = format_text(vm, "{} {}", note, TRY(repr(vm, key)));
    TRY(call_method(vm, &error, vm.name("add_note"), note));
    return vm.reraise(error);
}

}  // namespace fathom
