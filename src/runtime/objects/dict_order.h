// The one change to a dict's order that only OrderedDict makes.
#pragma once

#include "runtime/objects/dict.h"

namespace fathom {

// As Dict::insert_new(), but before all other entries. It takes amortised constant time.
void insert_first(Vm& vm, Dict& dict, DictEntry entry);

}  // namespace fathom
