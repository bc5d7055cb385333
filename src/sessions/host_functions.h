// The program's side of the functions that the caller provides, and of the exceptions that they raise.
#pragma once

#include "runtime/object.h"
#include "sessions/wire_format.h"

namespace fathom {

class CallerLink;

// From the list in a "run" message. Then it binds all their names, whatever the program has done with those.
Status bind_host_functions(Vm& vm, CallerLink& link, WireReader& reader);
// From the rest of a "raise" message.
Raised raise_host_exception(Vm& vm, WireReader& reader);
// For a function that has ended the run.
Raised halt_for_host(Vm& vm);

}  // namespace fathom
