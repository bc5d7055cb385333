// The program's side of a function that the caller provides, and of the exceptions that such a function raises.
#pragma once

#include "runtime/object.h"
#include "sessions/wire_format.h"

namespace fathom {

class SessionRunner;

Value make_host_function(Vm& vm, SessionRunner& session, Str& name);
// From the rest of a "raise" message. A class that is not built in gets a stand-in of the same name.
Raised raise_host_exception(Vm& vm, WireReader& reader);

}  // namespace fathom
