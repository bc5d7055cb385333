// The views of a dict, and the iterators over one. OrderedDict's have the same layouts.
#pragma once

#include <cstdint>

#include "runtime/objects/dict.h"

namespace fathom {

enum class DictPart : uint8_t { Keys, Values, Items };

struct DictView : Object {
    Field<Dict> dict;

    void trace(Tracer& trace) const { trace(dict); }

    static DictView* create(Vm& vm, const ClassSpec& spec, Dict& dict) {
        auto* view = vm.make<DictView>(vm.type(spec));
        view->dict = &dict;
        return view;
    }
};

extern const ClassSpec kDictKeysClass;
extern const ClassSpec kDictValuesClass;
extern const ClassSpec kDictItemsClass;

Value create_dict_iterator(Vm& vm, Dict& dict, DictPart part, bool is_reversed);

}  // namespace fathom
