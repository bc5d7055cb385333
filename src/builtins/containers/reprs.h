// The reprs of containers. Nested lists, tuples and dicts are written into one string, so the time taken does not grow
// with the square of their depth.
#pragma once

#include "runtime/text/str_builder.h"

namespace fathom {

Status append_repr(Vm& vm, StrBuilder& text, Value value);

// "first, second, third". Any repr may resize the sequence.
template <class Sequence>
Status append_reprs(Vm& vm, StrBuilder& text, const Sequence& sequence) {
    for (size_t index = 0; index < sequence.size(); ++index) {
        if (index > 0) text.append(", ");
        TRY(append_repr(vm, text, sequence[index]));
    }
    return {};
}

// ", key=value" for each entry.
Status append_keyword_reprs(Vm& vm, StrBuilder& text, const Dict& keywords);

// As the built-in class prints it, even for an instance of a subclass.
Status append_container(Vm& vm, StrBuilder& text, List& list);
Status append_container(Vm& vm, StrBuilder& text, Tuple& tuple);
Status append_container(Vm& vm, StrBuilder& text, Dict& dict);

template <class Container>
Result<Str*> container_repr(Vm& vm, Container& self) {
    StrBuilder text(vm);
    TRY(append_container(vm, text, self));
    return text.finish();
}

}  // namespace fathom
