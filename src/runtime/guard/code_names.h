// The names that a piece of code mentions, read from its stored form without running it.
#pragma once

#include "runtime/code/code.h"
#include "runtime/containers/set.h"

namespace fathom {

// Each is a set of strings.
struct CodeNames {
    explicit CodeNames(Vm& vm);
    // Adds those of the code, and of all that is nested in it.
    Status add(Vm& vm, const Code& code);

    Set* loaded;      // globals and built-ins
    Set* bound;       // globals; "*" after `from module import *`
    Set* attributes;  // those that `from module import` takes are among them
    Set* assigned;    // attributes that it sets or deletes
    Set* modules;     // as `import` spells them, without leading dots
    Set* members;     // "module.name", for each `from module import name`
    Set* texts;       // short string literals
};

}  // namespace fathom
