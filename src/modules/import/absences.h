// What import cannot find, as the Host must hear of it. See runtime/guard/lacks.h.
#pragma once

#include "runtime/code/code.h"

namespace fathom {

struct ExceptionObject;

// For the error of an import. `reason` may be empty.
void mark_missing_module(Vm& vm, Str& name, std::string_view reason, ExceptionObject& error);
// For a search that has found nothing, and raises nothing. It counts if the program itself asked importlib.
void note_vain_search(Vm& vm, Str& name);

// Before a run that could not be taken back: tells the Host of all that the code might need and Fathom lacks. It reads
// the program's own modules too. It errs towards naming too much.
Status foresee_needs(Vm& vm, const Code& code);
Status foresee_needs_of_module(Vm& vm, Str& name);

}  // namespace fathom
