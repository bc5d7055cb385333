// The views of a dict, and the iterators over one. OrderedDict's have the same layouts.
#pragma once

#include <cstdint>

#include "runtime/containers/iterators.h"

namespace fathom {

enum class DictPart : uint8_t { Keys, Values, Items };

Value create_dict_iterator(Vm& vm, Dict& dict, DictPart part, bool is_reversed);

}  // namespace fathom
